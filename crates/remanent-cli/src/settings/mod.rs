//! What to open, and how: from flags, then the environment, then `remanent.toml`.

mod file;
mod location;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use remanent::Limits;

use self::file::File;
pub use self::location::Location;
use crate::args::Global;
use crate::error::{Error, Result};

/// The folder of our own inside the platform's data and config folders.
const FOLDER: &str = "remanent";

pub struct Settings {
    /// The file that was read, if any.
    pub file: Option<PathBuf>,
    store: Option<PathBuf>,
    pub store_is_flag: bool,
    pub model: Option<String>,
    pub reranker: Option<String>,
    pub threads: Option<NonZeroUsize>,
    pub index_bytes: Option<usize>,
    pub limits: Limits,
}

impl Settings {
    pub fn resolve(flags: Global) -> Result<Self> {
        let path = flags.config.or_else(|| path_variable("REMANENT_CONFIG")).or_else(File::find);
        let file = path.as_deref().map(File::read).transpose()?.unwrap_or_default();
        Ok(Self {
            file: path,
            store_is_flag: flags.store.is_some(),
            store: flags.store.or_else(|| path_variable("REMANENT_STORE")).or(file.store),
            model: or_variable(flags.model, "REMANENT_MODEL", "Unicode")?.or(file.model),
            reranker: or_variable(flags.reranker, "REMANENT_RERANKER", "Unicode")?
                .or(file.reranker),
            threads: or_variable(flags.threads, "REMANENT_THREADS", "a number from 1 up")?
                .or(file.threads),
            index_bytes: file.index_bytes,
            limits: file.limits,
        })
    }

    pub fn store(&self) -> Result<Location> {
        let default = || Some(dirs::data_local_dir()?.join(FOLDER).join("memory.db"));
        self.store.clone().or_else(default).map(Location::from).ok_or_else(|| {
            Error::invalid("there is no data folder for the store: give --store or REMANENT_STORE")
        })
    }
}

fn path_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn or_variable<T: FromStr>(flag: Option<T>, name: &str, expected: &str) -> Result<Option<T>> {
    let Some(value) = path_variable(name).filter(|_| flag.is_none()) else { return Ok(flag) };
    let value = value.to_str().and_then(|value| value.parse().ok());
    value.map(Some).ok_or_else(|| Error::invalid(format!("{name} must be {expected}")))
}
