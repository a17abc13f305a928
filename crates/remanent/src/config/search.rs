//! `search` in a file is a URL or a table.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::SearchConfig;

pub(super) fn url_or_table<'de, D: Deserializer<'de>>(from: D) -> Result<SearchConfig, D::Error> {
    from.deserialize_any(UrlOrTable)
}

struct UrlOrTable;

impl<'de> Visitor<'de> for UrlOrTable {
    type Value = SearchConfig;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a URL or a table")
    }

    fn visit_str<E: de::Error>(self, url: &str) -> Result<SearchConfig, E> {
        let mut config = SearchConfig::default();
        config.url = Some(url.to_owned()).filter(|url| !url.is_empty());
        Ok(config)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<SearchConfig, A::Error> {
        SearchConfig::deserialize(MapAccessDeserializer::new(table))
    }
}
