//! Where someone lives.

use crate::Topic;
use crate::chinese::lexicon::places::{LEVELS, is_place, levels, split_place};
use crate::chinese::marks::Time;
use crate::chinese::numbers::without_duration;
use crate::chinese::sheet::{LIKELY, SURE, Sheet};
use crate::chinese::terms::plain;
use crate::chinese::words::words;

/// "我和父母住", "我一个人住".
pub fn company(predicate: &str, companion: &str, sheet: &mut Sheet) -> Option<()> {
    let verb =
        words!("住 住在一起 住一起 住一块 同住 同居 合租 合住 生活在一起|独居").whole(predicate)?;
    let alone = if verb.word == "合租" { "合租" } else { "独居" };
    sheet.set("同住", plain(if companion.is_empty() { alone } else { companion }));
    sheet.file(Topic::Home, SURE)
}

pub fn home(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let predicate = words!("家 全家 把家 人")
        .after(predicate)
        .filter(|p| p.starts_with(['搬', '住']))
        .unwrap_or(predicate);
    if let Some(place) =
        predicate.strip_prefix('搬').filter(|place| !split_place(place).0.is_empty())
    {
        return live(place, sheet.change());
    }
    moving(predicate, sheet).or_else(|| staying(predicate, sheet))
}

fn moving(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let verb = words!(
        "搬到 搬去 搬来 搬回 搬进 搬至 搬往 搬家到 搬家去 迁到 迁居 移居 移居到 移民 移民到 移民去 接到 接来 住到 住进 住回|\
         搬家 搬走 搬出 搬出来 搬离 搬了家 搬完家 搬新家 搬了新家 换了住处 不住 不住在 不再住在"
    )
    .find(predicate)?;
    if !verb.before.is_empty() && !words!("从 由 因 随 跟").starts(verb.before) {
        return None;
    }
    if verb.word.starts_with('接') && !verb.after.ends_with('住') {
        return None;
    }
    let place = words!("住 生活 定居 居住 去 来 了 工作 上班")
        .trim_end(verb.after.trim_start_matches('了'));
    sheet.change();
    if verb.group == "搬到" && !place.is_empty() {
        return live(place, sheet);
    }
    let left = words!("从").after(verb.before).unwrap_or(place);
    if verb.word.contains('出') {
        sheet.end("同住", Vec::new());
    }
    match levels(left).pop().filter(|_| !words!("自己 一个人 单独 和 跟").starts(left)) {
        Some((level, name)) => sheet.end(level, plain(name)),
        None if words!("自己 一个人 单独 和 跟").starts(left) || verb.word.contains('出') => {
            sheet.end_all(&["住处"])
        }
        None => sheet.end_all(&LEVELS),
    }
    sheet.add("搬家", plain(left));
    sheet.awaited = Some("住址".into());
    sheet.file(Topic::Home, SURE)
}

fn staying(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let before = words!(
        "住在 住 居住在 居住于 定居 定居在 定居于 生活在 家在 家就在 家是在 现居 常住 常住在 常驻 租住在 坐标 安家在"
    );
    if let Some(place) = before.after(predicate) {
        if words!("院 宿 址 的 得 着 处 房 起来 这 那").starts(place) {
            return None;
        }
        return live(without_duration(place.trim_start_matches(['过', '了'])), sheet);
    }
    let verb = words!("在 回 回到 来 来到 到 去").first(predicate)?;
    let stays = words!("住 居住 生活 定居 安家 安顿 租房 租了 落户").find(verb.after);
    if let Some(stay) = stays.filter(|stay| {
        !stay.before.is_empty() && !stay.after.starts_with(['院', '中', '的', '上', '里'])
    }) {
        sheet.marks.is_changed |= verb.word != "在" || words!("定居 安家 安顿").has(stay.word);
        return live(stay.before.trim_start_matches('了'), sheet);
    }
    // "我在北京" may be a visit, so it replaces no home.
    (verb.word == "在" && is_place(verb.after)).then_some(())?;
    sheet.add("所在", plain(verb.after));
    sheet.file(Topic::Home, LIKELY)
}

pub fn live(place: &str, sheet: &mut Sheet) -> Option<()> {
    let place = words!("这边 那边 这里 那里 一带 的").trim_end(place).replace("这个", "");
    let place = place.as_str();
    let levels = levels(place);
    let &(largest, _) = levels.first()?;
    if words!("酒店 宾馆 民宿 旅馆 青旅 医院 几天 一晚 两天").is_in(place) {
        (sheet.marks.time, sheet.marks.is_changed) = (Time::Brief, false);
    } else if sheet.marks.is_habit && !sheet.marks.when.is_empty() {
        // A weekend home is a second one.
        sheet.marks.is_added = true;
    }
    for &(level, name) in &levels {
        sheet.set(level, plain(name));
    }
    if sheet.is_change() {
        // A move within a city leaves the city true.
        let is_local = largest == "小区" || largest == "住处" && !place.contains('家');
        let others = LEVELS.iter().chain(&["所在"]).skip(if is_local { 2 } else { 0 });
        for other in others.filter(|other| levels.iter().all(|(level, _)| level != *other)) {
            sheet.end(other, Vec::new());
        }
    }
    sheet.file(Topic::Home, SURE)
}
