//! The stock prompts, and the user's overrides.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde_json::Value;

use crate::config::Language;
use crate::model::{Error, Result};

type Table = HashMap<String, HashMap<Language, String>>;

static STOCK: LazyLock<Table> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("stock.yaml")).expect("a test reads the stock prompts")
});

/// Overrides, by name and language.
#[derive(Clone, Default)]
pub(crate) struct Prompts(Table);

impl Prompts {
    /// Adds the overrides in a document. MemoryScope's `NAME_system` is our `NAME`, and its
    /// `NAME_few_shot` follows that.
    pub fn with(mut self, document: &Value, origin: &str) -> Result<Self> {
        let table: Table = serde_json::from_value(document.clone()).map_err(|cause| {
            Error::invalid(format!("{origin} must map names to `en` and `zh` texts: {cause}"))
        })?;
        for (name, texts) in table {
            let name = name.strip_suffix("_system").unwrap_or(&name);
            if !STOCK.contains_key(name.strip_suffix("_few_shot").unwrap_or(name)) {
                let mut known: Vec<_> = STOCK.keys().map(String::as_str).collect();
                known.sort_unstable();
                return Err(Error::invalid(format!(
                    "{origin} has the unsupported prompt `{name}`: the prompts are {}",
                    known.join(", ")
                )));
            }
            self.0.entry(name.into()).or_default().extend(texts);
        }
        Ok(self)
    }

    /// A prompt with its `{placeholders}` filled in.
    pub fn get(&self, name: &str, language: Language, values: &[(&str, &str)]) -> String {
        let find = |name: &str| {
            [&self.0, &STOCK].into_iter().find_map(|table| table.get(name)?.get(&language))
        };
        let parts = [find(name), find(&format!("{name}_few_shot"))].into_iter().flatten();
        fill(&parts.map(String::as_str).collect::<Vec<_>>().join("\n\n"), values)
    }
}

/// In one pass, so that a value's own braces stay text.
fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once('}').and_then(|(name, rest)| {
            let name = if name == "user_name" { "name" } else { name };
            Some([values.iter().find(|(known, _)| *known == name)?.1, rest])
        });
        filled.extend(known.unwrap_or(["{", piece]));
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stock_prompt_is_in_both_languages() {
        assert_eq!(STOCK.len(), 11);
        assert!(STOCK.values().all(|texts| texts.len() == 2));
    }

    #[test]
    fn a_value_is_not_filled_in_again() {
        let values = [("name", "{now}"), ("now", "noon")];
        assert_eq!(fill("{user_name} at {now} {x}", &values), "{now} at noon {x}");
    }
}
