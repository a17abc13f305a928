//! Judges from the words around a date whether it lies behind or ahead.

use super::cursor::Cursor;
use super::expr::Tense;
use super::tokens::{Kind, Token};
use super::{chinese, english};

/// How many tokens to search on either side, which keeps endless sentences cheap.
const REACH: isize = 32;

/// The tense of the nearest cue before the mention in its sentence, or else of the nearest after.
pub(super) fn near(start: Cursor, end: Cursor) -> Option<Tense> {
    english::tense_of_preposition(start).or_else(|| cues(start, end).next())
}

/// The sentence's tense, where any sign of the past outweighs the future: "what did I plan".
pub(super) fn throughout(start: Cursor, end: Cursor) -> Option<Tense> {
    cues(start, end).min_by_key(|&tense| tense == Tense::Future)
}

fn cues<'a>(start: Cursor<'a>, end: Cursor<'a>) -> impl Iterator<Item = Tense> {
    let before = (1..=REACH).map(move |distance| (start, -distance));
    let after = (0..REACH).map(move |distance| (end, distance));
    let in_sentence = |(c, offset): &(Cursor, isize)| !ends_sentence(c.token(*offset));
    before.take_while(in_sentence).chain(after.take_while(in_sentence)).filter_map(|(c, offset)| {
        let [before, token, after] = [-1, 0, 1].map(|step| c.token(offset + step));
        match token.kind {
            Kind::Word => english::tense_cue(before, token, after),
            Kind::Han => chinese::tense_cue(before, token, after),
            _ => None,
        }
    })
}

fn ends_sentence(token: &Token) -> bool {
    matches!(token.text, "." | "!" | "?" | ";" | "\n" | "。")
}
