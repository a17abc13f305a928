//! A fact in the form in which it is compared with others.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::claim::{Claim, Term, Terms};
use crate::language::{self, Parse};
use crate::semantic_model::QuantisedVector;
use crate::surface_features::SurfaceFeatures;

/// The result of [`Reader::parse`](crate::Reader::parse). It is valid only in this process.
#[derive(Clone)]
pub struct ParsedFact {
    /// Equal for texts that differ only in case, spacing and punctuation.
    pub(crate) text_hash: u64,
    pub(crate) parse: Parse,
    /// Absent if the fact is too long for the judge.
    pub(crate) surface: Option<Box<SurfaceFeatures>>,
    /// Scales limits on numbers of terms. Chinese has a term for each character, each bigram and
    /// each end of a noun.
    pub(crate) terms_per_word: u8,
    /// Absent if there is no model, or it does not support the language.
    pub(crate) embedding: Option<QuantisedVector>,
}

impl ParsedFact {
    pub(crate) fn new(text: &str, subject: &str, embedding: Option<QuantisedVector>) -> Self {
        let terms_per_word = if language::is_chinese(text) { 16 } else { 1 };
        Self {
            terms_per_word,
            text_hash: text_hash(text),
            parse: language::parse(text, subject),
            surface: language::surface_features(text).map(Box::new),
            embedding,
        }
    }

    pub(crate) fn is_chinese(&self) -> bool {
        self.terms_per_word > 1
    }

    pub(crate) fn bytes(&self) -> usize {
        let Parse { claims, terms, specifics, list, .. } = &self.parse;
        let claims: Vec<_> = claims.iter().chain(list.clauses.iter().flatten()).collect();
        let in_values: usize = list.values.iter().map(Terms::len).sum();
        let in_claims: usize =
            claims.iter().map(|claim| claim.value.len() + claim.owner.qualifiers.len()).sum();
        size_of::<Self>()
            + self.embedding.as_ref().map_or(0, QuantisedVector::bytes)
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
