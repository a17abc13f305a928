//! Collections of caller-supplied vectors, shared by the whole tenant.

use http::Method;
use remanent::{JsonObject, VectorQuery, Vectors, internal};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Count, List, Names, Nothing, route};
use crate::{Api, Error, Operation, Result};

pub(super) fn rows() -> Vec<Operation> {
    vec![
        route(Method::POST, "/v1/vectors", "upsert_vectors")
            .json(upsert, "Add items or replace those with their ids, all or none"),
        route(Method::POST, "/v1/vectors/search", "search_vectors")
            .json(search, "Find the nearest items, exactly, by cosine")
            .read_only(),
        route(Method::GET, "/v1/vector", "get_vector").json(get, "Read one item"),
        route(Method::GET, "/v1/vectors/count", "count_vectors")
            .json(count, "Count a collection's items"),
        route(Method::POST, "/v1/vectors/delete", "delete_vectors")
            .json(delete, "Remove items by their ids"),
        route(Method::DELETE, "/v1/vectors", "clear_vectors")
            .json(clear, "Erase every item of a collection, and its dimension")
            .slow(),
        route(Method::GET, "/v1/vector-collections", "list_vector_collections")
            .json(collections, "List the collections"),
    ]
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct VectorItem {
    /// Unique in the collection.
    id: String,
    /// The first vector fixes the collection's dimension.
    vector: Vec<f32>,
    /// What a search can filter on. Name the `user` here, and the item is forgotten with them.
    #[serde(skip_serializing_if = "Option::is_none")]
    metadata: Option<JsonObject>,
    /// The text that the vector stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<String>,
}

impl From<remanent::VectorItem> for VectorItem {
    fn from(item: remanent::VectorItem) -> Self {
        Self { id: item.id, vector: item.vector, metadata: item.metadata, content: item.content }
    }
}

impl From<VectorItem> for remanent::VectorItem {
    fn from(VectorItem { id, vector, metadata, content }: VectorItem) -> Self {
        let mut item = Self::new(id, vector);
        (item.metadata, item.content) = (metadata, content);
        item
    }
}

fn open(api: &Api, collection: Option<String>) -> Result<Vectors> {
    Ok(api.memory.vectors(collection.as_deref().unwrap_or("default"))?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct UpsertVectors {
    /// Default: `default`.
    collection: Option<String>,
    items: Vec<VectorItem>,
}

fn upsert(api: &Api, input: UpsertVectors) -> Result<Nothing> {
    let items: Vec<_> = input.items.into_iter().map(Into::into).collect();
    Ok(open(api, input.collection)?.upsert(&items).map(|()| Nothing {})?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SearchVectors {
    /// Default: `default`.
    collection: Option<String>,
    vector: Vec<f32>,
    /// How many hits at most. Default: 10.
    limit: Option<usize>,
    /// The lowest score to return.
    #[serde(default)]
    threshold: f64,
    /// Keys that an item's metadata must have, with equal values. It applies before the limit.
    filter: Option<JsonObject>,
}

#[derive(Serialize, JsonSchema)]
struct VectorHit {
    item: VectorItem,
    /// (cosine + 1) / 2, from 0 to 1.
    score: f64,
    /// 1 − cosine, from 0 to 2.
    distance: f64,
}

fn search(api: &Api, input: SearchVectors) -> Result<List<VectorHit>> {
    let mut query = VectorQuery::new(input.vector);
    (query.threshold, query.filter) = (input.threshold, input.filter);
    query.limit = input.limit.unwrap_or(query.limit);
    internal::check_page_size(&api.memory, query.limit)?;
    let hits = open(api, input.collection)?.search(&query)?.into_iter();
    let hits =
        hits.map(|it| VectorHit { item: it.item.into(), score: it.score, distance: it.distance });
    Ok(List { items: hits.collect() })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OneVector {
    /// Default: `default`.
    collection: Option<String>,
    /// The item's id.
    id: String,
}

fn get(api: &Api, input: OneVector) -> Result<VectorItem> {
    let item = open(api, input.collection)?.get(&input.id)?;
    item.map(Into::into).ok_or_else(|| Error::not_found("item with this id"))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DeleteVectors {
    /// Default: `default`.
    collection: Option<String>,
    /// Unknown ones are no error.
    ids: Vec<String>,
}

fn delete(api: &Api, input: DeleteVectors) -> Result<Nothing> {
    Ok(open(api, input.collection)?.delete(&input.ids).map(|()| Nothing {})?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OneCollection {
    /// Default: `default`.
    collection: Option<String>,
}

fn count(api: &Api, input: OneCollection) -> Result<Count> {
    Ok(Count { count: open(api, input.collection)?.count()? })
}

fn clear(api: &Api, input: OneCollection) -> Result<Nothing> {
    Ok(open(api, input.collection)?.clear().map(|()| Nothing {})?)
}

fn collections(api: &Api, _: Nothing) -> Result<Names> {
    Ok(Names { items: api.memory.vector_collections()? })
}
