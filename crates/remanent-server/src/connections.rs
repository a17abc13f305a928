//! Accepts connections up to a limit, and drains them at shutdown.

use std::num::NonZeroUsize;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;

use crate::shared::Shared;

const LINGER: Duration = Duration::from_secs(5);
/// `accept` can fail repeatedly, such as when the process is out of file descriptors.
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);

/// Raises the limit on file descriptors if possible. Returns `wanted`, capped at half of that limit
/// so that descriptors remain for the store.
pub(crate) fn connection_limit(wanted: NonZeroUsize) -> NonZeroUsize {
    let needed = (wanted.get() as u64).saturating_mul(2).saturating_add(1024);
    // If the limit cannot be raised, asking for none returns the current one.
    let limit = rlimit::increase_nofile_limit(needed).or_else(|_| rlimit::increase_nofile_limit(0));
    let half = limit.ok().and_then(|limit| usize::try_from(limit / 2).ok());
    half.and_then(NonZeroUsize::new).map_or(wanted, |half| half.min(wanted))
}

pub(crate) async fn serve(listener: TcpListener, router: Router, shared: &Arc<Shared>) {
    let (mut open, mut stopping) = (JoinSet::new(), pin!(shared.stopping()));
    loop {
        tokio::select! {
            () = &mut stopping => break,
            Some(_) = open.join_next() => {}
            accepted = listener.accept(), if open.len() < shared.settings.connections.get() => {
                match accepted {
                    Ok((stream, _)) => _ = open.spawn(serve_connection(stream, router.clone(), Arc::clone(shared))),
                    Err(cause) => {
                        tracing::warn!(%cause, "could not accept a connection");
                        sleep(ACCEPT_RETRY_DELAY).await;
                    }
                }
            }
        }
    }
    drop(listener);
    tracing::info!(connections = open.len(), "stopping");
    let grace = Duration::from_secs(shared.settings.shutdown_seconds);
    if timeout(grace, async { while open.join_next().await.is_some() {} }).await.is_err() {
        tracing::warn!(connections = open.len(), "gave up waiting for requests");
    }
}

async fn serve_connection(mut stream: TcpStream, router: Router, shared: Arc<Shared>) {
    let _ = stream.set_nodelay(true);
    {
        // A write fails when the client stops reading for too long.
        let mut socket = pin!(TimeoutWriter::new(&mut stream));
        socket.as_mut().set_timeout_pinned(Some(shared.io_timeout()));
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(shared.io_timeout())
                .serve_connection(TokioIo::new(socket), TowerToHyperService::new(router))
        );
        tokio::select! {
            ended = &mut connection => if ended.is_err() { return },
            () = shared.stopping() => {
                connection.as_mut().graceful_shutdown();
                let _ = connection.await;
                return;
            }
        }
    }
    // Drain any unread body, or closing would reset the connection and lose the error response.
    let mut nowhere = tokio::io::sink();
    tokio::select! {
        _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut nowhere)) => {}
        () = shared.stopping() => {}
    }
}
