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
mod routines;
mod spelling;
mod tense;
mod words;
mod years;

pub(super) use routines::{
    has_frequency, is_beside_weekday, is_habit, is_one_off, is_timetable, is_usual,
    is_worded_as_routine,
};
pub(super) use spelling::{correct_spelling, first_word};
pub(super) use tense::{
    is_date_of_arranging, is_intention, is_present, is_state, may_be_standing, starts_clause,
    tense_cue, tense_of_preposition,
};
pub(super) use words::{role, weekday};

use super::cursor::Cursor;
use super::expr::Expr;
use super::numeric;
use super::tokens::Role;

/// The most tokens from a date's first number to its first word: "2020/23/Sep".
const MAX_TO_WORD: isize = 4;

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
