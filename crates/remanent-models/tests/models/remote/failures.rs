use remanent_models::Error;

use super::*;

/// The error that a reply leads to, and how many requests it takes.
fn outcome(reply: Reply) -> (Error, usize) {
    let server = answering([reply]);
    let error = ask(&generator(openai(&server).max_retries(2)), "hi", None).unwrap_err();
    (error, server.requests().len())
}

#[test]
fn each_status_is_retried_or_not_and_is_an_outage_or_not() {
    for (statuses, outage, requests) in [
        (&[408, 429, 502, 503, 504][..], true, 3),
        (&[401, 402, 403, 404], true, 1),
        (&[500], false, 3),
        (&[400, 413, 422], false, 1),
    ] {
        for &status in statuses {
            let (error, count) = outcome(Reply::status(status));
            assert_eq!((error.is_outage(), count), (outage, requests), "{error}");
            assert!(matches!(error, Error::Remote { status: Some(given), .. } if given == status));
        }
    }
}

#[test]
fn an_error_code_counts_for_more_than_the_status() {
    let quota = json!({"error": {"type": "insufficient_quota", "code": null}});
    let minute = "Allocated quota exceeded. See https://help.test/error-code#token-limit";
    for (reply, words, requests) in [
        (Reply::json(429, quota), "429 (insufficient_quota); the account is out", 1),
        (refusal(429, "insufficient_quota", minute), "try again later", 3),
        (Reply::json(400, json!({"code": "Arrearage"})), "400 (Arrearage)", 1),
        (refusal(400, "InvalidParameter", "Model not exist."), "check `model`", 1),
        (refusal(200, "invalid_api_key", ""), "with an error (invalid_api_key)", 1),
        (
            Reply::json(400, json!({"error": {"code": "unsupported_value", "param": "stream"}})),
            "about `stream`",
            1,
        ),
    ] {
        let (error, count) = outcome(reply);
        assert!(error.is_outage() && error.to_string().contains(words), "{error}");
        assert_eq!(count, requests, "{error}");
    }
}

#[test]
fn a_transient_fault_is_retried_after_the_delay_that_the_server_names() {
    let server = answering([
        Reply::status(429).header("retry-after-ms", "1").header("retry-after", "3600"),
        Reply::status(503).header("Retry-After", "0"),
        Reply::text("ok"),
    ]);
    let model = generator(openai(&server).retry_interval(Duration::MAX));
    assert_eq!(ask(&model, "hi", None).unwrap().text, "ok");

    let (error, requests) = outcome(Reply::status(429).header("retry-after", "3600"));
    assert_eq!((error.is_outage(), requests), (true, 1));
}

#[test]
fn a_server_that_is_gone_or_slow_is_an_outage() {
    for reply in [Reply::hang_up(), Reply::broken_off("half"), Reply::raw("220 mail\r\n\r\n")] {
        let (error, requests) = outcome(reply);
        assert_eq!((error.is_outage(), requests), (true, 3), "{error}");
    }
    let server = answering([Reply::text("late").after(Duration::from_secs(600))]);
    let model = generator(openai(&server).max_retries(0).timeout(Duration::from_millis(100)));
    let error = ask(&model, "hi", None).unwrap_err();
    assert!(error.is_outage() && error.to_string().contains("timed out"), "{error}");

    let model = generator(openai(&server).max_retries(0));
    let host = server.url().replace("http://", "");
    drop(server);
    let error = ask(&model, "hi", None).unwrap_err();
    assert!(error.is_outage(), "{error}");
    assert!(error.to_string().starts_with(&format!("{host} cannot be reached")), "{error}");
}

#[test]
fn a_useless_reply_may_be_the_inputs_fault() {
    let choice = |choice| Reply::json(200, json!({"choices": [choice]}));
    for (reply, words) in [
        (Reply::raw("HTTP/1.1 200 OK\r\ncontent-length: 6\r\n\r\n<html>"), "not JSON"),
        (Reply::json(200, json!([])), "no message"),
        (choice(json!({"message": {"content": 7}})), "not text"),
        (choice(json!({"message": {}, "finish_reason": "content_filter"})), "content filter"),
        (Reply::text("x".repeat(9 << 20)), "longer than"),
    ] {
        let (error, requests) = outcome(reply);
        assert!(!error.is_outage() && error.to_string().contains(words), "{error}");
        assert_eq!(requests, 1);
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let other = answering([Reply::text("ok")]);
    let (error, _) = outcome(Reply::status(307).header("location", &other.url()));
    assert!(error.is_outage() && error.to_string().contains("307"), "{error}");
    assert!(other.requests().is_empty());
}

#[test]
fn errors_repeat_neither_the_key_nor_the_input() {
    for secret in ["Marzipan", "keyword", "a_keyword_b", "you said Marzipan"] {
        let error = json!({"error": {"message": secret, "code": secret, "param": secret}});
        for reply in [
            Reply::json(400, error.clone()),
            Reply::json(200, error.clone()),
            Reply::events(format!("data: {error}\n\n")),
            Reply::json(200, secret.into()),
            Reply::raw(format!("{secret}\r\n\r\n")),
        ] {
            let server = answering([reply]);
            let url = server.url().replace("//", "//me:keyword@") + "?key=keyword";
            let model = generator(openai(&server).url(url).api_key("keyword"));
            let error = ask(&model, "My cat is Marzipan.", None).unwrap_err();
            let shown = format!("{error} {error:?}");
            assert!(!shown.contains("Marzipan") && !shown.contains("keyword"), "{shown}");
            assert_eq!(server.requests()[0].headers["authorization"], "Bearer keyword");
        }
    }
}

#[test]
fn a_400_about_the_account_is_an_outage() {
    let gemini = |status: &str, message: &str| json!([{"error": {"code": 400, "message": message, "status": status}}]);
    let anthropic =
        |message: &str| json!({"error": {"type": "invalid_request_error", "message": message}});
    for (error, words) in [
        (
            gemini("INVALID_ARGUMENT", "API key not valid. Please pass a valid API key."),
            "`api_key`",
        ),
        (gemini("INVALID_ARGUMENT", "API key expired. Please renew the API key."), "`api_key`"),
        (
            gemini("FAILED_PRECONDITION", "Please enable billing."),
            "(FAILED_PRECONDITION); it refuses the account",
        ),
        (anthropic("Your credit balance is too low to access the API."), "out of credit"),
        (anthropic("You have reached your specified API usage limits."), "out of credit"),
        (anthropic("This organization has been disabled."), "refuses the account"),
        (json!({"code": "Invalid argument", "error": "Incorrect API key provided"}), "`api_key`"),
        (json!({"error": {"type": "budget_exceeded", "code": "400"}}), "out of credit"),
    ] {
        let (error, requests) = outcome(Reply::json(400, error));
        assert!(error.is_outage() && error.to_string().contains(words), "{error}");
        assert_eq!(requests, 1);
    }
    let said = "My credit balance is too low.";
    let server = answering([Reply::json(400, anthropic(&format!("Bad content: {said}")))]);
    assert!(!ask(&generator(openai(&server)), said, None).unwrap_err().is_outage());
}

#[test]
fn geminis_finish_reasons_are_understood() {
    let ended = |reason: &str| {
        let choice = json!({"message": {"content": "Half"}, "finish_reason": reason});
        let server = answering([Reply::json(200, json!({"choices": [choice]}))]);
        ask(&generator(openai(&server)), "hi", None)
    };
    for (reason, words) in [
        ("content_filter: RECITATION", "content filter"),
        ("SAFETY", "content filter"),
        ("PROHIBITED_CONTENT", "content filter"),
        ("function_call_filter: MALFORMED_FUNCTION_CALL", "abandoned"),
        ("OTHER", "abandoned"),
    ] {
        assert!(ended(reason).unwrap_err().to_string().contains(words), "{reason}");
    }
    assert!(ended("MAX_TOKENS").unwrap().cut_off && !ended("STOP").unwrap().cut_off);
    let bare = json!({"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]});
    assert!(outcome(Reply::json(200, bare)).0.to_string().contains("content filter"));
}
