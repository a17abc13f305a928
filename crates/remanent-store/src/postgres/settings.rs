//! Reading a `postgres://` URL. No error quotes any part of it that may be a password.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;

use super::tls::{Mode, TlsSettings};
use crate::{Error, Result};

/// PostgreSQL would silently truncate a longer identifier.
const MAX_SCHEMA_BYTES: usize = 63;
/// `statement_timeout` is a 32-bit count of milliseconds.
const MAX_TIMEOUT_SECONDS: f64 = 2_000_000.0;

/// Where the store is, and how to reach it.
pub struct Settings {
    /// The parameters that the client library knows.
    pub server: Config,
    pub tls: TlsSettings,
    pub schema: String,
    /// The most connections, apart from the one that listens.
    pub pool_size: usize,
    /// For each statement, and for the wait for a free connection.
    pub timeout: Duration,
}

impl Settings {
    pub fn parse(url: &str) -> Result<Self> {
        check_credentials(url)?;
        let (base, query) = url.split_once('?').unwrap_or((url, ""));
        let mut query = Query(query.split('&').filter(|pair| !pair.is_empty()).collect());

        let schema = query.take("schema")?.unwrap_or_else(|| "remanent".to_owned());
        if !(1..=MAX_SCHEMA_BYTES).contains(&schema.len()) || schema.contains('\0') {
            return Err(invalid("`schema` must be 1 to 63 bytes, with no NUL"));
        }
        let pool_size = query.take("pool_size")?.map_or(Some(10), |size| size.parse().ok());
        let pool_size = pool_size
            .filter(|&size| size > 0)
            .ok_or_else(|| invalid("`pool_size` must be a number from 1 up"))?;
        let timeout = query.take("timeout")?.map_or(Some(60.0), |seconds| seconds.parse().ok());
        let timeout = timeout
            .filter(|seconds| (0.001..=MAX_TIMEOUT_SECONDS).contains(seconds))
            .ok_or_else(|| invalid("`timeout` must be from 0.001 to 2000000 seconds"))?;

        let mode = query.take_or_variable("sslmode")?;
        let tls = TlsSettings {
            mode: mode.as_deref().map(Mode::parse).transpose()?,
            roots: query.take_or_variable("sslrootcert")?.map(PathBuf::from),
            certificate: query.take_or_variable("sslcert")?.map(PathBuf::from),
            key: query.take_or_variable("sslkey")?.map(PathBuf::from),
        };
        let server = server(base, &query)?;
        Ok(Self { server, tls, schema, pool_size, timeout: Duration::from_secs_f64(timeout) })
    }
}

/// The `name=value` pairs that are yet to be used.
struct Query<'a>(Vec<&'a str>);

impl Query<'_> {
    fn take(&mut self, name: &str) -> Result<Option<String>> {
        let prefix = format!("{name}=");
        let last = self.0.extract_if(.., |pair| pair.starts_with(&prefix)).last();
        let value = last.map(|pair| percent_decode_str(&pair[prefix.len()..]).decode_utf8());
        let value = value.transpose().map_err(|_| invalid(&format!("`{name}` is not UTF-8")))?;
        Ok(value.map(String::from))
    }

    /// Falls back on libpq's variable, such as `PGSSLMODE`.
    fn take_or_variable(&mut self, name: &str) -> Result<Option<String>> {
        let value =
            self.take(name)?.or_else(|| env::var(format!("PG{}", name.to_uppercase())).ok());
        Ok(value.filter(|value| !value.is_empty()))
    }
}

/// With a raw `@`, `/` or `?` in it, part of a password would be taken for a host or a database,
/// and be sent to a resolver and named in errors.
fn check_credentials(url: &str) -> Result<()> {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    match rest.rsplit_once('@') {
        Some((credentials, _)) if credentials.contains(['@', '/', '?']) => Err(invalid(
            "an `@` may only end the user and password, in which `@`, `/` and `?` are written \
             %40, %2F and %3F",
        )),
        _ => Ok(()),
    }
}

fn server(base: &str, query: &Query) -> Result<Config> {
    let parsed = format!("{base}?{}", query.0.join("&")).parse::<Config>();
    let mut server = parsed.map_err(|error| match std::error::Error::source(&error) {
        // After a raw `&`, the rest of a password would be named as an unknown parameter.
        Some(cause) if !query.0.iter().any(|pair| pair.starts_with("password=")) => {
            invalid(&cause.to_string())
        }
        _ => invalid("a parameter is unknown or has a wrong value"),
    })?;
    if server.get_hosts().is_empty() && server.get_hostaddrs().is_empty() {
        return Err(invalid("it names no host"));
    }
    if let (None, Ok(password)) = (server.get_password(), env::var("PGPASSWORD")) {
        server.password(password);
    }
    if server.get_application_name().is_none() {
        server.application_name("remanent");
    }
    if server.get_connect_timeout().is_none() {
        server.connect_timeout(Duration::from_secs(10));
    }
    if !query.0.iter().any(|pair| pair.starts_with("keepalives")) {
        // Keeps idle connections open through firewalls, and finds dead ones.
        server.keepalives_idle(Duration::from_secs(30));
        server.keepalives_interval(Duration::from_secs(5));
    }
    Ok(server)
}

pub fn invalid(cause: &str) -> Error {
    Error::Location(format!("the PostgreSQL URL is wrong: {cause}"))
}
