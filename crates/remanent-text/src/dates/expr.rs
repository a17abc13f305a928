//! The language-independent syntax tree of a date expression, before it is resolved to days.

use super::calendar::{Cycle, Length, Part, Unit};

#[derive(Clone, Debug)]
pub(super) enum Expr {
    /// The year, decade or century that holds this year: "2019", "the 1990s".
    Numbered(Unit, i32),
    /// A unit at an offset from the current one: "tomorrow", "last month".
    Relative(Unit, i32),
    /// One occurrence of something that recurs: "Friday", "next June".
    Recurring(Cycle, Which),
    /// Its occurrence in a period: "June 2019", "Friday next week".
    Within(Cycle, Box<Expr>),
    /// "Early May", "the rest of the week".
    Part(Part, Box<Expr>),
    /// `count` units in a period, from its `index`th; a negative index counts from the end.
    Nth { unit: Unit, index: i32, count: i32, of: Box<Expr> },
    /// The week or weekend that goes with a day: "the week of May 5", "Easter weekend".
    Around(Unit, Box<Expr>),
    /// A distance from today, negative for the past: "two weeks ago".
    FromToday(Length),
    /// A distance from another date: "two days before Christmas".
    Shifted(Length, Box<Expr>),
    /// The last or the coming occurrence as seen from another date: "the Monday before 5 May".
    Beside(Cycle, Which, Box<Expr>),
    /// A duration from a first day: "two weeks starting Monday".
    Lasting(Length, Box<Expr>),
    /// A rolling period that starts or ends today: "the past three weeks".
    Rolling(Length),
    /// "From May to July". With `through`, it includes all of `last`.
    Range { first: Box<Expr>, last: Box<Expr>, through: bool },
}

/// Which occurrence of a [`Cycle`] is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Which {
    /// The wording does not say, so the tense decides.
    Open,
    This,
    Last,
    Next,
    /// The first one after today, which for a weekday may come before [`Which::Next`].
    Coming,
}

/// When a sentence takes place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tense {
    Past,
    Future,
    /// Something was arranged, and is probably still to come: "I signed up for a race".
    Arranged,
}

impl Expr {
    pub const TODAY: Self = Self::Relative(Unit::Day, 0);

    pub fn year(year: i32) -> Self {
        Self::Numbered(Unit::Year, year)
    }

    pub fn open(cycle: Cycle) -> Self {
        Self::Recurring(cycle, Which::Open)
    }

    /// `cycle` in `period` if one is given, and otherwise left open.
    pub fn of(cycle: Cycle, period: Option<Self>) -> Self {
        period.map_or(Self::open(cycle), |period| period.at(cycle))
    }

    pub fn range(first: Self, last: Self, through: bool) -> Self {
        Self::Range { first: Box::new(first), last: Box::new(last), through }
    }

    pub fn at(self, cycle: Cycle) -> Self {
        Self::Within(cycle, Box::new(self))
    }

    pub fn part(self, part: Part) -> Self {
        Self::Part(part, Box::new(self))
    }

    pub fn nth(self, unit: Unit, index: i32, count: i32) -> Self {
        Self::Nth { unit, index, count, of: Box::new(self) }
    }

    /// Whether the wording leaves the year, month or week to the context.
    pub fn is_open(&self) -> bool {
        match self {
            Self::Recurring(_, which) => *which == Which::Open,
            Self::Within(_, of) | Self::Part(_, of) | Self::Around(_, of) => of.is_open(),
            Self::Nth { of, .. } | Self::Shifted(_, of) | Self::Beside(_, _, of) => of.is_open(),
            _ => false,
        }
    }

    /// Whether the sentence's tense can make no difference.
    pub fn is_fixed(&self) -> bool {
        match self {
            Self::Within(_, of) | Self::Part(_, of) => of.is_fixed(),
            _ => matches!(self, Self::Numbered(..) | Self::Relative(..) | Self::FromToday(_)),
        }
    }

    /// Whether this is a weekday and no more.
    pub fn is_bare_weekday(&self) -> bool {
        matches!(self, Self::Recurring(Cycle::Weekday(_), Which::Open))
    }

    /// Whether this is a weekday or the weekend, of no week in particular.
    pub fn is_weekly(&self) -> bool {
        matches!(self, Self::Recurring(Cycle::Weekday(_) | Cycle::Weekend, Which::Open))
    }

    /// The size of what is named, where it is a whole unit.
    pub fn unit(&self) -> Option<Unit> {
        match self {
            Self::Numbered(unit, _) | Self::Relative(unit, _) | Self::Around(unit, _) => {
                Some(*unit)
            }
            Self::Recurring(cycle, _) | Self::Within(cycle, _) | Self::Beside(cycle, ..) => {
                Some(cycle.size())
            }
            Self::Nth { unit, count: 1, .. } => Some(*unit),
            _ => None,
        }
    }
}

/// The year that two digits stand for.
pub(super) fn full_year(two_digits: i32) -> i32 {
    two_digits + if two_digits < 40 { 2000 } else { 1900 }
}
