//! Export and import, which stream.

use std::io::{Read, Write};

use http::Method;
use remanent::{ImportOptions, Imported, Problem};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{AnyUser, route};
use crate::{Api, Error, Operation, Result};

/// How many problems the error for an unreadable file lists.
const NAMED_PROBLEMS: usize = 5;

pub(super) fn rows() -> Vec<Operation> {
    vec![
        route(Method::GET, "/v1/export", "export_memory")
            .download(export, "Write out one user's memory or the tenant's, as JSON lines"),
        route(Method::POST, "/v1/import", "import_memory")
            .upload(import, "Import message lines, a ChatGPT or Claude export, or one of ours"),
    ]
}

fn export(api: &Api, input: AnyUser, output: &mut dyn Write) -> Result<()> {
    Ok(api.memory.export(input.user.as_deref(), output).map(drop)?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Import {
    /// The user of messages that name none.
    user: Option<String>,
    /// List every message under `outcomes`.
    #[serde(default)]
    each: bool,
    /// Also bring back what was forgotten.
    #[serde(default)]
    revive: bool,
}

fn import(api: &Api, input: Import, content: &mut dyn Read) -> Result<Imported> {
    let mut options = ImportOptions::new().revive(input.revive);
    options.user = input.user;
    let mut imported = api.memory.import_from_with(content, &options)?;
    let took_nothing =
        imported.users.is_empty() && imported.files + imported.records + imported.forgotten == 0;
    if took_nothing && !imported.problems.is_empty() {
        return Err(unreadable(&imported.problems));
    }
    imported.outcomes.retain(|_| input.each);
    Ok(imported)
}

fn unreadable(problems: &[Problem]) -> Error {
    let named: Vec<_> = problems.iter().take(NAMED_PROBLEMS).map(ToString::to_string).collect();
    let more = if problems.len() > named.len() { "; and more" } else { "" };
    Error::invalid(format!("nothing was imported: {}{more}", named.join("; ")))
}
