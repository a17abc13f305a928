//! Authenticates a request before its body is read.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::Response;
use remanent::internal::{Key, keys};
use remanent_api::{Api, Code, Error, Result};
use remanent_http::is_loopback;
use sha2::{Digest, Sha256};

use super::Failure;
use crate::shared::Shared;

const PROXY_HEADERS: [&str; 3] = ["forwarded", "x-forwarded-for", "x-real-ip"];

/// Which callers a server accepts.
pub(crate) enum AuthPolicy {
    /// Callers with an API key from the store.
    Keys,
    /// Like `Keys`, but until the first key is created, any local program is accepted.
    KeysIfAny,
    /// Only the caller whose secret has this SHA-256 digest.
    Private(Vec<u8>),
}

/// The authenticated caller, attached to the request as an extension.
#[derive(Clone)]
pub(crate) struct Caller {
    /// The API, restricted to the caller's rights.
    pub api: Api,
    credentials: Credentials,
    /// `None` if the caller did not use one of the store's keys.
    pub key: Option<KeyId>,
}

/// The caller's key id, attached to the response for logging.
#[derive(Clone)]
pub(crate) struct KeyId(pub Arc<str>);

/// The request headers that matter for authentication.
#[derive(Clone)]
struct Credentials {
    secret: Option<Arc<str>>,
    /// Set if the request may come from a web page or another machine.
    non_local_reason: Option<&'static str>,
}

impl AuthPolicy {
    pub fn private(secret: &str) -> Self {
        Self::Private(Sha256::digest(secret).to_vec())
    }
}

pub(super) async fn authenticate(
    State(shared): State<Arc<Shared>>,
    mut request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let (credentials, own) = (Credentials::of(request.headers()), Arc::clone(&shared));
    let caller = shared.limiters.keys.run(move || credentials.verify(&own)).await?;
    let key = caller.key.clone();
    request.extensions_mut().insert(caller);
    let mut response = next.run(request).await;
    if let Some(key) = key {
        response.extensions_mut().insert(key);
    }
    Ok(response)
}

impl Caller {
    /// Checks that the credentials are still valid, for long-lived streams. Blocks.
    pub fn reauthenticate(&self, shared: &Shared) -> Result<()> {
        self.credentials.clone().verify(shared).map(drop)
    }
}

impl Credentials {
    fn of(headers: &HeaderMap) -> Self {
        let bearer = text(headers, AUTHORIZATION.as_str()).and_then(|value| value.split_once(' '));
        let secret = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        Self {
            secret: secret.map(|(_, secret)| secret.trim().into()),
            non_local_reason: non_local_reason(headers),
        }
    }

    /// Reads the store on every call, so creating or revoking a key takes effect at once.
    fn verify(self, shared: &Shared) -> Result<Caller> {
        let (root, secret) = (&shared.root, self.secret.as_deref().unwrap_or_default());
        let (api, key) = match &shared.auth {
            AuthPolicy::Private(own) if Sha256::digest(secret)[..] == own[..] => {
                (root.clone(), None)
            }
            AuthPolicy::Private(_) => return Err(unauthorized(secret)),
            // Always check a Remanent key, so that a bad one cannot reach the default tenant.
            _ if secret.starts_with(Key::PREFIX) => {
                let key = keys(root.memory()).find(secret)?.ok_or_else(|| unauthorized(secret))?;
                (root.for_key(&key)?, Some(KeyId(key.id.into())))
            }
            // Other secrets are ignored here, because OpenAI's clients require some key to be set.
            AuthPolicy::KeysIfAny if !keys(root.memory()).any_made()? => {
                match self.non_local_reason {
                    None => (root.clone(), None),
                    Some(cause) => {
                        let text =
                            format!("{cause}, so it needs a key: run `remanent keys create`");
                        return Err(Error::new(Code::Forbidden, text));
                    }
                }
            }
            AuthPolicy::Keys | AuthPolicy::KeysIfAny => return Err(unauthorized(secret)),
        };
        Ok(Caller { api, credentials: self, key })
    }
}

fn unauthorized(secret: &str) -> Error {
    let cause = match secret {
        "" => "this server needs a key: send `Authorization: Bearer KEY`",
        _ => "this key is unknown or revoked",
    };
    Error::new(Code::Unauthorized, cause)
}

/// Returns why the request may not be local. Browsers let any page send to loopback, and DNS
/// rebinding lets a page read the response.
fn non_local_reason(headers: &HeaderMap) -> Option<&'static str> {
    let host = text(headers, HOST.as_str()).unwrap_or_default();
    let is_own = |origin: &str| {
        origin.strip_prefix("http://").is_some_and(|origin| origin.eq_ignore_ascii_case(host))
    };
    if !host.parse().is_ok_and(|host: Authority| is_loopback(host.host())) || host.contains('@') {
        Some("the request's Host is not loopback")
    } else if text(headers, ORIGIN.as_str()).is_some_and(|origin| !is_own(origin))
        || text(headers, "sec-fetch-site").is_some_and(|it| !matches!(it, "same-origin" | "none"))
    {
        Some("the request comes from another site's page")
    } else if PROXY_HEADERS.iter().any(|name| headers.contains_key(*name)) {
        Some("the request has come through a proxy")
    } else {
        None
    }
}

/// Returns a header's value. One that is not text counts as empty, not as absent.
fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}
