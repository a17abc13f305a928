//! Words and punctuation, with contractions and chat spellings undone.

use std::borrow::Cow;
use std::ops::Range;

use super::lexicon::*;
use crate::claim::Term;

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

#[derive(Clone)]
pub(super) struct Token<'a> {
    /// In lower case.
    pub word: Cow<'a, str>,
    pub span: Range<usize>,
    pub tags: Tags,
    pub verb: &'static str,
    pub form: Form,
    pub is_capital: bool,
    synonym: Option<&'static str>,
}

impl<'a> Token<'a> {
    pub fn new(word: impl Into<Cow<'a, str>>, span: Range<usize>) -> Self {
        let word = word.into();
        let Entry { mut tags, verb, form, synonym } = look_up(&word);
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            tags = NUMBER | if is_date_or_clock(&word) { TIME | DATE } else { 0 };
        }
        if compound_number(&word).is_some() {
            tags = NUMBER;
        }
        Self { word, span, tags, verb, form, is_capital: false, synonym }
    }

    /// Whether it has any of the tags.
    pub fn has(&self, tags: Tags) -> bool {
        self.tags & tags != 0
    }

    /// Whether it is one of the words, which spaces separate.
    pub fn is(&self, words: &str) -> bool {
        is_among(&self.word, words)
    }

    /// Whether it is a form of one of the verbs.
    pub fn is_verb(&self, verbs: &str) -> bool {
        is_among(self.verb, verbs)
    }

    pub fn is_content(&self) -> bool {
        !self.has(FUNCTION)
    }

    pub fn is_plural(&self) -> bool {
        (self.word.ends_with('s') && !self.word.ends_with("ss")) || self.is("children people")
    }

    /// The same for all forms of the word and its synonyms.
    pub fn term(&self) -> Term {
        if self.has(NUMBER) {
            return Term::new(&digits(&self.word));
        }
        let word = self.synonym.unwrap_or(&self.word);
        let word = if self.has(DATE) { word.get(..3).unwrap_or(word) } else { word };
        Term::new(&remanent_text::term(word).unwrap_or(word.into()))
    }
}

pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == word.as_bytes())
        && !word.is_empty()
}

/// Where the words of `phrase` first occur together.
pub(super) fn find(tokens: &[Token], phrase: &str) -> Option<usize> {
    let first = phrase.split(' ').next()?;
    (0..tokens.len()).find(|&at| tokens[at].word == first && starts_with(&tokens[at..], phrase))
}

pub(super) fn starts_with(tokens: &[Token], phrase: &str) -> bool {
    let mut tokens = tokens.iter();
    phrase.split(' ').all(|word| tokens.next().is_some_and(|token| token.word == word))
}

/// Whether any of the phrases, which commas separate, occurs.
pub(super) fn mentions(tokens: &[Token], phrases: &str) -> bool {
    phrases.split(", ").any(|phrase| find(tokens, phrase).is_some())
}

pub(super) fn any(tokens: &[Token], tags: Tags) -> bool {
    tokens.iter().any(|token| token.has(tags))
}

/// The tokens of one sentence. Their spans count from `offset`.
pub(super) fn tokens(text: &str, offset: usize) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / 4);
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let mut end = at + first.len_utf8();
        if first.is_alphanumeric() {
            end = at + word_length(&text[at..]);
            push_word(&mut tokens, &text[at..end], offset + at);
        } else if first == '&' {
            tokens.push(Token::new("and", offset + at..offset + end));
        } else if let Some(mark) = punctuation(first, &text[end..]) {
            tokens.push(Token { tags: PUNCTUATION, ..Token::new(mark, offset + at..offset + end) });
        }
        at = end;
    }
    (0..tokens.len()).for_each(|at| settle(&mut tokens, at));
    tokens
}

fn punctuation(mark: char, after: &str) -> Option<&'static str> {
    match mark {
        ',' => Some(","),
        ':' => Some(":"),
        ';' | '—' | '–' | '…' => Some(";"),
        '-' if after.starts_with([' ', '-']) => Some(";"),
        '.' if after.starts_with('.') => Some(";"),
        '(' => Some("("),
        ')' => Some(")"),
        _ => None,
    }
}

/// Addresses, decimals, times and hyphenated words are one token.
fn word_length(text: &str) -> usize {
    let mut characters = text.char_indices().peekable();
    let mut previous = ' ';
    while let Some((at, c)) = characters.next() {
        let next = characters.peek().map_or(' ', |&(_, next)| next);
        let joins = match c {
            '\'' | '’' | '-' | '.' | '@' | '_' | '/' => next.is_alphanumeric(),
            ',' | ':' => previous.is_ascii_digit() && next.is_ascii_digit(),
            '+' | '#' => true,
            _ => c.is_alphanumeric(),
        };
        if !joins {
            return at;
        }
        previous = c;
    }
    text.len()
}

fn push_word<'a>(tokens: &mut Vec<Token<'a>>, written: &'a str, start: usize) {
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

/// Decides between a word's readings by its neighbours.
fn settle(tokens: &mut [Token], at: usize) {
    let (before, rest) = tokens.split_at_mut(at);
    let Some((token, after)) = rest.split_first_mut() else { return };
    let follows = |words| before.last().is_some_and(|previous| previous.is(words));
    let follows_tag = |tags| before.last().is_some_and(|previous| previous.has(tags));
    let precedes = |tags| after.first().is_some_and(|next| next.has(tags));
    let is_mid_name = at > 0 && token.is_capital;
    let mut word = None;
    match &*token.word {
        "'s" => {
            let next = after.iter().find(|next| !next.has(ADVERB));
            if next.is_some_and(|next| next.is("been got gotten")) {
                word = Some("has");
            } else if follows_tag(PRONOUN | WH | ADVERB) || is_predicate(before, after) {
                word = Some("is");
            }
        }
        "its" if at == 0 || precedes(FUNCTION | NUMBER | TIME) => word = Some("it"),
        "may" if precedes(NUMBER) || is_mid_name || follows_tag(PREPOSITION | NUMBER) => {
            token.tags = TIME | DATE;
        }
        "may" => token.tags = MODAL,
        "will" if is_mid_name => token.tags = NAME,
        "us" if is_mid_name => token.tags = NAME | REGION,
        "am" if follows_tag(NUMBER) => {
            (token.tags, token.verb, token.form) = (TIME | DATE, "", Form::NotVerb)
        }
        "like" if follows_tag(SPEAKER | NEGATION | ADVERB | MODAL) || follows("do") || at == 0 => {
            token.tags = FRAME;
        }
        "third" | "fourth" | "fifth" | "sixth" | "seventh" | "eighth" | "ninth" | "tenth"
        | "first" | "second"
            if after.first().is_some_and(|next| next.is("grade floor")) =>
        {
            token.tags = NUMBER
        }
        "back" if follows("my bad lower") || precedes(AILMENT | GENERIC) => token.tags = AILMENT,
        "so" if follows_tag(AUXILIARY)
            || precedes(ADJECTIVE)
            || after.first().is_some_and(|next| next.is("much many")) =>
        {
            token.tags = ADVERB;
        }
        "no" if after.first().is_some_and(|next| next.is("longer")) => token.tags = NEGATION,
        "longer" | "more" if follows("any") || follows("no") && token.is("longer") => {
            word = Some("anymore")
        }
        "kind" | "sort" if follows_tag(SPEAKER | AUXILIARY) => token.tags = ADVERB,
        "of" if follows_tag(ADVERB) && follows("kind sort") => token.tags = ADVERB,
        _ => {}
    }
    if let Some(word) = word {
        *token = Token::new(word, token.span.clone());
    }
    if token.has(NUMBER) && follows("a an my") && after.first().is_some_and(Token::is_content) {
        // "a 2014 Mazda", "my 40th birthday".
        token.tags = NUMBER;
    } else if token.has(TIME) && !token.has(NUMBER) {
        // "morning person" and "night shift" name no time.
        let is_modifier = after.first().is_some_and(|next| {
            next.is_content()
                && !next.has(TIME | NUMBER)
                && next.is("person owl shift shifts job house school bird")
        });
        if is_modifier {
            token.tags &= !(TIME | DATE);
            return;
        }
        let is_counted = !follows("last next this every each a an");
        let is_part = |word: &&mut Token| {
            (word.has(NUMBER) && is_counted)
                || word.is("last next this these every each a an few couple other past the all")
        };
        before.iter_mut().rev().take(3).take_while(is_part).for_each(|word| word.tags |= TIME);
    } else if token.has(NUMBER) && follows_tag(DATE) {
        token.tags |= TIME | DATE;
    }
}

/// Whether what follows "'s" makes it "is": "my name's Ola", "my son's a chef".
fn is_predicate(before: &[Token], after: &[Token]) -> bool {
    let Some(next) = after.first() else { return false };
    let has_verb = || after.iter().any(|token| token.has(AUXILIARY));
    next.has(DETERMINER | PREPOSITION | NEGATION | ADVERB | MINE)
        || next.is("called named")
        || (before.len() <= 4
            && !any(before, SPEAKER | AUXILIARY)
            && !has_verb()
            && (next.has(NUMBER | DATE | NAME)
                || after.len() == 1
                || before.last().is_some_and(|owner| owner.has(SLOT))
                || matches!(next.form, Form::Gerund | Form::Past | Form::Participle)))
}

fn is_date_or_clock(number: &str) -> bool {
    let is_year =
        number.len() == 4 && ("1940".."2060").contains(&number) && !number.ends_with("00");
    let is_numeric_date = number.len() <= 10 && number.matches(['/', '-']).count() == 2;
    is_year
        || is_numeric_date
        || number.contains(':')
        || ["st", "nd", "rd", "th", "pm"].iter().any(|ending| number.ends_with(ending))
}

/// One spelling for a number: "three", "3rd" and "3" are all "3".
fn digits(number: &str) -> String {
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
fn compound_number(word: &str) -> Option<usize> {
    let (tens, units) = word.split_once('-')?;
    Some(spelt_number(tens)? + spelt_number(units)?)
}
