//! The judge's features: numbers that describe a pair of facts.

use crate::chinese::surface::{Cue, SurfaceFeatures};
use crate::claim::{Attribute, Claim, Status, Terms};
use crate::language::Parse;
use crate::relate::claims::{agree, is_single, is_true, same_attribute};

/// One fact of a pair.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub parse: &'a Parse,
    pub surface: &'a SurfaceFeatures,
}

/// Named features, each from about 0 to 1.
pub(super) type Features<const N: usize> = [(&'static str, f32); N];

pub(super) const STANCE: usize = 51;
pub(super) const OVERLAP: usize = 36;

fn flag(is_so: bool) -> f32 {
    f32::from(is_so)
}

pub(super) fn intersect(a: &Terms, b: &Terms) -> bool {
    a.shared(b) > 0
}

/// Whether each has something that the other lacks.
pub(super) fn differ(a: &Terms, b: &Terms) -> bool {
    !agree(a, b)
}

/// The share of `part` that is in `whole`.
fn share(part: &Terms, whole: &Terms) -> f32 {
    part.shared(whole) as f32 / part.len().max(1) as f32
}

/// The share of `part` that is not in `whole`.
fn share_missing(part: &Terms, whole: &Terms) -> f32 {
    flag(!part.is_empty()) - share(part, whole)
}

pub(super) fn status(side: Side, status: Status) -> bool {
    side.parse.claims.first().is_some_and(|claim| claim.status == status)
}

fn any_claims(earlier: Side, later: Side, fit: impl Fn(&Claim, &Claim) -> bool) -> bool {
    let mut said = earlier.parse.claims.iter();
    said.any(|old| later.parse.claims.iter().any(|new| fit(old, new)))
}

/// Features of how the later fact is phrased: as a change, an addition, a recollection or a repeat.
pub(super) fn stance(earlier: Side, later: Side) -> Features<STANCE> {
    let (old, new) = (earlier.surface, later.surface);
    let cue = |cue| flag(new.cues.has(cue));
    let has_claim = |fits: fn(&Claim) -> bool| flag(later.parse.claims.iter().any(fits));
    let is_change = new.cues.changes() > 0;
    let (stops, swaps) =
        (new.cues.has(Cue::Stop), new.cues.has(Cue::Swap) || new.cues.has(Cue::Shift));
    let is_mild = !stops && !swaps;
    let is_value_named = share(&old.tail, &new.roots) > 0.5;
    let has_other_theme = share_missing(&new.theme, &old.roots) > 0.4 && !old.theme.is_empty();
    let is_about_someone = new.cues.has(Cue::ThirdParty) || intersect(&new.names, &old.names);
    let is_owner_or_lost = |root| new.head.contains(root) || !new.roots.contains(root);
    let (has_other_numbers, has_other_dates) =
        (differ(&old.numbers, &new.numbers), differ(&old.dates, &new.dates));
    let shares_no_field = old.fields & new.fields == 0;
    let gives_name = earlier.parse.claims.iter().any(|it| it.attribute == Attribute::NAME);
    let firsts = earlier.parse.claims.first().zip(later.parse.claims.first());
    let is_flipped = old.cues.is_negative() != new.cues.is_negative();
    [
        ("now", cue(Cue::Now)),
        ("henceforth", cue(Cue::Henceforth)),
        ("swap", cue(Cue::Swap)),
        ("stop", cue(Cue::Stop)),
        ("shift", cue(Cue::Shift)),
        ("outcome", cue(Cue::Outcome)),
        ("fresh", cue(Cue::Fresh)),
        ("correction", cue(Cue::Correction)),
        ("addition", cue(Cue::Addition)),
        ("former", cue(Cue::Former)),
        ("plan", cue(Cue::Plan)),
        ("brief", cue(Cue::Brief)),
        ("still", cue(Cue::Still)),
        ("habit", cue(Cue::Habit)),
        ("done", cue(Cue::Done)),
        ("any change", flag(is_change)),
        ("several changes", flag(new.cues.changes() > 1)),
        ("claims an end", has_claim(|claim| claim.status == Status::Ended)),
        ("is past", flag(status(later, Status::Past))),
        ("is planned", flag(status(later, Status::Planned))),
        // A past event stays true, whereas something that "still" holds is expected to end.
        ("earlier is past", flag(status(earlier, Status::Past) || old.cues.has(Cue::Former))),
        ("earlier is a change", flag(old.cues.changes() > 0)),
        ("earlier is negative", flag(old.cues.is_negative())),
        ("earlier is for now", flag(old.cues.has(Cue::Still) || old.cues.has(Cue::Now))),
        ("both are tastes", flag(old.cues.has(Cue::Liking) && new.cues.has(Cue::Liking))),
        ("both are negative", flag(old.cues.is_negative() && new.cues.is_negative())),
        (
            "has what it lacked",
            flag(old.cues.is_negative() && is_flipped && intersect(&old.roots, &new.roots)),
        ),
        ("only stops", flag(stops && !swaps)),
        ("stops the value", flag(stops && is_value_named)),
        (
            "stops another thing",
            flag(stops && !swaps && !is_value_named) * share_missing(&new.object, &old.roots),
        ),
        (
            "stops another value",
            flag(stops && !is_value_named && intersect(&old.words, &new.words)),
        ),
        ("swaps another thing", flag(swaps && has_other_theme)),
        ("swaps a number", flag(is_change && (has_other_numbers || has_other_dates))),
        ("is mildly new", flag(is_change && is_mild)),
        ("mildly adds", flag(is_mild && !is_flipped && is_value_named)),
        (
            "tells more of a name",
            flag(intersect(&old.names, &new.theme) || intersect(&old.tail, &new.head)),
        ),
        (
            "shares only who",
            flag(is_about_someone && shares_no_field && old.roots.iter().all(is_owner_or_lost)),
        ),
        ("earlier names", flag(gives_name && shares_no_field)),
        ("third party", cue(Cue::ThirdParty)),
        ("polarity flips", flag(is_flipped)),
        ("other numbers", flag(has_other_numbers)),
        ("other dates", flag(has_other_dates)),
        ("other names", flag(differ(&old.names, &new.names))),
        ("same numbers", flag(!new.numbers.is_empty() && new.numbers == old.numbers)),
        ("same names", flag(!new.names.is_empty() && new.names == old.names)),
        ("new person", flag(!new.people.is_within(&old.people))),
        ("lost person", flag(!old.people.is_within(&new.people))),
        ("new contrast", flag(!new.contrasts.is_within(&old.contrasts))),
        ("other contrast", flag(differ(&old.contrasts, &new.contrasts))),
        ("ends what was said", flag(intersect(&new.ended, &old.roots) && !old.cues.is_negative())),
        ("other owner", flag(firsts.is_some_and(|(old, new)| !old.owner.matches(&new.owner)))),
    ]
}

/// Features of whether the two facts are about the same thing.
pub(super) fn overlap(earlier: Side, later: Side) -> Features<OVERLAP> {
    let (old, new) = (earlier.surface, later.surface);
    let shared = old.words.shared(&new.words);
    let (kept, known) = (share(&old.roots, &new.roots), share(&new.roots, &old.roots));
    let (has_head, gives_head) =
        (intersect(&old.head, &new.roots), intersect(&new.head, &old.roots));
    let topics = earlier.parse.topic.zip(later.parse.topic);
    let claims = |fit: fn(&Claim, &Claim) -> bool| flag(any_claims(earlier, later, fit));
    [
        ("a shared word", flag(shared > 0)),
        ("shared words", shared.min(4) as f32 / 3.0),
        ("a shared root", flag(kept > 0.0)),
        ("roots kept", 2.0 * kept),
        ("roots known", 2.0 * known),
        ("words kept", share(&old.words, &new.words)),
        ("words known", share(&new.words, &old.words)),
        ("nothing new", flag(new.words.is_within(&old.words))),
        ("nothing lost", flag(old.words.is_within(&new.words))),
        ("new roots", ((1.0 - known) * new.size).min(4.0) / 2.0),
        ("head recurs", share(&old.head, &new.roots)),
        ("head is known", share(&new.head, &old.roots)),
        ("other heads", flag(!has_head && !gives_head)),
        ("tail recurs", share(&old.tail, &new.roots)),
        ("tail is known", share(&new.tail, &old.roots)),
        (
            "other tails",
            flag(!intersect(&old.tail, &new.roots) && !intersect(&new.tail, &old.roots)),
        ),
        ("head is ended", share(&old.head, &new.ended)),
        ("tail is ended", share(&old.tail, &new.ended)),
        ("object is known", share(&new.object, &old.roots)),
        ("object is new", share_missing(&new.object, &old.roots)),
        ("theme is known", share(&new.theme, &old.roots)),
        ("theme is new", share_missing(&new.theme, &old.roots)),
        ("theme is lost", share_missing(&old.theme, &new.roots)),
        (
            "other themes",
            share_missing(&new.theme, &old.roots).min(share_missing(&old.theme, &new.roots)).ceil(),
        ),
        ("a shared name", flag(intersect(&old.names, &new.names))),
        ("a shared person", flag(intersect(&old.people, &new.people))),
        ("a shared field", flag(old.fields & new.fields != 0)),
        ("other fields", flag(old.fields != 0 && new.fields != 0 && old.fields & new.fields == 0)),
        ("same topic", flag(topics.is_some_and(|(old, new)| old == new))),
        ("other topics", flag(topics.is_some_and(|(old, new)| old != new))),
        ("both count", flag(!old.numbers.is_empty() && !new.numbers.is_empty())),
        ("both date", flag(!old.dates.is_empty() && !new.dates.is_empty())),
        ("same attribute", claims(same_attribute)),
        ("same value", claims(|old, new| !old.value.is_empty() && old.value == new.value)),
        (
            "one of many",
            claims(|old, new| {
                same_attribute(old, new) && is_true(new) && differ(&old.value, &new.value)
            }),
        ),
        (
            "other attributes",
            flag((earlier.parse.claims.first().zip(later.parse.claims.first())).is_some_and(
                |(old, new)| is_single(old) && is_single(new) && old.attribute != new.attribute,
            )),
        ),
    ]
}
