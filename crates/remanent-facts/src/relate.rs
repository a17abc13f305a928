//! How a later fact bears on an earlier one.

use crate::Reading;
use crate::claim::{Attribute, Claim, Status, Terms};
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
    } else if contradicts(old, new) || (may_displace(old, new) && is_alike(SAME_KIND)) {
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
            && claim.attribute != Attribute::SWITCHED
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
        && old.owner.is_speaker() | new.owner.is_speaker() | old.owner.matches(&new.owner)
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
    if !old.owner.matches(&new.owner) {
        return false;
    }
    if new.attribute == Attribute::Any {
        return new.status == Status::Ended
            && (is_true(old) || old.status == Status::Planned)
            && if new.value.is_empty() {
                !new.owner.is_speaker() && old.attribute != Attribute::NAME
            } else {
                new.value.is_within(&old.value)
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
            agree(&old.value, &new.value)
        }
        // "I don't like smooth jazz" leaves "I like jazz" standing.
        (Status::Holds | Status::Presumed, Status::Denied) => {
            (is_single || !new.value.is_empty()) && new.value.is_within(&old.value)
        }
        (Status::Denied | Status::Ended, Status::Holds) => {
            (is_single || !old.value.is_empty()) && old.value.is_within(&new.value)
        }
        _ => false,
    }
}

/// Whether the later fact takes something up in place of what may be the earlier one's value.
fn may_displace(earlier: &Parse, later: &Parse) -> bool {
    let (Some(old), Some(said)) = (earlier.claims.first(), later.claims.first()) else {
        return false;
    };
    let is_taste = |claim: &Claim| claim.attribute == Attribute::LIKES;
    let lasts_anyway =
        matches!(old.attribute, Attribute::ALLERGY | Attribute::IS | Attribute::HOME);
    later.claims.iter().any(|new| {
        (new.attribute, new.status) == (Attribute::SWITCHED, Status::Holds)
            && is_true(old)
            && old.owner.matches(&new.owner)
            && !lasts_anyway
            && is_taste(old) == is_taste(said)
            && !new.value.is_within(&earlier.terms)
            && !earlier.terms.is_within(&later.terms)
    })
}

fn agree(a: &Terms, b: &Terms) -> bool {
    a.is_within(b) || b.is_within(a)
}
