//! Clause boundaries, with punctuation and without.

use std::ops::Range;

use super::clause::Clause;
use super::frames::Context;
use super::mood;
use super::script::{is_han, length};
use super::words::words;

/// No clause that states one fact is longer, in bytes. The limit keeps the grammar linear.
pub const LONGEST: usize = 240;

/// How many places in one run of characters are tried as a boundary.
const MOST_SEAMS: usize = 16;

#[derive(Default)]
pub struct Piece {
    pub span: Range<usize>,
    pub ends_sentence: bool,
    pub has_question_mark: bool,
    pub has_colon: bool,
}

/// The clauses of a folded text.
pub fn clauses(text: &str, speaker: &str) -> Vec<Piece> {
    let mut clauses = Vec::new();
    for mut piece in pieces(text) {
        let from = piece.span.start;
        let words = &text[piece.span.clone()];
        for seam in seams(words).take(MOST_SEAMS).map(|seam| from + seam) {
            let (left, right) = (&text[piece.span.start..seam], &text[seam..piece.span.end]);
            if left.len() <= LONGEST && is_boundary(left, right, speaker) {
                let span = piece.span.start..piece.span.start + left.trim_end().len();
                clauses.push(Piece { span, ..Piece::default() });
                piece.span.start = seam;
            }
        }
        clauses.push(piece);
    }
    clauses
}

/// Whether `left` is a whole statement, and `right` starts something else.
fn is_boundary(left: &str, right: &str, speaker: &str) -> bool {
    if length(left) < 3 || length(right) < 3 || mood::opens_aside(left) || mood::opens_fiction(left)
    {
        return false;
    }
    let odds = |text| Context::default().peek(&Clause::new(text, speaker)).odds;
    let is_turn = words!("你 但是 但 不过 可是 而且 然后 所以 因为 请问 请帮 帮我 有什么 有没有 有啥 能不能 给我推荐 求推荐").starts(right);
    let reach = right.floor_char_boundary(LONGEST);
    let next = seams(&right[..reach]).find(|&seam| seam > 9).unwrap_or(reach);
    odds(left) > if is_turn { 0.0 } else { 1.0 }
        && (is_turn || odds(&right[..next]) > 0.0 || right.starts_with('我') && length(right) > 4)
}

/// Cuts at punctuation and at spaces between characters, outside quotation marks.
fn pieces(text: &str) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    let (mut start, mut quoted_until, mut previous) = (0, 0, ' ');
    for (at, c) in text.char_indices().chain([(text.len(), '\n')]) {
        let after = text.get(at + c.len_utf8()..).unwrap_or_default();
        let next = after.chars().next().unwrap_or(' ');
        let before = std::mem::replace(&mut previous, c);
        if at < quoted_until {
            continue;
        }
        if let Some(length) = quotation(c, after) {
            quoted_until = at + c.len_utf8() + length;
            continue;
        }
        let is_inside = before.is_ascii_alphanumeric() && next.is_ascii_alphanumeric();
        let ends_sentence = "。！？!?\n…".contains(c) || c == '.' && !is_inside;
        // A colon after a short label ("邮箱：…") is part of its clause.
        let is_colon =
            "：:".contains(c) && !is_inside && next != '/' && (at - start > 15 || next == '我');
        let is_pause = is_colon
            || "，；;～—".contains(c)
            || ",~".contains(c) && !(before.is_ascii_digit() && next.is_ascii_digit())
            || c.is_whitespace() && is_gap(before, next, after);
        if !ends_sentence && !is_pause {
            continue;
        }
        let piece = &text[start..at];
        if !piece.trim().is_empty() {
            let from = at - piece.trim_start().len();
            let span = from..from + piece.trim().len();
            pieces.push(Piece { span, ..Piece::default() });
        }
        if let Some(last) = pieces.last_mut() {
            last.ends_sentence |= ends_sentence;
            last.has_colon |= is_colon;
            last.has_question_mark |= "？?".contains(c);
        }
        start = at + c.len_utf8();
    }
    pieces
}

/// Spaces also set off Latin words and numbers, and there they end nothing.
fn is_gap(before: char, next: char, after: &str) -> bool {
    is_han(next) && (!before.is_ascii() || words!("我 现在 你 但 不过 喜欢 住 在").starts(after))
}

/// The bytes from after an opening mark to the end of its closing one.
fn quotation(opening: char, after: &str) -> Option<usize> {
    let closing = match opening {
        '“' => '”',
        '「' => '」',
        '『' => '』',
        '《' => '》',
        '（' => '）',
        '"' | '`' => opening,
        _ => return None,
    };
    let (at, _) = after.char_indices().take(400).find(|&(_, c)| c == closing)?;
    Some(at + closing.len_utf8())
}

/// Where a new clause may start in text with no punctuation.
fn seams(text: &str) -> impl Iterator<Item = usize> {
    let openers = words!(
        "我 你 现在 目前 今年 平时 住在 家住 老家 喜欢 最喜欢 不喜欢 很喜欢 来自 是一名 是个 养了 有个 有一 在一家 每天 但是 但 不过 可是 \
         而且 然后 所以 因为 请问 请帮 帮我 有什么 有没有 有啥 怎么 能不能 给我推荐 求推荐 以后 改成 改用 换成 她 他 还 也"
    );
    let binds = words!(
        "和 跟 与 给 对 让 把 被 帮 陪 叫 是 在 比 向 为 替 问 说 得 的 不 很 最 也 还 都 就 挺 超 别 常 较 我 们 喜欢 爱 太 更 其 吉 迷 送 教 \
         带 请 找 离 从 到 有 像 着 蛮 真 直 没 会 想 要"
    );
    let is_quoted = text.contains(['“', '「', '《', '"', '『']);
    openers
        .all(text)
        .filter(move |found| !is_quoted && !binds.ends(found.before))
        .map(|found| found.before.len())
}
