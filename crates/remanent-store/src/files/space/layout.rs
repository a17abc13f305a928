//! How a space's files are laid out in its partition. All of this is stored format.
//!
//! A file is whole chunks and a shorter tail. Chunks never change, and belong to an id rather than
//! a path, so a move does not touch them. The tail is in the file's own record, so a small file is
//! one read, and a small append rewrites less than a chunk.

use std::ops::Range;

use crate::files::FilePath;
use crate::{Batch, Collection, Error, Record, Result, Tracking, random};

/// Path → [`Extent`]. Small, so that listing and deleting read no content.
pub const NAMES: Collection = Collection { name: "file_names", tracking: Tracking::Logged };
/// Path → [`Extent`], then the tail.
pub const FILES: Collection = Collection { name: "files", tracking: Tracking::None };
/// A content id, then a chunk's number → its bytes.
pub const CHUNKS: Collection = Collection { name: "file_chunks", tracking: Tracking::None };

pub const CHUNK_BYTES: u64 = 8 << 10;

/// Which chunks a file has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Extent {
    pub size: u64,
    id: [u8; 16],
}

impl Extent {
    /// The extent of a new, empty file.
    pub fn fresh() -> Result<Self> {
        Ok(Self { size: 0, id: random::bytes()? })
    }

    /// Reads a value of [`NAMES`] or [`FILES`], and returns what follows the extent too.
    pub fn decode(value: &[u8]) -> Result<(Self, &[u8])> {
        let (size, rest) = value.split_first_chunk().ok_or_else(damaged)?;
        let (id, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        Ok((Self { size: u64::from_be_bytes(*size), id: *id }, rest))
    }

    fn encode(&self, tail: &[u8]) -> Vec<u8> {
        [&self.size.to_be_bytes()[..], &self.id, tail].concat()
    }

    pub fn chunks(&self) -> Range<u64> {
        0..self.size / CHUNK_BYTES
    }

    pub fn chunk_key(&self, number: u64) -> Vec<u8> {
        [&self.id[..], &number.to_be_bytes()].concat()
    }

    pub fn delete_chunks(&self, batch: &mut Batch) {
        self.chunks().for_each(|number| batch.delete(CHUNKS, self.chunk_key(number)));
    }
}

/// A record of [`FILES`].
pub struct File {
    pub extent: Extent,
    pub tail: Vec<u8>,
    pub version: u64,
}

impl File {
    pub fn decode(record: &Record) -> Result<Self> {
        let (extent, tail) = Extent::decode(&record.value)?;
        if tail.len() as u64 != extent.size % CHUNK_BYTES {
            return Err(damaged());
        }
        Ok(Self { extent, tail: tail.to_vec(), version: record.version })
    }
}

/// Stores at `path` the file that has `extent` and `tail`, with `more` added.
pub fn put(batch: &mut Batch, path: &FilePath, extent: Extent, tail: &[u8], more: &[u8]) {
    let (rest_of_chunk, later) = more.split_at(more.len().min(CHUNK_BYTES as usize - tail.len()));
    let first = [tail, rest_of_chunk].concat();
    let pieces = [first.as_slice()].into_iter().chain(later.chunks(CHUNK_BYTES as usize));
    let mut new_tail: &[u8] = &[];
    for (number, piece) in (extent.chunks().end..).zip(pieces) {
        if piece.len() as u64 == CHUNK_BYTES {
            batch.put(CHUNKS, extent.chunk_key(number), piece);
        } else {
            new_tail = piece;
        }
    }
    let extent = Extent { size: extent.size + more.len() as u64, ..extent };
    batch.put(FILES, path.as_str(), extent.encode(new_tail));
    batch.put(NAMES, path.as_str(), extent.encode(&[]));
}

/// Removes a path, but not its chunks.
pub fn unlink(batch: &mut Batch, path: &FilePath) {
    batch.delete(FILES, path.as_str());
    batch.delete(NAMES, path.as_str());
}

/// The path that is this key of [`NAMES`].
pub fn path(key: &[u8]) -> Result<FilePath> {
    str::from_utf8(key).map(FilePath::new).map_err(|_| damaged())
}

pub fn damaged() -> Error {
    Error::Corrupt("a stored file is damaged".to_owned())
}
