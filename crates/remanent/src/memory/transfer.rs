//! Import and export.

use std::io::{Read, Write};
use std::path::Path;

use super::Memory;
use crate::compat::memoryscope::{ImportedIndex, import_index};
use crate::model::Result;
use crate::transfer::{ImportOptions, Imported, Transfer};

impl Memory {
    /// Imports MemoryScope's index at `URL/INDEX`, or by its name on the configured search engine.
    /// `user` is for memories that name no human.
    ///
    /// Observations and insights, expired or not, become facts and are embedded again. The index is
    /// only read. Importing it again adds nothing, so an import that failed can be repeated.
    ///
    /// The index does not say what an insight was made from, so forgetting any imported observation
    /// erases all of that human's and assistant's imported insights.
    pub fn import_memoryscope(&self, location: &str, user: Option<&str>) -> Result<ImportedIndex> {
        self.import_memoryscope_with(location, &ImportOptions::for_user(user))
    }

    /// [`import_memoryscope`](Self::import_memoryscope) with more options.
    pub fn import_memoryscope_with(
        &self,
        location: &str,
        options: &ImportOptions,
    ) -> Result<ImportedIndex> {
        import_index(&self.pipeline, location, options)
    }

    /// Imports message lines, OpenAI-style arrays, a ChatGPT or Claude export, or the output of
    /// [`export`](Self::export), zipped or not. `user` is for messages that name none.
    ///
    /// It returns when everything can be recalled and its facts have been extracted. Importing the
    /// same messages again adds nothing, so an import that failed can simply be repeated. What
    /// was [forgotten](Self::forget) is left out.
    pub fn import(&self, path: impl AsRef<Path>, user: Option<&str>) -> Result<Imported> {
        self.import_with(path, &ImportOptions::for_user(user))
    }

    /// Like [`import`](Self::import), from any stream.
    pub fn import_from(&self, input: impl Read, user: Option<&str>) -> Result<Imported> {
        self.import_from_with(input, &ImportOptions::for_user(user))
    }

    /// [`import`](Self::import) with more options.
    pub fn import_with(&self, path: impl AsRef<Path>, options: &ImportOptions) -> Result<Imported> {
        Transfer(&self.pipeline).import(path, options)
    }

    /// [`import_from`](Self::import_from) with more options.
    pub fn import_from_with(&self, input: impl Read, options: &ImportOptions) -> Result<Imported> {
        Transfer(&self.pipeline).import_from(input, options)
    }

    /// Writes all that is one user's, or all that the tenant has, in the form that
    /// [`import`](Self::import) reads. Returns how many messages there were.
    ///
    /// If some are damaged it still writes the others, and then fails.
    pub fn export(&self, user: Option<&str>, output: impl Write) -> Result<u64> {
        Transfer(&self.pipeline).export(user, output)
    }
}
