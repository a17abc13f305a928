//! Reads requests' bodies, within the limits and the budget.

use std::io::{self, Read};
use std::time::Duration;

use axum::body::{Body, BodyDataStream, Bytes, HttpBody};
use futures_util::StreamExt;
use remanent::Limits;
use remanent_api::{Code, Error, Result, count_values};
use tokio::runtime::Handle;
use tokio::time::timeout;

use crate::load::Share;
use crate::shared::Shared;

/// A byte is held as it came, as it is parsed and as it is stored.
const COPIES: usize = 4;
/// What a parsed value takes beside its text.
const BYTES_PER_VALUE: usize = 100;

/// A whole body of JSON, and its share of the budget.
pub(crate) struct JsonBody {
    bytes: Vec<u8>,
    share: Share,
}

impl JsonBody {
    pub async fn read(shared: &Shared, body: Body) -> Result<Self> {
        let limits = shared.root.memory().limits();
        if body.size_hint().lower() > limits.request_bytes as u64 {
            return Err(Error::request_too_large(limits));
        }
        let mut this = Self { bytes: Vec::new(), share: shared.budget.share() };
        let mut chunks = body.into_data_stream();
        while let Some(chunk) = next_chunk(&mut chunks, shared.patience()).await? {
            if this.bytes.len() + chunk.len() > limits.request_bytes {
                return Err(Error::request_too_large(limits));
            }
            this.share.grow(chunk.len() * COPIES)?;
            this.bytes.extend_from_slice(&chunk);
        }
        Ok(this)
    }

    /// The bytes, once there is room to parse them. It reads them all, so call it in a lane.
    pub fn weighed(&mut self, limits: &Limits) -> Result<&[u8]> {
        self.share.grow(count_values(&self.bytes, limits)?.saturating_mul(BYTES_PER_VALUE))?;
        Ok(&self.bytes)
    }

    /// The same for a parser that needs its own. The share is held until this is dropped.
    pub fn take_weighed(&mut self, limits: &Limits) -> Result<Vec<u8>> {
        self.weighed(limits)?;
        Ok(std::mem::take(&mut self.bytes))
    }
}

/// A body of any size, for a blocking reader.
pub(super) struct Upload {
    chunks: BodyDataStream,
    chunk: Bytes,
    patience: Duration,
    runtime: Handle,
    /// Why it broke off, which is the caller's doing and not the reader's.
    pub fault: Option<Error>,
}

impl Upload {
    pub fn new(shared: &Shared, body: Body) -> Self {
        let (chunks, patience) = (body.into_data_stream(), shared.patience());
        Self { chunks, chunk: Bytes::new(), patience, runtime: Handle::current(), fault: None }
    }
}

impl Read for Upload {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.is_empty() {
            match self.runtime.block_on(next_chunk(&mut self.chunks, self.patience)) {
                Ok(Some(chunk)) => self.chunk = chunk,
                Ok(None) => return Ok(0),
                Err(fault) => return Err(io::Error::other(self.fault.insert(fault).clone())),
            }
        }
        let part = self.chunk.split_to(buffer.len().min(self.chunk.len()));
        buffer[..part.len()].copy_from_slice(&part);
        Ok(part.len())
    }
}

async fn next_chunk(chunks: &mut BodyDataStream, patience: Duration) -> Result<Option<Bytes>> {
    let chunk = timeout(patience, chunks.next()).await.map_err(|_| {
        let cause =
            format!("none of the body came for {} s (patience_seconds)", patience.as_secs());
        Error::new(Code::RequestTimeout, cause)
    })?;
    chunk.transpose().map_err(|_| Error::new(Code::RequestTimeout, "the body broke off"))
}
