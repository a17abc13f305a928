//! Resolves the settings from flags, then the environment, then `remanent.toml` in the current folder,
//! and then the one in the config folder.

mod file;
mod llm;
mod location;
mod search;
mod trust;

use std::path::PathBuf;

use remanent::Notice;
use remanent::internal::{self, default_store};
use remanent_api::{Error, Result};

pub use self::file::{File, NAME, folder_of};
pub use self::location::Location;
pub use self::trust::Approval;
use crate::args::{Global, named};

/// The value that disables something set by a variable or the file.
const NONE: &str = "none";

#[derive(Clone)]
pub struct Settings {
    /// The file that was read, if any.
    pub file: Option<PathBuf>,
    /// Whether a file in the current folder was passed over.
    pub ignored_a_file: bool,
    store: Option<PathBuf>,
    pub store_is_flag: bool,
    /// Whether the store was chosen by a found file that nobody has approved.
    pub store_is_untrusted: bool,
    /// It overrides the one that a MemoryScope index's name gives.
    pub tenant: Option<String>,
    pub server: remanent_server::Settings,
    pub library: internal::Settings,
    /// Warnings about settings in the file that have no effect.
    pub notices: Vec<Notice>,
}

impl Settings {
    pub fn resolve(flags: Global) -> Result<Self> {
        let path = flags.config.clone().or_else(|| path_variable("REMANENT_CONFIG"));
        let found = File::here().filter(|_| path.is_none());
        let mut store_is_untrusted = false;
        let (path, file) = match &found {
            Some(path) if !flags.ignores_current_folder => {
                let (file, approval) = File::read_found(path)?;
                approval.require()?;
                store_is_untrusted = approval.is_missing_for_store();
                (found.clone(), file)
            }
            _ => {
                let path = path.or_else(File::personal);
                let file = path.as_deref().map(File::read).transpose()?;
                (path, file.unwrap_or_default())
            }
        };
        let mut library = file.library;
        let config = &mut library.config;
        llm::apply(&flags, config)?;
        search::apply(&flags, &mut config.search)?;
        let facts = flags.no_facts.then_some(false);
        config.facts = or_variable(facts, "REMANENT_FACTS", "true or false", parse_bool)?
            .unwrap_or(config.facts);
        let mode = |text: &str| named::variant(text).ok();
        config.secrets =
            or_variable(flags.secrets, "REMANENT_SECRETS", "mask, redact or keep", mode)?
                .unwrap_or(config.secrets);
        let order = |name: &str| named::variant(name).ok();
        config.date_order =
            or_variable(None, "REMANENT_DATE_ORDER", "dmy or mdy", order)?.or(config.date_order);
        let mut server = file.server;
        server.listen = or_text(None, "REMANENT_LISTEN")?.unwrap_or(server.listen);
        let tenant = or_text(flags.tenant, "REMANENT_TENANT")?.or(file.tenant);
        let count = |text: &str| text.parse().ok();
        library.cache =
            or_text(flags.cache, "REMANENT_CACHE")?.or(library.cache).filter(|url| url != NONE);
        library.model = or_text(flags.model, "REMANENT_MODEL")?.or(library.model);
        library.reranker = or_text(flags.reranker, "REMANENT_RERANKER")?.or(library.reranker);
        library.fact_model =
            or_text(flags.fact_model, "REMANENT_FACT_MODEL")?.or(library.fact_model);
        library.threads =
            or_variable(flags.threads, "REMANENT_THREADS", "a number from 1 up", count)?
                .or(library.threads);
        let store_is_flag = flags.store.is_some();
        let store = flags.store.or_else(|| path_variable("REMANENT_STORE"));
        Ok(Self {
            file: path,
            ignored_a_file: found.is_some() && flags.ignores_current_folder,
            store_is_flag,
            store_is_untrusted: store_is_untrusted && store.is_none(),
            store: store.or(file.store),
            tenant,
            server,
            library,
            notices: file.notices,
        })
    }

    pub fn store(&self) -> Result<Location> {
        let cause = "there is no data folder for the store: give --store or REMANENT_STORE";
        let store = self.store.clone().or_else(default_store);
        let store = Location::from(store.ok_or_else(|| Error::invalid(cause))?);
        if store.is_mistyped_url() {
            return Err(Error::invalid("a server's URL must start like postgres:// or redis://"));
        }
        Ok(store)
    }
}

fn path_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn parse_bool(text: &str) -> Option<bool> {
    match &*text.to_ascii_lowercase() {
        "true" | "1" | "yes" | "on" => Some(true),
        "false" | "0" | "no" | "off" => Some(false),
        _ => None,
    }
}

fn or_text(flag: Option<String>, name: &str) -> Result<Option<String>> {
    or_variable(flag, name, "Unicode", |text| Some(text.into()))
}

fn or_variable<T>(
    flag: Option<T>,
    name: &str,
    expected: &str,
    parse: fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    let Some(value) = path_variable(name).filter(|_| flag.is_none()) else { return Ok(flag) };
    let value = value.to_str().and_then(parse);
    value.map(Some).ok_or_else(|| Error::invalid(format!("{name} must be {expected}")))
}
