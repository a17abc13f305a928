//! Sentence boundaries.

/// Words after which a full stop rarely ends the sentence.
const ABBREVIATIONS: [&str; 12] =
    ["mr", "mrs", "ms", "dr", "prof", "st", "vs", "e.g", "i.e", "approx", "jr", "mt"];

/// The sentences of `text`. Each keeps the white space after it, so together they are the text.
///
/// A line break ends a sentence, since chat and lists often have no full stops.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let (sentence, after) = rest.split_at(first_sentence_end(rest));
        rest = after;
        (!sentence.is_empty()).then_some(sentence)
    })
}

fn first_sentence_end(text: &str) -> usize {
    let mut at = text.len() - text.trim_start().len();
    while let Some(found) = text[at..].find(|c| c == '\n' || is_terminator(c)) {
        let (before, from_mark) = text.split_at(at + found);
        let after = from_mark.trim_start_matches(|c| is_terminator(c) || is_closer(c));
        let marks = &from_mark[..from_mark.len() - after.len()];
        let spaced = after.chars().next().is_none_or(char::is_whitespace);
        let needs_no_space = marks.contains(['。', '！', '？']);
        if needs_no_space || (spaced && !(marks == "." && continues_after_stop(before, after))) {
            return text.len() - after.trim_start().len();
        }
        at = text.len() - after.len();
    }
    text.len()
}

fn is_terminator(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | '…' | '。' | '！' | '？' | '؟' | '।')
}

pub(crate) fn is_closer(c: char) -> bool {
    matches!(c, '"' | '\'' | ')' | ']' | '*' | '”' | '’' | '）' | '」' | '』' | '》')
}

/// Whether a full stop between the two marks an abbreviation, an initial or a list's number.
fn continues_after_stop(before: &str, after: &str) -> bool {
    let starts_word = |c: char| c.is_whitespace() || matches!(c, '(' | '[' | '"' | '“' | '*');
    let (earlier, word) = before.rsplit_once(starts_word).unwrap_or(("", before));
    // "p.m." and "U.S." end sentences too, so the next word decides.
    let is_dotted = matches!(word.as_bytes(), [a, b'.', b] if a.is_ascii_alphabetic() && b.is_ascii_alphabetic());
    let is_initial = word.len() == 1 && word != "I" && word.bytes().all(|b| b.is_ascii_uppercase());
    let is_list_number = (1..=2).contains(&word.len()) && word.bytes().all(|b| b.is_ascii_digit());
    is_initial
        || (is_dotted && after.trim_start().starts_with(char::is_lowercase))
        || (is_list_number && earlier.trim_end().is_empty())
        || ABBREVIATIONS.iter().any(|known| known.eq_ignore_ascii_case(word))
}
