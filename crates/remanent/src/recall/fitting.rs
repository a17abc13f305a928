//! Exposes raw signals to the tool that fits the ranker's weights.

use remanent_search::{RelevanceFeatures, Signal};
use serde_json::{Value, json};

use super::{Query, Recall, deep};
use crate::model::Result;

impl Recall<'_> {
    /// Every candidate for a query with its raw signals or, if deep, those that the cross-encoder reads.
    pub(crate) fn signals(&self, query: &Query) -> Result<Value> {
        let query = &self.sanitised(query.clone())?;
        let mut found = self.search(query, None, 0)?;
        if query.deep {
            found.candidates.truncate(deep::CANDIDATES);
            deep::measure(self, self.models.reranker()?, query, &mut found)?;
        }
        let candidates = found.candidates.iter().map(|candidate| {
            json!({
                "id": candidate.message.id,
                "signals": candidate.ranked.signals[..],
                "closeness": candidate.ranked.relevance_features.values,
            })
        });
        Ok(json!({
            "signal_names": Signal::ALL.map(Signal::name)[..],
            "closeness_names": RelevanceFeatures::NAMES,
            "setting": found.profile.mix(),
            "candidates": candidates.collect::<Vec<_>>(),
        }))
    }
}
