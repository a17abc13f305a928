//! "My X is V", for any X.

use super::tools::without_adverbs;
use super::values::{ATTRIBUTES, assign, key};
use crate::chinese::lexicon::people::{RELATIONS, SOLE, is_job, is_name};
use crate::chinese::lexicon::things::{EVENTS, PRODUCTS};
use crate::chinese::marks::Time;
use crate::chinese::mood::{is_anaphoric, is_passing};
use crate::chinese::numbers::{after_date, amount, number, uncounted};
use crate::chinese::script::length;
use crate::chinese::sheet::{DOUBTFUL, LIKELY, SURE, Sheet};
use crate::chinese::terms::noun;
use crate::chinese::topic::of_attribute;
use crate::chinese::words::words;

pub fn assignment(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    announcement(predicate, sheet)
        .or_else(|| inverse(predicate, sheet))
        .or_else(|| statement(predicate, sheet))
}

/// "爬山是我的爱好".
fn inverse(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let link = words!("是我的 是我 就是我的 是我最大的 是我现在的").find(predicate)?;
    let key = ATTRIBUTES.whole(link.after.trim_start_matches('新'))?;
    let value = without_adverbs(link.before);
    sheet.is_about_thing = true;
    (!value.is_empty() && !is_anaphoric(value)).then(|| assign(key.group, value, sheet))?
}

/// "我换邮箱了", "邮箱换了", "涨工资了".
fn announcement(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let verb = words!("换 改 涨 变 更换 更新");
    let named = verb
        .after(predicate)
        .filter(|rest| !rest.starts_with(['成', '为', '到']))
        .or(verb.before(predicate).map(without_adverbs));
    let named = named.or(predicate
        .split_once("换了")
        .map(|(_, named)| named)
        .filter(|named| RELATIONS.ends(named)));
    let named = named.filter(|_| sheet.marks.is_done)?;
    let named = words!("新 的 把").trim_start(uncounted(named.trim_start_matches('了')));
    let key = match RELATIONS.whole(named) {
        Some(relation) => {
            sheet.subject.relation.map_or(String::new(), |whose| format!("{whose}的"))
                + relation.group
        }
        None if named.is_empty() => sheet.subject.relation?.to_owned(),
        None => key(named),
    };
    let is_known = ATTRIBUTES.has(&key) || SOLE.ends(&key) || PRODUCTS.has(&key);
    if !is_known
        && (!(2..=6).contains(&length(named))
            || !predicate.contains('换') && !predicate.ends_with(['改', '变']))
    {
        return None;
    }
    let owner = if named.is_empty() || RELATIONS.has(named) {
        Default::default()
    } else {
        sheet.owner.clone()
    };
    sheet.change().about(owner, |sheet| {
        sheet.end(&format!("{key}地点"), Vec::new());
        sheet.end(if key == "职业" { "单位" } else { &key }, Vec::new());
        sheet.add("换", noun(&key));
    });
    sheet.file(of_attribute(&key), if is_known { SURE } else { DOUBTFUL });
    sheet.awaited = Some(key);
    Some(())
}

/// The value that follows an announcement: "现在在字节", "新的是…".
pub fn awaited(key: &str, predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let link = words!("是 在 叫 跟 跟着 用 用的是 换成 改成 改到 改为 到 去 新的是 新的叫 新家在 新公司是 新东家是 新单位是 定在 涨到 学 做").after(predicate);
    let value = link.unwrap_or(predicate).trim_start_matches('了');
    let is_bare_value = value.starts_with(|c: char| c.is_ascii_alphanumeric())
        || number(value).is_some()
        || PRODUCTS.starts(value);
    let is_timed = key.ends_with("的时间");
    let has_verb = words!("上班 工作 做 当 教 住 家 休息 找 读 旅 学").is_in(value)
        && !value.starts_with("一家");
    let is_value = match key {
        _ if is_timed => after_date(value).is_some(),
        "单位" | "住址" => {
            link.is_some()
                && !has_verb
                && !is_job(value)
                && !predicate.starts_with(['学', '做', '用', '跟'])
        }
        _ => {
            link.is_some() && !predicate.starts_with(['去', '在'])
                || is_bare_value
                || is_name(value)
        }
    };
    if value.is_empty() || !is_value || is_passing(value) {
        return None;
    }
    sheet.leans_back = true;
    sheet.marks.time = Time::Unmarked;
    assign(key, value, sheet.change())?;
    sheet.odds = SURE;
    Some(())
}

fn statement(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let links = words!(
        "是 就是 为 叫 叫做 ： :|在 是在 位于 放在 停在|改成 改为 换成 变成 更新为 变更为 更改为 修改为 更换为 调为 调整为 涨到 降到 增加到 提高到 减到 升到 加到 调到 砍到 \
         减少到 调整到 提到 扩到 扩大到 增至 增长到 缩减到 降至 涨至 掉到 变为 变成了 升级到 升级为|有 只有 共有|搬到 转到 换到 挪到 改到 改在 搬去 迁到"
    );
    let is_link = |before: &str, word: &str| {
        let starts_of_words = match word {
            "是" | "就是" => "其别但可总真于要不而老",
            "在" | "是在" => "现正实存所不",
            "为" => "因认以作成行华",
            "有" => "没所还",
            _ => "",
        };
        !before.is_empty() && !before.ends_with(|c| starts_of_words.contains(c))
    };
    let bare = predicate.trim_start_matches(['的', '新']);
    let known = ATTRIBUTES.first(bare).filter(|key| {
        amount(words!("有 大概 每月 每个月 一个月").trim_start(key.after))
            .is_some_and(|(before, ..)| before.is_empty())
            || key.after.trim_start().starts_with(|c: char| c.is_ascii_alphanumeric())
            || after_date(key.after).is_some_and(str::is_empty)
            || matches!(key.group, "老家" | "学历")
                && !links.is_in(key.after)
                && !key.after.is_empty()
    });
    let (named, link, value) = match (
        known,
        links
            .all(predicate)
            .filter(|link| is_link(link.before, link.word))
            .min_by_key(|link| link.group == "有"),
    ) {
        (Some(key), _) => {
            (key.word, "是", words!("有 大概 每月 每个月 一个月").trim_start(key.after))
        }
        (None, Some(link)) => (link.before, link.group, link.after),
        (None, None) => return None,
    };
    // "团队有八个人" gives a size, and "团队有问题" nothing.
    if link == "有"
        && amount(value).is_none_or(|(before, _, after)| !before.is_empty() || length(after) > 2)
    {
        return None;
    }
    let is_owned = named.starts_with('的');
    let named = named.split('从').next().unwrap_or_default();
    let is_former = words!("以前 之前 原来 旧 老的 上一 曾经 第一").is_in(named);
    let is_new = words!("新 的新").starts(predicate) || link == "改成" || link == "搬到";
    let named =
        words!("的 把 新 现在的 目前的 家里的 家里 用的").trim_start(without_adverbs(named));
    // "不是A，是B" and "是B不是A" both give B.
    let value = words!("了 在 :")
        .trim_start(value.trim())
        .split("不是")
        .next()
        .unwrap_or_default()
        .trim_end_matches('而');
    if named.is_empty()
        || value.is_empty()
        || length(named) > 20
        || is_anaphoric(named) && !named.contains('的')
    {
        return None;
    }
    if words!("真的 真 很 太 挺 非常 有点 特别 比较").starts(value) && length(value) <= 6
    {
        return None;
    }
    let mut key = key(named);
    let is_known = ATTRIBUTES.has(&key) || PRODUCTS.has(&key);
    let is_place = matches!(link, "在" | "搬到")
        && !words!("住址 老家 工作地 生日 收货地址").has(&key)
        && !key.ends_with("地点");
    let is_talk = is_passing(named)
        || words!("重要 关键 原因 重点 结果 意义 感觉 唯一 最 一切 生活 人生 答案 事实")
            .is_in(named);
    let has_verb =
        words!("了 很 不 会 能 要 喜欢 有 就 也 都 得").is_in(named) && !EVENTS.is_in(named);
    if !is_known
        && (is_talk
            || has_verb
            || words!("刚 手里 过的 去的 参观的 说的 问的 看的 效果").is_in(named))
        || is_anaphoric(value) && length(value) < 5
    {
        return None;
    }
    sheet.marks.is_changed |= is_new;
    if is_former {
        sheet.marks.time = Time::Past;
    }
    if is_place {
        if link == "搬到" {
            sheet.end(&key, Vec::new());
        }
        key = if key == "单位" || key == "职业" {
            "工作地".into()
        } else {
            format!("{}地点", key)
        };
    }
    if key == "单位" && amount(value).is_some_and(|(before, ..)| before.is_empty()) {
        key = "单位规模".into();
    }
    sheet.is_about_thing = true;
    assign(&key, value, sheet)?;
    let is_exact = value.contains(|c: char| c.is_ascii_alphanumeric())
        || amount(value).is_some()
        || after_date(value).is_some();
    let is_detail = words!("地点 地址 主题 规模 内容 名字 名称 负责人 密码 预算 时间 编号 号")
        .ends(named)
        && length(named) > 3;
    sheet.odds = match () {
        () if is_known || is_new && is_exact => SURE,
        () if is_owned && !is_place
            || is_detail
            || is_exact
                && length(named) <= 10
                && (!named.contains('的') || EVENTS.is_in(named))
            || is_new
            || is_owned && length(value) <= 8 =>
        {
            LIKELY
        }
        () => DOUBTFUL,
    };
    Some(())
}
