//! Years, their divisions, decades and centuries.

use super::{holidays, months, numbers, relative, words};
use crate::dates::calendar::{Cycle, Unit};
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::{Expr, Which, full_year};
use crate::dates::tense;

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
        c.eat("the year");
        if let Some(year) = numbers::year(c) {
            let counts = comma && year % 100 == 0 && words::is_plural(c.peek());
            return (!counts).then_some(Expr::year(year));
        }
        relative::neighbour(c).filter(|year| year.unit() == Some(Unit::Year))
    })
}

/// [`qualifier`], or two digits that end the sentence and so are no count: "5 May 87."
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
    let titled = c.eat("the year of|the year|year|calendar year|fiscal year|cy|fy");

    let year = numbers::year(c).or_else(|| {
        ensure(c.previous().is("cy|fy") || (c.previous().is("in|since|of") && c.eat("'")))?;
        short_year(c)
    })?;
    let inner = c.attempt(|c| {
        let comma = c.eat(",");
        c.eat("-|/|.");
        ensure(c.peek().glued || !c.previous().is("-|."))?;
        if let Some(division) = c.attempt(numbered_division).or_else(|| c.word(words::season)) {
            return Some(division);
        }
        let modal = c.peek().text == "may" && !c.peek().capitalised && !c.peek().glued;
        let month = months::name(c)?;
        let day = c.attempt(|c| {
            c.eat("-|/");
            Cycle::month_and_day(month, numbers::day(c)?)
        });
        ensure(qualifier(&mut { *c }).is_none())?;
        day.or((!modal && !comma).then_some(Cycle::Month(month)))
    });
    if let Some(inner) = inner {
        return Some(Expr::year(year).at(inner));
    }
    // "2019-20".
    let following = c.attempt(|c| {
        c.need("-|/")?;
        short_year(c).filter(|&next| next > year && next <= year + 10 && next % 100 > 12)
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

/// The less a number looks like a recent year, the more its neighbours must vouch for it.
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
    let century = c.choose(&[("eighteen", 1800), ("nineteen", 1900), ("twenty", 2000)]);
    if let Some(century) = century {
        return Some(Expr::Numbered(Unit::Decade, century + c.word(words::decade)?));
    }
    if let Some(tens) = c.word(words::decade) {
        return (article || cued).then_some(Expr::open(Cycle::Decade(tens)));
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

/// A season, quarter, half or numbered week.
pub fn division(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    let article = c.eat("the");
    let which = words::which(c);
    let name = c.peek();
    let cycle = c.word(words::season).or_else(|| numbered_division(c))?;
    let year = qualifier(c).or_else(|| {
        c.attempt(|c| {
            c.need("-|/")?;
            numbers::year(c).map(Expr::year)
        })
    });
    if let Some(year) = year {
        return Some(year.at(cycle));
    }
    ensure(match cycle {
        Cycle::Season(_) => {
            let other_sense = c.sees("of|boot|framework|roll|rolls|water|onion|asleep");
            // Without a tense, "in the summer" is any summer.
            let cued = start.cued("until|since")
                || (start.previous().is("in|during|over|for") && tense::near(start, *c).is_some());
            let verb = name.text == "fall" && !article && !start.previous().is("in|until|since");
            !other_sense && (which.is_some() || (cued && !verb))
        }
        // "Q1" also numbers a question, and a game has quarters too.
        Cycle::Quarter(_) if name.text == "q" => {
            which.is_some()
                || start.cued("in|for|by|during|until|since|of|our|the|out|from|to")
                || c.sees("sales|results|revenue|budget|earnings|report")
        }
        Cycle::Quarter(_) => {
            c.previous().is("quarter") && start.cued("for|by|during|in|out") && !c.sees("of")
        }
        Cycle::Half(_) if name.text == "h" => {
            start.cued("in|for|by|during") && !c.sees("tag|tags|heading|headings")
        }
        // "Week 3" counts the weeks of a course more often than those of the year.
        Cycle::Week(week) => week > 16 && !c.sees(":|(|of|-"),
        _ => false,
    })?;
    Some(Expr::Recurring(cycle, which.unwrap_or(Which::Open)))
}

/// "Q3", "3Q", "H2", "the third quarter", "week 27".
fn numbered_division(c: &mut Cursor) -> Option<Cycle> {
    if let Some(week) = c.attempt(week_number) {
        return Some(week);
    }
    c.eat("the");
    if let Some(quarter) = numbers::ordinal(c) {
        return (quarter <= 4 && c.eat("quarter|qtr")).then_some(Cycle::Quarter(quarter));
    }
    let (first, second) = (c.peek(), c.token(1));
    ensure(second.glued)?;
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
    c.need("week|wk|w")?;
    c.eat("#|number");
    c.integer().filter(|(week, _)| (1..=53).contains(week)).map(|(week, _)| Cycle::Week(week))
}
