//! Who someone's relatives, friends and pets are.

use super::belongings::HAS;
use crate::Topic;
use crate::chinese::lexicon::people::{PARTNERS, PETS, SOLE, is_job, is_name};
use crate::chinese::script::length;
use crate::chinese::sheet::{SURE, Sheet};
use crate::chinese::subject::{Subject, after_speaker, relative};
use crate::chinese::terms::{marker, noun, plain};
use crate::chinese::words::words;
use crate::claim::Owner;

/// "我妹妹叫小满", "我的导师是王教授".
pub fn naming(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let relation = sheet.subject.relation?;
    if words!("出生 降生 满月").has(predicate) && sheet.marks.is_done && !sheet.subject.is_pet()
    {
        let child = sheet.subject.clone();
        sheet.change().about(Owner::default(), |sheet| {
            bond(&child, "", sheet);
            sheet.end_all(&["怀孕"]);
        });
        return sheet.file(Topic::People, SURE);
    }
    let said = words!("的名字 名字 名").after(predicate).unwrap_or(predicate);
    let verb =
        words!("叫 叫做 就叫 取名 取名叫 起名叫 姓|是 就是|改名叫 改叫 改成 改名为 换成 变成")
            .first(said)?;
    let name = verb.after.trim_start_matches('了');
    let is_titled = name.char_indices().nth(1).is_some_and(|(at, _)| {
        is_job(&name[at..])
            && is_name(&name[..at].repeat(2))
            && is_name(&format!("{}某", &name[..at]))
    });
    let is_named = verb.group != "是"
        || said != predicate
        || (is_name(name) && !is_job(name) && !name.ends_with(['人', '的']) || is_titled)
            && !PETS.has(name);
    if !is_named
        || !(1..=7).contains(&length(name))
        || words!("我 了").starts(verb.after) && verb.group == "叫"
    {
        return None;
    }
    let subject = Subject { name: Some(name.to_owned()), ..sheet.subject.clone() };
    sheet.marks.is_changed |= verb.group == "改名叫";
    sheet.about(Owner::default(), |sheet| {
        if verb.group == "改名叫" && !SOLE.has(relation) {
            sheet.end("名字是", vec![marker(relation)]);
        }
        bond(&subject, "", sheet);
    });
    sheet.file(if subject.is_pet() { Topic::Pets } else { Topic::People }, SURE)
}

/// "小满是我妹妹".
pub fn inverse(text: &str, sheet: &mut Sheet) -> Option<()> {
    let (name, rest) = text.split_once('是')?;
    let owned = after_speaker(rest, "")?;
    let (mut subject, rest) = relative(words!("养的").after(owned).unwrap_or(owned))?;
    let name = name.trim();
    if !(2..=4).contains(&length(name))
        || rest.contains(char::is_alphanumeric)
        || name.contains(['我', '这', '那', '他', '她', '就', '不'])
    {
        return None;
    }
    subject.name = Some(name.to_owned());
    sheet.is_about_thing = true;
    sheet.about(Owner::default(), |sheet| bond(&subject, "", sheet));
    sheet.file(if subject.is_pet() { Topic::Pets } else { Topic::People }, SURE)
}

/// Says that the owner has `other`, whom `description` may describe.
pub fn bond(other: &Subject, description: &str, sheet: &mut Sheet) {
    let Some(relation) = other.relation else { return };
    let name = other.name.as_deref().unwrap_or_default();
    let mut value =
        [noun(relation), plain(&other.qualifier), plain(description), noun(name)].concat();
    if !name.is_empty() {
        value.extend([marker("名字是"), marker(relation)]);
    }
    if other.is_pet() {
        value.push(marker("宠物"));
    }
    if PARTNERS.has(relation) && other.qualifier.is_empty() {
        let is_married = words!("老婆 老公 爱人").has(relation);
        value.push(marker("伴侣"));
        value.extend(name.is_empty().then(|| marker("无名")));
        value.extend((!is_married).then(|| marker("未婚")));
        if sheet.marks.is_done || sheet.marks.is_changed || name.is_empty() {
            sheet.end("婚姻", vec![marker("单身")]);
        }
    }
    if !name.is_empty() && (SOLE.has(relation) || other.qualifier.contains("最好")) {
        sheet.set(&format!("{}{relation}", other.qualifier), plain(name));
    }
    sheet.add(HAS, value);
    if words!("儿子 女儿").has(relation) && !other.qualifier.contains('的') {
        sheet.add(HAS, [noun("孩子"), noun(relation), noun(name)].concat());
    }
    sheet.introduced = Some(other.clone());
}
