//! Overrides the file's search engine settings with flags and environment variables.

use remanent::SearchConfig;
use remanent_api::Result;

use super::{NONE, or_text};
use crate::args::Global;

pub(super) fn apply(flags: &Global, search: &mut SearchConfig) -> Result<()> {
    if let Some(url) = or_text(flags.search.clone(), "REMANENT_SEARCH")? {
        search.set_url(url);
    }
    if search.url.as_deref() == Some(NONE) {
        (search.url, search.cloud_id) = (None, None);
    }
    search.api_key = or_text(None, "REMANENT_SEARCH_KEY")?.or(search.api_key.take());
    search.password = or_text(None, "REMANENT_SEARCH_PASSWORD")?.or(search.password.take());
    Ok(())
}
