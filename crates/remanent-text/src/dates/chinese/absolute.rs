//! Years, months and days by number or name, and the parts of them.

use super::names::{ERAS, HOLIDAYS};
use super::numbers::{self, number};
use crate::dates::calendar::{Amount, Cycle, Holiday, Length, Part, Unit};
use crate::dates::cursor::{Cursor, ensure};
use crate::dates::expr::{Expr, full_year};
use crate::dates::numeric;
use crate::dates::tokens::Kind;

/// Characters that make the number before them a quantity.
pub const COUNTERS: &str = "个次天周年月点万千百元块人位岁件本场公斤份名家条多亿倍";

/// "20世纪".
pub fn century(c: &mut Cursor) -> Option<Expr> {
    let number = number(c).filter(|number| (1..=30).contains(number))?;
    c.need("世纪")?;
    Some(Expr::Numbered(Unit::Century, (number - 1) * 100))
}

/// "九十年代", "1990年代".
pub fn decade(c: &mut Cursor) -> Option<Expr> {
    // "八九十年代" is the eighties and the nineties.
    let pair = c.attempt(|c| {
        let first = numbers::digit(c)? * 10;
        let last = decade_number(c).filter(|&last| last == first + 10)?;
        Some(Expr::range(Expr::open(Cycle::Decade(first)), Expr::open(Cycle::Decade(last)), true))
    });
    if pair.is_some() {
        return pair;
    }
    Some(match decade_number(c)? {
        tens @ 0..100 => Expr::open(Cycle::Decade(tens)),
        year => Expr::Numbered(Unit::Decade, year),
    })
}

fn decade_number(c: &mut Cursor) -> Option<i32> {
    let read_out = c.attempt(|c| numbers::digit_string(c).filter(|&(_, length)| length > 1));
    let value = read_out.map(|(value, _)| value).or_else(|| number(c))?;
    c.need("年代")?;
    (value % 10 == 0 && value < 2200).then_some(value)
}

/// "2019年", "二〇一九年", "零八年", "民国十年".
pub fn year(c: &mut Cursor) -> Option<Expr> {
    if !c.peek().is_number()
        && let Some(first) = c.choose(ERAS)
    {
        let number = if c.eat("元") { 1 } else { number(c).filter(|&number| number < 200)? };
        return c.need("年").map(|()| Expr::year(first + number - 1));
    }
    let titled = c.eat("公元");
    let cued = c.cued("在|于|从|自");
    let labelled = c.previous().is_among("号码") || c.token(-2).is_among("号码");
    let in_digits = c.peek().is_number();
    let counted = c.attempt(|c| number(c).filter(|&value| value >= 2000 && !in_digits));
    let (value, length) = counted.map(|value| (value, 4)).or_else(|| numbers::digit_string(c))?;
    if !c.eat("年度|财年|年") {
        let narrowed = c.peek().kind == Kind::Han && in_year(&mut { *c }).is_some();
        let read_out = !in_digits && counted.is_none() && !labelled;
        ensure(length == 4 && (1900..2100).contains(&value) && (narrowed || read_out))?;
    }
    // "2000年前" and "20年" more often count years than name one.
    let counts = c.sees("前|以前|之前|后|以后|多|历史|的历史|来|了|级|内");
    let year = match length {
        3 | 4 if titled => value,
        4 if (1000..2200).contains(&value) && !(value % 500 == 0 && counts) => value,
        2 => {
            let narrowed = in_year(&mut { *c }).is_some() || c.sees("底|初|末");
            // "18年的销量" names a year, and "18年的经验" counts them.
            let cued = cued || c.sees("的销|的收入|的业绩|的数据|的时候");
            // "三四年" is three or four years.
            let approximate = !in_digits && value % 10 == value / 10 + 1 && value < 80;
            let is_likely_year =
                value < 10 || (!counts && (!in_digits || ((value > 70 || cued) && value % 5 > 0)));
            ensure(narrowed || (is_likely_year && (value < 10 || !approximate)))?;
            full_year(value)
        }
        _ => return None,
    };
    Some(Expr::year(year))
}

/// A date that names no year: "三月", "5号", "周五", "中秋节", "月底".
pub fn without_year(c: &mut Cursor) -> Option<Expr> {
    let start = *c;
    if let Some(cycle) = c.attempt(in_year) {
        // A season alone is mostly spoken of in general: "我喜欢秋天".
        let general = matches!(cycle, Cycle::Season(_)) && !start.cued("在|到|等");
        return match cycle {
            Cycle::Half(_) => Some(Expr::Relative(Unit::Year, 0).at(cycle)),
            _ => (!general).then_some(Expr::open(cycle)),
        };
    }
    if let Some(cycle) = c.attempt(in_week) {
        return Some(Expr::open(cycle));
    }
    // As in English, low numbers count the weeks of a course.
    if c.eat("第") {
        let week = number(c).filter(|week| (17..=53).contains(week))?;
        ensure(!start.previous().is_among("孕的"))?;
        return c.need("周").map(|()| Expr::open(Cycle::Week(week)));
    }
    if let Some(half) = c.choose(&[("上半|前半", Part::Early), ("下半|后半", Part::Late)]) {
        c.eat("个");
        let unit = c.choose(&[("月", Unit::Month), ("周|星期", Unit::Week)])?;
        return Some(Expr::Relative(unit, 0).part(half));
    }
    if let Some(unit) = c.choose(&[("年", Unit::Year), ("月", Unit::Month)]) {
        ensure(!start.previous().is_number() && !c.sees("终"))?;
        return Some(Expr::Relative(unit, 0).part(part(c)?));
    }
    let in_digits = c.peek().is_number();
    let day = number(c).filter(|day| (1..=31).contains(day))?;
    let formal = c.peek().text == "日";
    c.need("号|日")?;
    // "3号线" is a metro line, "中山路3号" an address and "三日游" a three-day trip.
    let labels = c.peek().is_among("线楼房门馆床位机球车桌厅院店口键码选文电字内游三")
        || start.previous().is_among("路街道巷弄第")
        || c.sees("出口|窗口|站台|航站");
    ensure(!labels && (in_digits || !formal || day > 10 || start.cued("在|于")))?;
    Some(Expr::open(Cycle::Day(day)))
}

/// Reads what narrows `outer`: a month after a year, a day after a month, and so on.
pub fn narrow(c: &mut Cursor, outer: &Expr) -> Option<Expr> {
    let unit = match outer {
        // "两周后的周五".
        Expr::FromToday(length) if length.is_exact() && c.sees("的") => length.unit,
        _ => outer.unit()?,
    };
    if unit == Unit::Day {
        return None;
    }
    let linked = c.eat("的");
    if let Expr::Relative(Unit::Year, years) = *outer
        && let Some(same) = c.choose(&[("今天|今日", Unit::Day), ("本月|这个月|同月", Unit::Month)])
    {
        let length = Length::new(Amount::exactly(years.abs()), Unit::Year);
        let day =
            Expr::Shifted(if years < 0 { length.back() } else { length }, Box::new(Expr::TODAY));
        return Some(Expr::Around(same, Box::new(day)));
    }
    let cycle = c.attempt(|c| match unit {
        Unit::Century => decade_number(c).filter(|&tens| tens < 100).map(Cycle::Decade),
        Unit::Year => c.attempt(in_year).or_else(|| c.attempt(short_season)).or_else(|| {
            numeric::month_and_day(c, "/|.|-").filter(|_| !c.peek().is_among(COUNTERS))
        }),
        Unit::Month => day(c, linked).map(Cycle::Day),
        Unit::Week => in_week(c),
        _ => None,
    });
    if let Some(cycle) = cycle {
        return Some(outer.clone().at(cycle));
    }
    ensure(outer.unit().is_some())?;
    if matches!(outer, Expr::Relative(_, 0)) && c.eat("以来|至今|迄今|到目前为止") {
        return Some(outer.clone().part(Part::SoFar));
    }
    if let Some(part) = part(c) {
        return Some(outer.clone().part(part));
    }
    let (index, count) = match c.choose(&[("第", 0), ("前|头", 1), ("最后|后", -1)])? {
        0 => (number(c).filter(|index| (1..=366).contains(index))?, 1),
        side => {
            let count = number(c).filter(|count| (1..=366).contains(count))?;
            (if side < 0 { -count } else { 1 }, count)
        }
    };
    c.eat("个");
    let weekday = c.attempt(|c| in_week(c).filter(|&day| day != Cycle::Weekend && !c.sees("天")));
    if let Some(Cycle::Weekday(weekday)) = weekday {
        return (unit == Unit::Month).then(|| outer.clone().at(Cycle::NthWeekday(index, weekday)));
    }
    let inner = super::relative::unit(c).filter(|&inner| inner < unit)?;
    Some(outer.clone().nth(inner, index, count))
}

fn part(c: &mut Cursor) -> Option<Part> {
    ensure(!c.sees("中国|中午|中心|中学|中间|中奖|中的|初中|初次|初步|底下|底薪|终于"))?;
    c.choose(&[
        ("上旬|年初|月初|初期|初", Part::Start),
        ("中旬", Part::MiddleTen),
        ("年中|月中|中期|中", Part::Middle),
        ("下旬|年底|年末|月底|月末|末期|底|末|终", Part::End),
        ("早些时候", Part::Earlier),
        ("晚些时候", Part::Later),
        ("剩下|剩余|余下", Part::Rest),
        ("上半月|早期|前期|前半段|上半叶", Part::Early),
        ("下半月|晚期|后期|后半段|下半叶", Part::Late),
    ])
}

/// Reads an annual day or period.
fn in_year(c: &mut Cursor) -> Option<Cycle> {
    let holiday = |c: &mut Cursor| {
        ensure(!c.peek().is_number())?;
        c.choose(HOLIDAYS).filter(|_| !c.sees("树|老人|上河|粥|馅"))
    };
    if let Some(holiday) = c.attempt(holiday) {
        return Some(Cycle::Holiday(holiday));
    }
    if let Some(lunar) = c.attempt(lunar) {
        return Some(lunar);
    }
    if let Some(day) = c.attempt(in_digits) {
        return Some(day);
    }
    if let Some(month) = c.attempt(month) {
        let day = c.attempt(|c| day(c, false));
        return day.map_or(Some(Cycle::Month(month)), |day| Cycle::month_and_day(month, day));
    }
    let named = c.choose(&[
        ("上半年", Cycle::Half(1)),
        ("下半年", Cycle::Half(2)),
        ("春天|春季", Cycle::SPRING),
        ("夏天|夏季", Cycle::SUMMER),
        ("秋天|秋季", Cycle::AUTUMN),
        ("冬天|冬季", Cycle::WINTER),
    ]);
    named.or_else(|| {
        let coded = c.eat("q");
        c.eat("第");
        let quarter = number(c).filter(|quarter| (1..=4).contains(quarter))?;
        (coded || c.eat("季度") || (c.sees("季的销|季的收|季财报|季营收") && c.eat("季")))
            .then_some(Cycle::Quarter(quarter))
    })
}

/// The 夏 of "2019年夏", unless it begins a word: "春运", "秋招", "夏威夷".
fn short_season(c: &mut Cursor) -> Option<Cycle> {
    let seasons = [
        ("春", Cycle::SPRING),
        ("夏", Cycle::SUMMER),
        ("秋", Cycle::AUTUMN),
        ("冬", Cycle::WINTER),
    ];
    c.choose(&seasons).filter(|_| !c.peek().is_among("运晚招威令奥"))
}

/// "7.4号", or "7/4" where it is not a fraction or a score.
fn in_digits(c: &mut Cursor) -> Option<Cycle> {
    let start = *c;
    let day = numeric::month_and_day(c, "/|.")?;
    let fraction = start.sees("1/2|1/3|2/3|1/4|3/4") || start.token(2).is("5|10");
    let counts = c.peek().is_among(COUNTERS) || c.peek().is_among("的杯勺分") || c.peek().is_word();
    let slashed = start.token(1).is("/") && start.previous().kind == Kind::Han;
    (c.eat("号|日") || (slashed && !fraction && !counts)).then_some(day)
}

fn month(c: &mut Cursor) -> Option<i32> {
    let month =
        if c.eat("元") { 1 } else { number(c).filter(|month| (1..=12).contains(month))? };
    c.need("月份|月")?;
    (!c.sees("一次|两次|饼|薪|租")).then_some(month)
}

/// The day after a month. Its 日 or 号 may be left out unless the number could be counting.
fn day(c: &mut Cursor, needs_suffix: bool) -> Option<i32> {
    let in_digits = c.peek().is_number();
    let day = if in_digits { c.integer()?.0 } else { number(c)? };
    let counts = c.peek().is_among(COUNTERS);
    let bare = !needs_suffix && !counts && (in_digits || day >= 10);
    ((c.eat("日|号") || bare) && (1..=31).contains(&day)).then_some(day)
}

/// "农历八月十五", "正月", "三月初三", "大年初一".
fn lunar(c: &mut Cursor) -> Option<Cycle> {
    let titled = c.eat("农历|阴历");
    let named = c.choose(&[("正月|大年", 1), ("腊月", 12)]);
    let whole_month = c.previous().text != "年";
    let month = named.or_else(|| month(c))?;
    let early = c.attempt(|c| {
        c.need("初")?;
        number(c).filter(|&day| day <= 10 && !c.peek().is_among("直起定些个次般样"))
    });
    ensure(titled || named.is_some() || early.is_some())?;
    match early.or_else(|| c.attempt(|c| day(c, false))) {
        Some(day) => Some(Cycle::Holiday(Holiday::Lunar(month, day))),
        None => whole_month.then_some(Cycle::LunarMonth(month)),
    }
}

/// "周五", "星期天", "周末".
pub fn in_week(c: &mut Cursor) -> Option<Cycle> {
    c.need("周|星期|礼拜")?;
    if c.eat("末") {
        return Some(Cycle::Weekend);
    }
    // The character may begin the next word instead: "上周一直", "这周天气".
    ensure(!c.sees("一直|一起|一定|一共|一般|一样|一些|一切|一个|天气|天天|日常|日程|日本"))?;
    let weekday = if c.eat("日|天") { 7 } else { number_of_weekday(c)? };
    (!c.sees("次|天|个")).then_some(Cycle::Weekday(weekday))
}

fn number_of_weekday(c: &mut Cursor) -> Option<i32> {
    let weekday = numbers::digit(c).or_else(|| Some(c.integer()?.0))?;
    (1..=7).contains(&weekday).then_some(weekday)
}
