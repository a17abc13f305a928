//! Numeric dates, which both languages use.

use super::DateOrder;
use super::calendar::Cycle;
use super::cursor::{Cursor, ensure};
use super::expr::{Expr, full_year};
use super::tokens::Kind;

/// "2024-03-01", "3/1/24", "1.3.2024", "2024 03 01".
pub(super) fn full_date<'a>(c: &mut Cursor<'a>) -> Option<Expr> {
    let start = *c;
    let (a, a_digits) = c.digits()?;
    // Spaces around the separators, as in "2024 - 03 - 01", require a four-digit year.
    let spaced = c.token(1).is_number() && (a_digits == 4 || c.token(3).text.len() == 4);
    let read_separator = |c: &mut Cursor<'a>| {
        if spaced && c.eat("-|.") { c.previous().text } else { separator(c) }
    };
    let separator = read_separator(c);
    let (b, b_digits) = c.digits()?;
    ensure(read_separator(c) == separator && b_digits <= 2)?;
    let (z, z_digits) = c.digits()?;
    ensure(a_digits == 4 || z_digits == 4 || separator != " ")?;
    ensure(!start.previous().is("version|v|build|release|python|本"))?;

    let in_chinese = start.previous().kind == Kind::Han || c.peek().kind == Kind::Han;
    let cued = start.cued("on|by|until|since|from|dated|due|back|date|born|return|leave|out|off");
    let padded = a_digits >= 2 && b_digits == 2 && z_digits >= 2;
    ensure(separator != " " || padded || cued)?;
    let (year, day) = match (a_digits, z_digits) {
        (4, 1..=2) => (a, either_order(b, z)?),
        (1..=2, 4) => (z, assumed_order(c, a, b)?),
        // With a short year, scores and version numbers look much the same.
        (2, 1..=2) if in_chinese && (padded || separator == "/") => {
            (full_year(a), Cycle::month_and_day(b, z)?)
        }
        (1..=2, 2) if separator == "." && padded && cued => (full_year(z), assumed_order(c, a, b)?),
        (1..=2, 2) if separator == "/" || (separator == "-" && (padded || cued || b > 12)) => {
            (full_year(z), assumed_order(c, a, b)?)
        }
        _ => return None,
    };
    ensure((1000..2200).contains(&year))?;
    Some(Expr::year(year).at(day))
}

/// "20240301", or "03012024" after "on".
pub(super) fn compact_date(c: &mut Cursor) -> Option<Expr> {
    ensure(!c.previous().is("id|number|no|order|phone|tel|call|qq|号|码|话"))?;
    let cued = c.previous().is("on|in|by|until|since|dated|back");
    let (value, digits) = c.integer()?;
    let recent = |year| (1950..2050).contains(&year).then(|| Expr::year(year));
    let (head, tail) = (value / 10_000, value % 10_000);
    match digits {
        8 => match (recent(head), Cycle::month_and_day(tail / 100, tail % 100)) {
            (Some(year), Some(day)) => Some(year.at(day)),
            _ => Some(recent(tail).filter(|_| cued)?.at(assumed_order(c, head / 100, head % 100)?)),
        },
        6 if cued && c.at_punctuation() && (1..=12).contains(&(value % 100)) => {
            Some(recent(value / 100)?.at(Cycle::Month(value % 100)))
        }
        _ => None,
    }
}

/// "2024-03", "3/2024".
pub(super) fn year_and_month(c: &mut Cursor) -> Option<Expr> {
    let cued = c.cued("in|since|from|until|of|out|back|在|于|从");
    let first = c.digits()?;
    let separator = separator(c);
    let (year, month) = match (first, separator, c.digits()?) {
        ((year, 4), "-" | "/", (month, 2)) | ((month, 2), "/", (year, 4)) => (year, month),
        ((year, 4), "-" | "/", (month, 1)) | ((month, 1..=2), "-" | "/", (year, 4))
            if cued || year % 100 != 0 =>
        {
            (year, month)
        }
        ((year, 4), ".", (month, 1..=2)) if cued && year % 100 != 0 => (year, month),
        ((year, 4), " ", (month, 2)) | ((month, 2), " ", (year, 4))
            if cued && c.at_punctuation() =>
        {
            (year, month)
        }
        _ => return None,
    };
    ensure((1900..2100).contains(&year) && (1..=12).contains(&month))?;
    Some(Expr::year(year).at(Cycle::Month(month)))
}

/// "3/14" or "14/3". The caller must rule out a fraction or a score.
pub(super) fn month_and_day(c: &mut Cursor, separators: &str) -> Option<Cycle> {
    let start = *c;
    let (a, a_digits) = c.digits()?;
    ensure(c.peek().is(separators) && separator(c) != " ")?;
    let (b, b_digits) = c.integer()?;
    ensure(a_digits <= 2 && b_digits <= 2 && (a, b) != (24, 7))?;
    // Chinese always puts the month first.
    let in_chinese = start.previous().kind == Kind::Han || c.peek().kind == Kind::Han;
    if in_chinese { either_order(a, b) } else { assumed_order(c, a, b) }
}

fn assumed_order(c: &Cursor, first: i32, second: i32) -> Option<Cycle> {
    if first != second && first.max(second) <= 12 {
        c.assumption.was_needed.set(true);
    }
    match c.assumption.order {
        DateOrder::DayFirst => either_order(second, first),
        DateOrder::MonthFirst => either_order(first, second),
    }
}

fn either_order(month: i32, day: i32) -> Option<Cycle> {
    Cycle::month_and_day(month, day).or_else(|| Cycle::month_and_day(day, month))
}

/// Reads the mark that joins two fields, or gives a space if there is none.
fn separator<'a>(c: &mut Cursor<'a>) -> &'a str {
    let mark = c.peek();
    let tight = mark.attached && c.token(1).attached;
    if mark.text == "/" || (tight && mark.is("-|.|\\|_")) {
        c.advance();
        return mark.text;
    }
    " "
}
