//! Files, through the public interface. Their behaviour on each back end is the store's suite.

use std::time::Duration;

use remanent::{ErrorKind, Forget, Limits, Memory, NewMessage, Options};
use serde_json::json;

use crate::support::Scratch;

#[test]
fn spaces_are_apart_from_users_and_other_tenants() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    memory.add([NewMessage::new("ana", "The gate code is on the fridge.")]).unwrap();
    memory.files("ana").unwrap().write("note", "ours").unwrap();
    let other = memory.tenant("other").unwrap();
    assert_eq!(other.files("ana").unwrap().read("note").unwrap(), None);
    assert_eq!((memory.spaces().unwrap(), other.spaces().unwrap()), (vec!["ana".into()], vec![]));

    memory.forget("ana", Forget::All).unwrap();
    assert_eq!(memory.files("ana").unwrap().read("note").unwrap().unwrap().content, "ours");
    memory.files("ana").unwrap().erase().unwrap();
    assert!(memory.spaces().unwrap().is_empty());
}

#[test]
fn each_refusal_has_its_kind() {
    let scratch = Scratch::new();
    let mut limits = Limits::default();
    (limits.file_bytes, limits.path_bytes) = (4, 8);
    let memory = scratch.open(Options::new().model("none").limits(limits));
    let files = memory.files("default").unwrap();
    let version = files.write_if("a", "éé", None).unwrap();
    files.write("b", "").unwrap();

    for (error, kind, cause) in [
        (files.write_if("a", "", None).unwrap_err(), ErrorKind::ConditionFailed, "version 1"),
        (files.write_if("c", "", Some(1)).unwrap_err(), ErrorKind::ConditionFailed, "not exist"),
        (files.rename("b", "a", false).unwrap_err(), ErrorKind::ConditionFailed, "exists"),
        (files.rename("c", "d", false).unwrap_err(), ErrorKind::NotFound, "no file"),
        (files.rename("a", "a/b", true).unwrap_err(), ErrorKind::InvalidInput, "beneath"),
        (files.append("a", "!").unwrap_err(), ErrorKind::InvalidInput, "limit of 4 (file_bytes)"),
        (files.write("too/long", "").unwrap_err(), ErrorKind::InvalidInput, "(path_bytes)"),
        (files.watch_from("/", "soon").unwrap_err(), ErrorKind::InvalidInput, "`cursor`"),
        (memory.files("").unwrap_err(), ErrorKind::InvalidInput, "`space` is empty"),
    ] {
        assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?}");
    }
    let part = files.read_range("a", 1..=2).unwrap().unwrap();
    assert_eq!((&part.bytes[..], part.size, part.version), (&"éé".as_bytes()[1..3], 4, version));
}

#[test]
fn a_watcher_goes_on_from_a_cursor_in_another_process() {
    let scratch = Scratch::new();
    let files = scratch.keywords().files("default").unwrap();
    let mut watcher = files.watch("plans").unwrap();
    let version = files.write("plans/a", "").unwrap();
    let written = json!({"event": "written", "path": "/plans/a", "version": version});
    assert_eq!(json!(watcher.wait(Duration::ZERO).unwrap()), json!([written]));

    files.delete("plans").unwrap();
    let later = scratch.keywords().files("default").unwrap();
    let heard = later.watch_from("plans", &watcher.cursor()).unwrap().wait(Duration::MAX).unwrap();
    assert_eq!(json!(heard), json!([{"event": "deleted", "path": "/plans/a"}]));
}

#[test]
fn an_export_carries_the_tenants_files() {
    let scratch = Scratch::new();
    let (from, to) = (scratch.keywords(), scratch.keywords().tenant("other").unwrap());
    let all = [("a", "/x", "text"), ("a", "/x/y", "\0é\r\n\"messages\": ["), ("b", "/", "")];
    for (space, path, content) in all {
        from.files(space).unwrap().write(path, content).unwrap();
    }
    let export = |memory: &Memory, user| {
        let mut lines = Vec::new();
        memory.export(user, &mut lines).unwrap();
        String::from_utf8(lines).unwrap()
    };
    let exported = export(&from, None);
    assert_eq!(exported.lines().count(), 4);
    assert_eq!([export(&from, Some("a")), export(&to, None)].map(|it| it.lines().count()), [1, 1]);

    for written in [3, 0] {
        let imported = to.import_from(exported.as_bytes(), None).unwrap();
        assert_eq!((imported.files, imported.problems.len()), (written, 0));
    }
    assert_eq!(export(&to, None), exported);

    let mut limits = Limits::default();
    limits.file_bytes = 4;
    let strict = scratch.open(Options::new().model("none").limits(limits)).tenant("third").unwrap();
    let damaged = exported + r#"{"remanent_file": {"space": "a", "path": 7}}"#;
    let imported = strict.import_from(damaged.as_bytes(), None).unwrap();
    let lines: Vec<_> = imported.problems.iter().map(|problem| problem.line).collect();
    assert_eq!((imported.files, lines), (2, vec![Some(3), Some(5)]));
}

#[test]
fn a_space_whose_name_is_over_a_lowered_limit_is_still_exported() {
    let store = Scratch::new();
    store.keywords().files("a-rather-long-name").unwrap().write("/a", "kept").unwrap();
    let mut limits = remanent::Limits::default();
    limits.id_bytes = 8;
    let memory = store.open(remanent::Options::new().model("none").limits(limits));
    assert!(crate::support::exported(&memory, None).contains("kept"));
}
