//! Months, and days of the month.

use super::{numbers, relative, words, years};
use crate::dates::calendar::{Cycle, Unit};
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::{Expr, Which, full_year};
use crate::dates::numeric;
use crate::dates::tokens::Token;

/// Words that come before a day more often than before any other number.
const DAY_CUES: &str = "on|by|until|till|til|since|due|dated|starting|before|after";

/// Reads a month's name, with the full stop of an abbreviation if a number follows.
pub fn name(c: &mut Cursor) -> Option<i32> {
    let month = c.word(words::month)?;
    let short = c.previous().text.len() <= 4 && !c.previous().is("may|june|july");
    if c.token(1).is_number() && (short || c.token(1).glued) {
        c.eat(".");
    }
    Some(month)
}

/// Whether a month's name may be a verb here.
fn may_be_verb(name: &Token) -> bool {
    !name.capitalised && name.is("may|march|mar")
}

/// "May", "last May", "May 2019", "May 5th, 2019", "Sep-23-2020".
pub fn month_first(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    let which = words::which(c);
    let word = c.peek();
    let month = name(c)?;
    let cued = start.cued("in|since|during|until|till|til|on|by");
    let after_subject = start.previous().is("i|you|we|they|he|she|it|that|who|which");
    ensure(!(may_be_verb(word) && after_subject && which.is_none()))?;

    if let Some(date) = c.attempt(|c| {
        c.need("-|/")?;
        let year = numbers::year(c)?;
        c.need("-|/")?;
        Some(Expr::year(year).at(Cycle::month_and_day(month, numbers::day(c)?)?))
    }) {
        return Some(date);
    }
    if let Some(year) = years::qualifier(c).or_else(|| joined_year(c, false)) {
        return Some(year.at(Cycle::Month(month)));
    }
    let day = c.attempt(|c| {
        let joined = c.peek().glued && c.eat("-|/");
        c.eat("the");
        let spelled = c.peek().is_word();
        let day = Cycle::month_and_day(month, numbers::day(c)?)?;
        let year = joined_year(c, joined && c.peek().is("/")).or_else(|| years::qualifier(c));
        // "You may first ask", "in June two friends came".
        let doubtful = spelled && ((may_be_verb(word) && !cued) || words::is_plural(c.peek()));
        (year.is_some() || !doubtful).then_some((day, year))
    });
    if let Some((day, year)) = day {
        let open = Expr::Recurring(day, which.unwrap_or(Which::Open));
        return Some(year.map_or(open, |year| year.at(day)));
    }

    let modal = word.text == "may" && c.sees("be|have|not|also|seem|help|i|we|you");
    let weakly_cued = start.previous().is("of|for|from|to|through|before|after|around|is|was");
    ensure(match which {
        Some(Which::This) => !may_be_verb(word) || cued,
        Some(_) => !(modal && may_be_verb(word)),
        // Also names and other words.
        None if word.is("may|march|april|june|august|jan|mar|jun|dec|sep|oct") => {
            let possessive = c.sees("'s");
            (cued && !(modal && may_be_verb(word)) && !possessive)
                || (weakly_cued && !may_be_verb(word) && !modal && !possessive)
        }
        None => true,
    })?;
    Some(Expr::Recurring(Cycle::Month(month), which.unwrap_or(Which::Open)))
}

/// "5 May", "the fifth of May 2019", "05-Aug-16", "the 15th of next month".
pub fn day_first(c: &mut Cursor) -> Option<Expr> {
    let cued = c.cued(DAY_CUES);
    c.eat("the");
    let spelled = c.peek().is_word();
    let ordinal = numbers::ordinal(&mut { *c }).is_some();
    let day = numbers::day(c)?;
    let of = c.eat("day of|of");
    if let Some(month) = c.attempt(relative::neighbour) {
        let named = month.unit() == Some(Unit::Month) && ordinal && (of || cued);
        return named.then(|| month.at(Cycle::Day(day)));
    }
    let joined = !of && c.peek().glued && c.eat("-|/|.");
    ensure(!joined || c.peek().glued)?;
    let (word, glued) = (c.peek(), c.peek().glued);
    let day = Cycle::month_and_day(name(c)?, day)?;
    let year = joined_year(c, glued).or_else(|| years::qualifier(c));
    if year.is_none() {
        // In "$12 December 27" the month belongs to the number after it.
        ensure(of || ordinal || numbers::day(&mut { *c }).is_none())?;
        ensure(of || cued || !(may_be_verb(word) || (spelled && !ordinal)))?;
    }
    Some(Expr::of(day, year))
}

/// A year attached by a mark or by nothing: the end of "05-Aug-2016", or if `short`, "05Aug16".
fn joined_year(c: &mut Cursor, short: bool) -> Option<Expr> {
    c.attempt(|c| {
        c.eat("-|/");
        ensure(c.peek().glued)?;
        let short_year = |c: &mut Cursor| Some(full_year(c.integer().filter(|n| n.1 == 2)?.0));
        numbers::year(c).or_else(|| short_year(c).filter(|_| short)).map(Expr::year)
    })
}

/// "On the 4th".
pub fn day_alone(c: &mut Cursor) -> Option<Expr> {
    let cued = c.cued(DAY_CUES);
    let weakly_cued = c.previous().is("for|is|from|back|s|of");
    let article = c.eat("the");
    let in_digits = c.peek().is_number();
    let day = numbers::ordinal(c).filter(|&day| day <= 31)?;
    ensure(cued || (article && in_digits && weakly_cued))?;
    // Anything else after it is what it counts: "on the 4th floor".
    let next = c.peek();
    let hyphenated = next.text == "-" && c.token(1).glued && c.token(1).is_word();
    let stands_alone = !next.is_word()
        || next.is(
            "at|to|and|or|but|so|in|for|with|if|i|we|is|was|until|till|through|thru|from|because\
             |please|instead|then|when|around|after|before|works",
        );
    ensure(stands_alone && !hyphenated && (in_digits || day > 2 || next.is("at|to")))?;
    Some(Expr::open(Cycle::Day(day)))
}

/// "On 3/14". Without a cue it would more likely be a fraction or a score.
pub fn in_digits(c: &mut Cursor) -> Option<Expr> {
    let padded = c.peek().text.starts_with('0') && c.peek().text.len() == 2;
    let cued = c.cued(DAY_CUES) || c.previous().is("back|leave|leaving|date|deadline|birthday");
    let fraction = c.sees("1/2|1/3|2/3|1/4|3/4") && !c.previous().is("on");
    let day = numeric::month_and_day(c, "/")?;
    ensure((cued || padded) && !fraction && !words::is_measure(c.peek()) && !c.sees("of|stars"))?;
    Some(Expr::of(day, years::qualifier(c)))
}

/// "Next 5/12".
pub fn chosen_in_digits(c: &mut Cursor) -> Option<Expr> {
    ensure(!c.previous().is("the"))?;
    let which = words::which(c)?;
    let Expr::Recurring(day, _) = c.expecting(in_digits)? else { return None };
    Some(Expr::Recurring(day, which))
}
