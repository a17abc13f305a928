//! Splits text into words, with case, width and accents folded away.

use std::borrow::Cow;

use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

/// Longer runs are encoded data rather than words, and their prefix is enough to match them.
const MAX_WORD_BYTES: usize = 64;

/// Whether `c` belongs to a script in which spaces do not set words apart.
///
/// Korean counts, because its particles are joined to the word.
pub fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{0E00}'..='\u{0EFF}' // Thai, Lao
        | '\u{1000}'..='\u{109F}' // Myanmar
        | '\u{1780}'..='\u{17FF}' // Khmer
        | '\u{3005}'..='\u{3007}' | '\u{3040}'..='\u{30FF}' // kana
        | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}' // Han
        | '\u{AC00}'..='\u{D7AF}' // Hangul
    ) && (c.is_alphanumeric() || is_combining_mark(c))
}

/// Calls `each` with every word of `text`, in order.
///
/// Unspaced scripts give character unigrams and bigrams, which needs no dictionary and so cannot
/// segment a name wrongly. An emoji is a word.
pub fn for_each_word(text: &str, mut each: impl FnMut(&str)) {
    let text = composed(text);
    let mut rest = text.as_ref();
    let mut folded = String::new();
    while let Some(first) = rest.chars().next() {
        // Most words are plain lower-case letters before a space, and need no folding.
        let plain = rest.bytes().take_while(u8::is_ascii_lowercase).count();
        if matches!(rest.as_bytes().get(plain), Some(b' ' | b',' | b'.' | b'\n')) {
            if plain > 0 {
                each(&rest[..plain.min(MAX_WORD_BYTES)]);
            }
            rest = &rest[plain + 1..];
        } else if is_word_character(first) {
            let (word, after) = split_word(rest);
            let clitic = clitic(after);
            // "don't" and "won't" must not become Don and won.
            if !(word.ends_with(['n', 'N']) && clitic.ends_with(['t', 'T'])) {
                fold(word, &mut folded);
                if !folded.is_empty() {
                    each(&folded[..folded.floor_char_boundary(MAX_WORD_BYTES)]);
                }
            }
            rest = &after[clitic.len()..];
        } else if !first.is_ascii() && is_unspaced(first) {
            let (run, after) = rest.split_at(rest.find(|c| !is_unspaced(c)).unwrap_or(rest.len()));
            unigrams_and_bigrams(run, &mut each);
            rest = after;
        } else {
            let (symbol, after) = rest.split_at(first.len_utf8());
            if matches!(first, '\u{2600}'..='\u{27BF}' | '\u{1F300}'..='\u{1F3FA}' | '\u{1F400}'..='\u{1FAFF}')
            {
                each(symbol);
            }
            rest = after;
        }
    }
}

fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfkc_quick(text.chars()) == IsNormalized::Yes {
        Cow::Borrowed(text)
    } else {
        // These signs would become letters, and join the name before them.
        let unsigned = text.chars().map(|c| if matches!(c, '™' | '℠') { ' ' } else { c });
        Cow::Owned(unsigned.nfkc().collect())
    }
}

pub(crate) fn is_word_character(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric()
    } else {
        (c.is_alphanumeric() || is_combining_mark(c) || c == '\u{AD}') && !is_unspaced(c)
    }
}

fn split_word(text: &str) -> (&str, &str) {
    let ascii = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let more = text[ascii..].find(|c| !is_word_character(c)).unwrap_or(text.len() - ascii);
    text.split_at(ascii + more)
}

/// The English contraction or possessive that `after` starts with, apostrophe included.
fn clitic(after: &str) -> &str {
    let Some(tail) = after.strip_prefix(['\'', '’']) else { return "" };
    let (ending, beyond) = split_word(tail);
    let known = ["s", "t", "d", "m", "ll", "re", "ve"]
        .iter()
        .any(|clitic| clitic.eq_ignore_ascii_case(ending));
    if known { &after[..after.len() - beyond.len()] } else { "" }
}

fn fold(word: &str, folded: &mut String) {
    folded.clear();
    if word.is_ascii() {
        folded.push_str(word);
        folded.make_ascii_lowercase();
        return;
    }
    for c in word.chars().flat_map(char::to_lowercase).nfd() {
        match c {
            // Marks that people often leave out: accents, Hebrew points and Arabic vowels.
            '\u{0300}'..='\u{036F}' | '\u{0591}'..='\u{05C7}' | '\u{064B}'..='\u{065F}' => {}
            // Soft hyphens, Arabic tatweel and variation selectors affect only presentation.
            '\u{AD}' | '\u{0640}' | '\u{FE00}'..='\u{FE0F}' => {}
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            c => folded.push(c),
        }
    }
}

fn unigrams_and_bigrams(run: &str, each: &mut impl FnMut(&str)) {
    let ends = run.char_indices().skip(1).filter(|&(_, c)| !is_combining_mark(c)).map(|(at, _)| at);
    let (mut previous, mut start) = (None, 0);
    for end in ends.chain([run.len()]) {
        if let Some(previous) = previous {
            each(&run[previous..end]);
        }
        each(&run[start..end]);
        (previous, start) = (Some(start), end);
    }
}
