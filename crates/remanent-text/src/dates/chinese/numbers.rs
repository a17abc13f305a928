//! Numbers, in digits or in characters.

use crate::dates::calendar::Amount;
use crate::dates::cursor::Cursor;

pub fn is_numeral(c: char) -> bool {
    digit_value(c).is_some() || matches!(c, '十' | '廿' | '卅' | '两')
}

fn digit_value(c: char) -> Option<i32> {
    Some(match c {
        '零' | '〇' => 0,
        '一' => 1,
        '二' => 2,
        '三' => 3,
        '四' => 4,
        '五' => 5,
        '六' => 6,
        '七' => 7,
        '八' => 8,
        '九' => 9,
        _ => return None,
    })
}

/// One character from 零 to 九.
pub fn digit(c: &mut Cursor) -> Option<i32> {
    c.word(|text| digit_value(text.chars().next()?))
}

/// A number read out digit by digit, as years are ("二零二四", "98"), and its length.
pub fn digit_string(c: &mut Cursor) -> Option<(i32, u8)> {
    c.digits().or_else(|| {
        let digits = std::iter::from_fn(|| digit(c)).take(5);
        let (value, length) = digits.fold((0, 0), |(value, n), next| (value * 10 + next, n + 1));
        (length > 0).then_some((value, length))
    })
}

/// "23", "二十三", "廿三", "两百".
pub fn number(c: &mut Cursor) -> Option<i32> {
    if let Some((value, _)) = c.digits() {
        return Some(value);
    }
    let ones = |c: &mut Cursor| digit(c).or_else(|| c.need("两").map(|()| 2));
    let mut total = c.choose(&[("廿", 20), ("卅", 30)]);
    for (character, scale) in [("千", 1000), ("百", 100), ("十", 10)] {
        let place = c.attempt(|c| {
            let times = ones(c).or((scale == 10).then_some(1))?;
            c.need(character)?;
            c.eat("零");
            Some(times * scale)
        });
        total = place.map(|place| place + total.unwrap_or(0)).or(total);
    }
    ones(c).map(|ones| ones + total.unwrap_or(0)).or(total)
}

/// How many of a unit: "三", "两三", "几", "十多", "半".
pub fn amount(c: &mut Cursor) -> Option<Amount> {
    let worded = [("几|数", Amount::FEW), ("半", Amount::exactly(0.5))];
    if let Some(amount) = c.choose(&worded) {
        return Some(amount);
    }
    let least = number(c)?;
    if least % 10 == 0 && c.eat("几|多") {
        return Some(Amount(least.into(), f64::from(least) + 9.0));
    }
    let most = c.attempt(|c| {
        c.eat("到|至|-|~");
        number(c).filter(|&most| most > least)
    });
    Some(Amount(least.into(), most.unwrap_or(least).into()))
}
