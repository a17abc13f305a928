//! Finds all the date mentions in one pass over a text's tokens.

use jiff::civil::Date;

use super::calendar::{Period, Unit, weekday};
use super::cursor::{Assumption, Cursor};
use super::expr::{Expr, Tense};
use super::resolve::{Context, Direction, Purpose, RECENT_DAYS};
use super::tense::Cue;
use super::tokens::{Kind, Role, Token, tokenize};
use super::{DateMention, DateOrder, agreed_order, chinese, english, order_shown, tense, weekdays};

/// The most tokens before a date's first anchor: "from the very end of the last week".
const MAX_PREFIX: isize = 8;

/// What joins the items of "every Monday, Wednesday and Friday".
pub(super) const LIST_WORDS: &str = ",|and|or|&|/|、|和|或|及|与|跟";

pub(super) fn mentions(
    text: &str,
    today: Date,
    purpose: Purpose,
    known_order: Box<dyn FnOnce() -> Option<DateOrder> + '_>,
) -> Vec<DateMention> {
    let lowered = text.to_ascii_lowercase();
    let tokens = tokenize(text, &lowered);
    let scan_in = |order| {
        let assumption = Assumption { order, was_needed: false.into() };
        (scan(&tokens, &assumption, today, purpose), assumption.was_needed.get())
    };
    let (month_first, is_ambiguous) = scan_in(DateOrder::MonthFirst);
    if !is_ambiguous {
        return month_first;
    }
    let (day_first, _) = scan_in(DateOrder::DayFirst);
    if month_first == day_first {
        return month_first;
    }
    let shown = month_first.iter().chain(&day_first);
    let shown = shown.filter_map(|it| order_shown(&text[it.span.clone()], [it.from, it.to]));
    match agreed_order(shown).or_else(known_order) {
        Some(DateOrder::DayFirst) => day_first,
        Some(DateOrder::MonthFirst) => month_first,
        None => {
            let certain = day_first.into_iter().filter_map(|it| {
                let same = month_first.binary_search_by_key(&it.span.start, |it| it.span.start);
                let other = month_first.get(same.ok()?).filter(|other| other.span == it.span)?;
                certain_reading(&lowered[it.span.clone()], it, other.clone())
            });
            certain.collect()
        }
    }
}

/// The reading that the words themselves settle on, if any.
fn certain_reading(
    words: &str,
    day_first: DateMention,
    month_first: DateMention,
) -> Option<DateMention> {
    let tokens = tokenize(words, words);
    let named = tokens.iter().take(2).find_map(|token| english::weekday(token.text));
    let fits = |reading: &DateMention| named == Some(weekday(reading.from));
    // Those who put the month first seldom write "3.4.2027".
    let is_dotted = tokens.windows(3).any(|it| it[0].is(".") && it[1].is_number() && it[2].is("."));
    match (fits(&day_first), fits(&month_first)) {
        (true, false) => Some(day_first),
        (false, true) => Some(month_first),
        _ => (day_first == month_first || is_dotted).then_some(day_first),
    }
}

fn scan(
    tokens: &[Token],
    assumption: &Assumption,
    today: Date,
    purpose: Purpose,
) -> Vec<DateMention> {
    let mut found = Vec::new();
    let (mut habit_end, mut day_end, mut listed_day) = (None, None, None);
    let mut at = 0;
    while at < tokens.len() {
        let start = Cursor::new(tokens, at, assumption);
        let Some((expr, end)) = read(start) else {
            at += 1;
            continue;
        };
        at = end.position();
        let earlier = listed_day.take().filter(|&(at, _)| follows(start, Some(at), LIST_WORDS));
        let expr = weekdays::in_week_of_list(expr, earlier.map(|(_, day)| day), end);
        listed_day = weekdays::fixes_week(&expr).then(|| (at, expr.clone()));
        let recurs = expr.is_open() || matches!(&expr, Expr::Range { last, .. } if last.is_open());
        if recurs && (is_habit(&expr, start, end) || follows(start, habit_end, LIST_WORDS)) {
            habit_end = Some(at);
            continue;
        }
        if purpose == Purpose::Message && weekdays::may_be_routine(&expr, start, end) {
            habit_end = Some(at);
            continue;
        }
        // The weekday in "21 March (Tuesday)" or "今天是星期五" is not a second date.
        if expr.is_bare_weekday() && follows(start, day_end, "(|,|，|*|is|a|是") {
            continue;
        }
        day_end = (expr.unit() == Some(Unit::Day) && !expr.is_bare_weekday()).then_some(at);
        let resolve = |direction| Context { today, direction, purpose }.resolve(&expr);
        let period = match purpose {
            _ if expr.is_fixed() => resolve(Direction::Tense(None)),
            Purpose::Message => in_tense(&expr, start, end, today),
            Purpose::Query if tense::throughout(start, end) == Some(Tense::Future) => {
                resolve(Direction::Unfinished)
            }
            Purpose::Query => resolve(Direction::Begun),
        };
        if let Some(period) = period.filter(|days| days.from <= days.to && days.from.year() >= 0) {
            let span = start.peek().start..end.previous().end;
            found.push(DateMention { span, from: period.from, to: period.to });
        }
    }
    found
}

/// Resolves a message's date by its sentence's tense, or not at all if that leaves it in doubt.
fn in_tense(expr: &Expr, start: Cursor, end: Cursor, today: Date) -> Option<Period> {
    let resolve = |tense| {
        let (direction, purpose) = (Direction::Tense(tense), Purpose::Message);
        Context { today, direction, purpose }.resolve(expr)
    };
    let unless_changed_by = |tense| resolve(None).filter(|&period| resolve(tense) == Some(period));
    // Something long past would have been told in the past tense.
    let is_plausible = |period: &Period| {
        let is_long_past = period.to < today && period.distance(today) > RECENT_DAYS;
        let is_open = expr.is_open() && expr.unit() != Some(Unit::Decade);
        !(is_long_past && is_open) || start.previous().is("from|of")
    };
    match tense::cue_for(start, end) {
        Some(Cue::Firm(tense)) => resolve(Some(tense)),
        Some(Cue::Doubtful(tense)) => unless_changed_by(Some(tense)).filter(is_plausible),
        Some(Cue::Present(other)) => unless_changed_by(other).filter(is_plausible),
        None if start.previous().is("in") => resolve(None).filter(is_plausible),
        None => resolve(None),
    }
}

/// The date that begins at `start`, and where it ends.
pub(super) fn read(start: Cursor) -> Option<(Expr, Cursor)> {
    // A hyphen leads to an anchor in "mid-May", but no date begins with one.
    if start.peek().text == "-" {
        return None;
    }
    let first = (0..=MAX_PREFIX).map(|i| start.token(i).role).find(|&role| role != Role::Prefix);
    if first != Some(Role::Anchor) || !starts_cleanly(start) {
        return None;
    }
    let mut end = start;
    let expr = match start.peek().kind {
        Kind::Han => chinese::mention(&mut end),
        Kind::Number { digits: ..4, .. } if start.token(1).kind == Kind::Han => {
            chinese::mention(&mut end)
        }
        Kind::Number { .. } if start.previous().kind == Kind::Han => {
            end.longest(&[chinese::mention, english::mention])
        }
        Kind::Number { .. } if (1..=5).any(|i| start.token(i).kind == Kind::Han) => {
            end.longest(&[chinese::mention, english::mention])
        }
        _ => english::mention(&mut end),
    }?;
    ends_cleanly(end).then_some((expr, end))
}

/// Rules out the tail of a name, a price or a longer number: "x2020", "$2019", "555-2019".
fn starts_cleanly(c: Cursor) -> bool {
    let (first, before, earlier) = (c.peek(), c.previous(), c.token(-2));
    if !first.attached || first.kind == Kind::Han {
        return true;
    }
    let chained = before.attached && earlier.is_number() && before.is("-|/|.|:|,");
    let continues_number = first.is_number() && (chained || before.is("$|£|€|¥|￥|#|+"));
    !(before.is_word() || before.is_number() || continues_number)
}

/// Rules out the head of a name or a longer number: "2020p", "2019-4455".
fn ends_cleanly(c: Cursor) -> bool {
    let (last, after, later) = (c.previous(), c.peek(), c.token(1));
    if !after.attached || last.kind == Kind::Han {
        return true;
    }
    let time_follows = after.text == "t" && later.is_number();
    let chained = last.is_number() && after.is("-|/|.") && later.attached && later.is_number();
    !(chained || after.is_number() || (after.is_word() && !time_follows))
}

fn is_habit(expr: &Expr, start: Cursor, end: Cursor) -> bool {
    english::is_habit(start, end)
        || english::is_timetable(expr, start, end)
        || chinese::is_habit(start)
        || (expr.is_weekly() && (english::is_usual(start, end) || chinese::is_usual(start, end)))
}

/// Whether only a few `fillers` lie between the position `earlier` and `start`.
fn follows(start: Cursor, earlier: Option<usize>, fillers: &str) -> bool {
    earlier
        .map(|earlier| (start.position() - earlier) as isize)
        .is_some_and(|gap| gap <= 3 && (1..=gap).all(|back| start.token(-back).is(fillers)))
}
