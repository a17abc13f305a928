//! Loads the networks that read and compare facts. They do not depend on the store's embedder.

use remanent_facts::{Network, Networks, Reader};
use remanent_models::{ADAPTED_MODEL, AdaptedEncoder};

use super::Models;
use super::models::{NO_MODEL, enabled};
use crate::model::{Error, ErrorKind, Result};

impl Models {
    pub fn reader(&self) -> Reader<'_> {
        Reader::new(self)
    }

    /// Loads the fact model, or says why there is none.
    pub fn fact_model(&self) -> Result<()> {
        self.network(Network::Reader).map(drop)
    }

    /// Whether the fact model has been asked for, and could not be loaded.
    pub fn lacks_fact_model(&self) -> bool {
        let reader = &self.networks[Network::Reader as usize];
        reader.loaded.get().is_none()
            && reader.failure.lock().is_some()
            && self.fact_model_name() != NO_MODEL
    }

    fn fact_model_name(&self) -> String {
        let is_stock = || self.model().is_ok_and(|model| model.info().name == ADAPTED_MODEL);
        match (&self.settings.fact_model, self.local_name()) {
            (Some(name), _) => name.clone(),
            _ if self.is_keywords_only() => NO_MODEL.into(),
            // Whoever keeps the stock model in a folder may have no network.
            (_, Ok(name)) if remanent_models::model_folder(&name).is_some() && is_stock() => name,
            _ => ADAPTED_MODEL.into(),
        }
    }

    fn network(&self, network: Network) -> Result<&AdaptedEncoder> {
        let lazy = &self.networks[network as usize];
        if !self.waits
            && lazy.loaded.get().is_none()
            && remanent_models::needs_download(&self.fact_model_name())
        {
            return Err(Error::new(ErrorKind::Unavailable, "the fact model is not downloaded"));
        }
        lazy.get(|| {
            let name = self.fact_model_name();
            let name = enabled("fact_model", &name)?;
            let loaded = AdaptedEncoder::load(name, network.adapter(), &self.load_options());
            Ok(loaded.inspect_err(|error| tracing::warn!(%error, "the fact model did not load"))?)
        })
    }
}

impl Networks for Models {
    fn get(&self, network: Network) -> Option<&AdaptedEncoder> {
        self.network(network).ok()
    }
}
