//! Estimates token counts, and splits text to fit a model's limit.

use crate::sentences;

/// Costs are counted in twelfths of a token, so that they add up exactly.
const TOKEN: usize = 12;

fn cost(c: char) -> usize {
    match c {
        'a'..='z' | ' ' => TOKEN / 4,
        'A'..='Z' => TOKEN / 3,
        '0'..='9' => TOKEN / 2,
        '\0'..='\x7F' => TOKEN * 3 / 4,
        '\u{80}'..='\u{7FF}' => TOKEN / 2,
        '\u{800}'..='\u{FFFF}' => TOKEN * 5 / 4,
        _ => TOKEN * 3,
    }
}

fn total_cost(text: &str) -> usize {
    text.chars().map(cost).sum()
}

/// Estimates how many LLM tokens `text` has, erring high for prose.
pub fn estimate_tokens(text: &str) -> usize {
    total_cost(text).div_ceil(TOKEN)
}

/// Cuts `text` into parts of similar length, none over `max_tokens` unless one character is.
///
/// Cuts fall between sentences where they can, then between words. Together the parts are the text.
pub fn passages(text: &str, max_tokens: usize) -> Vec<&str> {
    let limit = max_tokens.saturating_mul(TOKEN).max(1);
    let total = total_cost(text);
    if total <= limit {
        return if text.is_empty() { Vec::new() } else { vec![text] };
    }
    let even_share = total.div_ceil(total.div_ceil(limit));
    let mut parts = Vec::new();
    let (mut start, mut end, mut used) = (0, 0, 0);
    for piece in sentences(text).flat_map(|sentence| pieces(sentence, limit)) {
        let cost = total_cost(piece);
        if used > 0 && (used >= even_share || used + cost > limit) {
            parts.push(&text[start..end]);
            (start, used) = (end, 0);
        }
        end += piece.len();
        used += cost;
    }
    parts.push(&text[start..]);
    parts
}

/// `sentence` in pieces that each cost at most `limit`.
fn pieces(sentence: &str, limit: usize) -> impl Iterator<Item = &str> {
    let mut rest = sentence;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let mut used = 0;
        let overflow = rest.char_indices().find(|&(_, c)| {
            used += cost(c);
            used > limit
        });
        let end = overflow.map_or(rest.len(), |(at, _)| {
            let whole_words =
                rest[..at].trim_end_matches(|c| !matches!(c, ' ' | '，' | '、' | '；'));
            if whole_words.is_empty() { at.max(first.len_utf8()) } else { whole_words.len() }
        });
        let (piece, after) = rest.split_at(end);
        rest = after;
        Some(piece)
    })
}
