//! Standing instructions, and choices between ways of doing a thing.

use super::Found;
use crate::Topic;
use crate::claim::{Attribute, Claim, Owner, Status, Term, Terms};
use crate::english::lexicon::*;
use crate::english::phrases::{counts, term, terms};
use crate::english::tokens::{Token, any, mentions, starts_with};

/// Each group is words that exclude each other as ways to answer or to choose.
const OPPOSITES: [&str; 8] = [
    "short brief concise succinct terse long lengthy detailed thorough in-depth",
    "formal casual informal",
    "metric imperial",
    "celsius fahrenheit",
    "window aisle",
    "dark light",
    "tabs spaces",
    "morning mornings afternoon afternoons evening evenings",
];

/// Claims for the words that pick one of several ways: "short", "metric", "in French".
pub(super) fn choices(words: &[Token], found: &mut Found) {
    let is_style = any(words, STYLE);
    let noun =
        words.iter().rfind(|word| counts(word) && !word.has(ADJECTIVE)).filter(|_| !is_style);
    for (at, word) in words.iter().enumerate() {
        let group = OPPOSITES.iter().position(|group| word.is(group));
        let group = group.or(Some(OPPOSITES.len()).filter(|_| is_style && word.has(LANGUAGE)));
        let is_rejected =
            words[..at].iter().any(|word| word.has(NEGATION) || word.is("no instead than"));
        if let Some(group) = group.filter(|_| !is_rejected) {
            // "short hair" and "long walks" are no contradiction.
            let scope = noun.filter(|_| matches!(group, 0 | 1 | 5)).map_or(Term(0), Token::term);
            let attribute = Attribute::One(Term::new("choice").and(Term(group as u32)).and(scope));
            let chosen = if word.is("thorough in-depth") { term("long") } else { word.term() };
            found.claims.push(Claim {
                owner: Owner::default(),
                attribute,
                value: Terms::from_iter([chosen]),
                status: Status::Holds,
            });
        }
    }
}

/// Reads "Always answer in French" or "Call me Jo". False if the words are no standing instruction.
pub(in crate::english) fn instruction(words: &[Token], found: &mut Found) -> bool {
    let start = words
        .iter()
        .take_while(|word| word.has(FILLER | PUNCTUATION) || word.is("just actually you can"))
        .count();
    let rest = &words[start..];
    let mut claim = |attribute, value, status| {
        found.claims.push(Claim { owner: Owner::default(), attribute, value, status })
    };
    if let Some(at) = crate::english::tokens::find(rest, "call me").filter(|&at| at < 5) {
        let name =
            rest[at + 2..].iter().take_while(|word| word.is_content() && !word.has(TIME | NUMBER));
        let (name, is_negated) = (terms(name), any(&rest[..at], NEGATION));
        if name.is_empty()
            || rest.get(at + 2).is_some_and(|word| word.has(ADJECTIVE) || word.is("crazy later"))
        {
            return false;
        }
        claim(Attribute::NAME, name, if is_negated { Status::Denied } else { Status::Holds });
        found.topic = Some(Topic::Identity);
        return true;
    }
    let is_own = mentions(words, "reach me, email me, text me, contact me, my new")
        && !any(words, CONTRAST | PERSON | NEGATION);
    if let Some((owner, value)) =
        super::passing::contact(words).filter(|_| is_own && !words[0].has(MINE | SPEAKER))
    {
        found.claims.push(Claim {
            owner,
            attribute: super::values::VALUE,
            value,
            status: Status::Holds,
        });
        found.topic = Some(Topic::Identity);
        return true;
    }
    let is_standing = mentions(
        words,
        "from now on, going forward, in future, in the future, from here on, by default, \
         whenever i, when i ask",
    );
    let verb = rest.iter().find(|word| {
        !word.is("always never do not only from now on going forward in the future , please")
    });
    let is_command = verb.is_some_and(|verb| {
        verb.form == Form::Base
            && !verb.is_verb("be have love remember forget know want hope look")
            && !verb.has(FUNCTION)
    });
    let is_habitual = rest.len() > 3
        && rest.first().is_some_and(|first| first.is("always never"))
        && !verb.is_some_and(|verb| verb.has(VAGUE) && !any(rest, STYLE | SPEAKER));
    let is_about_answers = rest.iter().any(|word| {
        word.is("answers replies responses emojis emoji explanations")
            || word.has(STYLE) && mentions(rest, "stop")
    }) && (starts_with(rest, "do not")
        || verb.is_some_and(|verb| verb.is("keep stop make give use avoid")));
    if !is_command || !(is_standing || is_habitual || is_about_answers) {
        return false;
    }
    let is_negated =
        any(&rest[..rest.len().min(6)], NEGATION) || verb.is_some_and(|verb| verb.is("stop avoid"));
    let is_asked = |word: &&Token| {
        !word.is("use using give keep stop avoid include going forward future make")
    };
    claim(
        Attribute::LIKES,
        terms(rest.iter().filter(is_asked)),
        if is_negated { Status::Denied } else { Status::Holds },
    );
    if !is_negated {
        choices(rest, found);
    }
    found.topic = Some(Topic::Preferences);
    true
}
