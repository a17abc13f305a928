//! Properties of all command output.

use serde_json::json;

use crate::support::{Run, Sandbox};

#[test]
fn stored_controls_are_never_printed_raw() {
    // Forcing colour shows what a terminal would get, since escapes are then not stripped.
    let sandbox = Sandbox::new().with("CLICOLOR_FORCE", "1");
    let odd = "bees\u{1b}[2J\u{9b}2J\u{7}\r\u{7f}";
    sandbox.import(&[json!({"conversation": odd, "id": odd, "name": odd, "text": odd})]);
    sandbox.line("recall --user ana bees").prints(r"bees\u{1b}[2J");
    for line in [
        "recall -u ana bees",
        "recall -u ana --context bees",
        "recall -u ana --json bees",
        "export",
    ] {
        let output = sandbox.line(line).exits(0).stdout;
        assert!(!output.contains("\u{1b}[2J"), "{line}");
        assert!(!output.contains(['\u{9b}', '\u{7}', '\r', '\u{7f}']), "{line}");
    }
    assert_eq!(sandbox.exported()[0]["text"], odd);
}

#[test]
fn a_pipe_gets_no_colour() {
    let sandbox = Sandbox::new();
    sandbox.import(&[json!({"text": "bees"})]);
    let run = sandbox.line("recall --user ana bees").prints("bees").tells("note:");
    assert!(!(run.stdout + &run.stderr).contains('\u{1b}'));
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_wrapped_lines_and_colour_unless_it_declines() {
    use crate::support::{BINARY, skip};

    let sandbox = Sandbox::new().with("TERM", "xterm").with("SHELL", "/bin/sh");
    sandbox.import(&[json!({"id": "1", "text": "bees and wasps ".repeat(20)})]);
    let on_terminal = |no_color| {
        let line = format!("stty cols 60 rows 24; '{BINARY}' recall --user ana bees 2>/dev/null");
        let mut script = sandbox.program("script");
        let output = script.args(["-qec", &line, "/dev/null"]).env("NO_COLOR", no_color).output();
        output.ok().map(|output| Run::from(output).exits(0).stdout)
    };
    let Some(plain) = on_terminal("1").or_else(|| skip("script cannot run")) else { return };
    assert!(plain.lines().all(|line| line.len() <= 60 && !line.contains('\u{1b}')), "{plain}");
    assert_eq!(plain.matches("wasps").count(), 20);
    assert!(on_terminal("").unwrap().contains("\u{1b}["));
}

#[test]
fn a_closed_pipe_is_quiet_and_stops_no_import() {
    let sandbox = Sandbox::new();
    sandbox.write("a.jsonl", r#"{"user": "ana", "text": "bees"}"#);
    sandbox.write("b.jsonl", r#"{"user": "ana", "text": "wasps"}"#);
    for line in ["import a.jsonl b.jsonl", "export", "recall -u ana bees", "completions bash", "-h"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.command(&line.split(' ').collect::<Vec<_>>());
        let run = Run::from(command.stdout(writer).output().unwrap()).exits(0);
        assert!(run.stderr.lines().all(|said| said.starts_with("note:")), "{}", run.stderr);
    }
    assert_eq!(sandbox.exported().len(), 2);
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.line("serve --check").exits(0);
    for command in ["export", "doctor"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let output = sandbox.command(&[command]).stdout(full).output().unwrap();
        Run::from(output).exits(1).tells("could not write");
    }
}

#[test]
fn errors_are_json_too() {
    let sandbox = Sandbox::new();
    sandbox.line("serve --check").exits(0);
    for (line, status) in [("--json recall -u ana --limit 0 bees", 1), ("recall bees --json", 2)] {
        let run = sandbox.line(line).exits(status).tells("error:");
        assert_eq!(run.json()["error"]["code"], "invalid_input");
        let message = run.json()["error"]["message"].as_str().unwrap().to_owned();
        assert!(message.contains(if status == 1 { "`limit`" } else { "--user" }), "{message}");
    }
}
