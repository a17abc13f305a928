//! Serves the console's static files, which are built into the binary. They hold no user data, so
//! they need no key.

use axum::http::Uri;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_FRAME_OPTIONS};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use include_dir::{Dir, File, include_dir};
use remanent_api::{Code, Error};

use crate::http::{Failure, Routes};

/// The Content-Security-Policy: same-origin resources only, and no string can be parsed as HTML.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

const PAGE: &str = include_str!("assets/index.html");
static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/console/assets");

pub(crate) fn routes() -> Routes {
    Routes::new()
        .route("/", get(|| async { reply("text/html; charset=utf-8", PAGE) }))
        .route("/console/{*path}", get(asset))
}

async fn asset(uri: Uri) -> Result<Response, Failure> {
    let missing = || Error::new(Code::NotFound, "the console has no such file");
    let path = uri.path().strip_prefix("/console/").ok_or_else(missing)?;
    let media_type = match path.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => return Err(missing().into()),
    };
    Ok(reply(media_type, ASSETS.get_file(path).and_then(File::contents_utf8).ok_or_else(missing)?))
}

fn reply(media_type: &'static str, text: &'static str) -> Response {
    let headers = [
        (CONTENT_TYPE, media_type),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_FRAME_OPTIONS, "DENY"),
        (REFERRER_POLICY, "same-origin"),
    ];
    (headers, text).into_response()
}
