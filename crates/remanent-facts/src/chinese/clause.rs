//! One clause, taken apart into its subject, its adverbs and its predicate.

use super::lexicon::people::is_name;
use super::marks::{Marks, Time};
use super::numbers::date;
use super::script::length;
use super::subject::{self, Subject, after_speaker};
use super::words::{Words, words};

static LEAD_INS: Words = Words::new(
    "对了 话说 其实 说实话 老实说 说真的 顺便说一下 顺便说一句 顺便一提 顺便提一下 另外 还有就是 而且 并且 但是 但 不过 可是 然后 \
     所以 因为 由于 虽然 毕竟 于是 结果 反正 总之 当然 嗯 恩 哦 噢 啊 哎 唉 诶 哎呀 哈哈 哈 嘿嘿 嘿 嗨 呃 你好 您好 大家好 好的 是的 是啊 \
     对啊 对呀 告诉你 跟你说 跟你说一下 和你说 你知道 你知道的 请记住 记住 记一下 帮我记一下 帮我记住 记得 别忘了 提醒一下 注意 \
     更正一下 纠正一下 更正 更新一下 说错了 不对 不好意思 抱歉 补充一下 好消息 坏消息 再说一遍 再说一次 再提醒一下 我说过 我之前说过 \
     我跟你说过 我跟你说 之前说过 医生说 体检说 要说 说起来 除此之外 谢谢 btw ps fyi 备注 ： :",
);

static PARTICLES: Words =
    Words::new("了 啦 咯 喽|呢 啊 呀 哦 哈 嘛 噢 耶 哟 喔 呗 来着 而已 哒 捏 滴");

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mention {
    Stated,
    /// 他, 她 or 它.
    Pronoun,
    Dropped,
}

pub struct Clause<'a> {
    /// All but the lead-in.
    pub text: &'a str,
    pub subject: Subject,
    pub mention: Mention,
    /// The words for the subject, within `text`.
    pub subject_words: &'a str,
    /// 小雯 in "我和小雯分手了".
    pub companion: &'a str,
    pub marks: Marks,
    /// Without its closing particles, and with a fronted object back in place.
    pub predicate: String,
}

impl<'a> Clause<'a> {
    pub fn new(text: &'a str, speaker: &str) -> Self {
        let text = without_lead_in(text);
        let mut marks = Marks::default();
        let mut body =
            text.trim_end_matches(|c: char| !c.is_alphanumeric() && !"》”」)）+#%".contains(c));
        while let Some(particle) = PARTICLES.last(body) {
            marks.is_done |= particle.group == "了";
            body = particle.before.trim_end();
        }
        marks.is_done |= body.contains('了');

        // "受伤以后我就不跑了" is about what has been so since.
        let since = words!("以后 之后 后 以来").all(body).find(|since| {
            length(since.before) > 1 && words!("我 就 再也 一直").starts(since.after)
        });
        if let Some(since) = since.filter(|since| {
            since.before.ends_with(|c| !"然最".contains(c))
                && !since.before.ends_with(['以', '之'])
                && marks.is_done
                && !words!("等 打算 想 准备").is_in(since.before)
        }) && after_speaker(since.before, speaker)
            .is_none_or(|rest| subject::relative(rest).is_none())
            && subject::relative(since.before).is_none()
        {
            (body, marks.is_changed) = (since.after, true);
        }
        let start = if after_speaker(body, speaker).is_some() { body } else { marks.read(body) };
        let (fronted, start) = fronted_object(start).unwrap_or(("", start));
        let (mut subject, mention, rest) = read_subject(start, speaker, &mut marks);
        let subject_words = start[..start.len() - rest.len()].trim_end();
        let (companion, rest) = companion(marks.read(rest));
        let rest = marks.read(rest);
        if subject.qualifier.contains('另') || subject_words.contains("一个") {
            // "A friend" is never known to be the friend of another sentence.
            subject.qualifier.push_str(rest);
        }
        if marks.time == Time::Past
            && words!("起 开始 以来 就").is_in(&body[..body.len() - rest.len()])
        {
            marks.time = Time::Unmarked;
        }
        // "我是不吃葱的" only stresses its verb.
        let stressed = rest.strip_prefix('是').and_then(|rest| rest.strip_suffix('的'));
        let rest = stressed
            .filter(|rest| words!("不 很 挺 喜欢 爱 会 住在 有 吃 喝 用").starts(rest))
            .map_or(rest, |rest| marks.read(rest));
        let predicate = match fronted {
            "" => rest.to_owned(),
            _ => format!(
                "{}{fronted}",
                marks.read(rest.trim_start_matches('是')).trim_end_matches('的')
            ),
        };
        Self { text, subject, mention, subject_words, companion, marks, predicate }
    }
}

pub fn without_lead_in(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| !c.is_alphanumeric() && !"《“「\"".contains(c));
        let preface =
            words!("因为 由于 为了 跟你 和你 告诉你 可惜 幸好 没想到 hi hello hey").after(text);
        if let Some((skipped, _)) = preface.and_then(|rest| rest.split_once('我'))
            && (length(skipped) <= 6
                && !words!("的 让 给 和 跟 对 把 说").ends(skipped)
                && Marks::default().read(skipped) == skipped)
            && subject::relative(skipped).is_none_or(|(_, rest)| length(rest) > 1)
        {
            text = &text[text.find('我').unwrap_or_default()..];
        }
        match LEAD_INS.after(text).filter(|_| !words!("哈尔滨 哈士奇 哈佛 注意力").starts(text))
        {
            Some(after) => text = after,
            None => {
                return words!("还有 可 那 就是 而 对")
                    .after(text)
                    .filter(|t| t.starts_with('我'))
                    .unwrap_or(text);
            }
        }
    }
}

fn read_subject<'a>(
    text: &'a str,
    speaker: &str,
    marks: &mut Marks,
) -> (Subject, Mention, &'a str) {
    let own = after_speaker(text, speaker);
    // "医生把我的药停了" is about the speaker's medicine.
    if let Some((_, owned)) = text.split_once("把我的").filter(|(doer, _)| length(doer) <= 3) {
        return (Subject::default(), Mention::Stated, owned);
    }
    if let Some(sent) =
        words!("把我 派我").find(text).filter(|sent| words!("调 派 去").starts(sent.after))
    {
        return (Subject::default(), Mention::Stated, sent.after);
    }
    let fetched = own.and_then(|rest| subject::relative(words!("把 把我").after(rest)?));
    let fetched = fetched.filter(|(_, rest)| rest.starts_with('接'));
    if let Some((subject, rest)) = fetched.or_else(|| subject::relative(own.unwrap_or(text))) {
        return (subject, Mention::Stated, rest);
    }
    if let Some(rest) = own {
        // "我现在的老板…"
        let mut inner = marks.clone();
        let owned = inner.read(rest);
        if let Some((mut subject, rest)) =
            subject::relative(owned).filter(|_| owned.starts_with('的'))
        {
            if inner.time == Time::Past {
                subject.qualifier.insert_str(0, "以前的");
            }
            return (subject, Mention::Stated, rest);
        }
        return (Subject::default(), Mention::Stated, rest);
    }
    if let Some(rest) = words!("他 她 它 他们 她们 它们").after(text) {
        return (Subject::default(), Mention::Pronoun, rest);
    }
    match subject::name(text) {
        Some((name, rest)) => {
            (Subject { name: Some(name.to_owned()), ..Subject::default() }, Mention::Stated, rest)
        }
        None => (Subject::default(), Mention::Dropped, text),
    }
}

/// Splits "香菜我不吃" before its subject.
fn fronted_object(text: &str) -> Option<(&str, &str)> {
    let (object, rest) = text.split_at(text.find('我')?);
    let verb = Marks::default().read(rest['我'.len_utf8()..].trim_start_matches('是'));
    let takes_object =
        words!("不 会 辞 吃腻 喝腻 玩腻 喜欢 爱 戒 卖 退 放弃 讨厌 最喜欢 最爱 吃不 受不")
            .starts(verb)
            || verb.ends_with('完');
    let is_noun =
        (1..=10).contains(&length(object)) && !words!("是 让 给 对 把 说 你 得").is_in(object);
    (is_noun && takes_object && length(verb) <= 5).then(|| {
        let object = words!("被 给").trim_end(object.trim_end());
        let object = object.split('这').next().filter(|named| !named.is_empty()).unwrap_or(object);
        (date(object).map_or(object, |(before, ..)| before), rest)
    })
}

/// Splits "和小雯分手" after the companion.
fn companion(text: &str) -> (&str, &str) {
    let Some(from) = words!("和 跟 与 同 在和 在跟")
        .after(text)
        .filter(|_| !words!("同事 同学 同时 同意").starts(text))
    else {
        return ("", text);
    };
    let who = words!("我 我的").after(from).unwrap_or(from);
    let named = || {
        let verb = words!(
            "分 分手 结婚 离婚 订婚 在一起 一起 住 领证 复合 已经 上个 上周 谈 交往 是 合租"
        )
        .find(who)?;
        let is_person = is_name(verb.before.trim())
            || (1..=3).contains(&length(verb.before))
            || length(verb.before) <= 12 && words!("交往 在一起 结婚 订婚 分手 谈").has(verb.word);
        is_person.then(|| &who[verb.before.len()..])
    };
    if let Some(rest) = words!("我 我们")
        .after(from)
        .filter(|rest| words!("一起 住 同住 分手 离婚 结婚").starts(rest))
    {
        return ("我", rest);
    }
    match subject::relative(who).map(|(_, rest)| rest).or_else(named) {
        Some(rest) if !rest.starts_with('的') => (who[..who.len() - rest.len()].trim(), rest),
        _ => ("", text),
    }
}
