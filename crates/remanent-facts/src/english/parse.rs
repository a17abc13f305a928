//! Parses one fact with no model: its terms, the items that it lists, and any certain claims.

use super::patterns::{Word, clauses, read, terms, tokens};
use super::words::is_among;
use crate::claim::Terms;
use crate::language::Parse;

/// A longer text is a document, and not one fact.
pub(super) const MOST_BYTES: usize = 600;
/// A clause with one of these only adds to the one before.
const PRONOUNS: &str = "it its there he him his she her they them their";

pub(crate) fn parse(text: &str, subject: &str) -> Parse {
    let (mut parse, mut content, mut specifics) = (Parse::default(), Vec::new(), Vec::new());
    if text.len() > MOST_BYTES {
        return parse;
    }
    let subject_terms: Terms = terms(subject, &tokens(subject, 0..subject.len()));
    for clause in clauses(text) {
        let words = tokens(text, clause);
        let found = read(text, &words, subject);
        let verb = found.as_ref().map_or(0..0, |found| found.verb.clone());
        let is_specific = |word: &&Word| word.is_capital || word.text.contains(char::is_numeric);
        let said = words[..verb.start].iter().chain(&words[verb.end..]);
        content.extend(terms(text, said.filter(|word| word.text != "user")).iter());
        specifics.extend(terms(text, words.iter().filter(is_specific)).iter());
        parse.list.add_values(joined_values(text, &words).into_iter());
        let Some(found) = found else { continue };
        if !words.iter().any(|word| is_among(&word.text, PRONOUNS)) {
            parse.list.add_clause(std::slice::from_ref(&found.claim));
        }
        parse.topic = parse.topic.or(found.topic);
        parse.values.extend(found.value);
        parse.claims.push(found.claim);
    }
    let [terms, specifics] = [content, specifics]
        .map(|terms| terms.into_iter().filter(|&term| !subject_terms.contains(term)).collect());
    Parse { terms, specifics, list: parse.list.finished(), ..parse }
}

/// "Tea" and "plums" in "I like green tea and plums". Of the first only the last word is taken,
/// since those before it may belong to all.
fn joined_values(text: &str, words: &[Word]) -> Vec<Terms> {
    let Some(joint) = words.iter().position(|word| is_among(&word.text, "and or")) else {
        return Vec::new();
    };
    // "A small and leaky canoe" is one thing.
    let is_article = |word: &Word| is_among(&word.text, "a an");
    if let ([.., article, _], [next, _]) = (&words[..joint], &words[joint + 1..])
        && is_article(article)
        && !is_article(next)
        && !next.text.starts_with(char::is_numeric)
        && !is_among(&next.text, "the my some two three four")
    {
        return Vec::new();
    }
    let first = terms(text, words[..joint].last());
    let rest = words[joint + 1..].split(|word| is_among(&word.text, "and or"));
    std::iter::once(first).chain(rest.map(|value| terms(text, value))).collect()
}
