//! Reading files and folders, with work proportional to the result.

use std::ops::Range;

use super::Space;
use super::layout::{self, CHUNK_BYTES, CHUNKS, Extent, FILES, File, NAMES};
use crate::files::path::first_name;
use crate::files::{Content, FilePath};
use crate::{Collection, KeyRange, Order, Record, Result};

const SHORTEST_PAGE: usize = 32;
const LONGEST_PAGE: usize = 4096;

/// A record of [`NAMES`].
pub struct Entry {
    pub path: FilePath,
    pub extent: Extent,
    pub version: u64,
}

impl Entry {
    fn decode(record: Record) -> Result<Self> {
        let (extent, _) = Extent::decode(&record.value)?;
        Ok(Self { path: layout::path(&record.key)?, extent, version: record.version })
    }
}

pub fn read(space: &Space, path: &FilePath, range: Range<u64>) -> Result<Option<Content>> {
    let mut incomplete = None;
    loop {
        let Some(record) = get(space, FILES, [path])?.pop().flatten() else { return Ok(None) };
        let file = File::decode(&record)?;
        if let Some(bytes) = assemble(space, &file, &range)? {
            return Ok(Some(Content { bytes, size: file.extent.size, version: file.version }));
        }
        // Chunks are deleted only with their file, so it has been replaced or is damaged.
        if incomplete.replace(file.extent) == Some(file.extent) {
            return Err(layout::damaged());
        }
    }
}

/// The file's bytes in `range`, or `None` if a chunk is missing.
fn assemble(space: &Space, file: &File, range: &Range<u64>) -> Result<Option<Vec<u8>>> {
    let (start, end) = (range.start, range.end.min(file.extent.size));
    if start >= end {
        return Ok(Some(Vec::new()));
    }
    let first = start / CHUNK_BYTES;
    let numbers = first..end.div_ceil(CHUNK_BYTES).min(file.extent.chunks().end);
    let keys: Vec<_> = numbers.map(|number| file.extent.chunk_key(number)).collect();
    let mut bytes = Vec::with_capacity(keys.len() * CHUNK_BYTES as usize + file.tail.len());
    for chunk in get_keys(space, CHUNKS, keys.iter().map(Vec::as_slice))? {
        let Some(chunk) = chunk.filter(|chunk| chunk.value.len() as u64 == CHUNK_BYTES) else {
            return Ok(None);
        };
        bytes.extend(chunk.value);
    }
    bytes.extend(&file.tail);
    bytes.truncate((end - first * CHUNK_BYTES) as usize);
    bytes.drain(..(start % CHUNK_BYTES) as usize);
    Ok(Some(bytes))
}

/// Paths sort as their listed names do, so this walks them, and jumps over each subfolder. A page
/// is sized by how many names the last one gave, so that few rows are read for nothing.
pub fn list(space: &Space, path: &FilePath) -> Result<Vec<String>> {
    let folder = path.folder();
    let mut range = KeyRange::prefix(folder.as_bytes());
    let (mut names, mut limit) = (Vec::<String>::new(), SHORTEST_PAGE);
    loop {
        let page = space.store.scan(&space.partition, NAMES, &range, Order::Ascending, limit)?;
        let known = names.len();
        for record in &page {
            let rest =
                str::from_utf8(&record.key[folder.len()..]).map_err(|_| layout::damaged())?;
            let name = first_name(rest);
            if names.last().is_none_or(|last| last != name) {
                names.push(name.to_owned());
            }
        }
        let Some(last) = names.last().filter(|_| page.len() == limit) else { return Ok(names) };
        let key = format!("{folder}{last}").into_bytes();
        range = match KeyRange::prefix(&key).end {
            Some(start) if last.ends_with('/') => KeyRange { start, ..range },
            _ => range.after(&key),
        };
        limit = ((names.len() - known) * 16).clamp(SHORTEST_PAGE, LONGEST_PAGE);
    }
}

pub fn exists(space: &Space, path: &FilePath) -> Result<bool> {
    // Between a path and those beneath it lie only its neighbours, such as `a.txt` for `a`.
    let end = KeyRange::prefix(path.folder().as_bytes()).end;
    let range = KeyRange { start: path.as_str().into(), end };
    match space.store.scan(&space.partition, NAMES, &range, Order::Descending, 1)?.first() {
        None => Ok(false),
        Some(last) if path.covers(&layout::path(&last.key)?) => Ok(true),
        Some(_) => Ok(get(space, NAMES, [path])?.pop().flatten().is_some()),
    }
}

/// The files at the path or beneath it, in order.
pub fn covered(space: &Space, path: &FilePath) -> Result<Vec<Entry>> {
    let mut records = Vec::new();
    if !path.is_root() {
        records.extend(get(space, NAMES, [path])?.pop().flatten());
    }
    let mut range = KeyRange::prefix(path.folder().as_bytes());
    loop {
        let page =
            space.store.scan(&space.partition, NAMES, &range, Order::Ascending, LONGEST_PAGE)?;
        let next = page.get(LONGEST_PAGE - 1).map(|last| range.after(&last.key));
        records.extend(page);
        match next {
            Some(next) => range = next,
            None => return records.into_iter().map(Entry::decode).collect(),
        }
    }
}

/// The entry at each path.
pub fn entries<'a>(
    space: &Space,
    paths: impl IntoIterator<Item = &'a FilePath>,
) -> Result<Vec<Option<Entry>>> {
    get(space, NAMES, paths)?
        .into_iter()
        .map(|found| found.map(Entry::decode).transpose())
        .collect()
}

/// The record at each path.
pub fn get<'a>(
    space: &Space,
    collection: Collection,
    paths: impl IntoIterator<Item = &'a FilePath>,
) -> Result<Vec<Option<Record>>> {
    get_keys(space, collection, paths.into_iter().map(|path| path.as_str().as_bytes()))
}

fn get_keys<'a>(
    space: &Space,
    collection: Collection,
    keys: impl Iterator<Item = &'a [u8]>,
) -> Result<Vec<Option<Record>>> {
    let keys: Vec<&[u8]> = keys.collect();
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    space.store.get(&space.partition, collection, &keys)
}
