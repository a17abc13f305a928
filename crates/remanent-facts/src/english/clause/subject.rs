//! Where a clause's subject is, and what kind it is.

use super::Subject;
use crate::english::lexicon::*;
use crate::english::tokens::{Token, any, starts_with};

/// A subject or an opening phrase is looked for no further than this.
const LONGEST_PHRASE: usize = 14;

/// The length of what comes before the subject: "Last May,", "As a nurse", "When I was ten,".
pub(super) fn opening_length(tokens: &[Token]) -> usize {
    let is_aside = |word: &&Token| word.has(FILLER | PUNCTUATION | CONJUNCTION | ADVERB);
    let start = tokens.iter().take_while(is_aside).count();
    let rest = &tokens[start..];
    if !rest.first().is_some_and(opens_adverbial)
        || rest.get(1).is_some_and(|verb| verb.is("is was"))
        || is_verbless(rest)
    {
        return start;
    }
    let rest = &rest[..rest.len().min(LONGEST_PHRASE + 2)];
    let before_subject = |at: &usize| {
        let is_after_time = rest[at - 1].has(TIME | ADVERB) && !rest[*at].has(TIME | PREPOSITION);
        (rest[at - 1].has(PUNCTUATION) || is_after_time || (*at > 1 && rest[*at].is("i we")))
            && (subject(&tokens[start + at..]).is_some()
                || dropped_subject(&tokens[start + at..]).is_some())
    };
    start + (1..rest.len()).find(before_subject).unwrap_or(0)
}

pub(in crate::english) fn opens_adverbial(first: &Token) -> bool {
    first.has(TIME | PREPOSITION) || first.is("when while since once growing earlier later")
}

/// The subject that `tokens` begin with, and its length, if a verb follows it.
pub(super) fn subject(tokens: &[Token]) -> Option<(Subject, usize)> {
    let first = tokens.first()?;
    let has_verb = |at: usize| {
        let next = tokens[at..]
            .iter()
            .take(5)
            .find(|word| !word.has(ADVERB | NEGATION) && !word.is("both all"));
        next.is_some_and(|next| {
            next.has(AUXILIARY | MODAL) || next.is_content() || next.form != Form::NotVerb
        })
    };
    if first.is("i we you he she they it") {
        let subject = match first.tags {
            tags if tags & SPEAKER != 0 => Subject::Speaker,
            tags if tags & LISTENER != 0 => Subject::Listener,
            _ => Subject::Pronoun,
        };
        return has_verb(1).then_some((subject, 1));
    }
    if first.has(FUNCTION & !(DETERMINER | MINE | LISTENER | PRONOUN))
        && !starts_with(tokens, "me and")
    {
        return None;
    }
    if dropped_subject(tokens).is_some()
        && !tokens.get(1).is_some_and(|next| next.has(AUXILIARY))
        && first.form != Form::Gerund
    {
        return None;
    }
    let length = find_verb(tokens).or_else(|| guess_verb(tokens))?;
    let words = &tokens[..length];
    let is_unknown = first.tags & !NAME == 0 && first.verb.is_empty() && first.form != Form::Gerund;
    let subject = if words.last()?.is("i") || first.is("me") {
        Subject::Speaker
    } else if first.has(MINE)
        || starts_with(words, "one of my")
        || starts_with(words, "one of our")
        || (first.has(PERSON)
            && !first.is("family friends people kids parents")
            && (length == 1 || any(&words[1..], NAME) || words[1].is("'s and")))
    {
        Subject::Mine
    } else if first.has(LISTENER) {
        Subject::Listener
    } else if first.has(PRONOUN) {
        Subject::Pronoun
    } else if first.is("the")
        || first.has(EVENT | SLOT | AILMENT | CHILD)
        || first.is("new favourite favorite fav")
        || (length == 2 && words[1].has(EVENT | SLOT) && first.is_content())
        || (first.form == Form::Base && any(&tokens[length..], DATE))
    {
        Subject::Definite
    } else if first.has(NAME)
        || (is_unknown
            && (length == 1 || any(&words[1..2], NAME | PUNCTUATION) || words[1].is("'s and")))
    {
        Subject::Named
    } else {
        Subject::Other
    };
    Some((subject, length))
}

/// Where the verb after a noun phrase is.
fn find_verb(tokens: &[Token]) -> Option<usize> {
    let mut is_in_aside = false;
    for (at, pair) in tokens.windows(2).enumerate().take(LONGEST_PHRASE) {
        let (previous, word, at) = (&pair[0], &pair[1], at + 1);
        let next = tokens.get(at + 1);
        if word.has(PUNCTUATION) {
            // "My sister, Noor, lives…" and "My boss, who…, is…".
            let opens_aside = word.is(", (")
                && any(&tokens[..at], MINE | NAME)
                && next.is_some_and(|next| next.has(NAME | WH | NUMBER) || next.is("a an my"));
            if !is_in_aside && !opens_aside {
                return None;
            }
            is_in_aside = !is_in_aside;
        } else if is_in_aside {
        } else if word.is("i") && previous.is("and") {
            return Some(at + 1);
        } else if word.has(SUBORDINATOR | WH) || word.is("i we you but so they he she") {
            return None;
        } else if word.has(AUXILIARY | MODAL) && !previous.is("to") {
            return Some(before_adverbs(tokens, at));
        } else if !previous.has((DETERMINER & !PRONOUN) | MINE | PREPOSITION | CONJUNCTION | EMPTY)
            && !word.has(NAME)
        {
            let is_noun = next.is_some_and(|next| {
                next.has(AUXILIARY | MODAL) || (next.form == Form::Past && word.form != Form::Past)
            });
            let is_finite = match word.form {
                Form::Third => next.is_some(),
                Form::Past => {
                    !word.is("called named")
                        || !tokens[at..].iter().take(5).any(|later| later.has(AUXILIARY))
                }
                Form::Base => (previous.is_plural() || previous.has(ADVERB)) && next.is_some(),
                _ => false,
            };
            if is_finite && !is_noun {
                return Some(before_adverbs(tokens, at));
            }
        }
    }
    None
}

/// Where an unlisted verb is, in "my toddler refuses peas".
fn guess_verb(tokens: &[Token]) -> Option<usize> {
    let [mine, noun, verb, next, ..] = tokens else { return None };
    let is_verb = verb.tags == 0 && verb.is_plural() && !next.has(CONJUNCTION | PUNCTUATION);
    (mine.has(MINE) && noun.has(PERSON | PET) && is_verb).then_some(2)
}

fn before_adverbs(tokens: &[Token], verb: usize) -> usize {
    verb - tokens[1..verb].iter().rev().take_while(|word| word.has(ADVERB | NEGATION)).count()
}

/// Whether `tokens` begin with a predicate whose subject is left out, and which is no command.
pub(super) fn dropped_subject(tokens: &[Token]) -> Option<(Subject, usize)> {
    let at = tokens.iter().take(4).position(|word| !word.has(ADVERB | NEGATION))?;
    let (first, next) = (&tokens[at], tokens.get(at + 1));
    let is_question = next.is_some_and(|next| next.has(SPEAKER | LISTENER | PRONOUN));
    let is_predicate = match first.form {
        _ if first.has(AUXILIARY | MODAL) => {
            let verb = tokens.get(at + 2).filter(|_| next.is_some_and(|next| next.has(NEGATION)));
            !is_question
                && (first.is("been am have has")
                    || (first.is("is") && is_verbless(&tokens[at + 1..]))
                    || (first.is("can does") && verb.is_some())
                    || verb.is_some_and(|verb| {
                        verb.is_verb("like eat drink have own live work smoke drive")
                    }))
        }
        Form::Past | Form::Participle => next.is_some() && !first.is("set put cut hit split given"),
        Form::Third => next.is_some_and(|next| next.form != Form::Past) && !first.has(EVENT | SLOT),
        Form::Gerund => next.is_some() && find_verb(&tokens[at..]).is_none(),
        Form::Base => {
            first.is("love hate prefer live adore")
                || (first.is("work") && next.is_some_and(|next| next.is("at for as in")))
        }
        Form::NotVerb => false,
    };
    (is_predicate || is_verbless(tokens)).then_some((Subject::Dropped, 0))
}

/// "allergic to nuts", "nurse here", "not a fan of olives".
pub(super) fn is_verbless(tokens: &[Token]) -> bool {
    let start = tokens
        .iter()
        .take_while(|word| word.has(ADVERB | NEGATION | EMPTY) || word.is("a an"))
        .count();
    let words = &tokens[start..];
    let Some(first) = words.first() else { return false };
    let is_state = first.has(DIET)
        || first.is("employed allergic based married engaged divorced single pregnant fan owner \
            obsessed unemployed retired");
    let is_update = [
        "no more",
        "done with",
        "back to",
        "back on",
        "first day",
        "first week",
        "greetings from",
        "hello from",
    ]
    .iter()
    .any(|opening| starts_with(tokens, opening))
        || (first.is("down up") && words.get(2).is_some_and(|word| word.has(NUMBER)));
    let is_new =
        tokens[0].is("new") && first.has(JOB | SLOT | DWELLING | SOLE) && !any(tokens, AUXILIARY);
    if is_update || is_new {
        return true;
    }
    let is_introduction = words.iter().take(4).any(|word| word.is("here"))
        && words.iter().take(3).any(|word| {
            word.has(JOB | CRAFT | PERSON | SCHOOL | DIET)
                || word.is("user fan owner player allergy")
        });
    (is_state && (words.len() == 1 || !words[1].is_content() || words[1].has(TIME))
        || is_introduction)
        && !any(&words[..words.len().min(5)], AUXILIARY | SPEAKER)
        && !starts_with(words, "based on")
}
