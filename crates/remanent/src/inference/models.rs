//! Loads the models when they are first needed, and records which one made the store's vectors.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use remanent_models::{
    AdaptedEncoder, DEFAULT_EMBEDDER, DEFAULT_RERANKER, LoadOptions, LocalEmbedder, LocalReranker,
    OnCall, RemoteEmbedder, RemoteReranker, Reranker,
};
use remanent_store::{Partition, Record};

use super::embedding_model::{MODEL_SETTING, Model, StoreModel};
use super::lazy::{Lazy, recent};
use super::probe::{Probe, ServerModel};
use super::{Custom, CustomModels, Llms};
use crate::config::{Endpoint, Settings};
use crate::model::{Error, ErrorKind, Notice, NoticeKind, Reporter, Result, Stage};
use crate::storage::{Db, SETTINGS, decode_as};

pub(super) const NO_MODEL: &str = "none";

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
    /// One for each [`remanent_facts::Network`].
    pub(super) networks: Arc<[Lazy<AdaptedEncoder>; 2]>,
    /// Whether a call waits while the embedding model is downloaded, or goes without it.
    pub(super) waits: bool,
}

impl Models {
    pub fn new(
        db: &Db,
        settings: &Arc<Settings>,
        llms: Llms,
        custom: CustomModels,
        progress: Reporter,
    ) -> Self {
        let (embedder, reranker, networks) = Default::default();
        let (db, settings) = (db.unchecked(), Arc::clone(settings));
        let llms = Arc::new(llms);
        Self { settings, llms, db, custom, progress, embedder, reranker, networks, waits: true }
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
    pub(super) fn local_name(&self) -> Result<String> {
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

    pub(super) fn load_options(&self) -> LoadOptions {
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

pub(super) fn enabled<'a>(setting: &str, name: &'a str) -> Result<&'a str> {
    let is_off = || Error::new(ErrorKind::Model, format!("`{setting}` is set to `none`"));
    Some(name).filter(|&name| name != NO_MODEL).ok_or_else(is_off)
}
