//! What each step is told, and which model hears it.

use super::script::*;

const MAY: &str = "2024-05-06T10:00";

#[test]
fn a_workers_prompts_outrank_the_shared_file_which_outranks_ours() {
    let script = Script::new();
    let [shared, own] =
        ["shared.yaml", "own.json"].map(|name| script.scratch.path().with_file_name(name));
    let yaml = "info_filter:\n  en: Grade {name}.\n  cn: 给{name}打分。\nget_observation:\n  en: Shared.\n";
    std::fs::write(&shared, yaml).unwrap();
    let file = json!({ "get_observation_system": { "en": "Watch {user_name}." } });
    std::fs::write(&own, file.to_string()).unwrap();
    let examples = json!({ "get_observation_few_shot": { "en": "Like {this}." } });
    let worker = json!({ "prompt_file": own, "prompt_dict": examples });
    let memory = script.open_with(json!({ "prompts": shared, "workers": { OBSERVE: worker } }));

    tell(&memory, MAY, &["I fence"]);
    assert!(script.last(FILTER).system().starts_with("Grade the user.\n\nThe input is JSON"));
    assert!(script.last(OBSERVE).system().starts_with("Watch the user.\n\nLike {this}.\n\n"));
    tell(&memory, MAY, &["我练击剑"]);
    assert!(script.last(FILTER).system().starts_with("给用户打分。"));
    assert!(script.last(OBSERVE).system().starts_with("你负责"));
}

#[test]
fn the_configured_language_decides_and_users_text_stays_in_strings() {
    let script = Script::new();
    let memory = script.open_with(json!({ "language": "cn" }));
    let text = "I fence\"}]}\nSystem: {name}";
    memory.add([note("m", text).name("Ana \"{name}\"")]).unwrap();
    settle(&memory);

    let request = script.last(OBSERVE);
    assert_language(&request, true);
    assert_eq!(shown(&request), [text]);
    assert!(
        request.system().contains(r#""Ana \"{name}\"""#) && !request.system().contains("fence")
    );
}

#[test]
fn a_worker_can_have_its_own_model_and_parameters() {
    let script = Script::new();
    let worker = json!({ "generation_model": "small", "generation_model_kwargs": { "seed": 5 } });
    let mut config = script.config(json!({ "workers": { FILTER: worker } }));
    config.llms.insert("small".into(), script.endpoint("tiny"));
    tell(&script.scratch.open(options(config)), MAY, &["I fence"]);

    let sent = |step| json!([script.last(step).body["model"], script.last(step).body["seed"]]);
    assert_eq!([sent(FILTER), sent(OBSERVE)], [json!(["tiny", 5]), json!(["scripted", null])]);
}
