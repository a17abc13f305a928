//! Converts a [`Config`] to MemoryScope's file format, without API keys.

use remanent::{Config, Endpoint, Language, Operation, OperationKind, Provider};
use serde_json::{Map, Value, json};

pub fn of(config: &Config) -> Value {
    let language = config.language.map(|it| if it == Language::Chinese { "cn" } else { "en" });
    let operations = config.operations.iter().map(|(name, it)| (name.clone(), operation(it)));
    let mut operations: Map<_, _> = operations.collect();
    // Always list these: an operation that a file omits is not scheduled.
    for name in ["consolidate_memory", "reflect_and_reconsolidate"] {
        operations.entry(name).or_insert(json!({}));
    }
    let mut models = Map::new();
    for (task, endpoint) in
        [("generation", &config.llm), ("embedding", &config.embedding), ("rank", &config.rerank)]
    {
        models.extend(endpoint.iter().map(|it| (format!("{task}_model"), model(task, it))));
    }
    models.extend(config.llms.iter().map(|(name, it)| (name.clone(), model("generation", it))));

    let mut document = json!({
        "global": {
            "language": language,
            "thread_pool_max_workers": config.thread_pool_max_workers,
            "enable_ranker": config.enable_ranker,
            "enable_today_contra_repeat": config.enable_today_contra_repeat,
            "enable_long_contra_repeat": config.enable_long_contra_repeat,
            "output_memory_max_count": config.output_memory_max_count,
        },
        "memory_chat": {
            "generation_model": config.chat_llm,
            "generation_model_kwargs": config.chat_params,
            "stream": config.chat_stream,
        },
        "memory_service": {
            "human_name": config.human_name,
            "assistant_name": config.assistant_name,
            "history_msg_count": config.history_msg_count,
            "contextual_msg_max_count": config.contextual_msg_max_count,
            "contextual_msg_min_count": config.contextual_msg_min_count,
            "memory_operations": operations,
        },
        "worker": config.workers,
        "model": models,
    });
    drop_nulls(&mut document);
    document
}

fn operation(operation: &Operation) -> Value {
    let class = operation.kind.map(|kind| match kind {
        OperationKind::Backend => "core.operation.backend_operation",
        OperationKind::Consolidate => "core.operation.consolidate_memory_op",
        _ => "core.operation.frontend_operation",
    });
    json!({
        "class": class,
        "workflow": operation.workflow,
        "description": operation.description,
        "interval_time": operation.interval_time,
    })
}

fn model(task: &str, endpoint: &Endpoint) -> Value {
    let provider = match endpoint.provider {
        Provider::DashScope => "dashscope",
        Provider::Dummy => "dummy",
        _ => "openai",
    };
    json!({
        "class": format!("core.models.llama_index_{task}_model"),
        "module_name": format!("{provider}_{task}"),
        "model_name": endpoint.model,
        "api_base": endpoint.url,
        "timeout": endpoint.timeout.as_secs_f64(),
        "max_retries": endpoint.max_retries,
        "retry_interval": endpoint.retry_interval.as_secs_f64(),
        "embed_batch_size": endpoint.batch_size,
        "additional_kwargs": endpoint.params,
    })
}

fn drop_nulls(value: &mut Value) {
    if let Value::Object(fields) = value {
        fields.retain(|_, value| !value.is_null());
        fields.values_mut().for_each(drop_nulls);
    }
}
