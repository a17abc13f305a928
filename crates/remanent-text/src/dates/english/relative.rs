//! Dates counted from today: "next month", "three days ago", "the past two weeks".

use super::{days, numbers, single, words};
use crate::dates::calendar::{Amount, Length, Part, Unit};
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::{Expr, Tense, Which};
use crate::dates::tense;

/// "Last week", "this year", "the month after next".
pub fn neighbour(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    if c.eat("ytd|year to date|year-to-date") {
        return Some(Expr::Relative(Unit::Year, 0).part(Part::SoFar));
    }
    let article = c.eat("the");
    let Some(which) = words::which(c) else {
        let unit = words::read_unit(c)?;
        let offset = c.choose(&[("after next", 2), ("before last", -2)])?;
        return words::read_unit(c).is_none().then_some(Expr::Relative(unit, offset));
    };
    let narrated = c.previous().is("following|previous|prior");
    let unit = words::read_unit(c)?;
    ensure(!c.previous().text.ends_with('s') && unit != Unit::Weekend)?;
    // "My last year of school" and "the next day" count from something other than today.
    let owned = start.previous().is("my|your|his|her|our|their|its") && !c.sees("'s");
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

/// "Two weeks ago", "in 3 years", "a week from Friday", "the day before Easter".
pub fn distance(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    let leading_in = c.eat("in");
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
            return Some(Expr::Away(length));
        }
        let origin = c.expecting(single).filter(|origin| origin.unit() <= Some(Unit::Week))?;
        // "For two weeks from Monday to Friday" gives a duration.
        ensure(!start.previous().is("for") && !c.sees("to|until"))?;
        let shifted = Expr::Shifted(length, Box::new(origin));
        let whole = definite && length.unit != Unit::Day;
        Some(if whole { Expr::Around(length.unit, Box::new(shifted)) } else { shifted })
    }) {
        return Some(shifted);
    }
    ensure(!definite)?;
    if c.eat("ago") || (!c.sees("back to|back-to") && c.eat("back")) {
        return (!leading_in).then_some(Expr::Away(length.back()));
    }
    if leading_in {
        c.eat("' time|'s time|time");
        // "Twice in a week", "in 3 days of work" and "I read it in two days" give durations.
        let one_day = length.unit == Unit::Day && length.amount.1 <= 1.0;
        ensure(!one_day && !start.previous().is("once|twice|times") && !c.sees("of|-"))?;
    } else {
        c.need("later|hence")?;
    }
    ensure(tense::near(start, *c) != Some(Tense::Past))?;
    let away = Expr::Away(length);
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

/// "The past three weeks", "the 5 coming years", "within ten days".
pub fn stretch(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    if c.eat("within") {
        let length = length(c)?;
        ensure(!c.sees("of|after|before") && tense::near(start, *c) != Some(Tense::Past))?;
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
    Some(Expr::Stretch(towards(Length::new(amount.unwrap_or(Amount::FEW), unit), which)))
}

fn towards(length: Length, which: Which) -> Length {
    if which == Which::Last { length.back() } else { length }
}

/// "Three days", "a year and a half", "2 years 1 month".
fn length(c: &mut Cursor) -> Option<Length> {
    let term = |c: &mut Cursor| {
        let amount = numbers::amount(c)?;
        c.eat("more");
        let unit = words::read_unit(c)?;
        let amount = match c.choose(&[("and a half", true), ("or two", false)]) {
            Some(true) => amount.plus(0.5),
            Some(false) => Amount(amount.0, amount.0.max(2.0)),
            None => amount,
        };
        Some(Length::new(amount, unit))
    };
    let mut length = term(c)?;
    for _ in 0..3 {
        let longer = c.attempt(|c| {
            c.eat(",");
            c.eat("and");
            length.and(term(c)?)
        });
        let Some(longer) = longer else { break };
        length = longer;
    }
    Some(length)
}
