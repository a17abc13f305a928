//! Two dates that bound a period.

use super::{months, numbers, relative, single, words, years};
use crate::dates::calendar::{Cycle, Unit};
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::Expr;

/// "From May to October 2020", "between Monday and Friday", "2014-2018".
pub fn range(c: &mut Cursor) -> Option<Expr> {
    // "Moved from Monday to Friday" names two days, and none between them.
    let moved = (1..=6).any(|back| {
        matches!(
            c.token(-back).text,
            "moved" | "move" | "rescheduled" | "reschedule" | "postponed" | "pushed" | "changed"
        )
    });
    let between = c.eat("between");
    let opened = between || c.eat("from");
    let first_start = *c;
    let first = c.expecting(bound)?;
    let through = link(c, between)?;
    ensure(!(moved && c.previous().is("to")))?;
    let last_start = *c;
    let last = c.expecting(bound)?;

    // Two doubtful ends make no range: "1000-2000", "1/2 to 3/4".
    let certain = |mut end: Cursor| single(&mut end).is_some();
    let named = |end: Cursor| end.peek().is_word() && !end.peek().is("now|date|present");
    let counted = [&first, &last]
        .iter()
        .all(|end| matches!(end, Expr::Numbered(Unit::Year, year) if year % 50 == 0));
    let out_of =
        |end: Cursor| end.token(1).is("/") && end.token(2).is("5|10") && !end.token(3).is("/");
    let ratings = out_of(first_start) && out_of(last_start);
    let both_named = named(first_start) && named(last_start);
    ensure(!counted && !ratings)?;
    ensure(opened || both_named || certain(first_start) || certain(last_start))?;
    Some(Expr::range(first, last, through))
}

/// "May 5-7", "from 4 to 22 January 1995", "between the 3rd and 12th of next month".
pub fn days_of_one_month(c: &mut Cursor) -> Option<Expr> {
    let between = c.eat("between");
    if !between {
        c.eat("from");
    }
    let leading = months::name(c);
    c.eat("the");
    let first = numbers::day(c)?;
    link(c, between)?;
    c.eat("the");
    let last = numbers::day(c).filter(|&last| last > first)?;
    let month = match leading {
        Some(month) => {
            ensure(words::month(c.peek().text).is_none())?;
            Expr::of(Cycle::Month(month), years::qualifier(c))
        }
        None => {
            c.eat("of|in");
            c.attempt(relative::neighbour).or_else(|| {
                ensure(!c.sees("may be|may have|may not"))?;
                let month = months::name(c)?;
                Some(Expr::of(Cycle::Month(month), years::qualifier(c)))
            })?
        }
    };
    ensure(month.unit() == Some(Unit::Month))?;
    Some(Expr::range(month.clone().at(Cycle::Day(first)), month.at(Cycle::Day(last)), true))
}

fn bound(c: &mut Cursor) -> Option<Expr> {
    if c.eat("now|the present|present|date") { Some(Expr::TODAY) } else { single(c) }
}

/// Reads the word between two ends, and says whether it takes in all of the second.
fn link(c: &mut Cursor, between: bool) -> Option<bool> {
    if between && c.eat("and") {
        return Some(false);
    }
    c.choose(&[("through|thru", true), ("to|until|till|til|up to|--|-|~", false)])
}
