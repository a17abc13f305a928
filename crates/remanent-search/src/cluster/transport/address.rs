//! Where requests go, and the credentials that go with them.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use percent_encoding::percent_decode_str;
use ureq::http::HeaderValue;

use crate::{Error, Result, SearchConfig};

pub(crate) struct Address {
    /// The scheme, host and any path before the index, with no slash at its end.
    pub base: String,
    /// With any port.
    pub host: String,
    pub is_loopback: bool,
    /// The last part of the path, unless that ends with a slash.
    pub index: Option<String>,
    login: Option<(String, String)>,
}

impl Address {
    pub fn of(config: &SearchConfig) -> Result<Option<Self>> {
        match (&config.url, &config.cloud_id) {
            (Some(url), _) => Self::parse(url).map(Some),
            (_, Some(id)) => {
                let fault = "`cloud_id` is not an Elastic Cloud id, which is NAME:BASE64";
                let address = cloud_url(id).and_then(|url| Self::read(&url));
                address.map(Some).ok_or(Error::Config(fault.into()))
            }
            _ => Ok(None),
        }
    }

    pub fn parse(url: &str) -> Result<Self> {
        Self::read(url).ok_or_else(|| {
            let form = "http[s]://[USER:PASSWORD@]HOST[:PORT][/INDEX], with a password's punctuation \
                        percent-encoded";
            Error::Config(format!("a search engine's URL must be {form}"))
        })
    }

    fn read(text: &str) -> Option<Self> {
        let url = remanent_http::parse_url(text).filter(|_| !text.contains(['?', '#']))?;
        let (scheme, host) = (url.scheme_str()?, remanent_http::host_and_port(&url));
        let (login, _) = url.authority()?.as_str().rsplit_once('@').unwrap_or_default();
        let decoded = |text| Some(percent_decode_str(text).decode_utf8().ok()?.into_owned());
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        let (path, index) = url.path().rsplit_once('/')?;
        Some(Self {
            base: format!("{scheme}://{host}{path}"),
            is_loopback: remanent_http::is_loopback(url.host()?),
            index: Some(decoded(index)?).filter(|index| !index.is_empty()),
            login: Some((decoded(user)?, decoded(password)?)).filter(|_| !login.is_empty()),
            host,
        })
    }

    /// The URL's own account, or else the key or the account of the settings.
    pub fn authorization(&self, config: &SearchConfig) -> Result<Option<HeaderValue>> {
        let basic = |user: &str, password: &str| {
            let password =
                if password.is_empty() { config.password.as_deref() } else { Some(password) };
            format!("Basic {}", STANDARD.encode(format!("{user}:{}", password.unwrap_or_default())))
        };
        let header = match (&self.login, config.api_key.as_deref().map(str::trim), &config.user) {
            (Some((user, password)), ..) => basic(user, password),
            (_, Some(key), _) if key.contains(':') => format!("ApiKey {}", STANDARD.encode(key)),
            (_, Some(key), _) => format!("ApiKey {key}"),
            (.., Some(user)) => basic(user, ""),
            _ if config.password.is_some() => {
                return Err(Error::Config("the search engine's `password` needs a `user`".into()));
            }
            _ => return Ok(None),
        };
        remanent_http::secret_header(&header).map(Some).ok_or_else(|| {
            Error::Config("the search engine's `api_key` has an invalid character".into())
        })
    }

    /// Takes on the account in another URL for the same server, if it has none.
    pub fn inherit(&mut self, other: Self) {
        self.login = self.login.take().or(other.login);
    }
}

/// `NAME:base64(HOST[:PORT]$ELASTICSEARCH[:PORT][$KIBANA])`.
fn cloud_url(id: &str) -> Option<String> {
    let encoded = id.trim().rsplit(':').next()?.trim_end_matches('=');
    let decoded = String::from_utf8(STANDARD_NO_PAD.decode(encoded).ok()?).ok()?;
    let mut parts = decoded.split('$').map(|part| part.split_once(':').unwrap_or((part, "")));
    let ((domain, shared_port), (name, own_port)) = (parts.next()?, parts.next()?);
    let port = [own_port, shared_port].into_iter().find(|port| !port.is_empty()).unwrap_or("443");
    (!name.is_empty() && !domain.is_empty()).then(|| format!("https://{name}.{domain}:{port}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_gives_the_server_the_index_and_the_account() {
        let address = Address::parse("https://kit:a%2Fb@search.test:9243/proxy/notes").unwrap();
        assert_eq!(address.base, "https://search.test:9243/proxy");
        assert_eq!(address.index.as_deref(), Some("notes"));
        let header = address.authorization(&SearchConfig::default()).unwrap().unwrap();
        assert_eq!(header, format!("Basic {}", STANDARD.encode("kit:a/b")));
        assert_eq!(Address::parse("http://[::1]:9200/proxy/").unwrap().index, None);
        for bad in
            ["search.test:9200", "ftp://h", "http://kit:12/34@h", "http://kit:p#w@h", "http://"]
        {
            assert!(Address::parse(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_cloud_id_gives_a_host_and_a_port() {
        let url = |inside: &str| cloud_url(&format!("prod:{}", STANDARD.encode(inside)));
        assert_eq!(url("cloud.test$abc$kib").unwrap(), "https://abc.cloud.test:443");
        assert_eq!(url("cloud.test:9243$abc").unwrap(), "https://abc.cloud.test:9243");
        assert_eq!(url("cloud.test:9243$abc:9244$kib").unwrap(), "https://abc.cloud.test:9244");
        assert_eq!(
            [url("cloud.test"), url("cloud.test$"), cloud_url("prod:!")],
            [None, None, None]
        );
    }
}
