//! The messages around a candidate, by who spoke them.
//!
//! Grouping by speaker instead of by distance treats a burst of short messages as one turn.

use crate::Index;
use crate::index::Slot;

pub(crate) const RADIUS: usize = 4;
/// How many earlier turns are searched for query terms that a message lacks.
pub(crate) const LOOK_BACK: usize = 16;
/// A neighbour's weight, by its position within a [`Side`].
const DECAY: [f32; RADIUS] = [1.0, 0.7, 0.49, 0.343];

/// Up to [`RADIUS`] messages on one side, nearest first.
#[derive(Default)]
pub(super) struct Side {
    slots: [Slot; RADIUS],
    len: usize,
}

pub(super) struct Neighbours {
    /// The nearest earlier turn of another speaker, which the message answers.
    pub prompt: Side,
    /// The nearest later turn of another speaker.
    pub reply: Side,
    /// What its own speaker said before it.
    pub own_before: Side,
    /// What its own speaker said after it.
    pub own_after: Side,
    /// The preceding messages, from any speaker.
    pub before: Side,
    /// The following messages, from any speaker.
    pub after: Side,
}

impl Neighbours {
    pub fn of(index: &Index, slot: Slot) -> Self {
        let entry = &index.entries[slot as usize];
        let (before, after) = index.conversations.around(
            entry.conversation,
            index.details[slot as usize].key,
            RADIUS,
        );
        let (before, after): (Side, Side) = (before.collect(), after.collect());
        let (earlier, later) = (before.slots().iter().copied(), after.slots().iter().copied());
        let own = |other: &Slot| index.entries[*other as usize].speaker == entry.speaker;
        Self {
            prompt: earlier.clone().skip_while(own).take_while(|other| !own(other)).collect(),
            reply: later.clone().skip_while(own).take_while(|other| !own(other)).collect(),
            own_before: earlier.filter(own).collect(),
            own_after: later.filter(own).collect(),
            before,
            after,
        }
    }

    /// The question that the message answers, if it follows one.
    pub fn question(&self, index: &Index) -> Option<Slot> {
        self.prompt
            .slots()
            .iter()
            .copied()
            .find(|&slot| index.details[slot as usize].question_share > 0.0)
    }
}

impl Side {
    pub fn slots(&self) -> &[Slot] {
        &self.slots[..self.len]
    }

    /// The highest score on this side, decayed by distance; 0 if it is empty.
    pub fn best(&self, score: impl Fn(Slot) -> f32) -> f32 {
        let decayed = self.slots().iter().zip(DECAY).map(|(&slot, decay)| score(slot) * decay);
        decayed.reduce(f32::max).unwrap_or(0.0)
    }
}

impl FromIterator<Slot> for Side {
    fn from_iter<I: IntoIterator<Item = Slot>>(slots: I) -> Self {
        let mut side = Self::default();
        for (place, slot) in side.slots.iter_mut().zip(slots) {
            *place = slot;
            side.len += 1;
        }
        side
    }
}
