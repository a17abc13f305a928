//! Jobs and employers.

use super::Frame;
use crate::Topic;
use crate::claim::{Attribute, Owner, Status, Terms};
use crate::english::clause::{Mood, Phase, Tense};
use crate::english::lexicon::*;
use crate::english::phrases::{Phrase, term, terms, value};
use crate::english::tokens::{Token, any};

/// An employer that is described and not named: "a bank".
pub(super) const WORKPLACE: Attribute = Attribute::one("workplace");
const FIELD: Attribute = Attribute::one("field");
const DESK: Attribute = Attribute::one("place of work");
const SHIFT: Attribute = Attribute::one("shift");
const EMPLOYED: Attribute = Attribute::one("employed");
const POSTS: [Attribute; 2] = [Attribute::EMPLOYER, WORKPLACE];

impl Frame<'_, '_> {
    pub(super) fn working(&mut self) -> bool {
        self.studying() || self.out_of_work() || self.in_work()
    }

    fn in_work(&mut self) -> bool {
        let clause = self.clause;
        let object = self.object();
        let is_post =
            object.iter().any(|word| word.is("job position role post offer gig work promotion"));
        let names_post =
            self.phrase("at as").is_some_and(|post| !post.has(PASTIME)) && object.is_empty();
        let is_title = |words: &[Token]| title(words).is_some();
        if clause.is_verb("work employ")
            || clause.main.is_some_and(|verb| verb.has(JOB) && verb.verb.is_empty())
            || (clause.is_verb("be")
                && object.iter().any(|word| word.is("employed self-employed freelance")))
        {
            if self.says("hard, well") && !self.says("as well")
                || self
                    .phrases
                    .first()
                    .is_some_and(|first| first.after("on out through toward towards during"))
            {
                return false;
            }
            if clause.phase == Phase::Begun {
                self.enter_result();
            }
        } else if (clause.is_verb("be have") && is_title(object) && clause.is_verb("be"))
            || (clause.is_verb("have") && is_post && !clause.is_negated)
        {
            self.is_addition |= title(object).is_some_and(|title| {
                !title.has(JOB)
                    || title.is("lead head founder driver worker")
                        && object.len() > 2
                        && !self.says("bus, truck, taxi, delivery, train, lorry, social")
            }) && !self.is_change
                && !self.says("professional, full-time, freelance, at, living");
        } else if clause.is_verb("teach")
            && self.status != Status::Past
            && (self.phrase("at").is_some() || any(object, SCHOOL) || self.is_change)
        {
            self.is_addition |= any(object, PASTIME);
            self.claim(
                Attribute::many("do"),
                self.complement().into_iter().chain([term("teach")]).collect(),
            );
            self.presume(Attribute::JOB, terms(object).iter().chain([term("teacher")]).collect());
        } else if (clause.is_verb("get land take start accept begin find")
            && is_post
            && !self.says("offer from, got an offer, got a job offer"))
            || (clause.is_verb("start begin") && names_post)
            || (clause.is_verb("hire promote retrain transfer appoint")
                && (clause.is_passive || object.is_empty()))
            || (clause.is_verb("become make") && is_title(object) && !any(object, SPEAKER))
            || (clause.is_verb("switch change")
                && object.iter().any(|word| word.is("job jobs career careers company companies")))
            || (clause.is_verb("join") && is_firm(object, self.phrase("as").is_some()))
        {
            self.enter_result();
            if clause.is_verb("switch change") || self.says("new job") {
                self.topic(Topic::Work);
                self.post();
                self.end_all(&POSTS);
                return true;
            }
        } else if clause.is_verb("make promote name appoint")
            && object.first().is_some_and(|me| me.is("me"))
        {
            self.owner = Owner::default();
            self.enter_result();
            self.is_addition |= !any(clause.rest, JOB);
        } else if clause.is_verb("do")
            && self.status == Status::Holds
            && self.is_change
            && self.phrase("at for").is_some_and(|at| !at.has(PASTIME | DWELLING | SCHOOL))
            && !any(object, PASTIME | SCHOOL)
        {
        } else if self.says("back to the office, back in the office")
            && clause.mood == Mood::Actual
            && !clause.is_negated
            && !self.says("today, tomorrow")
        {
            self.status = Status::Holds;
        } else if clause.is_verb("be")
            && clause.tense == Tense::Perfect
            && self.status == Status::Holds
            && self.phrases.first().is_some_and(|at| at.after("at with") && at.has(NAME))
        {
            self.is_addition = true;
        } else if clause.is_verb("be")
            && self.is_change
            && object.is_empty()
            && self.phrase("at with").is_some_and(|at| {
                at.has(NAME)
                    && (at.after("at")
                        || self.says("as of, over at")
                        || terms(at.words).len() > 1
                        || self
                            .found
                            .claims
                            .iter()
                            .any(|claim| claim.attribute == Attribute::EMPLOYER))
            })
            && !self.says("right now")
        {
        } else {
            return false;
        }
        self.topic(Topic::Work);
        self.post();
        true
    }

    fn post(&mut self) {
        let first = self.found.claims.len();
        let clause = self.clause;
        let object = self.object();
        let role = self
            .phrase("as")
            .or(self.phrase("to").filter(|_| clause.is_verb("promote")))
            .map(|role| role.words);
        let is_weekend = self.says(
            "on weekends, at weekends, on the weekend, on saturdays, on sundays, in the evenings",
        );
        self.is_addition |= is_weekend && !self.is_change;
        if let Some(role) = role.or(title(object).map(|_| object)) {
            self.claim(
                Attribute::JOB,
                terms(
                    role.iter().filter(|word| !word.is("professional full-time job position role")),
                ),
            );
        }
        if self.says("freelancer, freelance, self-employed, for myself") {
            self.presume(Attribute::EMPLOYER, value("self"));
        }
        let joined = Phrase { link: "at", words: object };
        let firm = self.phrase("at for by").filter(|firm| {
            !firm.words.iter().any(|word| {
                word.is("living home fun free heart trade profession training") || word.has(NUMBER)
            })
        });
        let firm =
            firm.or(self.phrase("with").filter(|firm| firm.has(NAME) && !clause.is_verb("work")));
        let firm = Some(joined).filter(|_| clause.is_verb("join")).or(firm);
        let place = self.phrase("in").filter(|place| !place.has(NAME | DWELLING));
        let is_office = self.says("the office, an office, on-site, onsite, in-office");
        if let Some(firm) = firm.or(place.filter(|place| place.has(DETERMINER) && !is_office)) {
            if let Some(name) = self.phrase("called named") {
                self.claim(Attribute::EMPLOYER, terms(name.words));
                self.claim(WORKPLACE, terms(firm.words));
            } else if firm.has(PRONOUN) {
                self.claim(Attribute::EMPLOYER, Terms::default());
            } else {
                self.claim(
                    if firm.is_named() { Attribute::EMPLOYER } else { WORKPLACE },
                    terms(firm.words),
                );
            }
            if self.is_change && self.status == Status::Holds && !self.is_addition {
                self.end_all(&POSTS);
            }
        } else if let Some(field) = place.filter(|_| !is_office) {
            self.claim(FIELD, terms(field.words));
        }
        if self.says("from home, at home, remotely, remote") {
            self.claim(DESK, value("remote"));
            self.found.implied.push(term("remotely"));
        } else if is_office {
            self.claim(DESK, value("office"));
        }
        if self.found.claims.len() == first {
            // "I got promoted" names no post, and stays true whatever comes next.
            let happening =
                self.complement().into_iter().chain(clause.main.map(Token::term)).collect();
            let status = if clause.tense == Tense::Present { self.status } else { Status::Past };
            self.push(self.owner.clone(), super::acting::DOES, happening, status);
        }
        if self.status == Status::Holds {
            self.end(EMPLOYED, value("unemployed"));
            if self.is_change && !self.is_addition && role.is_some() {
                self.end_all(&[FIELD]);
            }
        }
    }

    /// "I work nights", "they put me on the day shift".
    pub(super) fn shift(&mut self) {
        let rest = self.clause.rest;
        if let Some(hours) =
            rest.iter().take(3).find(|word| word.is("part-time full-time")).filter(|_| {
                self.clause.is_verb("work be go switch drop")
                    && self.phrase("at as for in").is_none()
            })
        {
            let status = if self.clause.is_verb("work be") { self.status } else { self.result() };
            self.push(self.owner.clone(), Attribute::one("working hours"), terms([hours]), status);
        }
        let is_shift = |at: &usize| {
            rest[*at].is("night nights day days evening evenings morning mornings")
                && (rest.get(at + 1).is_some_and(|next| next.is("shift shifts"))
                    || rest[*at].is_plural()
                        && if *at == 0 {
                            self.clause.is_verb("work")
                        } else {
                            rest[at - 1].is("to on") && self.clause.is_verb("be switch move change")
                        })
        };
        let has_changed =
            self.clause.is_verb("switch move change put") && self.result() == Status::Holds;
        if let Some(at) = (0..rest.len())
            .rfind(is_shift)
            .filter(|_| has_changed || self.status == Status::Holds && !self.is_addition)
        {
            let owner = if any(rest, SPEAKER) { Owner::default() } else { self.owner.clone() };
            self.push(owner, SHIFT, Terms::from_iter([rest[at].term()]), Status::Holds);
        }
    }

    fn out_of_work(&mut self) -> bool {
        let clause = self.clause;
        let object = self.object();
        let is_job = object.iter().any(|word| word.is("job position role company work"));
        let is_idle = clause.is_verb("be")
            && self.says("unemployed, between jobs, out of work, jobless, retired");
        if self.says("looking for a job, looking for work, looking for a new job, job hunting")
            && self.status == Status::Holds
        {
            self.push(self.owner.clone(), EMPLOYED, value("unemployed"), Status::Presumed);
            return true;
        }
        let has_left = clause.is_verb("retire resign") && !any(clause.rest, PASTIME)
            || (clause.is_verb("quit leave lose") && is_job && !self.says("left work"))
            || (clause.is_passive
                && (clause.is_verb("fire") || self.says("laid off, made redundant")))
            || self.says(
                "my notice, gave notice, my resignation, let me go, laid me off, fired me, let \
                 go from, was let go, got let go",
            );
        if has_left {
            if any(clause.rest, SPEAKER) {
                self.owner = Owner::default();
            }
            self.enter_result();
        } else if !is_idle {
            return false;
        }
        self.topic(Topic::Work);
        let is_retired = self.says("retired");
        self.claim(EMPLOYED, value(if is_retired { "retired" } else { "unemployed" }));
        if self.status == Status::Holds {
            let firm =
                self.phrase("at from").filter(|firm| firm.has(NAME)).map(|firm| terms(firm.words));
            match firm {
                Some(firm) => self.end(Attribute::Any, firm),
                None if self.is_addition => {}
                None => self.end_all(&[
                    Attribute::EMPLOYER,
                    WORKPLACE,
                    Attribute::JOB,
                    FIELD,
                    DESK,
                    SHIFT,
                ]),
            }
        }
        true
    }
}

/// The word that makes a noun phrase an occupation.
pub(super) fn title<'t>(words: &'t [Token<'t>]) -> Option<&'t Token<'t>> {
    const ENDINGS: [&str; 7] =
        ["teacher", "wright", "ologist", "ician", "therapist", "keeper", "smith"];
    let is_other = |word: &Token| {
        word.is("former ex retired aspiring amateur terrible bad good great decent hobby home \
            avid keen hard student")
    };
    let head = words
        .iter()
        .take_while(|word| !word.has(CONJUNCTION))
        .filter(|word| word.is_content() && !word.has(EMPTY))
        .last()?;
    let is_title =
        head.has(JOB | CRAFT) || ENDINGS.iter().any(|ending| head.word.ends_with(ending));
    (is_title && !words.iter().any(is_other) && !any(words, MINE)).then_some(head)
}

/// Whether what was joined is an employer, and not a club.
fn is_firm(object: &[Token], has_role: bool) -> bool {
    let is_company = object.iter().any(|word| word.is("startup company firm agency consultancy"));
    let is_club = object.iter().any(|word| {
        word.is("fitness church toastmasters rotary scouts mensa society association union party \
            instagram tiktok tinder")
    });
    has_role
        || is_company
        || !is_club
            && (object.iter().all(|word| word.has(NAME | ADVERB))
                && !object.is_empty()
                && !any(object, PASTIME | GENERIC))
}
