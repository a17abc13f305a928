//! Cuts a sentence where a new clause, question or command begins.

mod openings;

use openings::{introduces, is_reason, lead_in_length};
pub(super) use openings::{is_command, is_question};
use std::ops::Range;

use crate::english::clause::{self, Clause, Mood, Subject, Tense};
use crate::english::lexicon::*;
use crate::english::tokens::{Token, any, starts_with};

/// Verbs that are seldom nouns, so that after "and" they begin a predicate.
const PLAIN_VERBS: &str = "live work have own love like hate enjoy prefer speak play teach study \
    drive eat keep go use take manage volunteer commute want attend collect earn know";

pub(super) struct Piece {
    pub words: Range<usize>,
    /// The subject that it leaves out and takes from an earlier piece.
    pub subject: Option<Range<usize>>,
    /// Whether it is given as true even inside a question: "…, since I'm a nurse?"
    pub is_presupposed: bool,
}

pub(super) fn pieces(tokens: &[Token]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let start = lead_in_length(tokens);
    let mut open = Piece {
        words: start..start,
        subject: None,
        is_presupposed: start > 0 && is_reason(&tokens[start - 1]),
    };
    let mut at = start + 1;
    while at < tokens.len() {
        let joint = tokens[at..].iter().take_while(|word| is_joint(word)).count();
        let (so_far, after) = (&tokens[open.words.start..at], &tokens[at + joint..]);
        let joints = &tokens[at..at + joint];
        let is_introduced =
            introduces(so_far) && after.first().is_some_and(|word| word.is("i we my our that"));
        let mut next = None;
        if is_introduced
            || (joint > 0 && begins_piece(so_far, joints, after))
            || (joint == 0 && runs_on(so_far, after))
        {
            next = Some(None);
        } else if joint > 0 && !any(joints, SUBORDINATOR) {
            next = shared_subject(tokens, &open, at, joints, after).map(Some);
        }
        at += joint;
        if let Some(subject) = next {
            open.words.end = at - joint;
            at += if subject.is_none() { lead_in_length(after) } else { 0 };
            let is_presupposed = is_introduced || joints.iter().any(is_reason);
            pieces.push(std::mem::replace(
                &mut open,
                Piece { words: at..at, subject, is_presupposed },
            ));
        }
        at += 1;
    }
    open.words.end = tokens.len();
    pieces.push(open);
    for piece in &mut pieces {
        let words = &tokens[piece.words.clone()];
        piece.words.end -= words
            .iter()
            .rev()
            .take_while(|word| word.has(FILLER | CONJUNCTION) || word.is(", ; :"))
            .count();
        // The "well" of "as well" is no filler.
        if starts_with(
            &tokens[piece.words.end.saturating_sub(1).max(piece.words.start)..],
            "as well",
        ) && piece.words.len() < words.len()
        {
            piece.words.end += 1;
        }
        if let [.., a, b, c] = &tokens[piece.words.clone()]
            && a.is("by")
            && b.is("the")
            && c.is("way")
        {
            piece.words.end -= 3;
        }
    }
    pieces.retain(|piece| !piece.words.is_empty());
    pieces
}

fn is_joint(word: &Token) -> bool {
    (word.has(CONJUNCTION | FILLER) && !word.is("please pls plz well"))
        || word.is(", ; : because since although though whereas")
}

/// Whether what follows a comma or a conjunction stands apart from what came before.
fn begins_piece(so_far: &[Token], joints: &[Token], after: &[Token]) -> bool {
    // ", which is great" is a comment, and ", which is on Friday" is not.
    let is_comment = after.first().is_some_and(|word| word.is("which"))
        && (starts_with(after, "which one")
            || !any(&after[..after.len().min(8)], NAME | NUMBER | DATE));
    let is_tag = matches!(after, [tag] if tag.is("remember right"));
    if is_tag || is_question(after) || is_command(after) || is_comment {
        return true;
    }
    let is_complete = Clause::read(so_far).is_some();
    if !is_complete {
        let is_opening = clause::opens_adverbial(&so_far[0]) && !any(so_far, SPEAKER | LISTENER)
            || so_far[0].is("when while actually now recently lately nowadays if");
        let is_subject = (joints[0].is("and") && so_far.len() <= 4)
            || (so_far[0].has(MINE) && joints[0].is(","));
        if (is_opening
            && !any(joints, CONJUNCTION)
            && !so_far.iter().any(|word| word.is("way reference context record")))
            || is_subject
        {
            return false;
        }
    }
    if after.first().is_some_and(|word| word.is("especially"))
        && after.get(1).is_some_and(is_reason)
    {
        return true;
    }
    if joints[0].is(",") && after.first().is_some_and(|word| word.has(NUMBER) || word.is("a an")) {
        return false;
    }
    if starts_with(after, "i are") || starts_with(after, "i were") {
        return false;
    }
    // "…when my friends and I met".
    let is_joint_subject =
        so_far.iter().rev().take(4).any(|word| word.is("when where that while after before"));
    if is_joint_subject
        && joints.len() == 1
        && joints[0].is("and")
        && starts_with(after, "i")
        && any(&so_far[so_far.len() - 1..], PERSON | NAME)
    {
        return false;
    }
    if joints[0].is("since") && !after.first().is_some_and(|word| word.is("i we my")) {
        return false;
    }
    if joints.iter().any(|word| word.is("so but ; :"))
        && after.first().is_some_and(|word| word.form == Form::Base || word.is("no if"))
    {
        return true;
    }
    let opens = after.first().is_some_and(clause::opens_adverbial);
    Clause::read(after).is_some_and(|next| match next.subject {
        _ if opens && joints.iter().all(|word| word.is(",")) => false,
        Subject::Dropped => {
            (!is_complete && so_far.len() <= 4 && !joints[0].is("or")) || joints[0].is("; :")
        }
        // In "tea and cake and I left", "cake and I" is no subject.
        Subject::Speaker | Subject::Mine | Subject::Pronoun | Subject::Listener => {
            next.subject_words.len() < 8
                && !(next.subject_words.len() > 1
                    && next.subject == Subject::Speaker
                    && !next.subject_words[0].has(MINE | NAME))
        }
        _ => {
            next.subject_words.len() <= 4
                && (next.main.is_some_and(|verb| verb.form != Form::Third)
                    || any(after, AUXILIARY)
                    || joints.iter().any(|word| word.is("so but"))
                    || next.subject == Subject::Named)
        }
    })
}

/// Whether a clause follows another with nothing between them, as in unpunctuated chat.
fn runs_on(so_far: &[Token], after: &[Token]) -> bool {
    let (Some(last), [first, second, ..]) = (so_far.last(), after) else { return false };
    if last.has(FUNCTION & !ADVERB)
        || last.is_verb(
            "think guess hope wish know feel wonder say believe bet mean ask tell see learn \
             understand decide",
        )
    {
        return false;
    }
    let asks = (first.has(MODAL) || first.is("do")) && second.is("you i")
        || (first.is("what how where which") && second.has(AUXILIARY | MODAL))
        || (first.is("any please pls") && (is_question(after) || is_command(after)));
    // "the car i drive" goes on.
    let tells = first.is("i")
        && !first.is_capital
        && !last.has(VAGUE | TIME)
        && !so_far.iter().rev().take(3).any(|word| word.is("the"));
    (asks || tells) && Clause::read(so_far).is_some()
}

/// The subject of the open piece, if `after` is a second predicate for it.
fn shared_subject(
    tokens: &[Token],
    open: &Piece,
    end: usize,
    joints: &[Token],
    after: &[Token],
) -> Option<Range<usize>> {
    let at = after.iter().take(3).position(|word| !word.has(ADVERB))?;
    let (verb, next) = (&after[at], after.get(at + 1)?);
    if verb.form == Form::NotVerb && !verb.has(MODAL)
        || verb.has(NAME | ADJECTIVE)
        || joints[0].is("or")
    {
        return None;
    }
    let words = &tokens[open.words.start..end];
    let subject = match (&open.subject, Clause::read(words)) {
        (Some(subject), _) => subject.clone(),
        (None, Some(clause)) if clause.mood == Mood::Actual || verb.has(AUXILIARY) => {
            let is_plain = matches!(clause.tense, Tense::Past | Tense::Perfect)
                || verb.form != Form::Past
                || !any(joints, PUNCTUATION)
                || next.has(PREPOSITION | DETERMINER | MINE)
                    && !verb.has(FRAME)
                    && clause.is_about_speaker()
                    && clause.rest.len() <= 4
                || verb.is_verb(PLAIN_VERBS);
            if !is_plain
                || (clause.is_negated && verb.form == Form::Base && !verb.has(AUXILIARY) && at == 0)
            {
                return None;
            }
            let first = clause
                .subject_words
                .first()
                .and_then(|first| words.iter().position(|word| std::ptr::eq(word, first)));
            let start = open.words.start + first.unwrap_or(0);
            start..start + clause.subject_words.len()
        }
        _ => return None,
    };
    let has_infinitive = words
        .windows(2)
        .any(|pair| pair[0].is("to") && pair[1].form == Form::Base && !pair[1].is("work"));
    let is_predicate = match verb.form {
        _ if verb.has(MODAL) => true,
        Form::Base | Form::Third if verb.has(AUXILIARY) => {
            !verb.is("be") && (!has_infinitive || !verb.is("have do"))
        }
        Form::Base => {
            let is_plain = at > 0
                || verb.is("speak enjoy prefer hate own teach eat live earn")
                || !next.is_content()
                || next.has(NAME | PASTIME | NUMBER | TIME | FOOD | PET);
            let is_comparison = verb.is("like") && !any(joints, CONJUNCTION);
            verb.is_verb(PLAIN_VERBS)
                && is_plain
                && !is_comparison
                && !has_infinitive
                && !next.has(CONJUNCTION | PUNCTUATION)
        }
        Form::Third => verb.is_verb(PLAIN_VERBS),
        Form::Past => !verb.is("named called") || next.has(PRONOUN),
        _ => false,
    };
    // "I was surprised and touched by it" has one verb.
    if verb.form == Form::Past && next.is("when by that about") {
        return None;
    }
    // "tea and baked goods" is one phrase.
    let is_modifier = verb.form == Form::Past
        && next.is_content()
        && !next.has(NAME | TIME | NUMBER)
        && next.form != Form::Gerund;
    (is_predicate
        && !is_modifier
        && !words.iter().any(|word| word.has(WH | SUBORDINATOR) || word.is("that")))
    .then_some(subject)
}
