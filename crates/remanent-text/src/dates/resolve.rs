//! Resolves an expression to a range of days.

use jiff::civil::Date;

use super::calendar::{Cycle, Length, Part, Period, Unit, add_days, days_between};
use super::expr::{Expr, Tense, Which};

/// Whether the text is a message or a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Message,
    Query,
}

/// Which way to look for a date that the wording leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    /// Follow the sentence's tense, if it has one.
    Tense(Option<Tense>),
    /// The latest that has begun.
    Begun,
    /// The earliest that has not ended.
    Unfinished,
}

#[derive(Clone, Copy)]
pub(super) struct Context {
    pub today: Date,
    pub direction: Direction,
    pub purpose: Purpose,
}

/// The most frames between two occurrences: Friday the 31st can be twenty months apart.
const MAX_GAP: i32 = 24;

/// How long ago a period may have ended, and still be meant without a past tense.
pub(super) const RECENT_DAYS: i32 = 62;

impl Context {
    pub fn resolve(self, expr: &Expr) -> Option<Period> {
        match expr {
            Expr::Numbered(unit, year) => Period::of(*unit, Period::months(*year, 1, 1)?.from, 0),
            Expr::Relative(unit, offset) => Period::of(*unit, self.today, *offset),
            Expr::Recurring(cycle, which) => self.occurrence(*cycle, *which),
            Expr::Within(cycle, of) => cycle.within(self.resolve(of)?),
            Expr::Part(Part::Earlier, of) if self.purpose == Purpose::Query => {
                self.resolve(of)?.part(Part::SoFar, self.today)
            }
            Expr::Part(part, of) => self.resolve(of)?.part(*part, self.today),
            Expr::Nth { unit, index, count, of } => self.resolve(of)?.nth(*unit, *index, *count),
            Expr::Around(Unit::Weekend, day) => long_weekend(self.resolve(day)?.from),
            Expr::Around(unit, day) => Period::of(*unit, self.resolve(day)?.from, 0),
            Expr::FromToday(length) => self.offset_from_today(*length),
            Expr::Shifted(length, origin) => {
                let origin = self.resolve(origin)?;
                length.from(if length.backwards { origin.from } else { origin.to })
            }
            Expr::Beside(cycle, which, origin) => {
                let Period { from, to } = self.resolve(origin)?;
                match which {
                    Which::Last => {
                        Self { today: from, ..self }.latest(*cycle, |found| found.to < from)
                    }
                    _ => Self { today: to, ..self }.earliest(*cycle, |found| found.from > to),
                }
            }
            Expr::Lasting(length, first) => {
                let from = self.resolve(first)?.from;
                let to = match length.unit {
                    Unit::Workday => length.from(add_days(from, -1)?)?.to,
                    _ => add_days(length.from(from)?.to, -1)?,
                };
                Some(Period { from, to })
            }
            Expr::Rolling(length) => self.rolling(*length),
            Expr::Range { first, last, through } => self.range(first, last, *through),
        }
    }

    fn offset_from_today(self, length: Length) -> Option<Period> {
        if length.unit == Unit::Weekend {
            let days = length.from(self.today)?;
            let weekend = |day| Period::of(Unit::Weekend, day, 0);
            return Some(Period { from: weekend(days.from)?.from, to: weekend(days.to)?.to });
        }
        match self.purpose {
            Purpose::Message => length.from(self.today),
            // Nobody who asks about "two months ago" means one day.
            Purpose::Query => length.roughly().from(self.today),
        }
    }

    fn rolling(self, length: Length) -> Option<Period> {
        let reach = length.from(self.today)?;
        // These are counted whole, and from the calendar's own boundaries.
        if matches!(length.unit, Unit::Quarter | Unit::Decade) && length.amount.1 > 1.0 {
            let whole = |day, offset| Period::of(length.unit, day, offset);
            return Some(if length.backwards {
                Period { from: whole(reach.from, 0)?.from, to: whole(self.today, -1)?.to }
            } else {
                Period { from: whole(self.today, 1)?.from, to: whole(reach.to, 0)?.to }
            });
        }
        Some(if length.backwards {
            Period { from: reach.from, to: self.today }
        } else {
            Period { from: add_days(self.today, 1)?, to: reach.to }
        })
    }

    fn occurrence(self, cycle: Cycle, which: Which) -> Option<Period> {
        let today = self.today;
        let weekly = cycle.frame() == Unit::Week;
        match which {
            Which::Open => self.open(cycle),
            Which::This => self.this(cycle),
            Which::Next if weekly => self.in_frame(cycle, 1),
            Which::Next | Which::Coming => self.earliest(cycle, |found| found.from > today),
            // "Last Tuesday" excludes yesterday, which would have been called "yesterday".
            Which::Last if matches!(cycle, Cycle::Weekday(_)) => {
                self.latest(cycle, |found| days_between(found.to, today) > 1)
            }
            Which::Last => self.latest(cycle, |found| found.to < today),
        }
    }

    fn open(self, cycle: Cycle) -> Option<Period> {
        let today = self.today;
        let begun = || self.latest(cycle, |found| found.from <= today);
        let unfinished = || self.earliest(cycle, |found| found.to >= today);
        let tense = match self.direction {
            Direction::Begun => return begun(),
            Direction::Unfinished => return unfinished(),
            Direction::Tense(tense) => tense,
        };
        match (cycle, tense) {
            (Cycle::Decade(_), _) => return begun(),
            (Cycle::Weekday(_), Some(Tense::Past)) => {
                return self.latest(cycle, |found| found.to < today);
            }
            // Without a past tense, a weekday is usually a plan.
            (Cycle::Weekday(_) | Cycle::Weekend, None | Some(Tense::Arranged)) => {
                return unfinished();
            }
            _ => {}
        }
        let (Some(before), Some(after)) = (begun(), unfinished()) else {
            return begun().or_else(unfinished);
        };
        let nearest = if before.distance(today) < after.distance(today) { before } else { after };
        // "I booked a table on 20 March" is about next week, and not eleven months ago.
        let is_within_a_month = cycle.frame() == Unit::Year
            && cycle.size() == Unit::Day
            && nearest.distance(today) <= 31;
        Some(match tense {
            Some(Tense::Past) if !is_within_a_month => before,
            Some(Tense::Future) if !is_within_a_month => after,
            // "I signed up for the gym in January", said in March, means the January just past.
            Some(Tense::Arranged) if before.distance(today) > RECENT_DAYS => after,
            _ => nearest,
        })
    }

    /// The occurrence in the current week or year, unless the tense points to a close one in the
    /// next or previous.
    fn this(self, cycle: Cycle) -> Option<Period> {
        let today = self.today;
        if let Some(running) = self.in_frame(cycle, -1).filter(|found| found.contains(today)) {
            return Some(running);
        }
        let current = self.in_frame(cycle, 0)?;
        let neighbour = match self.direction {
            Direction::Tense(Some(Tense::Past)) | Direction::Begun if current.from > today => -1,
            Direction::Tense(Some(Tense::Future | Tense::Arranged)) | Direction::Unfinished
                if current.to < today =>
            {
                1
            }
            _ => return Some(current),
        };
        let close = self.in_frame(cycle, neighbour).filter(|found| found.distance(today) <= 120);
        close.or(Some(current))
    }

    fn in_frame(self, cycle: Cycle, offset: i32) -> Option<Period> {
        cycle.within(Period::of(cycle.frame(), self.today, offset)?)
    }

    fn latest(self, cycle: Cycle, fits: impl Fn(&Period) -> bool) -> Option<Period> {
        (-MAX_GAP..=0).rev().filter_map(|offset| self.in_frame(cycle, offset)).find(fits)
    }

    /// Starts a frame early, because winter and the last lunar months run into the next year.
    fn earliest(self, cycle: Cycle, fits: impl Fn(&Period) -> bool) -> Option<Period> {
        (-1..=MAX_GAP).filter_map(|offset| self.in_frame(cycle, offset)).find(fits)
    }

    /// An open end takes its year or month from the other end.
    fn range(self, first: &Expr, last: &Expr, through: bool) -> Option<Period> {
        let seen_from = |today, direction| Self { today, direction, ..self };
        let end_after = |start: Period| seen_from(start.to, Direction::Unfinished).resolve(last);
        // In "Monday the 18th to 22 March" the second end is more specific, so it is resolved
        // first.
        let frame = |end: &Expr| match end {
            Expr::Recurring(cycle, _) => Some(cycle.frame()),
            _ => None,
        };
        let last_leads =
            first.is_open() && (frame(first), frame(last)) == (Some(Unit::Month), Some(Unit::Year));
        let (start, end) = match (first.is_open(), last.is_open() && !last_leads) {
            (false, false) => (self.resolve(first)?, self.resolve(last)?),
            (true, false) => {
                let end = self.resolve(last)?;
                (seen_from(end.to, Direction::Begun).resolve(first)?, end)
            }
            (false, true) => {
                let start = self.resolve(first)?;
                (start, end_after(start)?)
            }
            (true, true) => {
                let under_way = seen_from(self.today, Direction::Begun)
                    .resolve(first)
                    .filter(|&start| end_after(start).is_some_and(|end| end.to >= self.today));
                let start = under_way.or_else(|| self.resolve(first))?;
                (start, end_after(start)?)
            }
        };
        if start.from > end.to {
            return None;
        }
        let (start, end) = match self.purpose {
            Purpose::Message => narrowed(first, start, last, end).unwrap_or((start, end)),
            Purpose::Query => (start, end),
        };
        // In a message, "from 2014 to 2018" only implies the start of 2018. A query includes all of
        // it, so as to miss nothing.
        let vague_end = last.unit().is_some_and(|unit| unit >= Unit::Month)
            || matches!(last, Expr::Part(Part::Start, _));
        let stops_short =
            vague_end && !through && self.purpose == Purpose::Message && start.from < end.from;
        Some(Period { from: start.from, to: if stops_short { end.from } else { end.to } })
    }
}

/// As a bound, "the end of March" and "the middle of May" are points and not ten days each.
fn narrowed(first: &Expr, start: Period, last: &Expr, end: Period) -> Option<(Period, Period)> {
    let midpoint = |days: Period| match days_between(days.from, days.to) {
        ..7 => None,
        7..31 => add_days(days.from.first_of_month(), 15),
        length => Some(add_days(days.from, length / 2 + 5)?.first_of_month()),
    };
    let from = match first {
        Expr::Part(Part::End, of) if of.unit() >= Some(Unit::Month) => add_days(start.to, 1)?,
        Expr::Part(Part::Middle, _) => midpoint(start)?,
        _ => start.from,
    };
    let to = match last {
        Expr::Part(Part::Middle, _) => add_days(midpoint(end)?, -1)?,
        _ => end.to,
    };
    (from <= to).then_some((Period { from, ..start }, Period { to, ..end }))
}

/// The weekend nearest to `day`, extended to include it: a Monday holiday ends a long weekend.
fn long_weekend(day: Date) -> Option<Period> {
    let weekend = Period::of(Unit::Weekend, add_days(day, -2)?, 0)?;
    if days_between(day, weekend.from) > 2 || days_between(weekend.to, day) > 1 {
        return Some(weekend);
    }
    Some(Period { from: weekend.from.min(day), to: weekend.to.max(day) })
}
