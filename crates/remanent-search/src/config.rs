//! The settings of search.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::{Error, Result};

/// Where the index is, and how it is searched. By default it is in this process's memory.
#[derive(Clone, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SearchConfig {
    /// An Elasticsearch or OpenSearch server: `http[s]://[USER:PASSWORD@]HOST[:PORT][/INDEX]`.
    pub url: Option<String>,
    /// An Elastic Cloud deployment, if there is no `url`.
    pub cloud_id: Option<String>,
    /// What the index's name starts with, if `url` does not say. Default: `remanent`.
    pub index: Option<String>,
    /// An Elasticsearch API key, encoded or as `ID:KEY`. It wins over a password.
    pub api_key: Option<String>,
    /// The account, if `url` has none.
    pub user: Option<String>,
    /// Its password.
    pub password: Option<String>,
    /// A PEM file of the authorities to trust, in place of the system's.
    pub ca_file: Option<PathBuf>,
    /// The most documents to write in one request. Default: 200.
    #[default(200)]
    pub batch_size: usize,
    /// The longest wait for a reply, in seconds. Default: 30.
    #[default(30.0)]
    pub timeout: f64,
    /// Whether a new index uses the server's own vector fields, if it has them. Otherwise a script
    /// scores every vector of the user's. Default: true.
    #[default(true)]
    pub native_vectors: bool,
    /// Whether to use keyword search, vector search or both.
    pub mode: SearchMode,
    /// How the two are combined.
    pub fusion: Fusion,
    /// The weight of vector search in weighted fusion, from 0 to 1. Default: 0.5, the fitted
    /// balance.
    pub hybrid_alpha: Option<f32>,
    /// How vectors are compared.
    pub distance: Distance,
}

/// The retrieval method.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SearchMode {
    /// Keyword and vector search.
    #[default]
    Hybrid,
    /// Vector search, or keyword search if there are no usable vectors.
    Dense,
    /// Keyword search. The query is not embedded.
    Sparse,
}

/// How a hybrid search combines keyword and vector scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fusion {
    /// A weighted sum, in the balance that `hybrid_alpha` gives.
    #[default]
    Weighted,
    /// Reciprocal rank fusion.
    Rrf,
}

/// How vectors are compared. They have unit length, so all three put them in the same order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Distance {
    /// The cosine of their angle.
    #[default]
    Cosine,
    /// Their dot product.
    DotProduct,
    /// The length of their difference.
    Euclidean,
}

/// The validated settings that affect ranking.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tuning {
    /// See [`SearchConfig::mode`].
    pub mode: SearchMode,
    pub(crate) fusion: Fusion,
    pub(crate) alpha: Option<f32>,
    pub(crate) distance: Distance,
}

impl SearchConfig {
    /// Sets the server's URL. If another server was set before, its credentials are cleared.
    pub fn set_url(&mut self, url: impl Into<String>) {
        let url = url.into();
        let is_other = |old: &String| old.trim_end_matches('/') != url.trim_end_matches('/');
        if self.url.as_ref().or(self.cloud_id.as_ref()).is_some_and(is_other) {
            (self.api_key, self.user, self.password) = (None, None, None);
        }
        (self.url, self.cloud_id) = (Some(url), None);
    }
}

impl fmt::Debug for SearchConfig {
    /// A URL may hold a password, so it is left out with the other secrets.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SearchConfig")
            .field("is_remote", &(self.url.is_some() || self.cloud_id.is_some()))
            .field("index", &self.index)
            .field("batch_size", &self.batch_size)
            .field("mode", &self.mode)
            .field("fusion", &self.fusion)
            .field("hybrid_alpha", &self.hybrid_alpha)
            .field("distance", &self.distance)
            .finish_non_exhaustive()
    }
}

impl Tuning {
    /// Fails if the settings are out of range or contradict each other.
    pub fn new(config: &SearchConfig) -> Result<Self> {
        let SearchConfig { mode, fusion, hybrid_alpha: alpha, distance, .. } = *config;
        let fault = match alpha {
            Some(alpha) if !(0.0..=1.0).contains(&alpha) => "must be from 0 to 1",
            Some(_) if fusion == Fusion::Rrf => "cannot go with the fusion `rrf`",
            _ => return Ok(Self { mode, fusion, alpha, distance }),
        };
        Err(Error::Config(format!("`hybrid_alpha` {fault}")))
    }
}

impl Distance {
    /// Converts dot products of unit vectors to similarities under this distance.
    pub(crate) fn measure(self, products: &mut [f32]) {
        if self == Self::Euclidean {
            products.iter_mut().for_each(|it| *it = -(2.0 - 2.0 * *it).max(0.0).sqrt());
        }
    }
}
