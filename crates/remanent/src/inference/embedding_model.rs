//! A loaded embedding model, and the store's record of the one that made its vectors.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use remanent_models::{Embedder, EmbedderInfo};
use remanent_search::{Calibration, Embedding, QueryVector};
use remanent_store::{Batch, Partition, Record};
use serde::{Deserialize, Serialize};

use super::calibration::calibrate;
use super::probe::{Probe, ServerModel};
use crate::model::{Error, ErrorKind, Result, spans};
use crate::storage::{SETTINGS, encode_json};

/// The longest passage that gets a vector of its own. Small models blur longer ones.
pub(crate) const PASSAGE_TOKENS: usize = 192;
pub(super) const MODEL_SETTING: &str = "model";
/// How many different models one process follows behind one name.
const MAX_REPLACEMENTS: usize = 16;

/// The embedding model in use.
pub(crate) struct Model {
    pub(super) embedder: Arc<dyn Embedder>,
    calibration: OnceLock<Calibration>,
    /// A model with a probe takes the store's fingerprint once it is known to be the store's model.
    fingerprint: AtomicU64,
    /// Set if the model is known only by its name, and not by its weights.
    probe: Option<Probe>,
    pub(super) is_recognised: AtomicBool,
    pub(super) server: Option<ServerModel>,
    /// The next model that its server was seen to have. Calls may still be using this one.
    next: OnceLock<Box<Model>>,
}

/// The model that a store uses unless it is told otherwise.
#[derive(Serialize, Deserialize)]
pub(super) struct StoreModel {
    pub name: String,
    pub fingerprint: u64,
    #[serde(default)]
    pub remote: bool,
    /// The fingerprint of its name and settings alone, and its probe.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probe: Option<(u64, Probe)>,
}

impl StoreModel {
    /// Writes this in place of `record`.
    pub(super) fn batch(&self, record: Option<Record>) -> Result<Batch> {
        let mut batch = Batch::new(Partition::root());
        batch.expect(SETTINGS, MODEL_SETTING, record.map(|record| record.version));
        batch.put(SETTINGS, MODEL_SETTING, encode_json(self)?);
        Ok(batch)
    }

    pub(super) fn local_name(self) -> Result<String> {
        if !self.remote {
            return Ok(self.name);
        }
        let text =
            format!("this store's vectors are from {} on a server: set `embedding`", self.name);
        Err(Error::new(ErrorKind::Model, text))
    }
}

impl Model {
    pub(super) fn new(embedder: Arc<dyn Embedder>, probe: Option<Probe>) -> Self {
        let named = embedder.info().fingerprint;
        Self {
            embedder,
            calibration: OnceLock::new(),
            fingerprint: probe.as_ref().map_or(named, |probe| probe.fingerprint(named)).into(),
            is_recognised: probe.is_none().into(),
            probe,
            server: None,
            next: OnceLock::new(),
        }
    }

    pub(super) fn on_server(server: ServerModel) -> Self {
        let model = Self::new(Arc::new(server.clone()), Some(server.probe.clone()));
        Self { server: Some(server), ..model }
    }

    /// This model, or the one that has replaced it on its server.
    pub(super) fn latest(&self) -> Result<&Self> {
        let mut model = self;
        for _ in 0..MAX_REPLACEMENTS {
            let Some(other) = model.server.as_ref().and_then(ServerModel::replacement) else {
                return Ok(model);
            };
            model = model.next.get_or_init(|| Box::new(Self::on_server(other)));
        }
        let text = format!("the server keeps changing the vectors of {}", self.info().name);
        Err(Error::new(ErrorKind::Model, text))
    }

    /// Whether this is the store's model. If so, it takes the fingerprint of the store's vectors.
    pub(super) fn recognise(&self, own: &StoreModel) -> bool {
        let named = self.info().fingerprint;
        let is_own = match (&own.probe, &self.probe) {
            (Some((recorded, theirs)), Some(ours)) => *recorded == named && ours.matches(theirs),
            _ => own.fingerprint == named,
        };
        if is_own {
            self.fingerprint.store(own.fingerprint, Ordering::Relaxed);
            self.is_recognised.store(true, Ordering::Release);
        }
        is_own
    }

    pub(super) fn recorded_probe(&self) -> Option<(u64, Probe)> {
        self.probe.clone().map(|probe| (self.info().fingerprint, probe))
    }

    pub fn info(&self) -> &EmbedderInfo {
        self.embedder.info()
    }

    pub fn fingerprint(&self) -> u64 {
        self.fingerprint.load(Ordering::Relaxed)
    }

    /// An English model's vector for Chinese is noise that would drown the keywords.
    pub fn supports(&self, text: &str) -> bool {
        self.info().multilingual || remanent_text::is_mostly_latin(text)
    }

    /// One vector for each short text.
    pub fn embed_texts(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        Ok(self.embedder.embed_passages(texts)?)
    }

    /// The vectors of each text's passages.
    pub fn embed_messages(&self, texts: &[&str]) -> Result<Vec<Vec<Embedding>>> {
        let passages: Vec<_> =
            texts.iter().map(|text| remanent_text::passages(text, PASSAGE_TOKENS)).collect();
        let mut vectors = self.embedder.embed_passages(&passages.concat())?.into_iter();
        let embed = |passages: &Vec<&str>| {
            let paired = spans(passages.iter().copied()).zip(&mut vectors);
            paired.map(|(span, vector)| Embedding::new(&vector, span.end as u32)).collect()
        };
        Ok(passages.iter().map(embed).collect())
    }

    pub fn embed_query(&self, text: &str) -> Result<QueryVector> {
        let values = self.embedder.embed_query(text)?;
        Ok(QueryVector { values, calibration: self.calibration()? })
    }

    pub fn calibration(&self) -> Result<Calibration> {
        if let Some(&known) = self.calibration.get() {
            return Ok(known);
        }
        let found = calibrate(&*self.embedder)?;
        Ok(*self.calibration.get_or_init(|| found))
    }
}
