//! Divides texts among requests, and matches the answers to them.

use serde_json::Value;

use super::transport::Failure;
use crate::{Endpoint, Error, Result};

/// What one request may hold. No token is shorter than a byte, so bytes stand in for tokens.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    texts: usize,
    bytes: usize,
}

impl Limits {
    /// `usual` texts a request, or the endpoint's batch size up to `most`.
    pub fn new(endpoint: &Endpoint, usual: usize, most: usize, bytes: usize) -> Result<Self> {
        match endpoint.batch_size.unwrap_or(usual).min(most) {
            0 => Err(Error::endpoint("`batch_size` must be at least 1")),
            texts => Ok(Self { texts, bytes }),
        }
    }

    /// Cuts texts into runs within the limits. One that is over them by itself goes alone.
    pub fn batches<'a>(
        self,
        mut texts: &'a [&'a str],
        cost: impl Fn(&str) -> usize,
    ) -> impl Iterator<Item = &'a [&'a str]> {
        std::iter::from_fn(move || {
            let mut bytes = 0;
            let fitting = texts.iter().take(self.texts).take_while(|text| {
                bytes += cost(text);
                bytes <= self.bytes
            });
            let count = fitting.count().max(1);
            texts.split_off(..count)
        })
    }
}

/// Servers refuse blank texts, so a full stop stands in for one.
pub(super) fn not_blank(text: &str) -> &str {
    if text.trim().is_empty() { "." } else { text }
}

/// A reply's list, in the order of the `count` inputs. An item with no index keeps its place.
pub(super) fn in_order(list: &Value, count: usize) -> Result<Vec<&Value>, Failure> {
    let items = list.as_array().ok_or_else(|| Failure::reply("it has no list of results"))?;
    if items.len() != count {
        return Err(Failure::reply(format!("it has {} results for {count} texts", items.len())));
    }
    let mut ordered = vec![None; count];
    for (place, item) in items.iter().enumerate() {
        let index = item.get("index").map_or(Some(place), |index| index.as_u64()?.try_into().ok());
        match index.and_then(|index| ordered.get_mut(index)) {
            Some(slot @ None) => *slot = Some(item),
            _ => return Err(Failure::reply("an index is repeated or out of range")),
        }
    }
    Ok(ordered.into_iter().flatten().collect())
}
