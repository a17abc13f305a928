//! Imports MemoryScope's Elasticsearch index as facts.

use std::collections::BTreeSet;

use remanent_search::cluster::ForeignIndex;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::model::{FactKind, Notice, Result, Stage, Time, dates_in, quoted};
use crate::pipeline::Pipeline;
use crate::storage::{FactKey, StoredFact};
use crate::transfer::{ErasureFilter, ExportedFact, ImportOptions, Problem, Transfer};

/// Never fetched. The vectors may be any model's, and the others hold a Python pickle.
const UNREAD: [&str; 4] =
    ["embedding", "metadata.vector", "metadata.key_vector", "metadata._node_content"];
/// The parts of `timestamp`, again.
const CLOCK_KEYS: [&str; 8] =
    ["year", "month", "day", "hour", "minute", "second", "week", "weekday"];

/// What [`Memory::import_memoryscope`](crate::Memory::import_memoryscope) did.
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
    /// Those that were left out, because they had been forgotten.
    pub forgotten: u64,
    /// Whose they were.
    pub users: BTreeSet<String>,
    /// Those that could not be read. Everything else was kept.
    pub problems: Vec<Problem>,
    /// Why some may lack their vectors.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
}

pub(crate) fn import_index(
    pipeline: &Pipeline,
    location: &str,
    options: &ImportOptions,
) -> Result<ImportedIndex> {
    let (user, transfer) = (options.user.as_deref(), Transfer(pipeline));
    let mut filter = ErasureFilter::new(&transfer, options.revive);
    pipeline.db.access.require_whole_tenant("import")?;
    user.map(|user| pipeline.db.check_id("user", user)).transpose()?;

    let mut index = ForeignIndex::new(location, &pipeline.config().search)?;
    let mut imported = ImportedIndex { source: index.name(), ..ImportedIndex::default() };
    while let page = index.next_page(&UNREAD)?
        && !page.is_empty()
    {
        let mut facts = Vec::new();
        for (id, document) in page {
            match read_memory(pipeline, &id, &document, user) {
                Ok(fact) => facts.push(fact),
                Err(cause) => {
                    let place = Some(format!("document {}", quoted(&id)));
                    imported.problems.push(Problem { line: None, place, cause });
                }
            }
        }
        imported.users.extend(facts.iter().map(|fact| fact.user.clone()));
        let facts = filter.facts(facts)?;
        let (read, added) = (facts.len() as u64, transfer.write_facts(facts)?);
        imported.added += added;
        imported.unchanged += read - added;
        let (done, total) = index.progress();
        imported.documents = total;
        pipeline.progress.report(Stage::Fetching, &imported.source, done, Some(total));
    }
    drop(index);
    imported.forgotten = filter.count;
    let users = imported.users.iter().map(|user| pipeline.db.partition(user));
    imported.notices = pipeline.settle_users(&users.collect::<Result<Vec<_>>>()?)?;
    Ok(imported)
}

fn read_memory(
    pipeline: &Pipeline,
    id: &str,
    document: &Value,
    user: Option<&str>,
) -> Result<ExportedFact, String> {
    let node = &document["metadata"];
    let text = |value: &Value| value.as_str().filter(|it| !it.trim().is_empty()).map(String::from);
    let kind = match node["memory_type"].as_str() {
        Some("observation" | "conversation") => FactKind::Observation,
        Some("obs_customized") => FactKind::Manual,
        Some("insight") => FactKind::Insight,
        _ => return Err("`metadata.memory_type` is not one of MemoryScope's".into()),
    };
    let user = text(&node["target_name"]).or(user.map(Into::into));
    let user = user.ok_or("it has no `metadata.target_name`, and no user was given")?;
    let micros = node["timestamp"].as_f64().map(|seconds| (seconds * 1e6) as i64);
    let said =
        micros.and_then(|it| Time::from_unix_micros(it, pipeline.models.settings.utc_offset));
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
        metadata: metadata.into(),
        ..StoredFact::new(kind, &user, content, said, pipeline.db.now())
    };
    if let Some(inferred) = text(&node["meta_data"]["time_infer"]).filter(|_| fact.dates.is_empty())
    {
        fact.dates = dates_in(&inferred, said);
    }
    let id = id.parse().unwrap_or_else(|_| FactKey::new(said, &["memoryscope", id]));
    ExportedFact { user, id, fact }.checked(pipeline.db.limits())
}
