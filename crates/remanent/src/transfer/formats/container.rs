//! Unpacks zip and gzip, which are detected by their first bytes.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use super::output::Output;
use super::{Item, Problem, ReadOptions, Sink, walker};

/// Passes everything in `input` to `sink`, until the end or until `sink` breaks.
///
/// Faults in the content are [`Item::Problem`]s. Only a failure to read is an error.
pub(crate) fn read(mut input: impl Read, options: &ReadOptions, sink: Sink<'_>) -> io::Result<()> {
    let magic = first_bytes(&mut input, 4)?;
    let mut input = magic.as_slice().chain(input);
    if is_zip(&magic) {
        // A zip's index is at its end, so a piped one is copied to an anonymous temporary file.
        let mut file = tempfile::tempfile()?;
        io::copy(&mut input, &mut file)?;
        return read_zip(file, options, sink);
    }
    let count = Cell::new(0);
    let mut output = Output::new(options, &count, sink);
    read_document(&mut Counted { inner: input, count: &count }, &mut output)
}

/// Like [`read`], for a file or a named pipe.
pub(crate) fn read_file(path: &Path, options: &ReadOptions, sink: Sink<'_>) -> io::Result<()> {
    let mut file = File::open(path)?;
    let magic = first_bytes(&mut file, 4)?;
    if is_zip(&magic) && file.metadata()?.is_file() {
        read_zip(file, options, sink)
    } else {
        read(magic.as_slice().chain(file), options, sink)
    }
}

fn is_zip(magic: &[u8]) -> bool {
    matches!(magic, b"PK\x03\x04" | b"PK\x05\x06")
}

/// Reads one file or zip entry.
fn read_document(input: &mut dyn Read, output: &mut Output) -> io::Result<()> {
    let mut read = || {
        let magic = first_bytes(input, 2)?;
        let mut input = magic.as_slice().chain(&mut *input);
        if magic == b"\x1f\x8b" {
            walker::walk(&mut MultiGzDecoder::new(input), output)
        } else {
            walker::walk(&mut input, output)
        }
    };
    let result = read();
    output.finish();
    match result {
        Err(error) if is_damage(&error) => {
            output.problem(Problem::new(format!("the file is damaged or incomplete: {error}")));
            Ok(())
        }
        other => other,
    }
}

/// Whether a decompressor raised the error, rather than the device.
fn is_damage(error: &io::Error) -> bool {
    use ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
    error.raw_os_error().is_none()
        && matches!(error.kind(), InvalidData | InvalidInput | UnexpectedEof)
}

fn read_zip(file: File, options: &ReadOptions, sink: Sink<'_>) -> io::Result<()> {
    let count = Cell::new(0);
    let mut refuse = |cause: String| {
        let _ = sink(Item::Problem(Problem::new(cause)));
        Ok(())
    };
    let mut archive = match ZipArchive::new(Counted { inner: BufReader::new(file), count: &count })
    {
        Ok(archive) => archive,
        Err(error) => return refuse(format!("the zip is damaged or incomplete: {error}")),
    };
    let names = (0..archive.len())
        .filter_map(|index| Some((archive.name_for_index(index)?.ok()?.into_owned(), index)));
    let entries = entries_to_read(names.collect());
    if entries.is_empty() {
        return refuse(
            "the zip holds no conversations.json, nor any .jsonl or .json file \
             (if it holds other zips, unpack it and import those)"
                .into(),
        );
    }

    count.set(0);
    let mut output = Output::new(options, &count, sink);
    for (name, index) in entries {
        if output.is_stopped() {
            break;
        }
        output.enter(name);
        let cause = match archive.by_index(index).map(|mut it| read_document(&mut it, &mut output))
        {
            Ok(Ok(())) => continue,
            // Only the device's errors have a number. Some of the zip's come at the first read.
            Ok(Err(error)) if error.raw_os_error().is_some() => return Err(error),
            Ok(Err(error)) => error.to_string(),
            Err(error) => error.to_string(),
        };
        output.problem(Problem::new(format!("cannot be unpacked: {cause}")));
    }
    Ok(())
}

/// The entries whose names most suggest chats, in order. An export's other JSON files are not chats.
fn entries_to_read(mut entries: Vec<(String, usize)>) -> Vec<(String, usize)> {
    let rank = |path: &str| {
        let name = path.rsplit(['/', '\\']).next()?.to_lowercase();
        let (stem, extension) = name.trim_end_matches(".gz").rsplit_once('.')?;
        let is_export = stem.strip_prefix("conversations").is_some_and(|suffix| {
            suffix.bytes().all(|byte| byte.is_ascii_digit() || b"-_".contains(&byte))
        });
        match extension {
            // macOS adds a `._name` of file attributes for each file.
            _ if name.starts_with('.') => None,
            "json" if is_export => Some(0),
            "jsonl" | "ndjson" => Some(1),
            "json" => Some(2),
            _ => None,
        }
    };
    let best = entries.iter().filter_map(|(name, _)| rank(name)).min();
    entries.retain(|(name, _)| best.is_some() && rank(name) == best);
    entries.sort();
    entries
}

struct Counted<'a, R> {
    inner: R,
    count: &'a Cell<u64>,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = self.inner.read(buffer)?;
        self.count.set(self.count.get() + size as u64);
        Ok(size)
    }
}

impl<R: Seek> Seek for Counted<'_, R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.inner.seek(position)
    }
}

/// Up to `count` bytes, however few each read gives.
fn first_bytes(input: &mut dyn Read, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}
