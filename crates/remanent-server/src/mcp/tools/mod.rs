//! The table of tools. None takes a user argument, and all are idempotent.

mod files;
mod reading;
mod writing;

use std::sync::LazyLock;

use remanent::{Files, Memory};
use remanent_api::{Api, Result, from_value};
use rmcp::model::ToolAnnotations;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// The one user's memory that an MCP client can access.
#[derive(Clone)]
pub(super) struct UserScope {
    pub api: Api,
    /// Restricted to `user`.
    memory: Memory,
    user: String,
}

/// What a tool does to the memory.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effect {
    Reads,
    /// Anything that it replaces is kept as history.
    Adds,
    Changes,
    Erases,
}

/// The text parts of a tool's result.
type Texts = Vec<String>;
type Run = Box<dyn Fn(&UserScope, Value) -> Result<Texts> + Send + Sync>;

pub(super) struct Tool {
    pub described: rmcp::model::Tool,
    pub effect: Effect,
    run: Run,
}

impl UserScope {
    pub fn new(api: Api, user: &str) -> Result<Self> {
        // Hosts time out a call long before a slow network has delivered the model.
        let memory = remanent::internal::without_waiting(&api.memory().only_user(user)?);
        Ok(Self { memory, user: user.into(), api })
    }

    fn files(&self) -> Result<Files> {
        Ok(self.memory.files(&Files::space_of(&self.user))?)
    }
}

impl Tool {
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Tool>> = LazyLock::new(|| {
            [reading::tools(), writing::tools(), files::tools()].into_iter().flatten().collect()
        });
        &ALL
    }

    pub fn call(&self, scope: &UserScope, arguments: Map<String, Value>) -> Result<Texts> {
        if self.effect != Effect::Reads {
            scope.api.require_writing()?;
        }
        (self.run)(scope, arguments.into())
    }

    fn new<I: DeserializeOwned + JsonSchema + 'static>(
        (name, title): (&'static str, &str),
        effect: Effect,
        run: fn(&UserScope, I) -> Result<Texts>,
        description: &'static str,
    ) -> Self {
        let annotations = ToolAnnotations::with_title(title)
            .read_only(effect == Effect::Reads)
            .destructive(matches!(effect, Effect::Changes | Effect::Erases))
            .idempotent(true)
            .open_world(false);
        let described = rmcp::model::Tool::new(name, description, schema::<I>())
            .with_title(title)
            .with_annotations(annotations);
        let run = Box::new(move |scope: &UserScope, input| run(scope, from_value(input)?));
        Self { described, effect, run }
    }
}

/// Returns the input schema without references, unions or formats, which some providers reject.
fn schema<I: JsonSchema>() -> Map<String, Value> {
    let plain = |schema: &mut Schema| {
        let Some(fields) = schema.as_object_mut() else { return };
        if let Some(kind) = fields.get("type").and_then(|kinds| kinds.get(0)).cloned() {
            fields.insert("type".into(), kind);
        }
        if let Some(Value::String(text)) = fields.get_mut("description") {
            *text = text.replace('\n', " ");
        }
        fields.retain(|name, _| !matches!(&**name, "format" | "title" | "default"));
    };
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None))
        .with_transform(RecursiveTransform(plain));
    let mut schema = settings.into_generator().into_root_schema_for::<I>();
    let mut fields = std::mem::take(schema.ensure_object());
    fields.entry("properties").or_insert(json!({}));
    fields
}
