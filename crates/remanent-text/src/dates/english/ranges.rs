//! Two dates that bound a period.

use super::{months, numbers, relative, single, words, years};
use crate::dates::calendar::{Cycle, Unit};
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::{Expr, Which};

/// The most tokens in the first end of a range.
const MAX_BOUND: isize = 14;

/// Whether a word that could join two ends comes soon. Without one, no range is worth trying.
pub fn has_link_ahead(c: Cursor) -> bool {
    let mut offset = 1;
    while offset <= MAX_BOUND {
        if let "to" | "and" | "or" | "&" | "→" | "-" | "~" | "through" | "thru" | "until" | "till"
        | "til" = c.token(offset).text
        {
            return true;
        }
        offset += 1;
    }
    false
}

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
    if opened {
        c.attempt(clock);
    }
    let first_start = *c;
    let first = c.expecting(bound)?;
    c.attempt(clock);
    let through = link(c, between)?;
    ensure(!(moved && c.previous().is("to")))?;
    // In "Monday 9am to 5pm Friday" the times belong to the ends.
    c.attempt(clock);
    let last_start = *c;
    let last = c.expecting(bound)?;

    // Two ambiguous ends do not make a range: "1000-2000", "1/2 to 3/4".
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
    let dotted = |end: Cursor| end.peek().text.len() == 4 && end.token(1).is(".");
    let both_months = dotted(first_start) && dotted(last_start);
    ensure(opened || both_months || both_named || certain(first_start) || certain(last_start))?;
    Some(Expr::range(first, last, through))
}

/// "May 5-7", "from 4 to 22 January 1995", "between the 3rd and 12th of next month".
pub fn days_of_one_month(c: &mut Cursor) -> Option<Expr> {
    let between = c.eat("between");
    if !between {
        c.eat("from");
    }
    let opened = c.previous().is("from|between");
    let cued = opened || c.cued("on") || words::is_availability_word(c.previous());
    let in_digits = c.attempt(|c| {
        let (month, _) = c.digits().filter(|(month, _)| cued && (1..=12).contains(month))?;
        c.need("/").map(|()| month)
    });
    let leading = in_digits.or_else(|| months::name(c));
    c.eat("the");
    let first = numbers::day(c)?;
    link(c, between)?;
    c.eat("the");
    let last = numbers::day(c)?;
    // A smaller second day is in the month after: "from May 28 to 3".
    let rolls_over = last <= first;
    ensure(!rolls_over || (opened && first > 20 && (leading.is_none() || c.at_punctuation())))?;
    let month = match leading {
        Some(month) => {
            ensure(words::month(c.peek().text).is_none() && !c.sees("/"))?;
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
    let day =
        |day, named: bool| Expr::of(Cycle::Day(day), (named || !rolls_over).then(|| month.clone()));
    if rolls_over && leading.is_none() {
        let end = day(last, true);
        let start = Expr::Beside(Cycle::Day(first), Which::Last, Box::new(end.clone()));
        return Some(Expr::range(start, end, true));
    }
    Some(Expr::range(day(first, true), day(last, false), true))
}

/// The first of two dates that share a month or year: "Jan" in "Jan and Feb 2019", or "3" in "on 3
/// and 5 May". It reads no further, so the second is a mention of its own.
pub fn first_of_pair(c: &mut Cursor) -> Option<Expr> {
    let cued = c.previous().is("on|the");
    let first = match c.attempt(months::month_first) {
        Some(Expr::Recurring(cycle, Which::Open)) => cycle,
        Some(_) => return None,
        None => {
            let article = c.eat("the");
            Cycle::Day(numbers::day(c).filter(|_| cued || (article && c.token(-2).is_number()))?)
        }
    };
    let mut rest = *c;
    rest.need("and|or|&")?;
    let (second, year) = match rest.expecting(single)? {
        Expr::Within(cycle, year) if year.unit() == Some(Unit::Year) => (cycle, Some(*year)),
        Expr::Recurring(cycle, Which::Open) => (cycle, None),
        _ => return None,
    };
    match (first, second) {
        (Cycle::Day(day), Cycle::MonthAndDay(month, later)) if day < later => {
            Some(Expr::of(Cycle::MonthAndDay(month, day), year))
        }
        (
            Cycle::Month(a) | Cycle::MonthAndDay(a, _),
            Cycle::Month(b) | Cycle::MonthAndDay(b, _),
        ) if a <= b => Some(year?.at(first)),
        _ => None,
    }
}

/// "Weeks 20-22". Low numbers count the weeks of a course, unless a year follows.
pub fn weeks(c: &mut Cursor) -> Option<Expr> {
    c.need("weeks|week")?;
    let first = numbers::cardinal(c)?;
    link(c, false)?;
    let last = numbers::cardinal(c).filter(|&last| first > 0 && last > first && last <= 53)?;
    let year = years::qualifier(c);
    ensure(year.is_some() || (first > 16 && !c.sees(":|(|of")))?;
    let week = |week| Expr::of(Cycle::Week(week), year.clone());
    Some(Expr::range(week(first), week(last), true))
}

/// Skips a time of day beside an end: "at 3pm", "10:30 on".
fn clock(c: &mut Cursor) -> Option<()> {
    c.eat("at|,");
    if !c.eat("noon|midnight") {
        c.digits().filter(|&(hour, _)| hour <= 24)?;
        let minutes = c.attempt(|c| c.need(":").and_then(|()| c.digits()));
        ensure(c.eat("am|pm|a.m.|p.m.|o'clock") || minutes.is_some())?;
    }
    c.eat("on");
    Some(())
}

fn bound(c: &mut Cursor) -> Option<Expr> {
    if c.eat("now|the present|present|date") { Some(Expr::TODAY) } else { single(c) }
}

/// Reads the word between two ends, and returns whether the range includes all of the second.
fn link(c: &mut Cursor, between: bool) -> Option<bool> {
    if between && c.eat("and") {
        return Some(false);
    }
    c.choose(&[
        ("through to|through|thru|and ending on|and ending in|and ending", true),
        ("to|until|till|til|up to|up until|->|→|--|-|~", false),
    ])
}
