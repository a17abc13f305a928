//! Finds all the date mentions in one pass over a text's tokens.

use jiff::civil::Date;

use super::calendar::Unit;
use super::cursor::Cursor;
use super::expr::{Expr, Tense};
use super::resolve::{Context, Direction, Purpose};
use super::tokens::{Kind, Role, tokenize};
use super::{DateMention, chinese, english, tense};

/// The most tokens before a date's first anchor: "from the very end of the last week".
const MAX_PREFIX: isize = 8;

/// What joins the items of "every Monday, Wednesday and Friday".
const LIST_WORDS: &str = ",|and|or|&|/|、|和|或|及|与|跟";

pub(super) fn mentions(text: &str, today: Date, purpose: Purpose) -> Vec<DateMention> {
    let lowered = text.to_ascii_lowercase();
    let tokens = tokenize(text, &lowered);
    let mut found = Vec::new();
    let (mut habit_end, mut day_end) = (None, None);
    let mut at = 0;
    while at < tokens.len() {
        let start = Cursor::new(&tokens, at);
        let Some((expr, end)) = read(start) else {
            at += 1;
            continue;
        };
        at = end.position();
        let recurs = expr.is_open() || matches!(&expr, Expr::Range { last, .. } if last.is_open());
        if recurs && (is_habit(&expr, start, end) || follows(start, habit_end, LIST_WORDS)) {
            habit_end = Some(at);
            continue;
        }
        // The weekday in "21 March (Tuesday)" or "今天是星期五" is not a second date.
        if expr.is_bare_weekday() && follows(start, day_end, "(|,|，|*|is|a|是") {
            continue;
        }
        day_end = (expr.unit() == Some(Unit::Day) && !expr.is_bare_weekday()).then_some(at);
        let direction = match purpose {
            _ if expr.is_fixed() => Direction::Tense(None),
            Purpose::Message => Direction::Tense(tense::near(start, end)),
            Purpose::Query if tense::throughout(start, end) == Some(Tense::Future) => {
                Direction::Unfinished
            }
            Purpose::Query => Direction::Begun,
        };
        let period = Context { today, direction, purpose }.resolve(&expr);
        if let Some(period) = period.filter(|days| days.from <= days.to && days.from.year() >= 0) {
            let span = start.peek().start..end.previous().end;
            found.push(DateMention { span, from: period.from, to: period.to });
        }
    }
    found
}

/// The date that begins at `start`, and where it ends.
fn read(start: Cursor) -> Option<(Expr, Cursor)> {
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
