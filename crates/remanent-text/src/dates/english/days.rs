//! Days by name: "tomorrow", "last Friday", "the weekend".

use super::{distances, months, numbers, relative, single, words};
use crate::dates::calendar::{Amount, Cycle, Length, Unit};
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::{Expr, Tense, Which};
use crate::dates::tokens::Kind;
use crate::dates::{numeric, tense};

/// "Yesterday", "tonight", "the day after tomorrow", "the other day".
pub fn named_day(c: &mut Cursor) -> Option<Expr> {
    if c.eat("the other day|the other night") {
        return Some(Expr::FromToday(Length::new(Amount(1.0, 7.0), Unit::Day).back()));
    }
    if c.eat("the rest of the day|rest of the day") {
        return (tense::near(*c, *c) != Some(Tense::Past)).then_some(Expr::TODAY);
    }
    if c.eat("eod")
        || (c.previous().is("by") && c.eat("the end of the day|end of day|end of the day"))
    {
        return Some(Expr::TODAY);
    }
    let start = *c;
    let article = c.eat("the");
    if let Some(offset) = c.choose(&[
        ("day before yesterday|night before last", -2),
        ("day after tomorrow|day after tmrw|day after tmr", 2),
    ]) {
        return Some(Expr::Relative(Unit::Day, offset));
    }
    // In a story these count from its events, and in a plan from today.
    if c.eat("next day|following day|coming day") {
        let planned = tense::near(start, *c) == Some(Tense::Future)
            && !start.previous().is("for|to")
            && !c.sees("of|after|or");
        return planned.then_some(Expr::Relative(Unit::Day, 1));
    }
    let beside =
        c.choose(&[("previous day|prior day|day before", -1), ("day after", 1), ("same day", 0)]);
    if let Some(offset) = beside {
        let tense = tense::near(start, *c);
        let reported = tense.is_none() && offset < 0 && start.previous().is("for|on");
        let from_today =
            article && c.at_punctuation() && (reported || tense == Some(Tense::Future));
        return from_today.then_some(Expr::Relative(Unit::Day, offset));
    }
    ensure(!article && !c.previous().is("the|my|our|your|their"))?;
    let offset = c.choose(&[
        ("today|tonight|tonite|this morning|this afternoon|this evening|2day|2nite", 0),
        ("yesterday|yday|ystd|last night|last nite|last evening", -1),
        ("tomorrow|tommorow|tmrw|tmr|tmw|tomoz|2morrow|2moro", 1),
    ])?;
    // "Today's world" means the present era.
    ensure(!c.sees("'s world|'s society|'s digital|'s fast|'s competitive"))?;
    Some(Expr::Relative(Unit::Day, offset))
}

/// A weekday, alone or with a qualifier that fixes its date.
pub fn weekday(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    let which = words::which(c);
    let name = c.peek();
    let weekday = c.word(words::weekday)?;
    if let Some(beside) = c.attempt(|c| beside(c, Cycle::Weekday(weekday))) {
        return Some(beside);
    }
    if let Some(placed) = c.attempt(|c| placed(c, weekday)) {
        return Some(placed);
    }
    if which.is_none() && c.token(1).kind == Kind::Mark && c.eat("week") {
        let coming = Expr::Recurring(Cycle::Weekday(weekday), Which::Coming);
        return Some(Expr::Shifted(Length::new(Amount::exactly(1), Unit::Week), Box::new(coming)));
    }
    if name.is("sat|sun|wed|mon") {
        let cued = which.is_some_and(|which| which != Which::This || name.text != "sun")
            || start.cued("on|by|until|till|til|since")
            || (words::is_availability_word(start.previous())
                && (name.capitalised || c.at_punctuation()));
        let timed = name.text != "sun" && c.sees("morning|afternoon|evening|night");
        ensure((cued || timed) && !(name.text == "sat" && c.sees("down|on|in|there|with")))?;
    }
    let generic = (start.previous().is("a|one") && !start.token(-2).is("that"))
        || c.sees("school|league|roast");
    ensure(which.is_some() || !generic)?;
    // Unlike "last Monday", "this past Monday" may be yesterday.
    if start.sees("this past|past") {
        return Some(Expr::Beside(Cycle::Weekday(weekday), Which::Last, Box::new(Expr::TODAY)));
    }
    Some(Expr::Recurring(Cycle::Weekday(weekday), which.unwrap_or(Which::Open)))
}

/// What follows `cycle` in "the Monday before 5 May" or "the weekend after Easter".
fn beside(c: &mut Cursor, cycle: Cycle) -> Option<Expr> {
    let which = c.choose(&[
        ("before|preceding|prior to", Which::Last),
        ("after|following", Which::Coming),
    ])?;
    if which == Which::Coming && c.sees("next") && { *c }.expecting(single).is_none() {
        c.advance();
        return Some(Expr::Relative(Unit::Week, 2).at(cycle));
    }
    let origin = c.expecting(single).filter(|origin| origin.unit() == Some(Unit::Day))?;
    Some(Expr::Beside(cycle, which, Box::new(origin)))
}

/// Reads the qualifier after a weekday: a date, a week, or a day of the month.
fn placed(c: &mut Cursor, weekday: i32) -> Option<Expr> {
    if c.previous().text.len() <= 5 {
        c.eat(".");
    }
    let bracketed = c.eat("(");
    c.eat(",|-");
    let dated = [numeric::full_date, months::in_digits, months::month_first, months::day_first];
    let date = c.attempt(|c| {
        let date = dated.into_iter().find_map(|rule| c.expecting(rule))?;
        (date.unit() == Some(Unit::Day)).then_some(date)
    });
    if date.is_some() {
        if bracketed {
            c.eat(")");
        }
        return date;
    }
    let week = c.attempt(|c| {
        if c.eat("of|in") {
            let named =
                c.attempt(|c| c.expecting(single).filter(|week| week.unit() == Some(Unit::Week)));
            if named.is_some() {
                return named;
            }
            ensure(c.previous().is("in"))?;
            let weeks = c.attempt(distances::length).filter(|length| length.unit == Unit::Week)?;
            return (weeks.is_exact() && !c.sees("of")).then_some(Expr::FromToday(weeks));
        }
        c.expecting(relative::neighbour).filter(|week| week.unit() == Some(Unit::Week)).or_else(
            || {
                let distant = c.expecting(distances::distance)?;
                let (Expr::FromToday(length) | Expr::Shifted(length, _)) = &distant else {
                    return None;
                };
                (length.unit >= Unit::Week && length.is_exact()).then_some(distant)
            },
        )
    });
    if let Some(week) = week {
        return Some(week.at(Cycle::Weekday(weekday)));
    }
    let article = c.eat("the");
    let day = numbers::ordinal(c).or_else(|| {
        // "Monday 10" may well be a time of day.
        let day = c.integer().map(|(day, _)| day);
        let to_weekday = words::weekday(c.token(1).text).is_some();
        let dated = article || to_weekday || (c.token(-3).is("on") && c.at_punctuation());
        day.filter(|&day| {
            (dated || day > 12) && !words::is_measure(c.peek()) && (!c.sees("-") || to_weekday)
        })
    })?;
    ensure(article || day > 3 || c.previous().is_number() || c.token(-2).is_number())?;
    ensure((1..=31).contains(&day) && !words::is_plural(c.peek()))?;
    Some(Expr::open(Cycle::WeekdayAndDay(weekday, day)))
}

/// "Two Sundays from now", "three Fridays ago".
pub fn counted_weekdays(c: &mut Cursor) -> Option<Expr> {
    let count = numbers::cardinal(c).filter(|count| (2..=52).contains(count))?;
    let weekday = Cycle::Weekday(c.word(|word| words::weekday(word.strip_suffix('s')?))?);
    let which = c.choose(&[("ago", Which::Last), ("from now|from today", Which::Coming)])?;
    let nearest = Expr::Beside(weekday, which, Box::new(Expr::TODAY));
    let weeks = Length::new(Amount::exactly(count - 1), Unit::Week);
    Some(Expr::Shifted(distances::towards(weeks, which), Box::new(nearest)))
}

/// "Last weekend", "over the weekend", "the weekend of 5 May".
pub fn weekend(c: &mut Cursor) -> Option<Expr> {
    let habitual = c.previous().is("on|at");
    let article = c.eat("the");
    let which = words::which(c);
    c.need("weekend|wknd|wkend")?;
    if let Some(beside) = c.attempt(|c| beside(c, Cycle::Weekend)) {
        return Some(beside);
    }
    if let Some(day) = c.attempt(|c| {
        c.need("of")?;
        c.expecting(single).filter(|day| day.unit() == Some(Unit::Day))
    }) {
        return Some(Expr::Around(Unit::Weekend, Box::new(day)));
    }
    // Notes drop the article: "dinner with Sam weekend".
    let clipped = !article
        && c.peek().is(".|\n")
        && (words::is_availability_word(c.token(-2)) || c.token(-3).is("with"))
        && !c.token(-2).is("a|the|my|your|our");
    ensure(which.is_some() || clipped || (article && !habitual))?;
    Some(Expr::Recurring(Cycle::Weekend, which.unwrap_or(Which::Open)))
}
