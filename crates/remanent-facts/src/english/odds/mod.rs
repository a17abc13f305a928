//! How likely a clause is to say something lasting, by its grammar and its words alone.

mod parts;

use crate::english::clause::{Clause, Mood, Subject, Tense};
use crate::english::lexicon::*;
use crate::english::phrases::counts;
use crate::english::tokens::{Token, any, mentions, starts_with};
use parts::{BIOGRAPHY, claim_odds, is_passing, subject_odds, verb_odds};

/// Odds that no model overturns.
pub(super) const CERTAIN: f32 = 6.0;
/// Odds at which a clause is not worth showing to a model.
pub(super) const HOPELESS: f32 = -1.0;
const NEVER: f32 = -9.0;

/// What a message of so many sentences adds: whoever says one thing means it to be heard.
pub(super) fn brevity(sentences: usize) -> f32 {
    match sentences {
        0 | 1 => 1.0,
        2 => 0.4,
        _ => -1.2,
    }
}

/// Whether a clause adds a detail to the one before, and would mean nothing without it.
pub(super) fn completes(clause: &Clause, begins_sentence: bool) -> bool {
    let is_naming =
        !clause.is_negated && clause.all.iter().any(|word| word.is("name named called names"));
    let is_detail = any(clause.rest, NAME | NUMBER | DATE | JOB) && clause.rest.len() <= 8;
    let points_back = clause.rest.iter().take(2).any(|word| word.is("it them him her there"));
    match clause.subject {
        _ if any(clause.all, LISTENER) || clause.mood == Mood::Imagined => false,
        Subject::Pronoun => {
            is_naming
                || is_detail
                || clause.rest.len() <= 4
                    && clause.is_verb("be")
                    && mentions(clause.rest, "now")
                    && !any(clause.rest, VAGUE | MOOD)
                || (!begins_sentence && any(clause.rest, CONCRETE) && clause.rest.len() <= 5)
        }
        Subject::Speaker | Subject::Dropped
            if clause.is_verb("move")
                && clause.rest.first().is_some_and(|word| word.is("in"))
                && !mentions(clause.rest, "with") =>
        {
            true
        }
        Subject::Speaker | Subject::Dropped if points_back => {
            is_naming
                || (!begins_sentence
                    && (clause.is_negated
                        || clause.is_verb(
                            "sell quit lose give hate love cancel stop drop leave finish",
                        )))
        }
        _ => false,
    }
}

/// What a clause loses by being one of many, if it is likely to lean on the others.
pub(super) fn dependence(clause: &Clause) -> f32 {
    let telling = clause
        .rest
        .iter()
        .filter(|word| counts(word) && !word.has(VAGUE | MOOD | TIME | NUMBER))
        .count();
    let is_episode = clause.tense == Tense::Past
        && clause.mood == Mood::Actual
        && !clause.is_verb(BIOGRAPHY)
        && !any(clause.all, TIME)
        && !mentions(clause.all, "just, recently, finally, new");
    let is_possible = clause.all.iter().take(4).any(|word| word.is("can")) && !clause.is_negated;
    let head =
        clause.rest.iter().take_while(|word| !word.has(PREPOSITION | PUNCTUATION | TIME)).last();
    let is_opinion = clause.is_verb("be have")
        && head.is_some_and(|head| {
            head.has(VAGUE | MOOD) && !head.has(CONCRETE) || head.is("chat conversation talk")
        });
    let is_anchored = any(clause.rest, NAME | CONCRETE & !EVENT)
        || any(clause.rest, NUMBER) && telling > 1
        || clause.is_verb(BIOGRAPHY) && telling > 1;
    let is_bare = telling == 0
        || telling <= 2 && !is_anchored && !any(clause.subject_words, CONCRETE & !(PET | PERSON));
    [
        (points_outside(clause), 4.0),
        (is_opinion, 1.5),
        (clause.mood == Mood::Promised || clause.is_verb("miss"), 1.5),
        (clause.subject == Subject::Definite && !any(clause.rest, NUMBER | DATE), 1.5),
        (is_episode, 1.3),
        (is_possible, 2.0),
        (is_bare, 2.0),
    ]
    .iter()
    .filter(|(applies, _)| *applies)
    .map(|(_, cost)| cost)
    .sum()
}

/// Whether a word stands for something that the clause does not name: "one", "this genre".
fn points_outside(clause: &Clause) -> bool {
    let words = clause.all;
    let is_cut_short = words.last().is_some_and(|last| last.has(MINE) || last.is("the a an"));
    let is_fragment = words[0].is("especially") || starts_with(words, "as for");
    let is_elliptic = matches!(clause.subject_words, [_, head] if head.has(CONTRAST));
    is_cut_short
        || is_fragment
        || is_elliptic
        || words.iter().enumerate().any(|(at, word)| {
            let next = words.get(at + 1);
            let has_antecedent = |fits: fn(&Token) -> bool| {
                words[..at].iter().any(|word| word.is_content() && fits(word))
            };
            match &*word.word {
                "them" | "theirs" | "their" | "they" | "him" | "her" => {
                    !has_antecedent(|word| word.has(PERSON | PET | NAME) || word.is_plural())
                }
                "one" | "fan" | "ones" => {
                    next.is_none_or(|next| !next.is_content() && !next.is("of") || next.is("more"))
                        && !any(words, NAME)
                }
                "it" | "that" => {
                    at > 2
                        && next.is_none_or(|next| next.has(ADVERB))
                        && !words[..at]
                            .iter()
                            .any(|word| word.has(NAME | CONCRETE & !(PET | PERSON)))
                }
                "this" | "these" | "those" => !word.has(TIME) && !any(&words[at..], NAME | NUMBER),
                _ => false,
            }
        })
}

pub(super) fn odds(clause: &Clause) -> f32 {
    let words: Vec<&Token> =
        clause.subject_words.iter().chain(clause.main).chain(clause.rest).collect();
    let is_telling = |word: &Token| counts(word) && !word.has(VAGUE | MOOD | TASK | TIME);
    let telling = words.iter().filter(|word| is_telling(word)).count();
    let vague = words.iter().filter(|word| word.has(VAGUE | MOOD) && !word.has(NAME)).count();
    // A name after a comma at the end is who is spoken to.
    let rest = match clause.rest {
        [rest @ .., comma, name]
            if comma.is(",") && name.has(NAME) && !any(rest, PERSON | PET | NAME) =>
        {
            rest
        }
        rest => rest,
    };
    let is_specific =
        any(rest, NAME | DATE) || rest.iter().any(|word| word.has(NUMBER) && !word.is("one once"));
    let is_concrete = any(rest, CONCRETE)
        || any(clause.subject_words, CONCRETE)
        || clause.main.is_some_and(|verb| verb.has(PASTIME));
    if telling == 0
        && !clause.is_verb("propose")
        && !is_specific
        && !is_concrete
        && claim_odds(clause) == 0.0
    {
        return NEVER;
    }
    let mut odds = subject_odds(clause, is_specific) + verb_odds(clause);
    odds += if is_specific { 0.9 } else { 0.0 } + if is_concrete { 1.0 } else { 0.0 };
    odds += 0.2 * telling.min(4) as f32 - 0.45 * vague.min(5) as f32;
    let is_pointer = |at: usize| {
        rest[at].is("it them him there")
            || rest[at].is("this that these those her")
                && !rest[at].has(TIME)
                && (at < 3 || rest.get(at + 1).is_none_or(|next| !next.is_content()))
    };
    let unresolved = (0..rest.len()).find(|&at| is_pointer(at)).is_some_and(|at| {
        !any(&rest[..at], CONCRETE | NAME) && at < 6 && !any(clause.subject_words, CONCRETE | NAME)
    });
    let penalties = [
        (any(clause.all, LISTENER), 3.0),
        (unresolved, 3.0),
        (matches!(rest, [the, .., one] if the.is("the") && one.is("one") && !any(rest, NAME)), 3.0),
        (
            clause
                .subject_words
                .iter()
                .skip(1)
                .any(|word| word.is("them those these it") && !word.has(TIME))
                || rest.first().is_some_and(|word| word.is("it them")),
            3.0,
        ),
        (
            clause.all[0].is("since especially because although") && !clause.is_about_speaker()
                || mentions(clause.all, "last time, the ones, off to"),
            3.0,
        ),
        (clause.all.iter().any(|word| word.is("maybe perhaps hopefully probably someday")), 3.0),
        (rest.iter().any(|word| word.is("something things stuff anything")), 1.0),
        (
            words.iter().any(|word| word.has(TASK))
                && !mentions(
                    clause.all,
                    "every, always, usually, never, prefer, skip, like, hate, love",
                ),
            1.5,
        ),
        // About the conversation itself.
        (mentions(clause.all, "we last, we talked, we spoke, we chatted, sorry to, to hear"), 6.0),
        (is_passing(clause), 2.0),
        (
            rest.iter().take(2).any(|word| word.has(WH) || word.is("if")) || mentions(rest, "if"),
            2.0,
        ),
    ];
    if clause.is_about_speaker()
        && clause.is_verb("like prefer hate")
        && any(rest, STYLE)
        && !any(rest, LISTENER | PRONOUN)
        && !rest[0].is("the")
    {
        odds += 3.0;
    }
    odds + claim_odds(clause)
        - penalties.iter().filter(|(applies, _)| *applies).map(|(_, cost)| cost).sum::<f32>()
}
