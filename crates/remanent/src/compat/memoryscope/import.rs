//! Brings MemoryScope's Elasticsearch index across, as facts.

use std::collections::BTreeSet;

use remanent_search::cluster::ForeignIndex;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::memory::Memory;
use crate::model::{FactKind, Notice, Result, Stage, Time, dates_in, quoted};
use crate::storage::{FactKey, StoredFact};
use crate::transfer::{ExportedFact, Problem};

/// Never fetched. The vectors may be any model's, and the others hold a Python pickle.
const UNREAD: [&str; 4] =
    ["embedding", "metadata.vector", "metadata.key_vector", "metadata._node_content"];
/// The parts of `timestamp`, again.
const CLOCK_KEYS: [&str; 8] =
    ["year", "month", "day", "hour", "minute", "second", "week", "weekday"];

/// What [`Memory::import_memoryscope`] did.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ImportedIndex {
    /// The server and the index.
    pub source: String,
    /// How many documents it has.
    pub documents: u64,
    /// Those that became new facts and insights.
    pub added: u64,
    /// Those that were stored already.
    pub unchanged: u64,
    /// Whose they were.
    pub users: BTreeSet<String>,
    /// Those that could not be read. Everything else was kept.
    pub problems: Vec<Problem>,
    /// Why some may lack their vectors.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
}

impl Memory {
    /// Imports MemoryScope's index at `URL/INDEX`, or by its name on the configured search engine.
    /// `user` is for memories that name no human.
    ///
    /// Observations and insights, expired or not, become facts and are embedded again. The index is
    /// only read. Importing it again adds nothing, so an import that failed can be repeated.
    ///
    /// The index does not say what an insight was made from, so forgetting any imported observation
    /// erases all of that human's and assistant's imported insights.
    pub fn import_memoryscope(&self, location: &str, user: Option<&str>) -> Result<ImportedIndex> {
        self.require_whole_tenant("import")?;
        user.map(|user| self.check_id("user", user)).transpose()?;
        let options = &self.engine.options;
        let mut index = ForeignIndex::new(location, &options.config.search)?;
        let mut imported = ImportedIndex { source: index.name(), ..ImportedIndex::default() };
        while let page = index.next_page(&UNREAD)?
            && !page.is_empty()
        {
            let mut facts = Vec::new();
            for (id, document) in page {
                match self.read_memory(&id, &document, user) {
                    Ok(fact) => facts.push(fact),
                    Err(cause) => {
                        let place = Some(format!("document {}", quoted(&id)));
                        imported.problems.push(Problem { line: None, place, cause });
                    }
                }
            }
            imported.users.extend(facts.iter().map(|fact| fact.user.clone()));
            let (read, added) = (facts.len() as u64, self.write_facts(facts)?);
            imported.added += added;
            imported.unchanged += read - added;
            let (done, total) = index.progress();
            imported.documents = total;
            options.progress.report(Stage::Fetching, &imported.source, done, Some(total));
        }
        drop(index);
        let users = imported.users.iter().map(|user| self.partition(user));
        imported.notices = self.settle_users(&users.collect::<Result<Vec<_>>>()?)?;
        Ok(imported)
    }

    fn read_memory(
        &self,
        id: &str,
        document: &Value,
        user: Option<&str>,
    ) -> Result<ExportedFact, String> {
        let node = &document["metadata"];
        let text =
            |value: &Value| value.as_str().filter(|it| !it.trim().is_empty()).map(String::from);
        let kind = match node["memory_type"].as_str() {
            Some("observation" | "conversation") => FactKind::Observation,
            Some("obs_customized") => FactKind::Manual,
            Some("insight") => FactKind::Insight,
            _ => return Err("`metadata.memory_type` is not one of MemoryScope's".into()),
        };
        let user = text(&node["target_name"]).or(user.map(Into::into));
        let user = user.ok_or("it has no `metadata.target_name`, and no user was given")?;
        let micros = node["timestamp"].as_f64().map(|seconds| (seconds * 1e6) as i64);
        let said = micros.and_then(|it| Time::from_unix_micros(it, self.engine.options.utc_offset));
        let said = said.ok_or("`metadata.timestamp` is not a time in seconds")?;
        let attribute = text(&node["key"]).filter(|_| kind == FactKind::Insight);
        let content = match attribute.as_ref().zip(text(&node["value"])) {
            Some((heading, value)) => StoredFact::insight_text(heading, &value),
            None => text(&document["content"]).ok_or("it has no `content`")?,
        };

        let mut metadata: Map<String, Value> =
            node["meta_data"].as_object().cloned().unwrap_or_default();
        metadata.retain(|key, value| !CLOCK_KEYS.contains(&&**key) && value != "");
        let mut fact = StoredFact {
            agent: text(&node["user_name"]),
            attribute,
            // When it expired is not recorded, so it is never given as having held.
            expires_at: (node["store_status"] == "expired").then_some(said),
            reflected: node["obs_reflected"] == 1,
            updated: node["obs_updated"] == 1,
            from_memoryscope: true,
            metadata,
            ..StoredFact::new(kind, &user, content, said, self.engine.now())
        };
        if let Some(inferred) =
            text(&node["meta_data"]["time_infer"]).filter(|_| fact.dates.is_empty())
        {
            fact.dates = dates_in(&inferred, said);
        }
        let id = id.parse().unwrap_or_else(|_| FactKey::new(said, &["memoryscope", id]));
        ExportedFact { user, id, fact }.checked(&self.engine.options.limits)
    }
}
