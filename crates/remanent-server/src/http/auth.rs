//! Finds out who is calling, before anything of their request is read.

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

/// Whom a server lets in.
pub(crate) enum AuthPolicy {
    /// Holders of the store's keys.
    Keys,
    /// The same or, until a key is made, any program on this machine.
    KeysIfAny,
    /// The holder of the secret with this digest.
    Private(Vec<u8>),
}

/// Who a request is from. Every guarded route has it as an extension.
#[derive(Clone)]
pub(crate) struct Caller {
    /// With their rights and no more.
    pub api: Api,
    credentials: Credentials,
    /// `None` if they needed none of the store's.
    pub key: Option<KeyId>,
}

/// Goes with a response, for the log.
#[derive(Clone)]
pub(crate) struct KeyId(pub Arc<str>);

/// What a request's headers say about who sent it.
#[derive(Clone)]
struct Credentials {
    secret: Option<Arc<str>>,
    /// Why it may be from a web page or another machine.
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
    /// Fails if they would no longer be let in, for a reply that goes on without end. It blocks.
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

    /// The store is asked each time, so a key that is made or revoked counts at once.
    fn verify(self, shared: &Shared) -> Result<Caller> {
        let (root, secret) = (&shared.root, self.secret.as_deref().unwrap_or_default());
        let (api, key) = match &shared.auth {
            AuthPolicy::Private(own) if Sha256::digest(secret)[..] == own[..] => {
                (root.clone(), None)
            }
            AuthPolicy::Private(_) => return Err(unauthorized(secret)),
            // Whoever sends one of our keys means its tenant, and must not land in another.
            _ if secret.starts_with(Key::PREFIX) => {
                let key = keys(root.memory()).find( secret)?.ok_or_else(|| unauthorized(secret))?;
                (root.for_key(&key)?, Some(KeyId(key.id.into())))
            }
            // OpenAI's clients insist on sending something.
            AuthPolicy::KeysIfAny if !keys(root.memory()).any_made()? => match self.non_local_reason {
                None => (root.clone(), None),
                Some(cause) => {
                    let text = format!("{cause}, so it needs a key: run `remanent keys create`");
                    return Err(Error::new(Code::Forbidden, text));
                }
            },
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

/// A browser lets any page send to loopback, and one whose name it re-points can read the reply.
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
    } else if ["forwarded", "x-forwarded-for", "x-real-ip"]
        .iter()
        .any(|it| headers.contains_key(*it))
    {
        Some("the request has come through a proxy")
    } else {
        None
    }
}

/// A value that is not text counts as empty, rather than as absent.
fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}
