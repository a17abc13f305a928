//! Dates counted from today: "next month", "three days ago", "the past two weeks".

use super::{days, mention, numbers, single, words};
use crate::dates::calendar::{Amount, Length, Part, Unit};
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::{Expr, Tense, Which};
use crate::dates::tense;

/// "Last week", "this year", "the month after next".
pub fn neighbour(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    let so_far = [
        ("ytd|year to date|year-to-date", Unit::Year),
        ("quarter to date", Unit::Quarter),
        ("mtd|month to date|month-to-date", Unit::Month),
        ("week to date", Unit::Week),
    ];
    if let Some(unit) = c.choose(&so_far) {
        return Some(Expr::Relative(unit, 0).part(Part::SoFar));
    }
    let article = c.eat("the");
    let Some(which) = words::which(c) else {
        let unit = words::read_unit(c)?;
        let Some(offset) = c.choose(&[("after next", 2), ("before last", -2)]) else {
            // "My plan for the week".
            let current = article
                && start.previous().is("for|in|out|off|away")
                && !c.peek().is_word()
                && !c.peek().is_number();
            let single =
                !c.previous().text.ends_with('s') && (Unit::Week..=Unit::Year).contains(&unit);
            return (current && single).then_some(Expr::Relative(unit, 0));
        };
        return words::read_unit(c).is_none().then_some(Expr::Relative(unit, offset));
    };
    let narrated = c.previous().is("following|previous|prior");
    let unit = words::read_unit(c)?;
    ensure(!c.previous().text.ends_with('s') && unit != Unit::Weekend)?;
    // "My last year of school" and "the next day" count from something other than today.
    let owned = start.previous().is("my|your|his|our|their|its") && !c.sees("'s");
    ensure(which == Which::This || !(owned || c.sees("of")))?;
    ensure(unit != Unit::Day && (article || !start.previous().is("the")))?;
    let ahead = matches!(which, Which::Next | Which::Coming);
    ensure(!(ahead && (article || narrated) && tense::near(start, *c) == Some(Tense::Past)))?;
    let offset = if ahead { 1 } else { -i32::from(which == Which::Last) };
    if unit == Unit::Workday {
        return Some(Expr::Away(towards(Length::new(Amount::exactly(offset.abs()), unit), which)));
    }
    let rolling = c.token(-2).is("past")
        || (article && c.token(-2).is("last"))
        || (article && ahead && start.previous().is("over|within"));
    Some(if rolling && unit != Unit::Quarter {
        Expr::Stretch(towards(Length::new(Amount::exactly(1), unit), which))
    } else {
        Expr::Relative(unit, offset)
    })
}

/// A neighbouring unit and something in it: "next week on Friday", "next year in May".
pub fn neighbour_then_detail(c: &mut Cursor) -> Option<Expr> {
    let outer = neighbour(c)?;
    c.eat("'s|,");
    c.eat("on|in");
    let place = |detail: &Expr| match *detail {
        Expr::Recurring(cycle, Which::Open) if outer.unit() == Some(cycle.frame()) => {
            Some(outer.clone().at(cycle))
        }
        _ => None,
    };
    match c.expecting(mention)? {
        Expr::Range { first, last, through } => {
            Some(Expr::range(place(&first)?, place(&last)?, through))
        }
        detail => place(&detail),
    }
}

/// "Two weeks ago", "in 3 years", "a week from Friday", "the day before Easter".
pub fn distance(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    let bounded = c.eat("less than|fewer than");
    let leading_in = c.eat("in")
        || (c.sees("after") && tense::near(start, start) == Some(Tense::Future) && c.eat("after"));
    let bounded = bounded || c.eat("less than|under");
    let from = |origin: Expr, length: Length| {
        let reach = Expr::Shifted(length, Box::new(origin.clone()));
        match (bounded, length.backwards) {
            (false, _) => reach,
            (true, false) => Expr::range(origin, reach, true),
            (true, true) => Expr::range(reach, origin, true),
        }
    };
    let from_today = |length| if bounded { from(Expr::TODAY, length) } else { Expr::Away(length) };
    let rough = start.previous().is("about|around|roughly|approximately|almost|nearly|like|some")
        || (leading_in && c.eat("about|around|roughly"));
    let definite = !leading_in && c.eat("the");
    let length =
        if definite { Length::new(Amount::exactly(1), words::read_unit(c)?) } else { length(c)? };
    let length = if c.eat("or so") || rough { length.roughly() } else { length };

    if let Some(shifted) = c.attempt(|c| {
        let backwards = c.choose(&[("before|prior to", true), ("after|from", false)])?;
        let length = if backwards { length.back() } else { length };
        if c.eat("now|today") {
            return Some(from_today(length));
        }
        let origin = match c.expecting(single)? {
            Expr::Part(Part::End, whole) => whole.nth(Unit::Day, -1, 1),
            Expr::Part(Part::Start, whole) => whole.nth(Unit::Day, 1, 1),
            origin => Some(origin).filter(|origin| origin.unit() <= Some(Unit::Week))?,
        };
        // "Two weeks from Monday to Friday" gives a duration.
        ensure(!c.sees("to|until"))?;
        let shifted = from(origin, length);
        let whole = definite && length.unit != Unit::Day;
        Some(if whole { Expr::Around(length.unit, Box::new(shifted)) } else { shifted })
    }) {
        return Some(shifted);
    }
    ensure(!definite)?;
    if c.eat("ago") || (!c.sees("back to|back-to") && c.eat("back")) {
        return (!leading_in).then(|| from_today(length.back()));
    }
    if leading_in {
        c.eat("' time|'s time|time");
        // "Twice in a week", "in 3 days of work" and "I read it in two days" give durations.
        let one_day =
            c.token(-2).is("a") && length.unit == Unit::Day && tense::near(start, *c).is_none();
        ensure(!one_day && !start.previous().is("once|twice|times") && !c.sees("of|-"))?;
    } else {
        c.need("later|hence")?;
    }
    ensure(tense::near(start, *c) != Some(Tense::Past))?;
    let away = from_today(length);
    let weekday = c.attempt(|c| {
        c.need("on")?;
        let Expr::Recurring(weekday, Which::Open) = c.expecting(days::weekday)? else {
            return None;
        };
        (weekday.frame() == Unit::Week && length.unit == Unit::Week).then_some(weekday)
    });
    Some(match weekday {
        Some(weekday) => away.at(weekday),
        None => away,
    })
}

/// "For two weeks from Monday", "3 days starting 5 May", "from Monday for a week".
pub fn lasting(c: &mut Cursor) -> Option<Expr> {
    if c.eat("starting|beginning|from") {
        c.eat("on|from");
        let first = c.expecting(single).filter(|first| first.unit() == Some(Unit::Day))?;
        c.need("for")?;
        return Some(Expr::Lasting(length(c)?, Box::new(first)));
    }
    let duration = c.previous().is("for");
    // "Thirty hours a week starting Monday" is a rate.
    ensure(duration || !c.sees("a"))?;
    let length = length(c)?;
    ensure(c.eat("starting|beginning|commencing") || (duration && c.eat("from")))?;
    c.eat("on|from");
    let first = c.expecting(single).filter(|first| first.unit() == Some(Unit::Day))?;
    ensure(!c.sees("to|until"))?;
    Some(Expr::Lasting(length, Box::new(first)))
}

/// "The past three weeks", "the 5 coming years", "within ten days".
pub fn stretch(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    if c.eat("within") {
        c.eat("the next|next|the coming");
        let length = length(c)?;
        ensure(!c.sees("of|after|before|from") && tense::near(start, *c) != Some(Tense::Past))?;
        return Some(Expr::range(Expr::TODAY, Expr::Away(length), true));
    }
    c.eat("the");
    let leading = words::which(c);
    let amount = c.attempt(numbers::amount);
    let which = leading.or_else(|| words::which(c)).filter(|&which| which != Which::This)?;
    // "It will last two weeks".
    let verb = start.peek().is("last")
        && start
            .previous()
            .is("to|will|ll|can|could|should|would|may|might|only|they|that|usually");
    let unit = words::read_unit(c)?;
    let plural = c.previous().text.ends_with('s');
    ensure(!verb && !c.sees("of") && (plural || (leading.is_some() && amount.is_some())))?;
    let length = with_smaller_units(c, Length::new(amount.unwrap_or(Amount::FEW), unit));
    Some(Expr::Stretch(towards(length, which)))
}

/// `length`, backwards if `which` looks back.
pub fn towards(length: Length, which: Which) -> Length {
    if which == Which::Last { length.back() } else { length }
}

/// "Three days", "a year and a half", "2 years 1 month".
fn length(c: &mut Cursor) -> Option<Length> {
    let first = term(c)?;
    Some(with_smaller_units(c, first))
}

fn with_smaller_units(c: &mut Cursor, mut length: Length) -> Length {
    for _ in 0..3 {
        let longer = c.attempt(|c| {
            c.eat(",");
            c.eat("and");
            length.and(term(c)?)
        });
        let Some(longer) = longer else { break };
        length = longer;
    }
    length
}

fn term(c: &mut Cursor) -> Option<Length> {
    let mut amount = numbers::amount(c)?;
    c.eat("more");
    let unit = words::read_unit(c)?;
    if c.eat("and a half") {
        amount = amount.plus(0.5);
    } else if c.eat("or two") {
        amount.1 = amount.1.max(2.0);
    }
    Some(Length::new(amount, unit))
}
