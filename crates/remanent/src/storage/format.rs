//! The version of the record encodings, and the migrations between versions.

use remanent_store::{Batch, Partition};

use super::{Db, SETTINGS, decode_json, encode_json};
use crate::model::{ErrorKind, Result};

/// The setting that holds the version. Format 1 had none.
const FORMAT_SETTING: &str = "format";

/// Rewrites the records of one format as those of the next. It must be safe to repeat and to run in
/// several processes at once, since the version is raised only after it has finished.
type Migration = fn(&Db) -> Result<()>;

/// The first goes from format 1 to format 2, which reads every record of format 1 as it was.
const MIGRATIONS: &[Migration] = &[|db| db.for_each_user(None, |user| db.resanitise(user))];

/// Brings a store to this release's format, and refuses one in a newer format.
pub(super) fn migrate(db: &Db) -> Result<()> {
    migrate_with(&db.unchecked(), MIGRATIONS)
}

fn migrate_with(db: &Db, migrations: &[Migration]) -> Result<()> {
    let (found, supported) = (stored_format(db)?.0, migrations.len() as u32 + 1);
    if found > supported {
        return Err(remanent_store::Error::NewerFormat { found, supported }.into());
    }
    for (format, migration) in (2..).zip(migrations).filter(|&(format, _)| format > found) {
        let recorded = migration(db).and_then(|()| {
            db.transact(|| {
                let ((stored, version), mut batch) =
                    (stored_format(db)?, Batch::new(Partition::root()));
                batch.expect(SETTINGS, FORMAT_SETTING, version);
                batch.put(SETTINGS, FORMAT_SETTING, encode_json(&format)?);
                Ok(((stored < format).then_some(batch), ()))
            })
        });
        // A full store must open, so that something can be erased. The step is then repeated later.
        match recorded {
            Err(error) if error.kind() == ErrorKind::StoreFull => break,
            recorded => recorded?,
        }
    }
    Ok(())
}

/// The store's format, and the version of the record that holds it.
fn stored_format(db: &Db) -> Result<(u32, Option<u64>)> {
    let record = db.get_one(&Partition::root(), SETTINGS, FORMAT_SETTING)?;
    Ok((record.as_ref().map_or(Ok(1), decode_json)?, record.map(|record| record.version)))
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::config::Settings;
    use crate::model::Error;

    thread_local!(static RUN: RefCell<String> = RefCell::default());

    fn note(step: char) -> Result<()> {
        RUN.with_borrow_mut(|run| run.push(step));
        Ok(())
    }

    #[test]
    fn steps_run_in_order_resume_after_a_failure_and_shut_out_older_releases() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("memory.db");
        let open = || Db::open(path.to_str().unwrap(), &Settings::default(), "default", false);
        let db = open().unwrap();
        let with = |later: &[Migration]| migrate_with(&db, &[MIGRATIONS, later].concat());

        with(&[|_| note('a'), |_| Err(Error::invalid("interrupted"))]).unwrap_err();
        with(&[|_| note('a'), |_| note('b'), |_| note('c')]).unwrap();
        with(&[|_| note('a'), |_| note('b'), |_| note('c')]).unwrap();
        assert_eq!(RUN.take(), "abc");

        let refusal = open().err().unwrap();
        assert_eq!(refusal.kind(), ErrorKind::NewerFormat);
        assert!(refusal.to_string().contains("format version 5"), "{refusal}");
    }
}
