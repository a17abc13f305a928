//! Decides when a short message is kept whole, as one fact, instead of clause by clause.

mod candidate;
mod ngrams;
mod weights;

use super::candidates::CandidateClause;
use super::surface::{Cue, SurfaceFeatures, surface_features};
use crate::Statement;

/// Most short messages in which the grammar finds no clause hold no lasting fact.
const PRIOR_PENALTY: f32 = 1.0;
/// N-gram weights add up, so without a cap any long sentence about oneself would pass.
const MAX_NGRAM_ODDS: f32 = 2.0;

/// Returns the whole message, if it says more than the statements `found` in it.
pub(super) fn whole(message: &str, found: &[Statement]) -> Option<CandidateClause> {
    match found {
        [] => {
            let mut whole = candidate::whole_message(message)?;
            whole.odds += ngrams::odds(&whole.text).min(MAX_NGRAM_ODDS) - PRIOR_PENALTY;
            (whole.odds > 0.0).then_some(whole)
        }
        [only] => {
            let whole = candidate::whole_message(message)?;
            let before = message.get(whole.span.start..only.span.start)?;
            let after = message.get(only.span.end.min(whole.span.end)..whole.span.end)?;
            let (kept, rest) =
                (surface_features(&only.text)?, surface_features(&format!("{before} {after}"))?);
            (only.span.start < whole.span.end && belong_together(&kept, &rest)).then_some(whole)
        }
        [first, second] => {
            let whole = candidate::whole_message(message)?;
            let is_within =
                whole.span.start <= first.span.start && second.span.end <= whole.span.end + 3;
            let (first, second) = (surface_features(&first.text)?, surface_features(&second.text)?);
            (is_within && is_one_change(&first, &second)).then_some(whole)
        }
        _ => None,
    }
}

/// Whether one part announces a change, and the other gives its subject or its new value.
fn belong_together(kept: &SurfaceFeatures, rest: &SurfaceFeatures) -> bool {
    let is_particular = rest.fields != 0 || !rest.numbers.is_empty() || !rest.names.is_empty();
    let is_change =
        rest.cues.has_any(&[Cue::Now, Cue::Henceforth, Cue::Swap, Cue::Stop, Cue::Shift]);
    let is_about = !rest.words.is_empty() || !rest.numbers.is_empty();
    is_about && (is_change || kept.cues.changes() > 0 && is_particular)
}

/// Whether the first says what has ended, and the second what replaces it.
fn is_one_change(first: &SurfaceFeatures, second: &SurfaceFeatures) -> bool {
    let are_apart = first.fields != 0 && second.fields != 0 && first.fields & second.fields == 0;
    first.cues.has_any(&[Cue::Stop, Cue::Swap])
        && second.cues.has_any(&[Cue::Now, Cue::Henceforth, Cue::Swap])
        && !are_apart
}
