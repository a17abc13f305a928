//! Parts of a period: "early May", "the first week of June".

use super::{numbers, single, words};
use crate::dates::calendar::{Amount, Cycle, Length, Part, Unit};
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::Expr;

/// "Mid-May", "the end of next month", "later this year".
pub fn part_of(c: &mut Cursor) -> Option<Expr> {
    let cued = c.cued("by|at|before|until|till|around|for|towards|toward");
    let short = [
        ("eom|month end|month-end", (Unit::Month, Part::End)),
        ("eoy|year end|year-end", (Unit::Year, Part::End)),
        ("midweek", (Unit::Week, Part::Middle)),
    ];
    if let Some((unit, part)) = c.choose(&short) {
        // "Year-end review" names a kind of thing.
        return (cued || !c.peek().is_word()).then(|| Expr::Relative(unit, 0).part(part));
    }
    c.eat("the");
    let part = c.choose(&[
        ("early|first half", Part::Early),
        ("mid|middle", Part::Middle),
        ("late|second half|last half", Part::Late),
        ("beginning of|start of", Part::Start),
        ("end", Part::End),
        ("earlier", Part::SoFar),
        ("later", Part::Later),
        ("rest of|remainder of", Part::Rest),
    ])?;
    let linked = c.previous().is("of") || c.eat("of|in|-");
    let names_a_kind = !cued && !c.sees("the") && c.token(1).is_word();
    let period = whole(c, (linked || part == Part::Middle) && !names_a_kind)?;
    ensure(period.unit() > Some(Unit::Workday))?;
    Some(period.part(part))
}

/// "The last week of July", "the first 2 weeks of 2021", "the second Friday in May".
pub fn nth_of(c: &mut Cursor) -> Option<Expr> {
    c.eat("the");
    let index = if c.eat("last|final") { -1 } else { numbers::ordinal(c)? };
    if let Some(weekday) = c.word(words::weekday) {
        c.eat("of|in");
        let month = whole(c, true).filter(|month| month.unit() == Some(Unit::Month))?;
        return Some(month.at(Cycle::NthWeekday(index, weekday)));
    }
    let Amount(_, count) = c.attempt(numbers::amount).unwrap_or(Amount::exactly(1));
    let count = count as i32;
    let unit = words::read_unit(c)?;
    ensure(c.eat("of|in") || c.sees("this|next|last") || c.peek().is_number())?;
    let period = whole(c, true).filter(|period| period.unit() > Some(unit))?;
    ensure((1..=366).contains(&count))?;
    Some(period.nth(unit, if index < 0 { -count } else { index }, count))
}

/// "The week of May 5", "the week starting Monday".
pub fn week_of(c: &mut Cursor) -> Option<Expr> {
    ensure(!c.previous().is("a|per|each|every|/"))?;
    c.eat("the");
    let starts = c.sees("w/c") || c.token(1).is("starting|beginning|commencing");
    let unit = if c.eat("w/c") {
        Unit::Week
    } else {
        let unit = c.choose(&[("week", Unit::Week), ("month", Unit::Month)])?;
        c.need("of|starting|beginning|commencing|ending")?;
        unit
    };
    c.eat("on|from");
    let day = c.expecting(single).filter(|day| day.unit() == Some(Unit::Day))?;
    // A week that starts on a Sunday is mostly the calendar's next one.
    let inside = Length::new(Amount::exactly(i32::from(starts)), Unit::Day);
    Some(Expr::Around(unit, Box::new(Expr::Shifted(inside, Box::new(day)))))
}

/// The period that a part is taken from. With `bare`, "the month" means the current one.
fn whole(c: &mut Cursor, bare: bool) -> Option<Expr> {
    c.expecting(single).or_else(|| {
        c.eat("the");
        let unit = words::read_unit(c)?;
        let particular = c.previous().text.ends_with('s') || c.peek().is_number() || c.sees("of");
        (bare && !particular).then_some(Expr::Relative(unit, 0))
    })
}
