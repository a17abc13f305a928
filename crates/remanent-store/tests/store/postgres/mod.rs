//! The conformance suite on PostgreSQL, and what PostgreSQL alone must do.

mod faults;
mod opening;
mod pooler;
mod scale;
mod tls;

use std::sync::{Arc, LazyLock};

use remanent_store::{Error, Store};
use remanent_testkit::servers::{PostgresServer, PostgresSetup};

/// For the tests that leave the server as they found it.
pub fn shared_server() -> Option<&'static PostgresServer> {
    static SERVER: LazyLock<Option<PostgresServer>> = LazyLock::new(own_server);
    SERVER.as_ref()
}

fn own_server() -> Option<PostgresServer> {
    PostgresServer::start(PostgresSetup::default())
}

#[track_caller]
fn open(url: &str) -> Arc<dyn Store> {
    remanent_store::open(url).unwrap()
}

#[track_caller]
fn refusal(url: &str) -> Error {
    remanent_store::open(url).err().expect("the store opened")
}

mod conformance {
    remanent_testkit::conformance_tests!({
        let Some(server) = super::shared_server() else { return };
        let url = server.fresh_url();
        move || super::open(&url)
    });
}
