//! Days of the Islamic, Hindu and Hebrew calendars.

use jiff::civil::Date;

use super::lunar::{EPOCH, YEARS, conjunction};
use super::period::{add_days, date};

/// The first day in `year` with this Islamic month and day. A month is taken to start after the
/// first sunset in Mecca that clearly follows a new moon; sightings may differ by a day.
pub fn islamic(year: i32, month: i32, day: i32) -> Option<Date> {
    // The first new moon of 2000 began the tenth month.
    let moons = lunations(year)?.filter(|lunation| (lunation + 9).rem_euclid(12) + 1 == month);
    let mut days = moons.filter_map(|lunation| add_days(evening_before(lunation, 14.0)?, day + 1));
    days.find(|day| i32::from(day.year()) == year)
}

/// The last evening in India before the new moon of late October or early November.
pub fn diwali(year: i32) -> Option<Date> {
    let earliest = date(year, 10, 17)?;
    lunations(year)?.filter_map(|moon| evening_before(moon, 13.0)).find(|&day| day >= earliest)
}

/// The new moons of `year`, and a few on either side.
fn lunations(year: i32) -> Option<std::ops::Range<i32>> {
    let first = (f64::from(year - 2000) * 12.368_27) as i32;
    YEARS.contains(&year).then_some(first - 3..first + 15)
}

/// The last day on which `hour`, in Greenwich, comes before a new moon.
fn evening_before(lunation: i32, hour: f64) -> Option<Date> {
    add_days(EPOCH, (conjunction(lunation) + (12.0 - hour) / 24.0).floor() as i32)
}

/// The Hebrew new year that falls in `year`.
pub fn rosh_hashanah(year: i32) -> Option<Date> {
    YEARS.contains(&year).then_some(())?;
    add_days(date(2000, 9, 30)?, hebrew_new_year(year + 3761) - hebrew_new_year(5761))
}

/// The first full day of Hanukkah, which is a day later in years whose second month is long.
pub fn hanukkah(year: i32) -> Option<Date> {
    let new_year = rosh_hashanah(year)?;
    let length = hebrew_new_year(year + 3762) - hebrew_new_year(year + 3761);
    add_days(new_year, 83 + i32::from(length % 10 == 5))
}

/// Days from the calendar's epoch, with the postponement rules that keep a year's length valid.
fn hebrew_new_year(year: i32) -> i32 {
    let unadjusted = |year: i32| {
        let months = (235 * i64::from(year) - 234) / 19;
        let day = (29 * months + (12_084 + 13_753 * months) / 25_920) as i32;
        day + i32::from(3 * (day + 1) % 7 < 3)
    };
    let day = unadjusted(year);
    match (day - unadjusted(year - 1), unadjusted(year + 1) - day) {
        (_, 356) => day + 2,
        (382, _) => day + 1,
        _ => day,
    }
}
