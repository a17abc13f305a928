//! All that a short message states, taken as one fact where its clauses do not stand alone.

use super::lexicon::*;
use super::split::{is_command, is_question, pieces};
use super::tokens::{Token, any, mentions, tokens};
use super::{framing, surface_features};
use crate::language::CandidateClause;
use crate::surface_features::{Cue, SurfaceFeatures};

/// In a longer message, a clause that grammar cannot read is seldom the point.
const LONGEST: usize = 110;
/// Two sentences are one thought only if they are this short together.
const LONGEST_TWO: usize = 60;

pub(crate) fn whole_message(message: &str) -> Option<CandidateClause> {
    if message.len() > LONGEST
        || message.contains(['"', '“', '*'])
        || framing::own_words(message) != [0..message.len(); 1]
    {
        return None;
    }
    let (mut stated, mut offset): (Vec<Token>, _) = (Vec::new(), 0);
    let (mut is_closed, mut sentences) = (false, 0);
    for sentence in remanent_text::sentences(message) {
        let tokens = tokens(sentence, offset);
        offset += sentence.len();
        let pieces = pieces(&tokens);
        sentences += usize::from(!sentence.contains('?'));
        for (number, piece) in pieces.iter().enumerate() {
            let words = &tokens[piece.words.clone()];
            if framing::suspends_belief(words, sentence) || number == 0 && words[0].is("if unless")
            {
                return None;
            }
            let is_asked = number + 1 == pieces.len() && sentence.contains('?');
            let is_standing = any(words, STYLE) && mentions(&tokens, "always, never, ever, no")
                || mentions(&tokens, "from now on, from here on, going forward");
            if words[0].is("if unless")
                || !is_standing && (is_asked || is_question(words) || is_command(words))
            {
                is_closed = !stated.is_empty();
            } else if !is_closed {
                stated.extend_from_slice(words);
            }
        }
    }
    let (start, end) = (stated.first()?.span.start, stated.last()?.span.end);
    let closing = message[end..].chars().next().filter(|c| ".!%".contains(*c));
    let span = start..end + closing.map_or(0, char::len_utf8);
    let text = &message[span.clone()];
    let surface = surface_features(text)?;
    let is_one =
        sentences <= 1 || sentences == 2 && text.len() <= LONGEST_TWO && surface.cues.changes() > 0;
    // Whoever writes in full sentences also writes the "I".
    let is_casual = !message.starts_with(char::is_uppercase);
    let is_alone = sentences == 1 && message.len() <= LONGEST_TWO && !message.contains(['!', '?']);
    let leans = !is_casual && stated.iter().any(|word| word.is("it them him her they that"));
    if !is_one
        || leans
        || !(is_casual || is_alone || surface.cues.changes() > 0)
        || is_pleasantry(message)
    {
        return None;
    }
    Some(CandidateClause { odds: odds(&stated, &surface, is_casual), text: text.into(), span })
}

fn is_pleasantry(message: &str) -> bool {
    let polite = "gotta bye goodbye thanks thank thx ty cheers congrats congratulations glad cool wow hello hi";
    let words = tokens(message, 0);
    words.iter().take(2).any(|word| word.is(polite))
}

fn odds(words: &[Token], surface: &SurfaceFeatures, is_casual: bool) -> f32 {
    let cues = surface.cues;
    let is_change = cues.changes() > 0;
    let is_habit = cues.has(Cue::Habit) || cues.has(Cue::Still);
    let is_standing = cues.has(Cue::Henceforth)
        || any(words, STYLE)
            && (is_habit || mentions(words, "answers, replies, responses, explanations, emojis"))
        || mentions(
            words,
            "call me, reach me, reach my, mail me, email me, want you to, like you to",
        );
    let is_own = any(words, SPEAKER | MINE);
    let words = &words[words.iter().position(|word| !word.has(ADVERB | TIME)).unwrap_or(0)..];
    let first = &words[0];
    let is_order = first.form == Form::Base
        && !first.has(CONCRETE)
        && !first.is("have")
        && words
            .get(1)
            .is_some_and(|next| next.has(DETERMINER | PRONOUN | SPEAKER | PREPOSITION | NUMBER));
    // "ferry times to oslo" is a search.
    let is_search = !is_own
        && !any(words, NEGATION | AUXILIARY)
        && !first.has(PREPOSITION)
        && words
            .iter()
            .all(|word| matches!(word.form, Form::NotVerb | Form::Base) || word.is_plural())
        && words.iter().any(|word| word.is("of to for in near"));
    let vague = words.iter().filter(|word| word.has(MOOD | VAGUE)).count();
    let signs = [
        (is_change, 1.5),
        // Grammar reads a plain sentence about the speaker well enough.
        (!is_casual && !is_change && !is_standing, -1.0),
        (is_standing, 3.0),
        (is_own || is_casual, 1.0),
        (!is_own && !is_casual && !is_change && !is_standing, -4.0),
        (surface.fields != 0 || any(words, CONCRETE), 1.0),
        (any(words, NUMBER | DATE) && !is_order, 0.7),
        (is_habit, 1.0),
        (is_search && !is_change && !is_habit, -3.0),
        (vague == 0 && words.len() <= 9 && !any(words, PRONOUN | TASK), 1.0),
        (surface.words.is_empty(), -4.0),
        (surface.size < 2.0 && !is_own, -1.5),
        (any(words, LISTENER) && !is_standing, -4.0),
        (vague > surface.words.len(), -1.5),
        (any(words, TASK) && !is_standing && !is_habit, -2.0),
        (is_order && !is_standing, -3.0),
        (
            first.is("it that this those these there here")
                || first.has(WH | SUBORDINATOR)
                || first.is("once")
                || first.is("does is are") && !cues.has(Cue::Negation),
            -4.0,
        ),
        (any(words, PRONOUN) && !is_change && !is_habit, -1.5),
        (cues.has(Cue::Brief) || mentions(words, "am having, just finished"), -2.5),
        (!is_standing && (cues.has(Cue::Plan) || mentions(words, "would, let us")), -2.5),
    ];
    signs.iter().filter(|(applies, _)| *applies).map(|(_, odds)| odds).sum::<f32>() - 0.9
}
