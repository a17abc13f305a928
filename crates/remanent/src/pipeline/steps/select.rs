//! Selects the facts that a step works on.

use jiff::civil::Date;

use crate::model::Result;
use crate::pipeline::Attempt;
use crate::storage::{FactKey, StoredFact};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Selection<'a> {
    /// Last said on one of these days. They are the messages' own days, so that an import of old
    /// chat is treated as it would have been then.
    SaidOn(&'a [Date]),
    /// Not yet checked for new headings.
    NotReflected,
    /// Not yet merged into the profile.
    NotUpdated,
    Insights,
}

impl Attempt<'_> {
    /// Up to `most` current facts: the oldest of those that wait for a step, and else the newest.
    pub fn select(
        &self,
        selection: Selection<'_>,
        most: usize,
        in_scope: impl Fn(&StoredFact) -> bool,
    ) -> Result<Vec<FactKey>> {
        if most == 0 {
            return Ok(Vec::new());
        }
        let tx = self.transaction()?;
        let mut facts = tx.select(|fact| {
            fact.is_insight() == (selection == Selection::Insights)
                && fact.holds_at(tx.as_of())
                && self.covers(fact)
                && in_scope(fact)
                && match selection {
                    Selection::SaidOn(days) => days.contains(&fact.last_said().date()),
                    Selection::NotReflected => !fact.reflected,
                    Selection::NotUpdated => !fact.updated,
                    Selection::Insights => true,
                }
        });
        match selection {
            Selection::NotReflected | Selection::NotUpdated => {
                self.state.lock().has_more |= facts.len() > most
            }
            Selection::SaidOn(_) | Selection::Insights => facts.reverse(),
        }
        Ok(facts.iter().take(most).map(|&(key, _)| key).collect())
    }
}
