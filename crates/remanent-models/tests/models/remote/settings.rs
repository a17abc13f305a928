use remanent_models::{RemoteEmbedder, RemoteReranker};

use super::*;

#[test]
fn a_file_gives_seconds_and_may_leave_settings_out() {
    let read = serde_json::from_value::<Endpoint>;
    let file = json!({"provider": "dashscope", "model": "m", "timeout": 5, "retry_interval": 0.5});
    let expected = Endpoint::new(Provider::DashScope, "m")
        .timeout(Duration::from_secs(5))
        .retry_interval(Duration::from_millis(500));
    assert_eq!(read(file).unwrap(), expected);
    assert_eq!(read(json!({"provider": "openai"})).unwrap(), Endpoint::default());
    for (file, words) in [(json!({"timeout": -1}), "seconds"), (json!({"modle": "m"}), "modle")] {
        assert!(read(file).unwrap_err().to_string().contains(words));
    }
}

#[test]
fn debug_output_hides_secrets() {
    for url in
        ["https://me:secret@host.test/v1?key=secret", "http://me:1/secret@host.test", "secret"]
    {
        let mut endpoint = Endpoint::default().url(url).api_key("secret").param("token", "secret");
        endpoint.api_key_env = Some("sk-secret".into());
        assert!(!format!("{endpoint:?}").contains("secret"), "{endpoint:?}");
    }
}

#[test]
fn settings_that_cannot_work_are_named_before_any_call() {
    let server = answering([Reply::text("ok")]);
    let generate = |endpoint| RemoteGenerator::new(&endpoint).err();
    for (error, words) in [
        (generate(openai(&server).url("localhost:11434")), "`url` is not an http"),
        (generate(openai(&server).url("http://host.test:port")), "`url` is not an http"),
        (generate(openai(&server).api_key("two\nlines")), "API key"),
        (generate(openai(&server).timeout(Duration::ZERO)), "`timeout`"),
        (generate(endpoint(Provider::OpenAi, "", &server)), "`model`"),
        (generate(endpoint(Provider::Jina, "m", &server)), "`jina` cannot generate"),
        (
            RemoteReranker::new(&Endpoint::new(Provider::Tei, ""), unwatched()).err(),
            "needs a `url`",
        ),
        (
            RemoteEmbedder::connect(&openai(&server).batch_size(0), unwatched()).err(),
            "`batch_size`",
        ),
    ] {
        let error = error.expect(words);
        assert!(error.is_outage() && error.to_string().contains(words), "{error}");
    }
    assert!(server.requests().is_empty());
}

#[test]
fn a_local_server_needs_no_key_and_may_be_given_forever() {
    let server = answering([Reply::text("ok")]);
    stream(&generator(openai(&server).timeout(Duration::MAX)), "hi").1.unwrap();
    assert!(!server.requests()[0].headers.contains_key("authorization"));
}

#[test]
fn credentials_in_the_url_are_sent_as_basic_authentication() {
    let server = answering([Reply::text("ok")]);
    let url = server.url().replace("//", "//me:pw@");
    ask(&generator(openai(&server).url(url)), "hi", None).unwrap();
    assert_eq!(server.requests()[0].headers["authorization"], "Basic bWU6cHc=");
}
