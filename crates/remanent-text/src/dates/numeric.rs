//! Dates in digits alone, which both languages write.

use super::calendar::Cycle;
use super::cursor::{Cursor, ensure};
use super::expr::{Expr, full_year};
use super::tokens::Kind;

/// "2024-03-01", "3/1/24", "1.3.2024", "2024 03 01".
pub(super) fn full_date(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    let (a, a_digits) = c.digits()?;
    let separator = separator(c);
    let (b, b_digits) = c.digits()?;
    ensure(self::separator(c) == separator && b_digits <= 2)?;
    let (z, z_digits) = c.digits()?;
    ensure(!start.previous().is("version|v|build|release|python|本"))?;

    let in_chinese = start.previous().kind == Kind::Han || c.peek().kind == Kind::Han;
    let cued = start.cued("on|by|until|since|from|dated|due|back|date");
    let padded = a_digits >= 2 && b_digits == 2 && z_digits >= 2;
    ensure(separator != " " || (a_digits.max(z_digits) == 4 && (padded || cued)))?;
    let (year, day) = match (a_digits, z_digits) {
        (4, 1..=2) => (a, either_order(b, z)?),
        (1..=2, 4) if separator == "." || in_chinese => (z, either_order(b, a)?),
        (1..=2, 4) => (z, either_order(a, b)?),
        // With a short year, scores and version numbers look much the same.
        (2, 1..=2) if in_chinese && (padded || separator == "/") => {
            (full_year(a), Cycle::month_and_day(b, z)?)
        }
        (1..=2, 2) if separator == "." && padded && cued => (full_year(z), either_order(b, a)?),
        (1..=2, 2) if separator == "/" || (separator == "-" && (padded || cued || b > 12)) => {
            (full_year(z), either_order(a, b)?)
        }
        _ => return None,
    };
    ensure((1000..2200).contains(&year))?;
    Some(Expr::year(year).at(day))
}

/// "20240301".
pub(super) fn compact_date(c: &mut Cursor) -> Option<Expr> {
    ensure(!c.previous().is("id|number|no|order|phone|tel|call|qq|号|码|话"))?;
    let (value, digits) = c.integer()?;
    ensure(digits == 8 && (1950..2050).contains(&(value / 10_000)))?;
    Some(Expr::year(value / 10_000).at(Cycle::month_and_day(value / 100 % 100, value % 100)?))
}

/// "2024-03", "3/2024".
pub(super) fn year_and_month(c: &mut Cursor) -> Option<Expr> {
    let cued = c.cued("in|since|from|until|of|out|在|于");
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
        _ => return None,
    };
    ensure((1900..2100).contains(&year) && (1..=12).contains(&month))?;
    Some(Expr::year(year).at(Cycle::Month(month)))
}

/// "3/14" or "14/3". The caller must have a reason to think that it is no fraction or score.
pub(super) fn month_and_day(c: &mut Cursor, separators: &str) -> Option<Cycle> {
    let (a, a_digits) = c.digits()?;
    ensure(c.peek().is(separators) && separator(c) != " ")?;
    let (b, b_digits) = c.integer()?;
    ensure(a_digits <= 2 && b_digits <= 2 && (a, b) != (24, 7))?;
    either_order(a, b)
}

fn either_order(month: i32, day: i32) -> Option<Cycle> {
    Cycle::month_and_day(month, day).or_else(|| Cycle::month_and_day(day, month))
}

/// Reads the mark that joins two fields, or gives a space if there is none.
fn separator<'a>(c: &mut Cursor<'a>) -> &'a str {
    let mark = c.peek();
    let tight = mark.glued && c.token(1).glued;
    if mark.text == "/" || (tight && mark.is("-|.|\\")) {
        c.advance();
        return mark.text;
    }
    " "
}
