//! AG2's Redis keys, answering as the API's operations on files do.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use remanent::{Files, Watcher};
use remanent_api::{Code, Error, Result};
use serde::Deserialize;
use serde_json::json;

use crate::json::{encode, parse, unknown};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Input {
    path: String,
    content: Option<String>,
    start: u64,
    end: Option<u64>,
    cursor: Option<String>,
}

pub fn call(files: &Files, id: &str, input: &str) -> Result<String> {
    let Input { path, content, start, end, .. } = parse(input)?;
    let content = || content.as_deref().ok_or_else(|| Error::invalid("`content` must be text"));
    encode(&match id {
        "read_file_range" => {
            let found = files.read_range(&path, start..end.unwrap_or(u64::MAX))?;
            let found = found.ok_or_else(|| Error::new(Code::NotFound, "there is no such file"))?;
            json!({ "base64": STANDARD.encode(found.bytes), "size": found.size, "version": found.version })
        }
        "write_file" => json!({ "version": files.write(&path, content()?)? }),
        "append_file" => json!(files.append(&path, content()?)?),
        "delete_file" => json!({ "deleted": files.delete(&path)? }),
        "file_exists" => json!({ "exists": files.exists(&path)? }),
        "list_files" => json!({ "items": files.list(&path)? }),
        "list_file_versions" => json!({ "versions": files.versions(&path)? }),
        _ => return Err(unknown(id)),
    })
}

pub fn watch(files: &Files, input: &str) -> Result<Watcher> {
    let Input { path, cursor, .. } = parse(input)?;
    Ok(cursor.map_or_else(|| files.watch(&path), |cursor| files.watch_from(&path, &cursor))?)
}
