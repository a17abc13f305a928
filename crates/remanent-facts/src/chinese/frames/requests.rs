//! How someone wants to be answered and addressed from now on.

use crate::Topic;
use crate::chinese::script::length;
use crate::chinese::sheet::{SURE, Sheet};
use crate::chinese::terms::plain;
use crate::chinese::words::words;

pub fn standing(text: &str, sheet: &mut Sheet) -> Option<()> {
    if let Some(call) = words!("叫我 喊我 称呼我 称我为 管我叫").find(text) {
        let lead =
            words!("你 请 以后 可以 就 也 都 直接 大家 朋友们 朋友 他们 还是 改 今后 现在 同事|")
                .trim_start(call.before);
        let name = words!("就行 就好 就可以 即可 好了 吧 了 啦 哦").trim_end(call.after);
        let is_refused = words!("别 不要 别再 不要再").has(lead);
        if (lead.is_empty() || is_refused)
            && (1..=4).contains(&length(name))
            && !words!("起 去 来 一 什么").starts(name)
        {
            if is_refused {
                sheet.end("称呼", plain(name));
                sheet.deny("称呼", plain(name));
            } else {
                sheet.set("称呼", plain(name));
            }
            return sheet.file(Topic::Preferences, SURE);
        }
    }
    // "以后请用新邮箱…"
    if let Some(new) = words!("新邮箱 新号码 新手机号 新电话 新地址")
        .find(text)
        .filter(|new| new.before.contains(['请', '用']))
    {
        return super::attribute::assignment(&text[new.before.len()..], sheet);
    }
    let lasting = words!(
        "以后 今后 往后 每次 始终 一律 永远 总是 从现在起 从现在开始 默认 我希望你 我喜欢你 我更喜欢你 我不喜欢你 尽量"
    );
    let answers =
        words!("回答 回复 答案 解释 输出 代码 注释 交流 说话 称呼 推荐 格式 单位 表情 emoji 语气");
    let is_about_listener =
        text.contains(['你', '请', '别']) || text.contains("不要") || !text.starts_with('我');
    if !lasting.is_in(text)
        || !answers.is_in(text)
        || !is_about_listener
        || words!("谢谢 感谢 我会 这个 这次 能给").is_in(text)
    {
        return None;
    }
    let is_refused = words!("别 不要 不用 不喜欢").is_in(text);
    let manner = words!("中文 汉语|英语 英文|日语 日文|繁体|简体|简洁 简短 简单 精简 短一点|详细 具体 长一点 展开|正式|随意 轻松 口语").find(text);
    match manner.filter(|_| !is_refused) {
        Some(manner) => {
            let aspect = match manner.group {
                "简洁" | "详细" => "篇幅",
                "正式" | "随意" => "语气",
                "繁体" | "简体" => "字体",
                _ => "语言",
            };
            let of = words!("注释 代码 邮件 文档").find(text).map_or("回答", |of| of.word);
            sheet.set(&format!("{of}{aspect}"), plain(manner.group));
        }
        None => sheet.add("要求", plain(text)),
    }
    sheet.file(Topic::Preferences, SURE)
}
