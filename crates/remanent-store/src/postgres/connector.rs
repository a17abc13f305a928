//! Making connections, and the thread that serves their sockets.

use std::future::poll_fn;
use std::sync::mpsc;

use tokio::runtime::{Builder, Handle, Runtime};
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres::error::SqlState;
use tokio_postgres::{AsyncMessage, Client, Config};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::connection::Connection;
use super::errors;
use super::settings::Settings;
use crate::{Error, Result};

/// Opens connections to one server. Dropping it closes every connection that it made.
pub struct Connector {
    pub settings: Settings,
    tls: MakeRustlsConnect,
    handle: Handle,
    runtime: Option<Runtime>,
}

impl Connector {
    pub fn new(settings: Settings) -> Result<Self> {
        let (tls, mut builder) = (settings.tls.load()?, Builder::new_multi_thread());
        builder.worker_threads(1).thread_name("remanent-pg").enable_all();
        let runtime = builder.build().map_err(no_thread)?;
        Ok(Self { settings, tls, handle: runtime.handle().clone(), runtime: Some(runtime) })
    }

    pub fn connect(&self) -> Result<Connection> {
        self.connect_with(|_| {})
    }

    /// `on_notify` is given the payload of each notification, and `None` when the connection ends.
    pub fn connect_with(
        &self,
        on_notify: impl Fn(Option<&str>) + Send + 'static,
    ) -> Result<Connection> {
        let Settings { server, timeout, .. } = &self.settings;
        let is_local = server.get_hostaddrs().is_empty()
            && server.get_hosts().iter().all(|host| !matches!(host, Host::Tcp(_)));
        let attempts =
            if is_local { (SslMode::Disable, None) } else { self.settings.tls.mode().attempts() };

        let (sender, outcome) = mpsc::channel();
        let (config, tls) = (server.clone(), self.tls.clone());
        let task = self.handle.spawn(async move {
            serve(config, tls, attempts, |client| _ = sender.send(client), on_notify).await;
        });
        // The client library times each host's TCP handshake, but not the ones that follow.
        let hosts = u32::try_from(server.get_hosts().len().max(1)).unwrap_or(u32::MAX);
        let limit = server.get_connect_timeout().unwrap_or(timeout).saturating_mul(hosts);
        let Ok(client) = outcome.recv_timeout(limit) else {
            task.abort();
            return Err(Error::Unavailable(
                "PostgreSQL did not accept a connection in time (connect_timeout)".to_owned(),
            ));
        };

        Connection::new(client?, task.abort_handle(), &self.settings)
    }
}

/// Connects, hands the client over, and then drives the connection until it ends.
async fn serve(
    mut config: Config,
    tls: MakeRustlsConnect,
    (first, second): (SslMode, Option<SslMode>),
    deliver: impl FnOnce(Result<Client>),
    on_notify: impl Fn(Option<&str>),
) {
    let mut outcome = config.ssl_mode(first).connect(tls.clone()).await;
    if let (Err(error), Some(second)) = (&outcome, second)
        && error.code().is_none_or(|code| *code == SqlState::INVALID_AUTHORIZATION_SPECIFICATION)
    {
        match config.ssl_mode(second).connect(tls).await {
            // Keep the first error, unless the second is a wrong password.
            Err(next) if next.code() != Some(&SqlState::INVALID_PASSWORD) => {}
            next => outcome = next,
        }
    }
    let (client, mut socket) = match outcome {
        Ok(connected) => connected,
        Err(error) => return deliver(Err(errors::at_connecting(error))),
    };
    deliver(Ok(client));
    while let Some(Ok(message)) = poll_fn(|context| socket.poll_message(context)).await {
        if let AsyncMessage::Notification(notification) = message {
            on_notify(Some(notification.payload()));
        }
    }
    drop(socket);
    on_notify(None);
}

/// Simply dropping a runtime would panic inside another.
impl Drop for Connector {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

pub fn no_thread(cause: std::io::Error) -> Error {
    Error::Backend(format!("could not start a thread for PostgreSQL: {cause}"))
}
