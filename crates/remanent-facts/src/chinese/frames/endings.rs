//! Giving up, selling, cancelling and dying.

use super::activity::DOES;
use super::belongings::HAS;
use super::schedule;
use super::tastes::object;
use super::tools::without_adverbs;
use crate::Topic;
use crate::chinese::lexicon::people::{PETS, is_name};
use crate::chinese::lexicon::places::is_place;
use crate::chinese::marks::Time;
use crate::chinese::numbers::{uncounted, without_duration};
use crate::chinese::script::length;
use crate::chinese::sheet::{DEPENDS, LIKELY, SURE, Sheet};
use crate::chinese::subject::Subject;
use crate::chinese::terms::{marker, noun, plain};
use crate::chinese::topic::of_taste;
use crate::chinese::words::words;
use crate::claim::Owner;

pub fn ending(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    death(predicate, sheet).or_else(|| parting(without_duration(predicate), sheet))
}

fn death(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let verb = words!("去世 过世 离世 病逝 不在人世 离开了我们 离开我们 去了汪星 去了喵星 回喵星 回汪星|死 走 没 不在|送人 送走 走丢 跑丢").last(predicate)?;
    let named = without_adverbs(verb.before.trim_end_matches("因病"));
    let subject = match named {
        "" => sheet.subject.clone(),
        _ if verb.group == "送人" => return None,
        _ if is_name(named)
            || verb.group == "去世"
            || !sheet.subject.is_speaker() && length(named) <= 3 && verb.word != "死" =>
        {
            Subject { name: Some(named.to_owned()), ..sheet.subject.clone() }
        }
        _ => return None,
    };
    // 走了 is also "left", so it is a death only of the old, of a pet, or on a given date.
    let is_old = subject.relation.is_some_and(|r| words!("爷爷 奶奶 外公 外婆").has(r));
    let is_dated = named != verb.before || sheet.marks.time == Time::Recent;
    let is_meant = verb.group != "死"
        || subject.is_pet()
        || is_old
        || verb.word == "死"
        || subject.relation.is_none() && is_dated;
    if subject.is_speaker() || !is_meant || !sheet.marks.is_done && verb.group != "去世" {
        return None;
    }
    if sheet.marks.time == Time::Past {
        sheet.marks.time = Time::Recent;
    }
    sheet.change();
    if verb.group != "死" || subject.relation.is_some() {
        sheet.end_owner(subject.owner());
    }
    let who = subject.name.as_deref().or(subject.relation).unwrap_or_default();
    sheet.about(Owner::default(), |sheet| {
        if !subject.qualifier.contains('的') {
            sheet.end("宠物", noun(who));
        }
        sheet.end("同住", plain(who));
        sheet.add("失去", noun(who));
    });
    sheet.is_about_thing = true;
    sheet.file(if subject.is_pet() { Topic::Pets } else { Topic::People }, SURE)
}

fn parting(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let verb = words!(
        "戒 戒掉 戒断|放弃 停 停用 停服 停掉 停止 退出 退 退掉 退订 注销 摘 摘掉 卸载 弃坑 告别 考完 看完 追完 读完 学完 写完 做完 结束 结课 完工|卖 卖掉 卖出 出掉 转让 转手 送人 送给 给我弟 给我妹 给我爸 给我妈 给别人 扔 扔掉 丢 被偷 报废 \
         关 关掉 关门 倒闭|取消 泡汤 黄 作废 不办 不去 去不成 不去了|还清 还完"
    )
    .all(predicate)
    .find(|verb| verb.before.is_empty() || verb.after.is_empty() || verb.before.starts_with('把') || verb.word == "送给")?;
    let is_done = sheet.marks.is_done || sheet.marks.is_changed || verb.group == "戒";
    if !is_done
        || words!("不 没 没有 想 要 外 买 难 开 有 无 相 早").ends(verb.before)
        || words!("休 指 车场 于 注 心 不").starts(verb.after)
    {
        return None;
    }
    let named = if verb.before.is_empty() { verb.after } else { without_adverbs(verb.before) };
    let named = words!("把 了 我的 的 我 那 这 旧 原来的 之前的 以前的 家里的").trim_start(named);
    let named = words!("给 我 被 的计划 计划 的习惯").trim_end(uncounted(named));
    // "郑州那套房" is a 房, and not the one elsewhere.
    let (described, head) =
        named.rsplit_once(['的', '那']).filter(|_| verb.group == "卖").unwrap_or(("", named));
    let place = described.trim_start_matches('在').trim_end_matches('的');
    let (place, named) = (if is_place(place) { place } else { "" }, uncounted(head));
    if named.is_empty() && sheet.object.is_empty()
        || length(named) > 12
        || words!("聊天 对话 今天 一天 作业").is_in(named)
        || words!("雨 雪 电 水 灯 门 人 脸 烧 机").has(named)
    {
        return None;
    }
    sheet.leans_back |= named.is_empty();
    let named = if named.is_empty() { sheet.object.clone() } else { named.to_owned() };
    let thing = object(words!("学 学习").after(&named).unwrap_or(&named));
    sheet.change();
    sheet.is_about_thing = !verb.before.is_empty() && !verb.before.starts_with('把');
    match verb.group {
        "戒" => sheet.deny(DOES, noun(thing)),
        "取消" => {
            schedule::cancel(&named, sheet);
            if let Some(service) = words!("订阅 会员 的订阅 的会员").before(&named) {
                sheet.end(DOES, noun(service));
                sheet.end(HAS, noun(service));
            }
        }
        group => {
            let kind = PETS.whole(thing).map_or(thing, |pet| pet.group);
            let kind =
                words!("会员 卡 账号").before(kind).filter(|k| length(k) > 1).unwrap_or(kind);
            sheet.end(HAS, [noun(kind), plain(place)].concat());
            sheet.end(DEPENDS, noun(kind.trim_end_matches('的')));
            if group == "放弃" {
                sheet.end(DOES, noun(kind));
                sheet.end("计划", plain(kind));
            }
            sheet.add("不再", [plain(kind), vec![marker(group)]].concat());
        }
    }
    let topic = match verb.group {
        "卖" | "还清" => Topic::Possessions,
        "取消" => Topic::Plans,
        _ => of_taste(&named),
    };
    sheet.file(
        topic,
        if verb.word.len() > 3 || words!("戒 卖").has(verb.word) { SURE - 1.0 } else { LIKELY },
    )
}
