//! A fact in the form in which it is compared with others.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::chinese::SurfaceFeatures;
use crate::claim::{Attribute, Claim, Status, Term, Terms};
use crate::labels::Flag;
use crate::language::{Language, Parse};
use crate::{Kind, Labels, Slot, Topic, chinese, english, european};

/// It is valid only in this process.
#[derive(Clone)]
pub struct ParsedFact {
    pub(crate) text: Box<str>,
    /// Equal for texts that differ only in case, spacing and punctuation.
    pub(crate) text_hash: u64,
    pub(crate) language: Language,
    pub(crate) parse: Parse,
    /// Present for a short Chinese fact.
    pub(crate) surface: Option<Box<SurfaceFeatures>>,
    /// Present for an English fact that the trained reader has seen.
    pub(crate) labels: Option<Labels>,
}

impl ParsedFact {
    /// Parses any fact about `subject`: a statement, a note with no subject ("Likes tea"), or a
    /// sentence in the third person. It runs no model: `labels` are from [`crate::Reader::label`].
    pub fn new(text: &str, subject: &str, labels: Option<&Labels>) -> Self {
        let language = Language::of(text);
        let (parse, surface) = match language {
            Language::English => (english::parse(text, subject), None),
            Language::Chinese => (chinese::parse(text, subject), chinese::surface_features(text)),
            Language::Other => (european::parse(text), None),
        };
        let (text_hash, surface) = (text_hash(text), surface.map(Box::new));
        Self { text: text.into(), text_hash, language, parse, surface, labels: labels.cloned() }
    }

    /// Its heading in a profile.
    pub fn topic(&self) -> Topic {
        let labelled = self.labels.as_ref().map(|labels| labels.topic);
        labelled.or(self.parse.topic).unwrap_or_else(|| {
            match self.parse.claims.first().map(|claim| (claim.attribute, claim.status)) {
                Some((_, Status::Planned)) => Topic::Plans,
                Some((_, Status::Past)) => Topic::Events,
                Some((Attribute::LIKES, _)) => Topic::Preferences,
                Some((Attribute::HAS, _)) => Topic::Possessions,
                _ => Topic::Other,
            }
        })
    }

    /// How long it holds.
    pub fn kind(&self) -> Kind {
        match (&self.labels, self.parse.claims.first().map(|claim| claim.status)) {
            (Some(labels), _) => labels.kind,
            (None, Some(Status::Planned)) => Kind::Plan,
            (None, Some(Status::Past)) => Kind::Event,
            (None, _) => Kind::Lasting,
        }
    }

    /// The attributes of the speaker that it gives, with their values.
    pub fn values(&self) -> impl Iterator<Item = (Slot, &str)> {
        let values = self.labels.as_ref().map_or(&self.parse.values, |labels| &labels.values);
        values.iter().filter_map(|(slot, span)| Some((*slot, self.text.get(span.clone())?)))
    }

    /// The trained reader's probability, in percent, that it is a fact and is clear when read alone.
    pub fn clarity(&self) -> Option<u8> {
        self.labels.as_ref().map(|labels| labels.clarity)
    }

    /// Whether it says how the assistant is to answer from now on.
    pub fn is_instruction(&self) -> bool {
        self.labels.as_ref().is_some_and(|labels| labels.has(Flag::Instruction))
    }

    /// Whether advice that ignored it could do harm.
    pub fn matters_to_safety(&self) -> bool {
        self.labels.as_ref().is_some_and(|labels| labels.has(Flag::Safety))
    }

    /// Whether it has a pronoun before anything that the pronoun could stand for.
    pub fn has_dangling_pronoun(&self) -> bool {
        self.language == Language::English && english::has_dangling_pronoun(&self.text)
    }

    pub(crate) fn announces_change(&self) -> bool {
        self.labels.as_ref().is_some_and(Labels::announces_change)
    }

    /// Scales limits on numbers of terms. Chinese has a term for each character, each bigram and
    /// each end of a noun.
    pub(crate) fn terms_per_word(&self) -> usize {
        if self.language == Language::Chinese { 16 } else { 1 }
    }

    pub(crate) fn bytes(&self) -> usize {
        let Parse { claims, terms, specifics, list, .. } = &self.parse;
        let claims: Vec<_> = claims.iter().chain(list.clauses.iter().flatten()).collect();
        let in_values: usize = list.values.iter().map(Terms::len).sum();
        let in_claims: usize =
            claims.iter().map(|claim| claim.value.len() + claim.owner.qualifiers.len()).sum();
        size_of::<Self>()
            + self.text.len()
            + self.labels.as_ref().map_or(0, |labels| labels.subject.len())
            + self.surface.as_deref().map_or(0, SurfaceFeatures::bytes)
            + claims.len() * size_of::<Claim>()
            + (in_claims + in_values + terms.len() + specifics.len()) * size_of::<Term>()
    }
}

impl fmt::Debug for ParsedFact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParsedFact").finish_non_exhaustive()
    }
}

fn text_hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    let mut characters = text.chars().peekable();
    while let Some(c) = characters.next() {
        // "1.5" is not "15", nor "C++" "C".
        let in_number =
            matches!(c, '.' | '-' | '/') && characters.peek().is_some_and(char::is_ascii_digit);
        let is_punctuation = c.is_whitespace() || ".,!?;:'\"-()’‘“”…。，！？；：、".contains(c);
        if in_number || !is_punctuation {
            c.to_lowercase().for_each(|c| c.hash(&mut hasher));
        }
    }
    hasher.finish()
}
