//! When a short message is better kept whole than clause by clause.

mod weights;
mod wording;

use crate::Statement;
use crate::language::{self, Draft};
use crate::sketch::{Cue, Sketch};

/// Below these odds, not even a model is asked.
const HOPELESS: f32 = -1.0;
/// Most short messages that grammar finds nothing in say nothing that lasts.
const DOUBT: f32 = 1.0;
/// Words add up, so without a limit any long sentence about oneself would pass.
const MOST_BY_WORDING: f32 = 2.0;
/// The odds of a gist that holds a clause which is already known to last.
const CERTAIN: f32 = 6.0;

/// The gist of a message, if it may say more than the statements `found` in its clauses.
pub(crate) fn wanted(message: &str, found: &[Statement]) -> Option<Draft> {
    match found {
        [] => {
            let mut gist = language::gist(message)?;
            gist.odds += wording::odds(&gist.text).min(MOST_BY_WORDING) - DOUBT;
            (gist.odds > HOPELESS).then_some(gist)
        }
        [only] => {
            let gist = language::gist(message)?;
            let before = message.get(gist.span.start..only.span.start)?;
            let after = message.get(only.span.end.min(gist.span.end)..gist.span.end)?;
            let (kept, rest) =
                (language::sketch(&only.text)?, language::sketch(&format!("{before} {after}"))?);
            (only.span.start < gist.span.end && belong_together(&kept, &rest))
                .then_some(Draft { odds: CERTAIN, ..gist })
        }
        [first, second] => {
            let gist = language::gist(message)?;
            let is_within =
                gist.span.start <= first.span.start && second.span.end <= gist.span.end + 3;
            let (first, second) = (language::sketch(&first.text)?, language::sketch(&second.text)?);
            (is_within && is_one_change(&first, &second)).then_some(Draft { odds: CERTAIN, ..gist })
        }
        _ => None,
    }
}

/// Whether one part announces a change, and the other says of what or to what.
fn belong_together(kept: &Sketch, rest: &Sketch) -> bool {
    let is_particular = rest.fields != 0 || !rest.numbers.is_empty() || !rest.names.is_empty();
    let is_change = [Cue::Now, Cue::Henceforth, Cue::Swap, Cue::Stop, Cue::Shift]
        .iter()
        .any(|&cue| rest.cues.has(cue));
    let is_about = !rest.words.is_empty() || !rest.numbers.is_empty();
    is_about && (is_change || kept.cues.changes() > 0 && is_particular)
}

/// Whether the first says what is over, and the second what has come in its place.
fn is_one_change(first: &Sketch, second: &Sketch) -> bool {
    let has_any = |sketch: &Sketch, cues: &[Cue]| cues.iter().any(|&cue| sketch.cues.has(cue));
    let are_apart = first.fields != 0 && second.fields != 0 && first.fields & second.fields == 0;
    has_any(first, &[Cue::Stop, Cue::Swap])
        && has_any(second, &[Cue::Now, Cue::Henceforth, Cue::Swap])
        && !are_apart
}
