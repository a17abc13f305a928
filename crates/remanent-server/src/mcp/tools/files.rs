//! The files in the user's own space.

use remanent::internal::json_block;
use remanent::{ErrorKind, Files};
use remanent_api::{Code, Error, Result};
use remanent_text::WARNING;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Effect, Texts, Tool, UserScope};

/// These limits keep a result from filling the model's context window.
const BYTES_PER_READ: u64 = 48 << 10;
const MAX_NAMES: usize = 500;

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            ("list_files", "List files"),
            Effect::Reads,
            list,
            "List a folder of the text files that you keep for this user, such as notes and plans. \
             They are in memory, not on the user's computer, and `recall` does not search them.",
        ),
        Tool::new(
            ("read_file", "Read a file"),
            Effect::Reads,
            read,
            "Read one of the files that you keep for this user, and learn its version. A long one \
             comes in parts.",
        ),
        Tool::new(
            ("write_file", "Write a file"),
            Effect::Changes,
            write,
            "Keep a text file for this user, for what is too long or too structured to be a fact. \
             To change one, read it first, and give all of the new content with its `version`.",
        ),
        Tool::new(
            ("delete_file", "Delete a file"),
            Effect::Changes,
            delete,
            "Delete one of the files that you keep for this user. It cannot be undone.",
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct List {
    /// The folder. Default: "/".
    path: Option<String>,
    /// Only the names that come after this one.
    after: Option<String>,
}

fn list(scope: &UserScope, input: List) -> Result<Texts> {
    let mut names = scope.files()?.list(&input.path.unwrap_or_default())?;
    names.retain(|name| Some(name) > input.after.as_ref());
    if names.is_empty() {
        return Ok(vec!["There are no files here.".into()]);
    }
    let shown = names.iter().take(MAX_NAMES).map(|name| json!({ "name": name }));
    let mut texts = vec![json_block("Files, and folders that end in a slash", shown)];
    if names.len() > MAX_NAMES {
        texts.push("There are more: give the last name as `after`.".into());
    }
    Ok(texts)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Read {
    /// Such as "/plans/trip.md".
    path: String,
    /// The byte to start at. Default: 0.
    offset: Option<u64>,
}

fn read(scope: &UserScope, input: Read) -> Result<Texts> {
    let start = input.offset.unwrap_or(0);
    let part =
        scope.files()?.read_range(&input.path, start..start.saturating_add(BYTES_PER_READ))?;
    let part = part.ok_or_else(|| {
        Error::new(Code::NotFound, "there is no file at this path: see `list_files`")
    })?;
    // The range may end within a character.
    let text = part.bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    if start > part.size || (text.is_empty() && start < part.size) {
        return Err(Error::invalid("`offset` is past the end, or within a character"));
    }
    let (end, size, version) = (start + text.len() as u64, part.size, part.version);
    let mut heading = format!("The file is at version {version}. ");
    if start > 0 || end < size {
        heading += &format!("These are its bytes {start} to {end}, of {size}. ");
    }
    if end < size {
        heading += &format!("For more, give `offset` {end}. ");
    }
    // The content is a separate part, so that it is returned unchanged.
    Ok(vec![format!("{heading}All that follows is its content: {WARNING}."), text.into()])
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Write {
    /// Such as "/plans/trip.md". Folders need not be made.
    path: String,
    /// All of its text.
    content: String,
    /// The version that you read. Leave it out for a new file.
    version: Option<u64>,
}

fn write(scope: &UserScope, Write { path, content, version }: Write) -> Result<Texts> {
    let files = scope.files()?;
    let version = match files.write_if(&path, &content, version.filter(|&it| it > 0)) {
        Err(error) if error.kind() == ErrorKind::ConditionFailed => {
            version_with(&files, &path, &content)?.ok_or_else(|| {
                let cause = "the file is not as you last saw it, so nothing was written: read it, \
                    and give its `version`, or none if there is no such file";
                Error::new(Code::ConditionFailed, cause)
            })?
        }
        written => written?,
    };
    Ok(vec![format!("Written. The file is at version {version}.")])
}

/// Returns the file's version if it already has this content, as after a retried call.
fn version_with(files: &Files, path: &str, content: &str) -> Result<Option<u64>> {
    let file = files.read_range(path, ..=content.len() as u64)?;
    Ok(file.filter(|file| file.bytes == content.as_bytes()).map(|file| file.version))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Delete {
    /// The file, which cannot be a folder.
    path: String,
}

fn delete(scope: &UserScope, Delete { path }: Delete) -> Result<Texts> {
    let files = scope.files()?;
    if !files.list(&path)?.is_empty() {
        return Err(Error::invalid("this is a folder: delete its files one at a time"));
    }
    let told = if files.delete(&path)? > 0 { "Deleted." } else { "There is no such file." };
    Ok(vec![told.into()])
}
