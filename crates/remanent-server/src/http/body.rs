//! Reads request bodies, enforcing the size limits and the memory budget.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use axum::body::{Body, BodyDataStream, Bytes, HttpBody};
use futures_util::StreamExt;
use remanent::Limits;
use remanent_api::{Code, Error, Input, Measured, Result};
use tokio::runtime::Handle;
use tokio::time::timeout;

use crate::load::Reservation;
use crate::shared::Shared;

/// A body can be in memory several times at once: raw, parsed and encoded for storage.
const COPIES: usize = 4;
/// The estimated memory overhead of one parsed JSON value.
const BYTES_PER_VALUE: usize = 100;
/// The minimum upload rate, set below that of any real network.
const MIN_BYTES_PER_SECOND: f64 = 1000.0;

/// A fully read JSON body, and its reservation in the memory budget.
pub(crate) struct JsonBody {
    bytes: Vec<u8>,
    reservation: Reservation,
}

impl JsonBody {
    pub async fn read(shared: &Shared, body: Body) -> Result<Self> {
        let limits = shared.root.memory().limits();
        if body.size_hint().lower() > limits.request_bytes as u64 {
            return Err(Error::request_too_large(limits));
        }
        let mut this = Self { bytes: Vec::new(), reservation: shared.budget.reserve() };
        let mut chunks = Chunks::new(shared, body);
        while let Some(chunk) = chunks.next().await? {
            if this.bytes.len() + chunk.len() > limits.request_bytes {
                return Err(Error::request_too_large(limits));
            }
            this.reservation.grow(chunk.len() * COPIES)?;
            this.bytes.extend_from_slice(&chunk);
        }
        Ok(this)
    }

    /// Checks the JSON limits and reserves memory for parsing. It scans the whole body, so call it
    /// through a limiter.
    pub fn measure(&mut self, limits: &Limits) -> Result<Input<'_>> {
        let measured = Measured::new(&self.bytes, limits)?;
        self.reservation.grow(measured.values.saturating_mul(BYTES_PER_VALUE))?;
        Ok(Input::Measured(measured))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Takes the bytes. The reservation is held until `self` is dropped.
    pub fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }
}

/// Adapts a streaming body of any size to a blocking [`Read`].
pub(super) struct Upload {
    chunks: Chunks,
    chunk: Bytes,
    runtime: Handle,
    /// The transport error, if any. It takes priority over the error that the reader reports.
    pub fault: Option<Error>,
}

impl Upload {
    pub fn new(shared: &Shared, body: Body) -> Self {
        let chunks = Chunks::new(shared, body);
        Self { chunks, chunk: Bytes::new(), runtime: Handle::current(), fault: None }
    }
}

impl Read for Upload {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.is_empty() {
            match self.runtime.block_on(self.chunks.next()) {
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

/// Reads a body's chunks, with a timeout that enforces a minimum rate.
///
/// Time spent waiting is deducted from the timeout, and each byte received adds some back. So a
/// slow client cannot hold a limiter slot or a memory reservation indefinitely, and the server's
/// own processing time does not count.
struct Chunks {
    stream: BodyDataStream,
    io_timeout: Duration,
    left: Duration,
}

impl Chunks {
    fn new(shared: &Shared, body: Body) -> Self {
        let io_timeout = shared.io_timeout();
        Self { stream: body.into_data_stream(), io_timeout, left: io_timeout }
    }

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let started = Instant::now();
        let chunk = timeout(self.left, self.stream.next()).await.map_err(|_| self.too_slow())?;
        let broken = |_| Error::new(Code::RequestTimeout, "the body broke off");
        let chunk = chunk.transpose().map_err(broken)?;
        let bytes = chunk.as_ref().map_or(0, Bytes::len);
        let earned = Duration::from_secs_f64(bytes as f64 / MIN_BYTES_PER_SECOND);
        let left = self.left.saturating_add(earned).saturating_sub(started.elapsed());
        self.left = left.min(self.io_timeout);
        Ok(chunk)
    }

    fn too_slow(&self) -> Error {
        let cause = format!(
            "the body stopped, or came at under {MIN_BYTES_PER_SECOND} bytes a second, for {} s \
             (patience_seconds)",
            self.io_timeout.as_secs()
        );
        Error::new(Code::RequestTimeout, cause)
    }
}
