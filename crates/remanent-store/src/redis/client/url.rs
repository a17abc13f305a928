//! Reading a Redis URL. No error repeats any of it, since a mistyped password can land anywhere.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use percent_encoding::percent_decode_str;

use crate::location::RedisScheme;
use crate::{Error, Result};

const DEFAULT_PORT: u16 = 6379;
const DEFAULT_PREFIX: &str = "remanent";

/// Where a server listens.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub host: String,
    pub port: u16,
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

/// `redis[s][+cluster]://[[USER]:PASSWORD@]HOST[:PORT][,…][/DATABASE][?NAME=VALUE&…]`
pub struct Url {
    pub tls: bool,
    pub cluster: bool,
    pub user: Option<String>,
    pub password: Option<String>,
    pub seeds: Vec<Address>,
    pub database: u16,
    /// The start of every key.
    pub prefix: String,
    /// Whether a server that may lose acknowledged writes is acceptable.
    pub relaxed: bool,
    parameters: BTreeMap<String, String>,
}

impl Url {
    /// Accepts the parameters that every URL has, and those named in `more`.
    pub fn parse(url: &str, more: &[&str]) -> Result<Self> {
        let (scheme, rest) = url.split_once("://").unwrap_or_default();
        let RedisScheme { tls, cluster } = RedisScheme::parse(scheme).ok_or_else(|| {
            invalid("must start with redis://, rediss://, redis+cluster:// or rediss+cluster://")
        })?;
        let (login, rest) = rest.rsplit_once('@').unwrap_or(("", rest));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (hosts, database) = rest.split_once('/').unwrap_or((rest, ""));

        let (user, password) = parse_login(login)?;
        let seeds = hosts.split(',').map(parse_address).collect::<Result<Vec<_>>>()?;
        let database = if database.is_empty() { Ok(0) } else { database.parse() };
        let database = database.map_err(|_| invalid("has a path that is not a database number"))?;
        let mut parameters = parse_query(query, more)?;
        let prefix = parameters.remove("prefix").unwrap_or_else(|| DEFAULT_PREFIX.to_owned());
        let relaxed = match parameters.remove("durability").as_deref() {
            None => false,
            Some("relaxed") => true,
            Some(_) => return Err(invalid("has a `durability` other than `relaxed`")),
        };

        if !cluster && seeds.len() > 1 {
            return Err(invalid("names several hosts, which needs redis+cluster://"));
        }
        if cluster && database != 0 {
            return Err(invalid("names a database, and a Cluster has only database 0"));
        }
        if !tls && ["ca", "cert", "key"].iter().any(|name| parameters.contains_key(*name)) {
            return Err(invalid("names a certificate, which needs rediss://"));
        }
        if prefix.is_empty() || !is_made_of(&prefix, "_-.:") {
            return Err(invalid("needs a `prefix` of ASCII letters, digits and _ - . :"));
        }
        Ok(Self { tls, cluster, user, password, seeds, database, prefix, relaxed, parameters })
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.get(name).map(String::as_str)
    }

    /// A parameter such as `250ms` or `10s`, of at most `longest`.
    pub fn duration(&self, name: &str, default: Duration, longest: Duration) -> Result<Duration> {
        let Some(text) = self.parameter(name) else { return Ok(default) };
        let units = [("ms", 1), ("s", 1000), ("", 1000), ("m", 60_000), ("h", 3_600_000)];
        let duration = quantity(text, &units).map(Duration::from_millis);
        duration.filter(|duration| *duration <= longest).ok_or_else(|| {
            let longest = longest.as_secs();
            invalid(&format!("needs a `{name}` from 1ms to {longest}s, such as 250ms, 10s or 5m"))
        })
    }

    /// A parameter such as `64mb`, in bytes.
    pub fn size(&self, name: &str, default: u64) -> Result<u64> {
        let Some(text) = self.parameter(name) else { return Ok(default) };
        quantity(text, &[("", 1), ("kb", 1 << 10), ("mb", 1 << 20), ("gb", 1 << 30)])
            .ok_or_else(|| invalid(&format!("needs a `{name}` such as 512kb, 64mb or 2gb")))
    }
}

fn parse_login(login: &str) -> Result<(Option<String>, Option<String>)> {
    if login.is_empty() {
        return Ok((None, None));
    }
    if login.contains(['/', '?', '#']) {
        return Err(invalid("has /, ? or # before its last @: percent-encode it, or the @"));
    }
    let (user, password) = login
        .split_once(':')
        .ok_or_else(|| invalid("must give its login as USER:PASSWORD@ or :PASSWORD@"))?;
    Ok((Some(decode(user)?).filter(|user| !user.is_empty()), Some(decode(password)?)))
}

fn parse_address(text: &str) -> Result<Address> {
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) if !text.ends_with(']') => (host, port.parse().ok()),
        _ => (text, Some(DEFAULT_PORT)),
    };
    let (host, punctuation) = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(ipv6) => (ipv6, ":."),
        None => (host, "_-."),
    };
    if host.is_empty() || !is_made_of(host, punctuation) {
        return Err(invalid("has no valid host"));
    }
    let port = port.filter(|&port| port != 0).ok_or_else(|| invalid("has no valid port"))?;
    Ok(Address { host: host.to_owned(), port })
}

fn parse_query(query: &str, more: &[&str]) -> Result<BTreeMap<String, String>> {
    let known = [&["prefix", "timeout", "durability", "ca", "cert", "key"], more].concat();
    let mut parameters = BTreeMap::new();
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        if !known.contains(&name) {
            return Err(invalid(&format!("has a parameter other than {}", known.join(", "))));
        }
        if parameters.insert(name.to_owned(), decode(value)?).is_some() {
            return Err(invalid(&format!("gives `{name}` twice")));
        }
    }
    Ok(parameters)
}

/// A positive whole number, times its unit.
fn quantity(text: &str, units: &[(&str, u64)]) -> Option<u64> {
    let (digits, unit) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let (_, scale) = units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
    digits.parse::<u64>().ok()?.checked_mul(*scale).filter(|&amount| amount > 0)
}

fn is_made_of(text: &str, punctuation: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}

fn decode(text: &str) -> Result<String> {
    let decoded = percent_decode_str(text).decode_utf8();
    Ok(decoded.map_err(|_| invalid("has a %-escape that is not UTF-8"))?.into_owned())
}

fn invalid(problem: &str) -> Error {
    Error::Location(format!("the Redis URL {problem}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_is_read() {
        let text =
            "rediss+cluster://k%C3%ADm:p@ss:%2F@a.example,[::1]:7001,[::2]?prefix=x:y&timeout=2m";
        let url = Url::parse(text, &[]).unwrap();
        assert!(url.tls && url.cluster);
        assert_eq!((url.user.as_deref(), url.password.as_deref()), (Some("kím"), Some("p@ss:/")));
        let seeds: Vec<_> = url.seeds.iter().map(Address::to_string).collect();
        assert_eq!(seeds, ["a.example:6379", "[::1]:7001", "[::2]:6379"]);
        assert_eq!(url.prefix, "x:y");
        let timeout = url.duration("timeout", Duration::ZERO, Duration::MAX).unwrap();
        assert_eq!(timeout, Duration::from_secs(120));

        let url = Url::parse("valkey://:secret@host/3?size=2MB", &["size"]).unwrap();
        assert_eq!((url.tls, url.cluster, url.database, &url.user), (false, false, 3, &None));
        assert_eq!((url.size("size", 0).unwrap(), &*url.prefix), (2 << 20, "remanent"));
    }
}
