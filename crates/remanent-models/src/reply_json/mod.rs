//! Finds the JSON in a language model's reply.

mod parser;

use serde_json::Value;

use self::parser::Parser;

const REASONING_TAGS: [(&str, &str); 3] =
    [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("<reasoning>", "</reasoning>")];

/// The object or array that a model meant, or `None` if its reply has none or is cut off.
///
/// Prose, code fences and reasoning (`<think>` blocks, or all before a lone `</think>`) are passed
/// over. Trailing commas and single or curly quotes are forgiven. A part of broken JSON is never
/// taken for the whole. The time taken is linear in the reply's length.
///
/// ```
/// use remanent_models::json_in_reply;
///
/// let reply = "<think>{\"pets\": 1}, or two?</think> Here it is: {'pets': 2,}";
/// assert_eq!(json_in_reply(reply), Some(serde_json::json!({"pets": 2})));
/// assert_eq!(json_in_reply("{\"pets\": [{\"name\": \"Bo\"}, {\"na"), None);
/// ```
pub fn json_in_reply(reply: &str) -> Option<Value> {
    // Broken JSON competes too, as `None`, so that an aside does not win in its place.
    let mut best: Option<(Rank, Option<Value>)> = None;
    let (mut at, mut fenced) = (0, false);
    while let Some(offset) = reply[at..].find(['{', '[', '<', '`']) {
        let start = at + offset;
        let rest = &reply[start..];
        at = start + 1;
        if rest.starts_with("```") {
            at = reply.len() - rest.trim_start_matches('`').len();
            fenced = !fenced;
        } else if let Some((_, close)) = REASONING_TAGS.iter().find(|tag| rest.starts_with(tag.0)) {
            match rest.find(close) {
                Some(end) => at = start + end + close.len(),
                None => break,
            }
        } else if closes_reasoning(rest) {
            (best, fenced) = (None, false);
        } else if rest.starts_with(['{', '[']) {
            let mut parser = Parser::new(rest);
            let value = parser.value();
            let end = match value {
                None if parser.looks_like_json() => parser.skip_broken(),
                _ => Some(parser.position()),
            };
            let span = &rest[..end.unwrap_or(rest.len())];
            at = start + span.len();
            if value.is_none() {
                // A draft can stop anywhere, even within its last string.
                let from = parser.last_string.unwrap_or(0);
                let mut tags = span[from..].rmatch_indices('<').map(|(tag, _)| from + tag);
                if let Some(tag) = tags.find(|&tag| closes_reasoning(&span[tag..])) {
                    at = start + tag;
                    continue;
                }
                if !parser.looks_like_json() {
                    // A reply that ends just after the bracket that opens its answer is cut off.
                    if at == reply.len() && is_set_apart(&reply[..start]) {
                        return None;
                    }
                    continue;
                }
                end?;
            }
            let rank = Rank::of(&reply[..start], span, &reply[at..], fenced);
            if rank > best.as_ref().map(|(best, _)| *best) {
                best = rank.map(|rank| (rank, value));
            }
        }
    }
    best?.1
}

fn closes_reasoning(text: &str) -> bool {
    REASONING_TAGS.iter().any(|(_, close)| text.starts_with(close))
}

/// Whether what follows this text starts a line or follows a colon.
fn is_set_apart(before: &str) -> bool {
    let before = before.trim_end_matches(' ');
    before.is_empty() || before.ends_with(['\n', ':', '：', '>', '`'])
}

/// How much a piece of JSON looks like the answer. Earlier fields count for more.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Rank {
    fenced: bool,
    /// It has keys or strings, unlike a citation or a checkbox.
    has_words: bool,
    set_apart: bool,
    length: usize,
}

impl Rank {
    /// `None` for brackets that belong to a sentence.
    fn of(before: &str, json: &str, after: &str, fenced: bool) -> Option<Self> {
        let (before, after) = (before.trim_end_matches(' '), after.trim_start_matches(' '));
        let set_apart = is_set_apart(before);
        let ends_line = after.is_empty() || after.starts_with(['\r', '\n', '`']);
        let has_words = json.contains(parser::QUOTES);
        let rank = Self { fenced, has_words, set_apart, length: json.len() };
        (has_words || (set_apart && ends_line) || before.ends_with([':', '：'])).then_some(rank)
    }
}
