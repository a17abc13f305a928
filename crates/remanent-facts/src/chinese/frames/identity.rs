//! Name, age, origin, size, and what else someone is.

use crate::Topic;
use crate::chinese::lexicon::people::{RELATIONS, is_name};
use crate::chinese::lexicon::places::{has_place, levels};
use crate::chinese::marks::Time;
use crate::chinese::mood::is_passing;
use crate::chinese::numbers::{after_date, counted, number};
use crate::chinese::script::length;
use crate::chinese::sheet::{DOUBTFUL, LIKELY, SURE, Sheet};
use crate::chinese::terms::{noun, plain};
use crate::chinese::words::words;
use crate::claim::Term;

pub fn name(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let verb = words!("叫 名叫 叫做|改名叫 改名为 改名成 改叫 改名|姓").first(predicate);
    let plain_name = || {
        predicate
            .strip_prefix('是')
            .filter(|name| is_name(name) && !name.ends_with(['人', '的', '师', '生', '族']))
    };
    let (group, name) = verb.map(|v| (v.group, v.after)).or_else(|| Some(("叫", plain_name()?)))?;
    if length(name) > 6
        || words!("了 我 你 他 她 外卖 车 醒 个 名").starts(name)
        || !sheet.subject.is_speaker()
    {
        return None;
    }
    if name.is_empty() {
        sheet.change().end("名字", Vec::new());
        sheet.awaited = Some("名字".into());
    } else if group == "姓" || verb.is_none() && name.is_ascii() {
        sheet.set(if group == "姓" { "姓" } else { name }, plain(name));
    } else {
        // "我是高个子" has the shape of a name.
        sheet.is_guess = verb.is_none();
        sheet.set("名字", plain(name));
    }
    sheet.file(Topic::Identity, SURE)
}

pub fn age(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let (years, rest) = number(words!("满 年满 快 快满 是 有 过了 过完 过").trim_start(predicate))?;
    let is_bare = rest.is_empty()
        && (10.0..110.0).contains(&years)
        && (sheet.marks.is_done || sheet.marks.when == "今年");
    if !is_bare && !words!("岁 周岁 岁半 多岁 岁多 岁生日 个月大 岁的生日").has(rest.trim())
    {
        return None;
    }
    sheet.marks.is_changed |= matches!(sheet.marks.time, Time::Brief | Time::Recent);
    sheet.marks.when.clear();
    sheet.set("年龄", plain(&years.to_string()));
    sheet.file(Topic::Identity, SURE)
}

pub fn origin(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let said = predicate.strip_prefix('是').unwrap_or(predicate).trim_end_matches('的');
    let born = words!("出生于 出生在 生于 生在").after(said).or(words!("出生 生")
        .before(said)
        .filter(|born| {
            said.ends_with("出生")
                || said.len() < predicate.len()
                    && predicate.ends_with("生的")
                    && !born.ends_with(['学', '医'])
        })
        .map(|s| s.trim_start_matches('在')));
    if let Some(born) =
        born.filter(|born| after_date(born).is_some() || has_place(born) || born.ends_with('年'))
    {
        sheet.set(
            if has_place(born) {
                "出生地"
            } else if born.contains('年') {
                "出生"
            } else {
                "生日"
            },
            plain(born),
        );
    } else if let Some(day) =
        words!("生日 过生日 的生日").before(said).filter(|day| after_date(day) == Some(""))
    {
        sheet.set("生日", plain(day));
    } else if let Some(animal) = said.strip_prefix('属').filter(|animal| length(animal) == 1) {
        sheet.set("属相", plain(animal));
    } else if said.ends_with('座') && length(said) == 3 {
        sheet.set("星座", plain(said));
    } else if let Some(blood) = said.strip_suffix("型血") {
        sheet.set("血型", plain(blood));
    } else if let Some(place) = words!("长大").before(said).and_then(|s| s.strip_prefix('在')) {
        sheet.add("长大", plain(place));
    } else {
        let native = words!("人")
            .before(said)
            .or(predicate.strip_prefix('是').and(predicate.strip_suffix('的').and(Some(said))));
        let native = native.map(|place| words!("个 土生土长的 地道的").trim_start(place));
        let is_native = |place: &&str| has_place(place) && length(place) <= 5;
        return come_from(words!("来自 来自于").after(said).or(native.filter(is_native))?, sheet);
    }
    sheet.file(Topic::Identity, SURE)
}

pub fn come_from(place: &str, sheet: &mut Sheet) -> Option<()> {
    for (level, name) in levels(place.trim_end_matches('的')) {
        sheet.set(&format!("老家{level}"), plain(name));
    }
    sheet.file(Topic::Identity, SURE)
}

pub fn measure(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let verb = words!("瘦到 胖到 减到 减肥到 重|长到 高|赚 挣 月入|").first(predicate);
    let value = verb.map_or(predicate, |verb| verb.after.trim_start_matches('了'));
    let (_, unit) = number(value)?;
    let attribute = match verb.map(|verb| verb.group) {
        _ if words!("公斤 斤 kg").has(unit.trim()) => "体重",
        _ if words!("厘米 cm").has(unit.trim())
            || value.starts_with("一米")
            || value.starts_with("1米") =>
        {
            "身高"
        }
        Some("赚") => "工资",
        _ => return None,
    };
    sheet.marks.when.clear();
    sheet.set(attribute, if attribute == "工资" { plain(value) } else { size(value) });
    sheet.file(if attribute == "工资" { Topic::Work } else { Topic::Health }, SURE)
}

/// A height in centimetres or a weight in kilograms, however it is given.
pub fn size(value: &str) -> Vec<Term> {
    let Some((whole, unit)) = number(value) else { return plain(value) };
    let part = unit.strip_prefix('米').and_then(number);
    let size = match part {
        Some((tens, rest)) if tens < 10.0 => {
            whole * 100.0 + tens * 10.0 + number(rest).map_or(0.0, |ones| ones.0)
        }
        Some((part, _)) => whole * 100.0 + part,
        None if whole < 2.5 && unit.starts_with(['米', 'm']) => (whole * 100.0).round(),
        None if unit.starts_with('斤') => whole / 2.0,
        None => whole,
    };
    plain(&size.to_string())
}

/// "是左撇子", "是两个孩子的妈妈": any number of these hold at once.
pub fn role(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let verb = words!("是 算是 属于 成了 成为|不是 不再是 不算").first(predicate)?;
    let counted = counted(verb.after).filter(|(count, _)| *count == 1.0);
    let role = counted.map_or(verb.after, |(_, role)| role);
    if length(role) < 2
        || is_passing(role) && !role.ends_with("的人")
        || words!("坐 骑 开车 走路 在 为 因为 从 不是 用 跟 和 被 真").starts(role)
    {
        return None;
    }
    if let Some(liked) =
        words!("迷 爱好者 的粉丝 粉丝 粉 奴 球迷 歌迷 影迷 控 发烧友 的球迷 的忠实粉丝")
            .before(role)
    {
        return super::tastes::like(liked, verb.group == "不是", sheet);
    }
    if verb.group == "不是" {
        sheet.end("职业", plain(words!("师 员").trim_end(role)));
    }
    if let Some(club) =
        words!("的会员 会员 的成员 成员 的一员 的用户").before(role).filter(|_| verb.group == "是")
    {
        sheet.depend_on(club);
    }
    let role = words!("的人 的 人").before(role).filter(|r| length(r) > 1).unwrap_or(role);
    sheet.add_or_deny(
        verb.group == "不是",
        "是",
        noun(words!("比较 很 非常 特别 有点").trim_start(role)),
    );
    if verb.word == "不再是" || verb.group == "不是" && sheet.marks.is_done {
        return sheet.file(Topic::Identity, SURE - 1.0);
    }
    let is_kind =
        counted.is_some() || RELATIONS.ends(role) || length(role) <= 5 && verb.group == "是";
    sheet.file(Topic::Identity, if is_kind { LIKELY - 0.6 } else { DOUBTFUL })
}
