//! Ranges of days, calendar units, and their parts.

use jiff::civil::Date;
use jiff::{SignedDuration, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Day,
    /// Monday to Friday count; the weekend does not.
    Workday,
    Weekend,
    Workweek,
    Week,
    Fortnight,
    Month,
    Quarter,
    Half,
    Year,
    Decade,
    Century,
}

impl Unit {
    /// The distance from one to the next, as months and days.
    pub fn stride(self) -> (i32, i32) {
        match self {
            Self::Day | Self::Workday => (0, 1),
            Self::Weekend | Self::Workweek | Self::Week => (0, 7),
            Self::Fortnight => (0, 14),
            Self::Month => (1, 0),
            Self::Quarter => (3, 0),
            Self::Half => (6, 0),
            Self::Year => (12, 0),
            Self::Decade => (120, 0),
            Self::Century => (1200, 0),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The first half.
    Early,
    Middle,
    /// The second half.
    Late,
    /// The first ten days of a month, or the first quarter of anything longer.
    Start,
    /// The 11th to the 20th of a month.
    MiddleTen,
    /// Like [`Part::Start`], at the end.
    End,
    /// Up to today.
    SoFar,
    /// What has passed of the first half.
    Earlier,
    /// From today.
    Rest,
    /// What is left of the second half.
    Later,
}

/// An inclusive range of days.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub from: Date,
    pub to: Date,
}

impl Period {
    pub fn day(day: Date) -> Self {
        Self { from: day, to: day }
    }

    pub fn days(from: Date, count: i32) -> Option<Self> {
        Some(Self { from, to: add_days(from, count - 1)? })
    }

    /// `count` months, from the `month`th of `year`; `month` may lie outside 1 to 12.
    pub fn months(year: i32, month: i32, count: i32) -> Option<Self> {
        let first_of = |index: i32| date(index.div_euclid(12), index.rem_euclid(12) + 1, 1);
        let index = year.checked_mul(12)?.checked_add(month - 1)?;
        Some(Self { from: first_of(index)?, to: first_of(index + count - 1)?.last_of_month() })
    }

    /// The unit that is `offset` away from the one that holds `day`.
    pub fn of(unit: Unit, day: Date, offset: i32) -> Option<Self> {
        let (months, days) = unit.stride();
        if months > 0 {
            let index = i32::from(day.year()) * 12 + i32::from(day.month()) - 1;
            let first = (index.div_euclid(months) + offset).checked_mul(months)?;
            return Self::months(0, first.checked_add(1)?, months);
        }
        let monday = 1 - weekday(day);
        let (start, count) = match unit {
            Unit::Day | Unit::Workday => (0, 1),
            Unit::Weekend => (monday + 5, 2),
            Unit::Workweek => (monday, 5),
            _ => (monday, days),
        };
        Self::days(add_days(day, offset.checked_mul(days)?.checked_add(start)?)?, count)
    }

    pub fn contains(self, day: Date) -> bool {
        self.from <= day && day <= self.to
    }

    /// How many days lie between `day` and the nearer end; 0 if it is inside.
    pub fn distance(self, day: Date) -> i32 {
        days_between(day, self.from).max(days_between(self.to, day)).max(0)
    }

    /// `count` units from the `index`th, which counts from 1, or back from -1.
    pub fn nth(self, unit: Unit, index: i32, count: i32) -> Option<Self> {
        if unit == Unit::Workday {
            let all = (0..=days_between(self.from, self.to).min(366))
                .filter_map(|n| add_days(self.from, n));
            let days: Vec<Date> = all.filter(|&day| weekday(day) <= 5).collect();
            let first = if index > 0 { index - 1 } else { days.len() as i32 + index };
            let day = |place: i32| days.get(usize::try_from(place).ok()?).copied();
            return Some(Self { from: day(first)?, to: day(first + count - 1)? });
        }
        // As in ISO 8601, a week belongs to the period that contains its Thursday.
        let margin = match unit {
            Unit::Week | Unit::Workweek => 3,
            _ => 0,
        };
        let (mut edge, offset) = match index {
            1.. => (add_days(self.from, margin)?, index - 1),
            _ => (add_days(self.to, -margin)?, index + 1),
        };
        if unit == Unit::Weekend && index < 0 {
            edge = add_days(edge, -5)?;
        }
        let from = Self::of(unit, edge, offset)?.from;
        let to = Self::of(unit, edge, offset + count - 1)?.to;
        (from <= self.to && self.from <= to).then_some(Self { from, to })
    }

    pub fn part(self, part: Part, today: Date) -> Option<Self> {
        let length = days_between(self.from, self.to) + 1;
        match part {
            Part::SoFar if self.contains(today) => return Some(Self { to: today, ..self }),
            Part::Rest if self.contains(today) => return Some(Self { from: today, ..self }),
            Part::Earlier if self.contains(today) => {
                return Some(Self { to: self.part(Part::Early, today)?.to.min(today), ..self });
            }
            Part::Later if self.contains(today) => {
                return Some(Self { from: self.part(Part::Late, today)?.from.max(today), ..self });
            }
            _ if length < 3 => return Some(self),
            _ => {}
        }
        let in_months = length > 80 && self.from.day() == 1;
        let months = i32::from(self.to.year() - self.from.year()) * 12
            + i32::from(self.to.month() - self.from.month())
            + 1;
        let size = if in_months { months } else { length };
        let (half, edge, middle) = match size {
            28..=31 if !in_months => (15, 10, (9, 20)),
            _ if in_months => (size / 2, (size / 4).max(1), inner(size)),
            _ => (size / 2, size / 2, inner(size)),
        };
        let (start, end) = match part {
            Part::Early | Part::Earlier => (0, half),
            Part::Late | Part::Later => (half, size),
            Part::Middle => middle,
            Part::MiddleTen => (10, 20),
            Part::Start => (0, edge),
            Part::End if edge == 10 && !in_months => (20, size),
            Part::End => (size - edge, size),
            Part::Rest | Part::SoFar => (0, size),
        };
        if in_months {
            Self::months(self.from.year().into(), i32::from(self.from.month()) + start, end - start)
        } else {
            Self::days(add_days(self.from, start)?, end - start)
        }
    }
}

/// The middle half of `size` things.
fn inner(size: i32) -> (i32, i32) {
    let margin = (size + 1) / 4;
    (margin, size - margin)
}

pub fn date(year: i32, month: i32, day: i32) -> Option<Date> {
    Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()
}

/// 1 for Monday to 7 for Sunday.
pub fn weekday(day: Date) -> i32 {
    day.weekday().to_monday_one_offset().into()
}

pub fn add_days(day: Date, days: i32) -> Option<Date> {
    day.checked_add(SignedDuration::from_hours(i64::from(days) * 24)).ok()
}

pub fn add_months(day: Date, months: i32) -> Option<Date> {
    day.checked_add(Span::new().try_months(months).ok()?).ok()
}

pub fn days_between(earlier: Date, later: Date) -> i32 {
    (later.duration_since(earlier).as_hours() / 24) as i32
}
