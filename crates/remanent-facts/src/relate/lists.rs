//! A fact that lists several items stays current as long as one of them is true.

use super::claims::{agree, contradicts, is_single, replaces, same_attribute};
use crate::ParsedFact;
use crate::claim::{Claim, Status, Terms};

/// Whether superseding `earlier` with `later` would lose something that is still true.
pub fn leaves_items_unchanged(earlier: &ParsedFact, later: &ParsedFact) -> bool {
    let (old, new) = (&earlier.parse, &later.parse);
    let terms_per_word = earlier.terms_per_word();
    let is_said_again = |old: &Claim| {
        let repeats = |new: &Claim| new.status == old.status && agree(&old.value, &new.value);
        new.claims.iter().any(|new| same_attribute(old, new) && repeats(new))
    };
    let stands = |clause: &Vec<Claim>| {
        !contradicts(clause, new, terms_per_word) && !clause.first().is_some_and(is_said_again)
    };
    if old.list.clauses.iter().any(stands) {
        return true;
    }

    let is_named = |value: &&Terms| {
        let has = |term| new.claims.iter().any(|claim| claim.value.contains(term));
        value.iter().any(|term| new.terms.contains(term) || has(term))
    };
    // A new employer replaces all of "Hart and Finch", although that looks like a list.
    let has_new_value = |old: &Claim| {
        let takes_over =
            |new: &Claim| new.status == Status::Holds && replaces(old, new, terms_per_word);
        is_single(old) && new.claims.iter().any(takes_over)
    };
    let named = old.list.values.iter().filter(is_named).count();
    (1..old.list.values.len()).contains(&named) && !old.claims.iter().any(has_new_value)
}
