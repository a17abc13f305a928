//! Files in an export.

use remanent_store::files::FilePath;
use serde::{Deserialize, Serialize};

use super::{ErasureFilter, Transfer};
use crate::features::files::{Files, Spaces, check_space, file_limits};
use crate::model::{Limits, Result};

/// One file. Its version is left out, since that means nothing in another store.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ExportedFile {
    space: String,
    path: String,
    content: String,
}

impl ExportedFile {
    pub fn read(json: &str, limits: &Limits) -> Result<Self, String> {
        // The parser's own error could quote the text.
        let this: Self =
            serde_json::from_str(json).map_err(|_| "not a file as `export` writes them")?;
        check_space(&this.space, limits)?;
        let (path, size) = (FilePath::new(&this.path), this.content.len() as u64);
        file_limits(limits).check(&path, size).map_err(|cause| cause.to_string())?;
        Ok(this)
    }
}

impl Transfer<'_> {
    /// Calls `each` with every file of one user or of the tenant, by space and then by path.
    pub(crate) fn for_each_file(
        &self,
        user: Option<&str>,
        mut each: impl FnMut(ExportedFile) -> Result<()>,
    ) -> Result<()> {
        let own = user.map(|user| Ok(vec![Files::space_of(user)]));
        for space in own.unwrap_or_else(|| Spaces(&self.0.db).names())? {
            let files = Spaces(&self.0.db).stored(&space);
            for path in files.versions("/")?.into_keys() {
                // It may have been deleted since it was listed.
                let Some(file) = files.read(&path)? else { continue };
                each(ExportedFile { space: space.clone(), path, content: file.content })?;
            }
        }
        Ok(())
    }

    /// Writes the file unless it is there already, so that importing twice wakes no watcher.
    /// Returns whether it wrote.
    pub(crate) fn import_file(
        &self,
        file: &ExportedFile,
        filter: &ErasureFilter<'_>,
    ) -> Result<bool> {
        if let Some(user) = Files::owner_of(&file.space)
            && filter.is_file_erased(user, FilePath::new(&file.path).as_str())?
        {
            return Ok(false);
        }
        let files = Spaces(&self.0.db).open(&file.space)?;
        if files.read(&file.path)?.is_some_and(|stored| stored.content == file.content) {
            return Ok(false);
        }
        files.write(&file.path, &file.content).map(|_| true)
    }
}
