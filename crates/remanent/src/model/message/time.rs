//! An instant with a UTC offset.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

use super::{fields, parse_time, quoted};

/// An instant, to the microsecond, with the UTC offset that it was given in.
///
/// It is shown as RFC 3339, and parsed from that, from epoch numbers and from most other
/// unambiguous spellings. A time with no zone is taken as UTC. Two times are equal if both
/// instant and offset are; compare [`Time::unix_micros`] for order.
///
/// ```
/// let time: remanent::Time = "1 March 2024 9:30 +0100".parse()?;
/// assert_eq!(time.to_string(), "2024-03-01T09:30:00+01:00");
/// # Ok::<(), remanent::InvalidTime>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Time {
    instant: Timestamp,
    offset: Offset,
}

/// A value that is not a [`Time`], or is ambiguous. Its message says how to fix it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidTime(String);

impl Time {
    /// The current time, in UTC.
    pub fn now() -> Self {
        let now = Timestamp::now();
        let instant = Timestamp::from_microsecond(now.as_microsecond()).unwrap_or(now);
        Self { instant, offset: Offset::UTC }
    }

    /// The time `micros` microseconds after the Unix epoch, seen from `offset_seconds` east of UTC.
    ///
    /// `None` if RFC 3339 cannot express it: the year must have four digits, and the offset must
    /// be whole minutes and less than a day.
    pub fn from_unix_micros(micros: i64, offset_seconds: i32) -> Option<Self> {
        if offset_seconds % 60 != 0 || offset_seconds.unsigned_abs() >= 24 * 3600 {
            return None;
        }
        let instant = Timestamp::from_microsecond(micros).ok()?;
        let time = Self { instant, offset: Offset::from_seconds(offset_seconds).ok()? };
        (time.date().year() >= 0).then_some(time)
    }

    /// Microseconds since the Unix epoch.
    pub fn unix_micros(self) -> i64 {
        self.instant.as_microsecond()
    }

    /// Seconds east of UTC.
    pub fn offset_seconds(self) -> i32 {
        self.offset.seconds()
    }

    /// The date in the time's own offset.
    pub(crate) fn date(self) -> Date {
        self.clock().date()
    }

    /// The date and time of day in the time's own offset.
    pub(crate) fn clock(self) -> jiff::civil::DateTime {
        self.offset.to_datetime(self.instant)
    }

    /// Reads a JSON string or number.
    pub(crate) fn from_json(value: &Value) -> Result<Self, InvalidTime> {
        match value {
            Value::String(text) => text.parse(),
            Value::Number(number) => number.to_string().parse(),
            other => Err(InvalidTime(format!(
                "a time must be a string or a number, not {}",
                fields::kind(&other.to_string())
            ))),
        }
    }
}

impl FromStr for Time {
    type Err = InvalidTime;

    fn from_str(text: &str) -> Result<Self, InvalidTime> {
        parse_time::parse(text).map_err(|fault| InvalidTime(format!("{} {fault}", quoted(text))))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.offset == Offset::UTC {
            write!(f, "{}", self.instant)
        } else {
            write!(f, "{}", self.instant.display_with_offset(self.offset))
        }
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(&Value::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_day_is_the_speakers() {
        let time: Time = "2024-03-01T00:30:00+08:00".parse().unwrap();
        assert_eq!(time.date().to_string(), "2024-03-01");
        let in_utc = Time::from_unix_micros(time.unix_micros(), 0).unwrap();
        assert_eq!(in_utc.date().to_string(), "2024-02-29");
    }

    #[test]
    fn every_time_is_read_back_from_its_own_display() {
        let mut rng = fastrand::Rng::with_seed(1);
        let random = (0..5000).filter_map(|_| {
            Time::from_unix_micros(rng.i64(..) >> rng.u8(4..20), rng.i32(-1500..1500) * 60)
        });
        for time in random.chain([Time::now()]) {
            assert_eq!(time.to_string().parse(), Ok(time));
        }
    }

    #[test]
    fn what_rfc_3339_cannot_express_is_refused() {
        for (micros, offset) in [(i64::MAX, 0), (i64::MIN, 0), (0, 30), (0, 86_400), (0, i32::MIN)]
        {
            assert_eq!(Time::from_unix_micros(micros, offset), None);
        }
    }

    #[test]
    fn json_numbers_are_epochs() {
        let time: Time = serde_json::from_str("1709285400.123456").unwrap();
        assert_eq!(serde_json::to_string(&time).unwrap(), r#""2024-03-01T09:30:00.123456Z""#);
    }
}
