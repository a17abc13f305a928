//! What someone can do, and what they do not or no longer do.

use super::activity::{DOES, PURSUITS, routine};
use super::tastes::object;
use super::{schedule, tools};
use crate::Topic;
use crate::chinese::marks::Time;
use crate::chinese::mood::is_passing;
use crate::chinese::numbers::without_duration;
use crate::chinese::script::length;
use crate::chinese::sheet::{DEPENDS, DOUBTFUL, LIKELY, Sheet};
use crate::chinese::terms::{noun, plain};
use crate::chinese::topic::of_taste;
use crate::chinese::words::words;

pub fn skill(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let verb = words!(
        "会 会说 会讲 能说 学会 学会了 精通 擅长 熟悉 说 讲|不会 不会说 不会讲 不擅长 不太会 不懂"
    )
    .first(predicate)?;
    let skill = words!("说 讲 一点 一些 点 一点点 流利的").trim_start(verb.after);
    let is_language = words!("语 文 话").ends(skill)
        && length(skill) <= 8
        && length(skill) > 1
        && !words!("实话 的话 笑话 真话").ends(skill);
    // 会 is also "will".
    let is_craft = length(skill) <= 5
        && (of_taste(skill) != Topic::Preferences
            || words!("车 编程 代码 修 缝 织 滑 弹 吹 跳 唱 演奏 做菜").is_in(skill))
        && !is_passing(skill)
        && !words!("好好 学 看 听 去 在 把 更 多 一直 有 很 变 继续 按 用心 尽 坚持 记 告诉")
            .starts(skill);
    let is_skill = is_language
        || !words!("说 讲").has(verb.word)
            && (is_craft || verb.word.len() > 3 && !verb.word.ends_with('会'));
    if skill.is_empty() || !is_skill {
        return None;
    }
    sheet.marks.is_changed |= verb.word.starts_with("学会");
    sheet.add_or_deny(verb.group == "不会", "会", noun(object(skill)));
    sheet.file(if is_language { Topic::Identity } else { Topic::Interests }, LIKELY)
}

pub fn refusal(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    // "半年没喝酒了" is as good as having stopped.
    if let Some((span, deed)) = predicate.split_once('没')
        && words!("年 个月 个多月 年多 久").ends(span)
        && without_duration(span).is_empty()
        && words!("吃 喝 抽 碰 吸").starts(deed.trim_start_matches(['有', '再']))
    {
        return refusal(
            &format!("不再{}", deed.trim_start_matches(['有', '再']).replace('过', "")),
            sheet,
        );
    }
    // "跑不了步了"
    if let Some((verb, object)) = predicate.split_once("不了")
        && (length(verb), sheet.marks.is_done) == (1, true)
        && !object.is_empty()
        && PURSUITS.starts(&format!("{verb}{object}"))
    {
        return refusal(&format!("不能{verb}{object}"), sheet);
    }
    if let Some(unable) = words!("吃不了 吃不得|喝不了 喝不得").first(predicate) {
        let verb = unable.group.trim_end_matches(['不', '了']);
        return refusal(&format!("不能{verb}{}", unable.after), sheet);
    }
    let not = words!(
        "不 不再 从不 不能 不敢 不能再 不用再 不会再 没再 没有再 不怎么 很少 不太 不碰 不沾|不打算 不准备 不想 不想再"
    )
    .all(predicate)
    .find(|not| {
        not.before.is_empty()
            || sheet.marks.is_done && length(not.after) <= 2
            || words!("也 都").ends(not.before) && length(not.after) == 1
    })?;
    let fronted = words!("一点 一口 一滴 的 连").trim_start(tools::without_adverbs(not.before));
    let is_stop = sheet.marks.is_done || not.word.contains('再');
    if is_passing(not.after)
        || not.after.is_empty()
        || words!("是 了 行 好 对 够 太 过 用谢 客气 见 然 管 得 少 同 如").starts(not.after)
    {
        return None;
    }
    let mut deed = format!("{}{fronted}", not.after);
    if length(&deed) == 1 {
        if sheet.object.is_empty() {
            return None;
        }
        sheet.leans_back = true;
        deed = sheet.object.clone();
    }
    if not.group == "不打算" || is_stop && words!("去 参加 考 买 办").starts(&deed) {
        (is_stop && sheet.marks.time != Time::Brief).then_some(())?;
        schedule::cancel(&deed, sheet);
    }
    let deed = words!("在 再").trim_start(&deed);
    let thing = object(words!("学 学习 开").after(deed).filter(|d| !d.is_empty()).unwrap_or(deed));
    let when = if sheet.marks.is_habit || sheet.marks.time == Time::Unmarked {
        sheet.marks.when.as_str()
    } else {
        ""
    };
    let value = [noun(thing), plain(when)].concat();
    if is_stop && sheet.marks.time == Time::Recent {
        sheet.change();
    }
    if is_stop && !words!("吃 喝 去 看 买").starts(deed) {
        let noun_alone = deed.get(3..).filter(|rest| length(rest) > 1);
        sheet.end(DEPENDS, noun(noun_alone.unwrap_or(deed)));
    }
    if is_stop && words!("做 当 干").starts(deed) {
        sheet.end("职业", plain(words!("师 员").trim_end(words!("做 当 干").trim_start(deed))));
    }
    if words!("很少 不怎么 不太").has(not.word) && !is_stop {
        sheet.add("很少", value);
    } else {
        sheet.deny(DOES, value);
    }
    let is_habit = PURSUITS.starts(deed)
        || routine(sheet)
        || not.word == "从不"
        || words!("上 戴 用 看 穿 坐 开 熬夜").starts(deed);
    let is_lasting = is_habit && !words!("吃饭 玩 打扰 写 做").has(deed)
        || is_stop
            && length(deed) > 1
            && (sheet.marks.time == Time::Now
                || not.word == "不再"
                || not.group == "不打算"
                || deed.starts_with('去'));
    sheet.is_about_thing = !fronted.is_empty();
    sheet.file(of_taste(deed), if is_lasting { LIKELY + 1.0 } else { DOUBTFUL })
}
