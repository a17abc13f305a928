//! Changing files. Each mutation reads, plans one conditional batch, and retries on a conflict.

use std::sync::atomic::Ordering::Relaxed;

use super::Space;
use super::fairness::{Attempts, LOCK_KEY};
use super::layout::{FILES, File};
use crate::files::{FilePath, FileResult};
use crate::{Batch, Condition, Error, Head};

/// What must stay as it was read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The one file, so that writers of different files do not conflict.
    File,
    /// The whole space, since no condition on records can rule out a new file in a folder.
    Space,
}

/// Commits the batch that `plan` makes from the file at `path`. Returns its answer, and the
/// version after it. If it writes nothing, nothing is committed.
pub fn mutate<T>(
    space: &Space,
    path: &FilePath,
    scope: Scope,
    mut plan: impl FnMut(Option<File>, &mut Batch) -> FileResult<T>,
) -> FileResult<(T, u64)> {
    let Space { store, partition, .. } = space;
    let mut attempts = Attempts::new(space, scope)?;
    let mut guess = if scope == Scope::File { space.epoch.load(Relaxed) } else { 0 };
    loop {
        let head = match std::mem::take(&mut guess) {
            0 => store.head(partition)?,
            epoch => Head { epoch, version: 0 },
        };
        let mut found = store.get(partition, FILES, &[LOCK_KEY, path.as_str().as_bytes()])?;
        let (record, lock) = (found.pop().flatten(), found.pop().flatten());
        let Some(mut batch) = attempts.begin(head.epoch, lock.as_ref())? else { continue };
        match scope {
            Scope::File => batch.expect(FILES, path.as_str(), record.as_ref().map(|at| at.version)),
            Scope::Space => batch.conditions.push(Condition::Version(head.version)),
        }

        let answer = plan(record.as_ref().map(File::decode).transpose()?, &mut batch)?;
        if batch.writes.is_empty() {
            return Ok((answer, head.version));
        }
        batch.notifies = true;
        match attempts.commit(batch) {
            Ok(head) => {
                space.epoch.store(head.epoch, Relaxed);
                return Ok((answer, head.version));
            }
            Err(Error::Conflict) => {}
            Err(error) => return Err(error.into()),
        }
    }
}
