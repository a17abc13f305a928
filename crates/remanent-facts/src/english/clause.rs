//! A clause's subject, verb, tense, polarity and mood.

use super::lexicon::*;
use super::tokens::{Token, any, starts_with};

/// A subject or an opening phrase is looked for no further than this.
const LONGEST_PHRASE: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    /// "I", "we", "Sam and I".
    Speaker,
    /// Left out, as in chat and notes: "just moved", "Prefers tea".
    Dropped,
    /// "my sister", "Mum".
    Mine,
    Named,
    /// "the launch".
    Definite,
    /// "it", "her name".
    Pronoun,
    Listener,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tense {
    Present,
    Progressive,
    Perfect,
    Past,
    /// "used to".
    Former,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mood {
    Actual,
    /// "going to", "plan to", "want to".
    Intended,
    /// "will", "have to": in chat, mostly a promise or a chore.
    Promised,
    /// "would", "might".
    Imagined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Steady,
    /// "started running".
    Begun,
    /// "stopped running".
    Stopped,
}

#[derive(Clone, Copy)]
pub(super) struct Clause<'t> {
    pub all: &'t [Token<'t>],
    pub subject: Subject,
    pub subject_words: &'t [Token<'t>],
    /// The main verb. A verbless clause ("allergic to nuts") has none, and means "be".
    pub main: Option<&'t Token<'t>>,
    /// All that follows the main verb.
    pub rest: &'t [Token<'t>],
    pub tense: Tense,
    pub mood: Mood,
    pub phase: Phase,
    pub is_negated: bool,
    pub is_passive: bool,
}

impl<'t> Clause<'t> {
    /// Reads a statement. A question, a command or a fragment gives `None`.
    pub fn read(all: &'t [Token<'t>]) -> Option<Self> {
        let tokens = &all[opening_length(all)..];
        let (subject, length) = subject(tokens).or_else(|| dropped_subject(tokens))?;
        let mut clause = Self {
            all,
            subject,
            subject_words: &tokens[..length],
            main: None,
            rest: &tokens[length..],
            tense: Tense::Present,
            mood: Mood::Actual,
            phase: Phase::Steady,
            is_negated: false,
            is_passive: false,
        };
        if subject == Subject::Dropped && is_verbless(tokens) {
            clause.skip_adverbs();
        } else {
            clause.read_verbs()?;
        }
        Some(clause)
    }

    pub fn verb(&self) -> &'static str {
        self.main.map_or("be", |main| main.verb)
    }

    pub fn is_verb(&self, verbs: &str) -> bool {
        super::tokens::is_among(self.verb(), verbs)
    }

    pub fn is_about_speaker(&self) -> bool {
        matches!(self.subject, Subject::Speaker | Subject::Dropped)
    }

    fn skip_adverbs(&mut self) {
        while let [first, rest @ ..] = self.rest
            && (first.has(ADVERB | NEGATION | FILLER) || first.is("both all , since"))
        {
            self.is_negated |= first.has(NEGATION) || first.is("hardly rarely barely seldom");
            self.rest = rest;
        }
    }

    /// Follows auxiliaries and verbs such as "want to" and "stop" to the verb that has the meaning.
    fn read_verbs(&mut self) -> Option<()> {
        let mut is_first = true;
        loop {
            self.skip_adverbs();
            let (verb, rest) = self.rest.split_first()?;
            if verb.has(FUNCTION & !(AUXILIARY | MODAL)) && verb.form == Form::NotVerb {
                return None;
            }
            if std::mem::take(&mut is_first) {
                self.tense = match verb.form {
                    Form::Past => Tense::Past,
                    Form::Participle => Tense::Perfect,
                    Form::Gerund => Tense::Progressive,
                    _ => Tense::Present,
                };
            }
            (self.main, self.rest) = (Some(verb), rest);
            let skipped = rest
                .iter()
                .take_while(|word| word.has(ADVERB | NEGATION) || word.is("both all"))
                .count();
            match self.link(verb, &rest[skipped..]) {
                Some(0) => {}
                Some(length) => {
                    self.skip_adverbs();
                    self.rest = self.rest.get(length..)?;
                }
                None => {
                    if verb.is_verb("be have") {
                        self.skip_adverbs();
                    }
                    return Some(());
                }
            }
        }
    }

    /// If `verb` only qualifies a verb in `after`, notes how, and gives the distance to that verb.
    fn link(&mut self, verb: &Token, after: &[Token]) -> Option<usize> {
        let next = after.first()?;
        let second = after.get(1);
        let is_participle = matches!(next.form, Form::Past | Form::Participle);
        let is_gerund = next.form == Form::Gerund && !next.has(NAME | ADJECTIVE);
        let to_verb = next.word == "to"
            && second.is_some_and(|word| {
                !word.verb.is_empty()
                    && !word.has(NAME)
                    && matches!(word.form, Form::Base | Form::Past)
            });
        let then_gerund = second.is_some_and(|word| word.form == Form::Gerund);
        if verb.has(MODAL) {
            match &*verb.word {
                "can" => {}
                "will" | "shall" | "must" => self.mood = Mood::Promised,
                "would" if next.is("prefer") => {}
                _ => self.mood = Mood::Imagined,
            }
            return Some(0);
        }
        match verb.verb {
            "do" if next.form == Form::Base && !next.has(PASTIME) || self.rest[0].has(NEGATION) => {
                Some(0)
            }
            "have"
                if next.is("got")
                    && !second.is_some_and(|word| word.has(ADJECTIVE) && !word.has(EMPTY)) =>
            {
                self.rest = &self.rest[self.rest.len() - after.len() + 1..];
                None
            }
            "have"
                if (is_participle || next.is("come become run read"))
                    && (!next.has(ADJECTIVE) || !next.verb.is_empty()) =>
            {
                if self.tense == Tense::Present {
                    self.tense = Tense::Perfect;
                }
                Some(0)
            }
            "be" if is_gerund
                && !self
                    .subject_words
                    .iter()
                    .any(|word| word.is("favourite favorite fav fave hobby passion job major")) =>
            {
                if self.tense != Tense::Past {
                    self.tense = Tense::Progressive;
                }
                Some(0)
            }
            "be" | "get" if is_participle && !next.has(ADJECTIVE | NAME) => {
                self.is_passive = true;
                Some(0)
            }
            "use" if to_verb && self.tense == Tense::Past => {
                self.tense = Tense::Former;
                Some(1)
            }
            "go" if to_verb && self.tense == Tense::Progressive && !second?.is("work school") => {
                self.intend(1)
            }
            "want" | "plan" | "hope" | "intend" | "aim" | "decide" | "expect" | "try" | "look"
                if to_verb =>
            {
                self.intend(1)
            }
            "think" | "plan" | "dream" if next.is("of about on") && then_gerund => self.intend(1),
            "consider" if is_gerund => self.intend(0),
            "have" | "need" if to_verb && second?.is("avoid wear") => Some(1),
            "have" | "need" if to_verb && self.tense == Tense::Present => {
                self.mood = Mood::Promised;
                Some(1)
            }
            "have" | "manage" | "tend" | "happen" | "get" if to_verb => Some(1),
            "know" if starts_with(after, "how to") && after.len() > 2 => Some(2),
            "end" if next.is("up") && then_gerund => Some(1),
            "start" | "begin" | "resume" if is_gerund || to_verb => {
                self.enter(Phase::Begun, usize::from(to_verb))
            }
            "learn" if to_verb && self.tense != Tense::Progressive => self.enter(Phase::Begun, 1),
            "come" | "grow" if to_verb && second?.is_verb("love like enjoy hate") => {
                self.enter(Phase::Begun, 1)
            }
            "switch" if next.is("to") && then_gerund && after.len() > 2 => {
                self.enter(Phase::Begun, 1)
            }
            "stop" | "quit" if is_gerund => self.enter(Phase::Stopped, 0),
            "give" if next.is("up") && then_gerund => self.enter(Phase::Stopped, 1),
            _ => None,
        }
    }

    fn intend(&mut self, distance: usize) -> Option<usize> {
        if self.mood == Mood::Actual {
            self.mood = Mood::Intended;
        }
        Some(distance)
    }

    fn enter(&mut self, phase: Phase, distance: usize) -> Option<usize> {
        self.phase = phase;
        Some(distance)
    }
}

/// The length of what comes before the subject: "Last May,", "As a nurse", "When I was ten,".
fn opening_length(tokens: &[Token]) -> usize {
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

pub(super) fn opens_adverbial(first: &Token) -> bool {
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
fn dropped_subject(tokens: &[Token]) -> Option<(Subject, usize)> {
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
fn is_verbless(tokens: &[Token]) -> bool {
    let start = tokens
        .iter()
        .take_while(|word| word.has(ADVERB | NEGATION | EMPTY) || word.is("a an"))
        .count();
    let words = &tokens[start..];
    let Some(first) = words.first() else { return false };
    let is_state = first.has(DIET)
        || first.is(
            "employed allergic based married engaged divorced single pregnant fan owner obsessed \
            unemployed retired",
        );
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
        && words.iter().take(3).any(|word| word.has(JOB | CRAFT | PERSON | SCHOOL | DIET) || word.is("user fan owner player"));
    (is_state && (words.len() == 1 || !words[1].is_content() || words[1].has(TIME))
        || is_introduction)
        && !any(&words[..words.len().min(5)], AUXILIARY | SPEAKER)
        && !starts_with(words, "based on")
}
