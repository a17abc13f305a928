//! Months, and days of the month.

use super::{numbers, relative, words, years};
use crate::dates::calendar::{Cycle, Unit};
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::{Expr, Tense, Which};
use crate::dates::tokens::Token;
use crate::dates::{numeric, tense};

/// Words that come before a day more often than before any other number.
const DAY_CUES: &str = "on|by|until|till|til|since|due|dated|starting|before|after";

/// Reads a month's name, with the full stop of an abbreviation if a number follows.
pub fn name(c: &mut Cursor) -> Option<i32> {
    let month = c.word(words::month)?;
    let short = c.previous().text.len() <= 4 && !c.previous().is("may|june|july");
    let day_follows =
        c.token(1).is_number() || (short && c.token(1).is("the") && c.token(2).is_number());
    let dated = c.token(2).is(",") && c.token(3).text.len() == 4 && c.token(3).is_number();
    if day_follows && (short || dated || c.token(1).attached) {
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

    if let Some(year) = years::qualifier(c).or_else(|| joined_year(c, false)) {
        let day =
            c.attempt(|c| numbers::day(c).filter(|_| c.at_punctuation() && !c.token(-1).is_word()));
        let day = day.and_then(|day| Cycle::month_and_day(month, day));
        return Some(year.at(day.unwrap_or(Cycle::Month(month))));
    }
    let day = c.attempt(|c| {
        let joined = c.eat("/") || (c.peek().attached && c.eat("-"));
        if c.eat(",") {
            numbers::ordinal(&mut { *c }).filter(|_| c.peek().is_number())?;
        }
        c.eat("the");
        let spelled = c.peek().is_word();
        let day = Cycle::month_and_day(month, numbers::day(c)?)?;
        let short = joined && c.peek().is("/|-");
        let year = joined_year(c, short).or_else(|| years::after_day(c));
        // "You may first ask", "in June two friends came".
        let doubtful = spelled && ((may_be_verb(word) && !cued) || words::is_plural(c.peek()));
        (year.is_some() || !doubtful).then_some((day, year))
    });
    if let Some((day, year)) = day {
        let open = Expr::Recurring(day, which.unwrap_or(Which::Open));
        return Some(year.map_or(open, |year| year.at(day)));
    }

    let modal = word.text == "may" && c.sees("be|have|not|also|seem|help|i|we|you");
    let weakly_cued =
        start.previous().is("of|for|from|to|through|before|after|around|is|was|between|about")
            || words::is_availability_word(start.previous());
    ensure(match which {
        Some(Which::This) => !may_be_verb(word) || cued,
        Some(_) => !(modal && may_be_verb(word)),
        // These months are also personal names or ordinary words.
        None if word.is("may|march|april|june|august|jan|mar|jun|dec|sep|oct") => {
            let alone = start.previous().is("\n") && c.peek().is("\n");
            let possessive = c.sees("'s");
            alone
                || (cued && !(modal && may_be_verb(word)) && !possessive)
                || (weakly_cued && !may_be_verb(word) && !modal && !possessive)
        }
        None => true,
    })?;
    Some(Expr::Recurring(Cycle::Month(month), which.unwrap_or(Which::Open)))
}

/// "5 May", "the fifth of May 2019", "05-Aug-16", "the 15th of next month".
pub fn day_first(c: &mut Cursor) -> Option<Expr> {
    let cued = c.cued(DAY_CUES) || words::is_availability_word(c.previous());
    c.eat("the");
    let spelled = c.peek().is_word();
    let ordinal = numbers::ordinal(&mut { *c }).is_some();
    let day = numbers::day(c)?;
    let of = c.eat("day of|of") || (ordinal && !spelled && c.eat("in"));
    if of && ordinal && c.eat("the month") {
        return (!c.sees("of")).then(|| Expr::Relative(Unit::Month, 0).at(Cycle::Day(day)));
    }
    if let Some(month) = c.attempt(relative::neighbour) {
        let named = month.unit() == Some(Unit::Month) && (of || (ordinal && (cued || !spelled)));
        return named.then(|| month.at(Cycle::Day(day)));
    }
    // "5 - May" and "5. May" may be items of a list, unless a year follows.
    let joined = !of && c.eat("-|/|.|,");
    let tight = c.previous().attached && c.peek().attached && !c.previous().is(",");
    let dated = c.token(1).is(c.previous().text) || (ordinal && c.previous().is(","));
    ensure(!joined || tight || dated || c.previous().is("/"))?;
    let (word, attached) = (c.peek(), c.peek().attached);
    let day = Cycle::month_and_day(name(c)?, day)?;
    let year = joined_year(c, attached).or_else(|| years::after_day(c));
    if year.is_none() {
        // In "$12 December 27" the month belongs to the number after it.
        ensure(of || ordinal || numbers::day(&mut { *c }).is_none())?;
        ensure(of || cued || !(may_be_verb(word) || (spelled && !ordinal)))?;
    }
    let day = Expr::of(day, year);
    Some(if of && c.eat("weekend") { Expr::Around(Unit::Weekend, Box::new(day)) } else { day })
}

/// A day, a month's name and a year in any order, joined by marks: "2020/23/Sep".
pub fn three_fields(c: &mut Cursor) -> Option<Expr> {
    let (mut year, mut month, mut day) = (None, None, None);
    for field in 0..3 {
        ensure(field == 0 || (c.peek().attached && c.eat("-|/|.") && c.peek().attached))?;
        match c.digits() {
            Some((value @ 1000..2200, 4)) => year = Some(value),
            Some((value, _)) => day = Some(value),
            None => month = Some(c.word(words::month)?),
        }
    }
    Some(Expr::year(year?).at(Cycle::month_and_day(month?, day?)?))
}

/// A year attached by a mark or by nothing: the end of "05-Aug-2016", or if `short`, "05Aug16".
fn joined_year(c: &mut Cursor, short: bool) -> Option<Expr> {
    c.attempt(|c| {
        let spaced = c.eat("/") || (c.eat("-") && !short && !c.token(1).is_word());
        if short && c.token(1).attached {
            c.eat(".");
        }
        ensure(c.peek().attached || spaced)?;
        numbers::year(c).or_else(|| years::short_year(c).filter(|_| short)).map(Expr::year)
    })
}

/// "On the 4th".
pub fn day_alone(c: &mut Cursor) -> Option<Expr> {
    let cued = c.cued(DAY_CUES);
    let travels = words::is_availability_word(c.previous());
    let weakly_cued =
        travels || c.previous().is("for|is|was|from|s|of|about|around|you|would|does|\n");
    let weakly_cued = weakly_cued || (c.previous().is("do|or") && c.sees("the"));
    let start = *c;
    let article = c.eat("the");
    let in_digits = c.peek().is_number();
    let day = numbers::ordinal(c).or_else(|| {
        // "On the 31." is a day without its ordinal suffix.
        ensure(article && in_digits && start.previous().is("on|by|until|till|of"))?;
        numbers::day(c).filter(|_| c.at_punctuation())
    });
    let day = day.filter(|&day| day <= 31)?;
    // "I came 2nd" is a rank, but few ranks or floors go beyond the twelfth.
    let unlike_a_rank =
        if article { in_digits || day > 10 || travels } else { day > 12 && (in_digits || travels) };
    ensure(cued || (weakly_cued && unlike_a_rank))?;
    // In a story, "on the 15th day" counts from its start.
    if in_digits && c.sees("day") && tense::near(start, *c) != Some(Tense::Past) {
        c.advance();
        ensure(c.at_punctuation())?;
    }
    // Before any other word, it is an ordinary ordinal: "on the 4th floor".
    let next = c.peek();
    let hyphenated = next.text == "-" && c.token(1).attached && c.token(1).is_word();
    let stands_alone = !next.is_word()
        || next.is(
            "at|to|and|or|but|so|in|for|with|if|i|we|is|was|until|till|through|thru|from|because\
             |please|instead|then|when|around|after|before|works|work|ok|okay",
        );
    let planned = || article && c.at_punctuation() && tense::near(start, *c) == Some(Tense::Future);
    ensure(stands_alone && !hyphenated && (in_digits || day > 2 || next.is("at|to") || planned()))?;
    Some(Expr::open(Cycle::Day(day)))
}

/// "On 3/14". Fractions and scores look the same, so it needs a cue or an unlikely denominator.
pub fn in_digits(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    let padded = c.peek().text.starts_with('0') && c.peek().text.len() == 2;
    let cued = c.cued(DAY_CUES)
        || c.previous().is("date|deadline|birthday|pm")
        || words::is_availability_word(c.previous());
    let fraction = c.sees("1/2|1/3|2/3|1/4|3/4") && !c.previous().is("on") && !c.token(-3).is("/");
    let day = numeric::month_and_day(c, "/|-|.")?;
    let counts = words::is_measure(c.peek()) || c.sees("of|stars");
    let year = years::qualifier(c);
    let likely = if start.token(1).is("/") {
        let odd = matches!(day, Cycle::MonthAndDay(_, 13..))
            && !start.token(2).is("16|20")
            && !start.previous().is("scored|score|got|rated|a|=")
            && !words::is_plural(c.peek());
        cued || padded || odd || year.is_some()
    } else {
        // "4-22" and "4.22" are far more often a span and a decimal.
        // "Friday 7.30" is a time, but no time is written "7.6".
        let short = start.token(2).text.len() == 1;
        let after_weekday =
            words::weekday(start.previous().text).is_some() && start.token(1).is(".");
        let returning =
            start.previous().is("in") && start.token(-2).is("back") && c.at_punctuation();
        let ends = !c.peek().is_word() || c.sees("at|with");
        (if short { after_weekday } else { start.previous().is("on") || returning })
            && ends
            && !start.token(-2).is("run|runs|running|works|tested|m|based|built")
    };
    (likely && !fraction && !counts).then(|| Expr::of(day, year))
}

/// "Next 5/12".
pub fn chosen_in_digits(c: &mut Cursor) -> Option<Expr> {
    ensure(!c.previous().is("the"))?;
    let which = words::which(c)?;
    let Expr::Recurring(day, _) = c.expecting(in_digits)? else { return None };
    Some(Expr::Recurring(day, which))
}
