//! Leaving a job or a place.

use super::activity::DOES;
use super::work::work;
use crate::Topic;
use crate::chinese::lexicon::things::ORGANISATIONS;
use crate::chinese::marks::Time;
use crate::chinese::script::length;
use crate::chinese::sheet::{DEPENDS, LIKELY, SURE, Sheet};
use crate::chinese::terms::plain;
use crate::chinese::words::words;

const EMPLOYMENT: [&str; 5] = ["办公方式", "单位", "单位类型", "职业", "工作地"];

pub fn leaving(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let is_dismissed = predicate.starts_with('被')
        && words!("裁员 裁掉 裁 开除 辞退 解雇 炒 炒鱿鱼 优化").ends(predicate);
    let is_over = words!("丢了工作 工作丢 工作没 提了离职 提离职 办了离职 提了辞职 的工作结束")
        .ends(predicate)
        || predicate == "不上班" && matches!(sheet.marks.time, Time::Now | Time::Unmarked);
    let predicate =
        if is_dismissed || is_over && sheet.marks.is_done { "辞职" } else { predicate };
    resignation(predicate, sheet).or_else(|| departure(predicate, sheet))
}

/// "离开格力了" ends whatever has that name, be it an employer, a school or a town.
fn departure(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let place = words!("不在 离开 不再在").after(predicate)?.trim_start_matches('了');
    let is_lasting = sheet.marks.is_done && sheet.marks.time != Time::Brief;
    if !is_lasting
        || !(2..=8).contains(&length(place))
        || words!("家 公司 办公室 线 乎 意").is_in(place)
    {
        return None;
    }
    sheet.change().add("离开", plain(place));
    for attribute in ["单位", "学校", "工作地", "城市", "省", "所在"] {
        sheet.end(attribute, plain(place));
    }
    sheet.file(Topic::Events, LIKELY)
}

fn resignation(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let verb = words!(
        "辞职 离职 辞了 辞掉 辞去 裸辞 被裁 被辞退 被开除 被炒 被优化 被解雇 被公司裁 不干了 离开|失业 待业 无业 下岗 没有工作 没工作|退休 退伍 退役|转正|\
         换工作 换了工作 换了份工作 换了一份工作 换了个工作 换了新工作 换了份新工作 换公司 换了公司 换了家公司 换单位 跳槽 找到工作 \
         找到新工作 找到了新工作 找到了工作 找了份新工作|转行 改行|升职 晋升 转岗|找工作"
    );
    let left = words!("不在 不再在").after(predicate).and_then(|p| {
        words!("工作 上班 干 做")
            .before(p)
            .or(ORGANISATIONS.ends(p).then_some(p).filter(|_| sheet.marks.is_done && p != "公司"))
    });
    let quit = words!("辞 不干").last(predicate).map(|quit| quit.before);
    let quit = quit
        .or(predicate.strip_prefix('辞').filter(|job| !words!("职 了 掉 去 退").starts(job)))
        .filter(|_| sheet.marks.is_done);
    let (group, from) = match (left, quit, verb.find(predicate)) {
        (Some(from), ..) => ("辞职", from),
        (_, Some(quit), _) => ("辞职", quit),
        (.., Some(found)) => {
            let is_own = found.before.is_empty()
                || words!("从 把 在 被").starts(found.before)
                || words!("工作 提前").ends(found.before);
            let is_other = found.word == "离开" && !ORGANISATIONS.ends(found.after);
            let has_goal =
                found.group != "辞职" && words!("到 去 做 当 成 为 进 了做").starts(found.after);
            if !is_own || is_other || has_goal || words!("金 信 的 后 前").starts(found.after)
            {
                return None;
            }
            if let Some(next) = words!("去 到 来 回").find(found.after) {
                let _ = work(&found.after[next.before.len()..], sheet.change());
            }
            let object = if words!("离开 辞了 辞掉 辞去").has(found.word) {
                found.after
            } else {
                ""
            };
            (found.group, if object.is_empty() { found.before } else { object })
        }
        _ => return None,
    };
    let from = words!("从 把 在 被 了 那家 那份 原来的 之前的 上一家 上家").trim_start(from);
    let from = words!("工作 公职 兼职 实习 职 的 那边 公司 提前 给 已经 我").trim_end(from);
    sheet.change();
    match group {
        "找工作" => {}
        "转正" => sheet.end("职业", plain("实习")),
        "转行" | "升职" => sheet.end_all(&["职业"]),
        "换工作" => sheet.end_all(&["单位", "单位类型", "待业"]),
        _ if from.is_empty() => sheet.end_all(&EMPLOYMENT),
        _ => {
            sheet.end("单位", plain(from));
            sheet.end(DEPENDS, plain(from));
        }
    }
    if predicate.contains("退伍") {
        sheet.end(DOES, plain("兵"));
    }
    let is_idle = matches!(group, "辞职" | "失业" | "找工作");
    sheet.add(if is_idle { "待业" } else { group }, [plain(group), plain(from)].concat());
    sheet.awaited = Some(if matches!(group, "转行" | "升职") { "职业" } else { "单位" }.into());
    sheet.file(Topic::Work, SURE)
}
