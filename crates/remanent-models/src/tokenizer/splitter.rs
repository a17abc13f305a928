//! Splits a text into the words that are then looked up piece by piece.

use serde_json::Value;
use unicode_categories::UnicodeCategories;

use super::steps;

pub(super) struct Splitter(Vec<Step>);

enum Step {
    Whitespace,
    /// Makes each punctuation mark a word.
    Punctuation,
    /// Starts every word with this mark, in place of a space.
    Mark(char),
}

impl Splitter {
    pub fn new(section: &Value) -> Result<Self, String> {
        let mut all = Vec::new();
        for step in steps(section, "pretokenizers") {
            let marks_every_word = step["add_prefix_space"] != false
                && step["split"] != false
                && step["prepend_scheme"].as_str().is_none_or(|scheme| scheme == "always");
            let mark = step["replacement"].as_str().and_then(|mark| mark.chars().next());
            match (step["type"].as_str(), mark) {
                (Some("BertPreTokenizer"), _) => all.extend([Step::Whitespace, Step::Punctuation]),
                (Some("WhitespaceSplit"), _) => all.push(Step::Whitespace),
                (Some("Metaspace"), Some(mark)) if marks_every_word => all.push(Step::Mark(mark)),
                _ => return Err(format!("its pre_tokenizer {step} is not supported")),
            }
        }
        Ok(Self(all))
    }

    pub fn split(&self, text: &str, emit: &mut dyn FnMut(&str)) {
        split(&self.0, text, emit);
    }
}

fn split(steps: &[Step], text: &str, emit: &mut dyn FnMut(&str)) {
    if text.is_empty() {
        return;
    }
    let Some((step, rest)) = steps.split_first() else { return emit(text) };
    match *step {
        Step::Whitespace => text.split_whitespace().for_each(|word| split(rest, word, emit)),
        Step::Punctuation => {
            let is_mark =
                |c: char| if c.is_ascii() { c.is_ascii_punctuation() } else { c.is_punctuation() };
            let mut start = 0;
            for (at, mark) in text.match_indices(is_mark) {
                split(rest, &text[start..at], emit);
                split(rest, mark, emit);
                start = at + mark.len();
            }
            split(rest, &text[start..], emit);
        }
        Step::Mark(mark) => {
            for word in text.strip_prefix([' ', mark]).unwrap_or(text).split([' ', mark]) {
                split(rest, &format!("{mark}{word}"), emit);
            }
        }
    }
}
