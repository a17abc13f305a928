use serde_json::json;

use crate::support::{Sandbox, lines};

/// With one hit each, the questions find 1, 1/2, 0 and 1 of their evidence.
fn with_set(sandbox: Sandbox) -> Sandbox {
    let messages = [
        json!({"user": "ana", "conversation": "a", "id": 1, "text": "My bees swarmed."}),
        json!({"user": "ana", "conversation": "b", "id": 2, "text": "The cello needs strings."}),
        json!({"user": "ana", "conversation": "c", "id": 3, "text": "Lisbon was rainy."}),
        json!({"user": 7, "conversation": "a", "id": 1, "text": "I restore canoes."}),
    ];
    let questions = [
        json!({"user": "ana", "question": "bees swarmed", "kind": "one", "messages": [1, "1"]}),
        json!({"user": "ana", "question": "cello strings", "kind": "two", "messages": [2, 3]}),
        json!({"user": "ana", "question": "rainy Lisbon", "kind": "two", "messages": ["1"]}),
        json!({"user": 7, "question": "restore canoes", "now": "2099-01-01", "conversations": ["a"]}),
        json!({"user": "ana", "question": "Unanswerable?", "messages": []}),
    ];
    sandbox.write("set/messages.jsonl", lines(&messages));
    sandbox.write("set/questions.jsonl", lines(&questions));
    sandbox
}

#[test]
fn the_figures_are_right() {
    let sandbox = with_set(Sandbox::new());
    sandbox.write("trivia.txt", "Who painted Guernica?\r\n\r\nWhat is a monad?\r\n");
    let run = sandbox.line("eval set --limit 1 --off-topic trivia.txt --json").exits(0);
    let report = run.json();
    assert_eq!(report["recall_at_1"], 62.5);
    assert_eq!((&report["questions"], &report["skipped"]), (&json!(4), &json!(1)));
    let by_kind = json!({
        "one": {"recall_at_1": 100.0, "questions": 1},
        "two": {"recall_at_1": 25.0, "questions": 2},
    });
    assert_eq!(report["by_kind"], by_kind);
    assert_eq!(report["off_topic"], json!({"asked": 4, "empty_context": 100.0}));
    assert_eq!(report["import"]["messages"], 4);
    assert_eq!(run.stderr.matches("keywords only").count(), 1);

    sandbox.line("eval set --limit 1").exits(0).prints("Recall@1 ").prints("62.5%");
    assert!(!sandbox.path("data").exists(), "REMANENT_STORE is not for eval");
    assert!(sandbox.files_in("tmp").is_empty());
}

#[test]
fn bad_questions_are_named_and_the_rest_are_asked() {
    let sandbox = with_set(Sandbox::new());
    let questions = r#"{"user": "ana", "question": "bees", "messages": [1]}
        {"user": "ana", "question": "bees"
        {"user": "ana", "messages": [1]}
        {"user": "ana", "question": "bees", "messages": [1], "now": "soon"}"#;
    sandbox.write("set/questions.jsonl", questions);
    let run = sandbox.line("eval set --json").exits(1).tells("questions.jsonl:2: not valid JSON");
    let report = run.tells("jsonl:3: `question`").tells("jsonl:4: `now`").json();
    assert_eq!((&report["recall_at_10"], &report["problems"]), (&json!(100.0), &json!(3)));
}

#[test]
fn what_cannot_be_measured_is_refused() {
    let sandbox = with_set(Sandbox::new());
    sandbox.line("eval elsewhere").exits(1).tells("questions.jsonl");
    sandbox.line("eval set --keep").exits(1).tells("--store");
    sandbox.line("eval set --limit 0").exits(1).tells("`limit`");
    sandbox.write("set/questions.jsonl", "");
    sandbox.line("eval set").exits(1).tells("no question");
}

#[test]
fn a_given_store_keeps_its_own_users_apart() {
    let sandbox = with_set(Sandbox::new());
    sandbox.import(&[json!({"id": "own", "text": "bees swarmed, bees swarmed"})]);
    let before = sandbox.exported();
    let eval = |more| {
        let line = format!("eval set --limit 1 --json --store data/memory.db {more}");
        let report = sandbox.line(&line).exits(0).json();
        assert_eq!(report["recall_at_1"], 62.5);
        assert_eq!(sandbox.exported(), before);
        report["import"]["messages_per_second"].is_null()
    };
    assert!(!eval("--keep"));
    sandbox.line("doctor").prints("5 messages");
    assert!(eval(""), "the kept messages were imported again");
    sandbox.line("doctor").prints("1 message of 1 user");
}
