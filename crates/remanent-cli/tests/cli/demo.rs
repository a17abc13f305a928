use crate::support::Sandbox;

#[test]
fn each_scene_shows_what_its_title_says() {
    let Some(sandbox) = Sandbox::with_model() else { return };
    let tour = sandbox.line("demo").exits(0).stdout;
    let scenes: Vec<_> = tour.split("\n> ").skip(1).collect();
    let shown = ["peanuts", "Biscuit", "Yesterday = 2025-09-12", "兰花", "Tay Rivers", "is empty"];
    assert_eq!(scenes.len(), shown.len());
    for (scene, expected) in scenes.iter().zip(shown) {
        assert!(scene.contains(expected), "{expected} is not in {scene}");
    }
    let (_, change) = tour.split_once("superseded\n    I live in Leeds").unwrap();
    assert!(change.lines().nth(1).unwrap().contains("Dundee"), "{change}");
}

#[test]
fn it_works_without_a_model_and_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    let run = sandbox.line("demo").exits(0).prints("by keywords only").prints("兰花");
    assert_eq!(run.stderr.lines().count(), 1, "{}", run.stderr);
    assert!(!sandbox.path("data").exists());
    assert!(sandbox.files_in("tmp").is_empty());
}

#[test]
fn it_answers_a_question_of_your_own() {
    let run = Sandbox::new().run(&["demo", "Where are the passports?"]).exits(0).prints("shoebox");
    assert!(!run.stdout.contains("In Chinese"));
    let demo = Sandbox::new().line("demo --json passports").exits(0).json();
    assert!(demo["recalls"][0]["context"].as_str().unwrap().contains("shoebox"));
}
