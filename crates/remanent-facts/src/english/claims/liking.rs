//! Tastes and preferences.

use super::Frame;
use super::instructions::choices;
use crate::Topic;
use crate::claim::{Attribute, Owner, Status, Terms};
use crate::english::clause::{Mood, Phase, Tense};
use crate::english::lexicon::*;
use crate::english::phrases::{self, terms, things};
use crate::english::tokens::{Token, any};

impl Frame<'_, '_> {
    pub(super) fn liking(&mut self) -> bool {
        let clause = self.clause;
        if self.says("grown on me, growing on me, grew on me") && !clause.is_negated {
            (self.owner, self.status) = (Owner::default(), Status::Holds);
            self.claim(Attribute::LIKES, things(clause.subject_words).into_iter().collect());
            return true;
        }
        let is_fed_up = self.says(
            "sick of, tired of, gone off, went off, fed up with, bored of, lost interest in, \
             lost all interest",
        );
        let is_fed_up = is_fed_up
            || clause.is_verb("be")
                && clause.is_about_speaker()
                && self.phrases.first().is_some_and(|over| {
                    over.after("over") && !over.has(NUMBER | DETERMINER | MINE)
                });
        let dislikes = clause.is_verb("hate dislike detest loathe despise") || is_fed_up;
        let is_fan = clause.is_verb("be get become")
            && self.says(
                "fan, into, keen on, fond of, obsessed with, crazy about, passionate about, \
                 lover, interested in, supporter, enthusiast, addicted to, hooked on, buff",
            )
            && !(clause.is_verb("get") && any(clause.rest, SCHOOL | DETERMINER));
        let prefers = clause.is_verb("prefer") || self.says("would rather");
        let likes = is_fan
            || prefers && !clause.is_negated
            || clause.is_verb("support")
                && any(self.object(), NAME)
                && clause.phase == Phase::Steady
            || clause.is_verb("like love enjoy adore prefer")
            || (clause.is_verb("stand bear care") && clause.is_negated)
            || self.says("in love with")
            || self.is_kind_of_person();
        if !likes && !dislikes {
            return false;
        }
        if is_fed_up || clause.is_verb("get become") || clause.phase == Phase::Begun {
            self.status = if clause.is_negated { Status::Denied } else { Status::Holds };
        }
        if self.says("can not get enough") {
            self.status = Status::Holds;
        }
        if dislikes {
            self.status = match self.status {
                Status::Holds => Status::Denied,
                Status::Denied => Status::Holds,
                status => status,
            };
        }
        let chosen = self.asserted().take_while(|phrase| {
            !(clause.is_verb("prefer")
                && phrase.after("over to")
                && phrase.words[0].form != Form::Base)
        });
        let is_frame = |word: &&Token| {
            word.is("supporter enthusiast addicted hooked buff person fan keen fond obsessed \
                crazy passionate lover interested interest sick tired bored love")
        };
        let chosen: Vec<Token> = chosen
            .take_while(|phrase| phrase.link != phrases::ASIDE || phrase.words.len() < 3)
            .flat_map(|phrase| phrase.words)
            .filter(|word| !is_frame(word))
            .cloned()
            .collect();
        let is_activity =
            |word: &&Token| word.is_verb("drink eat play watch listen go do") && chosen.len() > 1;
        let liked: Vec<Token> = chosen.iter().filter(|word| !is_activity(word)).cloned().collect();
        let value: Terms = things(&liked).into_iter().collect();
        if value.is_empty() && any(clause.rest, PRONOUN) {
            // "I used to love jazz, but I can't stand it now."
            if let Some(earlier) = self.found.claims.first() {
                self.claim(Attribute::LIKES, earlier.value.clone());
            }
            return true;
        } else if !value.is_empty() {
            self.claim(Attribute::LIKES, value);
        }
        if self.status == Status::Holds
            && clause.mood == Mood::Actual
            && clause.tense != Tense::Past
        {
            if prefers || any(&chosen, STYLE) {
                choices(&chosen, self.found);
            }
            if prefers || self.says("more of, better, more than") {
                self.preference(&liked);
            }
        }
        let topic = [(FOOD, Topic::Food), (PASTIME, Topic::Interests), (STYLE, Topic::Preferences)];
        if let Some(&(_, topic)) = topic.iter().find(|(tag, _)| any(clause.rest, *tag)) {
            self.topic(topic);
        }
        true
    }

    /// "I'm a cat person".
    fn is_kind_of_person(&self) -> bool {
        self.clause.is_verb("be become")
            && self
                .clause
                .rest
                .windows(2)
                .any(|pair| pair[0].has(FOOD | PET | PASTIME) && pair[1].is("person"))
    }

    /// To prefer one thing is not to prefer another.
    fn preference(&mut self, liked: &[Token]) {
        const PREFERS: Attribute = Attribute::many("prefer");
        self.presume(PREFERS, terms(liked));
        if let Some(other) =
            self.phrase("over to than").filter(|other| other.words[0].form != Form::Base)
        {
            let other = terms(other.words.iter().filter(|word| !word.is("person")));
            self.push(self.owner.clone(), PREFERS, other, Status::Denied);
        }
        if self.is_change {
            self.push(self.owner.clone(), Attribute::SWITCHED, terms(liked), Status::Holds);
        }
    }
}
