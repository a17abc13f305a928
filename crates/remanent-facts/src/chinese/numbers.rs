//! Numbers, counts and times.

use super::words::{Words, words};

static MEASURES: Words = Words::new(
    "个 只 条 辆 台 部 套 名 位 家 所 间 张 把 架 本 门 份 款 双 块 匹 头 盆 缸 栋 座 对 群 种 些 场 件 副 支 窝",
);

static UNITS: Words = Words::new(
    "岁 次 遍 杯 包 根 瓶 碗 顿 片 粒 点 小时 个小时 个半小时 分钟 公里 千米 米 km 步 斤 公斤 kg 厘米 cm 元 块 \
     人 个人 天 页 节 楼 层 度 分 平 毫克 mg 升 毫升 码 趟 圈 个 名 % 年 个月 周 级 倍 组",
);

fn digit(c: char) -> Option<f64> {
    let c = match c {
        '两' => '二',
        '〇' => '零',
        c => c,
    };
    "零一二三四五六七八九".chars().position(|digit| digit == c).map(|value| value as f64)
}

/// The number that `text` starts with, and what follows: "32", "三十二", "一万二", "1.2万", "8k".
pub fn number(text: &str) -> Option<(f64, &str)> {
    let (mut total, mut pending, mut scale, mut rest) = (0.0, None::<f64>, 1.0, text);
    while let Some(c) = rest.chars().next() {
        let after = &rest[c.len_utf8()..];
        if c.is_ascii_digit() && rest.len() == text.len() {
            let end =
                rest.bytes().take(32).take_while(|b| b.is_ascii_digit() || *b == b'.').count();
            let digits = rest[..end].trim_end_matches('.');
            pending = Some(digits.parse().ok()?);
            rest = &rest[digits.len()..];
            continue;
        }
        let is_short_scale =
            pending.is_some() && !after.starts_with(|c: char| c.is_ascii_alphabetic());
        let next_scale = match c {
            '十' if pending.is_none_or(|ones| ones < 10.0) => 10.0,
            '百' if pending.is_some() => 100.0,
            '千' if pending.is_some() && !after.starts_with(['米', '克']) => 1e3,
            'k' if is_short_scale => 1e3,
            'w' if is_short_scale => 1e4,
            '万' if rest.len() < text.len() => 1e4,
            _ => 0.0,
        };
        if next_scale == 1e4 {
            total = (total + pending.take().unwrap_or(0.0)) * 1e4;
            scale = next_scale;
        } else if next_scale > 0.0 {
            total += pending.take().unwrap_or(1.0) * next_scale;
            scale = next_scale;
        } else if let Some(value) = digit(c).filter(|_| pending.is_none()) {
            if value == 0.0 && total > 0.0 {
                scale = 1.0;
            } else {
                pending = Some(value);
            }
        } else {
            break;
        }
        rest = after;
    }
    // The last digit of "一万二" counts thousands.
    let last = pending.unwrap_or(0.0) * (scale / 10.0_f64).max(1.0);
    (rest.len() < text.len()).then_some((total + last, rest))
}

/// Splits "两只猫" into its count and its noun. "只猫" is one cat, and "几只猫" has a count of 0.
pub fn counted(text: &str) -> Option<(f64, &str)> {
    let vague = words!("几 好几 很多 好多").after(text).map(|rest| (0.0, rest));
    let (count, rest) = number(text).or(vague).unwrap_or((1.0, text));
    let is_word =
        words!("本科 本地 家庭 家具 家里 头发 头痛 头疼 台湾 台式 门诊 名字 部门 双胞胎 对象 个人");
    let noun = MEASURES.after(rest.trim_start()).filter(|_| !is_word.starts(text));
    noun.or(text.strip_prefix('俩'))
        .map(|noun| (if text.starts_with('俩') { 2.0 } else { count }, noun))
}

pub fn uncounted(text: &str) -> &str {
    counted(text).map_or(text, |(_, noun)| noun)
}

/// The first amount in `text`, such as "五公里": what is before it, itself, and what is after it.
pub fn amount(text: &str) -> Option<(&str, &str, &str)> {
    text.char_indices().find_map(|(at, _)| {
        let (before, from) = text.split_at(at);
        let rest = number(from).map(|(_, rest)| rest).or(from.strip_prefix('半'))?;
        let is_large =
            from.len() - rest.len() > 3 || from.starts_with(|c: char| c.is_ascii_digit());
        let after =
            UNITS.after(rest.trim_start_matches([' ', '多'])).or(is_large.then_some(rest))?;
        let after = after.trim_start_matches(['半', '多']);
        let is_idiom = words!("周 星期 礼拜").ends(before)
            || words!("一点 一个 一块 十分 一度").has(&from[..from.len() - after.len()]);
        (!is_idiom).then(|| (before, &from[..from.len() - after.len()], after))
    })
}

/// What follows the date or the time of day that `text` starts with.
pub fn after_date(text: &str) -> Option<&str> {
    let mut rest = text;
    while let Some(after) = after_date_part(rest, rest.len() < text.len()) {
        rest = after.trim_start();
    }
    (rest.len() < text.len()).then_some(rest)
}

fn after_date_part(text: &str, is_continued: bool) -> Option<&str> {
    let named = words!(
        "今天 明天 后天 昨天 前天 今晚 明晚 昨晚 今早 今年 明年 后年 去年 前年 年底 年初 年中 年末 月底 月初 月中 \
         月末 周末 早上 早晨 上午 中午 下午 傍晚 晚上 夜里 凌晨 春天 夏天 秋天 冬天 暑假 寒假 春节 过年 国庆节 国庆 \
         元旦 五一 中秋 中秋节 端午 圣诞节 上半年 下半年 年后 年前 农历 工作日 睡前 半年前 半个月前 几天前 几周前 几个月前"
    );
    let which = words!("上 下 这 本 上上 下下 上个 下个 这个").after(text);
    if let Some(day) = words!("周 星期 礼拜").after(which.unwrap_or(text)) {
        let after = words!("一 二 三 四 五 六 日 天 末").after(day);
        if after.is_some() || which.is_some() {
            return Some(after.filter(|_| !words!("一直 一起 天天").starts(day)).unwrap_or(day));
        }
    }
    let period = which.and_then(|rest| words!("月 学期 季度 月底 月初").after(rest));
    let part = words!("底 初 中旬 上旬 下旬 半 份 左右").after(text).filter(|_| is_continued);
    period.or(named.after(text)).or(part).or_else(|| {
        let (value, rest) = number(text)?;
        let rest = rest.trim_start();
        if let Some((_, after)) = rest.strip_prefix([':', '：', '-', '/']).and_then(number) {
            return Some(after.strip_prefix(['-', '/']).and_then(number).map_or(after, |n| n.1));
        }
        let apart = words!(
            "天前 星期前 个星期前 个礼拜前 个多月前 个星期后 天后 周前 周后 个月前 个月后 年前 年后"
        )
        .after(rest);
        let unit = words!("月 号 日 点 点钟")
            .after(rest)
            .filter(|_| is_continued || !text.starts_with("一点"));
        apart.or(unit).or(rest.strip_prefix('年').filter(|_| value > 1900.0))
    })
}

/// The first date in `text`: what is before it, itself, and what is after it.
pub fn date(text: &str) -> Option<(&str, &str, &str)> {
    text.char_indices().find_map(|(at, _)| {
        let after = after_date(&text[at..])?;
        Some((&text[..at], &text[at..text.len() - after.len()], after))
    })
}

/// `text` without a closing "三年" or "好多年".
pub fn without_duration(text: &str) -> &str {
    let Some(span) = words!("年 年多 年半 个月 个多月 周 天 久").last(text) else {
        return text;
    };
    let is_count = |c: char| c.is_ascii_digit() || "一二两三四五六七八九十几多半好很 ".contains(c);
    let before = span.before.trim_end_matches(is_count);
    if before.len() == span.before.len() {
        return text;
    }
    words!("了 已经 有 快 都 将近 差不多").trim_end(before)
}
