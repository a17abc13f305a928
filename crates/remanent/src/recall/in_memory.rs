//! Recall on the built-in index.

use parking_lot::RwLock;
use remanent_search::{Query, Ranking, Searcher};
use remanent_store::Head;

use super::Recall;
use super::search::{Found, Request};
use crate::index::{Labeller, MessageIndex};
use crate::inference::Model;
use crate::model::{Notice, Result};

/// Takes the lock for each call, so that nobody waits while the query is embedded.
struct Messages<'a>(&'a RwLock<MessageIndex>);

impl Searcher for Messages<'_> {
    fn text_to_embed(&self, query: &str) -> String {
        self.0.read().index.text_to_embed(query)
    }

    fn search(&self, query: &Query<'_>) -> remanent_search::Result<Ranking> {
        Ok(self.0.read().index.search(query))
    }
}

pub(super) fn search(request: &Request<'_>, head: Head) -> Result<Found> {
    let Recall { models, indexes, .. } = request.recall;
    let cached = indexes.cached(&request.user, head);
    let model = indexes.sync(models, &request.user, head, &cached)?;
    let is_empty = cached.messages.read().index.is_empty();
    let is_empty = is_empty && cached.facts.read().index.is_empty();
    let (messages, labeller) = (Messages(&cached.messages), Labeller::Local);
    let vector_notice = |model: &Model| cached.messages.read().vector_notice(model);
    let (search, mut notices) =
        request.prepare(&messages, labeller, is_empty, model, vector_notice)?;
    notices.extend(Notice::damaged(cached.messages.read().damaged.len()));
    let ranked = request.messages(&messages, &search, labeller)?;
    let cache = cached.facts.read();
    request.finish(&cached, &cache, (&cache.index, labeller), search, ranked, notices)
}
