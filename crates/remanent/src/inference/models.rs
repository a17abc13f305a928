//! Loads the models when they are first needed, and records which one made the store's vectors.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use remanent_facts::Reader;
use remanent_models::{
    DEFAULT_EMBEDDER, DEFAULT_RERANKER, Embedder, EmbedderInfo, LoadOptions, LocalEmbedder,
    LocalReranker, OnCall, RemoteEmbedder, RemoteReranker, Reranker,
};
use remanent_search::{Calibration, Embedding, QueryVector};
use remanent_store::{Batch, Partition, Record};
use serde::{Deserialize, Serialize};

use super::calibration::calibrate;
use super::probe::{Probe, ServerModel};
use super::{Custom, CustomModels, Llms};
use crate::config::{Endpoint, Settings};
use crate::model::{Error, ErrorKind, Notice, NoticeKind, Reporter, Result, Stage, spans};
use crate::storage::{Db, SETTINGS, decode_as, encode_json};

/// The longest passage that gets a vector of its own. Small models blur longer ones.
pub(crate) const PASSAGE_TOKENS: usize = 192;
const NO_MODEL: &str = "none";
const MODEL_SETTING: &str = "model";
/// How long a failure to load is cached, so that each call does not wait for a dead network.
const RETRY_AFTER: Duration = Duration::from_secs(60);
/// How many different models one process follows behind one name.
const MAX_REPLACEMENTS: usize = 16;

#[derive(Clone)]
pub(crate) struct Models {
    pub settings: Arc<Settings>,
    pub llms: Arc<Llms>,
    /// Where the store's model is recorded.
    db: Db,
    custom: CustomModels,
    progress: Reporter,
    embedder: Arc<Lazy<Model>>,
    reranker: Arc<Lazy<Box<dyn Reranker>>>,
    /// The fact reader for when there is no embedding model.
    grammar: Arc<OnceLock<Reader>>,
    /// Whether a call waits while the embedding model is downloaded, or goes without it.
    waits: bool,
}

/// The embedding model in use.
pub(crate) struct Model {
    embedder: Arc<dyn Embedder>,
    reader: Reader,
    calibration: OnceLock<Calibration>,
    /// A model with a probe takes the store's fingerprint once it is known to be the store's model.
    fingerprint: AtomicU64,
    /// Set if the model is known only by its name, and not by its weights.
    probe: Option<Probe>,
    is_recognised: AtomicBool,
    server: Option<ServerModel>,
    /// The next model that its server was seen to have. Calls may still be using this one.
    next: OnceLock<Box<Model>>,
}

/// The model that a store uses unless it is told otherwise.
#[derive(Serialize, Deserialize)]
struct StoreModel {
    name: String,
    fingerprint: u64,
    #[serde(default)]
    remote: bool,
    /// The fingerprint of its name and settings alone, and its probe.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    probe: Option<(u64, Probe)>,
}

impl StoreModel {
    /// Writes this in place of `record`.
    fn batch(&self, record: Option<Record>) -> Result<Batch> {
        let mut batch = Batch::new(Partition::root());
        batch.expect(SETTINGS, MODEL_SETTING, record.map(|record| record.version));
        batch.put(SETTINGS, MODEL_SETTING, encode_json(self)?);
        Ok(batch)
    }

    fn local_name(self) -> Result<String> {
        if !self.remote {
            return Ok(self.name);
        }
        let text =
            format!("this store's vectors are from {} on a server: set `embedding`", self.name);
        Err(Error::new(ErrorKind::Model, text))
    }
}

impl Model {
    fn new(embedder: Arc<dyn Embedder>, probe: Option<Probe>) -> Self {
        let named = embedder.info().fingerprint;
        Self {
            reader: Reader::new(Some(Arc::clone(&embedder))),
            embedder,
            calibration: OnceLock::new(),
            fingerprint: probe.as_ref().map_or(named, |probe| probe.fingerprint(named)).into(),
            is_recognised: probe.is_none().into(),
            probe,
            server: None,
            next: OnceLock::new(),
        }
    }

    fn on_server(server: ServerModel) -> Self {
        let model = Self::new(Arc::new(server.clone()), Some(server.probe.clone()));
        Self { server: Some(server), ..model }
    }

    /// This model, or the one that has replaced it on its server.
    fn latest(&self) -> Result<&Self> {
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
    fn recognise(&self, own: &StoreModel) -> bool {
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

    fn recorded_probe(&self) -> Option<(u64, Probe)> {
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

impl Models {
    pub fn new(
        db: &Db,
        settings: &Arc<Settings>,
        llms: Llms,
        custom: CustomModels,
        progress: Reporter,
    ) -> Self {
        let (embedder, reranker, grammar) = Default::default();
        let (db, settings) = (db.unchecked(), Arc::clone(settings));
        let llms = Arc::new(llms);
        Self { settings, llms, db, custom, progress, embedder, reranker, grammar, waits: true }
    }

    /// The same models, for a caller who cannot wait for a download.
    pub fn without_waiting(&self) -> Self {
        Self { waits: false, ..self.clone() }
    }

    pub fn embedder_is_loaded(&self) -> bool {
        self.embedder.loaded.get().is_some()
    }

    pub fn model(&self) -> Result<&Model> {
        if !self.waits
            && !self.embedder_is_loaded()
            && remanent_models::needs_download(&self.local_name()?)
        {
            return Err(self.download_in_background());
        }
        let model = self.embedder.get(|| self.load())?.latest()?;
        if !model.is_recognised.load(Ordering::Acquire) {
            self.compare_with_store(model)?;
        }
        Ok(model)
    }

    /// Like [`model`](Self::model), but first asks a server which one it has now.
    pub fn refreshed_model(&self) -> Result<&Model> {
        if let Some(server) = self.embedder.loaded.get().and_then(|model| model.server.as_ref()) {
            server.refresh()?;
        }
        self.model()
    }

    fn load(&self) -> Result<Model> {
        let Some(endpoint) = self.remote_embedder() else {
            let name = self.local_name()?;
            let local = LocalEmbedder::load(enabled("model", &name)?, &self.load_options())?;
            return Ok(Model::new(Arc::new(local), None));
        };
        let on_call = self.on_call("embed");
        if let Some(custom) = Custom::at(endpoint, &self.custom) {
            let (custom, probe) = custom.metered(on_call).probed()?;
            return Ok(Model::new(Arc::new(custom), Some(Probe::new(&probe))));
        }
        Ok(Model::on_server(ServerModel::new(
            RemoteEmbedder::connect(endpoint, on_call)?,
            endpoint,
        )))
    }

    /// Recognises the store's model, and records its probe if the store has only its name.
    fn compare_with_store(&self, model: &Model) -> Result<()> {
        let Some(record) = self.model_setting()? else { return Ok(()) };
        // A reindex replaces a damaged record, and needs the model for that.
        let Ok(own) = decode_as::<StoreModel>(&record.value, "setting") else { return Ok(()) };
        if model.recognise(&own) && own.probe.is_none() {
            let own = StoreModel { probe: model.recorded_probe(), ..own };
            // A full or read-only store must still answer. The next process tries again.
            let _ = self.db.commit_unless_changed(own.batch(Some(record))?);
        }
        Ok(())
    }

    fn remote_embedder(&self) -> Option<&Endpoint> {
        self.settings.config.embedding.as_ref().filter(|_| self.settings.model.is_none())
    }

    /// The local embedding model to load, which is `none` if there is a remote one.
    fn local_name(&self) -> Result<String> {
        match (&self.settings.model, self.remote_embedder()) {
            (Some(name), _) => Ok(name.clone()),
            (None, Some(_)) => Ok(NO_MODEL.into()),
            (None, None) => match self.model_setting()? {
                Some(record) => decode_as::<StoreModel>(&record.value, "setting")?.local_name(),
                None => Ok(DEFAULT_EMBEDDER.into()),
            },
        }
    }

    /// Starts a download unless one is running, and says why there is no model meanwhile.
    fn download_in_background(&self) -> Error {
        if let Some(failure) = self.embedder.failure.try_lock() {
            if let Some(error) = recent(&failure) {
                return error;
            }
            let waiting = Self { waits: true, ..self.clone() };
            let _ = std::thread::Builder::new().spawn(move || drop(waiting.model()));
        }
        Error::new(ErrorKind::Unavailable, "the embedding model is being downloaded")
    }

    /// Whether `asked` is `default` or a name of the embedding model, which need not be available.
    pub fn is_named(&self, asked: &str) -> bool {
        let short = |name: &str| name.rsplit('/').next().map(str::to_lowercase);
        let is_own = |name: &str| short(name) == short(asked);
        asked == "default"
            || match (self.remote_embedder(), self.local_name()) {
                (Some(endpoint), _) => is_own(&endpoint.model),
                (None, Ok(name)) if remanent_models::model_folder(&name).is_none() => is_own(&name),
                // A known model in a folder goes by its usual name.
                (None, _) => self.model().is_ok_and(|model| is_own(&model.info().name)),
            }
    }

    /// Hashes the cached files of the local models, and returns an error for each damaged model.
    pub fn damage(&self) -> [Option<Error>; 2] {
        let reranker = self.settings.reranker.as_deref();
        let reranker =
            reranker.or(self.settings.config.rerank.is_none().then_some(DEFAULT_RERANKER));
        [self.local_name().ok().as_deref(), reranker]
            .map(|name| remanent_models::verify_cached(name?).err().map(Into::into))
    }

    /// The model in use, if it loads and is the one that made the store's vectors.
    pub fn store_model(&self) -> Result<Option<&Model>> {
        let Ok(model) = self.model() else { return Ok(None) };
        Ok(self.adopt_model(model, false)?.is_none().then_some(model))
    }

    pub fn reader<'a>(&'a self, model: Option<&'a Model>) -> &'a Reader {
        model.map_or_else(|| self.grammar.get_or_init(|| Reader::new(None)), |it| &it.reader)
    }

    pub fn is_keywords_only(&self) -> bool {
        self.settings.model.as_deref() == Some(NO_MODEL)
    }

    pub fn reranker(&self) -> Result<&dyn Reranker> {
        let load = || -> Result<Box<dyn Reranker>> {
            Ok(match (self.settings.reranker.as_deref(), &self.settings.config.rerank) {
                (None, Some(endpoint)) => match Custom::at(endpoint, &self.custom) {
                    Some(custom) => Box::new(custom.metered(self.on_call("rerank"))),
                    None => Box::new(RemoteReranker::new(endpoint, self.on_call("rerank"))?),
                },
                (name, _) => {
                    let name = enabled("reranker", name.unwrap_or(DEFAULT_RERANKER))?;
                    Box::new(LocalReranker::load(name, &self.load_options())?)
                }
            })
        };
        Ok(&**self.reranker.get(load)?)
    }

    /// Each text's probability of answering the query, by the rerank model.
    pub fn rerank(&self, query: &str, texts: &[&str]) -> Result<Vec<f32>> {
        // The local model was trained on web searches, and scores personal notes far too low.
        let temperature = if self.settings.config.rerank.is_some() { 1.0 } else { 3.0 };
        let secrets = self.settings.config.secrets;
        let masked: Vec<_> = texts.iter().map(|text| secrets.mask(text)).collect();
        let masked: Vec<&str> = masked.iter().map(AsRef::as_ref).collect();
        let logits = self.reranker()?.score(&secrets.mask(query), &masked)?;
        Ok(logits.iter().map(|logit| 1.0 / (1.0 + (-logit / temperature).exp())).collect())
    }

    /// Loads the embedding model, and returns a notice if the store's vectors are another's.
    pub fn model_change(&self) -> Result<Option<Notice>> {
        let model = self.model()?;
        self.model_setting()?.map_or(Ok(None), |_| self.adopt_model(model, false))
    }

    /// Records `model` as the store's, if it has none or if `replace`. Returns a notice if the store
    /// keeps another, or if the model is damaged. No vector is stored without this check.
    pub fn adopt_model(&self, model: &Model, replace: bool) -> Result<Option<Notice>> {
        match model.embedder.verify() {
            Err(damage) if replace => return Err(damage.into()),
            Err(damage) => return Ok(Some(Notice::keywords_only(damage))),
            Ok(()) => {}
        }
        let name = &model.info().name;
        self.db.transact(|| {
            let record = self.model_setting()?;
            match record.as_ref().map(|it| decode_as::<StoreModel>(&it.value, "setting")) {
                Some(Ok(own)) if model.recognise(&own) => Ok((None, None)),
                Some(own) if !replace => {
                    let own = own?.name;
                    let other = if own == *name { "another model named " } else { "" };
                    let text = format!(
                        "this store's vectors are from {other}{own}, and cannot be compared with those of the {name} in use: \
                         run `remanent reindex` with this model to move to it"
                    );
                    Ok((None, Some(Notice::new(NoticeKind::ModelChanged, text))))
                }
                _ => {
                    // A folder must be found again from any working directory.
                    let folder = remanent_models::model_folder(name).filter(|_| !self.embeds_remotely());
                    let name = folder.and_then(|path| path.to_str().map(Into::into)).unwrap_or_else(|| name.clone());
                    let (fingerprint, probe) = (model.fingerprint(), model.recorded_probe());
                    let own = StoreModel { name, fingerprint, remote: self.embeds_remotely(), probe };
                    Ok((Some(own.batch(record)?), None))
                }
            }
        })
    }

    pub fn embeds_remotely(&self) -> bool {
        self.remote_embedder().is_some()
    }

    /// The default rerank model knows only English.
    pub fn can_rerank(&self, query: &str) -> bool {
        let is_chosen = self.settings.reranker.is_some() || self.settings.config.rerank.is_some();
        is_chosen || remanent_text::is_mostly_latin(query)
    }

    fn on_call(&self, step: &'static str) -> OnCall {
        let monitor = Arc::clone(&self.llms.monitor);
        Arc::new(move |usage, took, succeeded| monitor.called(step, usage, took, succeeded))
    }

    fn model_setting(&self) -> Result<Option<Record>> {
        self.db.get_one(&Partition::root(), SETTINGS, MODEL_SETTING)
    }

    fn load_options(&self) -> LoadOptions {
        let progress = self.progress.clone();
        LoadOptions {
            threads: self.settings.threads.map(Into::into),
            on_download: Some(Arc::new(move |download| {
                let subject = format!("{}/{}", download.model, download.file);
                progress.report(Stage::Downloading, &subject, download.received, download.total);
            })),
        }
    }
}

fn enabled<'a>(setting: &str, name: &'a str) -> Result<&'a str> {
    let is_off = || Error::new(ErrorKind::Model, format!("`{setting}` is set to `none`"));
    Some(name).filter(|&name| name != NO_MODEL).ok_or_else(is_off)
}

/// A value that is loaded on first use. A failure is cached for [`RETRY_AFTER`].
struct Lazy<T> {
    loaded: OnceLock<T>,
    failure: Mutex<Option<(Instant, Error)>>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { loaded: OnceLock::new(), failure: Mutex::new(None) }
    }
}

impl<T> Lazy<T> {
    fn get(&self, load: impl FnOnce() -> Result<T>) -> Result<&T> {
        if let Some(loaded) = self.loaded.get() {
            return Ok(loaded);
        }
        let mut failure = self.failure.lock();
        match (self.loaded.get(), recent(&failure)) {
            (Some(loaded), _) => Ok(loaded),
            (None, Some(error)) => Err(error),
            (None, None) => match load() {
                Ok(loaded) => Ok(self.loaded.get_or_init(|| loaded)),
                Err(error) => Err(failure.insert((Instant::now(), error)).1.clone()),
            },
        }
    }
}

fn recent(failure: &Option<(Instant, Error)>) -> Option<Error> {
    failure
        .as_ref()
        .filter(|(when, _)| when.elapsed() < RETRY_AFTER)
        .map(|(_, error)| error.clone())
}
