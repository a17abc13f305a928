//! Statistics of one user's messages or facts. They are valid until the next write.

use foldhash::HashMap;
use serde_json::{Value, json};

use super::Source;
use crate::cluster::entry::{buckets, count, hits, keys_only};
use crate::cluster::{DocumentKind, UserSpace};
use crate::index::{ConversationMix, Speakers, Totals};
use crate::{Key, Result};

/// Enough to estimate the mean vector, and the standard deviation of scores to within a few
/// percent.
const SAMPLE: usize = 160;
const MAX_SPEAKERS: usize = 200;
/// Statistics by conversation cover only this many of the longest.
const MAX_CONVERSATIONS: usize = 1000;
const MAX_UNEMBEDDED: usize = 32;

/// The statistics of one kind of one user's documents. Its size is bounded, however many there are.
pub struct IndexStats {
    pub(super) kind: DocumentKind,
    pub(super) by_role: [Totals; 2],
    pub(super) mix: ConversationMix,
    pub(super) conversations: usize,
    /// Each conversation's length in terms, by its digest.
    pub(super) lengths: HashMap<u64, usize>,
    /// A sample of the documents that have vectors, and whether each is an assistant's.
    pub(super) sample: Vec<(Key, bool)>,
    /// Each speaker's name and message count.
    names: Vec<(String, usize)>,
    by_model: HashMap<u64, usize>,
    unembedded: Vec<Key>,
}

impl UserSpace<'_> {
    /// Computes the statistics of one kind of document. The speakers' names come from `source`.
    pub fn stats(&self, kind: DocumentKind, source: &dyn Source) -> Result<IndexStats> {
        let scope = self.scope(kind.name());
        let has_vectors = json!({ "exists": { "field": "model" } });
        let everything = json!({ "bool": { "filter": scope } });
        let embedded = json!({ "bool": { "filter": scope, "must": has_vectors } });
        let unembedded = json!({ "bool": { "filter": scope, "must_not": has_vectors } });
        let replies = self.index.searches(
            &self.digests.owner,
            &[
                json!({ "size": 0, "query": everything, "aggs": aggregations() }),
                keys_only(json!({ "size": SAMPLE, "query": embedded, "sort": ["lot"] })),
                keys_only(json!({ "size": MAX_UNEMBEDDED, "query": unembedded, "sort": ["key"] })),
            ],
        )?;
        let counted = &replies[0]["aggregations"];
        let model = |bucket: &Value| {
            Some((
                u64::from_str_radix(bucket["key"].as_str()?, 16).ok()?,
                count(&bucket["doc_count"]),
            ))
        };
        let mut stats = IndexStats {
            kind,
            by_role: Default::default(),
            mix: ConversationMix::default(),
            conversations: count(&counted["conversation_count"]["value"]),
            lengths: HashMap::default(),
            sample: hits(&replies[1]).collect(),
            names: self.names(&counted["speakers"], source)?,
            by_model: buckets(&counted["models"]).filter_map(model).collect(),
            unembedded: hits(&replies[2]).map(|(key, _)| key).collect(),
        };
        for bucket in buckets(&counted["voices"]) {
            let (messages, terms) =
                (count(&bucket["doc_count"]), count(&bucket["length"]["value"]));
            stats.by_role[usize::from(bucket["key"] == 1)] = Totals { messages, terms };
        }
        for bucket in buckets(&counted["conversations"]) {
            let (turns, replies) =
                (count(&bucket["doc_count"]), count(&bucket["replies"]["value"]));
            let has_several_people = bucket["people"]["min"] != bucket["people"]["max"];
            *stats.mix.counter(turns, replies, has_several_people) += turns;
            stats.lengths.insert(count(&bucket["key"]) as u64, count(&bucket["length"]["value"]));
        }
        Ok(stats)
    }

    /// Finds each speaker's name by reading one of their documents.
    fn names(&self, speakers: &Value, source: &dyn Source) -> Result<Vec<(String, usize)>> {
        let example = |bucket: &Value| {
            Some((hits(&bucket["example"]).next()?.0, count(&bucket["doc_count"])))
        };
        let examples: HashMap<Key, usize> = buckets(speakers).filter_map(example).collect();
        let mut names = Vec::new();
        source.documents(&Vec::from_iter(examples.keys().copied()), &mut |document| {
            let said = examples.get(&document.key).copied();
            names.extend(document.speaker.map(String::from).zip(said));
        })?;
        names.sort_unstable();
        Ok(names)
    }
}

fn aggregations() -> Value {
    let length = json!({ "sum": { "field": "length" } });
    json!({
        "voices": { "terms": { "field": "voice" }, "aggs": { "length": length } },
        "models": { "terms": { "field": "model" } },
        "speakers": {
            "terms": { "field": "speaker", "size": MAX_SPEAKERS },
            "aggs": { "example": { "top_hits": keys_only(json!({ "size": 1 })) } },
        },
        "conversation_count": { "cardinality": { "field": "conversation" } },
        "conversations": {
            "terms": { "field": "conversation", "size": MAX_CONVERSATIONS },
            "aggs": {
                "length": length,
                "replies": { "sum": { "field": "voice" } },
                "people": { "stats": { "field": "speaker" } },
            },
        },
    })
}

impl IndexStats {
    /// How many documents there are.
    pub fn len(&self) -> usize {
        self.by_role[0].messages + self.by_role[1].messages
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many documents have this model's vectors.
    pub fn embedded(&self, model: u64) -> usize {
        self.by_model.get(&model).copied().unwrap_or(0)
    }

    /// How many documents have another model's vectors.
    pub fn embedded_by_other_models(&self, model: u64) -> usize {
        self.by_model.values().sum::<usize>() - self.embedded(model)
    }

    /// The first few documents that have no vectors.
    pub fn unembedded(&self) -> &[Key] {
        &self.unembedded
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let names = self.names.iter().map(|(name, _)| name.len() + 32).sum::<usize>();
        size_of::<Self>()
            + 32 * (self.lengths.len() + self.sample.len() + self.unembedded.len())
            + names
    }

    pub(super) fn speakers(&self) -> Speakers {
        let mut speakers = Speakers::default();
        self.names.iter().for_each(|(name, said)| speakers.insert_with_count(name, *said));
        speakers
    }
}
