//! Asks the hub for a file.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use ureq::http::{HeaderValue, Response, StatusCode, Uri};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::checksum::{Checksum, is_commit};
use super::settings::{self, Settings};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Until the hub has answered once, a long download timeout is no reason to keep someone waiting.
const FIRST_ANSWER_TIMEOUT: Duration = Duration::from_secs(15);
const MOST_REDIRECTS: usize = 8;

pub(super) struct Client {
    agent: Agent,
    endpoint: String,
    authorization: Option<HeaderValue>,
    timeout: Duration,
    answered: bool,
}

/// A file that the hub has begun to send.
pub(super) struct Remote {
    pub commit: String,
    pub checksum: Checksum,
    pub size: Option<u64>,
    pub body: Box<dyn Read>,
}

/// Errors are reasons for people to read. They name hosts, never URLs, which can hold secrets.
impl Client {
    pub fn new(settings: &Settings) -> Result<Self, String> {
        let roots = rustls_native_certs::load_native_certs().certs;
        let roots = roots.iter().map(|root| Certificate::from_der(root).to_owned()).collect();
        // Deprecated only for lacking post-quantum key exchange; its successor builds far slower.
        #[allow(deprecated)]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::Specific(Arc::new(roots)))
            .unversioned_rustls_crypto_provider(crypto);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("remanent/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            // Followed by hand, since the commit and the checksum are in the redirect's headers.
            .max_redirects(0)
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(settings.timeout));
        let authorization =
            settings::token().map(|token| HeaderValue::try_from(format!("Bearer {token}")));
        let mut authorization = authorization
            .transpose()
            .map_err(|_| "HF_TOKEN holds characters that no token has; check it")?;
        authorization.iter_mut().for_each(|header| header.set_sensitive(true));
        Ok(Self {
            agent: config.build().into(),
            endpoint: settings.endpoint.clone(),
            authorization,
            timeout: settings.timeout,
            answered: false,
        })
    }

    /// Opens a file of the model's main branch, or gives `None` if there is no such file.
    pub fn open(&mut self, id: &str, file: &str) -> Result<Option<Remote>, String> {
        let first = parse(&format!("{}/{id}/resolve/main/{file}", self.endpoint))
            .ok_or("HF_ENDPOINT is not an http or https URL; correct it or unset it")?;
        let mut url = first.clone();
        let (mut commit, mut checksum, mut size) = (None, None, None);
        for _ in 0..=MOST_REDIRECTS {
            let is_hub = url.scheme() == first.scheme() && url.authority() == first.authority();
            let response = self.get(&url, is_hub)?;
            let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
            let host = url.host().unwrap_or_default();
            // The first to say wins: a storage host's own ETag is not the hub's checksum.
            commit = commit
                .or(header("x-repo-commit").filter(|commit| is_commit(commit)).map(String::from));
            checksum = checksum.or(header("x-linked-etag").and_then(Checksum::from_etag));
            size = size.or(header("x-linked-size").and_then(|size| size.parse().ok()));

            match response.status() {
                StatusCode::OK => {
                    let checksum = checksum.or(header("etag").and_then(Checksum::from_etag));
                    let (commit, checksum) = commit.zip(checksum).ok_or_else(|| {
                        format!("{host} sent {file} without a commit and a checksum; check that HF_ENDPOINT and any proxy lead to a Hugging Face hub")
                    })?;
                    let size = response.body().content_length().or(size);
                    return Ok(Some(Remote {
                        commit,
                        checksum,
                        size,
                        body: Box::new(response.into_body().into_reader()),
                    }));
                }
                StatusCode::NOT_FOUND => return Ok(None),
                status if status.is_redirection() => {
                    url = header("location").and_then(|location| follow(&url, location)).ok_or_else(|| {
                        format!("{host} redirected {file} to a malformed or insecure address; check HF_ENDPOINT")
                    })?;
                }
                status => {
                    let fix = match status.as_u16() {
                        401 | 403 => {
                            "check the model's name, and that HF_TOKEN, if needed or set, is valid for it"
                        }
                        _ => "try again later, or give a folder that holds the model",
                    };
                    return Err(format!("{host} answered {status} for {file}; {fix}"));
                }
            }
        }
        Err(format!("{file} was redirected more than {MOST_REDIRECTS} times; check HF_ENDPOINT"))
    }

    fn get(&mut self, url: &Uri, is_hub: bool) -> Result<Response<Body>, String> {
        let mut request = self.agent.get(url);
        if let Some(authorization) = self.authorization.as_ref().filter(|_| is_hub) {
            request = request.header("authorization", authorization);
        }
        let timeout =
            if self.answered { self.timeout } else { self.timeout.min(FIRST_ANSWER_TIMEOUT) };
        let response = request.config().timeout_recv_response(Some(timeout)).build().call();
        self.answered |= response.is_ok();
        response.map_err(|error| {
            let cause = match error {
                ureq::Error::Io(error) => error.to_string(),
                ureq::Error::BadUri(_) => "bad address".into(),
                other => other.to_string(),
            };
            let fix = match cause.contains("certificate") {
                true => "install your network's certificate or point SSL_CERT_FILE at it",
                false => "check the network, any proxy and HF_ENDPOINT",
            };
            format!(
                "{} cannot be reached ({cause}); {fix}, or give a folder that holds the model",
                url.host().unwrap_or_default()
            )
        })
    }
}

fn parse(url: &str) -> Option<Uri> {
    url.parse::<Uri>()
        .ok()
        .filter(|url| matches!(url.scheme_str(), Some("http" | "https")) && url.host().is_some())
}

/// Where a redirect leads, unless that is from HTTPS to plain HTTP.
fn follow(from: &Uri, location: &str) -> Option<Uri> {
    let scheme = from.scheme_str()?;
    let to = if location.starts_with("//") {
        parse(&format!("{scheme}:{location}"))
    } else if location.starts_with('/') {
        parse(&format!("{scheme}://{}{location}", from.authority()?))
    } else {
        parse(location)
    };
    to.filter(|to| scheme == "http" || to.scheme_str() == Some("https"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn redirects_resolve_and_stay_encrypted() {
        let from = parse("https://hub.example:8443/a/b").unwrap();
        let to = |location| follow(&from, location).map(|url| url.to_string());
        assert_eq!(to("/c?d=e").unwrap(), "https://hub.example:8443/c?d=e");
        assert_eq!(to("//cdn.example/c").unwrap(), "https://cdn.example/c");
        assert_eq!(to("http://cdn.example/c"), None);
        assert_eq!(to("file:///c"), None);
    }
}
