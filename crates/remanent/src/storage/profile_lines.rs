//! How an insight quotes facts, and for how long.

use jiff::ToSpan;
use remanent_facts::{Kind, Slot};

use super::StoredFact;
use crate::model::{AsOf, FactKind, Time};

/// How many days a plan with no date, and a temporary state, stay in the profile.
const PLAN_DAYS: i64 = 90;
const TEMPORARY_DAYS: i64 = 21;

/// The attribute that an insight gives, if its heading is not a topic's.
pub(crate) fn slot_named(heading: &str) -> Option<Slot> {
    Slot::ALL.into_iter().find(|slot| slot.name() == heading)
}

/// What an insight says under its heading: an attribute's values, or else its facts in full.
pub(crate) fn profile_line<'a>(
    heading: &str,
    facts: impl Iterator<Item = &'a StoredFact>,
) -> String {
    let Some(slot) = slot_named(heading) else {
        return Vec::from_iter(facts.map(StoredFact::as_sentence)).join(" ");
    };
    let mut values: Vec<String> = Vec::new();
    for parsed in facts.map(StoredFact::parsed) {
        for (_, value) in parsed.values().filter(|(own, _)| *own == slot) {
            // "metformin 500mg" makes "metformin" needless.
            let has = |longer: &str, shorter: &str| {
                format!(" {longer} ")
                    .to_lowercase()
                    .contains(&format!(" {shorter} ").to_lowercase())
            };
            if !values.iter().any(|known| has(known, value)) {
                values.retain(|known| !has(value, known));
                values.push(value.into());
            }
        }
    }
    values.join(", ")
}

impl StoredFact {
    /// Whether it is a plan whose time has passed, or a temporary state that was last said long ago.
    /// It is still listed as it was said, with its date.
    pub fn has_lapsed(&self, kind: Kind, at: AsOf) -> bool {
        let days = match kind {
            _ if self.kind == FactKind::Manual => return false,
            Kind::Plan => PLAN_DAYS,
            Kind::Temporary => TEMPORARY_DAYS,
            Kind::Lasting | Kind::Event | Kind::Past => return false,
        };
        let said = self.last_said();
        let named = self.dates.iter().map(|dates| dates.to.0).filter(|&to| to >= said.date()).max();
        let end = named.unwrap_or_else(|| said.date().saturating_add(days.days()));
        let micros = end.duration_since(said.date()).as_micros() as i64 + 86_400_000_000;
        Time::from_unix_micros(said.unix_micros() + micros, 0).is_some_and(|end| at.has_passed(end))
    }

    /// The text with a full stop.
    fn as_sentence(&self) -> String {
        let text = &self.text;
        match text.chars().next_back() {
            Some(last) if remanent_text::is_unspaced(last) => format!("{text}。"),
            Some(last) if last.is_alphanumeric() => format!("{text}."),
            _ => text.clone(),
        }
    }
}
