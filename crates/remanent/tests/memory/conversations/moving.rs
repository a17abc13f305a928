//! Export and import.

use remanent::{Step, StepQuery, WindowQuery};

use super::{export_lines, furnish, say};
use crate::support::{Scratch, exported};

#[test]
fn everything_moves_and_a_second_import_adds_nothing() {
    let (source, target) = (Scratch::new(), Scratch::new());
    let (source, target) = (source.keywords(), target.keywords());
    furnish(&source, "ana", "c1", "Zwolle");
    source.append("c1", [say("ben", "guest", "Hello")]).unwrap();
    source.save_steps((0..300).map(|n| Step::new("ana", "c1", format!("step-{n}")))).unwrap();
    source.files("notes").unwrap().write("/a.md", "Rye\n").unwrap();
    let export = exported(&source, None);

    let first = target.import_from(export.as_bytes(), None).unwrap();
    assert_eq!((first.added, first.records, first.files, first.problems), (3, 307, 1, vec![]));
    let again = target.import_from(export.as_bytes(), None).unwrap();
    assert_eq!((again.added, again.replaced, again.records, again.files), (0, 0, 0, 0));
    assert_eq!(export_lines(&target, None), export_lines(&source, None));
    let window = WindowQuery::new("ana", "c1").last(1).summary(true);
    assert_eq!(target.window(&window).unwrap(), source.window(&window).unwrap());
    let [moved, kept] =
        [&target, &source].map(|it| it.steps(&StepQuery::new("ana", "c1")).unwrap());
    assert_eq!(moved, kept);

    target.delete_conversation("c1").unwrap();
    assert!(!exported(&target, None).contains("guest"));
}

#[test]
fn a_users_export_has_all_of_theirs_and_nothing_of_anyone_elses() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    furnish(&memory, "ana", "c1", "Zwolle");
    furnish(&memory, "benedikt", "c2", "Cuenca");
    memory.append("c1", [say("benedikt", "guest", "Hello")]).unwrap();
    let export = exported(&memory, Some("ana"));
    assert!(!export.contains("benedikt") && !export.contains("Cuenca"), "{export}");
    for kind in ["conversation", "step", "summary", "working_memory", "workflow_state", "vector"] {
        assert!(export.contains(&format!(r#"{{"remanent_record":{{"{kind}":"#)), "{kind}");
    }
}

#[test]
fn a_bad_record_is_named_without_its_words_and_the_rest_is_kept() {
    let scratch = Scratch::new();
    let lines = r#"{"remanent_record": {"step": "secret"}}
        {"remanent_record": {"working_memory": {"user": "", "content": "secret"}}}
        {"remanent_record": {"working_memory": {"user": "ana", "content": "Kept"}}}"#;
    let imported = scratch.keywords().import_from(lines.as_bytes(), None).unwrap();
    let problems: Vec<_> = imported.problems.iter().map(ToString::to_string).collect();
    assert_eq!((imported.records, problems.len()), (1, 2));
    assert!(problems[1].contains("`user` is empty") && !problems.concat().contains("secret"));
}
