//! Hard constraints that override the judge, whatever its confidence.

use super::evidence::{Side, differ, status};
use crate::chinese::surface::Cue;
use crate::claim::{Attribute, Status};

/// Whether the later fact shows some sign of a change, to something that can change.
pub(super) fn may_replace(earlier: Side, later: Side) -> bool {
    let (old, new) = (earlier.surface, later.surface);
    let has = |cue| new.cues.has(cue);
    let is_outright = has(Cue::Stop) || has(Cue::Swap) || has(Cue::Shift);
    let has_sign = new.cues.changes() > 0
        || has(Cue::Fresh)
        || old.cues.is_negative() && !new.cues.is_negative()
        || has(Cue::Done);
    let is_of_another = has(Cue::ThirdParty) && new.people.shared(&old.people) == 0;
    // A past event stays true.
    let is_history = status(earlier, Status::Past) && old.cues.has(Cue::Done);
    let is_memory =
        has(Cue::Former) && !is_outright && (!has(Cue::Now) || status(later, Status::Past));
    let agrees = old.cues.has(Cue::Stop) && has(Cue::Stop);
    has_sign
        && !is_history
        && !is_memory
        && !agrees
        && !is_of_another
        && !differ(&old.contrasts, &new.contrasts)
        && (is_outright || !has(Cue::Addition))
}

/// Whether merging loses no number, date, name, person or negation.
pub(super) fn may_merge(earlier: Side, later: Side) -> bool {
    let (old, new) = (earlier.surface, later.surface);
    let is_known = |term| old.roots.contains(term) || old.names.contains(term);
    let firsts = earlier.parse.claims.first().zip(later.parse.claims.first());
    let is_plainly_other = firsts.is_some_and(|(old, new)| {
        let is_one = |kind| (old.attribute == kind) != (new.attribute == kind);
        let are_alike = old.owner.noun.is_some() == new.owner.noun.is_some();
        are_alike
            && !old.owner.is_speaker()
            && !new.owner.is_speaker()
            && !old.owner.matches(&new.owner)
            || is_one(Attribute::ALLERGY) && is_one(Attribute::LIKES)
    });
    // An activity at a place does not repeat a job or enrolment there, even if they share names.
    let is_other_role = firsts.is_some_and(|(post, doing)| {
        matches!(post.attribute, Attribute::JOB | Attribute::EMPLOYER | Attribute::SCHOOL)
            && matches!(doing.attribute, Attribute::Many(_))
            && new.names.shared(&old.names) > 0
            && !new.words.is_within(&old.words)
    });
    (new.numbers.is_empty() || new.numbers == old.numbers)
        && new.dates.is_within(&old.dates)
        && new.names.iter().all(is_known)
        && new.people.is_within(&old.people)
        && old.cues.is_negative() == new.cues.is_negative()
        && !is_plainly_other
        && !is_other_role
        // A one-off event does not repeat a preference or a habit.
        && old.cues.has(Cue::Brief) == new.cues.has(Cue::Brief)
        && (old.theme.len() < 3 || new.theme.len() < 3 || !differ(&old.theme, &new.theme))
        && !(new.cues.has(Cue::Stop) && !old.cues.has(Cue::Stop) && !old.cues.is_negative())
        && status(earlier, Status::Planned) == status(later, Status::Planned)
}
