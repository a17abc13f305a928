//! Streaming responses that are written by blocking code.

use std::io::{self, Write};
use std::time::Duration;

use axum::body::{Body, Bytes};
use futures_util::{StreamExt, stream};
use remanent_api::Result;
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use crate::load::Limiter;

const BUFFERED_CHUNKS: usize = 8;

/// A blocking writer to the response. A write fails once the client has disconnected or stalled.
pub(crate) struct Sink {
    chunks: mpsc::Sender<Result<Bytes>>,
    io_timeout: Duration,
    runtime: Handle,
}

impl Sink {
    pub fn is_closed(&self) -> bool {
        self.chunks.is_closed()
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self.chunks.send_timeout(Ok(Bytes::copy_from_slice(bytes)), self.io_timeout);
        self.runtime.block_on(sent).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Runs `work` and streams its output. An error before the first chunk is returned. A later one
/// aborts the connection, so that a partial response cannot look complete.
pub(crate) async fn streamed(
    limiter: &Limiter,
    io_timeout: Duration,
    work: impl FnOnce(&mut Sink) -> Result<()> + Send + 'static,
) -> Result<Body> {
    let ((chunks, mut written), limiter) = (mpsc::channel(BUFFERED_CHUNKS), limiter.clone());
    let mut sink = Sink { chunks: chunks.clone(), io_timeout, runtime: Handle::current() };
    tokio::spawn(async move {
        if let Err(error) = limiter.run(move || work(&mut sink)).await {
            let _ = chunks.send(Err(error)).await;
        }
    });
    let first = written.recv().await.transpose()?;
    let rest = stream::poll_fn(move |context| written.poll_recv(context));
    Ok(Body::from_stream(stream::iter(first.map(Ok)).chain(rest)))
}
