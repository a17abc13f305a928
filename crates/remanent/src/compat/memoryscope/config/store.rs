//! The `memory_store` section, which sets the search engine and the tenant.

use super::Loader;
use super::models::Task;
use super::section::Section;
use crate::config::{Config, Distance, Fusion, SearchMode};
use crate::model::Result;

impl Loader {
    pub(super) fn store(&mut self, mut store: Section) -> Result<()> {
        let class =
            store.class("storage", &["llama_index_es_memory_store", "dummy_memory_store"])?;
        if class == Some("dummy_memory_store") {
            return Err(store.fault("class", "keeps nothing, which is not supported"));
        }
        self.models.refer(&mut store, Task::Embedding)?;
        store.set_some("hybrid_alpha", &mut self.config.search.hybrid_alpha)?;
        read_shared(&mut store, "index_name", &mut self.config)?;
        let search = &mut self.config.search;
        if let Some(id) = store.take("es_cloud_id")? {
            // The stock file's `es_url` is often left in place beside it.
            (search.url, search.cloud_id) = (None, Some(id));
        }
        store.set_some("es_api_key", &mut search.api_key)?;
        store.set_some("es_user", &mut search.user)?;
        store.set_some("es_password", &mut search.password)?;
        store.set("batch_size", &mut search.batch_size)?;
        if let Some(name) = store.take::<String>("distance_strategy")? {
            search.distance = match &*name.to_ascii_uppercase() {
                "COSINE" => Distance::Cosine,
                "DOT_PRODUCT" => Distance::DotProduct,
                "EUCLIDEAN_DISTANCE" => Distance::Euclidean,
                _ => {
                    let cause = "must be COSINE, DOT_PRODUCT or EUCLIDEAN_DISTANCE";
                    return Err(store.fault("distance_strategy", cause));
                }
            };
        }
        store.finish()
    }
}

/// The tenant of the programs that use this index, since MemoryScope keeps programs apart by their
/// indexes. The stock index has the default tenant, which no other may share.
pub fn tenant_of_index(index: &str) -> Option<String> {
    match index {
        "" | "memory_index" => None,
        "default" => Some("memoryscope/default".into()),
        own => Some(own.into()),
    }
}

/// The settings that are flat arguments too.
pub(super) fn read_shared(given: &mut Section, index_key: &str, config: &mut Config) -> Result<()> {
    let search = &mut config.search;
    if let Some(index) = given.take::<String>(index_key)? {
        config.tenant = tenant_of_index(&index);
        search.index = Some(index);
    }
    if let Some(url) = given.take::<String>("es_url")? {
        // Any path of it leads to the server, and names no index.
        search.set_url(format!("{}/", url.trim_end_matches('/')));
    }
    if let Some(mode) = given.take("retrieve_mode")? {
        search.mode = mode;
        if mode == SearchMode::Hybrid && search.hybrid_alpha.is_none() {
            search.fusion = Fusion::Rrf;
        }
    }
    Ok(())
}
