//! Changing files. Each mutation reads, plans one conditional batch, and retries on a conflict.

use std::sync::atomic::Ordering::Relaxed;

use super::fairness::{Attempts, LOCK_KEY};
use super::layout::{self, Extent, FILES, File};
use super::{Space, reads};
use crate::files::{Appended, Expect, FileError, FilePath, FileResult};
use crate::{Batch, Condition, Error, Head};

/// What must stay as it was read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The one file, so that writers of different files do not conflict.
    File,
    /// The whole space, since no condition on records can rule out a new file in a folder.
    Space,
}

pub fn write(space: &Space, path: &FilePath, content: &[u8], expect: Expect) -> FileResult<u64> {
    space.limits.check(path, content.len() as u64)?;
    let ((), version) = mutate(space, path, Scope::File, |old, batch| {
        match (expect, old.as_ref().map(|old| old.version)) {
            (Expect::Anything, _) | (Expect::Absent, None) => {}
            (Expect::Version(expected), Some(found)) if expected == found => {}
            (_, found) => return Err(FileError::ConditionFailed { found }),
        }
        if let Some(old) = old {
            old.extent.delete_chunks(batch);
        }
        layout::put(batch, path, Extent::fresh()?, &[], content);
        Ok(())
    })?;
    Ok(version)
}

pub fn append(space: &Space, path: &FilePath, content: &[u8]) -> FileResult<Appended> {
    let (offset, version) = mutate(space, path, Scope::File, |old, batch| {
        let (extent, tail) = match old {
            Some(old) => (old.extent, old.tail),
            None => (Extent::fresh()?, Vec::new()),
        };
        space.limits.check(path, extent.size.saturating_add(content.len() as u64))?;
        layout::put(batch, path, extent, &tail, content);
        Ok(extent.size)
    })?;
    Ok(Appended { offset, version })
}

pub fn delete(space: &Space, path: &FilePath) -> FileResult<u64> {
    let (count, _) = mutate(space, path, Scope::Space, |_, batch| {
        let entries = reads::covered(space, path)?;
        for entry in &entries {
            entry.extent.delete_chunks(batch);
            layout::unlink(batch, &entry.path);
        }
        Ok(entries.len() as u64)
    })?;
    Ok(count)
}

pub fn rename(space: &Space, from: &FilePath, to: &FilePath, replace: bool) -> FileResult<u64> {
    from.check_apart(to)?;
    let (count, _) = mutate(space, from, Scope::Space, |_, batch| {
        let sources: Vec<_> = reads::covered(space, from)?.into_iter().map(|at| at.path).collect();
        if sources.is_empty() {
            return Err(FileError::NotFound);
        }
        let targets: Vec<_> = sources.iter().map(|source| source.moved(from, to)).collect();
        targets.iter().try_for_each(|target| space.limits.check(target, 0))?;
        for occupant in reads::entries(space, &targets)?.into_iter().flatten() {
            if !replace {
                return Err(FileError::ConditionFailed { found: Some(occupant.version) });
            }
            occupant.extent.delete_chunks(batch);
        }
        let records = reads::get(space, FILES, &sources)?;
        // A record that has gone since the scan is left out, as the batch will then be refused.
        for ((source, target), record) in sources.iter().zip(&targets).zip(records) {
            layout::unlink(batch, source);
            if let Some(file) = record.as_ref().map(File::decode).transpose()? {
                layout::put(batch, target, file.extent, &file.tail, &[]);
            }
        }
        Ok(sources.len() as u64)
    })?;
    Ok(count)
}

/// Commits the batch that `plan` makes from the file at `path`. Returns its answer, and the
/// version after it. If it writes nothing, nothing is committed.
fn mutate<T>(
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
