//! Numbers, in digits or in words.

use super::words::is_measure;
use crate::dates::calendar::Amount;
use crate::dates::cursor::{Cursor, ensure};

pub fn cardinal_word(word: &str) -> Option<i32> {
    Some(match word {
        "one" => 1,
        "two" => 2,
        "three" => 3,
        "four" => 4,
        "five" => 5,
        "six" => 6,
        "seven" => 7,
        "eight" => 8,
        "nine" => 9,
        "ten" => 10,
        "eleven" => 11,
        "twelve" => 12,
        "thirteen" => 13,
        "fourteen" => 14,
        "fifteen" => 15,
        "sixteen" => 16,
        "seventeen" => 17,
        "eighteen" => 18,
        "nineteen" => 19,
        "twenty" => 20,
        "thirty" => 30,
        "forty" => 40,
        "fifty" => 50,
        "sixty" => 60,
        "seventy" => 70,
        "eighty" => 80,
        "ninety" => 90,
        _ => return None,
    })
}

pub fn ordinal_word(word: &str) -> Option<i32> {
    Some(match word {
        "first" => 1,
        "second" => 2,
        "third" => 3,
        "fifth" => 5,
        "eighth" => 8,
        "ninth" => 9,
        "twelfth" => 12,
        "twentieth" => 20,
        "thirtieth" => 30,
        _ => return cardinal_word(word.strip_suffix("th")?),
    })
}

/// "Seven", "forty-two".
pub fn below_hundred(c: &mut Cursor) -> Option<i32> {
    let value = c.word(cardinal_word)?;
    let ones = c.attempt(|c| {
        c.eat("-");
        c.word(cardinal_word).filter(|&ones| value >= 20 && ones < 10)
    });
    Some(value + ones.unwrap_or(0))
}

/// "12", "twelve", "two hundred".
pub fn cardinal(c: &mut Cursor) -> Option<i32> {
    if c.peek().is_number() {
        return Some(c.integer()?.0);
    }
    let value = below_hundred(c)?;
    if !c.eat("hundred") {
        return Some(value);
    }
    let rest = c.attempt(|c| {
        c.eat("and");
        below_hundred(c)
    });
    Some(value * 100 + rest.unwrap_or(0))
}

/// "21st", "twenty-first".
pub fn ordinal(c: &mut Cursor) -> Option<i32> {
    c.attempt(|c| {
        if let Some((value, digits)) = c.digits() {
            c.need("st|nd|rd|th")?;
            return (digits <= 3 && value > 0).then_some(value);
        }
        let tens = c.word(|word| cardinal_word(word).filter(|&tens| tens >= 20));
        if tens.is_some() {
            c.eat("-");
        }
        Some(tens.unwrap_or(0) + c.word(ordinal_word)?)
    })
}

/// A day of the month in any form.
pub fn day(c: &mut Cursor) -> Option<i32> {
    c.attempt(|c| {
        let day = ordinal(c).or_else(|| {
            let day = below_hundred(c).or_else(|| Some(c.integer().filter(|n| n.1 <= 2)?.0));
            day.filter(|_| !is_measure(c.peek()))
        })?;
        (1..=31).contains(&day).then_some(day)
    })
}

/// "2019", "nineteen eighty-six", "two thousand and five".
pub fn year(c: &mut Cursor) -> Option<i32> {
    c.attempt(|c| {
        let year = if c.peek().is_number() {
            c.integer().filter(|&(_, digits)| digits == 4)?.0
        } else {
            spelled_year(c)?
        };
        ((1000..2200).contains(&year) && !is_measure(c.peek())).then_some(year)
    })
}

fn spelled_year(c: &mut Cursor) -> Option<i32> {
    let head = c.word(cardinal_word)?;
    if let Some(scale) = c.choose(&[("thousand", 1000), ("hundred", 100)]) {
        let rest = c.attempt(|c| {
            c.eat("and");
            below_hundred(c)
        });
        return Some(head * scale + rest.unwrap_or(0));
    }
    c.eat("-");
    let under_ten = c.eat("oh|o");
    let rest = below_hundred(c)?;
    (head >= 15 && under_ten == (rest < 10)).then_some(head * 100 + rest)
}

/// How many of a unit: "a", "three", "2-3", "1.5", "a couple of", "half a".
pub fn amount(c: &mut Cursor) -> Option<Amount> {
    let worded = [
        ("a couple of|a couple|couple of|couple", Amount::COUPLE),
        ("a few|few", Amount::FEW),
        ("several", Amount::SEVERAL),
        ("half a", Amount::exactly(0.5)),
        ("a hundred", Amount::exactly(100)),
        ("a|an", Amount::exactly(1)),
    ];
    if let Some(amount) = c.attempt(decimal).or_else(|| c.choose(&worded)) {
        return Some(amount);
    }
    let least = cardinal(c)?;
    if c.eat("and a half") {
        return Some(Amount::exactly(least).plus(0.5));
    }
    let most = c.attempt(|c| {
        c.need("-|to|or")?;
        cardinal(c).filter(|&most| most > least)
    });
    Some(Amount(least.into(), most.unwrap_or(least).into()))
}

fn decimal(c: &mut Cursor) -> Option<Amount> {
    let (whole, _) = c.digits()?;
    c.need(".")?;
    ensure(c.peek().attached)?;
    let (fraction, digits) = c.digits()?;
    Some(Amount::exactly(whole).plus(f64::from(fraction) / 10_f64.powi(digits.into())))
}
