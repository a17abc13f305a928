//! Cursor pagination on top of the library's offset-based lists.

use remanent::{Page, internal};

use crate::{Api, Error, Result};

pub(super) fn default_limit() -> usize {
    100
}

/// Returns one page of `list(offset, limit)`. A cursor overrides `offset`.
pub(super) fn by_offset<T>(
    api: &Api,
    (offset, limit, cursor): (usize, usize, Option<String>),
    list: impl FnOnce(usize, usize) -> remanent::Result<Vec<T>>,
) -> Result<Page<T>> {
    internal::check_page_size(&api.memory, limit)?;
    let read = |cursor: String| cursor.strip_prefix("at")?.parse().ok();
    let offset = cursor.map_or(Some(offset), read);
    let offset =
        offset.ok_or_else(|| Error::invalid("`cursor` is not the `next` of an earlier page"))?;
    let mut items = list(offset, limit.saturating_add(1))?;
    let next = (items.len() > limit).then(|| format!("at{}", offset + limit));
    items.truncate(limit);
    Ok(internal::page(items, next))
}
