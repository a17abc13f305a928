//! From words to terms: characters and their pairs, so that "has all the terms of" means "contains".

use super::numbers::number;
use super::script::is_han;
use super::words::{Words, words};
use crate::claim::Term;

static SYNONYMS: Words = Words::new(
    "旅游 旅行|看书 读书 阅读|摄影 拍照|做饭 做菜 烹饪 下厨 烧菜 煮饭|周 星期 礼拜|爬山 登山|画画 绘画|猫 猫咪 小猫 喵星人|\
     狗 狗狗 小狗 狗子|早上 早晨 清晨|每天 天天 每日|每天晚上 每晚|每天早上 每早|自行车 单车 脚踏车|骑车 骑行 骑自行车 骑单车|\
     烟 香烟|英语 英文|日语 日文|法语 法文|德语 德文|韩语 韩文|中文 汉语|西班牙语 西语|粤语 广东话|公斤 kg 千克|厘米 cm 公分|\
     公里 km 千米|日 号|元 块 块钱|老师 教师|医生 大夫|程序员 码农 软件工程师|孩子 小孩 娃 小朋友|跑步 慢跑|健身 撸铁|\
     游戏 电子游戏|甜 甜食 甜品 甜点|辣 辣椒 辛辣|土豆 马铃薯|番茄 西红柿|电影 影片|车 汽车|房 房子|睡 睡觉|起 起床|\
     北大 北京大学|清华 清华大学|浙大 浙江大学|复旦 复旦大学|阿里 阿里巴巴|字节 字节跳动|iphone 苹果手机|postgres postgresql|\
     美式咖啡 美式|拿铁咖啡 拿铁|学 学习|周日 周天 星期天 星期日 礼拜天|摩托 摩托车|会计 会计师|警察 民警|近视 近视眼|唱歌 k歌|出租车 计程车|地铁 捷运|公交 公交车 公车 巴士|走路 步行|爸爸 父亲 老爸|妈妈 母亲 老妈|老婆 妻子 太太 媳妇|老公 丈夫|回答 回复",
);

const END: Term = Term::new("$");
const START: Term = Term::new("^");

/// A term that stands for a kind of claim, and that no word has.
pub fn marker(name: &str) -> Term {
    Term::new("#").and(Term::new(name))
}

/// The usual word for the one that `text` starts with, and the text after it.
pub fn synonym(text: &str) -> Option<(&'static str, &str)> {
    SYNONYMS.first(text).map(|found| (found.group, found.after))
}

/// Characters, Latin words and numbers, each with the text after it. Filler is left out.
fn tokens(text: &str) -> Vec<(Term, &str)> {
    let mut tokens = Vec::new();
    let mut rest = text;
    let character = |c: char| Term::new(c.encode_utf8(&mut [0; 4]));
    while let Some(c) = rest.chars().next() {
        if let Some(found) = SYNONYMS.first(rest) {
            rest = found.after;
            if found.group.is_ascii() {
                tokens.push((Term::new(found.group), rest));
            } else {
                tokens.extend(found.group.chars().map(|c| (character(c), rest)));
            }
        } else if let Some((code, after)) = code(rest) {
            rest = after;
            tokens.push((Term::new(code), rest));
        } else if let Some((value, after)) = number(rest) {
            rest = after;
            tokens.push((Term::new(&value.to_string()), rest));
        } else if c.is_ascii_alphabetic() {
            let end = rest.find(|c: char| !c.is_ascii_alphabetic() && !"+#".contains(c));
            let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
            rest = after;
            tokens.push((Term::new(word), rest));
        } else {
            rest = &rest[c.len_utf8()..];
            if c.is_alphanumeric() && !"的了着个很都也就在是会要去和与跟啊呀呢啦".contains(c)
            {
                let wide = u8::try_from((c as u32).wrapping_sub(0xFEE0)).ok().filter(u8::is_ascii);
                tokens.push((character(wide.map_or(c, char::from)), rest));
            }
        }
    }
    tokens
}

/// Digits that are no amount, and would lose their ends as one: an account number, "007".
fn code(text: &str) -> Option<(&str, &str)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 10 || digits > 2 && text.starts_with('0')).then(|| text.split_at(digits))
}

fn with_pairs(tokens: &[(Term, &str)]) -> Vec<Term> {
    let pairs = tokens.windows(2).map(|pair| pair[0].0.and(pair[1].0));
    tokens.iter().map(|token| token.0).chain(pairs).collect()
}

pub fn plain(text: &str) -> Vec<Term> {
    with_pairs(&tokens(text))
}

/// The terms of a noun or a list of nouns. The head of a noun comes last, so these are within those
/// of a narrower noun (咖啡 in 黑咖啡) and not of a different one (咖啡 in 咖啡店).
pub fn noun(text: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    for item in text.split(['、', '和', '与', '跟', '及', '或']) {
        let tokens = tokens(item);
        terms.extend(with_pairs(&tokens));
        let is_name = !item.ends_with(is_han);
        terms.extend(tokens.last().filter(|_| !is_name).map(|last| last.0.and(END)));
        // 奶茶 is no kind of 茶, nor 熊猫 of 猫, but 牛肉 is 肉.
        if let [only] = tokens[..]
            && !is_name
            && !item.contains(['肉', '酒', '烟', '辣', '房', '药'])
        {
            terms.push(START.and(only.0));
        }
    }
    terms
}

/// The terms of a phrase whose nouns are not known. They hold those of any [`noun`] in it.
pub fn phrase(text: &str) -> Vec<Term> {
    let tokens = tokens(text);
    let mut terms = with_pairs(&tokens);
    let compound = words!("店 馆 厅 机 师 豆 吧 厂 场 鞋 料理 菜 人 语 剧 赛 粮 公司 行业");
    let opens = words!("吃 喝 杯 碗 点 养 只 开 看 抽 些 壶 次");
    let mut is_open = true;
    let mut from = text;
    for &(token, after) in &tokens {
        if !compound.starts(after) {
            terms.push(token.and(END));
        }
        if is_open {
            terms.push(START.and(token));
        }
        is_open = opens.ends(&from[..from.len() - after.len()]) || after.len() == from.len();
        from = after;
    }
    terms
}

/// The numbers and Latin words of `text`.
pub fn specifics(text: &str) -> Vec<Term> {
    let is_specific =
        |c: char| c.is_ascii_alphanumeric() || "一二两三四五六七八九十百千万".contains(c);
    let runs = text.split(|c| !is_specific(c) && c != '.').filter(|run| !run.is_empty());
    // 一 is mostly an article.
    runs.flat_map(tokens).map(|token| token.0).filter(|term| *term != Term::new("1")).collect()
}
