//! Splits English into words.

use std::ops::Range;

pub(super) const FIRST_PERSON: &str = "i im ive my we our";

/// The byte ranges of words, marks and line breaks. It must match `WORD` in `training/adapter.py`.
pub(super) fn words(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let (start, rest) = (at, &text[at..]);
        at += match first {
            '\n' => rest.len() - rest.trim_start().len(),
            _ if first.is_alphanumeric() => word_length(rest),
            _ => first.len_utf8(),
        };
        if first == '\n' || !first.is_whitespace() {
            found.push(start..at);
        }
    }
    found
}

fn word_length(text: &str) -> usize {
    let ends = |&(at, c): &(usize, char)| match c {
        '\'' | '’' => !text[at + c.len_utf8()..].starts_with(char::is_alphanumeric),
        _ => !c.is_alphanumeric(),
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

/// Whether `word` is one of `words`, which spaces separate.
pub(crate) fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

/// Whether the text has one of `listed`, in any case and with or without an apostrophe.
pub(super) fn has_word(text: &str, listed: &str) -> bool {
    words(text).into_iter().any(|span| is_among(&plain(&text[span]), listed))
}

pub(crate) fn is_negated(text: &str) -> bool {
    has_word(text, "not no never dont doesnt cant wont isnt arent") || text.contains("-free")
}

/// Whether it has a word for something ending, being replaced or having been wrong.
pub(crate) fn has_ending(text: &str) -> bool {
    const ENDINGS: &str = "stopped stop quit quitting gave given left leaving sold traded deleted \
        dropped cancelled canceled shelved scrapped ended finished over off out gone dead died \
        passed lost broke split divorced fired sacked resigned retired moved switched swapped \
        changed replaced renamed postponed pushed raised bumped lowered reduced cut new again \
        anymore longer wrong meant correction recovered";
    has_word(text, ENDINGS)
}

pub(super) fn plain(word: &str) -> String {
    let word = if word.starts_with('\n') { "\n" } else { word };
    word.to_lowercase().replace(['\'', '’'], "")
}

/// Gives a clause a capital and a full stop, unless the speaker uses none.
pub(super) fn finished(mut text: String, message: &str) -> String {
    if message.starts_with(char::is_uppercase) && text.starts_with(|c: char| c.is_ascii_lowercase())
    {
        text[..1].make_ascii_uppercase();
    }
    if text.ends_with(char::is_alphanumeric)
        && text.starts_with(char::is_uppercase)
        && !message.ends_with(&text)
    {
        text.push('.');
    }
    text
}

/// `span`, with the rest of a word that it cuts, and the marks that close it.
pub(super) fn closed(message: &str, span: Range<usize>) -> Range<usize> {
    let is_joined = |c: char| !c.is_whitespace() && !",;!?:()—–…".contains(c);
    let before = message[..span.start].trim_end_matches(|c| is_joined(c) && c != '.');
    let after = &message[span.end..];
    let mut rest = after.split("..").next().unwrap_or(after);
    rest = &rest[..rest.find(|c| !is_joined(c)).unwrap_or(rest.len())];
    let mut end = span.end + rest.len();
    let words = &message[before.len()..end];
    let has_bracket = words.matches('(').count() > words.matches(')').count();
    end += usize::from(has_bracket && message[end..].starts_with(')'));
    before.len()..end + usize::from(message[end..].starts_with('!'))
}
