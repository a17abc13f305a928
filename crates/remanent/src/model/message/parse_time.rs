//! Reads a time as people and programs write it, and refuses ambiguous input.

use jiff::civil::{self, Date};
use jiff::tz::Offset;

use super::Time;

/// Why a value is not a time. Each message follows the value.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("is not a time: write it as 2024-03-01T09:30:00+01:00, or as seconds since 1970")]
    Unreadable,
    #[error("is not a date and time that exists")]
    Impossible,
    #[error("is ambiguous: write the year first, as {0} or {1}")]
    DayOrMonth(Date, Date),
    #[error("is ambiguous: write the year first and in full, as in 2024-03-01")]
    NoYear,
    #[error("has a zone that is unknown or ambiguous: give its offset, as in +01:00")]
    Zone,
    #[error("is too small for seconds since 1970: write a date, as in 2024-03-01")]
    SmallNumber,
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

pub(super) fn parse(text: &str) -> Result<Time, Fault> {
    if text.len() > 200 {
        return Err(Fault::Unreadable);
    }
    let text: String = text.trim().chars().map(plain).collect();
    match text.parse::<f64>() {
        Ok(_) if is_compact_date(&text) => calendar(&format!("{}t{:0<6}", &text[..8], &text[8..])),
        // Formatting the float writes an exponent out in digits.
        Ok(number) if text.contains('e') => epoch(&number.to_string()),
        Ok(_) => epoch(&text),
        Err(_) => calendar(&text),
    }
}

/// Lower-case ASCII for full-width and typographic characters.
fn plain(c: char) -> char {
    match c {
        '！'..='～' => char::from((u32::from(c) - 0xFEE0) as u8),
        '\u{2010}'..='\u{2013}' | '\u{2212}' => '-',
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
    .to_ascii_lowercase()
}

/// `20240301` and `20240301093000`. As epochs these would fall before 1977 or after 2500.
fn is_compact_date(text: &str) -> bool {
    matches!(text.len(), 8 | 12 | 14)
        && text.bytes().all(|byte| byte.is_ascii_digit())
        && (text.starts_with("19") || text.starts_with("20"))
}

fn epoch(text: &str) -> Result<Time, Fault> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let whole: i64 = whole.parse().map_err(|_| Fault::Unreadable)?;
    let nanos_per_unit: i128 = match whole.unsigned_abs() {
        // Far more likely a year, a row number or a spreadsheet's day count than the early 1970s.
        1..100_000_000 => return Err(Fault::SmallNumber),
        0..100_000_000_000 => 1_000_000_000,
        100_000_000_000..100_000_000_000_000 => 1_000_000,
        100_000_000_000_000..100_000_000_000_000_000 => 1_000,
        _ => 1,
    };
    let fraction = i128::from(billionths(fraction)) * if text.starts_with('-') { -1 } else { 1 };
    let nanos = i128::from(whole) * nanos_per_unit + fraction * nanos_per_unit / 1_000_000_000;
    let micros = i64::try_from(nanos / 1000).map_err(|_| Fault::Impossible)?;
    Time::from_unix_micros(micros, 0).ok_or(Fault::Impossible)
}

/// The digits after a decimal point, in billionths.
fn billionths(digits: &str) -> i32 {
    format!("{digits:0<9.9}").parse().unwrap_or(0)
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Digits(&'a str),
    Word(&'a str),
    Mark(char),
}
use Token::{Digits, Mark, Word};

fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let run = |class: fn(&char) -> bool| text.find(|c| !class(&c)).unwrap_or(text.len());
        let length = match first {
            '0'..='9' => run(char::is_ascii_digit),
            'a'..='z' => run(char::is_ascii_lowercase),
            _ => first.len_utf8(),
        };
        match first {
            '0'..='9' => tokens.push(Digits(&text[..length])),
            'a'..='z' => tokens.push(Word(&text[..length])),
            ' ' => {}
            _ => tokens.push(Mark(first)),
        }
        text = &text[length..];
    }
    tokens
}

fn number<T: std::str::FromStr>(digits: &str) -> Result<T, Fault> {
    digits.parse().map_err(|_| Fault::Impossible)
}

/// Parses the time of day and the zone after it. The remaining tokens are the date.
fn calendar(text: &str) -> Result<Time, Fault> {
    // A note such as `[Europe/Paris]` or `(CET)` only repeats the offset before it.
    let (text, has_note) = match text.rfind(['[', '(']) {
        Some(start) if text.ends_with([']', ')']) => (&text[..start], true),
        _ => (text, false),
    };
    let text = text.replace("a.m.", "am").replace("p.m.", "pm");
    let tokens = tokens(&text);
    let clock_start = (0..tokens.len()).find(|&at| {
        matches!(tokens[at..], [Digits(_), Mark(':' | '时' | '時' | '点') | Word("am" | "pm"), ..])
            || matches!(tokens[..=at], [.., Word("t"), Digits(_)])
    });
    let (mut before, mut rest) = tokens.split_at(clock_start.unwrap_or(tokens.len()));
    let mut time = civil::Time::midnight();
    if clock_start.is_some() {
        time = clock(&mut before, &mut rest)?;
    }
    let offset = zone(&mut rest)?;
    let unknown_zone = matches!(*rest, [Word(word), ..] if word != "on" && month(word).is_none());
    if unknown_zone || (has_note && offset.is_none()) {
        return Err(Fault::Zone);
    }
    let offset = Offset::from_seconds(offset.unwrap_or(0)).map_err(|_| Fault::Impossible)?;
    let local = date(&[before, rest].concat())?.to_datetime(time);
    let instant = offset.to_timestamp(local).map_err(|_| Fault::Impossible)?;
    Time::from_unix_micros(instant.as_microsecond(), offset.seconds()).ok_or(Fault::Impossible)
}

/// Drops the first `count` tokens and passes `value` on.
fn take<T>(rest: &mut &[Token], count: usize, value: T) -> T {
    *rest = &rest[count..];
    value
}

/// Takes the clock from the start of `rest`, and a Chinese part of the day from the end of `before`.
fn clock(before: &mut &[Token], rest: &mut &[Token]) -> Result<civil::Time, Fault> {
    let (hour, minute, second) = match **rest {
        [Digits(h), Mark(':'), Digits(m), Mark(':'), Digits(s), ..] => take(rest, 5, (h, m, s)),
        [Digits(h), Mark(':'), Digits(m), ..] => take(rest, 3, (h, m, "0")),
        [Digits(h), Mark(_), Digits(m), Mark('分'), Digits(s), Mark('秒'), ..] => {
            take(rest, 6, (h, m, s))
        }
        [Digits(h), Mark(_), Digits(m), Mark('分'), ..] => take(rest, 4, (h, m, "0")),
        [Digits(h), Mark('时' | '時' | '点'), ..] => take(rest, 2, (h, "0", "0")),
        [Digits(d), ..] if d.len() == 6 => take(rest, 1, (&d[..2], &d[2..4], &d[4..])),
        [Digits(d), ..] if d.len() == 4 => take(rest, 1, (&d[..2], &d[2..], "0")),
        [Digits(h), ..] => take(rest, 1, (h, "0", "0")),
        _ => return Err(Fault::Unreadable),
    };
    let nanos = match **rest {
        [Mark('.' | ','), Digits(fraction), ..] if second.len() == 2 => {
            take(rest, 2, billionths(fraction) / 1000 * 1000)
        }
        _ => 0,
    };
    let afternoon = match (*before, *rest) {
        // In `2024-03-01+01:00` the digits are an offset, not a clock.
        ([.., Mark('+' | '-')], _) => return Err(Fault::Unreadable),
        ([date @ .., Mark(half @ ('上' | '下')), Mark('午')], _) => {
            *before = date;
            Some(*half == '下')
        }
        (_, [Word(half @ ("am" | "pm")), ..]) => take(rest, 1, Some(*half == "pm")),
        _ => None,
    };
    let hour = match (number::<i8>(hour)?, afternoon) {
        (12, Some(false)) => 0,
        (13.., Some(false)) => return Err(Fault::Impossible),
        (hour @ ..12, Some(true)) => hour + 12,
        (hour, _) => hour,
    };
    // Unix time has no leap seconds.
    let second = if second == "60" { 59 } else { number(second)? };
    civil::Time::new(hour, number(minute)?, second, nanos).map_err(|_| Fault::Impossible)
}

/// Takes a zone from the start of `rest`, and gives its offset in seconds.
fn zone(rest: &mut &[Token]) -> Result<Option<i32>, Fault> {
    let named = match **rest {
        [Word(name), ..] => zone_hours(name).map(|hours| take(rest, 1, hours * 3600)),
        _ => None,
    };
    let (sign, hours, minutes) = match **rest {
        [Mark(sign @ ('+' | '-')), Digits(h), Mark(':'), Digits(m), ..] => {
            take(rest, 4, (sign, h, m))
        }
        [Mark(sign @ ('+' | '-')), Digits(d), ..] if matches!(d.len(), 3 | 4) => {
            take(rest, 2, (sign, &d[..d.len() - 2], &d[d.len() - 2..]))
        }
        [Mark(sign @ ('+' | '-')), Digits(h), ..] => take(rest, 2, (sign, h, "0")),
        _ => return Ok(named),
    };
    let (hours, minutes) = (i32::from(number::<u8>(hours)?), i32::from(number::<u8>(minutes)?));
    if minutes >= 60 || named.is_some_and(|offset| offset != 0) {
        return Err(Fault::Zone);
    }
    // Go writes the zone's name after its offset.
    if matches!(**rest, [Word(name)] if name.len() > 2) {
        *rest = &[];
    }
    Ok(Some((hours * 3600 + minutes * 60) * if sign == '-' { -1 } else { 1 }))
}

/// CST, IST and BST are absent because each names several zones.
fn zone_hours(name: &str) -> Option<i32> {
    Some(match name {
        "z" | "ut" | "utc" | "gmt" => 0,
        "cet" => 1,
        "cest" => 2,
        "jst" => 9,
        "edt" => -4,
        "est" | "cdt" => -5,
        "mdt" => -6,
        "mst" | "pdt" => -7,
        "pst" => -8,
        _ => return None,
    })
}

fn abbreviates(word: &str, name: &str) -> bool {
    word.len() >= 3 && name.starts_with(word)
}

fn month(word: &str) -> Option<i8> {
    (1..).zip(MONTHS).find_map(|(number, name)| abbreviates(word, name).then_some(number))
}

fn date(tokens: &[Token]) -> Result<Date, Fault> {
    let mut numbers = Vec::new();
    let mut named_month = None;
    for &token in tokens {
        match token {
            Digits(digits) => numbers.push(digits),
            Mark('-' | '/' | '.' | ',' | '_' | '年' | '月' | '日' | '号') => {}
            Word("t" | "at" | "of" | "on" | "st" | "nd" | "rd" | "th" | "z" | "utc" | "gmt") => {}
            Word(word) if WEEKDAYS.iter().any(|name| abbreviates(word, name)) => {}
            Word(word) if named_month.is_none() => {
                named_month = Some(month(word).ok_or(Fault::Unreadable)?);
            }
            _ => return Err(Fault::Unreadable),
        }
    }
    let ymd = |year, month, day| Date::new(number(year)?, month, day).or(Err(Fault::Impossible));
    match (named_month, &numbers[..]) {
        (Some(m), &[y, d] | &[d, y]) if y.len() == 4 && d.len() <= 2 => ymd(y, m, number(d)?),
        (None, &[d]) if d.len() == 8 => ymd(&d[..4], number(&d[4..6])?, number(&d[6..])?),
        (None, &[y, m, d]) if y.len() == 4 => ymd(y, number(m)?, number(d)?),
        (None, &[a, b, y]) if y.len() == 4 => {
            let (a, b) = (number(a)?, number(b)?);
            match (ymd(y, b, a), ymd(y, a, b)) {
                (Ok(one), Ok(other)) if one != other => Err(Fault::DayOrMonth(one, other)),
                (one, other) => one.or(other),
            }
        }
        (Some(_), [_, _]) | (None, [_, _, _]) => Err(Fault::NoYear),
        _ => Err(Fault::Unreadable),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPELLINGS: &[(&str, &str)] = &[
        ("2024-03-01T09:30:00+01:00", "2024-03-01T09:30:00+01:00"),
        (" 2024-03-01t09:30:00.250z ", "2024-03-01T09:30:00.25Z"),
        ("2024-03-01 09:30:00,123456789", "2024-03-01T09:30:00.123456Z"),
        ("2024-03-01 09:30", "2024-03-01T09:30:00Z"),
        ("2024-03-01T09", "2024-03-01T09:00:00Z"),
        ("2024-03-01", "2024-03-01T00:00:00Z"),
        ("2024-03-01 UTC", "2024-03-01T00:00:00Z"),
        ("2024-03-01 09:30:00-05", "2024-03-01T09:30:00-05:00"),
        ("2024-03-01 09:30:00 UTC", "2024-03-01T09:30:00Z"),
        ("2024-03-01 09:30 GMT+5:30", "2024-03-01T09:30:00+05:30"),
        ("2024-03-01 09:30:00 +0800 CST", "2024-03-01T09:30:00+08:00"),
        ("2024-03-01T09:30:00+01:00[Europe/Paris]", "2024-03-01T09:30:00+01:00"),
        ("2016-12-31T23:59:60Z", "2016-12-31T23:59:59Z"),
        ("20240301T093000−0330", "2024-03-01T09:30:00-03:30"),
        ("20240301", "2024-03-01T00:00:00Z"),
        ("20240301093005", "2024-03-01T09:30:05Z"),
        ("2024/3/1 9:30", "2024-03-01T09:30:00Z"),
        ("2024.03.01", "2024-03-01T00:00:00Z"),
        ("Fri, 01 Mar 2024 09:30:00 +0100", "2024-03-01T09:30:00+01:00"),
        ("Fri, 1 Mar 2024 09:30 EST", "2024-03-01T09:30:00-05:00"),
        ("Fri Mar  1 09:30:00 UTC 2024", "2024-03-01T09:30:00Z"),
        ("Fri Mar 01 2024 09:30:00 GMT+0100 (Central European Time)", "2024-03-01T09:30:00+01:00"),
        ("March 1st, 2024 at 12:05\u{202f}a.m.", "2024-03-01T00:05:00Z"),
        ("1:56 pm on 8 Sept, 2023", "2023-09-08T13:56:00Z"),
        ("01-MAR-2024 3pm", "2024-03-01T15:00:00Z"),
        ("13/02/2024", "2024-02-13T00:00:00Z"),
        ("2/13/2024, 12:30:00 PM", "2024-02-13T12:30:00Z"),
        ("02.02.2024", "2024-02-02T00:00:00Z"),
        ("2024年3月1日", "2024-03-01T00:00:00Z"),
        ("2024年3月1日 下午3点05分", "2024-03-01T15:05:00Z"),
        ("２０２４年０３月０１日 ０９：３０", "2024-03-01T09:30:00Z"),
        ("0", "1970-01-01T00:00:00Z"),
        ("1709285400", "2024-03-01T09:30:00Z"),
        ("1709285400.5", "2024-03-01T09:30:00.5Z"),
        ("1709285400123", "2024-03-01T09:30:00.123Z"),
        ("1709285400123456", "2024-03-01T09:30:00.123456Z"),
        ("1709285400123456789", "2024-03-01T09:30:00.123456Z"),
        ("1.7092854E+12", "2024-03-01T09:30:00Z"),
        ("-315619200.5", "1959-12-31T23:59:59.5Z"),
    ];

    #[test]
    fn spellings() {
        for (text, expected) in SPELLINGS {
            assert_eq!(parse(text).unwrap_or_else(|e| panic!("{text} {e}")).to_string(), *expected);
        }
    }

    #[test]
    fn refusals_name_the_value_and_the_fix() {
        for (text, expected) in [
            ("01/02/2024", "as 2024-02-01 or 2024-01-02"),
            ("01/02/24", "year first and in full"),
            ("1 Mar 24", "year first and in full"),
            ("2024-02-30", "exists"),
            ("2024-03-01 25:00", "exists"),
            ("2024-03-01 09:30 CST", "give its offset"),
            ("2024-03-01T09:30[Europe/Paris]", "give its offset"),
            ("2024-03-01+01:00", "is not a time"),
            ("2024", "too small"),
            ("45352.4", "too small"),
            ("09:30", "is not a time"),
            ("March 2024", "is not a time"),
            ("yesterday", "is not a time"),
            ("NaN", "is not a time"),
            ("1e999", "is not a time"),
            ("", "is not a time"),
        ] {
            let error = text.parse::<Time>().expect_err(text).to_string();
            assert!(error.starts_with(&format!("{text:?}")) && error.contains(expected), "{error}");
        }
    }

    #[test]
    fn spliced_spellings_are_refused_or_give_a_sound_time() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..20_000 {
            let [head, tail] = [(); 2].map(|()| SPELLINGS[rng.usize(..SPELLINGS.len())].0.chars());
            let text: String =
                head.take(rng.usize(..30)).chain(tail.skip(rng.usize(..30))).collect();
            if let Ok(time) = parse(&text) {
                assert_eq!(time.to_string().parse(), Ok(time), "{text}");
            }
        }
    }
}
