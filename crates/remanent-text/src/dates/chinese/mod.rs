//! The Chinese grammar. Tokens are single characters, already simplified.

mod absolute;
mod characters;
mod names;
mod numbers;
mod relative;
mod tense;

pub(super) use characters::{role, simplified};
pub(super) use tense::tense_cue;

use super::calendar::{Cycle, Unit};
use super::cursor::{Cursor, Rule, ensure};
use super::expr::Expr;
use super::numeric;
use super::tokens::Kind;

/// An upper bound on the tokens in a range's start, with its time of day.
const MAX_BOUND: isize = 64;

/// Reads a date or a range of dates.
pub(super) fn mention(c: &mut Cursor) -> Option<Expr> {
    ensure(!characters::continues_word(*c))?;
    c.longest(&[single, range, lasting])
}

/// Whether the words before a mention make it habitual: "每周三", "每年的五月".
pub(super) fn is_habit(start: Cursor) -> bool {
    let mut clause = (1..=7).take_while(|&back| start.token(-back).kind == Kind::Han);
    clause.any(|back| {
        start.token(-back).text == "每"
            && (back == 1 || start.token(1 - back).is_among("个年月周星礼逢到当"))
    })
}

/// Whether a habitual word is next to a mention: "周末喜欢爬山", "经常在周五游泳".
pub(super) fn is_usual(start: Cursor, mut end: Cursor) -> bool {
    const HABITS: &str = "喜欢|经常|常常|通常|一般|平时|总是";
    let last = if start.previous().is("在") { -2 } else { -1 };
    let word_before = [start.token(last - 1).text, start.token(last).text].concat();
    // "喜欢周五的电影" is about one film, not a habit.
    let leads = HABITS.split('|').any(|habit| habit == word_before) && !end.sees("的|那|这");
    end.eat("我们|我");
    end.eat("都|也|最|很|比较");
    // In "周六我最喜欢的歌手来", the habitual word modifies the singer.
    leads || end.sees("闭馆|休馆|公休|不营业|不开门") || (end.eat(HABITS) && !end.sees("的"))
}

/// Chinese dates run from the large to the small, so each step narrows the one before.
fn single(c: &mut Cursor) -> Option<Expr> {
    let rules: &[Rule] = if c.peek().is_number() {
        &[
            numeric::full_date,
            numeric::year_and_month,
            absolute::century,
            absolute::decade,
            absolute::year,
            absolute::without_year,
            relative::distance,
        ]
    } else {
        &[
            absolute::century,
            absolute::decade,
            absolute::year,
            absolute::without_year,
            relative::named,
            relative::neighbour,
            relative::distance,
            relative::rolling,
        ]
    };
    let mut date = c.longest(rules)?;
    while let Some(narrower) = c.attempt(|c| absolute::narrow(c, &date)) {
        date = narrower;
    }
    Some(c.attempt(|c| relative::counted_from(c, &date)).unwrap_or(date))
}

/// "从一月十日到20日", "2015年和2018年之间", "3到5月".
fn range(c: &mut Cursor) -> Option<Expr> {
    let is_link = |text| matches!(text, "和" | "与" | "到" | "至" | "-" | "~");
    ensure((1..=MAX_BOUND).any(|ahead| is_link(c.token(ahead).text)))?;
    c.eat("从|自");
    let first = if c.eat("现在") { Some(Expr::TODAY) } else { c.expecting(single) };
    c.eat("起|开始");
    c.attempt(clock);
    let bare = c.attempt(numbers::number);
    ensure(first.is_some() || bare.is_some())?;
    let paired = c.eat("和|与");
    ensure(paired || c.eat("一直到|直到|到|至|--|-|~"))?;
    let last = c.expecting(single).or_else(|| c.need("现在|目前|今").map(|()| Expr::TODAY));
    let last = last.or_else(|| bare_end(c, first.as_ref(), bare))?;
    ensure(c.eat("之间|期间") || !paired)?;
    // A bare number takes its unit from the other end: "2023年3到5月".
    let first = match (bare, &last) {
        (None, _) => first?,
        (Some(year @ 1000..), Expr::Numbered(Unit::Year, _)) => Expr::year(year),
        (Some(quarter @ 1..=4), Expr::Recurring(Cycle::Quarter(_), _)) => {
            Expr::of(Cycle::Quarter(quarter), first)
        }
        (Some(month @ 1..=12), Expr::Recurring(Cycle::Month(_), _)) => {
            Expr::of(Cycle::Month(month), first)
        }
        (Some(day @ 1..=31), Expr::Recurring(Cycle::Day(_), _)) => Expr::of(Cycle::Day(day), first),
        _ => return None,
    };
    Some(Expr::range(first, last, false))
}

/// "从明天起三天", with its 从.
fn lasting(c: &mut Cursor) -> Option<Expr> {
    c.need("从|自")?;
    c.expecting(single).filter(|date| matches!(date, Expr::Lasting(..)))
}

/// A second end that takes its unit from the first: "下周一至三", "从2015到2018".
fn bare_end(c: &mut Cursor, first: Option<&Expr>, bare: Option<i32>) -> Option<Expr> {
    let number = numbers::number(c)?;
    ensure(!c.peek().is_among(absolute::COUNTERS) && !c.sees(":|.|号|楼"))?;
    let is_year = |year: i32| (1900..2100).contains(&year) && year % 50 != 0;
    match (first, bare) {
        (None, Some(year)) if is_year(year) && is_year(number) => Some(Expr::year(number)),
        (Some(Expr::Recurring(cycle, _) | Expr::Within(cycle, _)), None) => match *cycle {
            Cycle::Weekday(day) if number > day && number <= 7 => {
                Some(Expr::open(Cycle::Weekday(number)))
            }
            Cycle::Day(day) | Cycle::MonthAndDay(_, day) if number > day && number <= 31 => {
                Some(Expr::open(Cycle::Day(number)))
            }
            _ => None,
        },
        _ => None,
    }
}

/// Skips a time of day after the first end: "上午9点半", "9:30".
fn clock(c: &mut Cursor) -> Option<()> {
    let named = c.eat("早上|上午|中午|下午|晚上|凌晨");
    let numbered = c.attempt(|c| {
        numbers::number(c)?;
        c.need("点|时|:")?;
        c.attempt(numbers::number);
        c.eat("分|半|整");
        Some(())
    });
    ensure(named || numbered.is_some())
}
