//! Files in named spaces.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::Method;
use remanent::{Appended, File, Watcher};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Deleted, Names, Nothing, route};
use crate::input::given;
use crate::{Api, Error, Operation, Result};

pub(super) fn rows() -> Vec<Operation> {
    vec![
        route(Method::GET, "/v1/file", "read_file").json(read, "Read a file"),
        route(Method::GET, "/v1/file/range", "read_file_range")
            .json(read_range, "Read some of its bytes"),
        route(Method::GET, "/v1/file/exists", "file_exists")
            .json(exists, "Say whether there is a file at a path or beneath it"),
        route(Method::PUT, "/v1/file", "write_file").json(write, "Create or replace a file"),
        route(Method::POST, "/v1/file/append", "append_file")
            .json(append, "Add to the end of a file, creating it if need be"),
        route(Method::POST, "/v1/file/move", "move_file")
            .json(rename, "Move a file, and everything beneath it"),
        route(Method::DELETE, "/v1/file", "delete_file")
            .json(delete, "Remove a file, and everything beneath it"),
        route(Method::GET, "/v1/files", "list_files")
            .json(list, "List the names in a folder. A folder's ends in a slash"),
        route(Method::GET, "/v1/files/versions", "list_file_versions")
            .json(versions, "Give the version of each file at a path or beneath it"),
        route(Method::GET, "/v1/files/watch", "watch_files")
            .events(watch, "Follow changes at a path and beneath it, as server-sent events"),
        route(Method::GET, "/v1/spaces", "list_spaces").json(spaces, "List the spaces"),
        route(Method::DELETE, "/v1/space", "erase_space")
            .json(erase, "Erase a whole space, for good")
            .slow(),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OnePath {
    /// Default: the user's own for a key that is bound to one, and otherwise `default`.
    space: Option<String>,
    /// Split at each slash. Everything else in it is literal.
    path: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OneFolder {
    /// Default: the user's own for a key that is bound to one, and otherwise `default`.
    space: Option<String>,
    /// Default: the root.
    #[serde(default)]
    path: String,
}

fn no_file() -> Error {
    Error::not_found("file at this path")
}

fn read(api: &Api, input: OnePath) -> Result<File> {
    api.files(input.space)?.read(&input.path)?.ok_or_else(no_file)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReadFileRange {
    /// Default: the user's own for a key that is bound to one, and otherwise `default`.
    space: Option<String>,
    /// The file's path.
    path: String,
    /// The first byte.
    #[serde(default)]
    start: u64,
    /// The first byte that is left out. Default: the end.
    end: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
struct FileRange {
    /// The bytes, in base64, since a range may cut a character.
    base64: String,
    /// The bytes in the whole file.
    size: u64,
    version: u64,
}

fn read_range(api: &Api, input: ReadFileRange) -> Result<FileRange> {
    let range = input.start..input.end.unwrap_or(u64::MAX);
    let found = api.files(input.space)?.read_range(&input.path, range)?.ok_or_else(no_file)?;
    Ok(FileRange { base64: STANDARD.encode(found.bytes), size: found.size, version: found.version })
}

#[derive(Serialize, JsonSchema)]
struct Exists {
    exists: bool,
}

fn exists(api: &Api, input: OnePath) -> Result<Exists> {
    Ok(Exists { exists: api.files(input.space)?.exists(&input.path)? })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WriteFile {
    /// Default: the user's own for a key that is bound to one, and otherwise `default`.
    space: Option<String>,
    path: String,
    content: String,
    /// Write only if the file has this version or, for null, does not exist.
    #[serde(default, deserialize_with = "given")]
    if_version: Option<Option<u64>>,
}

#[derive(Serialize, JsonSchema)]
struct Written {
    /// The file's new version.
    version: u64,
}

fn write(api: &Api, input: WriteFile) -> Result<Written> {
    let files = api.files(input.space)?;
    let version = match input.if_version {
        Some(expected) => files.write_if(&input.path, &input.content, expected)?,
        None => files.write(&input.path, &input.content)?,
    };
    Ok(Written { version })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AppendFile {
    /// Default: the user's own for a key that is bound to one, and otherwise `default`.
    space: Option<String>,
    path: String,
    content: String,
}

fn append(api: &Api, input: AppendFile) -> Result<Appended> {
    Ok(api.files(input.space)?.append(&input.path, &input.content)?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct MoveFile {
    /// Default: the user's own for a key that is bound to one, and otherwise `default`.
    space: Option<String>,
    from: String,
    to: String,
    /// Whether it may land on files that exist.
    #[serde(default)]
    replace: bool,
}

#[derive(Serialize, JsonSchema)]
struct Moved {
    /// How many files.
    moved: u64,
}

fn rename(api: &Api, input: MoveFile) -> Result<Moved> {
    Ok(Moved { moved: api.files(input.space)?.rename(&input.from, &input.to, input.replace)? })
}

fn delete(api: &Api, input: OnePath) -> Result<Deleted> {
    Ok(Deleted { deleted: api.files(input.space)?.delete(&input.path)? })
}

fn list(api: &Api, input: OneFolder) -> Result<Names> {
    Ok(Names { items: api.files(input.space)?.list(&input.path)? })
}

#[derive(Serialize, JsonSchema)]
struct FileVersions {
    /// By absolute path.
    versions: BTreeMap<String, u64>,
}

fn versions(api: &Api, input: OneFolder) -> Result<FileVersions> {
    Ok(FileVersions { versions: api.files(input.space)?.versions(&input.path)? })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WatchFiles {
    /// Default: the user's own for a key that is bound to one, and otherwise `default`.
    space: Option<String>,
    /// Default: the root. It need not exist.
    #[serde(default)]
    path: String,
    /// An earlier event's `id`, to go on from. The `Last-Event-ID` header wins over it.
    cursor: Option<String>,
}

fn watch(api: &Api, input: WatchFiles) -> Result<Watcher> {
    let files = api.files(input.space)?;
    Ok(match input.cursor {
        Some(cursor) => files.watch_from(&input.path, &cursor)?,
        None => files.watch(&input.path)?,
    })
}

fn spaces(api: &Api, _: Nothing) -> Result<Names> {
    Ok(Names { items: api.memory.spaces()? })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OneSpace {
    /// Its name.
    space: String,
}

fn erase(api: &Api, input: OneSpace) -> Result<Nothing> {
    Ok(api.files(Some(input.space))?.erase().map(|()| Nothing {})?)
}
