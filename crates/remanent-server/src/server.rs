//! Server start-up and shutdown.

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use remanent::Memory;
use remanent_api::{Error, Result};
use tokio::runtime::{Builder, Runtime};

use crate::http::AuthPolicy;
use crate::shared::Shared;
use crate::{Settings, connections, http};

/// The async threads only do network I/O. All other work runs on blocking threads.
const NETWORK_THREADS: usize = 2;

/// A server that is bound to its port. Call [`run`](Self::run) to serve.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    shared: Shared,
}

impl Server {
    /// Binds the port. Fails for a non-loopback address if the store has no API key.
    pub fn bind(memory: Memory, mut settings: Settings) -> Result<Self> {
        settings.connections = connections::connection_limit(settings.connections);
        let failed = |cause| Error::io(format!("listen on {}", settings.listen), cause);
        let listener = TcpListener::bind(&settings.listen).map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        let is_loopback = address.ip().to_canonical().is_loopback();
        if !is_loopback && !remanent::internal::keys(&memory).any_made()? {
            return Err(Error::invalid(format!(
                "anyone who can reach {address} could read every memory: run `remanent keys create` first, or listen on 127.0.0.1"
            )));
        }
        let auth = if is_loopback { AuthPolicy::KeysIfAny } else { AuthPolicy::Keys };
        Ok(Self { listener, address, shared: Shared::new(memory, settings, auth) })
    }

    /// Returns the bound address.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Accepts only this secret, with full rights, and ignores the store's keys.
    #[must_use]
    pub fn private(mut self, secret: &str) -> Self {
        self.shared.auth = AuthPolicy::private(secret);
        self
    }

    /// Returns a function that any thread can call to begin the shutdown.
    pub fn stopper(&self) -> impl Fn() + Send + 'static {
        let stop = self.shared.stop.clone();
        move || _ = stop.send_replace(true)
    }

    /// Serves until it is [stopped](Self::stopper), then finishes the requests in flight.
    pub fn run(self) -> Result<()> {
        let (listener, shared) = (self.listener, Arc::new(self.shared));
        let runtime = runtime(&shared.settings)?;
        let served = runtime.block_on(async {
            listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(listener)?;
            connections::serve(listener, http::router(&shared), &shared).await;
            Ok(())
        });
        // Work that is still running has no client, and is safe to abandon.
        runtime.shutdown_timeout(Duration::from_secs(2));
        served.map_err(|cause| Error::io("listen", cause))
    }
}

pub(crate) fn runtime(settings: &Settings) -> Result<Runtime> {
    let Settings { reads, writes, slow_calls, transfers, watchers, .. } = settings;
    // Size the pool for all limiters together, so that one kind of work never waits for another.
    let limiters = [reads, reads, writes, slow_calls, transfers, watchers].map(|it| it.get());
    Builder::new_multi_thread()
        .worker_threads(NETWORK_THREADS)
        .max_blocking_threads(limiters.into_iter().fold(16, usize::saturating_add).min(1 << 20))
        .thread_name("remanent-serve")
        .enable_all()
        .build()
        .map_err(|cause| Error::io("start threads", cause))
}
