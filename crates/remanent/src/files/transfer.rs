//! Files as lines of an export.
#![cfg_attr(not(test), expect(dead_code, reason = "export and import do not carry files yet"))]

use serde::{Deserialize, Serialize};

use crate::{Memory, Result};

/// One file. Its version is left out, since that means nothing in another store.
#[derive(Serialize, Deserialize)]
pub(crate) struct FileLine {
    pub space: String,
    pub path: String,
    pub content: String,
}

impl Memory {
    /// Calls `each` with every file of the tenant, by space and then by path. Returns their number.
    pub(crate) fn export_files(&self, mut each: impl FnMut(FileLine) -> Result<()>) -> Result<u64> {
        let mut count = 0;
        for space in self.spaces()? {
            let files = self.space(&space);
            for path in files.versions("/")?.into_keys() {
                // It may have been deleted since it was listed.
                let Some(file) = files.read(&path)? else { continue };
                each(FileLine { space: space.clone(), path, content: file.content })?;
                count += 1;
            }
        }
        Ok(count)
    }

    /// Writes the file unless it is there already, so that importing twice wakes no watcher.
    /// Returns whether it wrote.
    pub(crate) fn import_file(&self, line: &FileLine) -> Result<bool> {
        let files = self.files(&line.space)?;
        if files.read(&line.path)?.is_some_and(|file| file.content == line.content) {
            return Ok(false);
        }
        files.write(&line.path, &line.content).map(|_| true)
    }
}

#[cfg(test)]
mod tests {
    use crate::Options;

    use super::*;

    fn lines(memory: &Memory) -> Vec<String> {
        let mut lines = Vec::new();
        let keep = |line| {
            lines.push(serde_json::to_string(&line).unwrap());
            Ok(())
        };
        assert_eq!(memory.export_files(keep).unwrap(), lines.len() as u64);
        lines
    }

    #[test]
    fn a_tenants_files_go_out_and_come_back() {
        let folder = tempfile::tempdir().unwrap();
        let from = Options::new().model("none").open(folder.path().join("memory.db")).unwrap();
        let to = from.tenant("other").unwrap();
        for (space, path, content) in [("b", "/", ""), ("a", "x/y", "\0é\n"), ("a", "x", "text")] {
            from.files(space).unwrap().write(path, content).unwrap();
        }
        let exported = lines(&from);
        assert_eq!(exported[0], r#"{"space":"a","path":"/x","content":"text"}"#);
        assert_eq!((exported.len(), lines(&to).len()), (3, 0));

        for writes in [true, false] {
            for line in &exported {
                assert_eq!(to.import_file(&serde_json::from_str(line).unwrap()).unwrap(), writes);
            }
        }
        assert_eq!(lines(&to), exported);
    }
}
