//! Rules that relate two facts by their claims alone.

use crate::claim::{Attribute, Claim, Status, Terms};
use crate::language::Parse;

/// A value that has more extra words than this, compared with another, is about something else.
const MAX_EXTRA_TERMS: usize = 4;

pub(super) fn repeats(earlier: &Parse, later: &Parse) -> bool {
    let is_known = |new: &Claim| {
        earlier.claims.iter().any(|old| {
            same_attribute(old, new) && same_status(old, new) && new.value.is_within(&old.value)
        })
    };
    // Implied claims are skipped, since a paraphrase need not have the same ones.
    let is_said = |claim: &&Claim| !matches!(claim.status, Status::Presumed | Status::Ended);
    let [first, rest @ ..] = &later.claims[..] else { return false };
    later.terms.is_within(&earlier.terms)
        && is_known(first)
        && rest.iter().filter(is_said).all(is_known)
}

pub(super) fn contradicts(earlier: &[Claim], later: &Parse, terms_per_word: usize) -> bool {
    let is_repeated = |old: &Claim| {
        let repeats =
            |new: &Claim| same_attribute(old, new) && is_true(new) && agree(&old.value, &new.value);
        is_true(old) && later.claims.iter().any(repeats)
    };
    // "I moved to Cork" repeats "I live in Cork", so the move does not end that fact.
    let is_restatement =
        earlier.first().is_some_and(|first| is_single(first) && is_repeated(first));
    earlier.iter().enumerate().any(|(number, old)| {
        let is_only_implied = number > 0 && old.status == Status::Ended;
        let is_replaced = |new: &Claim| {
            replaces(old, new, terms_per_word) && !(is_restatement && new.value.is_empty())
        };
        !is_only_implied && later.claims.iter().any(is_replaced) && !is_repeated(old)
    })
}

pub(super) fn replaces(old: &Claim, new: &Claim, terms_per_word: usize) -> bool {
    // Whether `case` is an instance of `class`, and not a long remark that happens to have its
    // words.
    let covers = |class: &Terms, case: &Terms| {
        class.is_within(case) && case.len() <= class.len() + MAX_EXTRA_TERMS * terms_per_word
    };
    if !old.owner.matches(&new.owner) {
        return false;
    }
    if new.attribute == Attribute::Any {
        return new.status == Status::Ended
            && (is_true(old) || old.status == Status::Planned)
            && if new.value.is_empty() {
                !new.owner.is_speaker() && old.attribute != Attribute::NAME
            } else {
                // Giving a thing up says little about a preference or a plan that merely involves
                // it.
                let is_loose = old.attribute == Attribute::LIKES || old.status == Status::Planned;
                covers(&new.value, &old.value)
                    && !(is_loose && old.value.len() > new.value.len() + 2 * terms_per_word)
            };
    }
    if old.attribute != new.attribute {
        return false;
    }
    let is_single = is_single(old);
    match (old.status, new.status) {
        (Status::Holds | Status::Presumed, Status::Holds) => {
            is_single && !agree(&old.value, &new.value)
        }
        (Status::Holds | Status::Presumed | Status::Planned, Status::Ended) => {
            let is_case = covers(&new.value, &old.value)
                || !old.value.is_empty() && covers(&old.value, &new.value);
            is_case || is_single && new.value.is_empty()
        }
        // "I don't like smooth jazz" does not replace "I like jazz".
        (Status::Holds | Status::Presumed, Status::Denied) => {
            (is_single || !new.value.is_empty()) && covers(&new.value, &old.value)
        }
        (Status::Denied | Status::Ended, Status::Holds) => {
            (is_single || !old.value.is_empty()) && covers(&old.value, &new.value)
        }
        _ => false,
    }
}

pub(crate) fn agree(a: &Terms, b: &Terms) -> bool {
    a.is_within(b) || b.is_within(a)
}

pub(crate) fn is_true(claim: &Claim) -> bool {
    matches!(claim.status, Status::Holds | Status::Presumed)
}

/// Whether the claim's attribute has one value at a time.
pub(crate) fn is_single(claim: &Claim) -> bool {
    matches!(claim.attribute, Attribute::One(_))
}

fn same_status(old: &Claim, new: &Claim) -> bool {
    old.status == new.status || is_true(old) && is_true(new)
}

pub(crate) fn same_attribute(old: &Claim, new: &Claim) -> bool {
    old.attribute == new.attribute && old.owner.matches(&new.owner)
}
