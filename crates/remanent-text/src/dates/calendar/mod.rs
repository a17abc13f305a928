//! Calendar arithmetic. A result outside the supported range of dates is `None`.

mod cycle;
mod feasts;
mod holiday;
mod length;
mod lunar;
mod period;

pub(super) use cycle::Cycle;
pub(super) use holiday::Holiday;
pub(super) use length::{Amount, Length};
pub(super) use period::{Part, Period, Unit, add_days, days_between, weekday};
