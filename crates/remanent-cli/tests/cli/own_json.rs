//! A caller's own JSON keeps every digit, and is parsed only when it is needed.

use crate::served::Served;
use crate::support::Sandbox;

/// Both round to the same float.
const A: &str = "340282366920938463463374607431768211455";
const B: &str = "340282366920938463463374607431768211454";

/// JSON with `'` for quotes, and with `$A` and `$B` for the numbers.
fn json(text: &str) -> String {
    text.replace('\'', "\"").replace("$A", A).replace("$B", B)
}

fn serve(sandbox: &Sandbox) -> Served {
    let key = sandbox.line("keys create").exits(0).stdout;
    Served::start(sandbox, key.trim())
}

#[test]
fn long_numbers_survive_the_command() {
    let sandbox = Sandbox::new();
    for (id, number) in [("a", A), ("b", B)] {
        sandbox.line(&format!("add --user ana --id {id} --metadata n={number} bees")).exits(0);
    }
    assert_eq!(sandbox.recall(&format!("--metadata n={B} bees")), ["b"]);
    sandbox.line("recall --json --user ana bees").prints(A).prints(B);
    sandbox.line(&format!("facts add --user ben --metadata n=[-{A}] Sings")).exits(0);
    sandbox.line("facts --json --user ben").prints(&json("{'n':[-$A]}"));
}

#[test]
fn long_numbers_survive_every_format_of_import() {
    for (record, expected) in [
        ("{'text':'a', 'parts':[\n$A, 0.1234567890123456789012]}", "[$A,0.1234567890123456789012]"),
        ("{'text':'a','metadata':{'a':$A},'b':$B}", "'metadata':{'a':$A,'b':$B}"),
        (
            "{'role':'ai','tool_calls':[{'n':$A}],'tool_call_id':$B}",
            "{'n':$A}},{'type':'tool_result','tool_call_id':$B}",
        ),
        ("{'metadata':{'a':$A,'b':1},'messages':[{'text':'a','b':$B}]}", "{'b':$B,'a':$A}"),
        (
            "{'chat_messages':[{'sender':'assistant','content':\
             [{'type':'tool_use','id':'1','input':{'n':$A}},{'type':'tool_use','id':'2','input':{'n':$B}}]}]}",
            "{'n':$A}},{'type':'tool_use','id':'2','input':{'n':$B}}",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.feed(&["import", "--user", "ana", "-"], json(record)).exits(0);
        sandbox.line("export").prints(&json(expected));
    }
}

#[test]
fn long_numbers_survive_http_and_an_export_in_every_record() {
    let sandbox = Sandbox::new();
    let served = serve(&sandbox);
    let send = |route, body: &str| {
        served.send_text(route, Some(json(body)).filter(|it| !it.is_empty())).expect(route)
    };
    for (route, body) in [
        ("POST /v1/conversations", "{'id':'c','user':'ana','metadata':{'a':$A,'b':$B}}"),
        ("PUT /v1/working-memory", "{'conversation':'c','content':'A note'}"),
        (
            "POST /v1/messages",
            "{'messages':[{'user':'ana','text':'bees','parts':[{'a':$A,'b':$B}]}]}",
        ),
        ("POST /v1/facts", "{'user':'ana','text':'Sings','metadata':{'a':$A}}"),
        ("POST /v1/facts", "{'user':'ana','text':'Sings','metadata':{'b':$B}}"),
        (
            "POST /v1/steps",
            "{'steps':[{'user':'ana','conversation':'c','id':'s','data':{'a':$A,'b':$B}}]}",
        ),
        (
            "PUT /v1/workflow-state",
            "{'id':'r','workflow':'w','status':'s','metadata':{'n':$A},'data':{'x':1,'a':$A}}",
        ),
        ("PATCH /v1/workflow-state", "{'id':'r','remove':['x'],'data':{'b':$B}}"),
        ("POST /v1/vectors", "{'items':[{'id':'v','vector':[1],'metadata':{'a':$A,'b':$B}}]}"),
    ] {
        send(route, body);
    }
    let both = json("'a':$A,'b':$B");
    for (route, body) in [
        ("GET /v1/conversation?id=c", ""),
        ("GET /v1/messages?user=ana", ""),
        ("GET /v1/facts?user=ana", ""),
        ("GET /v1/steps?user=ana&conversation=c", ""),
        ("POST /v1/workflow-states/query", "{'metadata':{'n':$A}}"),
        ("POST /v1/vectors/search", "{'vector':[1],'filter':{'a':$A}}"),
    ] {
        assert!(send(route, body).contains(&both), "{route}");
        assert!(body.is_empty() || !send(route, &body.replace("$A", "$B")).contains(A), "{route}");
    }

    let (export, copy) = (sandbox.line("export").exits(0).stdout, Sandbox::new());
    assert_eq!(export.matches(&both).count(), 6);
    copy.feed(&["import", "-"], &export).exits(0);
    assert_eq!(copy.line("export").stdout.matches(&both).count(), 6);
}

#[cfg(target_os = "linux")]
#[test]
fn large_tool_results_are_not_parsed_to_be_recalled() {
    let sandbox = Sandbox::new();
    let rows = "[0],".repeat(250_000);
    let line = |id| {
        json(&format!(
            "{{'id':{id},'role':'tool','text':'tides','parts':[{{'type':'tool_result','rows':[{rows}0]}}]}}\n"
        ))
    };
    sandbox.feed(&["import", "--user", "ana", "-"], String::from_iter((0..10).map(line))).exits(0);

    let served = serve(&sandbox);
    let recalled = served.post("/v1/recall", &serde_json::json!({"user": "ana", "query": "tides"}));
    assert!(!recalled["hits"].as_array().unwrap().is_empty());
    served.get("/v1/window?user=ana&conversation=default&max_tokens=100");
    assert!(served.peak_megabytes() < 400, "{} MB", served.peak_megabytes());
}
