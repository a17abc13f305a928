//! `chat`, through a pipe.

use remanent_testkit::scripted::{Reply, Request, Server};
use serde_json::{Value, json};

use crate::facts::gist;
use crate::support::{Run, Sandbox};

fn chat(sandbox: &Sandbox, flags: &str, typed: &str) -> Run {
    let line = format!("chat {flags}");
    sandbox.feed(&line.split_whitespace().collect::<Vec<_>>(), typed).exits(0)
}

fn said(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.exported().iter().map(|message| message["text"].clone()).collect()
}

/// With facts off, the LLM server receives only chat requests.
fn talking_to(server: &Server) -> Sandbox {
    let sandbox = Sandbox::new().with("REMANENT_FACTS", "false");
    sandbox.with("REMANENT_LLM", "tiny").with("REMANENT_LLM_URL", &server.url())
}

#[test]
fn a_reply_is_shown_safely_and_stored_without_its_reasoning() {
    let server =
        Server::start(|_| Reply::text("<think>My secret plan.</think> Try \x1b[2J scales."));
    let sandbox = talking_to(&server);
    let typed = "/add_memory Plays the oboe\nOboe tips?\n/stream\n\nMore?\n/costs\n/exit\nUnread\n";
    let run = chat(&sandbox, "--user ana", typed).tells("Streaming is off").prints("\nchat ");
    assert_eq!(run.stdout.matches("AI: Try \\u{1b}[2J scales.\n").count(), 2, "{}", run.stdout);
    assert_eq!(
        said(&sandbox),
        ["Oboe tips?", "Try \x1b[2J scales.", "More?", "Try \x1b[2J scales."]
    );

    let [first, second] = &server.requests()[..] else { panic!("not two requests") };
    assert!(first.system().contains("Plays the oboe"));
    assert_eq!([first, second].map(|it| it.body["stream"] == true), [true, false]);
    assert_eq!(second.body["messages"][1]["content"], "Oboe tips?");
}

#[test]
fn a_failure_loses_nothing_and_the_chat_goes_on() {
    let server = Server::start(|request| match request.number {
        1 => Reply::status(401),
        2 => Reply::broken_off("Half a"),
        _ => Reply::text("Here."),
    });
    let sandbox = talking_to(&server);
    let typed = "One\nTwo\n/nonsense\n/list_memory refresh_time=0\n//three\n";
    let run = chat(&sandbox, "", typed).tells("401").tells("/nonsense").tells("`refresh_time`");
    assert!(run.stdout.ends_with("\nAI: Here.\n"), "{}", run.stdout);
    assert_eq!(said(&sandbox), ["One", "Two", "/three", "Here."]);
    sandbox.feed(&["chat"], b"caf\xE9\nFour\n").exits(0).tells("UTF-8").prints("Here.");
}

#[test]
fn without_an_llm_it_stores_runs_operations_and_settles() {
    let sandbox = Sandbox::new();
    let typed = "/help\nI live in Ghent.\nOh \x1b[2J!\n/add_memory query=\"Owns  a Moog\"\n\
                 /retrieve_memory query=my Moog\n/read_message\n/clear\n";
    let run = chat(&sandbox, "--human_name=ana", typed).tells("--llm MODEL").prints("/delete_all");
    let run = run.prints("] Owns").prints("Oh \\u{1b}[2J!").prints("user: I live in Ghent.");
    assert!(!run.stdout.contains('\x1b'));
    assert_eq!(gist(&sandbox, ""), "Ghent Moog");
    sandbox.line("profile --user ana").prints("Ghent");
    sandbox.line("facts --user ana").prints("Owns  a Moog");
    sandbox.line("chat --user=").exits(1).tells("`user` is empty");
}

#[test]
#[cfg(unix)]
fn an_operation_repeats_beside_the_background_until_ctrl_c() {
    use std::io::{BufRead, BufReader, Write};

    let sandbox = Sandbox::new().with("consolidate_memory_interval_time", "0.05");
    let mut child = sandbox.command(&["chat"]).spawn().unwrap();
    let typed = b"I live in Ghent.\n/list_memory refresh_time=0.05\n/help\n";
    child.stdin.take().unwrap().write_all(typed).unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut lines = lines.map(Result::unwrap).take(20_000);
    let saw_fact = lines.any(|line| line.contains("1. I live in Ghent"));
    sandbox.program("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert!(saw_fact && lines.filter(|line| line.starts_with("/exit")).count() == 1);
    assert!(child.wait().unwrap().success());
}

#[test]
fn memoryscopes_file_and_arguments_set_it_up() {
    let server = Server::start(|_| Reply::text("Hello."));
    let sandbox = Sandbox::new().with("REMANENT_FACTS", "0").with("assistant_name", "Kit");
    let file = json!({
        "memory_chat": {"mine": {"generation_model": "m", "generation_model_kwargs": {"seed": 4}}},
        "model": {
            "m": {"module_name": "openai_generation", "api_base": server.url(), "top_p": 0.5, "raise_exception": true},
        },
        "memory_store": {"index_name": "notes"},
    });
    sandbox.write("scope.YAML", file.to_string());
    let flags = "--config_path=scope.YAML --generation_model=tiny --chat_stream=false";
    chat(&sandbox, flags, "Hi\n").prints("Kit: Hello.").tells("raise_exception`");
    let Request { body, .. } = &server.requests()[0];
    assert_eq!(json!([body["model"], body["top_p"], body["seed"]]), json!(["tiny", 0.5, 4]));
    assert_ne!(body["stream"], true);

    sandbox.line("doctor --config scope.YAML").exits(0).prints("by an LLM");
    sandbox.line("chat --enable_ranker=maybe").exits(1).tells("`enable_ranker` must be");
    sandbox.line("chat --enable_rankers=true").exits(2);
}

#[test]
fn programs_with_different_memoryscope_indexes_share_nothing() {
    let sandbox = Sandbox::new();
    let indexes = ["memory_index", "clinic", "shop", "default"];
    for index in indexes {
        let typed = format!("/add_memory query=Likes the {index}\n");
        chat(&sandbox, &format!("--es_index_name={index}"), &typed);
    }
    let facts = |flags: &str| {
        let facts = sandbox.line(&format!("facts --json --user user {flags}")).exits(0).json();
        Vec::from_iter(facts["items"].as_array().unwrap().iter().map(|it| it["text"].clone()))
    };
    for index in indexes {
        sandbox.write("scope.json", json!({"memory_store": {"index_name": index}}).to_string());
        assert_eq!(facts("--config scope.json"), [format!("Likes the {index}")]);
    }
    assert_eq!(facts(""), ["Likes the memory_index"]);
    assert_eq!(facts("--config scope.json --tenant default"), ["Likes the memory_index"]);
    assert_eq!(facts("--tenant shop"), ["Likes the shop"]);
}
