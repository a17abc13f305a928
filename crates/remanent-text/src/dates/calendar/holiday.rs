//! The rules that give a holiday's date in a year.

use jiff::civil::{Date, Weekday};

use super::period::{add_days, date};
use super::{feasts, lunar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holiday {
    /// A month and day.
    Fixed(i32, i32),
    /// In a month, the nth (or for -1 the last) of a weekday.
    Weekday(i32, i32, i32),
    /// Days after the United States' Thanksgiving.
    Thanksgiving(i32),
    /// Days after Western Easter.
    Easter(i32),
    /// A month and day of the Chinese calendar. Day 0 is the eve of the month.
    Lunar(i32, i32),
    /// The day in China when the sun reaches this longitude, in degrees.
    SolarTerm(i32),
    /// A month and day of the Islamic calendar.
    Islamic(i32, i32),
    /// Days after the Hebrew new year.
    RoshHashanah(i32),
    Hanukkah,
    Diwali,
}

impl Holiday {
    pub fn day_in(self, year: i32) -> Option<Date> {
        match self {
            Self::Fixed(month, day) => date(year, month, day),
            Self::Weekday(month, nth, weekday) => {
                let weekday = Weekday::from_monday_one_offset(weekday.try_into().ok()?).ok()?;
                date(year, month, 1)?.nth_weekday_of_month(nth.try_into().ok()?, weekday).ok()
            }
            Self::Thanksgiving(after) => add_days(Self::Weekday(11, 4, 4).day_in(year)?, after),
            Self::Easter(after) => add_days(easter(year)?, after),
            Self::Lunar(month, day) => {
                // In a month of 29 days, "the thirtieth" is said of the last.
                let month = lunar::month(year, month)?;
                Some(add_days(month.from, day - 1)?.min(month.to))
            }
            Self::SolarTerm(degrees) => lunar::solar_term(year, degrees),
            Self::Islamic(month, day) => feasts::islamic(year, month, day),
            Self::RoshHashanah(after) => add_days(feasts::rosh_hashanah(year)?, after),
            Self::Hanukkah => feasts::hanukkah(year),
            Self::Diwali => feasts::diwali(year),
        }
    }
}

/// The anonymous Gregorian computus.
fn easter(year: i32) -> Option<Date> {
    let (golden, century, rest) = (year % 19, year / 100, year % 100);
    let moon_correction = (century - (century + 8) / 25 + 1) / 3;
    let full_moon = (19 * golden + century - century / 4 - moon_correction + 15) % 30;
    let to_sunday = (32 + 2 * (century % 4) + 2 * (rest / 4) - full_moon - rest % 4) % 7;
    let too_late = (golden + 11 * full_moon + 22 * to_sunday) / 451;
    add_days(date(year, 3, 22)?, full_moon + to_sunday - 7 * too_late)
}
