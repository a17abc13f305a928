//! Parses time arguments, in any format that the library accepts. A time without a zone is local.

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};
use remanent::{InvalidTime, Time};

const DAY_MICROS: i64 = 24 * 3600 * 1_000_000;

/// Returns the current local UTC offset, in seconds.
pub fn local_offset() -> i32 {
    whole_minutes(TimeZone::system().to_offset(Timestamp::now()))
}

/// A bare date means the start of that day.
pub fn earliest(text: &str) -> Result<Time, InvalidTime> {
    parse(text, 0, &TimeZone::system())
}

/// A bare date means the end of that day.
pub fn latest(text: &str) -> Result<Time, InvalidTime> {
    parse(text, DAY_MICROS - 1, &TimeZone::system())
}

fn parse(text: &str, into_bare_day: i64, zone: &TimeZone) -> Result<Time, InvalidTime> {
    let time: Time = text.parse()?;
    // Detect a missing time of day or zone by testing whether appending one still parses.
    let takes = |more| format!("{} {more}", text.trim()).parse::<Time>().is_ok();
    let on_the_clock = if time.offset_seconds() != 0 {
        None
    } else if time.unix_micros() % DAY_MICROS == 0 && takes("12:30") {
        Some(time.unix_micros() + into_bare_day)
    } else {
        (takes("UTC") && takes("+01:00")).then_some(time.unix_micros())
    };
    Ok(on_the_clock.and_then(|micros| in_zone(micros, zone)).unwrap_or(time))
}

/// Reinterprets the UTC wall-clock time `micros` as a local time in `zone`.
fn in_zone(micros: i64, zone: &TimeZone) -> Option<Time> {
    let clock = Offset::UTC.to_datetime(Timestamp::from_microsecond(micros).ok()?);
    let zoned = zone.to_zoned_datetime(clock).ok()?;
    Time::from_unix_micros(zoned.timestamp().as_microsecond(), whole_minutes(zoned.offset()))
}

fn whole_minutes(offset: Offset) -> i32 {
    offset.seconds() / 60 * 60
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_left_out_is_filled_in() {
        let berlin = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        for (typed, meant) in [
            ("2024-03-01", "2024-03-01T23:59:59.999999+01:00"),
            ("20240301", "2024-03-01T23:59:59.999999+01:00"),
            ("1 July 2024", "2024-07-01T23:59:59.999999+02:00"),
            ("2024年3月1日", "2024-03-01T23:59:59.999999+01:00"),
            ("2024-03-01 00:00", "2024-03-01T00:00:00+01:00"),
            ("March 1st, 2024 at 9:30 pm", "2024-03-01T21:30:00+01:00"),
            ("2024-03-01T00:00:00Z", "2024-03-01T00:00:00Z"),
            ("2024-03-01 09:30 UTC", "2024-03-01T09:30:00Z"),
            ("2024-03-01 09:30 GMT", "2024-03-01T09:30:00Z"),
            ("2024-03-01T09:30:00+00:00", "2024-03-01T09:30:00Z"),
            ("2024-03-01T09:30:00-05:00", "2024-03-01T09:30:00-05:00"),
            ("1709251200", "2024-03-01T00:00:00Z"),
        ] {
            let time = parse(typed, DAY_MICROS - 1, &berlin).unwrap();
            assert_eq!(time.to_string(), meant, "{typed}");
        }
    }
}
