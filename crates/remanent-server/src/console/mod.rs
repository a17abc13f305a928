//! Serves the console's static files, which are built into the binary. They hold no user data, so
//! they need no key.

use axum::http::Uri;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_FRAME_OPTIONS};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use remanent_api::{Code, Error};

use crate::http::{Failure, Routes};

/// The Content-Security-Policy: same-origin resources only, and no string can be parsed as HTML.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

const PAGE: &str = include_str!("assets/index.html");

macro_rules! assets {
    ($($path:literal,)*) => { &[$(($path, include_str!(concat!("assets/", $path)))),*] };
}

const ASSETS: &[(&str, &str)] = assets![
    "app.js",
    "icon.svg",
    "lib/api.js",
    "lib/dom.js",
    "lib/format.js",
    "lib/route.js",
    "lib/theme.js",
    "lib/types.js",
    "parts/controls.js",
    "parts/dialog.js",
    "parts/erasure.js",
    "parts/explanation.js",
    "parts/fact-forms.js",
    "parts/file-forms.js",
    "parts/hit.js",
    "parts/icons.js",
    "parts/page.js",
    "parts/paging.js",
    "parts/sidebar.js",
    "parts/toast.js",
    "styles/base.css",
    "styles/controls.css",
    "styles/conversation.css",
    "styles/dialogs.css",
    "styles/empty.css",
    "styles/explanation.css",
    "styles/facts.css",
    "styles/files.css",
    "styles/parts.css",
    "styles/profile.css",
    "styles/search.css",
    "styles/shell.css",
    "styles/work.css",
    "views/conversation.js",
    "views/conversations.js",
    "views/facts.js",
    "views/files.js",
    "views/key.js",
    "views/profile.js",
    "views/search.js",
    "views/users.js",
    "views/work.js",
];

pub(crate) fn routes() -> Routes {
    Routes::new()
        .route("/", get(|| async { reply("text/html; charset=utf-8", PAGE) }))
        .route("/console/{*path}", get(asset))
}

async fn asset(uri: Uri) -> Result<Response, Failure> {
    let wanted = uri.path().strip_prefix("/console/");
    let found = ASSETS.iter().find(|(path, _)| Some(*path) == wanted);
    let (path, text) =
        found.ok_or_else(|| Error::new(Code::NotFound, "the console has no such file"))?;
    let media_type = match path.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(reply(media_type, text))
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
