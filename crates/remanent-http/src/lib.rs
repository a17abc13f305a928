//! What Remanent's HTTP clients share: their settings, TLS, and a parser of server-sent events.

pub mod sse;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use ureq::Agent;
use ureq::config::ConfigBuilder;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Trusts the system's authorities, follows no redirect and takes no status for an error.
pub fn agent() -> ConfigBuilder<AgentScope> {
    let authorities = rustls_native_certs::load_native_certs().certs;
    agent_trusting(authorities.iter().map(|it| Certificate::from_der(it).to_owned()).collect())
}

/// Like [`agent`], with these authorities in place of the system's.
pub fn agent_trusting(authorities: Vec<Certificate<'static>>) -> ConfigBuilder<AgentScope> {
    // Deprecated only for lacking post-quantum key exchange; its successor builds far slower.
    #[allow(deprecated)]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::Specific(Arc::new(authorities)))
        .unversioned_rustls_crypto_provider(crypto);
    Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("remanent/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
}

/// Whether a URL's host is this machine.
pub fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost")
        || address.is_ok_and(|address| address.to_canonical().is_loopback())
}
