//! Days by name: "tomorrow", "last Friday", "the weekend".

use super::{months, numbers, relative, single, words};
use crate::dates::calendar::{Amount, Cycle, Length, Unit};
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::{Expr, Which};
use crate::dates::numeric;

/// "Yesterday", "tonight", "the day after tomorrow", "the other day".
pub fn named_day(c: &mut Cursor) -> Option<Expr> {
    if c.eat("the other day|the other night") {
        return Some(Expr::Away(Length::new(Amount(1.0, 7.0), Unit::Day).back()));
    }
    let article = c.eat("the");
    if let Some(offset) = c.choose(&[
        ("day before yesterday|night before last", -2),
        ("day after tomorrow|day after tmrw|day after tmr", 2),
    ]) {
        return Some(Expr::Relative(Unit::Day, offset));
    }
    ensure(!article && !c.previous().is("the|my|our|your|his|her|their"))?;
    let offset = c.choose(&[
        ("today|tonight|tonite|this morning|this afternoon|this evening", 0),
        ("yesterday|yday|ystd|last night|last nite|last evening", -1),
        ("tomorrow|tomorow|tommorow|tommorrow|tmrw|tmr|tmw|tomoz", 1),
    ])?;
    // "Today's world" means the age we live in.
    ensure(!c.sees("'s world|'s society|'s digital|'s fast|'s competitive"))?;
    Some(Expr::Relative(Unit::Day, offset))
}

/// A weekday, alone or with whatever places it.
pub fn weekday(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    let which = words::which(c);
    let name = c.peek();
    let weekday = c.word(words::weekday)?;
    if let Some(placed) = c.attempt(|c| placed(c, weekday)) {
        return Some(placed);
    }
    if name.is("sat|sun|wed|mon") {
        let cued = which.is_some_and(|which| which != Which::This || name.text != "sun")
            || start.cued("on|by|until|till|til|since");
        let timed = name.text != "sun" && c.sees("morning|afternoon|evening|night");
        ensure((cued || timed) && !(name.text == "sat" && c.sees("down|on|in|there|with")))?;
    }
    let generic = start.previous().is("a|one") || c.sees("school|league|roast");
    ensure(which.is_some() || !(generic || is_heading(start, *c)))?;
    Some(Expr::Recurring(Cycle::Weekday(weekday), which.unwrap_or(Which::Open)))
}

/// Whether a weekday heads a row of a timetable: "- **Monday**: squats".
fn is_heading(start: Cursor, end: Cursor) -> bool {
    start.previous().is("*|#") || (start.previous().is("\n|-|.") && end.peek().is(":"))
}

/// What follows a weekday and places it: a date, a week, or a day of the month.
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
        c.eat("of|in");
        c.expecting(relative::neighbour).filter(|week| week.unit() == Some(Unit::Week)).or_else(
            || {
                let distant = c.expecting(relative::distance)?;
                let (Expr::Away(length) | Expr::Shifted(length, _)) = &distant else { return None };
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
        day.filter(|&day| (article || day > 12) && !words::is_measure(c.peek()) && !c.sees("-"))
    })?;
    ensure(article || c.previous().is_number() || c.token(-2).is_number())?;
    ensure((1..=31).contains(&day) && !words::is_plural(c.peek()))?;
    Some(Expr::open(Cycle::WeekdayAndDay(weekday, day)))
}

/// "Last weekend", "over the weekend", "the weekend of 5 May".
pub fn weekend(c: &mut Cursor) -> Option<Expr> {
    let habitual = c.previous().is("on|at");
    let article = c.eat("the");
    let which = words::which(c);
    c.need("weekend|wknd|wkend")?;
    if let Some(day) = c.attempt(|c| {
        c.need("of")?;
        c.expecting(single).filter(|day| day.unit() == Some(Unit::Day))
    }) {
        return Some(Expr::Around(Unit::Weekend, Box::new(day)));
    }
    ensure(which.is_some() || (article && !habitual))?;
    Some(Expr::Recurring(Cycle::Weekend, which.unwrap_or(Which::Open)))
}
