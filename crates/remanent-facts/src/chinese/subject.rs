//! Who a clause is about.

use super::lexicon::people::{NUMEROUS, PETS, RELATIONS, is_name};
use super::terms::plain;
use super::words::{Words, words};
use crate::claim::{Owner, Term};

static SPEAKER: Words = Words::new(
    "我 俺 咱 本人 我们 咱们 我俩 我们俩 我自己 我本人 我个人 我这人 我这个人 我们全家 我们一家 我全家 我们一家人 我们一家三口 我们一家四口 用户 该用户",
);

/// What may follow a name.
static PREDICATES: Words = Words::new(
    "是 在 住 的 有 会 喜欢 爱 讨厌 不 没 今年 现在 目前 最近 已经 刚 很 特别 非常 最 对 搬 换 养 从 上个 上周 下个 下周 去 也 每 平时 \
     来自 毕业 结婚 离婚 辞 跳槽 退休 升 叫 负责 开 老家 生日 以前 昨天 转 调 考上 用 他 她 怀孕 离职 入职 经常 又 改 当 做",
);

/// Someone other than the speaker, or a pet. The default is the speaker.
#[derive(Clone, Default, PartialEq)]
pub struct Subject {
    pub relation: Option<&'static str>,
    /// 大 in 大女儿, 妈妈 in 妈妈的同事.
    pub qualifier: String,
    pub name: Option<String>,
}

impl Subject {
    pub fn is_speaker(&self) -> bool {
        self.relation.is_none() && self.name.is_none()
    }

    pub fn is_pet(&self) -> bool {
        self.relation.is_some_and(|relation| PETS.has(relation))
    }

    pub fn is_professional(&self) -> bool {
        self.relation.is_some_and(|relation| {
            words!("医生 牙医 律师 理发师 心理咨询师 房东 教练 老师 师傅 助理 客户").has(relation)
        })
    }

    /// Whether another mention in the same words may well be of someone else.
    pub fn is_one_of_many(&self) -> bool {
        self.name.is_none()
            && !self.qualifier.contains("最好")
            && self.relation.is_some_and(|relation| NUMEROUS.has(relation))
    }

    pub fn owner(&self) -> Owner {
        let is_vague = self.name.is_some() && self.relation.is_some_and(|r| NUMEROUS.has(r));
        // "妈妈的老师" must not be taken for a narrower "老师".
        let (noun, qualifier) = match self.qualifier.split_once('的') {
            Some((whose, _)) => (self.relation.map(|r| Term::new(whose).and(Term::new(r))), ""),
            None => (self.relation.map(Term::new), self.qualifier.as_str()),
        };
        Owner {
            noun: noun.filter(|_| !is_vague),
            qualifiers: plain(qualifier).into_iter().collect(),
            name: self.name.as_deref().map(Term::new),
        }
    }
}

/// What follows "我", "用户" or the speaker's name.
pub fn after_speaker<'a>(text: &'a str, speaker: &str) -> Option<&'a str> {
    let named = text.strip_prefix(speaker).filter(|_| speaker.len() > 1);
    let rest = named.or(SPEAKER.after(text))?.trim_start();
    let is_about_home =
        words!("家在 家住 家乡 家人 家是 家离 家庭 家搬 家地址 家的地址 家就").starts(rest);
    Some(words!("家 家里").after(rest).filter(|_| !is_about_home).unwrap_or(rest))
}

/// The relative or pet that `text` starts with, and what follows.
pub fn relative(text: &str) -> Option<(Subject, &str)> {
    let mut subject = Subject::default();
    let mut rest = text;
    for _ in 0..3 {
        let Some((modifier, relation, after)) = relation(rest) else { break };
        if let Some(whose) = subject.relation {
            subject.qualifier = format!("{whose}的");
        }
        subject.qualifier.push_str(modifier);
        subject.relation = Some(relation);
        rest = after;
    }
    subject.relation?;
    if let Some((name, after)) = name(rest) {
        subject.name = Some(name.to_owned());
        rest = after;
    }
    Some((subject, words!("他 她 它 他们 她们").after(rest).unwrap_or(rest)))
}

fn relation(text: &str) -> Option<(&str, &'static str, &str)> {
    let text = words!("的 家 家的 那个 那只 这个 那位 一个 一位 个 新 新的 新来的 现在的 好 亲")
        .trim_start(text);
    let noun = |text| RELATIONS.first(text).or(PETS.first(text));
    let modifier = words!(
        "大 小 二 三 老 前 最好的 大学 高中 初中 小学 另一个 另一只 另一位 双胞胎 男 女 英语 数学 钢琴 健身 部门 项目"
    );
    let (modifier, found) = match noun(text) {
        Some(found) => ("", found),
        None => modifier.first(text).and_then(|found| Some((found.word, noun(found.after)?)))?,
    };
    let is_compound = words!("行业 事务所 圈 粮 毛 砂 节 们好 证 资格").starts(found.after);
    (!is_compound).then_some((modifier, found.group, found.after.trim_start_matches('们')))
}

/// The name that `text` starts with, where a predicate follows it.
pub fn name(text: &str) -> Option<(&str, &str)> {
    let latin = text.find(|c: char| !c.is_ascii_alphabetic()).filter(|&end| end > 1);
    let ends = text.char_indices().skip(2).take(2).map(|(at, _)| at);
    latin.into_iter().chain(ends.filter(|_| latin.is_none())).find_map(|end| {
        let (name, rest) = (&text[..end], text[end..].trim_start());
        let starts_with_verb = PREDICATES.starts(name);
        (is_name(name) && !starts_with_verb && PREDICATES.starts(rest)).then_some((name, rest))
    })
}
