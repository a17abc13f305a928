//! Likes, dislikes and favourites.

use super::activity::DOES;
use crate::Topic;
use crate::chinese::marks::Time;
use crate::chinese::mood::is_anaphoric;
use crate::chinese::script::length;
use crate::chinese::sheet::{DOUBTFUL, SURE, Sheet};
use crate::chinese::terms::{marker, noun, plain};
use crate::chinese::topic::of_taste;
use crate::chinese::words::{Words, words};

/// Verbs that add nothing to their object: to like drinking tea is to like tea.
static LIGHT_VERBS: Words = Words::new(
    "吃 喝 玩 打 踢 弹 演奏 吹 拉 听 看 读 抽 吸 用 追 练 练习 穿 去 上 做 下 跳 碰 玩儿",
);

pub fn favourite(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let most = words!("最喜欢 最爱 最喜爱 最钟爱 最欣赏|最讨厌 最不喜欢|最常 最擅长 最支持")
        .find(predicate)?;
    let verb = words!("是 就是 变成 换成 改成 成了 变成了 换成了").find(most.after);
    let (kind, value) =
        match (words!("是我 是我现在 才是我 现在是我 成了我 就是我").before(most.before), verb)
        {
            (Some(value), _) => (most.after, value),
            (None, Some(verb)) => (verb.before, verb.after),
            (None, None) if most.after.starts_with('的') => {
                sheet.awaited = Some(format!("{}{}", most.group, kind_of(most.after, "")));
                sheet.add("最", plain(most.after));
                sheet.is_about_thing = true;
                return sheet.file(Topic::Preferences, DOUBTFUL);
            }
            (None, None) => {
                (LIGHT_VERBS.first(most.after).map_or("", |verb| verb.word), object(most.after))
            }
        };
    if value.is_empty() || is_anaphoric(value) || is_anaphoric(most.before) {
        return None;
    }
    let denied = words!("不 不再 已经不 已经不再").before(kind);
    let kind = denied.unwrap_or(kind);
    let kind = if kind.is_empty() && value.ends_with('色') { "的颜色" } else { kind };
    let kind = kind_of(
        super::tools::without_adverbs(kind),
        most.before.strip_suffix('我').filter(|k| !k.contains('是')).unwrap_or(""),
    );
    let attribute = format!("{}{kind}", most.group);
    if denied.is_some() {
        sheet.change().end(&attribute, plain(object(value)));
        sheet.awaited = Some(attribute);
        return sheet.file(of_taste(predicate), SURE);
    }
    if kind.is_empty() && !sheet.is_change() && most.group != "最常" {
        // With no kind named, it is only a strong liking.
        sheet.presume(&attribute, noun(value));
    } else {
        sheet.set(&attribute, plain(object(value)));
        if kind.is_empty() {
            sheet.end(&attribute, Vec::new());
        }
    }
    sheet.is_about_thing = !most.before.is_empty();
    if most.group == "最常" {
        return sheet.file(of_taste(predicate), SURE);
    }
    like(value, most.group == "最讨厌", sheet);
    sheet.file(of_taste(predicate), SURE)
}

/// "水果" from "吃的水果", with one name for each kind.
fn kind_of(described: &str, fronted: &str) -> String {
    let (verb, kind) = described.split_once('的').unwrap_or((described, ""));
    let kind = crate::chinese::numbers::uncounted(if kind.is_empty() {
        fronted.trim_end_matches(['里', '中'])
    } else {
        kind
    });
    let kind = if kind.is_empty() { verb } else { kind };
    let same = words!(
        "吃 食物 菜 美食 东西 一道菜|喝 饮料 饮品|电影 片子 影片|歌 歌曲|书 书籍|运动 体育运动|颜色 色|作家 作者|球队 队"
    );
    same.whole(kind).map_or(kind, |kind| kind.group).to_owned()
}

pub fn liking(predicate: &str, sheet: &mut Sheet) -> Option<()> {
    let verbs = words!(
        "喜欢 爱 喜爱 热爱 酷爱 钟爱 偏爱 偏好 痴迷 痴迷于 沉迷 沉迷于 热衷 热衷于 钟情于 倾向于 倾向 支持 享受 中意 离不开|爱上 迷上 喜欢上了|\
         讨厌 受不了 反感 厌恶 怕 害怕 厌倦 吃不惯 喝不惯 吃腻 喝腻 玩腻 听腻 看腻 恨"
    );
    let negated =
        words!("不 不太 不怎么 不是很 不再 不大 不那么 没那么 不是特别 不再那么").after(predicate);
    if let Some(verb) = verbs.first(negated.unwrap_or(predicate)) {
        if words!("好 人 情 的").starts(verb.after)
            && !words!("的是 好莱坞 人文").starts(verb.after)
        {
            return None;
        }
        let thing = words!("的是 了").trim_start(verb.after);
        sheet.marks.is_changed |= verb.group == "爱上" || sheet.marks.is_done;
        let is_worry = words!("支持 享受").has(verb.word) && length(thing) > 5
            || verb.word.contains('怕') && negated.is_none() && length(thing) > 3;
        if is_worry || thing.is_empty() && sheet.object.is_empty() {
            return None;
        }
        if verb.word.contains('怕') {
            sheet.add_or_deny(negated.is_some(), "怕", noun(thing));
            return sheet.file(Topic::Preferences, SURE - 1.0);
        }
        if sheet.marks.is_preferred && sheet.marks.time == Time::Now && negated.is_none() {
            // "现在更喜欢浅色模式" is in place of another 模式.
            let head = thing.char_indices().rev().nth(1).filter(|&(at, _)| at > 3);
            if let Some((at, _)) = head {
                sheet.end("喜欢", noun(&thing[at..]));
            }
        }
        return like(thing, negated.is_some() != (verb.group == "讨厌"), sheet);
    }
    let met = words!("看到 闻到 一看到 一闻到 一想到 想到 一提").after(predicate);
    if let Some(thing) =
        met.and_then(|met| words!("就烦 就想吐 就恶心 就反胃 就头疼 就腻").before(met))
    {
        return like(thing, true, sheet);
    }
    let about = predicate.strip_prefix('对')?;
    let feeling = words!("感兴趣 有兴趣 着迷 情有独钟 上瘾 产生了兴趣|不感兴趣 没兴趣 没有兴趣 没什么兴趣 失去兴趣 失去了兴趣 无感 提不起兴趣 不太感兴趣 不再感兴趣").last(about)?;
    like(super::tools::without_adverbs(feeling.before), feeling.group == "不感兴趣", sheet)
}

pub fn like(thing: &str, is_disliked: bool, sheet: &mut Sheet) -> Option<()> {
    let thing = if thing.is_empty() || LIGHT_VERBS.has(thing) {
        sheet.leans_back = true;
        sheet.object.clone()
    } else {
        thing.to_owned()
    };
    let liked = object(&thing);
    let mut value = noun(liked);
    // Watching a sport is not playing it.
    if thing.starts_with('看') && liked.ends_with('球') {
        value = noun(&format!("{liked}赛"));
    }
    value.push(marker("喜欢"));
    sheet.add_or_deny(is_disliked, DOES, value);
    let is_vague =
        is_anaphoric(&thing) || words!("自己 的感觉 聊天 一些").is_in(&thing) && length(&thing) < 8;
    let odds = if is_vague { DOUBTFUL } else { SURE - 1.0 };
    let topic = of_taste(&thing);
    sheet.object = thing;
    sheet.file(topic, odds)
}

/// The bare object of a verb phrase: "辣" from "吃辣的东西".
pub fn object(phrase: &str) -> &str {
    if phrase == "踢球" {
        return "足球";
    }
    let is_word = words!(
        "打扫 做饭 做菜 看书 读书 下厨 上班 上学 跳舞 跳绳 跳伞 拉面 拉丁 下午 下雨 上海 打折 打字 练字 追星 拉萨 上网 跳水 吃饭"
    );
    let phrase = if is_word.starts(phrase) {
        phrase
    } else {
        LIGHT_VERBS.after(phrase).filter(|p| !p.is_empty()).unwrap_or(phrase)
    };
    let bare =
        words!("的 东西 食物 口味 之类 什么的 等等 等 类 课 音乐 乐 电影 片 运动").trim_end(phrase);
    let is_whole = length(bare) < 2 && !words!("辣 甜 酸 咸 苦 烟 酒 肉 鱼 茶 猫 狗 糖").has(bare);
    if is_whole { phrase.trim_end_matches('的') } else { bare }
}
