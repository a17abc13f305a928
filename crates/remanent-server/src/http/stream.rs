//! Replies that blocking work writes a piece at a time.

use std::io::{self, Write};
use std::time::Duration;

use axum::body::{Body, Bytes};
use futures_util::{StreamExt, stream};
use remanent_api::Result;
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use crate::load::Lane;

const PIECES_AHEAD: usize = 8;

/// Where the work writes. A write waits for the client, and fails once that has left or stalled.
pub(crate) struct Sink {
    pieces: mpsc::Sender<Result<Bytes>>,
    patience: Duration,
    runtime: Handle,
}

impl Sink {
    pub fn is_closed(&self) -> bool {
        self.pieces.is_closed()
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self.pieces.send_timeout(Ok(Bytes::copy_from_slice(bytes)), self.patience);
        self.runtime.block_on(sent).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// An error before the first piece is returned. One after it breaks the connection, so that part
/// of a reply cannot pass for the whole.
pub(crate) async fn streamed(
    lane: &Lane,
    patience: Duration,
    work: impl FnOnce(&mut Sink) -> Result<()> + Send + 'static,
) -> Result<Body> {
    let ((pieces, mut written), lane) = (mpsc::channel(PIECES_AHEAD), lane.clone());
    let mut sink = Sink { pieces: pieces.clone(), patience, runtime: Handle::current() };
    tokio::spawn(async move {
        if let Err(error) = lane.run(move || work(&mut sink)).await {
            let _ = pieces.send(Err(error)).await;
        }
    });
    let first = written.recv().await.transpose()?;
    let rest = stream::poll_fn(move |context| written.poll_recv(context));
    Ok(Body::from_stream(stream::iter(first.map(Ok)).chain(rest)))
}
