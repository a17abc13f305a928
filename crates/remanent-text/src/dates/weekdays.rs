//! Weekdays in lists and ranges, which may be a routine or share one week.

use super::calendar::{Cycle, Unit};
use super::cursor::Cursor;
use super::expr::{Expr, Which};
use super::scan::{LIST_WORDS, read};
use super::{english, tense};

/// Whether weekdays may well be those of every week: "I'm in the office Tue and Wed".
pub(super) fn may_be_routine(expr: &Expr, start: Cursor, end: Cursor) -> bool {
    let is_several = match expr {
        Expr::Range { first, last, .. } if first.is_bare_weekday() && last.is_bare_weekday() => {
            true
        }
        _ if expr.is_bare_weekday() => {
            english::is_beside_weekday(start, end)
                || next_in_list(end).is_some_and(|(next, _)| next.is_bare_weekday())
        }
        _ => return false,
    };
    let is_likely =
        english::is_worded_as_routine(start, end) || (is_several && !english::is_one_off(start));
    // "Closed until Monday" is once, whatever the verb.
    let is_limit = !is_several && start.previous().is("until|till|til|since|by|from");
    !is_limit
        && (english::has_frequency(start, end)
            || (is_likely && !tense::is_of_one_occasion(start, end)))
}

/// Whether this is a weekday of a particular week: "next Tuesday", "Tuesday last week".
pub(super) fn fixes_week(expr: &Expr) -> bool {
    use Expr::{Beside, Recurring, Within};
    matches!(
        expr,
        Recurring(Cycle::Weekday(_), _)
            | Within(Cycle::Weekday(_), _)
            | Beside(Cycle::Weekday(_), Which::Coming, _)
    ) && !expr.is_open()
}

/// Places a bare weekday by the rest of its list: after the `earlier` day of "next Tuesday and
/// Wednesday", or in the week that ends "Tuesday and Wednesday next week".
pub(super) fn in_week_of_list(expr: Expr, earlier: Option<Expr>, end: Cursor) -> Expr {
    let Expr::Recurring(day @ Cycle::Weekday(_), Which::Open) = expr else { return expr };
    match earlier {
        // The nesting stays shallow however long the list is.
        Some(Expr::Beside(_, Which::Coming, first)) => Expr::Beside(day, Which::Coming, first),
        Some(first) => Expr::Beside(day, Which::Coming, Box::new(first)),
        None => {
            let rest = std::iter::successors(next_in_list(end), |&(_, end)| next_in_list(end));
            match rest.take(6).find(|(next, _)| !next.is_bare_weekday()) {
                Some((Expr::Within(Cycle::Weekday(_), week), _))
                    if week.unit() == Some(Unit::Week) =>
                {
                    week.at(day)
                }
                _ => expr,
            }
        }
    }
}

fn next_in_list(mut c: Cursor) -> Option<(Expr, Cursor)> {
    c.eat(LIST_WORDS);
    c.eat(LIST_WORDS);
    read(c)
}
