//! Everything that a store is opened with, apart from callbacks and workers.

use std::num::NonZeroUsize;

use serde::Deserialize;
use smart_default::SmartDefault;

use super::Config;
use crate::model::{Error, Limits, Result, Time};

/// What [`Options`](crate::Options) builds. The command and the Python package deserialise it.
#[derive(Clone, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
#[allow(missing_docs, reason = "each field is described at its method of `Options`")]
pub struct Settings {
    pub model: Option<String>,
    pub reranker: Option<String>,
    pub fact_model: Option<String>,
    pub cache: Option<String>,
    pub threads: Option<NonZeroUsize>,
    pub limits: Limits,
    #[default(512 << 20)]
    pub index_bytes: usize,
    pub utc_offset: i32,
    #[default(true)]
    pub background: bool,
    #[serde(skip)]
    pub must_exist: bool,
    #[serde(skip)]
    pub config: Config,
}

/// The JSON parser reads 128 levels, and a record adds a few.
const MAX_JSON_DEPTH: usize = 120;

impl Settings {
    pub(crate) fn check(&self) -> Result<()> {
        if self.limits.json_depth > MAX_JSON_DEPTH {
            return Err(Error::invalid(format!("`json_depth` can be at most {MAX_JSON_DEPTH}")));
        }
        if Time::from_unix_micros(0, self.utc_offset).is_none() {
            let seconds = self.utc_offset;
            return Err(Error::invalid(format!("{seconds} seconds is not an offset from UTC")));
        }
        for (name, value) in [
            ("contextual_msg_max_count", self.config.contextual_msg_max_count),
            ("output_memory_max_count", self.config.output_memory_max_count),
            ("thread_pool_max_workers", self.config.thread_pool_max_workers),
        ] {
            if value == 0 {
                return Err(Error::invalid(format!("`{name}` must be at least 1")));
            }
        }
        Ok(())
    }
}
