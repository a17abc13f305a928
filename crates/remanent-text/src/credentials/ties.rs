//! Finds the words that a label is tied to, in an assignment or in a sentence.

use std::ops::Range;

use super::labels::{Kind, Label};
use super::values::{Tie, value};
use super::words::{Word, next_word, words};
use super::{MASK, is_among, shapes};
use crate::is_unspaced;

/// How many words after its label a value may be.
const REACH: usize = 14;
const BYTES_BEFORE: usize = 100;
const LONGEST_KEY: usize = 1000;

const COPULAS: &str = "is was are s ’s it's it’s its be ist lautet es est";
/// After them, "to" leads to a value: "I set the password to".
const CHANGES: &str = "set change changed changing reset update updated switched made make";
const CONJUNCTIONS: &str = "and but because so when if while";
/// They may come between a copula and the value.
const FILLERS: &str = "now still just actually currently simply literally always probably also";
/// After any other word, the label is part of another noun: "password manager".
const CONTINUATIONS: &str = "for of on at in to from as that which i we you he she they it here \
    there this use used has have had will would should must might got and or but so if again too \
    please btw today by basic token just now still below with";
/// The word after these names something else.
const OTHER_SUBJECTS: &str = "for of on at in to with and user username name account login email \
    host server network ssid id commit hash sha version model port the my our a an";
const DETERMINERS: &str = "the my your our his her its their a an this";
const PREPOSITIONS: &str = "for of about with without on behind";
/// In a later clause, they show that it is still about the label: "I think it was X", "try X".
const REFERRING: &str = "it it's it’s its one here try use enter type";
/// A Chinese clause with no other characters has no subject of its own: "现在改成了".
const CHINESE_REFERRING: &str = "现在目前就是为為成了改换设置填用叫新旧原来初始默认的好像应该可能大概还也都\
    它这那个我你把已经被给试看即如下记住得一请输入";
const CHINESE_LINKS: &str = "是 为 為 成 成了 为了 改了 设 填 用 叫 は 는";
const CHINESE_OTHER_SUBJECTS: &str = "账号 帐号 账户 帳號 用户 名称 邮箱 手机 电话 地址 端口 长度 算法 \
    版本 期 时间 次数 提交 哈希 订单 编号 号码 房间 管理 学";

pub(super) fn find(text: &str, label: &Label) -> Vec<Range<usize>> {
    let mut found = after(text, label);
    if found.is_empty() {
        found.extend(before(text, label));
    }
    found
}

/// The label's value, which may be masked already, and any that the sentence goes on to give.
fn after(text: &str, label: &Label) -> Vec<Range<usize>> {
    let lead = lead(text, label);
    let is_change = || lead.rsplit(' ').take(5).any(|word| is_among(word, CHANGES));
    let is_plural = text[label.range.clone()].ends_with('s') && label.range.len() > "pass".len();
    let is_option = text[label.range.clone()].starts_with("--");
    let (mut previous, mut clauses, mut is_linked, mut nearest) = ("", 0, false, None);
    let (mut found, mut is_sentence, mut is_on_topic) = (Vec::new(), false, true);
    for (position, word) in words(text, label.range.end).take(REACH).enumerate() {
        if word.text.starts_with(MASK) {
            found.push(word.range.clone());
        }
        let gap = word.gap.trim_matches(|c: char| c.is_whitespace() || "*`'\"\\".contains(c));
        let ends_sentence = word.gap.contains(['.', '\n', '|', '。', '！', '？']);
        clauses += usize::from(ends_sentence);
        if clauses > 2 || changes_subject_in_chinese(gap) {
            break;
        }
        if !found.is_empty() {
            // "It was X, and I changed it to Y."
            if word.gap.contains(['.', '\n', '。']) || !is_sentence {
                break;
            }
            let is_listed = previous == "or" || (is_plural && (previous == "and" || gap == ","));
            let is_next =
                is_listed || (is_among(previous, "it's it’s its to now") && gap.is_empty());
            let is_next =
                is_next && shapes::has_letter_and_digit(word.text) && word.text.len() >= 6;
            let tie = if is_listed { Tie::Stated } else { Tie::Adjacent };
            found.extend(value(text, label, &word, tie, lead).filter(|_| is_next));
            previous = word.text;
            continue;
        }
        let is_same_clause = clauses == 0 && !is_among(previous, "user username email host id url");
        let tie = match (gap, position) {
            ("=", 0) if word.gap == gap => Tie::Set,
            ("", 0) if is_option => Tie::Set,
            (">", 0) if word.after.starts_with("</") => Tie::Assigned,
            (":" | "=" | ":=" | "=>" | "：", 0) => Tie::Assigned,
            ("", 0) if clauses == 0 => Tie::Adjacent,
            ("" | ":" | "-" | "...", _) if is_linked => Tie::Stated,
            (":" | "=" | "-" | "->" | "—" | "–" | "→", 0..6) if is_same_clause => Tie::Stated,
            ("/", 1..6) if is_same_clause && word.gap == " / " => Tie::Adjacent,
            _ if clauses == 0 && ends_with_chinese_link(gap) => Tie::Stated,
            (_, 0) if clauses == 0 && gap.starts_with('是') && !gap.contains('，') => {
                Tie::Adjacent
            }
            _ => Tie::Near,
        };
        let is_copula = is_among(word.text, COPULAS);
        if is_copula && clauses == 0 && !word.text.starts_with("it") && is_inside_subject(lead) {
            break;
        }
        // A later clause is about something else, unless it refers back or is just the value.
        let starts_clause =
            ends_sentence || word.gap.contains([',', '?', ';']) || is_among(previous, CONJUNCTIONS);
        let next = word.after.split_whitespace().next().unwrap_or_default();
        let is_alone = starts_clause && (word.ends_clause() || !is_among(next, COPULAS));
        is_on_topic = (is_on_topic && !starts_clause) || is_among(word.text, REFERRING);
        let is_direction = match word.text {
            "to" => is_change() || is_among(previous, CHANGES),
            "from" => is_change() && word.after.split_whitespace().nth(1) == Some("to"),
            "as" => lead.rsplit(' ').take(5).any(|word| is_among(word, "set")),
            _ => false,
        };
        let is_link = is_copula
            || is_direction
            || (position == 0 && is_among(word.text, "by basic bearer"))
            || (is_linked && is_among(word.text, FILLERS));
        if !is_link {
            match value(text, label, &word, tie, lead) {
                Some(range) if tie != Tie::Near => {
                    found.push(range);
                    is_sentence = tie == Tie::Stated;
                }
                Some(_) if gap.is_empty() && is_among(previous, OTHER_SUBJECTS) => {}
                Some(_) if !(is_on_topic || is_alone || shapes::is_random(word.text)) => {}
                range => nearest = nearest.or(range),
            }
            if position == 0 && ends_search(&word, tie) {
                break;
            }
        }
        // A new subject has its own copula: "I forgot the password and my room is 1204".
        clauses += usize::from(is_among(word.text, CONJUNCTIONS) || gap.contains(','));
        let is_answer = is_among(word.text, "it's it’s its") || is_among(previous, "it here this");
        is_linked = is_link && (clauses == 0 || (is_answer && clauses == 1));
        previous = word.text;
    }
    if found.is_empty() { Vec::from_iter(nearest) } else { found }
}

/// Whether the label only describes the subject: "the deadline to change my password is".
fn is_inside_subject(lead: &str) -> bool {
    let clause = lead.rsplit(['.', ',', ';', ':', '?', '!']).next().unwrap_or(lead);
    let words: Vec<_> = clause.split_whitespace().collect();
    let start = words.iter().rposition(|word| is_among(word, CONJUNCTIONS)).map_or(0, |at| at + 1);
    let words = &words[start..];
    let own = words.iter().rposition(|word| is_among(word, DETERMINERS)).unwrap_or(0);
    match words[..own] {
        [verb] => verb.ends_with("ing") && is_among(words[own], "my your our his her their"),
        [first, ref middle @ .., last] if is_among(first, DETERMINERS) => {
            let is_verb = middle.last().is_some_and(|word| is_among(word, "to who that which"));
            let is_whole_clause = words.iter().any(|word| is_among(word, COPULAS));
            (is_verb || is_among(last, PREPOSITIONS)) && !is_whole_clause
        }
        _ => false,
    }
}

/// Whether the word after the label shows it to be part of another noun, or of code.
fn ends_search(word: &Word<'_>, tie: Tie) -> bool {
    match tie {
        Tie::Adjacent => !is_among(word.text, CONTINUATIONS),
        Tie::Set | Tie::Assigned => word.ends_clause(),
        _ => word.gap.starts_with(['.', '(', ')']) && !word.gap.contains([' ', '\n']),
    }
}

/// Returns true for a gap such as "忘了，账号是".
fn changes_subject_in_chinese(gap: &str) -> bool {
    let clause = gap.rsplit(['，', '。', ',', '？', '；']).next().unwrap_or(gap);
    let is_own = |c: char| is_unspaced(c) && c.is_alphabetic() && !CHINESE_REFERRING.contains(c);
    (clause.len() < gap.len() && clause.contains(is_own))
        || (!clause.is_ascii()
            && CHINESE_OTHER_SUBJECTS.split_whitespace().any(|it| clause.contains(it)))
}

fn ends_with_chinese_link(gap: &str) -> bool {
    let start = gap.trim_end_matches(['：', ':', ' ', '“']);
    let is_colon = start.len() < gap.len() && start.ends_with(is_unspaced);
    is_colon || CHINESE_LINKS.split(' ').any(|link| start.ends_with(link))
}

/// The part of the label's sentence that is just before it.
fn lead<'a>(text: &'a str, label: &Label) -> &'a str {
    let start = text.ceil_char_boundary(label.range.start.saturating_sub(BYTES_BEFORE));
    let lead = &text[start..label.range.start];
    lead.rsplit(['\n', '。']).next().unwrap_or(lead)
}

/// "X is my password", "use X as the key", "X是我的密码".
fn before(text: &str, label: &Label) -> Option<Range<usize>> {
    let lead = lead(text, label);
    if ![" is ", " was ", " as ", " for ", "是", "作为"].iter().any(|link| lead.contains(link)) {
        return None;
    }
    let start = label.range.start - lead.len();
    let words: Vec<_> = words(&text[..label.range.start], start).collect();
    let links = if lead.contains("use ") { "is was as for" } else { "is was as" };
    let mut last = words.iter().rev().take(6).enumerate();
    let (_, word) = last.find(|(distance, word)| {
        let mut next = word.after.split_whitespace();
        let is_english = next.next().is_some_and(|it| is_among(it, links))
            && next.next().is_some_and(|it| is_among(it, "my the our his her their your a all"));
        let is_chinese = ["是", "就是", "这是", "作为"]
            .iter()
            .any(|it| *distance < 2 && word.after.trim_start_matches([' ', '，']).starts_with(it));
        is_english || is_chinese
    })?;
    // Not in "Bitwarden2 is my password manager".
    let next = next_word(text, label.range.end);
    let is_compound = next.is_some_and(|it| !is_among(it.text, CONTINUATIONS));
    let is_firm = matches!(label.kind, Kind::Password | Kind::MaybePassword | Kind::Key);
    let tie = if is_firm { Tie::Adjacent } else { Tie::Near };
    let mut range = value(text, label, word, tie, "").filter(|_| !is_compound)?;
    // A long key may start before the part that was read.
    if words[0].range == range && !word.is_quoted {
        let in_key = |c: char| c.is_ascii_alphanumeric() || "-_+/".contains(c);
        let earliest = text.ceil_char_boundary(range.start.saturating_sub(LONGEST_KEY));
        range.start = earliest + text[earliest..range.start].trim_end_matches(in_key).len();
    }
    Some(range)
}
