//! Finds the value that a label announces, in an assignment or in a sentence.
//!
//! The more firmly a word is tied to its label, the less it needs to look like a credential.

use std::ops::Range;

use super::labels::{Kind, Label, is_label};
use super::words::{Word, words};
use super::{MASK, is_among, shapes};
use crate::{is_unspaced, term};

/// How many words after its label a value may be.
const REACH: usize = 14;
const BYTES_BEFORE: usize = 100;
const LONGEST_KEY: usize = 1000;
const SHORTEST_SEED: usize = 12;

const COPULAS: &str = "is was are s ’s it's it’s its be ist es est";
/// They lead to a value after a verb of [`CHANGES`]: "I set the password to".
const DIRECTIONS: &str = "to from as";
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
const CHINESE_LINKS: &str = "是 为 為 成 成了 为了 改了 设 填 用 叫 は 는";
const CHINESE_OTHER_SUBJECTS: &str = "账号 帐号 账户 帳號 用户 名 邮箱 手机 电话 地址 端口 长度 算法 \
    版本 期 时间 次数 提交 哈希 订单 编号 号码 房间 管理 学";
const UNITS: &str = "characters chars digits bits bytes times days years iterations rounds";
const CHINESE_UNITS: &str = "位个次年月天秒元块人条种";
/// What is said of a password, and what code has in its place. Most such words are known by suffix.
const PREDICATES: &str = "wrong right correct incorrect weak strong long short same different \
    safe unsafe secure insecure good bad fine ok okay easy hard simple complex empty blank valid \
    invalid old new gone lost stolen known unknown set unset sent kept written hidden shown given \
    taken broken forgotten chosen reset private something nothing anything everything whatever \
    one none null nil undefined true false yes str string text char bytes int bool boolean number \
    varchar value data input user unique random enough never always only still more less much \
    better stronger weaker longer shorter safer somewhere inside below above under behind down \
    out all like about due case plain plaintext clear ready obsolete mine ours hers theirs will \
    isn't wasn't won't can't don't doesn't what's where's that's must may after before until \
    awesome great cool dead tough tricky silly dumb stupid lame terrible crap fake real easier \
    harder lengthy lowercase uppercase default hash use enter type yet again left";
const PREDICATE_ENDINGS: &str = "ed ing ly ble ive ous ful less ant ent ary ory ial cal nal ric";

/// How a word is tied to the label.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    /// `password=X` or `--password X`.
    Set,
    /// `password: X` or `password = X`, which is also how code passes one on.
    Assigned,
    /// "The password for the router is X".
    Stated,
    /// "password X".
    Adjacent,
    /// "I forgot my password. Try X".
    Near,
}

pub(super) fn find(text: &str, label: &Label) -> Option<Range<usize>> {
    after(text, label).unwrap_or_else(|| before(text, label))
}

/// `Some(None)` if the value is there, and is masked already.
fn after(text: &str, label: &Label) -> Option<Option<Range<usize>>> {
    let lead = lead(text, label);
    let is_change = || lead.rsplit(' ').take(5).any(|word| is_among(word, CHANGES));
    let is_option = text[label.range.clone()].starts_with("--");
    let (mut previous, mut clauses, mut is_linked, mut nearest) = ("", 0, false, None);
    for (position, word) in words(text, label.range.end).take(REACH).enumerate() {
        if word.text.starts_with(MASK) {
            return Some(None);
        }
        let gap = word.gap.trim_matches(|c: char| c.is_whitespace() || "*`'\"\\".contains(c));
        clauses += usize::from(word.gap.contains(['.', '\n', '|', '。', '！', '？']));
        if clauses > 2 || changes_subject_in_chinese(gap) {
            break;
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
            ("/", 1..6) if is_same_clause => Tie::Stated,
            _ if clauses == 0 && ends_with_chinese_link(gap) => Tie::Stated,
            _ => Tie::Near,
        };
        let is_link = is_among(word.text, COPULAS)
            || (is_among(word.text, DIRECTIONS) && is_change())
            || (position == 0 && is_among(word.text, "by basic bearer"))
            || (is_linked && is_among(word.text, FILLERS));
        if !is_link {
            match value(text, label, &word, tie, lead) {
                Some(range) if tie != Tie::Near => return Some(Some(range)),
                Some(_) if gap.is_empty() && is_among(previous, OTHER_SUBJECTS) => {}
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
    nearest.map(Some)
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
    !clause.is_ascii() && CHINESE_OTHER_SUBJECTS.split_whitespace().any(|it| clause.contains(it))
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
    if ![" is ", " was ", " as ", "是", "作为"].iter().any(|link| lead.contains(link)) {
        return None;
    }
    let start = label.range.start - lead.len();
    let words: Vec<_> = words(&text[..label.range.start], start).collect();
    let mut last = words.iter().rev().take(6).enumerate();
    let (_, word) = last.find(|(distance, word)| {
        let mut next = word.after.split_whitespace();
        let is_english = next.next().is_some_and(|it| is_among(it, "is was as"))
            && next.next().is_some_and(|it| is_among(it, "my the our his her their your a"));
        let is_chinese = ["是", "就是", "这是", "作为"]
            .iter()
            .any(|it| *distance < 2 && word.after.trim_start_matches([' ', '，']).starts_with(it));
        is_english || is_chinese
    })?;
    // Not in "Bitwarden2 is my password manager".
    let next = self::words(text, label.range.end).next().filter(|it| it.gap == " ");
    let is_compound = next.is_some_and(|it| !is_among(it.text, CONTINUATIONS));
    let is_firm = matches!(label.kind, Kind::Password | Kind::Key);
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

fn value(text: &str, label: &Label, word: &Word<'_>, tie: Tie, lead: &str) -> Option<Range<usize>> {
    let (value, is_tied) = (word.text, tie != Tie::Near);
    if label.kind == Kind::SeedPhrase {
        return seed(text, word);
    }
    let is_literal = word.is_quoted && !word.gap.ends_with(['(', '[']) && is_tied;
    if shapes::is_placeholder(value) || (shapes::is_reference(value) && !is_literal) {
        return None;
    }
    let is_key = shapes::is_random(value) && (is_tied || !shapes::is_hexadecimal(value));
    let is_mixed = shapes::has_letter_and_digit(value) && !value.contains(' ');
    let is_value = match label.kind {
        Kind::CardCode => {
            is_tied && matches!(value.len(), 3 | 4) && value.bytes().all(|it| it.is_ascii_digit())
        }
        Kind::MaybeKey | Kind::SeedPhrase => is_key,
        Kind::Key => {
            let is_set = matches!(tie, Tie::Set | Tie::Assigned | Tie::Stated);
            is_key || (is_set && is_mixed && value.len() >= 8 && !value.contains(['/', '.']))
        }
        Kind::MaybePassword => {
            is_key
                || (is_tied
                    && is_mixed
                    && value.len() >= 6
                    && (tie != Tie::Adjacent || value.len() >= 8))
        }
        Kind::Password if is_key => true,
        Kind::Password if !is_tied => is_mixed && is_strong(value),
        Kind::Password if word.is_quoted => {
            // With spaces it may be a message about a password.
            let is_message = value.contains(' ') && tie != Tie::Stated && is_prose(value);
            let is_word = tie == Tie::Adjacent && is_predicate(value);
            is_literal && value.len() >= 3 && !is_message && !is_word
        }
        Kind::Password if shapes::is_unlike_a_word(value) => {
            let is_variable = tie != Tie::Stated && is_variable(word);
            value.len() >= 4 && !is_quantity(word) && !is_variable
        }
        Kind::Password => return plain_words(text, word, tie, lead),
    };
    is_value.then(|| word.whole())
}

/// Returns true if it would be taken for a password even some way from its label.
fn is_strong(value: &str) -> bool {
    let letters = value.chars().filter(|c| c.is_alphabetic()).count();
    value.len() >= 7
        && letters >= 3
        && !value.contains(['/', '.', '=', '(', ':', '_', '-', '<', '{'])
        && !shapes::is_hexadecimal(value)
}

fn is_variable(word: &Word<'_>) -> bool {
    let is_name = word.text.bytes().all(|it| it.is_ascii_alphabetic() || it == b'_');
    is_name && (word.after.starts_with([',', ')', ';']) || word.gap.contains(" = "))
}

fn is_quantity(word: &Word<'_>) -> bool {
    let after = word.after.trim_start_matches(' ');
    let unit = after.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    !word.text.contains(char::is_alphabetic)
        && (is_among(unit, UNITS) || after.starts_with(|c| CHINESE_UNITS.contains(c)))
}

fn is_prose(value: &str) -> bool {
    let is_common = |word: &str| term(&word.to_lowercase()).is_none() || is_label(word);
    value.split(' ').any(is_common) || value.rsplit(' ').next().is_some_and(is_predicate)
}

fn is_predicate(word: &str) -> bool {
    let word = word.trim_end_matches('!').to_lowercase();
    let has_ending =
        PREDICATE_ENDINGS.split(' ').any(|it| word.len() > it.len() + 1 && word.ends_with(it));
    term(&word).is_none() || is_among(&word, PREDICATES) || has_ending
}

/// A password of ordinary words, which must be all that is left of its clause.
fn plain_words(text: &str, first: &Word<'_>, tie: Tie, lead: &str) -> Option<Range<usize>> {
    if tie == Tie::Set {
        let is_keyword = is_among(first.text, "true false none null nil yes no");
        let is_argument = first.after.starts_with([',', ')']);
        return (!is_keyword && !is_argument).then(|| first.whole());
    }
    // "A strong password is key" is about no one password.
    let is_general = lead.trim_end().rsplit(' ').take(3).any(|it| is_among(it, "a an each every"));
    let is_code = tie == Tie::Assigned && (is_variable(first) || first.gap.contains('\n'));
    if tie == Tie::Adjacent || is_general || is_code {
        return None;
    }
    let mut phrase = Vec::new();
    for word in words(text, first.range.start).take(8) {
        if !phrase.is_empty() && is_among(word.text, "and but so if for btw lol now by please") {
            break;
        }
        let ends_clause = word.ends_clause();
        phrase.push(word);
        if ends_clause {
            break;
        }
    }
    let is_stop_word = |word: &Word<'_>| term(&word.text.to_lowercase()).is_none();
    let predicates = phrase.iter().filter(|word| is_predicate(word.text)).count();
    let is_passphrase = phrase.len() >= 4 && predicates == 1 && !first.text.ends_with("ed");
    let range = first.range.start..phrase.last()?.range.end;
    let range = range.start..range.start + text[range].trim_end_matches('!').len();
    let is_value = range.len() >= 4 && phrase.len() < 8 && !phrase.iter().any(is_stop_word);
    (is_value && (predicates == 0 || is_passphrase)).then_some(range)
}

fn seed(text: &str, first: &Word<'_>) -> Option<Range<usize>> {
    let is_seed_word = |word: &Word<'_>| {
        (3..=8).contains(&word.text.len())
            && word.text.bytes().all(|byte| byte.is_ascii_lowercase())
            && !is_among(word.text, "the and for are was with your not")
            && word.gap.chars().all(|c| c.is_whitespace() || c == ',')
    };
    let seed: Vec<_> = words(text, first.range.start).take(24).take_while(is_seed_word).collect();
    Some(first.range.start..seed.get(SHORTEST_SEED - 1..)?.last()?.range.end)
}
