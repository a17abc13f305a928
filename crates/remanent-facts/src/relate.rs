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

pub(crate) fn relate(earlier: &Reading, later: &Reading) -> Relation {
    if earlier.wording == later.wording || repeats(&earlier.parse, &later.parse) {
        return Relation::Same;
    }
    let is_replaced = |old| later.parse.claims.iter().any(|new| replaces(old, new));
    if earlier.parse.claims.iter().any(is_replaced) {
        Relation::Replaces
    } else {
        Relation::Unrelated
    }
}

fn repeats(earlier: &Parse, later: &Parse) -> bool {
    let is_known = |new: &Claim| {
        earlier.claims.iter().any(|old| {
            old.owner.matches(&new.owner)
                && (old.attribute, old.status) == (new.attribute, new.status)
                && new.value.is_within(&old.value)
        })
    };
    !later.claims.is_empty()
        && later.claims.iter().all(is_known)
        && later.terms.is_within(&earlier.terms)
}

fn replaces(old: &Claim, new: &Claim) -> bool {
    if !old.owner.matches(&new.owner) {
        return false;
    }
    if new.attribute == Attribute::Any {
        return new.status == Status::Ended
            && matches!(old.status, Status::Holds | Status::Planned)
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
        (Status::Holds, Status::Holds) => is_single && !agree(&old.value, &new.value),
        (Status::Holds | Status::Planned, Status::Ended) => agree(&old.value, &new.value),
        // "I don't like smooth jazz" leaves "I like jazz" standing.
        (Status::Holds, Status::Denied) => new.value.is_within(&old.value),
        (Status::Denied | Status::Ended, Status::Holds) => old.value.is_within(&new.value),
        _ => false,
    }
}

fn agree(a: &Terms, b: &Terms) -> bool {
    a.is_within(b) || b.is_within(a)
}
