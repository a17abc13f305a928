//! Asks the hub for a file.

use std::io::Read;
use std::thread;
use std::time::Duration;

use jiff::Timestamp;
use ureq::http::{HeaderValue, Method, Response, StatusCode, Uri};
use ureq::{Agent, Body};

use super::checksum::{Checksum, is_commit};
use super::settings::{self, Settings};
use crate::remote::retry_after;

/// Until the hub has answered once, a long download timeout is no reason to keep someone waiting.
const FIRST_ANSWER_TIMEOUT: Duration = Duration::from_secs(15);
const MOST_REDIRECTS: usize = 8;
/// The waits before each retry, unless the hub names one.
const RETRY_DELAYS: [Duration; 3] =
    [Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(2)];
/// Past this much waiting in all, it is better to go without the model for now.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const BAD_ENDPOINT: &str = "HF_ENDPOINT is not an http or https URL; correct it or unset it";

pub(super) struct Client {
    agent: Agent,
    endpoint: Uri,
    authorization: Option<HeaderValue>,
    timeout: Duration,
    answered: bool,
    waited: Duration,
}

/// A file's metadata on the hub.
pub(super) struct RemoteFile {
    pub commit: String,
    pub checksum: Checksum,
    pub size: Option<u64>,
}

/// Errors are reasons for people to read. They name hosts, never URLs, which can hold secrets.
impl Client {
    pub fn new(settings: &Settings) -> Result<Self, String> {
        // Redirects are followed by hand, since the commit and the checksum are in their headers.
        let config = remanent_http::agent().timeout_per_read(Some(settings.timeout));
        let authorization = settings::token().map(|token| {
            remanent_http::secret_header(&format!("Bearer {token}"))
                .ok_or("HF_TOKEN holds characters that no token has; check it")
        });
        let authorization = authorization.transpose()?;
        Ok(Self {
            agent: config.build().into(),
            endpoint: parse(&settings.endpoint).ok_or(BAD_ENDPOINT)?,
            authorization,
            timeout: settings.timeout,
            answered: false,
            waited: Duration::ZERO,
        })
    }

    /// Describes a file of the model's main branch, or gives `None` if there is no such file.
    pub fn describe(&mut self, id: &str, file: &str) -> Result<Option<RemoteFile>, String> {
        let mut url = self.url(id, file)?;
        let (mut commit, mut checksum, mut size) = (None, None, None);
        for _ in 0..=MOST_REDIRECTS {
            let response = self.call(&Method::HEAD, &url, 0)?;
            let status = response.status();
            if status == StatusCode::NOT_FOUND {
                return Ok(None);
            }
            // A redirect describes its target in headers of its own.
            let (etag, length) = match status.is_redirection() {
                true => (None, None),
                false => (header(&response, "etag"), header(&response, "content-length")),
            };
            commit = commit.or(header(&response, "x-repo-commit")
                .filter(|commit| is_commit(commit))
                .map(String::from));
            checksum = checksum
                .or(header(&response, "x-linked-etag").or(etag).and_then(Checksum::from_etag));
            size = size.or(header(&response, "x-linked-size")
                .or(length)
                .and_then(|size| size.parse().ok()));

            let next = next_url(&url, &response, file)?;
            if let (Some(commit), Some(checksum)) = (&commit, &checksum) {
                return Ok(Some(RemoteFile {
                    commit: commit.clone(),
                    checksum: checksum.clone(),
                    size,
                }));
            }
            url = next.ok_or_else(|| {
                format!("{} gave no commit and checksum for {file}; check that HF_ENDPOINT and any proxy lead to a Hugging Face hub", host(&url))
            })?;
        }
        Err(too_many_redirects(file))
    }

    /// Starts to download a file of the model's main branch, from byte `start` if the server can.
    /// Also returns whether it does start there, rather than at the beginning.
    pub fn open(
        &mut self,
        id: &str,
        file: &str,
        mut start: u64,
    ) -> Result<(impl Read + use<>, bool), String> {
        let mut url = self.url(id, file)?;
        for _ in 0..=MOST_REDIRECTS {
            let response = self.call(&Method::GET, &url, start)?;
            if response.status() == StatusCode::RANGE_NOT_SATISFIABLE && start > 0 {
                start = 0;
                continue;
            }
            let resumes = response.status() == StatusCode::PARTIAL_CONTENT;
            match next_url(&url, &response, file)? {
                Some(next) => url = next,
                None => return Ok((response.into_body().into_reader(), resumes)),
            }
        }
        Err(too_many_redirects(file))
    }

    fn url(&self, id: &str, file: &str) -> Result<Uri, String> {
        let endpoint = self.endpoint.to_string();
        parse(&format!("{}/{id}/resolve/main/{file}", endpoint.trim_end_matches('/')))
            .ok_or_else(|| BAD_ENDPOINT.into())
    }

    /// Sends a request, and sends it again if the server is busy or refuses the token.
    fn call(&mut self, method: &Method, url: &Uri, start: u64) -> Result<Response<Body>, String> {
        let mut delays = RETRY_DELAYS.into_iter();
        loop {
            let response = self.send(method, url, start)?;
            let delay = match response.status().as_u16() {
                // The hub refuses an expired token even for a public model, which needs none.
                401 | 403 if self.is_hub(url) && self.authorization.take().is_some() => continue,
                408 | 429 | 500 | 502..=504 => delays.next(),
                _ => None,
            };
            let delay = delay.map(|delay| wait_asked_for(&response).unwrap_or(delay));
            match delay.filter(|&delay| self.waited.saturating_add(delay) <= LONGEST_WAIT) {
                Some(delay) => {
                    self.waited += delay;
                    thread::sleep(delay);
                }
                None => return Ok(response),
            }
        }
    }

    fn is_hub(&self, url: &Uri) -> bool {
        url.scheme() == self.endpoint.scheme() && url.authority() == self.endpoint.authority()
    }

    fn send(&mut self, method: &Method, url: &Uri, start: u64) -> Result<Response<Body>, String> {
        let mut request =
            if method == Method::HEAD { self.agent.head(url) } else { self.agent.get(url) };
        if start > 0 {
            request = request.header("range", format!("bytes={start}-"));
        }
        if let Some(authorization) = self.authorization.as_ref().filter(|_| self.is_hub(url)) {
            request = request.header("authorization", authorization);
        }
        let timeout =
            if self.answered { self.timeout } else { self.timeout.min(FIRST_ANSWER_TIMEOUT) };
        let response = request.config().timeout_recv_response(Some(timeout)).build().call();
        self.answered |= response.is_ok();
        response.map_err(|error| {
            let cause = remanent_http::cause(&error);
            let fix = match cause.contains("certificate") {
                true => "install your network's certificate or point SSL_CERT_FILE at it",
                false => "check the network, any proxy and HF_ENDPOINT",
            };
            format!(
                "{} cannot be reached ({cause}); {fix}, or give a folder that holds the model",
                host(url)
            )
        })
    }
}

/// Where a response redirects to, or `None` if it is a success.
fn next_url(url: &Uri, response: &Response<Body>, file: &str) -> Result<Option<Uri>, String> {
    let (host, status) = (host(url), response.status());
    let fix = match status.as_u16() {
        200 | 206 => return Ok(None),
        300..=399 => match header(response, "location").and_then(|to| follow(url, to)) {
            Some(next) => return Ok(Some(next)),
            None => "its target is malformed or insecure, so check HF_ENDPOINT",
        },
        401 | 403 => "check the model's name, and that HF_TOKEN, if needed or set, is valid for it",
        _ => "try again later, or give a folder that holds the model",
    };
    Err(format!("{host} answered {status} for {file}; {fix}"))
}

/// The hub gives the seconds until its limit resets as `RateLimit: "resolvers";r=0;t=52`.
fn wait_asked_for(response: &Response<Body>) -> Option<Duration> {
    retry_after(response.headers(), Timestamp::now()).or_else(|| {
        let limit = header(response, "ratelimit");
        let limit = limit.filter(|_| response.status() == StatusCode::TOO_MANY_REQUESTS)?;
        let seconds = limit.split([';', ',']).find_map(|part| part.trim().strip_prefix("t="))?;
        seconds.parse().ok().map(Duration::from_secs)
    })
}

fn too_many_redirects(file: &str) -> String {
    format!("{file} was redirected more than {MOST_REDIRECTS} times; check HF_ENDPOINT")
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn host(url: &Uri) -> &str {
    url.host().unwrap_or_default()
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
