//! The worker that fills sets of facts by filter alone.

use serde::Deserialize;

use super::{Instance, Step};
use crate::compat::memoryscope::run::{INSIGHTS, NOT_REFLECTED, NOT_UPDATED, TODAY};
use crate::compat::memoryscope::{Flow, Run};
use crate::model::Result;
use crate::storage::StoredFact;

/// Each count is how many current facts its set may hold. Zero leaves the set alone.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct LoadMemory {
    retrieve_today_top_k: usize,
    retrieve_not_reflected_top_k: usize,
    retrieve_not_updated_top_k: usize,
    retrieve_insight_top_k: usize,
}

impl Step for LoadMemory {
    fn run(&self, run: &Run<'_>, _: &Instance) -> Result<Flow> {
        // The messages' own days, so that an import of old chat is treated as it would have been then.
        let mut days: Vec<_> =
            run.state.lock().messages.iter().map(|it| it.1.time.date()).collect();
        days.dedup();
        if days.is_empty() {
            days.push(run.time()?.date());
        }
        let (in_scope, draft) = (run.scope()?, run.draft()?);
        let load = |set, most: usize, wanted: &dyn Fn(&StoredFact) -> bool| {
            if most == 0 {
                return;
            }
            let mut facts = draft.select(|fact| {
                fact.is_insight() == (set == INSIGHTS)
                    && fact.holds_at(draft.moment())
                    && in_scope(fact)
                    && wanted(fact)
            });
            if set == NOT_REFLECTED || set == NOT_UPDATED {
                run.state.lock().has_more |= facts.len() > most;
            } else {
                facts.reverse();
            }
            run.add_to(set, facts.iter().take(most).map(|&(key, _)| key));
        };
        load(TODAY, self.retrieve_today_top_k, &|fact| days.contains(&fact.last_said().date()));
        load(NOT_REFLECTED, self.retrieve_not_reflected_top_k, &|fact| !fact.reflected);
        load(NOT_UPDATED, self.retrieve_not_updated_top_k, &|fact| !fact.updated);
        load(INSIGHTS, self.retrieve_insight_top_k, &|_| true);
        Ok(Flow::Continue)
    }
}
