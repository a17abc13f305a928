//! What a clause's subject, verb and claims each add to its odds.

use super::NEVER;
use crate::claim::{Attribute, Claim, Status};
use crate::english::claims::{self, Found};
use crate::english::clause::{Clause, Mood, Phase, Subject, Tense};
use crate::english::lexicon::*;
use crate::english::tokens::{any, mentions};

/// Verbs of talking and thinking, whose clause is about the conversation.
const DISCOURSE: &str = "think guess hope wish wonder suppose mean agree appreciate thank see \
    understand bet doubt believe imagine apologize admit say tell ask hear realize realise \
    forget remember feel need recommend suggest wait seem sound notice assume let know";

/// Verbs whose clause is nearly always part of a biography.
pub(super) const BIOGRAPHY: &str = "live reside move relocate emigrate settle marry divorce \
    retire resign graduate major adopt own speak study teach drive quit hire promote diagnose \
    prefer hate dislike detest loathe despise volunteer commute bank earn weigh smoke vape die \
    sell rent lease enrol enroll bear date propose switch rehome inherit collect";

/// A clause that gives a known attribute a value, or ends something, is news.
pub(super) fn claim_odds(clause: &Clause) -> f32 {
    let mut found = Found::default();
    claims::read(*clause, &mut found);
    let is_news = |claim: &Claim| {
        (claim.owner.is_speaker() || any(clause.subject_words, MINE))
            && match claim.status {
                Status::Holds => matches!(
                    claim.attribute,
                    Attribute::One(_) | Attribute::ALLERGY | Attribute::SWITCHED
                ),
                status => status == Status::Ended,
            }
    };
    let is_major = |claim: &Claim| {
        is_news(claim)
            && claim.status == Status::Holds
            && matches!(claim.attribute, Attribute::HOME | Attribute::EMPLOYER | Attribute::CAR)
            && any(clause.all, NAME)
    };
    if found.claims.iter().any(is_major) {
        4.0
    } else if found.claims.iter().any(is_news) {
        2.0
    } else {
        0.0
    }
}

pub(super) fn subject_odds(clause: &Clause, is_specific: bool) -> f32 {
    let subject = clause.subject_words;
    let is_mine = any(clause.rest, MINE);
    let is_news =
        !matches!(clause.tense, Tense::Present | Tense::Progressive) || mentions(clause.all, "now");
    match clause.subject {
        Subject::Speaker => -0.6,
        Subject::Dropped
            if clause.tense == Tense::Progressive
                || clause.main.is_some_and(|verb| verb.form == Form::Third) =>
        {
            -1.5
        }
        Subject::Dropped if clause.main.is_some_and(|verb| verb.has(MOOD)) => -5.0,
        Subject::Dropped => -1.0,
        Subject::Mine if any(subject, SLOT | CONTRAST) => 0.8,
        Subject::Mine
            if mentions(clause.rest, "me, so much")
                && !any(clause.rest, NAME | NUMBER | CONCRETE) =>
        {
            -2.5
        }
        Subject::Mine => -0.4,
        Subject::Named if (is_mine || mentions(clause.rest, "home")) && clause.is_verb("be") => 0.0,
        Subject::Named if is_mine && any(clause.rest, CONTRAST) => 2.5,
        Subject::Named
            if clause
                .is_verb("put live work move marry die pass propose divorce retire graduate")
                || any(clause.rest, JOB | SPEAKER) =>
        {
            -0.4
        }
        Subject::Named if any(subject, REGION) || clause.is_verb("be have") => -3.2,
        Subject::Named => -2.2,
        Subject::Definite if any(subject, NAME) && !any(subject, EVENT) && !is_news => -4.0,
        Subject::Definite
            if any(subject, AILMENT) && (is_news || mentions(clause.rest, "better, gone")) =>
        {
            -0.5
        }
        Subject::Definite
            if (any(subject, EVENT | SLOT | SOLE) || mentions(clause.rest, "due"))
                && (is_specific || is_news || mentions(clause.rest, "off")) =>
        {
            -0.8
        }
        Subject::Definite if is_news && any(subject, PASTIME) && !clause.is_verb("be have") => -1.5,
        Subject::Definite if is_specific || any(subject, AILMENT | PET | CHILD) => -2.0,
        // "Locker 12 holds kit 4" is a record, and "Step 2 fails" is not.
        Subject::Other
            if subject.len() == 2
                && subject[1].has(NUMBER)
                && !any(subject, VAGUE | TASK)
                && is_specific =>
        {
            2.5
        }
        Subject::Other | Subject::Definite
            if clause.is_verb("be")
                && is_mine
                && (any(clause.rest, CONTRAST | SLOT | PASTIME)
                    || mentions(clause.rest, "my passion")) =>
        {
            -0.5
        }
        Subject::Other | Subject::Definite
            if is_mine && any(clause.rest, CONCRETE | CONTRAST) && clause.rest.len() <= 6 =>
        {
            -0.5
        }
        Subject::Other | Subject::Definite
            if any(clause.rest, SPEAKER)
                && (any(clause.rest, AILMENT) || clause.is_verb("grow")) =>
        {
            -0.5
        }
        Subject::Other | Subject::Definite if any(clause.all, MINE | SPEAKER) => -3.0,
        Subject::Other | Subject::Definite => -4.0,
        Subject::Pronoun
            if subject[0].is("they")
                && is_news
                && clause.rest.first().is_some_and(|object| {
                    object.has(MINE | SPEAKER) || object.is("the") && any(clause.rest, EVENT)
                }) =>
        {
            -1.5
        }
        Subject::Pronoun | Subject::Listener => NEVER,
    }
}

pub(super) fn verb_odds(clause: &Clause) -> f32 {
    let predicate =
        clause.rest.iter().find(|word| !word.has(ADVERB | DETERMINER) && !word.is("bit little"));
    let is_habit = clause.all.iter().any(|word| {
        word.is("every usually anymore daily weekly")
            || word.has(TIME) && word.is_plural() && word.has(DATE)
    });
    let mood = match clause.mood {
        Mood::Actual => 0.0,
        Mood::Intended => -1.0,
        Mood::Promised => -2.6,
        Mood::Imagined => -4.5,
    };
    let verb = if clause.is_verb("be")
        && !any(clause.subject_words, AILMENT)
        && predicate.is_some_and(|word| word.has(MOOD))
        && !mentions(clause.rest, "done with, down to, tired of, good at, owner")
        || is_about_talk(clause)
    {
        -3.0
    } else if clause.is_verb(BIOGRAPHY)
        || clause.phase != Phase::Steady
        || clause.tense == Tense::Former
    {
        1.8
    } else if clause.is_verb("work") && !mentions(clause.rest, "on, hard")
        || mentions(
            clause.rest,
            "really into, super into, am into, fan, based, married, engaged, single, divorced, \
             retired, unemployed, named, called",
        )
    {
        1.5
    } else if clause.is_verb("look try check decide reflect question struggle consider")
        && clause.tense == Tense::Progressive
        && !mentions(clause.rest, "for a job, for work, for a new job")
    {
        -2.5
    } else if clause
        .is_verb("like love enjoy adore stand play use have buy join start eat drink run keep win")
        || clause.is_verb("be") && clause.tense != Tense::Past
    {
        0.6
    } else if clause.tense == Tense::Present
        && clause.mood == Mood::Actual
        && clause.subject == Subject::Speaker
        && clause.main.is_some_and(|verb| !verb.has(VAGUE) || verb.is("get take make go need"))
    {
        // The simple present of a verb of action is a habit.
        0.9
    } else if clause.tense == Tense::Past && (clause.is_verb("be") || clause.is_negated) {
        -1.0
    } else {
        0.0
    };
    mood + verb + if is_habit { 1.0 } else { 0.0 }
}

fn is_about_talk(clause: &Clause) -> bool {
    let is_literal =
        clause.is_verb("forget need") && mentions(clause.all, "always, usually, often")
            || clause.is_verb("need")
                && clause.rest.first().is_some_and(|need| {
                    need.is_content() && !need.has(VAGUE | TASK | FOOD | NUMBER)
                })
            || mentions(clause.all, "seeing someone, seeing a, seeing an, see dr, seeing dr")
            || (clause.is_verb("recommend suggest") && !clause.is_about_speaker())
            || (clause.is_verb("know see") && any(clause.rest, LANGUAGE | SOLE));
    clause.is_verb(DISCOURSE) && !is_literal
}

/// "today", "right now": true for hours, unless it reports a change.
pub(super) fn is_passing(clause: &Clause) -> bool {
    let is_change = mentions(clause.all, "first day")
        || clause.is_verb(BIOGRAPHY)
        || clause.is_verb("start turn get sign buy join finish pass")
            && clause.tense == Tense::Past;
    let is_under_way = clause.tense == Tense::Progressive
        && clause.is_verb("eat drink wait sit head lie stand walk type")
        && !mentions(clause.all, "been, less, more, now, again, days");
    let is_mishap = clause
        .main
        .is_some_and(|verb| verb.is("spilled spilt stubbed burned burnt sneezed overslept napped"));
    is_under_way
        || is_mishap
        || !is_change
            && mentions(
                clause.all,
                "today, tonight, right now, this morning, this afternoon, this evening, later, a \
                 minute, a sec, a second, all day",
            )
            && !any(clause.all, EVENT | DWELLING)
}
