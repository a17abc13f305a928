//! The one pass over a text's tokens.

use jiff::civil::Date;

use super::cursor::Cursor;
use super::expr::{Expr, Tense};
use super::resolve::{Context, Lean, Purpose};
use super::tokens::{Kind, Role, tokenize};
use super::{DateMention, chinese, english, tense};

/// The most tokens before a date's first anchor: "from the very end of the last week".
const MAX_LEAD: isize = 8;

pub(super) fn mentions(text: &str, today: Date, purpose: Purpose) -> Vec<DateMention> {
    let lowered = text.to_ascii_lowercase();
    let tokens = tokenize(text, &lowered);
    let mut found = Vec::new();
    let mut habit_end = None;
    let mut at = 0;
    while at < tokens.len() {
        let start = Cursor::new(&tokens, at);
        let Some((expr, end)) = read(start) else {
            at += 1;
            continue;
        };
        at = end.position();
        let recurs = expr.is_open() || matches!(&expr, Expr::Range { last, .. } if last.is_open());
        if recurs && (is_habit(start, end) || habit_end.is_some_and(|at| continues(start, at))) {
            habit_end = Some(at);
            continue;
        }
        let lean = match purpose {
            Purpose::Message => Lean::Tense(tense::near(start, end)),
            Purpose::Query if tense::throughout(start, end) == Some(Tense::Future) => {
                Lean::Unfinished
            }
            Purpose::Query => Lean::Begun,
        };
        let period = Context { today, lean, purpose }.resolve(&expr);
        if let Some(period) = period.filter(|days| days.from <= days.to && days.from.year() >= 0) {
            let span = start.peek().start..end.previous().end;
            found.push(DateMention { span, from: period.from, to: period.to });
        }
    }
    found
}

/// The date that begins at `start`, and where it ends.
fn read(start: Cursor) -> Option<(Expr, Cursor)> {
    let first = (0..=MAX_LEAD).map(|i| start.token(i).role).find(|&role| role != Role::Lead);
    if first != Some(Role::Anchor) || !starts_cleanly(start) {
        return None;
    }
    let mut end = start;
    let expr = match start.peek().kind {
        Kind::Han => chinese::mention(&mut end),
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
    if !first.glued || first.kind == Kind::Han {
        return true;
    }
    let chained = before.glued && earlier.is_number() && before.is("-|/|.|:|,");
    let continues_number = first.is_number() && (chained || before.is("$|£|€|¥|￥|#|+"));
    !(before.is_word() || before.is_number() || continues_number)
}

/// Rules out the head of a name or a longer number: "2020p", "2019-4455".
fn ends_cleanly(c: Cursor) -> bool {
    let (last, after, later) = (c.previous(), c.peek(), c.token(1));
    if !after.glued || last.kind == Kind::Han {
        return true;
    }
    let time_follows = after.text == "t" && later.is_number();
    let chained = last.is_number() && after.is("-|/|.") && later.glued && later.is_number();
    !(chained || after.is_number() || (after.is_word() && !time_follows))
}

fn is_habit(start: Cursor, end: Cursor) -> bool {
    english::is_habit(start, end) || chinese::is_habit(start)
}

/// Whether `start` is the next item of a list that ended at `end`: "every Monday and Friday".
fn continues(start: Cursor, end: usize) -> bool {
    let gap = (start.position() - end) as isize;
    gap <= 2 && (1..=gap).all(|i| start.token(-i).is(",|and|or|&|/|、|和|或|及|与|跟"))
}
