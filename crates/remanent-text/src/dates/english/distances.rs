//! Lengths of time that make a date: "three days ago", "the past two weeks".

use super::{days, numbers, single, words};
use crate::dates::calendar::{Amount, Length, Part, Unit};
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::{Expr, Tense, Which};
use crate::dates::tense;

/// "Two weeks ago", "in 3 years", "a week from Friday", "the day before Easter".
pub fn distance(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    if c.eat("the eve of") {
        let day = c.expecting(single).filter(|day| day.unit() == Some(Unit::Day))?;
        return Some(Expr::Shifted(
            Length::new(Amount::exactly(1), Unit::Day).back(),
            Box::new(day),
        ));
    }
    if c.eat("between") {
        let least = numbers::cardinal(c)?;
        c.need("and")?;
        let mut length = term(c).filter(|length| length.amount.0 > f64::from(least))?;
        length.amount.0 = least.into();
        let backwards = c.choose(&[("ago", true), ("from now", false)])?;
        return Some(Expr::FromToday(if backwards { length.back() } else { length }));
    }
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
    let from_today =
        |length| if bounded { from(Expr::TODAY, length) } else { Expr::FromToday(length) };
    let rough = start.previous().is("about|around|roughly|approximately|almost|nearly|like|some")
        || (leading_in && c.eat("about|around|roughly"));
    if leading_in {
        c.eat("another|just|exactly");
    }
    let definite = !leading_in && c.eat("the");
    let length =
        if definite { Length::new(Amount::exactly(1), words::read_unit(c)?) } else { length(c)? };
    let length = if c.eat("or so") || rough { length.roughly() } else { length };

    if let Some(shifted) = c.attempt(|c| {
        // "A week on Friday" is a date, but "twice a week on Friday" is habitual.
        let british = length.unit == Unit::Week
            && words::weekday(c.token(1).text).is_some()
            && !leading_in
            && !start.previous().is("once|twice|times|day|days|hours|for|x")
            && c.eat("on");
        let sides = [
            ("before|prior to|ahead of|earlier than", true),
            ("after|from|following|later than", false),
        ];
        let backwards = !british && c.choose(&sides)?;
        let length = if backwards { length.back() } else { length };
        if c.eat("now|today") {
            return Some(from_today(length));
        }
        let origin = match c.expecting(single)? {
            Expr::Part(Part::End, whole) => whole.nth(Unit::Day, -1, 1),
            Expr::Part(Part::Start, whole) => whole.nth(Unit::Day, 1, 1),
            // "Three months after March" is a month, but "3 days after March" is too vague to
            // resolve.
            origin
                if origin.unit() == Some(length.unit) && length.unit >= Unit::Month && !bounded =>
            {
                let inside = Expr::Shifted(length, Box::new(origin.nth(Unit::Day, 15, 1)));
                return length.is_exact().then(|| Expr::Around(length.unit, Box::new(inside)));
            }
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
        // "A year ago today" is one date.
        if !c.token(1).is("'") {
            c.eat("today");
        }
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
    ensure(
        !c.sees("a")
            || !(words::is_plural(c.previous())
                || c.previous().is("once|twice")
                || c.previous().is_number()),
    )?;
    let length = length(c)?;
    ensure(c.eat("starting|beginning|commencing") || (duration && c.eat("from")))?;
    c.eat("on|from");
    let first = c.expecting(single).filter(|first| first.unit() == Some(Unit::Day))?;
    ensure(!c.sees("to|until"))?;
    Some(Expr::Lasting(length, Box::new(first)))
}

/// "The past three weeks", "the 5 coming years", "within ten days".
pub fn rolling(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    if c.eat("within") {
        c.eat("the next|next|the coming");
        let length = length(c)?;
        if c.eat("of|after|from") {
            let origin = c.expecting(single).filter(|origin| origin.unit() == Some(Unit::Day));
            let origin = origin.or_else(|| c.need("now").map(|()| Expr::TODAY))?;
            let reach = Expr::Shifted(length, Box::new(origin.clone()));
            return Some(Expr::range(origin, reach, true));
        }
        ensure(!c.sees("before") && tense::near(start, *c) != Some(Tense::Past))?;
        return Some(Expr::range(Expr::TODAY, Expr::FromToday(length), true));
    }
    c.eat("the");
    let leading = words::which(c);
    let amount = c.attempt(numbers::amount);
    let to_come = amount.is_some() && { *c }
        .attempt(|c| words::read_unit(c).and(c.need("to come")))
        .is_some();
    let which = leading.or_else(|| words::which(c)).or(to_come.then_some(Which::Coming));
    let which = which.filter(|&which| which != Which::This)?;
    // "It will last two weeks".
    let verb = start.peek().is("last")
        && start
            .previous()
            .is("to|will|ll|can|could|should|would|may|might|only|they|that|usually");
    let (amount, unit) = match amount {
        Some(amount) => counted_unit(c, amount).map(|(amount, unit)| (Some(amount), unit))?,
        None => (None, words::read_unit(c)?),
    };
    let amount = if amount.is_none() && c.eat("or two") { Some(Amount(1.0, 2.0)) } else { amount };
    let plural = c.previous().text.ends_with('s');
    ensure(!verb && !c.sees("of") && (plural || (leading.is_some() && amount.is_some())))?;
    let length = with_smaller_units(c, Length::new(amount.unwrap_or(Amount::FEW), unit));
    Some(Expr::Rolling(towards(length, which)))
}

/// Returns `length`, negated if `which` refers to the past.
pub fn towards(length: Length, which: Which) -> Length {
    if which == Which::Last { length.back() } else { length }
}

/// "Three days", "a year and a half", "2 years 1 month".
pub fn length(c: &mut Cursor) -> Option<Length> {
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
    let amount = numbers::amount(c)?;
    c.eat("more|full|whole");
    let (mut amount, unit) = counted_unit(c, amount)?;
    if c.eat("and a half") {
        amount = amount.plus(0.5);
    } else if c.eat("or two") {
        amount.1 = amount.1.max(2.0);
    }
    Some(Length::new(amount, unit))
}

/// The unit after an amount, which may be a letter ("3d") or hours that make whole days.
fn counted_unit(c: &mut Cursor, amount: Amount) -> Option<(Amount, Unit)> {
    if amount.0 == amount.1 && amount.0 % 24.0 == 0.0 && c.eat("hours|hrs") {
        return Some((Amount::exactly(amount.0 / 24.0), Unit::Day));
    }
    if c.token(1).is("starting|beginning|from") && c.eat("nights") {
        return Some((amount, Unit::Day));
    }
    let letters = [("d", Unit::Day), ("w", Unit::Week), ("y", Unit::Year)];
    let lettered = c.peek().attached && !c.peek().capitalised && c.token(1).is("ago|from|later");
    let unit = if lettered { c.choose(&letters) } else { None };
    Some((amount, unit.or_else(|| words::read_unit(c))?))
}
