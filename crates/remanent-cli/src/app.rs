//! The context of a command: the settings, the console, and methods that open the store.

use std::ops::Deref;

use remanent::{Limits, Memory, Options, Stage, internal};
use remanent_api::{Code, Result};

use crate::args::{Global, time};
use crate::console::Console;
use crate::scratch::Scratch;
use crate::settings::Settings;

const HOW_TO_CREATE: &str = "make one with `add` or `import`";

pub struct App<'a> {
    pub settings: Settings,
    pub console: &'a Console,
}

/// An open store. A scratch one is removed when this is dropped.
pub struct OpenStore {
    // Fields drop in order, so the store closes before its folder is removed.
    memory: Memory,
    scratch: Option<Scratch>,
}

impl<'a> App<'a> {
    pub fn new(flags: Global, console: &'a Console) -> Result<Self> {
        let settings = Settings::resolve(flags)?;
        console.notices(&settings.notices);
        Ok(Self { settings, console })
    }

    pub fn limits(&self) -> &Limits {
        &self.settings.library.limits
    }

    /// Opens the configured store, creating it if necessary.
    pub fn open(&self) -> Result<OpenStore> {
        self.open_for_writing(self.options())
    }

    /// Like `open`, with background threads for embedding and scheduled operations.
    pub fn open_with_background(&self) -> Result<OpenStore> {
        self.open_for_writing(self.options().background(true))
    }

    /// Like `open_with_background`, but only downloads show progress, to keep the log readable.
    pub fn open_for_serving(&self) -> Result<OpenStore> {
        self.open_for_writing(self.serving_options())
    }

    fn open_for_writing(&self, options: Options) -> Result<OpenStore> {
        if self.settings.store_is_untrusted {
            self.console.note(&format!(
                "remanent.toml in this folder keeps memories in {}: keep that out of version \
                 control, and run `remanent trust` to hide this note",
                self.settings.store()?
            ));
        }
        self.open_with(options)
    }

    fn open_with(&self, mut options: Options) -> Result<OpenStore> {
        if let Some(cache) = &self.settings.library.cache {
            options = options.cache(cache);
        }
        let memory = options.open(self.settings.store()?)?;
        let memory =
            memory.tenant(self.settings.tenant.as_deref().unwrap_or(memory.tenant_name()))?;
        Ok(OpenStore { memory, scratch: None })
    }

    /// Opens the configured store, and creates nothing. A named store must exist, since the name may
    /// be mistyped. Until the default one does, an empty scratch store stands in for it.
    pub fn open_existing(&self) -> Result<OpenStore> {
        let store = self.settings.store()?;
        let is_named = internal::default_store().is_none_or(|default| default != store.as_ref());
        if is_named || !store.is_missing() {
            return self.open_with(self.options().must_exist(true)).map_err(|mut error| {
                if error.code == Code::NotFound {
                    error.message += &format!(": check the name, or {HOW_TO_CREATE}");
                }
                error
            });
        }
        self.console.note(&format!("there is no store at {store} yet: {HOW_TO_CREATE}"));
        self.open_scratch()
    }

    pub fn open_scratch(&self) -> Result<OpenStore> {
        let scratch = Scratch::new()?.removed_if_interrupted()?;
        Ok(OpenStore { memory: self.options().open(scratch.store())?, scratch: Some(scratch) })
    }

    pub fn open_scratch_for_serving(&self) -> Result<OpenStore> {
        let scratch = Scratch::new()?;
        let memory = self.serving_options().open(scratch.store())?;
        Ok(OpenStore { memory, scratch: Some(scratch) })
    }

    fn serving_options(&self) -> Options {
        let report = self.console.progress_reporter();
        self.options().background(true).on_progress(move |progress| {
            if matches!(progress.stage, Stage::Downloading) {
                report(progress);
            }
        })
    }

    /// Without the cache, which a scratch store must not share.
    fn options(&self) -> Options {
        let settings = internal::Settings { cache: None, ..self.settings.library.clone() };
        internal::with_settings(Options::new(), settings)
            .background(false)
            .utc_offset(time::local_offset())
            .on_progress(self.console.progress_reporter())
    }

    /// Runs the user's queued jobs. A failure is only reported, since the change is already stored.
    pub fn settle(&self, memory: &Memory, user: &str) {
        match memory.settle(Some(user)) {
            Ok(notices) => self.console.notices(&notices),
            Err(cause) => self.console.note(&format!(
                "the change is stored, but its vectors, facts and profile are still to come: {cause}"
            )),
        }
    }
}

impl OpenStore {
    pub fn is_scratch(&self) -> bool {
        self.scratch.is_some()
    }
}

impl Drop for OpenStore {
    fn drop(&mut self) {
        if self.is_scratch() {
            // Any outage has been reported already.
            let _ = self.memory.remove_search_index();
        }
    }
}

impl Deref for OpenStore {
    type Target = Memory;

    fn deref(&self) -> &Memory {
        &self.memory
    }
}
