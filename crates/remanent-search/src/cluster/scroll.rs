//! Reads another program's index, without changing it.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::transport::{Address, Transport};
use crate::{Error, Result, SearchConfig};

const PAGE: usize = 500;
/// How long the server keeps the scroll context between pages.
const KEEP_ALIVE: &str = "10m";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// A point-in-time reader of another program's index.
pub struct ForeignIndex {
    transport: Transport,
    name: String,
    scroll: Option<String>,
    read: u64,
    total: u64,
}

impl ForeignIndex {
    /// Opens `location`, which is `URL/INDEX` or the name of an index on the configured server. The
    /// configured credentials are sent only to that server.
    pub fn new(location: &str, config: &SearchConfig) -> Result<Self> {
        let (mut config, configured) = (config.clone(), Address::of(config)?);
        let mut address = match configured {
            Some(mut own) if !location.contains(['/', ':', '@']) => {
                own.index = Some(location.into());
                own
            }
            own => {
                let mut address = Address::parse(location)?;
                match own {
                    Some(own) if own.base == address.base => address.inherit(own),
                    Some(_) => (config.api_key, config.user, config.password) = (None, None, None),
                    None => {}
                }
                address
            }
        };
        let name = address.index.take().filter(|name| !name.is_empty()).ok_or_else(|| {
            Error::Config("the URL must end with the index's name, such as /memory_index".into())
        })?;
        let transport = Transport::new(address, &config)?;
        Ok(Self { transport, name, scroll: None, read: 0, total: 0 })
    }

    /// The host and the index name, without credentials.
    pub fn name(&self) -> String {
        format!("{}/{}", self.transport.host(), self.name)
    }

    /// How many documents have been read, and how many there are.
    pub fn progress(&self) -> (u64, u64) {
        (self.read, self.total)
    }

    /// The next documents' ids and sources, which lack the `excluded` fields. Empty at the end.
    pub fn next_page(&mut self, excluded: &[&str]) -> Result<Vec<(String, Value)>> {
        let mut reply = match &self.scroll {
            Some(_) if self.read == self.total => return Ok(Vec::new()),
            // Never retried: after a lost reply, a retry would skip a page.
            Some(id) => {
                let body = json!({ "scroll": KEEP_ALIVE, "scroll_id": id });
                self.transport.call_once("POST", "/_search/scroll", &body)?
            }
            None => {
                let name = utf8_percent_encode(&self.name, ESCAPED);
                let path = format!("/{name}/_search?scroll={KEEP_ALIVE}");
                let body =
                    json!({ "size": PAGE, "sort": ["_doc"], "_source": { "excludes": excluded } });
                self.transport.call("POST", &path, Some(&body))?
            }
        };
        self.transport.check_whole(&reply)?;
        let total = &reply["hits"]["total"]["value"];
        self.total = total.as_u64().ok_or_else(|| self.transport.odd_reply())?;
        self.scroll = Some(reply["_scroll_id"].as_str().unwrap_or_default().into());
        let hits = reply["hits"]["hits"].as_array_mut().into_iter().flatten();
        let page: Vec<_> = hits
            .filter_map(|hit| {
                Some((hit["_id"].as_str()?.to_owned(), hit.get_mut("_source")?.take()))
            })
            .collect();
        self.read += page.len() as u64;
        if page.is_empty() && self.read < self.total {
            let (read, total) = self.progress();
            return Err(self.transport.fault(&format!("gave only {read} of {total} documents")));
        }
        Ok(page)
    }
}

impl Drop for ForeignIndex {
    fn drop(&mut self) {
        // If this fails, the scroll context expires by itself.
        if let Some(id) = self.scroll.take().filter(|id| !id.is_empty()) {
            let body = json!({ "scroll_id": [id] });
            let _ = self.transport.call_once("DELETE", "/_search/scroll", &body);
        }
    }
}
