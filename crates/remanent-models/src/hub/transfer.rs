//! Downloads one file, and resumes it when the connection breaks.

use std::io::{self, Read, Seek, SeekFrom, Write};

use super::cache::{Blob, Cache};
use super::client::Client;
use super::{Download, unwritable};

/// Continues from whatever an earlier process received, for as long as each attempt gets further.
pub(super) fn receive(
    client: &mut Client,
    blob: &Blob,
    cache: &Cache,
    mut progress: Download,
    report: &dyn Fn(&Download),
) -> Result<(), String> {
    let unwritable = |error| unwritable(cache, error);
    let (mut furthest, mut has_started_afresh) = (0, false);
    loop {
        let mut temp_file = blob.temp_file().map_err(unwritable)?;
        progress.received = temp_file.file.seek(SeekFrom::End(0)).map_err(unwritable)?;
        let (mut body, resumes) =
            client.open(&progress.model, &progress.file, progress.received)?;
        if !resumes {
            temp_file.clear().map_err(unwritable)?;
            progress.received = 0;
        }
        has_started_afresh |= progress.received == 0;
        let broken = copy(&mut body, &mut temp_file.file, &mut progress, report);
        let Download { file, received, .. } = &progress;
        match broken.map_err(unwritable)? {
            Some(_) if *received > furthest => furthest = *received,
            Some(error) => {
                return Err(format!(
                    "{file} broke off after {received} bytes ({error}); try again, with a longer HF_HUB_DOWNLOAD_TIMEOUT if the network is slow"
                ));
            }
            None if blob.accept(temp_file).map_err(unwritable)? => return Ok(()),
            None if has_started_afresh => {
                return Err(format!("{file} arrived damaged (wrong checksum); try again"));
            }
            // What the earlier process left may be at fault, and is gone now.
            None => (furthest, has_started_afresh) = (0, true),
        }
    }
}

/// Fails if the file cannot be written, and otherwise returns any error in reading.
fn copy(
    body: &mut dyn Read,
    file: &mut dyn Write,
    progress: &mut Download,
    report: &dyn Fn(&Download),
) -> io::Result<Option<io::Error>> {
    let mut buffer = vec![0; 1 << 18];
    report(progress);
    loop {
        match body.read(&mut buffer) {
            Ok(0) => return Ok(None),
            Ok(read) => {
                file.write_all(&buffer[..read])?;
                progress.received += read as u64;
                report(progress);
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Ok(Some(error)),
        }
    }
}
