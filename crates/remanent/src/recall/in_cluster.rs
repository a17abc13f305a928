//! Recall on Elasticsearch or OpenSearch.

use remanent_search::cluster::ClusterSearcher;
use remanent_store::Store;

use super::Recall;
use super::search::{Found, Request};
use crate::index::{FactSource, Labeller, OpenIndex, StoredSource, vector_notice};
use crate::inference::Model;
use crate::model::{Notice, Result};

pub(super) fn search(request: &Request<'_>, open: &OpenIndex) -> Result<Found> {
    let (Recall { db, models, indexes, .. }, user) = (request.recall, &request.user);
    let (model, head) = (indexes.query_model(models), db.head(user)?);
    let mut cached = indexes.cached(user, head);
    if !cached.messages.read().index.is_empty() {
        // The built-in index was loaded as a fallback during an outage.
        indexes.evict(user);
        cached = indexes.cached(user, head);
    }
    let snapshot =
        indexes.sync_cluster(open, user, &cached, models, model.clone().and_then(Result::ok))?;
    let space = open.space(user, snapshot.cursor.0.epoch);
    let labeller = Labeller::Keyed(&space.digests);
    let stored = StoredSource { db, user, model: snapshot.model, labeller };

    let vector_notice = |model: &Model| -> Option<Notice> {
        let (fingerprint, messages) = (model.fingerprint(), &snapshot.messages);
        let embedded = messages.embedded(fingerprint) + snapshot.recent.len();
        let foreign = messages.embedded_by_other_models(fingerprint);
        vector_notice(model, foreign, messages.len().saturating_sub(embedded))
    };
    let is_empty = snapshot.messages.is_empty() && snapshot.facts.is_empty();
    let messages = ClusterSearcher {
        space: &space,
        stats: &snapshot.messages,
        source: &stored,
        model: snapshot.model,
        recent: &snapshot.recent,
    };
    let (search, notices) = request.prepare(&messages, labeller, is_empty, model, vector_notice)?;
    let ranked = request.messages(&messages, &search, labeller)?;
    let cache = cached.facts.read();
    let source = FactSource::new(stored, &cache);
    let facts =
        ClusterSearcher { stats: &snapshot.facts, source: &source, recent: &[], ..messages };
    request.finish(&cached, &cache, (&facts, labeller), search, ranked, notices)
}
