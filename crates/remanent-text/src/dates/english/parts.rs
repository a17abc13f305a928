//! Parts of a period: "early May", "the first week of June".

use super::{numbers, single, words};
use crate::dates::calendar::{Amount, Cycle, Length, Part, Unit};
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::{Expr, Tense};
use crate::dates::tense;

/// "Mid-May", "the end of next month", "later this year".
pub fn part_of(c: &mut Cursor) -> Option<Expr> {
    let cued = c.cued("by|at|before|until|till|around|for|towards|toward");
    let short = [
        ("eom|month end|month-end", (Unit::Month, Part::End)),
        ("eoy|year end|year-end", (Unit::Year, Part::End)),
        ("eow", (Unit::Week, Part::End)),
        ("midweek", (Unit::Week, Part::Middle)),
    ];
    if let Some((unit, part)) = c.choose(&short) {
        // In "year-end review", it is an adjective and not a date.
        return (cued || !c.peek().is_word()).then(|| Expr::Relative(unit, 0).part(part));
    }
    c.eat("the");
    let part = c.choose(&[
        ("early part|early|first half|1st half", Part::Early),
        ("mid|middle", Part::Middle),
        ("late|second half|2nd half|last half|latter half|latter part", Part::Late),
        ("beginning of|start of", Part::Start),
        ("end|close of|tail end", Part::End),
        ("earlier", Part::Earlier),
        ("later", Part::Later),
        ("rest of|remainder of|remaining days of|remaining part of|remaining|rest", Part::Rest),
    ])?;
    // "I will rest this week" is the verb.
    ensure(
        !c.previous().is("rest")
            || words::is_availability_word(c.token(-2))
            || c.token(-2).is("the"),
    )?;

    let linked = c.previous().is("of") || c.eat("of|in|-");
    let names_a_kind = !cued && !c.sees("the") && c.token(1).is_word();
    let period = whole(c, (linked || part == Part::Middle) && !names_a_kind)?;
    ensure(period.unit() > Some(Unit::Workday))?;
    Some(period.part(part))
}

/// "The last week of July", "the first 2 weeks of 2021", "the second Friday in May".
pub fn nth_of(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    c.eat("the");
    let from_end =
        [("second to last|second-to-last|second last|penultimate", -2), ("last|final", -1)];
    let index = c.choose(&from_end).or_else(|| numbers::ordinal(c))?;
    if let Some(weekday) = c.word(words::weekday) {
        c.eat("of|in");
        let period = whole(c, true).or_else(|| {
            let alone =
                index > 0 && c.at_punctuation() && tense::near(start, *c) != Some(Tense::Past);
            (alone && start.previous().is("on")).then_some(Expr::Relative(Unit::Month, 0))
        });
        let period = period.filter(|period| period.unit() >= Some(Unit::Month))?;
        let month = match period.unit() {
            Some(Unit::Month) => period,
            _ => period.nth(Unit::Month, index.signum(), 1),
        };
        return Some(month.at(Cycle::NthWeekday(index, weekday)));
    }
    let Amount(_, count) = c.attempt(numbers::amount).unwrap_or(Amount::exactly(1));
    let count = count as i32;
    c.eat("full");
    let unit = words::read_unit(c)?;
    // As with "week 3", a low number counts the weeks of a course.
    if unit == Unit::Week && count == 1 && (17..=53).contains(&index) && c.at_punctuation() {
        return Some(Expr::open(Cycle::Week(index)));
    }
    ensure(c.eat("of|in") || c.sees("this|next|last") || c.peek().is_number())?;
    let period = whole(c, true).filter(|period| period.unit() > Some(unit))?;
    ensure((1..=366).contains(&count))?;
    Some(period.nth(unit, if index == -1 { -count } else { index }, count))
}

/// "Week 2 of April".
pub fn numbered_week_of(c: &mut Cursor) -> Option<Expr> {
    c.need("week")?;
    let index = numbers::cardinal(c).filter(|index| (1..=5).contains(index))?;
    c.need("of|in")?;
    let month = c.expecting(single).filter(|month| month.unit() == Some(Unit::Month))?;
    Some(month.nth(Unit::Week, index, 1))
}

/// "The week of May 5", "the week starting Monday".
pub fn week_of(c: &mut Cursor) -> Option<Expr> {
    ensure(!c.previous().is("a|per|each|every|/"))?;
    c.eat("the");
    let starts = c.sees("w/c|w/b") || c.token(1).is("starting|beginning|commencing");
    let unit = if c.eat("w/c|w/b|w/e") {
        Unit::Week
    } else {
        let unit = c.choose(&[("week", Unit::Week), ("month", Unit::Month)])?;
        c.need("of|starting|beginning|commencing|ending")?;
        unit
    };
    c.eat("on|from");
    let day = c.expecting(single).or_else(|| {
        let day = numbers::day(c).filter(|_| c.at_punctuation() && c.previous().is_number())?;
        Some(Expr::open(Cycle::Day(day)))
    });
    let day = day.filter(|day| day.unit() == Some(Unit::Day))?;
    // A week that starts on a Sunday is mostly the calendar's next one.
    let inside = Length::new(Amount::exactly(i32::from(starts)), Unit::Day);
    Some(Expr::Around(unit, Box::new(Expr::Shifted(inside, Box::new(day)))))
}

/// The period that a part is taken from. With `bare`, "the month" means the current one.
fn whole(c: &mut Cursor, bare: bool) -> Option<Expr> {
    c.expecting(single).or_else(|| {
        if !c.eat("the") && c.token(-2).is("rest") {
            c.eat("my");
        }
        let unit = words::read_unit(c)?;
        let particular = c.previous().text.ends_with('s') || c.peek().is_number() || c.sees("of");
        (bare && !particular).then_some(Expr::Relative(unit, 0))
    })
}
