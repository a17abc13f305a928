//! What Remanent's HTTP clients share: their settings, TLS, the handling of URLs, credentials and
//! failures, and a parser of server-sent events.

pub mod sse;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use ureq::Agent;
use ureq::config::ConfigBuilder;
use ureq::http::{HeaderValue, Uri};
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

/// Parses an HTTP or HTTPS URL whose [`host_and_port`] is safe to show.
pub fn parse_url(text: &str) -> Option<Uri> {
    let url: Uri = text.trim().parse().ok()?;
    let authority = url.authority()?.as_str();
    // A password with a `/`, `?` or `#` in it would be read as a port and a path.
    let is_sound = authority.rsplit('@').next()? == host_and_port(&url)
        && text.matches('@').count() == authority.matches('@').count();
    let is_http = matches!(url.scheme_str(), Some("http" | "https"));
    (is_sound && is_http && !url.host()?.is_empty()).then_some(url)
}

/// A URL's host, and its port if it gives one.
pub fn host_and_port(url: &Uri) -> String {
    let host = url.host().unwrap_or_default();
    url.port().map_or_else(|| host.into(), |port| format!("{host}:{port}"))
}

/// A header's value that is hidden from logs, or `None` if it has an invalid character.
pub fn secret_header(text: &str) -> Option<HeaderValue> {
    let mut header = HeaderValue::try_from(text).ok().filter(|_| text.is_ascii())?;
    header.set_sensitive(true);
    Some(header)
}

/// Says why a request failed, without quoting its URL or the reply.
pub fn cause(error: &ureq::Error) -> String {
    match error {
        ureq::Error::Io(error) => error.to_string(),
        ureq::Error::BadUri(_) => "bad address".into(),
        ureq::Error::Protocol(_) => "its reply is not HTTP".into(),
        other => other.to_string(),
    }
}
