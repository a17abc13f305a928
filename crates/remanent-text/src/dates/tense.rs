//! Infers from the words around a date whether it is in the past or the future.

use super::cursor::Cursor;
use super::expr::Tense;
use super::tokens::{Kind, Role, Token};
use super::{chinese, english};

/// How many tokens to search on either side. It bounds the work in very long sentences.
const MAX_DISTANCE: isize = 32;

/// A cue for [`Tense::Arranged`] applies only to its own clause.
const MAX_ARRANGEMENT_DISTANCE: isize = 12;

/// The tense of the nearest cue in the mention's sentence. Verbs mostly come before their dates, so
/// a cue after the mention must be much nearer to win.
pub(super) fn near(start: Cursor, end: Cursor) -> Option<Tense> {
    english::tense_of_preposition(start).or_else(|| {
        let before = cues_before(start).next();
        let after = cues_after(end).next().map(|(distance, tense)| (distance * 4, tense));
        let nearest = before.into_iter().chain(after).min_by_key(|&(distance, _)| distance);
        nearest
            .map(|(_, tense)| match tense {
                Tense::Arranged if english::is_date_of_arranging(start) => Tense::Past,
                _ => tense,
            })
            .or(start.previous().is("by|until|till").then_some(Tense::Future))
    })
}

/// The sentence's tense, where any sign of the past outweighs the future: "what did I plan".
pub(super) fn throughout(start: Cursor, end: Cursor) -> Option<Tense> {
    let tenses = cues_before(start).chain(cues_after(end)).map(|(_, tense)| tense);
    tenses.filter(|&tense| tense != Tense::Arranged).min_by_key(|&tense| tense == Tense::Future)
}

fn cues_before(start: Cursor) -> impl Iterator<Item = (isize, Tense)> {
    cues(start, |distance| -distance)
}

fn cues_after(end: Cursor) -> impl Iterator<Item = (isize, Tense)> {
    cues(end, |distance| distance - 1)
}

/// The cues on one side, nearest first, with their distances.
fn cues(c: Cursor, offset: fn(isize) -> isize) -> impl Iterator<Item = (isize, Tense)> {
    let sentence =
        (1..=MAX_DISTANCE).take_while(move |&distance| !ends_sentence(c.token(offset(distance))));
    sentence.filter_map(move |distance| {
        let at = offset(distance);
        let (before, token, after) = (c.token(at - 1), c.token(at), c.token(at + 1));
        let tense = match token.kind {
            // Other date words indicate no tense, except for these two.
            _ if token.role == Role::Anchor && !matches!(token.text, "tomorrow" | "yesterday") => {
                None
            }
            Kind::Word => english::tense_cue(before, token, after),
            Kind::Han => chinese::tense_cue(before, token, after),
            _ => None,
        };
        let tense =
            tense.filter(|&tense| tense != Tense::Arranged || distance <= MAX_ARRANGEMENT_DISTANCE);
        Some((distance, tense?))
    })
}

fn ends_sentence(token: &Token) -> bool {
    matches!(token.text, "." | "!" | "?" | ";" | "\n" | "。")
}
