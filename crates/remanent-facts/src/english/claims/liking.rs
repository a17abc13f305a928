//! Tastes, and standing wishes about how to be helped.

use super::{Found, Frame};
use crate::Topic;
use crate::claim::{Attribute, Claim, Owner, Status, Term, Terms};
use crate::english::clause::{Mood, Phase, Tense};
use crate::english::lexicon::*;
use crate::english::phrases::{self, counts, term, terms, things};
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

impl Frame<'_, '_> {
    pub(super) fn liking(&mut self) -> bool {
        let clause = self.clause;
        if self.says("grown on me, growing on me, grew on me") && !clause.is_negated {
            (self.owner, self.status) = (Owner::default(), Status::Holds);
            self.claim(Attribute::LIKES, things(clause.subject_words).into_iter().collect());
            return true;
        }
        let is_fed_up = self
            .says("sick of, tired of, gone off, went off, fed up with, bored of, lost interest in");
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
        let likes = is_fan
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
            if clause.is_verb("prefer") || any(&chosen, STYLE) {
                choices(&chosen, self.found);
            }
            if clause.is_verb("prefer") || self.says("more of, better, more than") {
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

/// Claims for the words that pick one of several ways: "short", "metric", "in French".
fn choices(words: &[Token], found: &mut Found) {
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
            attribute: super::describing::VALUE,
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
    let is_command = verb.is_some_and(|verb| { verb.form == Form::Base
            && !verb.is_verb("be have love remember forget know want hope look")
            && !verb.has(FUNCTION)
    });
    let is_habitual = rest.first().is_some_and(|first| first.is("always never"))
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
