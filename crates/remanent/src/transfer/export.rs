//! Writes everything out as JSON lines.

use std::io::{BufWriter, Write};

use remanent_store::{KeyRange, Partition};

use crate::formats::{EXPORT_KEY, EXPORT_VERSION};
use crate::layout::{self, MESSAGES};
use crate::{Error, ErrorKind, Memory, Result};

impl Memory {
    /// Writes one user's messages, or every user's, in the form that [`import`](Self::import) reads.
    /// Returns how many there were.
    pub fn export(&self, user: Option<&str>, output: impl Write) -> Result<u64> {
        let only = user.map(|user| self.partition(user)).transpose()?;
        let mut output = BufWriter::new(output);
        writeln!(output, "{{\"{EXPORT_KEY}\":{EXPORT_VERSION}}}").map_err(failed)?;
        let mut count = 0;
        let mut export_user = |partition: &Partition| {
            layout::for_each_page(
                &*self.engine.store,
                partition,
                MESSAGES,
                KeyRange::default(),
                |records| {
                    count += records.len() as u64;
                    records.iter().try_for_each(|record| {
                        serde_json::to_writer(
                            &mut output,
                            &layout::decode_message(partition, record)?,
                        )
                        .map_err(failed)?;
                        output.write_all(b"\n").map_err(failed)
                    })
                },
            )
        };
        match only {
            Some(partition) => export_user(&partition)?,
            None => self.engine.for_each_user(Some(&self.tenant), export_user)?,
        }
        output.flush().map_err(failed)?;
        Ok(count)
    }
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, format!("could not write the export: {cause}"))
}
