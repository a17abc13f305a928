//! Years, decades and centuries.

use super::divisions::numbered_division;
use super::{holidays, months, numbers, relative, words};
use crate::dates::calendar::{Cycle, Unit};
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::{Expr, Which, full_year};

/// The year after a month, day, season or holiday: ", 2019", "of last year", "'19".
pub fn qualifier(c: &mut Cursor) -> Option<Expr> {
    c.attempt(|c| {
        let comma = c.eat(",");
        let of = c.eat("of");
        c.eat("in");
        let apostrophe = c.eat("'");
        if let Some(year) = c.attempt(short_year) {
            return (apostrophe || (of && year < 2000)).then_some(Expr::year(year));
        }
        if c.eat("fy|cy") {
            c.eat("'");
            return numbers::year(c).or_else(|| short_year(c)).map(Expr::year);
        }
        c.eat("the year|year|fiscal year|fiscal");
        if let Some(year) = numbers::year(c) {
            let counts = comma && year % 100 == 0 && words::is_plural(c.peek());
            return (!counts).then_some(Expr::year(year));
        }
        relative::neighbour(c).filter(|year| year.unit() == Some(Unit::Year))
    })
}

/// Reads a [`qualifier`], or two digits that end the sentence and so are not a count: "5 May 87."
pub fn after_day(c: &mut Cursor) -> Option<Expr> {
    qualifier(c).or_else(|| {
        c.attempt(|c| {
            let comma = c.eat(",");
            // "May 5, 12" may list two days.
            let year = short_year(c).filter(|&year| !comma || year < 2000)?;
            c.peek().is(".|?|!|\n").then_some(Expr::year(year))
        })
    })
}

/// A year in two digits.
pub fn short_year(c: &mut Cursor) -> Option<i32> {
    let (value, digits) = c.integer()?;
    (digits == 2 && !words::is_measure(c.peek())).then(|| full_year(value))
}

/// "2019", "the year 2019", "FY19", and what may follow: "2019 Q3", "2019/Aug/01".
pub fn year_first(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    // Too small to be taken for a year without its era: "AD 800", "476 AD".
    let early = c.attempt(|c| {
        let leading = c.peek().capitalised && c.eat("ad");
        let (year, _) = c.integer().filter(|&(_, digits)| digits == 3)?;
        (leading || (c.peek().capitalised && c.eat("ad|ce"))).then_some(year)
    });
    if let Some(year) = early {
        return Some(Expr::year(year));
    }
    let titled =
        c.eat("the year of|the year|year|calendar year|fiscal year|financial year|cy|fy|sy");
    let year = numbers::year(c).or_else(|| {
        ensure(
            c.previous().is("cy|fy|sy") || (c.previous().is("in|since|of|from|to") && c.sees("'")),
        )?;
        c.eat("'");
        short_year(c)
    })?;
    let inner = c.attempt(|c| {
        let comma = c.eat(",");
        c.eat("-|/|.");
        ensure(c.peek().attached || !c.previous().is("-|."))?;
        if let Some(division) = c.attempt(numbered_division).or_else(|| c.word(words::season)) {
            return Some(division);
        }
        if let Some(Expr::Recurring(day, _)) = c.attempt(months::day_first) {
            return (!comma).then_some(day);
        }
        let modal = c.peek().text == "may" && !c.peek().capitalised && !c.peek().attached;
        let month = months::name(c)?;
        let day = c.attempt(|c| {
            c.eat("-|/");
            Cycle::month_and_day(month, numbers::day(c)?)
        });
        ensure(qualifier(&mut { *c }).is_none())?;
        day.or((!modal && (!comma || c.at_punctuation())).then_some(Cycle::Month(month)))
    });
    if let Some(inner) = inner {
        return Some(Expr::year(year).at(inner));
    }
    // "2019-20".
    let following = c.attempt(|c| {
        // "2010-12" is a month, and "2010 to 12" is not.
        let worded = c.eat("to");
        ensure(worded || c.eat("-|/"))?;
        let next = short_year(c).filter(|&next| next > year && next <= year + 10)?;
        (if worded { c.at_punctuation() } else { next % 100 > 12 }).then_some(next)
    });
    if let Some(last) = following {
        return Some(Expr::range(Expr::year(year), Expr::year(last), false));
    }
    let holiday = c.attempt(|c| match holidays::holiday(c)? {
        Expr::Recurring(holiday, Which::Open) => Some(holiday),
        _ => None,
    });
    if let Some(holiday) = holiday {
        return Some(Expr::year(year).at(holiday));
    }
    ensure(titled || reads_as_year(year, start, *c))?;
    Some(Expr::year(year))
}

/// The less a number looks like a recent year, the stronger the cues that it needs.
fn reads_as_year(year: i32, start: Cursor, end: Cursor) -> bool {
    let counts = words::is_plural(end.peek()) || end.sees("-word|-page|+|/month|/mo|a month");
    let recent = (1950..2040).contains(&year) && year % 100 != 0;
    if start.cued("in|since|during|circa") {
        return recent || !(counts || (year < 1900 && year % 100 == 0 && end.peek().is_word()));
    }
    if start.previous().is("by|until|till|before|after|from") {
        return recent || (!counts && year >= 1800 && (year % 100 != 0 || !end.peek().is_word()));
    }
    let labelled = start.previous().is(
        "port|room|number|no|version|v|page|error|code|id|pin|flight|rtx|gtx|iso|rfc|apt|suite\
         |$|x|at|costs|cost|paid|ext|line|issue",
    );
    let computed = start.previous().is("=") && !start.token(-2).is("year|\n");
    recent && !counts && !labelled && !computed && !start.previous().is_number()
}

/// "The 1990s", "the '80s", "the nineties".
pub fn decade(c: &mut Cursor) -> Option<Expr> {
    // "In her early 30s" is an age.
    let owner = if c.previous().is("early|mid|late") { c.token(-2) } else { c.previous() };
    ensure(!owner.is("my|your|his|her|their|our|high|low|upper"))?;
    let cued = c.cued("in");
    let article = c.eat("the");
    if c.eat("two thousands") {
        return Some(Expr::Numbered(Unit::Decade, 2000));
    }
    let century = c.choose(&[
        ("seventeen", 1700),
        ("eighteen", 1800),
        ("nineteen", 1900),
        ("twenty|two thousand and|two thousand", 2000),
    ]);
    if let Some(century) = century {
        if c.eat("hundreds") {
            return Some(Expr::Numbered(Unit::Century, century));
        }
        c.eat("-");
        return Some(Expr::Numbered(Unit::Decade, century + c.word(words::decade)?));
    }
    if let Some(tens) = c.word(words::decade) {
        return ((article || cued) && tens != 10).then_some(Expr::open(Cycle::Decade(tens)));
    }
    let apostrophe = c.eat("'");
    let (value, digits) = c.digits()?;
    c.need("s|'s")?;
    ensure(value % 10 == 0)?;
    match digits {
        4 if (1100..2000).contains(&value) && value % 100 == 0 => {
            Some(Expr::Numbered(Unit::Century, value))
        }
        4 if (1100..2100).contains(&value) => Some(Expr::Numbered(Unit::Decade, value)),
        // "30s" is also half a minute.
        2 if apostrophe || value >= 70 || (article && !c.peek().is_word()) => {
            Some(Expr::open(Cycle::Decade(value)))
        }
        _ => None,
    }
}

/// "The 15th century".
pub fn century(c: &mut Cursor) -> Option<Expr> {
    c.eat("the");
    let number = numbers::ordinal(c).filter(|&number| number <= 30)?;
    c.eat("-");
    c.need("century")?;
    ensure(!c.sees("bc|bce"))?;
    Some(Expr::Numbered(Unit::Century, (number - 1) * 100))
}
