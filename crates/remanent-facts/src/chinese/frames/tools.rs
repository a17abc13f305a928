//! What someone uses or drives, and switches between such things.

use super::activity::{DOES, routine};
use super::belongings::HAS;
use super::tastes::object;
use crate::Topic;
use crate::chinese::lexicon::things::PRODUCTS;
use crate::chinese::marks::Marks;
use crate::chinese::numbers::{uncounted, without_duration};
use crate::chinese::script::length;
use crate::chinese::sheet::{DOUBTFUL, LIKELY, SURE, Sheet};
use crate::chinese::terms::{marker, noun, plain};
use crate::chinese::words::words;

pub fn tool(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let predicate = without_duration(predicate);
    let verb = words!(
        "用 用的是 使用 使用的是 在用 在使用 采用|开 开的是 开着|改用 换用 改开 转用 换 换了 换成 换到 换回 改成 迁移到 迁到 切换到 \
         转到 转网到 携号转网到 转投 升级到 升级成 用上 提了 喜提"
    )
    .all(predicate)
    .find(|verb| !words!("不 没 费 作 信 有 应 实 好 常 离 公 展 打").ends(verb.before) && !words!("户 的 品 心 功 会 始 发 学 起来 下来 挺 很 了一 完 不").starts(verb.after))?;
    let (holder, former) = match words!("从 把 由").find(verb.before) {
        Some(from) => (from.before, from.after),
        None => (verb.before, ""),
    };
    let holder = without_adverbs(holder.trim_start_matches('的'));
    let holder = holder.trim_end_matches('上');
    let (thing, purpose) = split_purpose(uncounted(verb.after.trim().trim_start_matches('了')));
    let kind = [holder, former, thing]
        .into_iter()
        .find_map(|text| PRODUCTS.whole(text).filter(|p| p.word == p.group))
        .or(PRODUCTS.last(thing))
        .or(PRODUCTS.find(thing));
    let is_driven = verb.word.contains(['开', '提']);
    let is_vehicle = verb.after.trim_start_matches(['一', '了']).starts_with('辆');
    let kind = kind.map(|kind| kind.group).or(is_vehicle.then_some("车"));
    let kind = if is_driven && kind == Some("手机") { Some("车") } else { kind };
    let is_switch = verb.group == "改用";
    let is_plain_use = verb.word.contains('用')
        || !former.is_empty() && verb.before.starts_with('从')
        || thing.is_ascii() && holder.is_empty() && former.is_ascii();
    if thing.is_empty()
        || thing.starts_with('着')
        || length(holder) > 8
        || kind.is_none() && !is_plain_use
        || is_driven && (kind != Some("车") || thing == "车")
    {
        return None;
    }
    // "用python写一个函数" is a request.
    if words!("一个 一下 一段 一篇 一份 一首").is_in(purpose) && !sheet.marks.is_done {
        return None;
    }
    sheet.marks.is_changed |= is_switch;
    if is_switch && !holder.is_empty() {
        sheet.end(&holder.replace('的', ""), Vec::new());
    }
    sheet.is_about_thing = !holder.is_empty();
    let bare = thing.trim_start_matches('新');
    if let Some(kind) = PRODUCTS.whole(bare).filter(|kind| is_switch && kind.word == kind.group) {
        sheet.end(kind.group, Vec::new());
        sheet.add("换", noun(kind.group));
        sheet.awaited = Some(kind.group.into());
        return sheet.file(Topic::Possessions, SURE);
    }
    if !former.is_empty() {
        sheet.end(DOES, noun(object(former)));
        sheet.end(HAS, noun(former));
    }
    let is_kind = |text: &str| PRODUCTS.whole(text).is_some_and(|p| Some(p.group) == kind);
    let scope = format!("{}{purpose}", if is_kind(holder) { "" } else { holder });
    match kind {
        Some(kind) if scope.is_empty() => own(kind, thing, sheet),
        Some(kind) => {
            sheet.set(&format!("{scope}{kind}"), plain(thing));
            // The same thing may be named next with no word of what it is for.
            sheet.add(kind, [plain(thing), plain(&scope)].concat());
        }
        None => {}
    }
    let mut value = noun(thing);
    let used = format!("用{scope}{}", if scope.is_empty() { kind.unwrap_or_default() } else { "" });
    if kind.is_none() || !scope.is_empty() {
        value.push(marker(&used));
        sheet.depend_on(thing);
        sheet.add(DOES, value);
        if sheet.is_change() && (is_switch || !scope.is_empty()) {
            sheet.end(&used, Vec::new());
        }
    }
    let is_named = kind.is_some()
        || thing.is_ascii()
        || verb.word.len() > 3 && holder.is_empty()
        || routine(sheet);
    sheet.file(
        Topic::Possessions,
        if kind.is_some() {
            SURE - 1.0
        } else if is_named {
            LIKELY
        } else {
            DOUBTFUL
        },
    )
}

/// Says which one of a `kind` of product the owner has.
pub fn own(kind: &str, thing: &str, sheet: &mut Sheet) {
    let thing = uncounted(thing).trim_start_matches('新').trim_end_matches('的');
    let make =
        thing.strip_suffix(kind).filter(|make| !make.ends_with(['电', '油'])).unwrap_or(thing);
    let make = if make == "苹果" && kind == "手机" { "iphone" } else { make };
    if make.is_empty() {
        return sheet.add(HAS, noun(kind));
    }
    // People know several languages and frameworks.
    if words!("语言 框架").has(kind) && !sheet.is_change() {
        sheet.add(kind, plain(make));
    } else {
        sheet.set(kind, plain(make));
    }
    if sheet.is_change() {
        sheet.end(kind, Vec::new());
    }
    let has = if words!("车 手机 电脑 自行车 电动车 摩托车 相机 平板").has(kind) {
        HAS
    } else {
        DOES
    };
    sheet.add(has, [noun(make), noun(kind), vec![marker(DOES)]].concat());
}

/// Splits "notion记笔记" after the thing.
fn split_purpose(text: &str) -> (&str, &str) {
    let verb = words!("来 写 做 记 听 看 管理 开发 拍 画 剪 办公 上班 上下班 通勤 沟通 工作 编程")
        .all(text)
        .find(|verb| !verb.before.is_empty() && !verb.before.ends_with(['笔', '蔚']));
    verb.map_or((text, ""), |verb| {
        let purpose = text[verb.before.len()..].trim_start_matches('来');
        (verb.before.trim(), if words!("上班 上下班 通勤").has(purpose) { "" } else { purpose })
    })
}

/// "项目" from "项目现在已经".
pub fn without_adverbs(text: &str) -> &str {
    let mut ends = text.char_indices().map(|(at, _)| at);
    let end = ends.find(|&at| {
        let ends_word = words!("麻将 成都 首都 人才 日常 心得 发现 理想 主要")
            .all(text)
            .any(|word| word.before.len() + 3 == at);
        !ends_word && Marks::default().read(&text[at..]).is_empty()
    });
    text[..end.unwrap_or(text.len())].trim()
}
