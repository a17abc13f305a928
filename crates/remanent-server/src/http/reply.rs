//! Responses.

use axum::body::Body;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use remanent_api::{Code, Error};
use serde_json::json;

/// An API error that converts into an HTTP response.
pub(crate) struct Failure(pub Error);

impl<T: Into<Error>> From<T> for Failure {
    fn from(error: T) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let mut response = json(json!({ "error": self.0 }).to_string());
        let status = StatusCode::from_u16(self.0.code.status());
        *response.status_mut() = status.unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let hint = match self.0.code {
            Code::Busy | Code::Unavailable => Some((RETRY_AFTER, "1")),
            Code::Unauthorized => Some((WWW_AUTHENTICATE, "Bearer")),
            _ => None,
        };
        response.headers_mut().extend(hint.map(|(name, it)| (name, HeaderValue::from_static(it))));
        response.extensions_mut().insert(self.0);
        response
    }
}

pub(crate) fn json(body: impl Into<Body>) -> Response {
    typed("application/json", body)
}

pub(crate) fn typed(media_type: &'static str, body: impl Into<Body>) -> Response {
    ([(CONTENT_TYPE, media_type)], body.into()).into_response()
}

/// Disables caching, and stops other sites from loading a response as a script or an image.
pub(super) async fn add_security_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert("cross-origin-resource-policy", HeaderValue::from_static("same-origin"));
    response
}
