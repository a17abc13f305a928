//! Lengths of time, which may be vague ("a few weeks").

use jiff::civil::Date;

use super::period::{Period, Unit, add_days, add_months, weekday};

/// A count's lower and upper bounds, which are equal if it is exact.
#[derive(Clone, Copy, Debug)]
pub struct Amount(pub f64, pub f64);

impl Amount {
    pub const COUPLE: Self = Self(2.0, 3.0);
    pub const FEW: Self = Self(2.0, 5.0);
    pub const SEVERAL: Self = Self(3.0, 7.0);

    pub fn exactly(count: impl Into<f64>) -> Self {
        let count = count.into();
        Self(count, count)
    }

    pub fn plus(self, more: f64) -> Self {
        Self(self.0 + more, self.1 + more)
    }
}

/// An amount of a unit, forwards or backwards.
#[derive(Clone, Copy, Debug)]
pub struct Length {
    pub amount: Amount,
    pub unit: Unit,
    /// What smaller units add, as months and days: "a year and two months".
    extra: (i32, i32),
    pub backwards: bool,
}

impl Length {
    pub fn new(amount: Amount, unit: Unit) -> Self {
        Self { amount, unit, extra: (0, 0), backwards: false }
    }

    pub fn back(self) -> Self {
        Self { backwards: true, ..self }
    }

    /// Adds an exact length in a smaller unit.
    pub fn and(self, smaller: Self) -> Option<Self> {
        let (months, days) = smaller.split(smaller.amount.0);
        let extra = (self.extra.0.checked_add(months)?, self.extra.1.checked_add(days)?);
        (smaller.unit < self.unit && smaller.is_exact()).then_some(Self { extra, ..self })
    }

    pub fn is_exact(self) -> bool {
        self.amount.0 == self.amount.1
    }

    /// Widens an exact length by half a unit on either side.
    pub fn roughly(self) -> Self {
        let Amount(count, _) = self.amount;
        if !self.is_exact() || self.unit <= Unit::Workday || self.extra != (0, 0) {
            return self;
        }
        let tolerance = (count / 2.0).min(0.5);
        Self { amount: Amount(count - tolerance, count + tolerance), ..self }
    }

    /// The days that lie this far from `origin`.
    pub fn from(self, origin: Date) -> Option<Period> {
        let (near, far) = (self.step(origin, self.amount.0)?, self.step(origin, self.amount.1)?);
        Some(Period { from: near.min(far), to: near.max(far) })
    }

    fn split(self, count: f64) -> (i32, i32) {
        let (months, days) = self.unit.stride();
        let months = f64::from(months) * count;
        (months as i32, (months.fract() * 30.0 + f64::from(days) * count) as i32)
    }

    fn step(self, origin: Date, count: f64) -> Option<Date> {
        let sign = if self.backwards { -1 } else { 1 };
        let (months, days) = self.split(count);
        if self.unit == Unit::Workday {
            return add_workdays(origin, days, sign);
        }
        let moved = add_months(origin, months.checked_add(self.extra.0)? * sign)?;
        add_days(moved, days.checked_add(self.extra.1)? * sign)
    }
}

fn add_workdays(origin: Date, count: i32, sign: i32) -> Option<Date> {
    let weeks = (count - 1) / 5;
    let mut day = add_days(origin, weeks.checked_mul(7 * sign)?)?;
    let mut left = count - weeks * 5;
    while left > 0 {
        day = add_days(day, sign)?;
        left -= i32::from(weekday(day) <= 5);
    }
    Some(day)
}
