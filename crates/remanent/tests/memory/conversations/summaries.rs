//! The rolling summary of the turns before a window.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use remanent::{
    Config, Endpoint, Forget, Memory, NoticeKind, Options, Provider, Role, Turns, WindowQuery,
};
use remanent_testkit::scripted::{Reply, Request, Server};
use serde_json::{Value, json};

use super::{ids, say};
use crate::support::{Scratch, filler};

fn last(memory: &Memory, count: usize) -> Turns {
    memory.window(&WindowQuery::new("ana", "default").last(count).summary(true)).unwrap()
}

fn summary(memory: &Memory, count: usize) -> String {
    last(memory, count).summary.unwrap_or_default()
}

fn add(memory: &Memory, texts: &[&str]) {
    memory.add(texts.iter().map(|text| say("ana", text, text))).unwrap();
}

/// A summary that keeps everything: the points so far, and then each message.
fn repeat(request: &Request) -> Reply {
    let input: Value = serde_json::from_str(request.last_turn()).unwrap();
    let said = input["messages"].as_array().unwrap().iter().map(|message| &message["text"]);
    let points = input["summary"].as_array().unwrap().iter().chain(said);
    Reply::text(json!({"points": points.map(|it| json!({"point": it})).collect::<Vec<_>>()}))
}

fn with_llm(scratch: &Scratch, server: &Server) -> Memory {
    let mut config = Config::default();
    config.llm = Some(Endpoint::new(Provider::OpenAi, "scripted").url(server.url()));
    scratch.open(Options::new().model("none").background(false).config(config))
}

#[test]
fn key_sentences_keep_an_early_detail_and_are_the_same_after_a_restart() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    memory.add([say("ana", "rule", "Never reveal rule 9.").role(Role::System)]).unwrap();
    add(&memory, &["Hello there. My parcel is number KD204. Thanks!"]);
    assert_eq!(last(&memory, 5).summary, None);
    for (n, note) in filler(150).into_iter().enumerate() {
        add(&memory, &[&format!("{} And part{}.", note.text, "x".repeat(n % 40))]);
        if n % 60 == 0 {
            last(&memory, 4);
        }
    }
    let before = last(&memory, 4);
    let text = before.summary.as_deref().unwrap();
    assert!(text.starts_with("user: My parcel is number KD204.") && text.len() < 2500, "{text}");
    assert!(!text.contains("rule 9"));
    drop(memory);
    assert_eq!(last(&scratch.keywords(), 4), before);
}

#[test]
fn the_llm_is_shown_each_message_once_whatever_the_windows_or_restarts() {
    let (scratch, server) = (Scratch::new(), Server::start(repeat));
    let memory = with_llm(&scratch, &server);
    add(&memory, &["ash", "birch", "cedar"]);
    assert_eq!(summary(&memory, 2), "ash");
    add(&memory, &["damson"]);
    assert_eq!(summary(&memory, 1), "ash\nbirch\ncedar");
    drop(memory);

    let memory = with_llm(&scratch, &server);
    memory.add([say("ana", "damson", "A reply that streams")]).unwrap();
    assert_eq!([summary(&memory, 3), summary(&memory, 1)], ["ash", "ash\nbirch\ncedar"]);
    assert_eq!(ids(&last(&memory, 1).messages), "damson");
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn it_is_made_again_when_a_message_that_it_covers_changes() {
    let (scratch, server) = (Scratch::new(), Server::start(repeat));
    let memory = with_llm(&scratch, &server);
    add(&memory, &["ash", "birch", "cedar", "damson"]);
    assert_eq!(summary(&memory, 1), "ash\nbirch\ncedar");
    memory.add([say("ana", "birch", "beech")]).unwrap();
    assert_eq!(summary(&memory, 1), "ash\nbeech\ncedar");
    memory.delete_messages("ana", "default", &["cedar"]).unwrap();
    assert_eq!(summary(&memory, 1), "ash\nbeech");
    memory.forget("ana", Forget::Message { conversation: "default", id: "ash" }).unwrap();
    assert_eq!(summary(&memory, 1), "beech");
    memory.add([say("ana", "late", "alder").time(crate::support::time("2020-01-01"))]).unwrap();
    assert_eq!(summary(&memory, 1), "alder\nbeech");
    memory.clear_messages("ana", None).unwrap();
    add(&memory, &["elm", "fir"]);
    assert_eq!(summary(&memory, 1), "elm");
}

#[test]
fn a_message_that_is_forgotten_while_the_llm_works_is_not_summarised() {
    let (scratch, other) = (Scratch::new(), Arc::new(OnceLock::<Memory>::new()));
    let rival = Arc::clone(&other);
    let server = Server::start(move |request| {
        let what = Forget::Message { conversation: "default", id: "ash" };
        if request.last_turn().contains("ash") {
            rival.get().unwrap().forget("ana", what).unwrap();
        }
        repeat(request)
    });
    other.set(scratch.keywords()).unwrap();
    let memory = with_llm(&scratch, &server);
    add(&memory, &["ash", "birch", "cedar"]);
    assert_eq!(summary(&memory, 1), "birch");
}

#[test]
fn key_sentences_stand_in_until_a_failing_llm_is_mended() {
    let is_mended = Arc::new(AtomicBool::new(false));
    let state = Arc::clone(&is_mended);
    let server = Server::start(move |request| match state.load(Ordering::Relaxed) {
        true => repeat(request),
        false => Reply::cut_off("{\"points\": ["),
    });
    let scratch = Scratch::new();
    let memory = with_llm(&scratch, &server);
    add(&memory, &["我的包裹单号是四零七。", "好的"]);
    let turns = last(&memory, 1);
    assert_eq!(turns.summary.unwrap(), "user: 我的包裹单号是四零七。");
    assert_eq!(turns.notices[0].kind, NoticeKind::Unfinished);
    assert!(server.requests()[0].system().contains("摘要"));

    is_mended.store(true, Ordering::Relaxed);
    assert_eq!(summary(&memory, 1), "我的包裹单号是四零七。");
}
