//! Recurring days and periods. Weekdays run from 1 for Monday to 7 for Sunday.

use super::period::{Period, Unit, add_days, date, weekday};
use super::{Holiday, lunar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cycle {
    Weekday(i32),
    Weekend,
    /// A day of the month.
    Day(i32),
    /// "Friday the 13th".
    WeekdayAndDay(i32, i32),
    /// The nth such weekday of a month, or the last for -1.
    NthWeekday(i32, i32),
    MonthAndDay(i32, i32),
    Month(i32),
    Quarter(i32),
    Half(i32),
    /// Three months from this one.
    Season(i32),
    /// A week by its ISO 8601 number.
    Week(i32),
    Holiday(Holiday),
    /// A month of the Chinese calendar.
    LunarMonth(i32),
    /// A decade by its year in the century: 90 for the nineties.
    Decade(i32),
}

impl Cycle {
    pub const SPRING: Self = Self::Season(3);
    pub const SUMMER: Self = Self::Season(6);
    pub const AUTUMN: Self = Self::Season(9);
    pub const WINTER: Self = Self::Season(12);

    /// A month and day, if some year has them.
    pub fn month_and_day(month: i32, day: i32) -> Option<Self> {
        const LEAP_YEAR: i32 = 2000;
        date(LEAP_YEAR, month, day).map(|_| Self::MonthAndDay(month, day))
    }

    /// Its frame: the unit in which it occurs at most once, such as a week for a weekday.
    pub fn frame(self) -> Unit {
        match self {
            Self::Weekday(_) | Self::Weekend => Unit::Week,
            Self::Day(_) | Self::WeekdayAndDay(..) | Self::NthWeekday(..) => Unit::Month,
            Self::Decade(_) => Unit::Century,
            _ => Unit::Year,
        }
    }

    /// How long it lasts.
    pub fn size(self) -> Unit {
        match self {
            Self::Weekend => Unit::Weekend,
            Self::Week(_) => Unit::Week,
            Self::Month(_) | Self::LunarMonth(_) => Unit::Month,
            Self::Quarter(_) | Self::Season(_) => Unit::Quarter,
            Self::Half(_) => Unit::Half,
            Self::Decade(_) => Unit::Decade,
            _ => Unit::Day,
        }
    }

    /// Its occurrence in the frame where `period` starts.
    pub fn within(self, period: Period) -> Option<Period> {
        let start = period.from;
        let (year, month) = (i32::from(start.year()), i32::from(start.month()));
        let day = match self {
            Self::Weekday(wanted) => add_days(start, wanted - weekday(start)),
            Self::Day(day) => date(year, month, day),
            Self::WeekdayAndDay(wanted, day) => {
                date(year, month, day).filter(|&day| weekday(day) == wanted)
            }
            Self::NthWeekday(nth, wanted) => Holiday::Weekday(month, nth, wanted).day_in(year),
            Self::MonthAndDay(month, day) => date(year, month, day),
            Self::Holiday(holiday) => holiday.day_in(year),
            Self::Weekend => return Period::of(Unit::Weekend, start, 0),
            Self::Month(month) => return Period::months(year, month, 1),
            Self::Quarter(quarter) => return Period::months(year, quarter * 3 - 2, 3),
            Self::Half(half) => return Period::months(year, half * 6 - 5, 6),
            Self::Season(month) => return Period::months(year, month, 3),
            Self::Week(week) => return Period::months(year, 1, 12)?.nth(Unit::Week, week, 1),
            Self::LunarMonth(month) => return lunar::month(year, month),
            Self::Decade(tens) => return Period::months(year + tens, 1, 120),
        };
        day.map(Period::day)
    }
}
