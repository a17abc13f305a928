//! What someone is: name, age, marital status, diet, health and the rest.

use super::Frame;
use super::acting::DOES;
use super::owner::owner;
use crate::Topic;
use crate::claim::{Attribute, Owner, Status, Terms};
use crate::english::clause::{Subject, Tense};
use crate::english::lexicon::*;
use crate::english::phrases::{tagged, term, terms, things, value};
use crate::english::tokens::{Token, any};

const PARTNERED: Attribute = Attribute::one("partner");

impl Frame<'_, '_> {
    pub(super) fn being(&mut self) -> bool {
        self.named() || self.coupled() || self.allergic() || self.predicated()
    }

    fn named(&mut self) -> bool {
        let clause = self.clause;
        let object = self.object();
        let name = if clause.is_verb("go") {
            self.phrase("by").filter(|by| !by.has(TRANSPORT)).map(|by| by.words)
        } else if clause.is_verb("be") {
            let is_name = !object.is_empty()
                && object.iter().all(|word| {
                    word.has(NAME)
                        && !word.has(CONCRETE | ADJECTIVE)
                        && !["an", "ish", "ese", "i"]
                            .iter()
                            .any(|ending| word.word.len() > 5 && word.word.ends_with(ending))
                });
            self.phrase("called named")
                .map(|name| name.words)
                .or(Some(object).filter(|_| is_name && clause.subject == Subject::Speaker))
        } else {
            None
        };
        name.map(|name| {
            self.claim(Attribute::NAME, terms(name));
            self.topic(Topic::Identity);
        })
        .is_some()
    }

    fn coupled(&mut self) -> bool {
        let clause = self.clause;
        let object = self.object();
        let is_state = clause.is_verb("be get become")
            && (!any(object, DETERMINER) || object.iter().any(|word| word.is("man woman guy")));
        let state = object
            .iter()
            .find(|word| is_state && word.is("single married engaged divorced separated widowed"));
        let is_couple = clause.is_about_speaker()
            || clause.subject == Subject::Named
            || any(clause.subject_words, PERSON);
        let has_split = is_couple
            && self.says("broke up, broken up, split up, dumped me, called it quits, ended things")
            || clause.is_verb("divorce separate")
            || (self.says("divorce") && clause.is_verb("finalize get be"));
        let status = match state.map(|state| &*state.word) {
            Some("married") => "married",
            Some("engaged") if self.phrase("in").is_none() => "engaged",
            Some("single") => "single",
            Some("widowed") => "widowed",
            Some("divorced" | "separated") => "divorced",
            _ if has_split && self.says("divorce, divorced, separated") => "divorced",
            _ if has_split => "single",
            _ if clause.is_verb("marry remarry") || self.says("tied the knot") => "married",
            _ if clause.is_verb("propose") && object.is_empty() => "engaged",
            _ if clause.is_verb("date")
                || self.says("in a relationship, seeing someone, going out with") =>
            {
                "dating"
            }
            _ if clause.is_verb("have")
                && object.iter().any(|word| word.is("boyfriend girlfriend bf gf")) =>
            {
                "dating"
            }
            _ => return false,
        };
        if !clause.is_verb("be date have see go") {
            self.enter_result();
        }
        if any(clause.subject_words, PARTNER)
            || clause.subject_words.iter().any(|word| word.is("divorce"))
            || self.says("with me, dumped me")
            || clause.is_verb("propose")
        {
            self.owner = Owner::default();
        }
        self.topic(Topic::People);
        self.claim(Attribute::MARITAL, value(status));
        let partner = tagged(if self.owner.is_speaker() { clause.all } else { clause.rest }, NAME);
        if matches!(status, "single" | "divorced") && self.status == Status::Holds {
            self.end_all(&[PARTNERED]);
            for role in ["boyfriend", "girlfriend", "partner", "fiance", "wife", "husband"] {
                self.end(Attribute::HAS, value(role));
            }
        } else if status == "dating" {
            self.claim(PARTNERED, partner);
        } else if self.status == Status::Planned && self.owner.is_speaker() {
            let plan = self.found.claims.pop();
            self.owner = Owner { noun: Some(term("wedding")), ..Owner::default() };
            self.status = Status::Holds;
            self.timing();
            self.found.claims.extend(plan.filter(|_| !any(clause.rest, DATE)));
            self.found.implied.push(term("wedding"));
        }
        true
    }

    fn allergic(&mut self) -> bool {
        let object = self.object();
        let is_allergy = |word: &Token| word.is("allergic allergy allergies");
        if !self.clause.is_verb("be have develop") || !object.iter().any(is_allergy) {
            return false;
        }
        if self.clause.is_verb("develop") {
            self.enter_result();
        }
        let words =
            self.asserted().flat_map(|phrase| phrase.words).filter(|word| !is_allergy(word));
        self.claim(Attribute::ALLERGY, terms(words));
        self.topic(Topic::Health);
        true
    }

    fn predicated(&mut self) -> bool {
        let clause = self.clause;
        let object = self.object();
        let is_becoming = clause.is_verb("become turn go convert")
            || (clause.is_verb("switch") && any(clause.rest, DIET));
        let diet = clause.rest.iter().take(4).find(|word| word.has(DIET));
        let spared =
            clause.rest.iter().take(3).find_map(|word| {
                word.word.strip_suffix("-free").map(|food| Token::new(food, 0..0))
            });
        if let Some(food) =
            spared.filter(|food| food.has(FOOD) && clause.is_verb("be eat go follow"))
        {
            let is_kept = if clause.is_verb("go") { self.result() } else { self.status };
            self.status = match is_kept {
                Status::Holds => Status::Denied,
                Status::Denied => Status::Holds,
                status => status,
            };
            self.claim(DOES, Terms::from_iter([term("eat"), food.term()]));
            self.found.implied.push(food.term());
            self.topic(Topic::Food);
            return true;
        }
        if self.says("back to, back on, in bed by, in bed at") {
            return false;
        }
        let age = clause.rest.iter().find(|word| !word.has(ADVERB)).filter(|word| {
            word.has(NUMBER)
                && word.word.len() <= 3 + 10 * usize::from(!word.word.starts_with(char::is_numeric))
        });
        let is_age =
            clause.rest.iter().filter(|word| word.is_content()).nth(1).is_none_or(|next| {
                next.is("years year yo y/o")
                    || next.has(TIME) && !next.is("weeks months days minutes hours")
                    || any(clause.rest, PUNCTUATION | CONJUNCTION) && !next.has(UNIT | TIME)
            });
        let is_age = is_age || self.says("months old, weeks old");
        let birthday =
            clause.rest.windows(2).find(|pair| pair[0].has(NUMBER) && pair[1].is("birthday bday"));
        if let Some(birthday) = birthday.filter(|_| {
            clause.is_verb("have celebrate")
                && clause.rest[0].has(MINE)
                && !any(clause.rest, PERSON | NAME)
        }) {
            self.enter_result();
            self.claim(Attribute::AGE, terms(&birthday[..1]));
            return true;
        }
        let is_kept = clause.is_verb("be") || (diet.is_some() && clause.is_verb("eat follow do"));
        if !(is_kept
            || is_becoming
                && (diet.is_some()
                    || age.is_some()
                    || any(clause.rest, FAITH)
                    || clause.is_verb("become")
                    || self.says("into a")))
        {
            return false;
        }
        if is_becoming {
            self.enter_result();
        }
        if let Some(age) = age.filter(|_| is_age) {
            self.claim(Attribute::AGE, Terms::from_iter([age.term()]));
            self.topic(Topic::Identity);
        } else if let Some(diet) = diet {
            self.claim(Attribute::DIET, Terms::from_iter([diet.term()]));
            if self.status == Status::Holds
                && diet.is("vegetarian veggie vegan pescatarian pescetarian plant-based")
            {
                self.push(self.owner.clone(), DOES, value("eat meat"), Status::Denied);
                self.found.implied.push(term("meat"));
            }
            self.topic(Topic::Food);
        } else if self.says("only child") && self.status == Status::Holds {
            self.status = Status::Denied;
            self.claim(Attribute::HAS, value("sibling"));
            self.found.implied.extend(value("sibling child").iter());
        } else if any(object, FAITH) {
            self.claim(Attribute::one("faith"), tagged(object, FAITH));
            self.topic(Topic::Identity);
        } else if self.says("morning person, early bird, night owl, early riser") {
            self.claim(
                Attribute::one("hours kept"),
                value(if self.says("night") { "late" } else { "early" }),
            );
        } else if self.says("no more, done with") {
            return false;
        } else if self.says("weeks pregnant, months pregnant") {
            self.claim(Attribute::HAS, value("pregnant"));
            self.claim(Attribute::one("pregnancy"), tagged(clause.rest, NUMBER));
        } else if self.recovery() {
        } else if any(object, AILMENT)
            || self
                .phrase("on")
                .is_some_and(|on| object.is_empty() && !on.has(DETERMINER | MINE | EVENT))
        {
            self.treatment();
        } else if let Some(doer) = object.iter().rfind(|word| word.is_content()).filter(|word| {
            word.is("runner smoker swimmer hiker climber cyclist drinker guitarist pianist \
                drummer violinist")
        }) {
            self.claim(
                DOES,
                terms(object)
                    .iter()
                    .chain(doer.is("guitarist pianist drummer violinist").then(|| term("play")))
                    .collect(),
            );
        } else if self.says("non-smoker, nonsmoker, smoke-free, sober, teetotal")
            && self.status == Status::Holds
        {
            self.status = Status::Denied;
            self.claim(
                DOES,
                value(if self.says("sober, teetotal") { "drink alcohol" } else { "smoke" }),
            );
        } else if let Some(children) =
            self.phrase("of to").filter(|of| any(object, PERSON) && of.has(NUMBER | CHILD))
        {
            let number = tagged(children.words, NUMBER);
            self.claim(
                Attribute::HAS,
                things(children.words).into_iter().chain([term("child")]).collect(),
            );
            self.claim(super::having::count_of(&value("child")), number);
            self.found.implied.push(term("child"));
            self.topic(Topic::People);
        } else if let [used @ .., user] = object
            && user.is("user player")
            && !used.is_empty()
        {
            let verb = term(if user.is("user") { "use" } else { "play" });
            self.claim(DOES, things(used).into_iter().chain([verb]).collect());
        } else if self.says("owner of, member of, member at") {
            self.claim(
                Attribute::HAS,
                self.phrase("of at")
                    .map(|of| things(of.words))
                    .unwrap_or_default()
                    .into_iter()
                    .collect(),
            );
        } else {
            self.claim(Attribute::IS, self.complement().into_iter().collect());
            if self.status == Status::Denied
                && self.says("anymore")
                && object.is_empty()
                && let Some(left) = self.phrase("with at in on")
            {
                self.end_thing(Attribute::Any, left.words);
            }
            self.measure();
        }
        true
    }

    /// "I'm diabetic" is "I have diabetes", and "I'm on statins" is "I take statins".
    fn treatment(&mut self) {
        if let Some(on) = self.phrase("on").filter(|on| on.has(PHONE | COMPUTER)) {
            self.claim(DOES, things(on.words).into_iter().chain([term("use")]).collect());
            self.owned_kind(on.words);
            return;
        }
        if self.object().is_empty() {
            self.claim(DOES, self.complement().into_iter().chain([term("take")]).collect());
            self.found.implied.push(term("take"));
        } else {
            self.claim(Attribute::HAS, terms(self.object()));
        }
        self.measure();
        self.topic(Topic::Health);
    }

    /// A drug has one dose, whoever is said to have changed it.
    pub(super) fn dose(&mut self) {
        let all = self.clause.all;
        let Some(unit) = all.iter().rposition(|word| word.is("mg mcg")).filter(|&unit| unit > 0)
        else {
            return;
        };
        let drug = all
            .iter()
            .find(|word| word.tags & !NAME == 0 && word.form == Form::NotVerb && !word.is("mcg"));
        let is_now = self.status == Status::Holds
            || self.phrase("to").is_some() && self.result() == Status::Holds;
        if let Some(drug) = drug.filter(|_| is_now) {
            let owner = if any(self.clause.rest, MINE | SPEAKER) {
                Owner::default()
            } else {
                self.owner.clone()
            };
            self.push(
                owner,
                Attribute::One(term("dose").and(drug.term())),
                terms(&all[unit - 1..unit]),
                Status::Holds,
            );
        }
    }

    /// "My knee has healed", "the migraines are gone", "I'm off statins".
    pub(super) fn recovery(&mut self) -> bool {
        let clause = self.clause;
        let is_well = clause.is_verb("heal recover cure clear stop disappear")
            || self.says(
                "is gone, are gone, went away, gone away, all better, is better, is fine, is \
                 healed, is over, is off, remission, back to normal, paid off",
            );
        let over = self.phrase("off over from").filter(|_| {
            is_well
                || self.object().is_empty()
                    && (self.says("off") || self.says("over") && any(clause.rest, AILMENT | MINE))
        });
        if clause.is_negated || clause.tense == Tense::Progressive || (!is_well && over.is_none()) {
            return false;
        }
        let thing = over.map_or(clause.subject_words, |over| over.words);
        if over.is_none() && (clause.is_about_speaker() || any(thing, PERSON | PET)) {
            return false;
        }
        self.status = Status::Holds;
        if over.is_none() {
            self.owner = Owner::default();
        }
        self.end(Attribute::Any, terms(thing.iter().filter(|word| !word.has(GENERIC))));
        self.push(owner(thing), Attribute::Any, Terms::default(), Status::Ended);
        true
    }
}
