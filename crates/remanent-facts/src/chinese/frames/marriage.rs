//! Being single, together or married.

use crate::Topic;
use crate::chinese::numbers::{uncounted, without_duration};
use crate::chinese::sheet::{SURE, Sheet};
use crate::chinese::subject::relative;
use crate::chinese::terms::{marker, plain};
use crate::chinese::words::words;
use crate::claim::Owner;

pub fn status(predicate: &str, companion: &str, sheet: &mut Sheet) -> Option<()> {
    let said = words!("是 个 处于 恢复 又").trim_start(without_duration(predicate));
    let said = if said == "分" && !companion.is_empty() { "分手" } else { said };
    let found = words!(
        "单身 单着 单身狗 没有对象 没对象 没有女朋友 没有男朋友 没女朋友 没男朋友 母胎单身|未婚 没结婚 没有结婚|分手 分了手 失恋 被甩 分开|\
         离婚 离了婚 离异|恋爱 谈恋爱 在谈恋爱 脱单 在一起 交往 在交往 异地恋 复合|订婚 订了婚 求婚 向我求婚 跟我求婚|\
         结婚 结了婚 已婚 领证 领了证 领了结婚证 成家 再婚 嫁给 娶了 办了婚礼 登记结婚"
    )
    .first(said)?;
    let spouse = if words!("嫁给 娶了").has(found.word) { uncounted(found.after) } else { "" };
    if spouse.is_empty() && !words!("状态 的 中 成功 人士 了").trim_start(found.after).is_empty()
    {
        return None;
    }
    let is_with_speaker = found.word.contains('我')
        || companion == "我"
        || sheet.subject.relation.is_some_and(|r| r.ends_with("朋友") && r != "朋友");
    let partner = relative(companion).map(|(partner, _)| partner);
    let is_other_company = partner
        .as_ref()
        .and_then(|p| p.relation)
        .is_some_and(|r| !crate::chinese::lexicon::people::PARTNERS.has(r));
    if words!("在一起 分开").has(found.word) && is_other_company {
        return None;
    }
    let owner = if is_with_speaker { Owner::default() } else { sheet.owner.clone() };
    let is_parted = matches!(found.group, "分手" | "离婚");
    sheet.marks.is_changed |= sheet.marks.is_done;
    let write = |sheet: &mut Sheet| {
        let mut value = vec![marker(found.group)];
        match found.group {
            "分手" | "离婚" => value.push(marker("单身")),
            "单身" | "恋爱" | "订婚" => value.push(marker("未婚")),
            _ => {}
        }
        // Whoever has parted is single, and whoever is single may be unmarried.
        if is_parted {
            value.push(marker("未婚"));
        }
        // Couples who marry are still together.
        if found.word == "在一起" && predicate != said {
            sheet.add("婚姻", value);
        } else {
            sheet.set("婚姻", value);
        }
        if is_parted || found.group == "单身" {
            sheet.end_all(if is_parted { &["伴侣", "婚姻"] } else { &["伴侣"] });
            for partner in ["女朋友", "男朋友", "老婆", "老公"] {
                sheet.end("同住", plain(partner));
            }
        } else if found.group == "订婚" {
            sheet.end("伴侣", vec![marker("无名"), marker("未婚")]);
        } else if found.group == "结婚" && sheet.is_change() {
            sheet.end("婚姻", vec![marker("未婚")]);
            sheet.end("伴侣", vec![marker("未婚")]);
        }
        if !companion.is_empty() || !spouse.is_empty() {
            sheet.add("同伴", [plain(companion), plain(spouse)].concat());
        }
    };
    if is_with_speaker {
        sheet.about(owner, write)
    } else {
        write(sheet)
    }
    sheet.file(Topic::People, SURE)
}
