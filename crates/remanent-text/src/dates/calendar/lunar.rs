//! The Chinese calendar, from the positions of the sun and moon.
//!
//! A month starts on the day of a new moon in China. The eleventh holds the winter solstice. When
//! thirteen months separate two eleventh months, the first in which the sun crosses no multiple of
//! 30° is a leap month. The series are the leading terms of those in Jean Meeus's *Astronomical
//! Algorithms*. Days are counted from 1 January 2000.

use std::ops::RangeInclusive;

use jiff::civil::{Date, date};

use super::period::{Period, add_days};

/// Where the shortened series are accurate enough.
pub const YEARS: RangeInclusive<i32> = 1929..=2100;
pub const EPOCH: Date = date(2000, 1, 1);
const LUNATION: f64 = 29.530_588_861;
const FIRST_NEW_MOON: f64 = 5.097_66;
const TROPICAL_YEAR: f64 = 365.242_2;
/// Days from midnight in China (UTC+8) to noon in dynamical time, from which the series count.
const MIDNIGHT_TO_NOON: f64 = 0.5 + 8.0 / 24.0 - 69.0 / 86_400.0;

/// The days of `month` in the Chinese year that begins in `year`.
pub fn month(year: i32, month: i32) -> Option<Period> {
    if !YEARS.contains(&year) {
        return None;
    }
    let solstice_year = if month >= 11 { year } else { year - 1 };
    let eleventh = eleventh_month(solstice_year);
    let mut lunation = eleventh + (month + 1) % 12;
    let has_leap_month = eleventh_month(solstice_year + 1) - eleventh == 13;
    let sector = |lunation| (sun_longitude(new_moon(lunation)) / 30.0) as i32;
    if has_leap_month && (eleventh + 1..=lunation).any(|each| sector(each) == sector(each + 1)) {
        lunation += 1;
    }
    let first = new_moon(lunation);
    Period::days(add_days(EPOCH, first)?, new_moon(lunation + 1) - first)
}

/// The day of `year` in which the sun reaches `degrees` of longitude.
pub fn solar_term(year: i32, degrees: i32) -> Option<Date> {
    YEARS.contains(&year).then(|| add_days(EPOCH, term_day(year, degrees)))?
}

fn term_day(year: i32, degrees: i32) -> i32 {
    const MARCH_EQUINOX: f64 = 79.0;
    let degrees = f64::from(degrees);
    let estimate = (f64::from(year - 2000) + degrees / 360.0) * TROPICAL_YEAR + MARCH_EQUINOX;
    let latest = estimate as i32 + 5;
    (latest - 10..latest).rfind(|&day| sun_longitude(day) < degrees).unwrap_or(latest)
}

/// The lunation that holds the winter solstice of `year`.
fn eleventh_month(year: i32) -> i32 {
    let solstice = term_day(year, 270);
    let nearest = ((f64::from(solstice) - FIRST_NEW_MOON) / LUNATION).round() as i32;
    nearest - i32::from(new_moon(nearest) > solstice)
}

/// The day of the new moon that is `lunation` after the first of 2000.
fn new_moon(lunation: i32) -> i32 {
    (conjunction(lunation) + MIDNIGHT_TO_NOON).floor() as i32
}

/// The moment of that new moon, in days from noon in Greenwich on 1 January 2000.
pub fn conjunction(lunation: i32) -> f64 {
    /// Days, and the multiples of the sun's anomaly, the moon's anomaly and its latitude argument.
    const TERMS: [(f64, f64, f64, f64); 13] = [
        (-0.40720, 0.0, 1.0, 0.0),
        (0.17241, 1.0, 0.0, 0.0),
        (0.01608, 0.0, 2.0, 0.0),
        (0.01039, 0.0, 0.0, 2.0),
        (0.00739, -1.0, 1.0, 0.0),
        (-0.00514, 1.0, 1.0, 0.0),
        (0.00208, 2.0, 0.0, 0.0),
        (-0.00111, 0.0, 1.0, -2.0),
        (-0.00057, 0.0, 1.0, 2.0),
        (0.00056, 1.0, 2.0, 0.0),
        (-0.00042, 0.0, 3.0, 0.0),
        (0.00042, 1.0, 0.0, 2.0),
        (0.00038, 1.0, 0.0, -2.0),
    ];
    let count = f64::from(lunation);
    let sun = 2.5534 + 29.105_356_7 * count;
    let moon = 201.5643 + 385.816_935_28 * count;
    let latitude = 160.7108 + 390.670_502_84 * count;
    let correction: f64 =
        TERMS.iter().map(|&(days, s, m, l)| days * sine(s * sun + m * moon + l * latitude)).sum();
    FIRST_NEW_MOON + LUNATION * count + correction
}

/// The sun's apparent longitude in degrees as `day` begins in China.
fn sun_longitude(day: i32) -> f64 {
    let centuries = (f64::from(day) - MIDNIGHT_TO_NOON) / 36_525.0;
    let mean = 280.466_46 + 36_000.769_83 * centuries;
    let anomaly = 357.529_11 + 35_999.050_29 * centuries;
    let centre = (1.914_602 - 0.004_817 * centuries) * sine(anomaly)
        + 0.019_993 * sine(2.0 * anomaly)
        + 0.000_289 * sine(3.0 * anomaly);
    let apparent = -0.005_69 - 0.004_78 * sine(125.04 - 1_934.136 * centuries);
    (mean + centre + apparent).rem_euclid(360.0)
}

fn sine(degrees: f64) -> f64 {
    degrees.to_radians().sin()
}
