//! Dates counted from today: "前天", "下下周一", "三天前", "过去两周".

use super::{absolute, numbers};
use crate::dates::calendar::{Amount, Cycle, Length, Unit};
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::{Expr, Tense, Which};
use crate::dates::tense;
use crate::dates::tokens::Role;

const NAMED: &[(&str, (Unit, i32))] = &[
    ("大大前天", (Unit::Day, -4)),
    ("大大后天", (Unit::Day, 4)),
    ("大前天", (Unit::Day, -3)),
    ("前天|前日|前晚", (Unit::Day, -2)),
    ("昨天|昨日|昨晚|昨夜|昨儿", (Unit::Day, -1)),
    ("今天|今日|今晚|今早|今夜|今晨|今儿|本日|即日", (Unit::Day, 0)),
    ("明天|明日|明晚|明早|明儿", (Unit::Day, 1)),
    ("后天|后日", (Unit::Day, 2)),
    ("大后天", (Unit::Day, 3)),
    ("大前年", (Unit::Year, -3)),
    ("前年", (Unit::Year, -2)),
    ("去年", (Unit::Year, -1)),
    ("今年", (Unit::Year, 0)),
    ("明年|来年", (Unit::Year, 1)),
    ("后年", (Unit::Year, 2)),
    ("大后年", (Unit::Year, 3)),
];

/// In a story these count from its events, and otherwise from today.
const NARRATED: &[(&str, (Unit, i32))] = &[
    ("当天|当日", (Unit::Day, 0)),
    ("次日|翌日|隔天", (Unit::Day, 1)),
    ("当月", (Unit::Month, 0)),
    ("次月", (Unit::Month, 1)),
    ("次年|翌年", (Unit::Year, 1)),
];

/// "昨天", "明年", "今夏".
pub fn named(c: &mut Cursor) -> Option<Expr> {
    ensure(!c.sees("今日头条|明日之|后天的努力|后天努力|后天培养|后天形成|来年轻|去年轻"))?;
    // "来年" is rare beside verbs that end in 来: "看起来年纪".
    ensure(!(c.sees("来年") && c.previous().is_among("起近未原本看后将以下出")))?;
    if let Some((unit, offset)) = c.choose(NAMED) {
        return Some(Expr::Relative(unit, offset));
    }
    let start = *c;
    if let Some((unit, offset)) = c.choose(NARRATED) {
        let follows_a_date = (1..=16).any(|back| start.token(-back).role == Role::Anchor);
        let from_today = !follows_a_date && tense::near(start, *c) != Some(Tense::Past);
        return from_today.then_some(Expr::Relative(unit, offset));
    }
    let short = c.eat("今");
    ensure(short || c.eat("这个"))?;
    let season = c.choose(&[
        ("春", Cycle::SPRING),
        ("夏", Cycle::SUMMER),
        ("秋", Cycle::AUTUMN),
        ("冬", Cycle::WINTER),
    ])?;
    (c.eat("天|季") || short).then_some(Expr::Recurring(season, Which::This))
}

/// "上个月", "本季度", "下下周一", "这周末".
pub fn neighbour(c: &mut Cursor) -> Option<Expr> {
    let direction = c.peek().text;
    let step = c.choose(&[("上", -1), ("下", 1), ("这|本", 0)])?;
    let repeats = (0..2).take_while(|_| step != 0 && c.eat(direction)).count() as i32;
    let offset = step * (1 + repeats);
    let one = c.eat("一");
    c.eat("个");
    if let Some(day) = c.attempt(absolute::in_week) {
        return Some(Expr::Relative(Unit::Week, offset).at(day));
    }
    ensure(!c.sees("周围|周边|周期|周到|周年|月球|月亮|月饼|年纪|年轻|年级|年代|年头|年龄"))?;
    let unit = unit(c).filter(|&unit| unit > Unit::Workday)?;
    // "上一年级" is a school year, and "上一周的课" a week of lessons.
    ensure(!(one && c.sees("级|的课|班")))?;
    Some(Expr::Relative(unit, offset))
}

/// "三天前", "半年以后", "再过两周".
pub fn distance(c: &mut Cursor) -> Option<Expr> {
    let rough = c.previous().is_among("约概");
    // "还有三天就出发".
    let counting_down = c.token(-2).is_among("还") && c.previous().is_among("有");
    let after_wait = c.eat("过");
    // "过" also marks experience: "住过三年".
    let waits = after_wait && (c.token(-2).is_among("再等") || c.sees("几天|两天"));
    ensure(waits || !after_wait)?;
    let length = length(c)?;
    ensure(length.unit != Unit::Year || length.amount.0 < 1000.0)?;
    let length = if rough || c.eat("左右") { length.roughly() } else { length };
    if c.eat("前|以前|之前") {
        return Some(Expr::FromToday(length.back()));
    }
    if c.eat("内|之内|以内") {
        return Some(Expr::range(Expr::TODAY, Expr::FromToday(length), true));
    }
    (c.eat("后|以后|之后") || waits || (counting_down && c.sees("就")))
        .then_some(Expr::FromToday(length))
}

/// "过去两周", "未来三天", "前几天".
pub fn rolling(c: &mut Cursor) -> Option<Expr> {
    let counted_from_event = c.previous().is_among("的") && c.sees("前|后");
    let word = c.peek().text;
    let backwards = c.choose(&[
        ("过去|最近|之前|近|前|这|上", true),
        ("未来|接下来|今后|之后|将来|后|下", false),
    ])?;
    c.eat("的");
    let length = length(c)?;
    ensure(!counted_from_event && !c.sees("级|前|以前"))?;
    let one = length.amount.1 == 1.0;
    if one && length.unit == Unit::Day && matches!(word, "前" | "后" | "这") {
        return None;
    }
    // "上三天班" is to work for three days, whereas "下两周" is the next two weeks.
    ensure(!matches!(word, "上" | "下") || (!one && length.unit >= Unit::Week))?;
    // Reports count "前三季度" from the start of the year.
    if word == "前" && length.unit == Unit::Quarter && !c.token(-3).is_among("个") {
        return Some(Expr::Relative(Unit::Year, 0).nth(
            Unit::Quarter,
            1,
            length.amount.0.min(4.0) as i32,
        ));
    }
    if word == "前" && c.token(-2).is_among("几") {
        let days = Length::new(Amount(1.0, 5.0), length.unit);
        return Some(Expr::FromToday(days.back()));
    }
    Some(Expr::Rolling(if backwards { length.back() } else { length }))
}

/// What is counted from the day `origin`: "春节前三天", "5月1日的两周后", "明天起三天".
pub fn counted_from(c: &mut Cursor, origin: &Expr) -> Option<Expr> {
    ensure(origin.unit() == Some(Unit::Day))?;
    let origin = Box::new(origin.clone());
    let side = |c: &mut Cursor| c.choose(&[("之前|以前|前", true), ("之后|以后|后", false)]);
    let (starts, leading) = (c.eat("起|开始"), side(c));
    let linked = c.eat("的");
    let length = length(c).filter(|length| length.is_exact())?;
    if starts {
        return Some(Expr::Lasting(length, origin));
    }
    let backwards = leading.or_else(|| side(c).filter(|_| linked))?;
    Some(Expr::Shifted(if backwards { length.back() } else { length }, origin))
}

/// "三天", "一个半月", "两年多", "一年零两个月".
fn length(c: &mut Cursor) -> Option<Length> {
    let first = term(c)?;
    let longer = c.attempt(|c| {
        c.eat("零|又");
        first.and(term(c)?)
    });
    Some(longer.unwrap_or(first))
}

fn term(c: &mut Cursor) -> Option<Length> {
    let refine = |c: &mut Cursor, amount: Amount| match c.choose(&[("半", true), ("多", false)]) {
        Some(true) => amount.plus(0.5),
        Some(false) => Amount(amount.0, amount.1 + 1.0),
        None => amount,
    };
    let amount = numbers::amount(c)?;
    let classified = c.eat("个");
    if amount.0 == amount.1 && amount.0 % 24.0 == 0.0 && c.eat("小时") {
        return Some(Length::new(Amount::exactly(amount.0 / 24.0), Unit::Day));
    }
    let amount = refine(c, amount);
    let unit = unit(c)?;
    // Without 个, "三月前" is "before March"; and "5日前" is "by the 5th".
    let deadline = c.token(-2).is_number() && c.sees("前|之前|以前");
    let named = (unit == Unit::Month && !classified) || (c.previous().text == "日" && deadline);
    ensure(!named || unit == Unit::Workday || amount.0 != amount.1 || amount.0 < 1.0)?;
    Some(Length::new(refine(c, amount), unit))
}

pub fn unit(c: &mut Cursor) -> Option<Unit> {
    c.choose(&[
        ("天|日", Unit::Day),
        ("工作日", Unit::Workday),
        ("周末", Unit::Weekend),
        ("周|星期|礼拜", Unit::Week),
        ("月", Unit::Month),
        ("季度", Unit::Quarter),
        ("半年", Unit::Half),
        ("年度|财年|年", Unit::Year),
        ("世纪", Unit::Century),
    ])
}
