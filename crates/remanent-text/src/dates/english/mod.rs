//! The English grammar.

mod days;
mod distances;
mod divisions;
mod holidays;
mod months;
mod numbers;
mod parts;
mod ranges;
mod relative;
mod spelling;
mod tense;
mod words;
mod years;

pub(super) use spelling::{correct_spelling, first_word};
pub(super) use tense::{
    is_date_of_arranging, is_intention, is_present, starts_clause, tense_cue, tense_of_preposition,
};
pub(super) use words::{role, weekday};

use super::cursor::Cursor;
use super::expr::Expr;
use super::numeric;
use super::tokens::Role;

/// The most tokens from a date's first number to its first word: "2020/23/Sep".
const MAX_TO_WORD: isize = 4;

/// The most tokens between "usually" and the day that it makes habitual.
const MAX_FROM_ADVERB: isize = 7;

/// Reads a date or a range of dates.
pub(super) fn mention(c: &mut Cursor) -> Option<Expr> {
    if !ranges::has_link_ahead(*c) {
        return single(c);
    }
    c.longest(&[
        ranges::first_of_pair,
        single,
        ranges::days_of_one_month,
        ranges::weeks,
        ranges::range,
    ])
}

/// Whether the words around a mention make it habitual: "every Monday", "Sunday mornings".
pub(super) fn is_habit(start: Cursor, end: Cursor) -> bool {
    start.previous().is("every|each|per|any|typical")
        || (start.token(-2).is("every") && start.previous().is("other|single|second"))
        || end.sees("mornings|afternoons|evenings|nights|every|each|of every|of each")
}

/// Whether a mention's clause describes a habit: "I usually swim on Friday".
pub(super) fn is_usual(start: Cursor, end: Cursor) -> bool {
    let has_adverb = clause_before(start).any(|back| {
        start.token(-back).is("usually|normally|typically|generally|regularly|often|always")
            && !start.token(-back - 1).is("as|than|the|a")
    });
    has_adverb && super::tense::near(start, end).is_none()
}

/// Whether a weekday's name is listed with another: "Mon, Wed and Fri", "Tue/Thu".
pub(super) fn is_beside_weekday(start: Cursor, end: Cursor) -> bool {
    let leads_to_weekday = |c: Cursor, offsets: [isize; 3]| {
        let mut tokens = offsets.into_iter().map(|offset| c.token(offset));
        let next = tokens.find(|token| !token.is(",|and|or|&|/|+"));
        next.is_some_and(|token| words::weekday(token.text).is_some())
    };
    leads_to_weekday(start, [-1, -2, -3]) || leads_to_weekday(end, [0, 1, 2])
}

/// Whether a mention's clause is in the simple present, with a verb of routine: "I teach on Friday".
pub(super) fn follows_routine_verb(start: Cursor) -> bool {
    clause_before(start).any(|back| {
        let (subject, verb) = (start.token(-back - 1), start.token(-back));
        (subject.is("i|we|they|only")
            && verb.is("work|teach|swim|train|run|volunteer|commute|coach|practise|practice|study"))
            || (subject.is("he|she|only") && verb.is("works|teaches|swims|trains|runs|volunteers"))
    })
}

/// Whether a mention's clause is about one occasion: "I'm away", "we're meeting".
pub(super) fn is_one_off(start: Cursor) -> bool {
    clause_before(start).any(|back| {
        let word = start.token(-back);
        let is_progressive =
            word.text.ends_with("ing") && start.token(-back - 1).is("am|m|is|s|are|re");
        word.is("away|gone|back|trip|holiday|vacation")
            || (is_progressive && !word.is("working|teaching"))
    })
}

/// How far back each of the last few words of a mention's clause is.
fn clause_before(start: Cursor<'_>) -> impl Iterator<Item = isize> {
    (1..=MAX_FROM_ADVERB).take_while(move |&back| {
        let token = start.token(-back);
        let is_in_list = token.is("and|,") && words::weekday(start.token(-back - 1).text).is_some();
        is_in_list
            || (token.is_word()
                && !token.is("and|but|so|because|though|although|except|until|till"))
    })
}

/// Whether weekdays belong to a timetable: "**Monday**: squats", "open Monday to Friday".
pub(super) fn is_timetable(expr: &Expr, start: Cursor, end: Cursor) -> bool {
    match expr {
        Expr::Range { first, last, .. } => {
            start.sees("monday|mon")
                && first.is_bare_weekday()
                && last.is_bare_weekday()
                && !start.sees("from|between")
                && super::tense::near(start, end).is_none()
        }
        _ => {
            let heads_row = matches!(start.previous().text, "*" | "#" | "|")
                || (start.previous().is("\n|-|.") && end.peek().is(":"));
            expr.is_bare_weekday() && heads_row
        }
    }
}

fn single(c: &mut Cursor) -> Option<Expr> {
    // The first token rules out most of the grammar.
    let first = c.peek();
    if first.role == Role::Other && !first.is_word() {
        return None;
    }
    if words::month(first.text).is_some() {
        return c.longest(&[
            months::month_first,
            months::three_fields,
            holidays::holiday,
            relative::period_then_detail,
        ]);
    }
    if words::weekday(first.text).is_some() {
        return c.longest(&[days::weekday]);
    }
    if matches!(first.text, "today" | "tonight" | "tomorrow" | "yesterday") {
        return c.longest(&[days::named_day, relative::in_another_year]);
    }
    if first.is_number() && c.token(1).is_number() {
        return c.longest(&[
            numeric::full_date,
            numeric::compact_date,
            numeric::year_and_month,
            years::year_first,
        ]);
    }
    // In a table or a log every number is an anchor, so try only the few rules that need no word.
    if first.is_number() && !(1..=MAX_TO_WORD).any(|ahead| c.token(ahead).is_word()) {
        return c.longest(&[
            relative::period_then_detail,
            numeric::full_date,
            numeric::compact_date,
            numeric::year_and_month,
            months::in_digits,
            years::year_first,
        ]);
    }
    if first.is_number() && c.token(1).attached && numbers::ordinal(&mut { *c }).is_some() {
        return c.longest(&[
            months::day_first,
            months::day_alone,
            years::century,
            divisions::division,
            parts::nth_of,
        ]);
    }
    if first.is_number() {
        return c.longest(&[
            days::named_day,
            relative::period_then_detail,
            numeric::full_date,
            numeric::compact_date,
            numeric::year_and_month,
            months::in_digits,
            months::three_fields,
            months::day_first,
            months::day_alone,
            years::year_first,
            years::decade,
            years::century,
            divisions::division,
            parts::nth_of,
            distances::lasting,
            distances::distance,
            distances::rolling,
            days::counted_weekdays,
        ]);
    }
    c.longest(&[
        days::named_day,
        days::weekday,
        days::weekend,
        months::month_first,
        months::chosen_in_digits,
        months::three_fields,
        months::day_first,
        months::day_alone,
        holidays::holiday,
        years::year_first,
        years::decade,
        years::century,
        divisions::division,
        parts::part_of,
        parts::nth_of,
        parts::week_of,
        parts::numbered_week_of,
        relative::neighbour,
        relative::period_then_detail,
        relative::in_another_year,
        distances::lasting,
        distances::distance,
        distances::rolling,
        days::counted_weekdays,
    ])
}
