//! The divisions of a year: seasons, halves, quarters and numbered weeks.

use super::years::{qualifier, short_year};
use super::{numbers, words};
use crate::dates::calendar::Cycle;
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::{Expr, Which};
use crate::dates::tense;

/// A season, quarter, half or numbered week.
pub fn division(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    let article = c.eat("the");
    let which = words::which(c);
    let name = c.peek();
    let cycle = c.word(words::season).or_else(|| numbered_division(c))?;
    let year = qualifier(c).or_else(|| {
        c.attempt(|c| {
            if c.peek().attached && c.previous().is("q|h") {
                return numbers::year(c).or_else(|| short_year(c)).map(Expr::year);
            }
            c.need("-|/")?;
            numbers::year(c).map(Expr::year)
        })
    });
    if let Some(year) = year {
        return Some(year.at(cycle));
    }
    let absent = words::is_availability_word(start.previous())
        || (start.previous().is("in|for|during") && words::is_availability_word(start.token(-2)));
    ensure(match cycle {
        Cycle::Season(_) => {
            let other_sense = c.sees("of|boot|framework|roll|rolls|water|onion|asleep");
            // Without a tense, "in the summer" is any summer.
            let cued = start.cued("until|since")
                || absent
                || (start.previous().is("in|during|over|for") && tense::near(start, *c).is_some());
            let verb = name.text == "fall" && !article && !start.previous().is("in|until|since");
            !other_sense && (which.is_some() || (cued && !verb))
        }
        // "Q1" also numbers a question, and a game has quarters too.
        Cycle::Quarter(_) if name.text == "q" => {
            which.is_some()
                || start.cued("in|for|by|during|until|since|of|our|the|out|from|to")
                || c.sees(
                    "sales|results|revenue|budget|earnings|report|numbers|figures|targets|was",
                )
                || absent
        }
        Cycle::Quarter(_) => {
            (absent || start.cued("for|by|during|in")) && !c.sees("of") && name.text != "quarter"
        }
        Cycle::Half(_) if name.text == "h" => {
            start.cued("in|for|by|during") && !c.sees("tag|tags|heading|headings")
        }
        Cycle::Half(_) => c.previous().is("year") && !c.sees("of"),
        // "Week 3" counts the weeks of a course more often than those of the year.
        Cycle::Week(week) => (week > 16 || article || name.text == "cw") && !c.sees(":|(|of|-"),
        _ => false,
    })?;
    Some(Expr::Recurring(cycle, which.unwrap_or(Which::Open)))
}

/// "Q3", "3Q", "H2", "the third quarter", "week 27".
pub fn numbered_division(c: &mut Cursor) -> Option<Cycle> {
    if let Some(week) = c.attempt(week_number) {
        return Some(week);
    }
    c.eat("the");
    if let Some(nth) = numbers::ordinal(c) {
        c.eat("fiscal|-");
        let kinds =
            [("quarter|qtr", Cycle::Quarter(nth)), ("half year|half-year|half", Cycle::Half(nth))];
        let fits = |cycle: &Cycle| nth <= 2 || (nth <= 4 && *cycle == Cycle::Quarter(nth));
        return c.choose(&kinds).filter(fits);
    }
    if c.eat("quarter") {
        return numbers::cardinal(c).filter(|nth| (1..=4).contains(nth)).map(Cycle::Quarter);
    }
    let (first, second) = (c.peek(), c.token(1));
    ensure(second.attached || first.text == "q")?;
    let (letter, digit) = if first.is_word() { (first, second) } else { (second, first) };
    let division = match (letter.text, digit.text.parse().ok()?) {
        ("q", quarter @ 1..=4) => Cycle::Quarter(quarter),
        ("h", half @ 1..=2) => Cycle::Half(half),
        _ => return None,
    };
    c.advance();
    c.advance();
    Some(division)
}

/// "Week 27", "W27".
fn week_number(c: &mut Cursor) -> Option<Cycle> {
    c.need("week|wk|w|cw|calendar week")?;
    c.eat("#|number");
    let week = numbers::cardinal(c).filter(|week| (1..=53).contains(week))?;
    (!words::is_measure(c.peek())).then_some(Cycle::Week(week))
}
