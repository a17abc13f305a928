//! What someone is: name, age, diet, faith and the rest.

use super::Frame;
use super::acting::DOES;
use crate::Topic;
use crate::claim::{Attribute, Status, Terms};
use crate::english::clause::Subject;
use crate::english::lexicon::*;
use crate::english::phrases::{tagged, term, terms, things, value};
use crate::english::tokens::{Token, any};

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
                    || self.says("into a") && clause.is_verb("turn")))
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
            if let Some(provider) =
                self.phrase("with").filter(|with| object.is_empty() && with.has(NAME))
            {
                self.presume(Attribute::one("with"), terms(provider.words));
            }
        }
        true
    }
}
