use std::sync::Barrier;
use std::thread;

use remanent_models::Usage;

use super::*;

fn formats(server: &Server) -> Value {
    server
        .requests()
        .iter()
        .map(|request| request.body["response_format"]["type"].clone())
        .collect()
}

#[test]
fn a_prompt_is_sent_with_the_key_and_both_sets_of_parameters() {
    let server = answering([Reply::text("two words"), Reply::cut_off("two")]);
    let endpoint = openai(&server).api_key("k").param("seed", 1).param("top_p", 0.5);
    let model = generator(endpoint.param("max_tokens", 9));
    let params = json!({"seed": 2, "max_completion_tokens": 5, "stream": true, "messages": []});
    let prompt = Prompt { turns: &user("hi"), schema: None, params: params.as_object().unwrap() };

    let usage = Usage { input_tokens: 1, output_tokens: 2 };
    let expected = Generated { text: "two words".into(), cut_off: false, usage };
    assert_eq!(model.generate(&prompt, None).unwrap(), expected);
    let request = &server.requests()[0];
    assert_eq!(
        (&*request.path, &*request.headers["authorization"]),
        ("/chat/completions", "Bearer k")
    );
    let body = json!({
        "model": "tiny", "seed": 2, "top_p": 0.5, "max_completion_tokens": 5, "stream": false,
        "messages": [{"role": "user", "content": "hi"}],
    });
    assert_eq!(request.body, body);
    assert!(model.generate(&prompt, None).unwrap().cut_off);
}

#[test]
fn a_schema_is_named_and_is_strict_only_if_it_qualifies() {
    let server = answering([Reply::text("{}")]);
    let model = generator(openai(&server));
    let mut open = colour_schema();
    open["title"] = "my colour".into();
    open["properties"]["colour"] = json!({"type": "array", "items": {"type": "object"}});
    ask(&model, "Answer in JSON.", Some(&colour_schema())).unwrap();
    ask(&model, "Pick one.", Some(&open)).unwrap();

    let [first, second] = &server.requests()[..] else { panic!("not two requests") };
    assert_eq!((first.schema_name(), first.system()), (Some("colour"), ""));
    let format = json!({"name": "colour", "schema": colour_schema(), "strict": true});
    assert_eq!(first.body["response_format"]["json_schema"], format);
    let format = json!({"name": "my_colour", "schema": open, "strict": false});
    assert_eq!(second.body["response_format"]["json_schema"], format);
    assert!(second.system().contains("JSON") && second.system().contains(&open.to_string()));
}

#[test]
fn a_refused_json_mode_gives_way_to_the_next_and_that_is_remembered() {
    for (accepted, expected) in [
        (json!("json_object"), json!(["json_schema", "json_object", "json_object"])),
        (json!(null), json!(["json_schema", "json_object", null, null])),
    ] {
        let server = Server::start(move |request| {
            match request.body["response_format"]["type"] == accepted {
                true => Reply::text("{}"),
                false => refusal(400, "invalid_request", "This response_format is unavailable"),
            }
        });
        let model = generator(openai(&server));
        for _ in 0..2 {
            ask(&model, "Answer in JSON.", Some(&colour_schema())).unwrap();
        }
        assert_eq!(formats(&server), expected);
        assert!(server.requests()[1].system().contains("\"green\""));
    }
}

#[test]
fn a_bad_input_does_not_cost_the_json_mode() {
    let server = Server::start(|request| match request.last_turn() {
        "quoted" => refusal(422, "invalid", &format!("cannot read {}", request.body)),
        "plain" => Reply::status(400),
        _ => Reply::text("{}"),
    });
    let model = generator(openai(&server));
    for text in ["quoted", "plain"] {
        assert!(!ask(&model, text, Some(&colour_schema())).unwrap_err().is_outage());
    }
    ask(&model, "fine", Some(&colour_schema())).unwrap();
    let expected = json!(["json_schema", "json_object", null, "json_schema", "json_schema"]);
    assert_eq!(formats(&server), expected);
}

#[test]
fn the_token_limit_takes_the_name_that_the_server_knows() {
    let names = ["max_tokens", "max_completion_tokens"];
    for [given, known] in [names, [names[1], names[0]]] {
        let server = Server::start(move |request| match request.body.get(given) {
            Some(_) => refusal(400, "bad", &format!("'{given}' is not supported. Use '{known}'.")),
            None => Reply::text(&request.body[known]),
        });
        let model = generator(openai(&server).param(given, 7));
        for _ in 0..2 {
            assert_eq!(ask(&model, "hi", None).unwrap().text, "7");
        }
        assert_eq!(server.requests().len(), 3);
    }
}

#[test]
fn reasoning_is_no_part_of_the_text() {
    let parts = json!([{"type": "thinking", "text": "hm"}, {"type": "text", "text": "yes"}]);
    for (message, text) in [
        (json!({"content": "yes", "reasoning_content": "hm"}), "yes"),
        (json!({"content": null, "reasoning": "hm"}), ""),
        (json!({"content": parts}), "yes"),
    ] {
        let server = answering([Reply::json(200, json!({"choices": [{"message": message}]}))]);
        assert_eq!(ask(&generator(openai(&server)), "hi", None).unwrap().text, text);
    }
}

#[test]
fn dashscope_thinks_only_where_it_can_or_must() {
    let server = Server::start(|request| match request.body.get("enable_thinking") {
        Some(_) if request.last_turn() == "must" => {
            refusal(400, "InvalidParameter", "enable_thinking is restricted to True")
        }
        _ => Reply::text("ok"),
    });
    let url = format!("{}/compatible-mode/v1/", server.url());
    let model = generator(Endpoint::new(Provider::DashScope, "qwen-plus").url(url));
    stream(&model, "can").1.unwrap();
    ask(&model, "cannot", None).unwrap();
    ask(&model, "must", None).unwrap();
    let requests = server.requests();
    assert_eq!(requests[0].path, "/compatible-mode/v1/chat/completions");
    let thinking: Value = requests.iter().map(|r| r.body["enable_thinking"].clone()).collect();
    assert_eq!(thinking, json!([null, false, false, null]));
}

#[test]
fn the_dummy_writes_ten_dashes() {
    let (deltas, generated) = stream(&generator(Endpoint::new(Provider::Dummy, "")), "hi");
    assert_eq!([deltas.concat(), generated.unwrap().text], ["----------"; 2]);
}

#[test]
fn calls_overlap() {
    let all_arrived = Barrier::new(3);
    let server = Server::start(move |request| {
        all_arrived.wait();
        Reply::text(request.last_turn())
    });
    let model = &generator(openai(&server).max_retries(0));
    thread::scope(|scope| {
        for text in ["a", "b", "c"] {
            scope.spawn(move || assert_eq!(ask(model, text, None).unwrap().text, text));
        }
    });
}
