//! Contractions, chat spellings and numbers.

use super::Token;
use crate::english::lexicon::*;
use std::borrow::Cow;

/// Spellings that stand for other words.
const SPELLINGS: [(&str, &[&str]); 36] = [
    ("im", &["i", "am"]),
    ("ive", &["i", "have"]),
    ("weve", &["we", "have"]),
    ("hes", &["he", "is"]),
    ("shes", &["she", "is"]),
    ("thats", &["that", "is"]),
    ("whats", &["what", "is"]),
    ("youre", &["you", "are"]),
    ("theyre", &["they", "are"]),
    ("dont", &["do", "not"]),
    ("doesnt", &["does", "not"]),
    ("didnt", &["did", "not"]),
    ("isnt", &["is", "not"]),
    ("arent", &["are", "not"]),
    ("wasnt", &["was", "not"]),
    ("havent", &["have", "not"]),
    ("hasnt", &["has", "not"]),
    ("cant", &["can", "not"]),
    ("can't", &["can", "not"]),
    ("cannot", &["can", "not"]),
    ("wont", &["will", "not"]),
    ("won't", &["will", "not"]),
    ("ain't", &["am", "not"]),
    ("wouldnt", &["would", "not"]),
    ("gonna", &["going", "to"]),
    ("wanna", &["want", "to"]),
    ("gotta", &["must"]),
    ("lets", &["let", "us"]),
    ("let's", &["let", "us"]),
    ("u", &["you"]),
    ("ya", &["you"]),
    ("ur", &["your"]),
    ("cuz", &["because"]),
    ("cause", &["because"]),
    ("bc", &["because"]),
    ("luv", &["love"]),
];

const CLITICS: [(&str, &str); 7] = [
    ("n't", "not"),
    ("'m", "am"),
    ("'re", "are"),
    ("'ve", "have"),
    ("'ll", "will"),
    ("'d", "would"),
    ("'s", "'s"),
];

pub(super) fn push_word<'a>(tokens: &mut Vec<Token<'a>>, written: &'a str, start: usize) {
    let is_plain = written.bytes().all(|byte| byte.is_ascii_lowercase());
    let word: Cow<str> =
        if is_plain { written.into() } else { written.to_lowercase().replace('’', "'").into() };
    let (first, end) = (tokens.len(), start + written.len());
    let clitic = || CLITICS.iter().find_map(|(end, full)| Some((word.strip_suffix(end)?, *full)));
    let unit_at = word.find(|c: char| !c.is_ascii_digit() && !matches!(c, '.' | ',' | ':'));
    if let Some((_, words)) = SPELLINGS.iter().find(|(spelling, _)| *spelling == word) {
        let split = if matches!(words[0], "i" | "we") { start + words[0].len() } else { end };
        let spans = [start..split, split..end];
        tokens.extend(words.iter().zip(spans).map(|(word, span)| Token::new(*word, span)));
    } else if let Some((stem, full)) = clitic().filter(|(stem, _)| !stem.is_empty()) {
        let split = start + written.rfind(['\'', '’']).unwrap_or(written.len());
        tokens.push(Token::new(stem.to_owned(), start..split));
        tokens.push(Token::new(full, split..end));
    } else if let Some(at) = unit_at.filter(|&at| at > 0 && look_up(&word[at..]).tags & UNIT != 0) {
        tokens.push(Token::new(word[..at].to_owned(), start..start + at));
        tokens.push(Token::new(word[at..].to_owned(), start + at..end));
    } else {
        tokens.push(Token::new(word, start..end));
    }
    let token = &mut tokens[first];
    token.is_capital = written.contains(char::is_uppercase);
    if token.is_capital && first > 0 && !token.has(FUNCTION | TIME | NUMBER | EMPTY) {
        token.tags |= NAME;
    }
}

pub(super) fn is_date_or_clock(number: &str) -> bool {
    let is_year =
        number.len() == 4 && ("1940".."2060").contains(&number) && !number.ends_with("00");
    let is_numeric_date = number.len() <= 10 && number.matches(['/', '-']).count() == 2;
    is_year
        || is_numeric_date
        || number.contains(':')
        || ["st", "nd", "rd", "th", "pm"].iter().any(|ending| number.ends_with(ending))
}

/// One spelling for a number: "three", "3rd" and "3" are all "3".
pub(super) fn digits(number: &str) -> String {
    if let Some(value) = spelt_number(number).or_else(|| compound_number(number)) {
        return value.to_string();
    }
    let ordinal = ["st", "nd", "rd", "th"].iter().find_map(|ending| number.strip_suffix(ending));
    ordinal.unwrap_or(number).replace([',', '-'], "")
}

fn spelt_number(word: &str) -> Option<usize> {
    const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve \
        thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
    const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
    let position = |list: &str| list.split(' ').position(|listed| listed == word);
    position(SMALL).or_else(|| Some(position(TENS)? * 10 + 20))
}

/// "twenty-six".
pub(super) fn compound_number(word: &str) -> Option<usize> {
    let (tens, units) = word.split_once('-')?;
    Some(spelt_number(tens)? + spelt_number(units)?)
}
