//! Allergies, ailments and diet.

use super::activity::DOES;
use super::tools::without_adverbs;
use crate::Topic;
use crate::chinese::lexicon::things::AILMENTS;
use crate::chinese::numbers::without_duration;
use crate::chinese::script::length;
use crate::chinese::sheet::{SURE, Sheet};
use crate::chinese::terms::{noun, plain};
use crate::chinese::words::words;

pub fn allergy(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let (before, after) = predicate.split_once("过敏")?;
    let is_cured = words!("好 治好 消失").is_in(after);
    if !is_cured && !words!("症 反应 的 史 很严重").trim_start(after).is_empty() {
        return None;
    }
    let negation = words!("不 不再 没有 不会");
    let is_denied = is_cured || negation.starts(before) || negation.ends(before);
    let cause =
        words!("对 有 吃 喝 一吃 是 查出 的 严重的").trim_start(negation.trim_start(before));
    let cause = without_adverbs(
        words!("严重 让我 使我 会 有 轻微 重度").trim_end(negation.trim_end(cause)),
    );
    sheet.marks.is_changed = true;
    sheet.add_or_deny(is_denied, "过敏", noun(cause));
    sheet.file(Topic::Health, SURE)
}

pub fn condition(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let predicate = without_duration(predicate);
    diet(predicate, sheet).or_else(|| ailment(predicate, sheet))
}

fn diet(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let negated = words!("不 不再 不是 不再是 放弃").after(predicate);
    let said = words!("在 是 个 一个 一名 改 成了 成为 了 吃 严格的")
        .trim_start(negated.unwrap_or(predicate));
    let diet = words!(
        "素 素食 素食者 素食主义 素食主义者 素的|纯素 全素 纯素食 纯素食者 纯素食主义者 纯素主义者"
    )
    .whole(said)?;
    if negated.is_some() {
        sheet.add(DOES, noun("肉"));
    } else {
        sheet.deny(DOES, noun("肉"));
        if diet.group == "纯素" {
            sheet.add("纯素", Vec::new());
        }
    }
    sheet.file(Topic::Food, SURE)
}

fn ailment(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    if words!("怀孕 怀上 怀了 有身孕").starts(predicate) {
        sheet.change().add("怀孕", Vec::new());
        sheet.set("孕期", plain(predicate));
        return sheet.file(Topic::Health, SURE);
    }
    let is_birth = predicate == "生"
        || predicate.starts_with('生')
            && words!("完 孩子 娃 男孩 女孩 二胎 双胞胎").ends(predicate);
    if is_birth && sheet.marks.is_done {
        sheet.change().add("生", plain(predicate));
        sheet.end_all(&["怀孕"]);
        return sheet.file(Topic::People, SURE);
    }
    if let Some(fear) = words!("恐高 恐高症").last(predicate) {
        sheet.add_or_deny(fear.before.contains(['不', '没']), "怕", noun("高"));
        return sheet.file(Topic::Health, SURE);
    }
    let cured =
        words!("好 治好 痊愈 康复 恢复正常 好多").before(predicate).filter(|_| sheet.marks.is_done);
    let verb = words!(
        "有 患有 患 患上 得 得了 查出 确诊 被诊断出 被诊断为 被确诊为 诊断出 是|没有 不再 不"
    )
    .first(predicate);
    let named = cured.map(without_adverbs).or(verb.map(|verb| verb.after)).unwrap_or(predicate);
    let name = words!("了 的 对 有 严重的 轻度 轻微的 点")
        .trim_start(words!("患者 很严重").trim_end(named));
    let is_ailment = AILMENTS.ends(name)
        && !words!("药 手术 血压 血糖 胰岛素 住院 有病 生病 毛病").ends(name)
        || words!("高血压 低血压 低血糖 高血糖").ends(name);
    if !is_ailment || length(name) > 8 || name == "病" {
        return None;
    }
    sheet.change().add_or_deny(
        cured.is_some() || verb.is_some_and(|verb| verb.group == "没有"),
        "病",
        plain(words!("症 受").trim_end(name)),
    );
    sheet.file(Topic::Health, SURE)
}
