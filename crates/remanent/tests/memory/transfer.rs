//! Import and export.

use std::fmt::Write;
use std::sync::Arc;
use std::{fs, io};

use parking_lot::Mutex;
use remanent::{ErrorKind, Imported, Memory, NewMessage, Options, Role, Stage};
use serde_json::json;

use crate::support::*;

fn import(memory: &Memory, lines: &str) -> Imported {
    memory.import_from(lines.as_bytes(), Some("ana")).unwrap()
}

fn counts(imported: &Imported) -> [u64; 3] {
    [imported.added, imported.replaced, imported.unchanged]
}

#[test]
fn importing_twice_adds_nothing_yet_a_true_repeat_is_kept() {
    let lines = r#"{"text": "good night"}
        {"text": "good night"}
        {"text": "see you tomorrow", "id": 7}
        {"text": "good night", "user": "ben"}"#;
    let store = Scratch::new();
    let memory = store.keywords();
    let first = import(&memory, lines);
    assert_eq!(counts(&first), [4, 0, 0]);
    assert_eq!(Vec::from_iter(first.users), ["ana", "ben"]);

    let before = exported(&memory, None);
    assert_eq!(counts(&import(&memory, lines)), [0, 0, 4]);
    assert_eq!(exported(&memory, None), before);
    assert_eq!(counts(&import(&memory, &lines.replace("tomorrow", "soon"))), [0, 1, 3]);
    assert_eq!(texts(&memory, "ana"), ["good night", "good night", "see you soon"]);
}

#[test]
fn a_bad_line_is_named_and_the_rest_is_kept() {
    let store = Scratch::new();
    let memory = store.keywords();
    let lines =
        "{\"text\": \"one\"}\n{\"text\": \"two\", \"time\": \"soonish\"}\n{\"text\": \"three\"}";
    let imported = import(&memory, lines);
    assert_eq!(imported.problems.iter().map(|problem| problem.line).collect::<Vec<_>>(), [Some(2)]);
    assert_eq!(texts(&memory, "ana"), ["one", "three"]);

    assert_eq!(counts(&import(&memory, &lines.replace("soonish", "2020-01-01"))), [1, 0, 2]);
}

#[test]
fn an_export_imports_as_the_same_store() {
    let metadata = json!({"text": "inner", "Content": 0.1, "dates": [], "user": {"id": 1}});
    let odd = [
        note("1", "Due next Friday.\r\n\u{2028}\0\"").time(time("2024-03-01T23:30:00.5-09:30")),
        note("007", " ").parts(vec![json!({"type": "tool-call", "input": {}})]).role(Role::Tool),
        note("3", "").parts(vec![json!({"type": "text", "text": "from parts"})]).agent("scribe"),
        note("4", "明天见").name("小林").metadata(metadata.as_object().unwrap().clone()),
        note(" 5 ", "{\"text\": \"json\"}").conversation(" padded ").name(" Al ").agent(" "),
        note("6", "no parts").parts(Vec::new()),
        note("7", "yesterday").time(time("0000-01-01T00:00:00Z")),
        NewMessage::new("ben", "his").role(Role::System),
    ];
    let (source, target) = (Scratch::new(), Scratch::new());
    let (source, target) = (source.keywords(), target.keywords());
    source.add(odd.into_iter().chain(filler(600))).unwrap();

    let imported = target.import_from(exported(&source, None).as_bytes(), None).unwrap();
    assert_eq!((counts(&imported), imported.problems), ([608, 0, 0], vec![]));
    for user in ["ana", "ben"] {
        for (copy, original) in messages(&target, user).iter().zip(&messages(&source, user)) {
            assert_eq!(copy, original);
        }
    }
    assert_eq!(source.export(Some("ben"), io::sink()).unwrap(), 1);
}

#[test]
fn an_export_has_every_user_of_a_large_tenant() {
    let store = Scratch::new();
    let memory = store.keywords();
    let users: Vec<_> = (0..1001).map(|n| NewMessage::new(n.to_string(), "hello")).collect();
    std::thread::scope(|scope| {
        for some in users.chunks(50) {
            scope.spawn(|| memory.add(some.to_vec()).unwrap());
        }
    });
    memory.tenant("later").unwrap().add([note("m", "hello")]).unwrap();
    assert_eq!(memory.export(None, io::sink()).unwrap(), 1001);
}

#[test]
fn a_log_of_40_mb_is_read_to_its_last_line_in_order() {
    let mut lines = String::new();
    // As in an agent's log, most of the bytes are what its tools returned.
    let parts = json!([{"type": "tool-result", "output": padding(9000)}]).to_string();
    for n in 0..4500 {
        let turn = format!(r#""role": "tool", "text": "line {n}", "time": "2024-01-01""#);
        writeln!(lines, r#"{{{turn}, "parts": {parts}}}"#).unwrap();
    }
    assert!(lines.len() > 40_000_000);
    lines.push_str(r#"{"text": "The ladder is behind Wanda's shed"}"#);
    let store = Scratch::new();
    let file = store.path().with_file_name("log.jsonl");
    fs::write(&file, &lines).unwrap();
    let reports = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&reports);
    let memory = store.open(Options::new().model("none").on_progress(move |progress| {
        log.lock().push((progress.stage, progress.done, progress.total));
    }));

    assert_eq!(counts(&memory.import(&file, Some("ana")).unwrap()), [4501, 0, 0]);
    assert!(memory.recall(&ask("ladder")).unwrap().hits[0].text.contains("Wanda"));
    assert!(
        texts(&memory, "ana").iter().zip(0..4500).all(|(text, n)| *text == format!("line {n}"))
    );
    let size = lines.len() as u64;
    assert!(reports.lock().contains(&(Stage::Reading, size, Some(size))));
}

#[test]
fn an_import_returns_when_all_is_embedded() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.open(Options::new());
    let lines: Vec<_> =
        filler(50).iter().map(|note| serde_json::to_string(note).unwrap()).collect();
    assert_eq!(import(&memory, &lines.join("\n")).notices, []);
    assert_healthy(&memory);
}

#[test]
fn a_file_that_cannot_be_read_or_written_is_an_error() {
    let store = Scratch::new();
    let memory = store.keywords();
    let missing = memory.import(store.path().with_file_name("absent.jsonl"), None).unwrap_err();
    assert!(missing.kind() == ErrorKind::Io && missing.to_string().contains("absent.jsonl"));

    memory.add(filler(1)).unwrap();
    assert_eq!(memory.export(None, &mut [0; 40][..]).unwrap_err().kind(), ErrorKind::Io);
}
