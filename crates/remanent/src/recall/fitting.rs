//! What the tool that fits the ranker's weights needs to see.

use remanent_search::{Closeness, Signal};
use serde_json::{Value, json};

use super::{Query, deep};
use crate::{Memory, Result};

impl Memory {
    /// Every candidate for a query with its raw signals and, if deep, the cross-encoder's score.
    #[doc(hidden)]
    pub fn signals(&self, query: &Query) -> Result<Value> {
        let found = self.search(query, None)?;
        let reranked = if query.deep {
            deep::score(&self.engine, self.engine.reranker()?, query, &found)?
        } else {
            Vec::new()
        };
        let candidates = found.candidates.iter().enumerate().map(|(place, candidate)| {
            json!({
                "id": candidate.message.id,
                "signals": candidate.ranked.signals[..],
                "closeness": candidate.ranked.closeness.values,
                "reranker": reranked.get(place),
            })
        });
        Ok(json!({
            "signal_names": Signal::ALL.map(Signal::name)[..],
            "closeness_names": Closeness::NAMES,
            "setting": found.setting.mix(),
            "candidates": candidates.collect::<Vec<_>>(),
        }))
    }
}
