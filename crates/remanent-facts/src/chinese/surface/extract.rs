//! The [`SurfaceFeatures`] of a Chinese fact.

use super::{Cue, Cues, SurfaceFeatures};
use crate::chinese::lexicon::cues::{CONTRASTS, CUES, EMPTY, FIELDS};
use crate::chinese::lexicon::people::{PETS, RELATIONS};
use crate::chinese::lexicon::places::has_place;
use crate::chinese::lexicon::things::{ORGANISATIONS, PRODUCTS};
use crate::chinese::numbers::number;
use crate::chinese::script::{fold, is_han};
use crate::chinese::terms::synonym;
use crate::chinese::words::{Words, words};
use crate::claim::{Term, Terms};

/// A longer fact, in bytes, says too many things for its surface to tell which has changed.
const LONGEST: usize = 150;

pub(crate) fn surface_features(text: &str) -> Option<SurfaceFeatures> {
    if text.len() > LONGEST {
        return None;
    }
    let text = fold(text);
    let mut surface = SurfaceFeatures::default();
    let (mut runs, mut ended, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
    let mut object = None;
    for clause in text.split(['，', '。', '！', '；', ',', '!', ';']) {
        let own = runs_of(clause, &mut numbers);
        let cues = cues_of(clause);
        if [Cue::Stop, Cue::Swap, Cue::Negation].iter().any(|&cue| cues.has(cue)) {
            ended.extend(own.iter().flatten());
        }
        object = object
            .or_else(|| object_of(clause).filter(|_| cues.has(Cue::Stop) || cues.has(Cue::Swap)));
        surface.cues.extend(cues);
        runs.extend(own);
    }
    let opener = RELATIONS.find(&text).or_else(|| PETS.find(&text));
    if opener.is_some_and(|who| who.before.len() <= 9 && !who.after.contains('我')) {
        surface.cues.add(Cue::ThirdParty);
    }
    let roots: Vec<Term> = runs.iter().flatten().copied().collect();
    let words = runs.iter().flat_map(|run| match run[..] {
        [only] => vec![only],
        _ => run.windows(2).map(|pair| pair[0].and(pair[1])).collect(),
    });
    let groups =
        |words: &Words| -> Terms { words.all(&text).map(|it| Term::new(it.group)).collect() };
    let latin = text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| word.len() > 1);
    let places =
        text.char_indices().filter_map(|(at, _)| text.get(at..at + 6)).filter(|it| has_place(it));
    let brands = PRODUCTS.all(&text).chain(ORGANISATIONS.all(&text)).map(|found| found.word);
    Some(SurfaceFeatures {
        fields: FIELDS.all(&text).fold(0, |bits, found| bits | 1 << FIELDS.number(found.group)),
        words: words.collect(),
        head: roots.iter().take(2).copied().collect(),
        tail: roots.iter().rev().take(2).copied().collect(),
        ended: ended.into_iter().collect(),
        object: object.unwrap_or_default(),
        theme: theme(&text),
        numbers: numbers.into_iter().collect(),
        dates: groups(words!(
            "周一 星期一|周二 星期二|周三 星期三|周四 星期四|周五 星期五|周六 星期六|周日 周天 星期天 星期日|\
             早上 早晨 上午 每早|下午|晚上 每晚 夜里"
        )),
        names: latin
            .chain(places)
            .chain(brands.map(|word| -> &str { word }))
            .map(Term::new)
            .collect(),
        people: groups(&RELATIONS).iter().chain(groups(&PETS).iter()).collect(),
        contrasts: groups(&CONTRASTS),
        size: roots.len() as f32 / 2.0,
        roots: roots.into_iter().collect(),
        ..surface
    })
}

fn roots_of(text: &str) -> Vec<Term> {
    runs_of(text, &mut Vec::new()).concat()
}

/// The end of what stands before a word of ending or swapping (篮球不打了), or else after it.
fn object_of(clause: &str) -> Option<Terms> {
    let verbs = CUES.iter().filter(|(cue, _)| matches!(cue, Cue::Stop | Cue::Swap | Cue::Negation));
    let verb =
        verbs.filter_map(|(_, words)| words.find(clause)).min_by_key(|it| it.before.len())?;
    let mut roots = roots_of(verb.before);
    if roots.is_empty() && !words!("成 到 为 用 去").starts(verb.after) {
        roots = roots_of(verb.after);
    }
    (!roots.is_empty()).then(|| roots.into_iter().rev().take(2).collect())
}

fn theme(text: &str) -> Terms {
    let verb = words!("是 在 叫 改 换 变 现在 已经 终于 不 被 涨 降 调 推迟 提前 都 也 从 搬 ，")
        .find(text);
    roots_of(verb.map_or("", |verb| verb.before)).into_iter().collect()
}

fn cues_of(clause: &str) -> Cues {
    // "没换" tells of no change and denies nothing, and "都说了" tells of nothing done.
    if let Some(still) = words!("没换 没变 没改 没搬 没涨 没降 不变 还是那 都说了").find(clause)
    {
        let mut cues = cues_of(words!("了 啦").trim_end(still.after));
        cues.add(Cue::Still);
        return cues;
    }
    let mut cues = Cues::default();
    CUES.iter().filter(|(_, words)| words.is_in(clause)).for_each(|(cue, _)| cues.add(*cue));
    // "不跑步了" ends what "不跑步" only denies.
    if cues.has(Cue::Negation) && words!("了 啦").ends(clause) && !clause.ends_with("不了") {
        cues.add(Cue::Stop);
    }
    cues
}

/// The stretches of telling characters and Latin words between numbers, cues and filler.
fn runs_of(clause: &str, numbers: &mut Vec<Term>) -> Vec<Vec<Term>> {
    let idle = words!(
        "现在 目前 如今 已经 以后 以前 最近 终于 开始 平时 一直 每天 每个 每 天天 喜欢 其实 话说 对了 顺便 说过 自己 时候 比较 非常 \
         换 改 新 刚 爱"
    );
    let character = |c: char| Term::new(c.encode_utf8(&mut [0; 4]));
    let (mut runs, mut run, mut rest) = (Vec::new(), Vec::new(), clause);
    while let Some(c) = rest.chars().next() {
        if let Some(after) = idle.after(rest) {
            rest = after;
        } else if let Some((word, after)) = synonym(rest) {
            run.extend(word.chars().map(character));
            rest = after;
            continue;
        } else if let Some((value, after)) = number(rest) {
            // 一 is mostly an article.
            if value != 1.0 || words!("点 月 号 岁 年级 片 楼").starts(after) {
                numbers.push(Term::new(&value.to_string()));
            }
            rest = after;
        } else if c.is_ascii_alphabetic() {
            let end = rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len());
            runs.push(vec![Term::new(&rest[..end])]);
            rest = &rest[end..];
        } else {
            rest = &rest[c.len_utf8()..];
            if is_han(c) && !EMPTY.contains(c) {
                run.push(character(c));
                continue;
            }
        }
        runs.push(std::mem::take(&mut run));
    }
    runs.push(run);
    runs
}
