//! The first of two judges. From the reader's labels and the facts' words, it proposes a repeat or a
//! change, which the pair classifier must then confirm.

use super::claims::contradicts;
use crate::english::{has_ending, is_negated, numbered_subject};
use crate::{Kind, ParsedFact, Relation, Slot};

/// The least similarity of subjects at which a fact that announces a change may be about another.
pub(crate) const SAME_SUBJECT: f32 = 0.45;
/// The same, for a fact that only gives another value, or repeats in other words.
const SAME_STATEMENT: f32 = 0.65;
const MIN_SAME: f32 = 0.7;

/// The log-odds that the classifier must give a change, by the first judge's evidence for it.
const WITH_CONTRADICTION: f32 = -0.75;
const WITH_ATTRIBUTE: f32 = 0.4;
const WITH_ANNOUNCEMENT: f32 = 0.4;
const WITH_SIMILARITY: f32 = 1.8;
const WITHOUT_SHARED_TERM: f32 = 0.8;
/// The more facts a new one might be about, the less likely each is. These are added to the least
/// log-odds of a change, and the least similarity of a repeat, for each factor of e.
const CHANGE_PRIOR: f32 = 1.6;
const ATTRIBUTE_PRIOR: f32 = 0.4;
const IMPLIED_PRIOR: f32 = 1.6;
const REPEAT_PRIOR: f32 = 0.04;

pub(super) struct Proposal {
    /// The higher, the sooner the classifier sees it.
    pub rank: f32,
    min_change: Option<f32>,
    may_merge: bool,
}

impl Proposal {
    /// `None` if either fact has no labels, or nothing suggests a relation. The pair is one of so
    /// many `candidates`.
    pub fn new(earlier: &ParsedFact, later: &ParsedFact, candidates: usize) -> Option<Self> {
        let (old, new) = (earlier.labels.as_ref()?, later.labels.as_ref()?);
        let (similarity, rivals) = (old.similarity(new), (candidates as f32).ln());
        let shares_term = earlier.parse.terms.shared(&later.parse.terms) > 0;
        let is_contradicted = contradicts(&earlier.parse.claims, &later.parse, 1);
        let is_on_attribute = changes_attribute(earlier, later, similarity, shares_term);
        let is_withdrawn = new.is_retraction() && shares_term;
        // Most candidates end here, before their texts are split into words again.
        if similarity < SAME_SUBJECT && !(is_contradicted || is_on_attribute || is_withdrawn) {
            return None;
        }
        if let [Some(old), Some(new)] = [earlier, later].map(|it| numbered_subject(&it.text))
            && old != new
        {
            return None;
        }
        let is_denial_lifted = is_negated(&earlier.text) && !is_negated(&later.text);
        // What has happened stays true, and a plan or a memory changes nothing that holds now.
        let can_change = match (old.kind, new.kind) {
            _ if new.is_retraction() => true,
            (Kind::Event | Kind::Past, _) | (_, Kind::Past) => new.announces_change(),
            (Kind::Lasting, Kind::Plan | Kind::Temporary | Kind::Event) => new.announces_change(),
            _ => true,
        };
        // The classifier is too sure of facts that are unclear, or on subjects that are not close.
        let unclear = (f32::from(100 - old.clarity.min(new.clarity).min(100)) / 10.0).min(2.0);
        let doubt = unclear + 6.0 * (0.8 - similarity);
        let implied = f32::from(!says_what_differs(earlier, later)) * IMPLIED_PRIOR * rivals;
        let unanchored =
            doubt + implied + CHANGE_PRIOR * rivals + f32::from(!shares_term) * WITHOUT_SHARED_TERM;
        let min_change = if !can_change || old.is_retraction() {
            None
        } else if is_contradicted || is_withdrawn {
            Some(WITH_CONTRADICTION)
        } else if is_restated(earlier, later) {
            None
        } else if is_on_attribute {
            Some(WITH_ATTRIBUTE + unclear + implied + ATTRIBUTE_PRIOR * rivals)
        } else if new.announces_change() || is_denial_lifted && similarity >= SAME_STATEMENT {
            (similarity >= SAME_SUBJECT).then_some(WITH_ANNOUNCEMENT + unanchored)
        } else {
            (similarity >= SAME_STATEMENT).then_some(WITH_SIMILARITY + unanchored)
        };
        // A merge keeps only the earlier wording, so the later must have no name, number or
        // attribute to lose. Any two instructions look alike.
        let may_merge = similarity >= SAME_STATEMENT + REPEAT_PRIOR * rivals
            && later.parse.specifics.is_within(&earlier.parse.terms)
            && later.values().all(|(slot, _)| earlier.values().any(|(known, _)| known == slot))
            && (shares_term || !later.is_instruction())
            && old.kind == new.kind
            && !new.is_retraction()
            && !old.is_retraction();
        let rank = similarity + f32::from(is_contradicted || is_on_attribute);
        (min_change.is_some() || may_merge || is_contradicted).then_some(Self {
            rank,
            min_change,
            may_merge,
        })
    }

    pub fn decide(&self, [both, same, change]: [f32; 3]) -> Relation {
        if self.min_change.is_some_and(|least| (change / (both + same)).ln() >= least) {
            Relation::Replaces
        } else if self.may_merge && same >= MIN_SAME {
            Relation::Same
        } else {
            Relation::Unrelated
        }
    }
}

/// Whether the later fact bears on an attribute that the earlier one gives: with another value of one
/// that has one at a time, by naming the value, or by announcing a change on a very close subject.
fn changes_attribute(
    earlier: &ParsedFact,
    later: &ParsedFact,
    similarity: f32,
    shares_term: bool,
) -> bool {
    earlier.values().any(|(slot, old)| {
        let mut given = later.values().filter(|(other, _)| *other == slot).peekable();
        if given.peek().is_some() && slot.is_single() {
            return given.all(|(_, new)| !old.eq_ignore_ascii_case(new));
        }
        later.announces_change()
            && earlier.topic() == later.topic()
            && similarity >= SAME_STATEMENT - f32::from(shares_term) * 0.1
            && (slot.is_single() || shares_term)
    })
}

/// Whether the later fact has no word of its own, or denies again what the earlier one does.
fn is_restated(earlier: &ParsedFact, later: &ParsedFact) -> bool {
    let (old, new) = (&earlier.parse.terms, &later.parse.terms);
    match (is_negated(&earlier.text), is_negated(&later.text)) {
        (false, false) => new.is_within(old) && !later.announces_change(),
        (true, true) => new.is_within(old) || old.is_within(new),
        _ => false,
    }
}

/// Whether the words themselves show a difference: another value, name or number, a negation, or an
/// ending. The networks share their mistakes, so without this they are hardly two judges.
fn says_what_differs(earlier: &ParsedFact, later: &ParsedFact) -> bool {
    let (old, new) = (&earlier.parse, &later.parse);
    let has_other = |(slot, old): (Slot, &str)| {
        later.values().any(|(own, new)| own == slot && !new.eq_ignore_ascii_case(old))
    };
    earlier.values().any(has_other)
        || !old.specifics.is_within(&new.terms) && !new.specifics.is_within(&old.terms)
        || is_negated(&earlier.text) != is_negated(&later.text)
        || has_ending(&later.text)
}
