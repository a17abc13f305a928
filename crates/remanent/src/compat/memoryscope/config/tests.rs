use std::time::Duration;

use serde_json::{Value, json};

use crate::{
    Config, Endpoint, FactQuery, Language, NewMessage, Notice, OperationKind, Options, Provider,
    Result,
};

const FILE: &str = r#"
global: {language: cn, enable_ranker: true, output_memory_max_count: 7}
memory_chat:
  desk:
    class: core.chat.api_memory_chat
    memory_service: second
    generation_model: talker
    generation_model_kwargs: {seed: 4}
memory_service:
  first: {human_name: nobody}
  second:
    class: core.service.memory_scope_service
    human_name: 小林
    memory_operations:
      note: {class: core.operation.frontend_operation, workflow: "jot", description: Jot down}
      digest:
        class: core.operation.consolidate_memory_op
        workflow: sift,[get_observation|get_observation_with_time],store_memory
        interval_time: 30
worker:
  jot: {class: core.worker.backend.update_memory_worker, method: from_query}
  sift:
    class: core.worker.backend.info_filter_worker
    generation_model: generation_model
    embedding_model: vectors
    rank_model: ranks
    raise_exception: false
    prompt_file: prompts.yaml
    prompt_dict: {info_filter_system: {cn: "严格些：{batch_size}"}}
model:
  talker: {class: core.models.dummy_generation_model, module_name: dummy_generation}
  generation_model:
    class: core.models.llama_index_generation_model
    module_name: openai_generation
    model_name: small-one
    api_base: http://models.example/v1
    api_key: sk-private
    timeout: 2.5
    max_retries: 1
    top_p: 0.5
  spare: {module_name: openai_embedding}
  vectors: {module_name: dashscope_embedding, model_name: text-embedding-v3, timeout: null}
  ranks: {module_name: dashscope_rank, top_n: 800}
memory_store:
  class: core.storage.llama_index_es_memory_store
  embedding_model: vectors
  es_password: sk-private
monitor: {class: core.storage.dummy_monitor}
"#;

fn load(text: &str) -> Result<(Config, Vec<Notice>)> {
    let folder = tempfile::tempdir().unwrap();
    let prompts = "info_filter_system: {en: Be strict.}\ninfo_filter_user_query: {en: Go.}";
    std::fs::write(folder.path().join("prompts.yaml"), prompts).unwrap();
    std::fs::write(folder.path().join("config"), text).unwrap();
    Config::from_memoryscope_file(folder.path().join("config"))
}

fn apply(config: &mut Config, arguments: Value) -> Result<Vec<Notice>> {
    config.apply_memoryscope_arguments(arguments.as_object().unwrap())
}

#[test]
fn every_section_is_mapped_from_yaml_and_from_json() {
    let (config, _) = load(FILE).unwrap();
    assert_eq!((config.language, config.output_memory_max_count), (Some(Language::Chinese), 7));
    assert!(config.enable_ranker && !config.enable_long_contra_repeat && !config.chat_stream);
    assert_eq!(config.human_name.as_deref(), Some("小林"));
    assert_eq!(config.llms[config.chat_llm.as_ref().unwrap()].provider, Provider::Dummy);
    assert_eq!(config.chat_params["seed"], 4);

    let llm = Endpoint::new(Provider::OpenAi, "small-one").url("http://models.example/v1");
    let llm = llm.api_key("sk-private").timeout(Duration::from_millis(2500)).max_retries(1);
    assert_eq!(config.llm, Some(llm.param("top_p", 0.5)));
    assert_eq!(config.embedding.as_ref().unwrap().model, "text-embedding-v3");
    assert_eq!(config.rerank, Some(Endpoint::new(Provider::DashScope, "gte-rerank")));

    let digest = &config.operations["digest"];
    assert_eq!((digest.kind, digest.interval_time), (Some(OperationKind::Consolidate), Some(30.0)));
    let prompts =
        json!({ "info_filter_system": { "en": "Be strict.", "cn": "严格些：{batch_size}" } });
    let sift = json!({ "class": "core.worker.backend.info_filter_worker", "prompt_dict": prompts });
    assert_eq!(json!(config.workers["sift"]), sift);

    let as_json = serde_saphyr::from_str::<Value>(FILE).unwrap().to_string();
    assert_eq!(load(&as_json).unwrap().0, config);
}

#[test]
fn what_is_ignored_is_named_without_its_value() {
    let notices: Vec<_> = load(FILE).unwrap().1.iter().map(Notice::to_string).collect();
    let keys: Vec<_> = notices.iter().map(|notice| notice.split('`').nth(1).unwrap()).collect();
    let expected = "memory_service.first worker.sift.raise_exception \
                    info_filter_user_query {batch_size} model.spare";
    assert_eq!(keys.join(" "), expected);
    assert!(!notices.concat().contains("sk-private"));
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name() {
    for (old, new, cause) in [
        ("global:", "globals:", "`globals` is not supported"),
        ("enable_ranker: true", "ranker: true", "`global.ranker` is not supported"),
        ("enable_ranker: true", "enable_ranker: sk-private", "must be true or false"),
        ("language: cn", "language: fr", "`global.language` must be"),
        ("core.chat.api_memory_chat", "my.chat", "`memory_chat.desk.class` is `my.chat`"),
        ("memory_service: second", "memory_service: third", "`memory_service.third` is missing"),
        ("human_name: 小林", "history_msg_count: 3", "second.contextual_msg_max_count` must"),
        ("interval_time: 30", "every: 30", "memory_operations.digest.every` is not"),
        ("rank_model: ranks", "rank_model: vectors", "has no such rank model"),
        ("    embedding_model: vectors", "    embedding_model: spare", "only one is supported"),
        ("openai_generation", "openai_embedding", "module_name` must be one of"),
        ("timeout: 2.5", "timeout: -1", "`model.generation_model.timeout` must"),
        ("top_p: 0.5", "default_headers: {a: sk-private}", "default_headers` is not"),
        ("prompts.yaml", "absent.yaml", "could not read absent.yaml"),
        ("llama_index_es_memory_store", "dummy_memory_store", "keeps nothing"),
        (FILE, "[sk-private]", "a table of sections"),
    ] {
        let error = load(&FILE.replacen(old, new, 1)).unwrap_err().to_string();
        assert!(error.contains(cause) && !error.contains("sk-private"), "{new}: {error}");
    }
}

#[test]
fn a_files_operations_run_and_those_that_it_leaves_out_do_not() {
    let file = "memory_service: {only: {memory_operations: {note: {workflow: jot}}}}\n\
                worker: {jot: {class: core.worker.backend.update_memory_worker, method: from_query}}";
    let folder = tempfile::tempdir().unwrap();
    let options = Options::new().model("none").background(false);
    let open = |file| options.clone().config(load(file).unwrap().0).open(folder.path().join("db"));
    let memory = open(file).unwrap();
    memory.add([NewMessage::new("ana", "I live in Ghent.")]).unwrap();
    memory.run_operation("ana", "note", json!({ "query": "Plays the oboe" })).unwrap();
    memory.settle(None).unwrap();
    let facts = memory.facts(&FactQuery::new("ana")).unwrap().items;
    assert_eq!(Vec::from_iter(facts.iter().map(|fact| &fact.text)), ["Plays the oboe"]);
    assert!(open(FILE).unwrap().operations().any(|it| it == ("note", "Jot down")));
}

#[test]
fn arguments_may_be_typed_or_spelt_and_change_only_what_they_name() {
    let (file, _) = load(FILE).unwrap();
    let [mut typed, mut as_text, mut expected] = [(); 3].map(|()| file.clone());
    let arguments = json!({
        "enable_ranker": false, "output_memory_max_count": 3, "human_name": "007",
        "consolidate_memory_interval_time": 2.5, "generation_model": "big-one",
        "generation_params": { "max_retries": 0, "logprobs": true }, "chat_stream": null,
        "worker_params": { "sift": { "preserved_scores": "3" } },
    });
    assert_eq!(apply(&mut typed, arguments).unwrap(), []);
    let arguments = json!({
        "enable_ranker": "False", "output_memory_max_count": "3", "human_name": "007",
        "consolidate_memory_interval_time": "2.5", "generation_model": "big-one",
        "generation_params": "{'max_retries': 0, 'logprobs': True}", "chat_stream": "None",
        "worker_params": r#"{"sift": {"preserved_scores": "3"}}"#,
    });
    apply(&mut as_text, arguments).unwrap();

    (expected.enable_ranker, expected.output_memory_max_count) = (false, 3);
    expected.human_name = Some("007".into());
    expected.operations.get_mut("consolidate_memory").unwrap().interval_time = Some(2.5);
    expected.llm = file.llm.map(|llm| llm.max_retries(0).param("logprobs", true));
    expected.llm.as_mut().unwrap().model = "big-one".into();
    expected.workers.get_mut("sift").unwrap().insert("preserved_scores".into(), "3".into());
    assert_eq!(typed, expected);
    assert_eq!(as_text, expected);
}

#[test]
fn only_a_model_that_is_named_is_used_and_a_key_stays_with_its_provider() {
    let mut config = Config::default();
    apply(&mut config, json!({ "generation_model": "qwen-plus" })).unwrap();
    assert_eq!(config.llm, Some(Endpoint::new(Provider::DashScope, "qwen-plus")));
    assert_eq!((&config.embedding, &config.rerank), (&None, &None));

    let (mut config, _) = load(FILE).unwrap();
    apply(&mut config, json!({ "generation_backend": "dashscope_generation" })).unwrap();
    let llm = config.llm.unwrap();
    assert_eq!((&*llm.model, llm.url, llm.api_key), ("qwen-max", None, None));
}

#[test]
fn the_stores_settings_are_the_search_engines() {
    use crate::{Distance, Fusion, SearchMode};
    let with = |more: &str| {
        let store =
            format!("es_url: http://search.example/es\n  es_user: kit\n  {more}\n  es_password");
        load(&FILE.replace("es_password", &store)).map(|(config, _)| config)
    };
    let mut config = with("index_name: notes\n  retrieve_mode: hybrid\n  batch_size: 50").unwrap();
    assert!(!format!("{:?}", config.search).contains("sk-private"));
    let search = config.search.clone();
    assert_eq!(
        [search.url.unwrap(), search.index.unwrap()],
        ["http://search.example/es/", "notes"]
    );
    assert_eq!([search.user.unwrap(), search.password.unwrap()], ["kit", "sk-private"]);
    assert_eq!((search.fusion, search.batch_size), (Fusion::Rrf, 50));

    let more = "retrieve_mode: hybrid\n  hybrid_alpha: 0.25\n  distance_strategy: DOT_PRODUCT";
    let search = with(more).unwrap().search;
    assert_eq!((search.fusion, search.hybrid_alpha), (Fusion::Weighted, Some(0.25)));
    assert_eq!(search.distance, Distance::DotProduct);
    let search = with("es_cloud_id: name:abc").unwrap().search;
    assert_eq!((search.url, search.cloud_id.unwrap()), (None, "name:abc".into()));
    assert!(with("retrieve_mode: fuzzy").unwrap_err().to_string().contains("`dense`"));

    apply(&mut config, json!({ "es_index_name": "other", "retrieve_mode": "sparse" })).unwrap();
    assert!(config.search.password.is_some());
    apply(&mut config, json!({ "es_url": "http://elsewhere.example" })).unwrap();
    assert_eq!(config.search.password, None);
    assert_eq!(
        (config.search.index.unwrap(), config.search.mode),
        ("other".into(), SearchMode::Sparse)
    );
}

#[test]
fn a_bad_argument_changes_nothing_and_every_listed_one_is_known() {
    let mut config = Config::default();
    for (name, value, cause) in [
        ("embedding_backend", json!("dashscope_generation"), "openai_embedding"),
        ("rank_params", json!({ "timeout": 1 }), "needs `rank_backend`"),
        ("memory_chat_class", json!("web"), "cli_memory_chat"),
        ("langauge", json!("en"), "`langauge` is not supported"),
    ] {
        let error = apply(&mut config, json!({ "enable_ranker": true, name: value })).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(config, Config::default());
    }
    for &name in super::MEMORYSCOPE_ARGUMENTS {
        match apply(&mut config, json!({ name: [] })) {
            Ok(notices) => assert_eq!(notices.len(), 1, "{name}"),
            Err(error) => assert!(error.to_string().contains("must be"), "{error}"),
        }
    }
}
