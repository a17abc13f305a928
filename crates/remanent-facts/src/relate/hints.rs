//! Relations that the grammar suggests, and that hold if the two facts' embeddings are similar
//! enough.
//!
//! Each function returns the minimum similarity required, or `None` if the relation is ruled out.

use super::claims::{
    MAX_EXTRA_TERMS, agree, hints_change, is_single, is_true, same_attribute, same_status,
};
use crate::claim::{Attribute, Claim, Status, Term};
use crate::language::Parse;

/// For a paraphrase, by how many of its words are new.
const PARAPHRASE: [f32; 2] = [0.85, 1.0];
/// For "I switched to tea".
const SAME_KIND: f32 = 0.42;
/// For "I drink tea now", where the shared verb alone raises the similarity.
const SAME_HABIT: f32 = 0.5;
/// For a revised number, date or name, by how many other words are new.
const REVISION: [f32; 3] = [0.5, 0.66, 0.85];
/// For any other change to a thing that both name.
const SAME_THING: f32 = 0.68;

/// The two facts differ only in wording that the grammar cannot compare.
pub(super) fn paraphrase(earlier: &Parse, later: &Parse) -> Option<f32> {
    let (old, new) = (earlier.claims.first()?, later.claims.first()?);
    let shared = later.terms.shared(&earlier.terms);
    let (added, dropped) = (later.terms.len() - shared, earlier.terms.len() - shared);
    // Embeddings confuse "I live in Graz" with "I work in Graz", and "a son" with "a daughter".
    let is_plainly_other = if old.owner.matches(&new.owner) {
        (old.attribute == Attribute::IS) == (new.attribute == Attribute::IS)
    } else {
        let is_described =
            |claim: &Claim| claim.owner.is_speaker() || claim.attribute == Attribute::IS;
        old.owner.is_speaker() == new.owner.is_speaker()
            || added > 0 && !(is_described(old) && is_described(new))
    };
    let is_known = |term| old.value.contains(term) || earlier.terms.contains(term);
    let is_possible = same_status(old, new)
        && !is_plainly_other
        && (added > 0 || new.value.iter().all(is_known))
        && !later.claims.iter().any(hints_change)
        && later.specifics.is_within(&earlier.terms)
        && earlier.specifics.is_within(&later.terms)
        && shared > 0
        && added <= dropped
        && (dropped == 0 || old.owner.is_speaker());
    PARAPHRASE.get(added).copied().filter(|_| is_possible)
}

pub(super) fn replacement(earlier: &Parse, later: &Parse) -> Option<f32> {
    [displacement, revision, alteration]
        .iter()
        .filter_map(|hint| hint(earlier, later))
        .reduce(f32::min)
}

/// The later fact adopts something in place of something unnamed.
fn displacement(earlier: &Parse, later: &Parse) -> Option<f32> {
    let (old, said) = (earlier.claims.first()?, later.claims.first()?);
    let is_taste = |claim: &Claim| claim.attribute == Attribute::LIKES;
    let lasts_anyway =
        matches!(old.attribute, Attribute::ALLERGY | Attribute::IS | Attribute::HOME);
    let is_possible = is_true(old)
        && !lasts_anyway
        && is_taste(old) == is_taste(said)
        && old.value.len() <= MAX_EXTRA_TERMS + 1
        && !agree(&earlier.terms, &later.terms);
    let mut changes = later
        .claims
        .iter()
        .filter(|new| is_possible && new.status == Status::Holds && old.owner.matches(&new.owner));
    changes.find_map(|new| match new.attribute {
        Attribute::SWITCHED if !new.value.is_within(&earlier.terms) => Some(SAME_KIND),
        Attribute::NOW_DOES if new.value.is_within(&old.value) => Some(SAME_HABIT),
        _ => None,
    })
}

/// The later fact revises a kind of detail that the earlier gives.
fn revision(earlier: &Parse, later: &Parse) -> Option<f32> {
    let (old, new) = (earlier.claims.first()?, later.claims.first()?);
    // If the grammar parsed both facts fully, its result is final.
    let is_settled = match (old.owner.is_speaker(), new.owner.is_speaker()) {
        (false, false) if !old.owner.matches(&new.owner) => true,
        (old_is_speaker, new_is_speaker) => {
            old_is_speaker == new_is_speaker && is_single(old) && is_single(new)
        }
    };
    let revises = |new: &Claim| {
        let differs = |old: &Claim| same_attribute(old, new) && !agree(&old.value, &new.value);
        matches!(new.attribute, Attribute::Detail(_))
            && new.status == Status::Holds
            && earlier.claims.iter().any(differs)
    };
    let is_possible = !is_settled
        && earlier.terms.len() <= MAX_EXTRA_TERMS + 3
        && later.claims.iter().any(revises);
    let is_new = |&term: &Term| !earlier.terms.contains(term) && !later.specifics.contains(term);
    let added = later.terms.iter().filter(is_new).count();
    let has_common_subject = added == 0 || later.terms.shared(&earlier.terms) > 0;
    REVISION.get(added).copied().filter(|_| is_possible && has_common_subject)
}

/// The later fact says that a thing which the earlier one names is different now.
fn alteration(earlier: &Parse, later: &Parse) -> Option<f32> {
    let (old, new) = (earlier.claims.first()?, later.claims.first()?);
    let change = later.claims.iter().find(|claim| claim.attribute == Attribute::CHANGED)?;
    let has_own_rules = matches!(
        old.attribute,
        Attribute::HOME
            | Attribute::EMPLOYER
            | Attribute::JOB
            | Attribute::ALLERGY
            | Attribute::LIKES
            | Attribute::AGE
            | Attribute::NAME
            | Attribute::DATE
    );
    let is_changed = |noun| new.owner.is_speaker() && change.value.contains(noun);
    let is_one_owner = old.owner.matches(&new.owner)
        || change.owner.is_speaker()
            && (old.owner.is_speaker() || old.owner.noun.is_some_and(is_changed));
    let is_other_attribute = old.attribute != new.attribute && is_single(old) && is_single(new);
    let is_possible = is_true(old)
        && !has_own_rules
        && is_one_owner
        && !is_other_attribute
        && change.value.shared(&earlier.terms) > 0
        && change.value.len() <= MAX_EXTRA_TERMS
        && earlier.terms.len().max(later.terms.len()) <= MAX_EXTRA_TERMS + 2
        && !agree(&earlier.terms, &later.terms);
    is_possible.then_some(SAME_THING)
}
