//! Reads a YAML or JSON file.

use std::path::Path;

use serde_json::Value;

use crate::model::{Error, ErrorKind, Result, decode_text};

/// Parses a YAML or JSON file.
pub fn read_document(path: &Path) -> Result<Value> {
    let name = path.display();
    let bytes = std::fs::read(path)
        .map_err(|cause| Error::new(ErrorKind::Io, format!("could not read {name}: {cause}")))?;
    let text = &decode_text(&bytes, &name.to_string())?;
    serde_json::from_str(text).or_else(|_| serde_saphyr::from_str(text)).map_err(|cause| {
        // The parser's own message quotes the lines around the fault, which may hold a key.
        let place =
            cause.location().map(|at| format!(" at line {}, column {}", at.line(), at.column()));
        Error::invalid(format!("{name} is neither YAML nor JSON{}", place.unwrap_or_default()))
    })
}
