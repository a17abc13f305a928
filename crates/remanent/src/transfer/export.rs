//! Writes everything out as JSON lines.

use std::io::{BufWriter, Write};

use remanent_store::Partition;
use serde::Serialize;

use super::formats::{EXPORT_KEY, EXPORT_VERSION, FACT_KEY, FILE_KEY, RECORD_KEY};
use super::{ExportedFact, ExportedRecord, Transfer};
use crate::model::{Error, ErrorKind, Result, counted};
use crate::storage::{self, FACTS, FactKey, MESSAGES, StoredFact};

impl Transfer<'_> {
    pub fn export(&self, user: Option<&str>, output: impl Write) -> Result<u64> {
        let user = self.0.db.access.effective_user(user);
        let only = user.map(|user| self.0.db.partition(user)).transpose()?;
        self.0.conversations().sweep_with_messages(user)?;
        let mut output = BufWriter::new(output);
        writeln!(output, "{{\"{EXPORT_KEY}\":{EXPORT_VERSION}}}").map_err(failed)?;
        let (mut count, mut damaged) = (0, 0);
        let mut export_user = |partition: &Partition| {
            self.0.db.for_each(partition, FACTS, |record| {
                let Ok(fact) = StoredFact::decode(&record.value) else {
                    damaged += 1;
                    return Ok(());
                };
                let (user, id) = (partition.user.clone(), FactKey::decode(&record.key)?);
                write_line(
                    &mut output,
                    FACT_KEY,
                    &ExportedFact { user, id, fact: StoredFact { labels: None, ..fact } },
                )
            })?;
            self.0.db.for_each(partition, MESSAGES, |record| {
                let Ok(message) = storage::decode_message(partition, record) else {
                    damaged += 1;
                    return Ok(());
                };
                count += 1;
                serde_json::to_writer(&mut output, &message).map_err(failed)?;
                writeln!(output).map_err(failed)
            })?;
            self.own_records(partition, &mut |it| write_record(&mut output, it, &mut damaged))
        };
        match only {
            Some(partition) => export_user(&partition)?,
            None => self.0.db.for_each_user(Some(&self.0.db.access.tenant), export_user)?,
        }
        self.shared_records(user, &mut |it| write_record(&mut output, it, &mut damaged))?;
        self.for_each_file(user, |file| write_line(&mut output, FILE_KEY, &file))?;
        output.flush().map_err(failed)?;
        if damaged > 0 {
            let lost = counted(damaged, "damaged record");
            let text =
                format!("{lost} could not be read; the rest, with {count} messages, was exported");
            return Err(Error::new(ErrorKind::Store, text));
        }
        Ok(count)
    }
}

fn write_record(
    output: &mut impl Write,
    record: Result<ExportedRecord>,
    damaged: &mut u64,
) -> Result<()> {
    let Ok(record) = record else {
        *damaged += 1;
        return Ok(());
    };
    write_line(output, RECORD_KEY, &record)
}

/// Not by way of a `Value`, which would round long numbers and spell a vector's as doubles.
fn write_line(output: &mut impl Write, key: &str, record: &impl Serialize) -> Result<()> {
    let record = serde_json::to_string(record).map_err(failed)?;
    writeln!(output, "{{\"{key}\":{record}}}").map_err(failed)
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, format!("could not write the export: {cause}"))
}
