//! `import` and `export`.

use serde_json::json;

use crate::support::Sandbox;

#[test]
fn a_bad_line_is_named_and_importing_again_adds_nothing() {
    let sandbox = Sandbox::new();
    let file = r#"{"user": "ana", "text": "twice"}
        {"user": "ana", "text": "when?", "time": "01/02/2024"}
        {"user": "ana", "text": "twice"}"#;
    sandbox.write("chat.jsonl", file);
    let run = sandbox.line("import chat.jsonl").exits(1).tells("chat.jsonl:2: `time`");
    run.prints("chat.jsonl: 2 messages added, 1 problem");

    sandbox.write("chat.jsonl", file.replace("01/02/2024", "2024-02-01"));
    sandbox.line("import chat.jsonl").exits(0).prints("1 message added, 2 already stored");
    assert_eq!(sandbox.exported().len(), 3);
}

#[test]
fn a_bad_file_does_not_stop_the_others() {
    let sandbox = Sandbox::new();
    sandbox.write("prose.txt", "Dear diary,");
    sandbox.write("chat.json", r#"[{"role": "user", "content": "Hello there"}]"#);
    let run = sandbox.line("import --json --user ana absent.jsonl prose.txt chat.json").exits(1);
    let report = run.tells("absent.jsonl").tells("prose.txt:").json();
    assert_eq!(report["added"], 1);
    assert_eq!(report["error"]["code"], "io");
    assert_eq!(report["inputs"][0]["error"], report["error"]);
    assert_eq!(report["inputs"][1]["problems"].as_array().unwrap().len(), 1);
    assert_eq!(report["inputs"][2]["users"], json!(["ana"]));
}

#[test]
fn an_export_imports_as_the_same_memory() {
    let (old, new) = (Sandbox::new(), Sandbox::new());
    old.import(&[
        json!({"text": "上个月我搬家了。", "time": "2024-03-01T00:30:00+08:00", "name": "安"}),
        json!({"text": "Line one\nand \"two\" £", "agent": "tutor", "metadata": {"n": [1.5, null]}}),
        json!({"user": "ben", "role": "tool", "parts": [{"type": "file", "name": "a.png"}]}),
    ]);
    let export = old.line("export").exits(0).stdout;
    new.feed(&["import", "-"], &export).exits(0).prints("3 messages added");
    assert_eq!(new.line("export").stdout, export);

    let of_ben = old.line("export --user ben").exits(0).prints("a.png").stdout;
    assert_eq!(of_ben.lines().count(), 2);
}
