//! When an event takes place.

use super::tools::without_adverbs;
use crate::Topic;
use crate::chinese::lexicon::things::EVENTS;
use crate::chinese::marks::Time;
use crate::chinese::numbers::{after_date, date, without_duration};
use crate::chinese::script::length;
use crate::chinese::sheet::{SURE, Sheet};
use crate::chinese::terms::{marker, noun, plain};
use crate::chinese::words::{Words, words};
use crate::claim::{Owner, Term};

static MOVES: Words = Words::new(
    "改到 拖到 改 改在 改成 改为 改期到 改签到 改约 推迟到 推迟至 推到 延期到 延期至 延到 延后到 延迟到 延长到 顺延到 提前到 提前至 挪到 移到 调到 \
     调整到 调整为 换到 换成 变成",
);

pub fn date_of(predicate: &str) -> Option<(&str, &str, &str)> {
    date(predicate).filter(|(before, ..)| !before.is_empty()).or_else(|| date(predicate))
}

pub fn schedule(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    if let Some(verb) = words!("推迟 延期 改期 提前 改时间 延后")
        .last(without_duration(predicate))
        .filter(|_| sheet.marks.is_done)
    {
        let event = event(verb.before).filter(|event| !event.is_empty())?;
        sheet.change().awaited = Some(format!("{event}的时间"));
        owners(event, sheet)
            .into_iter()
            .for_each(|owner| sheet.about(owner, |sheet| sheet.end("时间", Vec::new())));
        sheet.is_about_thing = true;
        return sheet.file(Topic::Plans, SURE);
    }
    let moved = MOVES
        .find(predicate)
        .filter(|verb| after_date(words!("了 每").trim_start(verb.after)).is_some());
    let (before, when, after) = match moved {
        Some(verb) => {
            let when = words!("了 每").trim_start(verb.after);
            let after = after_date(when)?;
            (
                verb.before.split('从').next().unwrap_or_default(),
                &when[..when.len() - after.len()],
                after,
            )
        }
        None => date_of(predicate)?,
    };
    let link = words!("是 在 是在 为 定在 定于 订在 安排在 约在 排在 将于 将在 于 计划在 预计 计划 要在 定的是 约的是 约了").before(before.trim_end_matches('每'));
    let deed = words!("了 要 就 之前 前 正式 的").trim_start(after);
    let is_due =
        words!("截止 到期 交 提交 上线 发布 举行 举办 开始 出发 起飞 开 交付 召开 发售 上市 完工 完成 开业 开工 结束").has(deed);
    let event = event(link.unwrap_or(before))?;
    let is_named = EVENTS.ends(event)
        || link.is_some()
            && !words!("生 纪念").is_in(before)
            && when.contains('月')
            && length(event) > 1
        || words!("时间 日期 日子 日").is_in(before)
        || link.is_some() && words!("定 安排 约").is_in(before);
    if event.is_empty()
        || !is_due && moved.is_none() && !(is_named && deed.is_empty())
        || words!("生日 纪念日").is_in(before)
    {
        return None;
    }
    let event = if deed == "结束" { &format!("{event}结束") } else { event };
    fix(event, when, moved.is_some(), sheet);
    if words!("上线 发布 发售 上市 开业 交付 出发 完工").has(deed) {
        fix(&format!("{event}{deed}"), when, moved.is_some(), sheet);
    }
    sheet.file(Topic::Plans, SURE)
}

pub fn fix(event: &str, when: &str, is_moved: bool, sheet: &mut Sheet) {
    let is_past = sheet.marks.time == Time::Past;
    sheet.marks.time = Time::Unmarked;
    sheet.marks.is_changed = is_moved;
    sheet.is_about_thing = true;
    // A day and an hour each have one value, and neither contradicts the other.
    let hour = words!("早上 上午 中午 下午 傍晚 晚上").find(when).map(|found| found.before.len());
    let is_hour = |text: &str| {
        text.contains(['点', ':']) && !text.contains(['月', '周', '号', '日', '期', '天', '-'])
    };
    let (day, hour) = when.split_at(hour.unwrap_or(if is_hour(when) { 0 } else { when.len() }));
    for owner in owners(event, sheet) {
        sheet.about(owner, |sheet| {
            for (attribute, value) in
                [("日期", day), ("钟点", hour)].into_iter().filter(|(_, value)| !value.is_empty())
            {
                sheet.set(attribute, [plain(value), vec![marker("时间")]].concat());
            }
        });
    }
    if is_moved && !is_past {
        sheet.end("计划", plain(deed(event)));
        sheet.end("定时", plain(deed(event)));
    }
}

pub fn cancel(named: &str, sheet: &mut Sheet) {
    let event = event(named).unwrap_or(named);
    sheet.marks.time = Time::Unmarked;
    owners(event, sheet).into_iter().for_each(|owner| sheet.end_owner(owner));
    let goal = words!("之行 行程 旅行 旅游 的").trim_end(words!("去 参加").trim_start(event));
    sheet.end("计划", plain(deed(if goal.is_empty() { event } else { goal })));
    sheet.end("定时", plain(deed(event)));
    sheet.add("取消", noun(event));
}

/// The words that a plan to take part in `event` has.
fn deed(event: &str) -> &str {
    match event {
        "婚礼" | "婚期" => "婚",
        _ => words!("课 预约 的").before(event).filter(|deed| length(deed) > 1).unwrap_or(event),
    }
}

/// The name of an event, without the words around it.
pub fn event(named: &str) -> Option<&str> {
    let named = words!("的 把 那个 这个 这次 下次 和 跟").trim_start(without_adverbs(named));
    let named = words!("的 时间 日期 日子 被 给").trim_end(named);
    let named = after_date(named).and_then(|rest| rest.strip_prefix('的')).unwrap_or(named);
    (length(named) <= 20 && !words!("想 觉得 打算 是 了 我").is_in(named)).then_some(named)
}

/// An event is known by its last word, which the others narrow. A deadline is also known by its task.
fn owners(event: &str, sheet: &Sheet) -> Vec<Owner> {
    let due =
        words!("截止 截止日 截止期限 deadline ddl 提交 交稿 到期 期限 最后期限").before(event);
    let task = due.map(|task| task.trim_end_matches('的'));
    let whose = sheet.owner.noun.or(sheet.owner.name).unwrap_or(Term::new("事"));
    let owner = |name: &str, head: Option<&str>| {
        let same =
            words!("婚礼 婚期 结婚|发布 上线|航班 飞机 机票|旅行 旅游 行程|会议 开会").last(name);
        let at = name.char_indices().rev().nth(1).map_or(0, |(at, _)| at);
        let (rest, last) = same.map_or(name.split_at(at), |same| (same.before, same.group));
        let (rest, last) = head.map_or((rest, last), |head| (name, head));
        Owner {
            noun: Some(whose.and(Term::new(last))),
            qualifiers: plain(rest).into_iter().collect(),
            name: None,
        }
    };
    match task {
        Some("") => vec![owner("", Some("截止"))],
        Some(task) => vec![owner(task, Some("截止")), owner(task, None)],
        None => vec![owner(event, None)],
    }
}
