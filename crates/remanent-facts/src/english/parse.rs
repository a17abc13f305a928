//! Reads one fact, whoever wrote it.

use super::claims::{self, Found};
use super::clause::Clause;
use super::european;
use super::lexicon::*;
use super::phrases::{self, counts};
use super::split::pieces;
use super::tokens::{Token, any, find, mentions, starts_with, tokens};
use crate::claim::{Status, Terms};
use crate::language::{List, Parse};

/// Claims are looked for in no more than this. A longer text is a document, and not one fact.
const MOST_BYTES: usize = 600;

pub(crate) fn parse(text: &str, subject: &str) -> Parse {
    if text.len() > MOST_BYTES {
        return Parse::default();
    }
    if let Some(parse) = european::parse(text) {
        return parse;
    }
    let (mut found, mut terms, mut specifics) = (Found::default(), Vec::new(), Vec::new());
    let mut list = List::default();
    for sentence in remanent_text::sentences(text) {
        let mut tokens = tokens(sentence, 0);
        into_first_person(&mut tokens, subject);
        found.is_correction |= is_correction(&tokens);
        if !claims::instruction(&tokens, &mut found) {
            read_clauses(&tokens, &mut found, &mut list);
        }
        // "a mother of three" says no more than "three children".
        let is_parenthood = |token: &Token| {
            token.is("mother mom mum father dad parent")
                && find(&tokens, &format!("{} of", token.word)).is_some()
        };
        // When something happened tells one event from another.
        let is_event = found.claims.first().is_some_and(|claim| claim.status == Status::Past);
        for token in &tokens {
            let is_measure = token.has(TIME)
                && (is_event
                    || token
                        .is("day daily week weekly weekend weekends morning mornings evening \
                            evenings night nights monthly")
                    || tokens.iter().any(|other| other.has(NUMBER) && other.has(TIME)));
            if token.has(NAME | NUMBER | DATE) && token.is_content() {
                specifics.push(token.term());
            } else if counts(token)
                && !token.has(FRAME)
                && !is_parenthood(token)
                && !token.is("non-smoker nonsmoker teetotal")
                || is_measure && !token.has(FUNCTION | FRAME) && !token.is("years year old")
            {
                terms.push(token.term());
            }
        }
    }
    Parse {
        claims: found.claims,
        terms: terms.into_iter().chain(found.implied).chain(specifics.iter().copied()).collect(),
        specifics: specifics.into_iter().collect(),
        topic: found.topic,
        list: list.finished(),
    }
}

pub(super) fn is_correction(tokens: &[Token]) -> bool {
    let opening = &tokens[..tokens.len().min(8)];
    opening.first().is_some_and(|first| first.is("actually oops"))
        || mentions(
            opening,
            "typo, correction, i meant, misspoke, my mistake, my bad, scratch that, i was wrong, \
             got that wrong, wait no, no wait, turns out",
        )
}

fn read_clauses(tokens: &[Token], found: &mut Found, list: &mut List) {
    for piece in pieces(tokens) {
        let mut words = tokens[piece.subject.unwrap_or_default()].to_vec();
        words.extend_from_slice(&tokens[piece.words]);
        if let Some(clause) = Clause::read(&in_plain_order(&words)) {
            let first = found.claims.len();
            claims::read(clause, found);
            if !words.iter().any(|word| word.is("it its there he him his she her they them their"))
            {
                list.add_clause(&found.claims[first..]);
            }
            list.add_values(joined_values(clause.rest).into_iter());
        }
    }
}

/// "Tea", "green beans" and "plums" in "tea, green beans and plums". Of the first only the last
/// word is taken, since those before it may belong to all.
fn joined_values(words: &[Token]) -> Vec<Terms> {
    // "A black and white cat" is one thing.
    let joins = |pair: &[Token]| pair[1].is("and or &") && !pair[0].has(ADJECTIVE);
    if !words.windows(2).any(joins) {
        return Vec::new();
    }
    let mut values = words.split(|word| word.is(", and or &"));
    let first = phrases::terms(values.next().and_then(|it| it.iter().rfind(|word| counts(word))));
    std::iter::once(first).chain(values.map(phrases::terms)).collect()
}

/// Puts a clause in plain order. A note's colon is its verb: "New address: 4 Elm Road".
pub(super) fn in_plain_order<'a>(words: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut words = words.to_vec();
    // "Graz is where I live".
    if let Some(at) = find(&words, "is where i")
        .or_else(|| find(&words, "is what i"))
        .or_else(|| find(&words, "is something i"))
    {
        let link = words[at + 1].is("where").then(|| Token::new("in", 0..0));
        return words[at + 2..]
            .iter()
            .cloned()
            .chain(link)
            .chain(words[..at].iter().cloned())
            .collect();
    }
    // "Please change my address to…" is as good as done.
    let start = words.iter().take_while(|word| word.has(ADVERB | PUNCTUATION)).count();
    if let [verb, mine, ..] = &mut words[start..]
        && verb.is("update change set")
        && mine.has(MINE)
    {
        *verb = Token::new("changed", verb.span.clone());
    }
    // "As a diabetic", cut from the question after it.
    if starts_with(&words, "as a") | starts_with(&words, "as an")
        && words.len() <= 6
        && any(&words, CONCRETE)
        && !any(&words, SPEAKER | PUNCTUATION)
    {
        let span = words[0].span.clone();
        words.splice(..1, ["i", "am"].map(|word| Token::new(word, span.clone())));
    }
    let label = words.iter().take(5).position(|word| word.is(":"));
    if let Some(at) =
        label.filter(|&at| words[..at].iter().all(|word| word.is_content() || word.has(MINE)))
    {
        words[at] = Token::new("is", words[at].span.clone());
    }
    words
}

/// "Ana loves her job" is read as "I love my job".
fn into_first_person(tokens: &mut Vec<Token>, subject: &str) {
    let subject = subject.to_lowercase();
    let names: Vec<&str> = subject.split_whitespace().collect();
    let start = tokens.iter().position(|token| !token.is("the")).unwrap_or(0);
    let is_name =
        |token: &&Token| names.contains(&&*token.word) && token.is_content() || token.is("user");
    let length = tokens[start..].iter().take_while(is_name).count();
    if length == 0 || tokens.get(start + length).is_none_or(|next| next.has(PUNCTUATION)) {
        return;
    }
    let is_possessive = tokens[start + length].is("'s");
    let pronoun = Token::new(if is_possessive { "my" } else { "i" }, 0..0);
    tokens.splice(..start + length + usize::from(is_possessive), [pronoun]);
    for token in tokens.iter_mut().filter(|token| !is_possessive && token.is("his her their")) {
        *token = Token::new("my", 0..0);
    }
}
