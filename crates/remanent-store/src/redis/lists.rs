//! The lists of partitions, gathered from every bucket.

use super::RedisStore;
use super::client::{Client, Request};
use super::layout::{self, BUCKETS, Layout};
use crate::{Collection, Partition, Result};

/// The most names that one bucket is asked for at a time.
const MAX_PAGE: usize = 1000;

pub fn partitions(
    client: &Client,
    layout: &Layout,
    after: Option<&Partition>,
    limit: usize,
) -> Result<Vec<Partition>> {
    let mut after = after.map(layout::encode_name);
    let mut found = Vec::new();
    while found.len() < limit {
        // Twice a bucket's fair share, so that one round nearly always does.
        let page = MAX_PAGE.min((limit - found.len()) / BUCKETS * 2 + 8);
        let start = after.map_or(b"-".to_vec(), |after| [b"(", &after[..]].concat());
        let ask = |bucket| {
            let request = Request::command("ZRANGE", &layout::partitions(bucket));
            request.arg(&start).arg(&["+", "BYLEX", "LIMIT", "0"]).arg(page)
        };
        let requests: Vec<_> = layout.buckets().iter().map(ask).collect();
        let pages: Vec<Vec<Vec<u8>>> = client.run_all(&requests)?;

        // Beyond the end of a full page, that bucket may have names that are missing here.
        after = pages.iter().filter_map(|names| names.get(page - 1)).min().cloned();
        let mut names = pages.concat();
        names.retain(|name| after.as_ref().is_none_or(|last| name <= last));
        names.sort_unstable();
        found.append(&mut names);
        if after.is_none() {
            break;
        }
    }
    found.iter().take(limit).map(|name| layout::decode_name(name)).collect()
}

pub fn backlog(store: &RedisStore, queue: Collection) -> Result<Vec<Partition>> {
    let bounds = layout::bounds(queue, b"", None);
    let ask =
        |bucket| Request::command("ZRANGE", &layout::backlog(bucket)).arg(&bounds).arg("BYLEX");
    let requests: Vec<_> = store.layout.buckets().iter().map(ask).collect();
    let members: Vec<Vec<Vec<u8>>> = store.client.run_all(&requests)?;
    let members = members.iter().flatten();
    members.map(|member| layout::decode_name(layout::key_in(queue, member)?)).collect()
}
