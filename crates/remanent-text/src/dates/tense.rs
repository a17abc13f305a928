//! Infers from the words around a date whether it is in the past or the future.

use super::cursor::Cursor;
use super::expr::Tense;
use super::tokens::{Kind, Role, Token};
use super::{chinese, english};

/// How many tokens to search on either side. It bounds the work in very long sentences.
const MAX_DISTANCE: isize = 32;

/// A cue for [`Tense::Arranged`] applies only to its own clause.
const MAX_ARRANGEMENT_DISTANCE: isize = 12;

/// What a sentence says about when one of its dates is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cue {
    Firm(Tense),
    /// It may be about something else, such as another clause.
    Doubtful(Tense),
    /// The date's own verb is in the present tense, so the tense of any other verb is doubtful.
    Present(Option<Tense>),
}

impl Cue {
    fn tense(self) -> Option<Tense> {
        match self {
            Self::Firm(tense) | Self::Doubtful(tense) => Some(tense),
            Self::Present(_) => None,
        }
    }
}

/// The past or future tense of the mention's sentence.
pub(super) fn near(start: Cursor, end: Cursor) -> Option<Tense> {
    cue_for(start, end)?.tense()
}

/// The nearest cue in the mention's own clause, or else in its sentence. Verbs mostly come before
/// their dates, so a cue after the mention must be much nearer to win.
pub(super) fn cue_for(start: Cursor, end: Cursor) -> Option<Cue> {
    if let Some(tense) = english::tense_of_preposition(start) {
        return Some(Cue::Firm(tense));
    }
    let before = cues_before(start).next();
    // The date is the subject in "Friday was great".
    let weigh = |(distance, cue)| (if distance == 1 { 1 } else { distance * 4 }, cue);
    let after = cues_after(start, end).next().map(weigh);
    let cues = before.into_iter().chain(after);
    let nearest = cues.min_by_key(|&(distance, cue)| (matches!(cue, Cue::Doubtful(_)), distance));
    // "I got a visa for August" and "they extended it until August" do not date the verb.
    let dates_the_object = start.previous().is("for")
        || (start.previous().is("to|until|till") && english::weekday(start.peek().text).is_none());
    let is_deadline = start.previous().is("by|until|till");
    match nearest.map(|(_, cue)| cue) {
        Some(Cue::Firm(Tense::Arranged)) if english::is_date_of_arranging(start) => {
            Some(Cue::Firm(Tense::Past))
        }
        Some(Cue::Firm(Tense::Past)) if dates_the_object => Some(Cue::Doubtful(Tense::Past)),
        None | Some(Cue::Present(_)) if is_deadline => Some(Cue::Firm(Tense::Future)),
        Some(Cue::Present(_)) => Some(Cue::Present(tenses(start, end).next())),
        cue => cue,
    }
}

/// Whether a verb in the mention's own clause tells of one occasion, past or to come.
pub(super) fn is_of_one_occasion(start: Cursor, end: Cursor) -> bool {
    let before = cues_before(start).map(|(distance, cue)| (cue, start, -distance));
    let after = cues_after(start, end).map(|(distance, cue)| (cue, end, distance - 1));
    let mut cues = before.chain(after);
    cues.any(|(cue, c, at)| matches!(cue, Cue::Firm(_)) && !english::may_be_standing(c, at))
}

/// The sentence's tense, where any sign of the past outweighs the future: "what did I plan".
pub(super) fn throughout(start: Cursor, end: Cursor) -> Option<Tense> {
    let tenses = tenses(start, end).filter(|&tense| tense != Tense::Arranged);
    tenses.min_by_key(|&tense| tense == Tense::Future)
}

fn tenses<'a>(start: Cursor<'a>, end: Cursor<'a>) -> impl Iterator<Item = Tense> {
    cues_before(start).chain(cues_after(start, end)).filter_map(|(_, cue)| cue.tense())
}

fn cues_before(start: Cursor) -> impl Iterator<Item = (isize, Cue)> {
    // A comma after another date is part of a list.
    let is_break = move |at| is_comma(start.token(at)) && start.token(at - 1).role != Role::Anchor;
    cues(start, |distance| -distance, is_break)
}

fn cues_after<'a>(start: Cursor<'a>, end: Cursor<'a>) -> impl Iterator<Item = (isize, Cue)> {
    // The date's verb is still to come in "In June, we went" and "May and June were wet".
    let before = start.token(if start.previous().is("in|on|at|during|在") { -2 } else { -1 });
    let leads = !matches!(before.kind, Kind::Word | Kind::Han) || before.is("and|but|so|then");
    let is_break = move |at| {
        (is_comma(end.token(at)) || end.token(at).is("and"))
            && !(leads && at == 0)
            && end.token(at + 1).role != Role::Anchor
    };
    cues(end, |distance| distance - 1, is_break)
}

/// The cues on one side, nearest first, with their distances. `is_break` says whether the token at
/// an offset ends the date's clause.
fn cues(
    c: Cursor,
    offset: fn(isize) -> isize,
    is_break: impl Fn(isize) -> bool,
) -> impl Iterator<Item = (isize, Cue)> {
    let sentence =
        (1..=MAX_DISTANCE).take_while(move |&distance| !ends_sentence(c.token(offset(distance))));
    let mut in_own_clause = true;
    sentence.filter_map(move |distance| {
        let at = offset(distance);
        let (before, token, after) = (c.token(at - 1), c.token(at), c.token(at + 1));
        in_own_clause &= !english::starts_clause(token) && !is_break(at);
        let tense = match token.kind {
            // Other date words indicate no tense, except for these two.
            _ if token.role == Role::Anchor && !matches!(token.text, "tomorrow" | "yesterday") => {
                None
            }
            Kind::Word => english::tense_cue(before, token, after),
            Kind::Han => chinese::tense_cue(before, token, after),
            _ => None,
        };
        let cue = match tense {
            _ if english::is_intention(c, at) => Cue::Doubtful(Tense::Past),
            Some(Tense::Past) if token.role == Role::Other && english::is_state(c, at) => {
                return (at < 0 && in_own_clause).then_some((distance, Cue::Present(None)));
            }
            Some(Tense::Arranged) if distance > MAX_ARRANGEMENT_DISTANCE => return None,
            Some(tense) if in_own_clause => Cue::Firm(tense),
            Some(tense) => Cue::Doubtful(tense),
            // A verb after the date may be an auxiliary, or in a clause of its own.
            None if at < 0 && in_own_clause && english::is_present(c, at) => Cue::Present(None),
            None => return None,
        };
        Some((distance, cue))
    })
}

fn ends_sentence(token: &Token) -> bool {
    matches!(token.text, "." | "!" | "?" | ";" | "\n" | "。")
}

fn is_comma(token: &Token) -> bool {
    matches!(token.text, "," | "，")
}
