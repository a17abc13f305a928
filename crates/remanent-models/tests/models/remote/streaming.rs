use remanent_models::Usage;

use super::*;

fn delta(delta: Value) -> String {
    format!("data: {}\n\n", json!({"choices": [{"delta": delta}]}))
}

#[test]
fn pieces_arrive_in_order_with_the_usage_and_the_ending() {
    let server = answering([Reply::cut_off("one 二 three")]);
    let (deltas, generated) = stream(&generator(openai(&server)), "hi");
    assert_eq!(deltas, ["one ", "二 ", "three"]);
    let usage = Usage { input_tokens: 1, output_tokens: 3 };
    assert_eq!(generated.unwrap(), Generated { text: deltas.concat(), cut_off: true, usage });
}

#[test]
fn servers_may_comment_reason_skip_the_end_marker_or_not_stream() {
    let stop = "data: {\"choices\": [{\"delta\": {},\ndata: \"finish_reason\": \"stop\"}]}\n";
    let thought = delta(json!({"content": null, "reasoning_content": "hm"}));
    let events = format!(": ping\n\n{thought}{}{stop}", delta(json!({"content": "yes"})));
    let whole = json!({"choices": [{"message": {"content": "yes"}}]});
    for reply in [Reply::events(events.replace('\n', "\r\n")), Reply::json(200, whole)] {
        let server = answering([reply]);
        let (deltas, generated) = stream(&generator(openai(&server)), "hi");
        assert_eq!((deltas, generated.unwrap().text), (vec!["yes".into()], "yes".into()));
    }
}

#[test]
fn a_fault_is_retried_only_before_the_first_piece() {
    let error = "data: {\"error\": {\"code\": 503, \"type\": \"unavailable_error\"}}\n\n";
    for fault in [error, "event: error\ndata: oops\n\n", "data: {\"choi", ""] {
        let early = Reply::events(delta(json!({"role": "assistant", "content": ""})) + fault);
        let late = Reply::events(delta(json!({"content": "half"})) + fault);
        let server = answering([early, late, Reply::text("whole")]);
        let (deltas, result) = stream(&generator(openai(&server)), "hi");
        assert_eq!((deltas, server.requests().len()), (vec!["half".into()], 2), "{fault}");
        let message = result.unwrap_err().to_string();
        assert_eq!(message.contains("unavailable_error"), fault == error, "{message}");
    }
}

#[test]
fn a_stream_that_is_lost_or_falls_silent_is_an_outage() {
    let silent = Reply::broken_off("half").then_stall(Duration::from_secs(600));
    for (reply, cause) in [(Reply::broken_off("half"), "hung up"), (silent, "timed out")] {
        let server = answering([reply]);
        let model = generator(openai(&server).timeout(Duration::from_secs(2)));
        let (deltas, result) = stream(&model, "hi");
        let error = result.unwrap_err();
        assert_eq!(deltas, ["half"]);
        assert!(error.is_outage() && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn usage_is_not_asked_of_a_server_that_refuses() {
    let server = Server::start(|request| match request.body.get("stream_options") {
        Some(_) => refusal(422, "invalid", "stream_options: extra inputs are not permitted"),
        None => Reply::text("ok"),
    });
    assert_eq!(stream(&generator(openai(&server)), "hi").0, ["ok"]);
}
