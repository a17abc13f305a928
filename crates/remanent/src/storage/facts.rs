//! A fact's key and record.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use remanent_facts::Labels;
use remanent_json::JsonObject;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::decode_as;
use super::keys::{MessageKey, digest};
use crate::model::{
    Cause, DateRange, FactKind, Message, RecordId, Result, Sanitised, Secrets, Time, dates_in,
};

/// The time a fact was first said and a digest of its origin, so that reading the same message
/// again gives the same key. In hexadecimal it is the fact's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FactKey(pub u128);

impl FactKey {
    pub fn new(said: Time, origin: &[&str]) -> Self {
        Self(MessageKey::new(said, short_digest(origin)).number())
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        Ok(Self(MessageKey::decode(bytes)?.number()))
    }

    pub fn bytes(self) -> [u8; 16] {
        self.0.to_be_bytes()
    }
}

impl fmt::Display for FactKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl FromStr for FactKey {
    type Err = &'static str;

    fn from_str(id: &str) -> Result<Self, Self::Err> {
        let is_whole = id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        let number = u128::from_str_radix(id, 16).ok().filter(|_| is_whole);
        number.map(Self).ok_or("a fact's id is 32 hexadecimal digits")
    }
}

impl Serialize for FactKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for FactKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

/// A subject and an agent. Facts are merged and superseded only within one scope.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FactScope {
    /// In lower case, so that the speaker "Ana" is the user "ana".
    pub subject: String,
    pub agent: Option<String>,
}

impl FactScope {
    pub fn new(subject: &str, agent: Option<&str>) -> Self {
        Self { subject: subject.to_lowercase(), agent: agent.map(Into::into) }
    }
}

/// Kept apart from [`Fact`](crate::Fact), so that the interface and the format can each change alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredFact {
    pub kind: FactKind,
    pub subject: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    pub text: String,
    /// An insight's heading, which its text starts with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attribute: Option<String>,
    pub valid_from: Time,
    /// Orders facts that were said at the same time.
    pub arrival: u64,
    pub recorded_at: Time,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Time>,
    /// Present if it is superseded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retired: Option<Supersession>,
    /// Oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
    /// The facts that it was derived from. Erasing any of them erases it too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<FactKey>,
    /// The messages and facts that its giver made it from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub derived_from: Vec<RecordId>,
    /// Facts whose supersession of this one was undone, and may not be repeated.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spared_from: Vec<FactKey>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dates: Vec<DateRange>,
    #[serde(default, skip_serializing_if = "JsonObject::is_empty")]
    pub metadata: JsonObject,
    /// A cache of what the fact model makes of its text. It is not exported.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub labels: Option<Labels>,
    /// Its text is the words of its sources or evidence, and not an LLM's or an editor's.
    #[serde(default, skip_serializing_if = "is_false")]
    pub quoted: bool,
    /// Someone has corrected its text.
    #[serde(default, skip_serializing_if = "is_false")]
    pub edited: bool,
    /// Something was removed from its history, or arrived late, since that was reconciled.
    #[serde(default, skip_serializing_if = "is_false")]
    pub unreconciled: bool,
    /// An LLM has checked it for new profile headings.
    #[serde(default, skip_serializing_if = "is_false")]
    pub reflected: bool,
    /// An LLM has merged it into the profile.
    #[serde(default, skip_serializing_if = "is_false")]
    pub updated: bool,
    /// It came from MemoryScope's index, or is a later value of an insight that did. Any such fact
    /// may be evidence for any such insight in its scope.
    #[serde(default, skip_serializing_if = "is_false")]
    pub from_memoryscope: bool,
}

/// Which fact superseded another, why and when.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Supersession {
    pub by: FactKey,
    pub cause: Cause,
    pub valid_to: Time,
    pub recorded_at: Time,
    /// When the fact holds again, because what superseded it expires.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<Time>,
}

/// A message that states a fact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Source {
    pub conversation: String,
    pub id: String,
    pub time: Time,
    /// A digest of the message's text, to detect a replacement.
    pub digest: u64,
    /// The byte range of the text that states the fact.
    pub span: Range<usize>,
    /// This message's wording, if it differs. It becomes the text when earlier sources are erased.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wording: Option<String>,
    /// The id of an earlier message in the conversation, from which its wording takes a phrase.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub completed_from: Option<String>,
    /// The message was deleted and the fact kept, and another message now has its id.
    #[serde(default, skip_serializing_if = "is_false")]
    pub detached: bool,
}

impl Source {
    pub fn new(message: &Message, span: Range<usize>) -> Self {
        Self {
            conversation: message.conversation.clone(),
            id: message.id.clone(),
            time: message.time,
            digest: short_digest(&[&message.text]),
            span,
            wording: None,
            completed_from: None,
            detached: false,
        }
    }

    /// The source of what `span` says in the sanitised text.
    pub fn within(message: &Sanitised, span: &Range<usize>) -> Self {
        Self::new(message.stored(), message.stored_range(span))
    }

    pub fn is(&self, conversation: &str, id: &str) -> bool {
        self.id == id && self.conversation == conversation
    }

    /// The ids of the messages in its conversation whose words it has.
    pub fn quoted_ids(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.id).chain(&self.completed_from)
    }

    /// Whether the message is as it was when `other` was taken from it.
    pub fn is_same_version(&self, other: &Self) -> bool {
        (self.digest, self.time) == (other.digest, other.time)
    }
}

impl StoredFact {
    /// A current fact with no sources.
    pub fn new(kind: FactKind, subject: &str, text: String, said: Time, recorded_at: Time) -> Self {
        Self {
            kind,
            subject: subject.into(),
            agent: None,
            dates: dates_in(&text, said),
            text,
            attribute: None,
            valid_from: said,
            arrival: 0,
            recorded_at,
            expires_at: None,
            retired: None,
            sources: Vec::new(),
            evidence: Vec::new(),
            derived_from: Vec::new(),
            spared_from: Vec::new(),
            metadata: JsonObject::new(),
            labels: None,
            quoted: false,
            edited: false,
            unreconciled: false,
            reflected: false,
            updated: false,
            from_memoryscope: false,
        }
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        decode_as(bytes, "fact")
    }

    pub fn mask(&mut self, secrets: Secrets) {
        secrets.mask_string(&mut self.text);
        secrets.mask_object(&mut self.metadata);
        let wordings = self.sources.iter_mut().filter_map(|source| source.wording.as_mut());
        wordings.for_each(|wording| secrets.mask_string(wording));
        self.drop_stale_labels();
    }

    /// Labels are derived from the text, and must not outlive it.
    pub fn drop_stale_labels(&mut self) {
        self.labels.take_if(|labels| !labels.are_for(&self.text));
    }

    /// The fact as it is shown. One that a caller gave is stored exactly, as its only copy.
    pub fn masked(self: &Arc<Self>, secrets: Secrets) -> Arc<Self> {
        if secrets.mask(&self.text) == self.text
            && secrets.masked_json(self.metadata.text()).is_none()
        {
            return Arc::clone(self);
        }
        let mut masked = (**self).clone();
        masked.mask(secrets);
        masked.into()
    }
}

fn short_digest(parts: &[&str]) -> u64 {
    digest(parts).iter().take(8).fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn is_false(flag: &bool) -> bool {
    !flag
}
