//! Finds the parts of a message that are not the speaker's own assertions.

use std::ops::Range;

use super::lexicon::*;
use super::tokens::{Token, any, mentions, starts_with};

/// A quotation with fewer words is a title or a name.
const SHORTEST_QUOTATION: usize = 4;

/// The stretches of `message` outside code, block quotes and quoted speech, in order.
pub(super) fn own_words(message: &str) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    // "*opens the door* I am…" is role-play.
    let action = message.strip_prefix('*').and_then(|rest| rest.split_once('*'));
    if action.is_some_and(|(action, _)| {
        action.starts_with(char::is_lowercase)
            && action.split_once(' ').is_some_and(|(verb, _)| verb.ends_with('s'))
    }) {
        return stretches;
    }
    let (mut at, mut is_fenced) = (0, false);
    for line in message.split_inclusive('\n') {
        let fences = line.matches("```").count();
        if fences > 0 {
            let before = if is_fenced { 0 } else { line.find("```").unwrap_or(0) };
            stretches.push(at..at + before);
            is_fenced ^= fences % 2 == 1;
        } else if !is_fenced && !line.trim_start().starts_with('>') && !is_code(line) {
            outside_quotations(line, at, &mut stretches);
        }
        at += line.len();
    }
    stretches
}

fn is_code(line: &str) -> bool {
    let symbols = line.bytes().filter(|byte| b"{}=<>_\\|*".contains(byte)).count();
    let line = line.trim();
    symbols * 12 > line.len()
        || line.ends_with(['{', '}'])
        || line.ends_with(");")
        || ["//", "/*", "# ", "-- "].iter().any(|mark| line.starts_with(mark))
}

fn outside_quotations(line: &str, offset: usize, stretches: &mut Vec<Range<usize>>) {
    let (mut start, mut opened) = (0, None);
    for (at, mark) in line.match_indices(['"', '“', '”', '\'', '‘', '’', '[', ']']) {
        let end = at + mark.len();
        let is_single = matches!(mark, "'" | "‘" | "’");
        let can_open = !line[..at].ends_with(char::is_alphanumeric) && mark != "]";
        let can_close = !line[end..].starts_with(char::is_alphanumeric);
        match opened {
            None if can_open => opened = Some((at, is_single)),
            Some((open, was_single)) if can_close && was_single == is_single => {
                let inside = &line[open..at];
                let is_speech = inside.split_whitespace().any(|word| {
                    ["i", "i'm", "i’m", "my", "we"].contains(
                        &word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase().as_str(),
                    )
                });
                if (is_speech && inside.split_whitespace().count() + 1 >= SHORTEST_QUOTATION)
                    || (mark == "]" && inside.split_whitespace().count() >= SHORTEST_QUOTATION)
                {
                    stretches.push(offset + start..offset + open);
                    start = end;
                }
                opened = None;
            }
            _ => {}
        }
    }
    stretches.push(offset + start..offset + line.len());
}

/// Whether the rest of the message is make-believe, or someone else's text to work on.
pub(super) fn suspends_belief(words: &[Token], sentence: &str) -> bool {
    let opening = &words[..words.len().min(8)];
    let is_pretence = opening
        .iter()
        .take(4)
        .any(|word| word.is("pretend imagine suppose hypothetically roleplay role-play"))
        && !mentions(opening, "can imagine, i suppose, not imagine, only imagine")
        || mentions(
            opening,
            "let us say, let us play, let us rp, in the story, role play, act as, in this story, in my story, in my \
             novel, in this game, in my dream, in this scenario, once upon, dear sir, my \
             character, for the sake of",
        )
        || mentions(&words[..words.len().min(2)], "say i, say we, assume i, what if");
    let casts_listener = starts_with(words, "you are")
        && words.get(2).is_some_and(|next| next.is("a an my"))
        && !any(words, VAGUE | ADJECTIVE | EMPTY);
    let handles_text = words.iter().take(6).any(|word| {
        word.is("translate proofread rewrite rephrase paraphrase summarize summarise correct fix \
            edit check continue write improve polish reword")
            && !words[0].has(SPEAKER | MINE)
    });
    let shows_text = sentence.contains(':') || mentions(words, "following, below, this");
    let is_report = sentence.trim_end().ends_with(':')
        && words.iter().any(|word| {
            word.is("wrote said says sent email message text letter draft lyrics poem essay")
        });
    let is_story = words.iter().take(4).any(|word| word.is("write tell"))
        && words.iter().any(|word| word.is("story poem song monologue scene"));
    is_pretence || casts_listener || (handles_text && shows_text) || is_report || is_story
}
