//! How a later fact bears on an earlier one.

use crate::Reading;
use crate::claim::{Attribute, Claim, Status, Term, Terms};
use crate::language::Parse;

/// How a later fact bears on an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// Both stand.
    Unrelated,
    /// The later one says nothing that the earlier one does not.
    Same,
    /// The earlier one is no longer true.
    Replaces,
}

/// How alike two facts must be for one to be a paraphrase, in spite of a word that is new.
const PARAPHRASE: f32 = 0.95;
/// How alike two facts must be for "I switched to X" to be about the same thing as the other.
const SAME_KIND: f32 = 0.42;
/// The same for "I drink tea now", where the shared verb alone makes the two somewhat alike.
const SAME_HABIT: f32 = 0.5;
/// The same for a number, a date or a name given as a revision.
/// Each word of the later fact that the earlier one lacks raises it.
const REVISION: [f32; 3] = [0.5, 0.62, 0.8];
/// A value with more terms than this beyond another's is about something else.
const MOST_EXTRA_TERMS: usize = 4;

/// `likeness` is 0 for unrelated facts and 1 for paraphrases, if a model can tell.
pub(crate) fn relate(
    earlier: &Reading,
    later: &Reading,
    likeness: &dyn Fn() -> Option<f32>,
) -> Relation {
    let (old, new) = (&earlier.parse, &later.parse);
    let is_alike = |least| likeness().is_some_and(|likeness| likeness >= least);
    if earlier.wording == later.wording || repeats(old, new) {
        Relation::Same
    } else if contradicts(old, new)
        || displacement(old, new).is_some_and(is_alike)
        || revision(old, new).is_some_and(is_alike)
    {
        Relation::Replaces
    } else if may_paraphrase(old, new) && is_alike(PARAPHRASE) {
        Relation::Same
    } else {
        Relation::Unrelated
    }
}

fn is_true(claim: &Claim) -> bool {
    matches!(claim.status, Status::Holds | Status::Presumed)
}

fn is_like(old: &Claim, new: &Claim) -> bool {
    old.attribute == new.attribute && old.owner.matches(&new.owner)
}

fn repeats(earlier: &Parse, later: &Parse) -> bool {
    let is_known = |new: &Claim| {
        earlier.claims.iter().any(|old| {
            is_like(old, new)
                && (old.status == new.status || is_true(old) && is_true(new))
                && new.value.is_within(&old.value)
        })
    };
    // What only follows from a fact need not follow from its paraphrase.
    let is_said = |claim: &&Claim| {
        !matches!(claim.status, Status::Presumed | Status::Ended)
            && !matches!(
                claim.attribute,
                Attribute::SWITCHED | Attribute::NOW_DOES | Attribute::Detail(_)
            )
    };
    let [first, rest @ ..] = &later.claims[..] else { return false };
    later.terms.is_within(&earlier.terms)
        && is_known(first)
        && rest.iter().filter(is_said).all(is_known)
}

/// Whether only wording that grammar cannot see through sets the two apart.
fn may_paraphrase(earlier: &Parse, later: &Parse) -> bool {
    let (Some(old), Some(new)) = (earlier.claims.first(), later.claims.first()) else {
        return false;
    };
    let shared = later.terms.shared(&earlier.terms);
    let (added, dropped) = (later.terms.len() - shared, earlier.terms.len() - shared);
    // One word for another in the same frame ("a son", "a daughter") is another fact.
    let is_substitution = is_like(old, new) && added > 0;
    (old.status == new.status || is_true(old) && is_true(new))
        && (old.owner.is_speaker() != new.owner.is_speaker() || old.owner.matches(&new.owner))
        && later.specifics == earlier.specifics
        && !is_substitution
        && shared > 0
        && added <= dropped.min(1)
}

fn contradicts(earlier: &Parse, later: &Parse) -> bool {
    let is_repeated = |old: &Claim| {
        let repeats =
            |new: &Claim| is_like(old, new) && is_true(new) && agree(&old.value, &new.value);
        is_true(old) && later.claims.iter().any(repeats)
    };
    // "I moved to Cork" repeats "I live in Cork", so what moving ends ended before either.
    let is_no_news = earlier
        .claims
        .first()
        .is_some_and(|first| matches!(first.attribute, Attribute::One(_)) && is_repeated(first));
    earlier.claims.iter().enumerate().any(|(number, old)| {
        let is_only_implied = number > 0 && old.status == Status::Ended;
        let is_replaced = |new: &Claim| replaces(old, new) && !(is_no_news && new.value.is_empty());
        !is_only_implied && later.claims.iter().any(is_replaced) && !is_repeated(old)
    })
}

fn replaces(old: &Claim, new: &Claim) -> bool {
    if !old.owner.matches(&new.owner) || matches!(old.attribute, Attribute::Detail(_)) {
        return false;
    }
    if new.attribute == Attribute::Any {
        return new.status == Status::Ended
            && (is_true(old) || old.status == Status::Planned)
            && if new.value.is_empty() {
                !new.owner.is_speaker() && old.attribute != Attribute::NAME
            } else {
                // Giving a thing up says little about a taste or a plan that merely involves it.
                let is_loose = old.attribute == Attribute::LIKES || old.status == Status::Planned;
                covers(&new.value, &old.value)
                    && !(is_loose && old.value.len() > new.value.len() + 2)
            };
    }
    if old.attribute != new.attribute {
        return false;
    }
    let is_single = matches!(old.attribute, Attribute::One(_));
    match (old.status, new.status) {
        (Status::Holds | Status::Presumed, Status::Holds) => {
            is_single && !agree(&old.value, &new.value)
        }
        (Status::Holds | Status::Presumed | Status::Planned, Status::Ended) => {
            let is_case = covers(&new.value, &old.value)
                || !old.value.is_empty() && covers(&old.value, &new.value);
            is_case || is_single && new.value.is_empty()
        }
        // "I don't like smooth jazz" leaves "I like jazz" standing.
        (Status::Holds | Status::Presumed, Status::Denied) => {
            (is_single || !new.value.is_empty()) && covers(&new.value, &old.value)
        }
        (Status::Denied | Status::Ended, Status::Holds) => {
            (is_single || !old.value.is_empty()) && covers(&old.value, &new.value)
        }
        _ => false,
    }
}

/// How alike the facts must be, if the later takes something up in place of something unnamed.
fn displacement(earlier: &Parse, later: &Parse) -> Option<f32> {
    let (old, said) = (earlier.claims.first()?, later.claims.first()?);
    let is_taste = |claim: &Claim| claim.attribute == Attribute::LIKES;
    let lasts_anyway =
        matches!(old.attribute, Attribute::ALLERGY | Attribute::IS | Attribute::HOME);
    let is_open = is_true(old)
        && !lasts_anyway
        && is_taste(old) == is_taste(said)
        && old.value.len() <= MOST_EXTRA_TERMS + 1
        && !earlier.terms.is_within(&later.terms)
        && !later.terms.is_within(&earlier.terms);
    let mut changes = later
        .claims
        .iter()
        .filter(|new| is_open && new.status == Status::Holds && old.owner.matches(&new.owner));
    changes.find_map(|new| match new.attribute {
        Attribute::SWITCHED if !new.value.is_within(&earlier.terms) => Some(SAME_KIND),
        Attribute::NOW_DOES if new.value.is_within(&old.value) => Some(SAME_HABIT),
        _ => None,
    })
}

/// How alike the facts must be, if the later revises a kind of detail that the earlier gives.
fn revision(earlier: &Parse, later: &Parse) -> Option<f32> {
    let (old, new) = (earlier.claims.first()?, later.claims.first()?);
    let is_single = |claim: &Claim| matches!(claim.attribute, Attribute::One(_));
    // Where grammar has read both in full, it has had the last word.
    let is_settled = match (old.owner.is_speaker(), new.owner.is_speaker()) {
        (false, false) if !old.owner.matches(&new.owner) => true,
        (old_is_speaker, new_is_speaker) => {
            old_is_speaker == new_is_speaker && is_single(old) && is_single(new)
        }
    };
    let revises = |new: &Claim| {
        let differs = |old: &Claim| is_like(old, new) && !agree(&old.value, &new.value);
        matches!(new.attribute, Attribute::Detail(_))
            && new.status == Status::Holds
            && earlier.claims.iter().any(differs)
    };
    let is_open = !is_settled
        && earlier.terms.len() <= 2 * MOST_EXTRA_TERMS
        && later.claims.iter().any(revises);
    let is_new = |&term: &Term| !earlier.terms.contains(term) && !later.specifics.contains(term);
    REVISION.get(later.terms.iter().filter(is_new).count()).copied().filter(|_| is_open)
}

/// Whether `old` is a case of `new`, and not a long remark that happens to have its words.
fn covers(new: &Terms, old: &Terms) -> bool {
    new.is_within(old) && old.len() <= new.len() + MOST_EXTRA_TERMS
}

fn agree(a: &Terms, b: &Terms) -> bool {
    a.is_within(b) || b.is_within(a)
}
