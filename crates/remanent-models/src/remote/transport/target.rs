//! Decides where requests go, and which key goes with them.

use remanent_http::{host_and_port, parse_url};
use ureq::http::Uri;

use crate::remote::endpoint::variable_name;
use crate::{Endpoint, Error, Provider, Result};

/// DashScope has several APIs under one host, and its users know any of them as "the base URL".
const DASHSCOPE_BASES: [&str; 3] = ["/compatible-mode/v1", "/compatible-api/v1", "/api/v1"];

pub(super) struct Target {
    pub url: Uri,
    pub key: Option<String>,
    /// The variable to set, if the host is known to need a key and there is none.
    pub missing_key: Option<&'static str>,
}

impl Target {
    pub fn new(
        endpoint: &Endpoint,
        path: &str,
        environment: impl Fn(&str) -> Option<String>,
    ) -> Result<Self> {
        let provider = endpoint.provider;
        let variable = |name: &str| environment(name).as_deref().and_then(filled);
        let named = provider.url_variables().iter().find_map(|&name| Some((name, variable(name)?)));
        let (setting, base) = match (&endpoint.url, &named, provider.default_url()) {
            (Some(url), ..) => ("`url`", url.as_str()),
            (_, Some((name, url)), _) => (*name, url.as_str()),
            (.., Some(url)) => ("`url`", url),
            _ => return Err(Error::endpoint(format!("the provider `{provider}` needs a `url`"))),
        };
        let url =
            parse_url(base).and_then(|base| join(provider, &base, path)).ok_or_else(|| {
                Error::endpoint(format!("{setting} is not an http or https URL; correct it"))
            })?;

        let (scheme, host, port) = origin(&url);
        let is_own = scheme == "https" && port == 443 && provider.owns(&host);
        let is_named = named
            .and_then(|(_, url)| parse_url(&url))
            .is_some_and(|to| origin(&to) == origin(&url));
        let key = match (&endpoint.api_key, &endpoint.api_key_env) {
            (Some(key), _) => filled(key),
            (_, Some(name)) => Some(variable(name).ok_or_else(|| {
                let name = variable_name(name);
                Error::endpoint(format!(
                    "`api_key_env` names the variable {name}, which is not set"
                ))
            })?),
            _ => provider.key_variable().filter(|_| is_own || is_named).and_then(variable),
        };
        let missing_key = provider.key_variable().filter(|_| is_own && key.is_none());
        Ok(Self { url, key, missing_key })
    }

    pub fn is_loopback(&self) -> bool {
        self.url.host().is_some_and(remanent_http::is_loopback)
    }
}

/// A URL without its credentials and query.
pub(in crate::remote) fn without_secrets(url: &str) -> String {
    match parse_url(url) {
        Some(url) => format!("{}://{}{}", origin(&url).0, host_and_port(&url), url.path()),
        None => "<not a URL>".into(),
    }
}

fn filled(text: &str) -> Option<String> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(String::from)
}

fn join(provider: Provider, base: &Uri, path: &str) -> Option<Uri> {
    let mut root = base.path().trim_end_matches('/');
    if provider == Provider::DashScope {
        root = DASHSCOPE_BASES.iter().find_map(|base| root.strip_suffix(base)).unwrap_or(root);
    }
    let query = base.query().map(|query| format!("?{query}")).unwrap_or_default();
    format!("{}://{}{root}{path}{query}", base.scheme()?, base.authority()?).parse().ok()
}

fn origin(url: &Uri) -> (&str, String, u16) {
    let scheme = url.scheme_str().unwrap_or_default();
    let port = url.port_u16().unwrap_or(if scheme == "https" { 443 } else { 80 });
    (scheme, url.host().unwrap_or_default().to_ascii_lowercase(), port)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(endpoint: &Endpoint, variables: &[(&str, &str)]) -> Result<Target> {
        let find = |name: &str| variables.iter().find(|pair| pair.0 == name).map(|p| p.1.into());
        Target::new(endpoint, "/path", find)
    }

    #[test]
    fn the_url_comes_from_the_endpoint_then_a_variable_then_the_provider() {
        let url = |endpoint, variables| target(endpoint, variables).unwrap().url.to_string();
        let plain = Endpoint::default();
        let both = [("OPENAI_API_BASE", "http://b.test"), ("OPENAI_BASE_URL", "http://a.test/v1/")];
        assert_eq!(url(&plain, &[("OPENAI_BASE_URL", "")]), "https://api.openai.com/v1/path");
        assert_eq!(url(&plain, &both[..1]), "http://b.test/path");
        assert_eq!(url(&plain, &both), "http://a.test/v1/path");
        let own = plain.clone().url("http://[::1]:8/x?v=2");
        assert_eq!(url(&own, &both), "http://[::1]:8/x/path?v=2");
        assert!(target(&own, &[]).unwrap().is_loopback());
        let dashscope = Endpoint::new(Provider::DashScope, "");
        assert_eq!(url(&dashscope, &both), "https://dashscope.aliyuncs.com/path");
    }

    #[test]
    fn a_providers_key_goes_only_to_its_own_host_or_its_variables() {
        let variables = [
            ("OPENAI_BASE_URL", "https://gateway.test/v1"),
            ("OPENAI_API_KEY", "key\n"),
            ("DASHSCOPE_API_KEY", "key"),
            ("COHERE_API_KEY", "key"),
            ("JINA_API_KEY", "key"),
        ];
        for (provider, url, is_sent) in [
            (Provider::OpenAi, None, true),
            (Provider::DashScope, None, true),
            (Provider::Cohere, None, true),
            (Provider::Jina, None, true),
            (Provider::OpenAi, Some("https://API.openai.com:443/v1"), true),
            (Provider::OpenAi, Some("https://gateway.test/other"), true),
            (Provider::DashScope, Some("https://dashscope-intl.aliyuncs.com"), true),
            (Provider::OpenAi, Some("http://api.openai.com/v1"), false),
            (Provider::OpenAi, Some("https://api.openai.com.other.test"), false),
            (Provider::OpenAi, Some("https://api.openai.com@other.test"), false),
            (Provider::OpenAi, Some("https://gateway.test:8443/v1"), false),
            (Provider::OpenAi, Some("http://localhost:11434/v1"), false),
            (Provider::DashScope, Some("https://bucket.oss.aliyuncs.com"), false),
            (Provider::Jina, Some("https://gateway.test/v1"), false),
        ] {
            let endpoint = Endpoint { url: url.map(String::from), ..Endpoint::new(provider, "") };
            let target = target(&endpoint, &variables).unwrap();
            assert_eq!(target.key.as_deref(), is_sent.then_some("key"), "{provider} {url:?}");
            assert_eq!(target.missing_key, None);
        }
    }

    #[test]
    fn a_key_can_be_given_named_or_missed() {
        assert_eq!(target(&Endpoint::default(), &[]).unwrap().missing_key, Some("OPENAI_API_KEY"));
        let named = Endpoint { api_key_env: Some("MY_KEY".into()), ..Endpoint::default() };
        let named = named.url("https://other.test");
        let variables = [("MY_KEY", "mine")];
        assert_eq!(target(&named, &variables).unwrap().key.unwrap(), "mine");
        assert!(target(&named, &[]).err().unwrap().to_string().contains("MY_KEY"));
        assert_eq!(target(&named.api_key("given"), &variables).unwrap().key.unwrap(), "given");
    }
}
