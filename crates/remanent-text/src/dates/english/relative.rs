//! Units relative to the current one: "next month", "the week before last".

use super::distances::towards;
use super::{mention, months, numbers, words, years};
use crate::dates::calendar::{Amount, Length, Part, Unit};
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::{Expr, Tense, Which};
use crate::dates::tense;
use crate::dates::tokens::Role;

/// "Last week", "this year", "the month after next".
pub fn neighbour(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    let short = [("ytd", Unit::Year), ("qtd", Unit::Quarter), ("mtd", Unit::Month)];
    if let Some(unit) = c.choose(&short).or_else(|| c.attempt(so_far)) {
        return Some(Expr::Relative(unit, 0).part(Part::SoFar));
    }
    let article = c.eat("the");
    if c.eat("whole|entire") {
        let unit = words::read_unit(c).filter(|&unit| article && is_current(start, *c, unit))?;
        return (tense::near(start, *c) != Some(Tense::Past)).then_some(Expr::Relative(unit, 0));
    }
    if c.eat("same") {
        let unit = words::read_unit(c).filter(|&unit| unit >= Unit::Week)?;
        let from_today = c.at_punctuation() && tense::near(start, *c) != Some(Tense::Past);
        return from_today.then_some(Expr::Relative(unit, 0));
    }
    let Some(which) = words::which(c) else {
        let unit = words::read_unit(c)?;
        let Some(offset) =
            c.choose(&[("after next|after the next|following next", 2), ("before last", -2)])
        else {
            return (article && is_current(start, *c, unit)).then_some(Expr::Relative(unit, 0));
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
        return Some(Expr::FromToday(towards(
            Length::new(Amount::exactly(offset.abs()), unit),
            which,
        )));
    }
    let rolling = c.token(-2).is("past")
        || (article && c.token(-2).is("last"))
        || (article && ahead && start.previous().is("over|within"));
    Some(if rolling && !matches!(unit, Unit::Quarter | Unit::Century) {
        Expr::Rolling(towards(Length::new(Amount::exactly(1), unit), which))
    } else {
        Expr::Relative(unit, offset)
    })
}

/// Whether "the week" is this one: "my plan for the week", "the highlight of the month".
fn is_current(start: Cursor, end: Cursor, unit: Unit) -> bool {
    if !end.at_punctuation() || end.previous().text.ends_with('s') || unit > Unit::Year {
        return false;
    }
    if start.previous().is("of") {
        // "That time of the year" is any year's, and "the end of the day" an idiom.
        let head = start.token(-2);
        return head.role == Role::Other
            && !head.is("time|times|part|parts|point|course|most|much|out|heat|season|seasons")
            && !words::is_plural(head)
            && !end.sees(":");
    }
    unit >= Unit::Week
        && (start.previous().is("for|in") || words::is_availability_word(start.previous()))
}

/// "Year to date", "so far this month", "this week until now".
fn so_far(c: &mut Cursor) -> Option<Unit> {
    let leading = c.eat("so far this");
    c.eat("the|this");
    let unit = words::read_unit(c).filter(|&unit| unit >= Unit::Week)?;
    ensure(!c.previous().text.ends_with('s') || leading)?;
    let trailing = "to date|-to-date|so far|up to now|until now|till now|till date";
    (leading || c.eat(trailing)).then_some(unit)
}

/// "The same month last year", "this day next year".
pub fn in_another_year(c: &mut Cursor) -> Option<Expr> {
    let unit = if c.eat("today") {
        Unit::Day
    } else {
        c.need("the same|this same|same|this")?;
        words::read_unit(c).filter(|&unit| unit < Unit::Year)?
    };
    c.eat("of|in");
    let Expr::Relative(Unit::Year, offset) = neighbour(c)? else { return None };
    let years = Length::new(Amount::exactly(offset.abs()), Unit::Year);
    let day = Expr::Shifted(if offset < 0 { years.back() } else { years }, Box::new(Expr::TODAY));
    Some(Expr::Around(unit, Box::new(day)))
}

/// A period and something in it: "next week on Friday", "2021 from March to June".
pub fn period_then_detail(c: &mut Cursor) -> Option<Expr> {
    let outer = c.attempt(neighbour).or_else(|| {
        let (start, in_digits) = (*c, c.peek().is_number());
        ensure(if in_digits {
            c.peek().text.len() == 4
        } else {
            c.token(1).is("from|between|on")
        })?;
        let outer = if in_digits { years::year_first(c) } else { months::month_first(c) };
        // In "2021 May 5-7" the month goes with what follows.
        if in_digits && words::month(start.token(1).text).is_some() {
            *c = start;
            return numbers::year(c).map(Expr::year);
        }
        outer.filter(|_| c.sees("from|between|in|on"))
    })?;
    c.eat("'s|,");
    c.eat("on|in");
    place(&outer, &c.expecting(mention)?)
}

/// `detail`, with `outer` for the week, month or year that it leaves open.
fn place(outer: &Expr, detail: &Expr) -> Option<Expr> {
    match detail {
        Expr::Recurring(cycle, Which::Open) if outer.unit() == Some(cycle.frame()) => {
            Some(outer.clone().at(*cycle))
        }
        Expr::Within(cycle, of) => Some(place(outer, of)?.at(*cycle)),
        Expr::Part(part, of) => Some(place(outer, of)?.part(*part)),
        Expr::Range { first, last, through } => {
            Some(Expr::range(place(outer, first)?, place(outer, last)?, *through))
        }
        _ => None,
    }
}
