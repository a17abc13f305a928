//! The `memory_chat` and `memory_service` sections.

use super::Loader;
use super::models::Task;
use super::section::{Section, ignored};
use crate::config::Operation;
use crate::config::OperationKind::{Backend, Consolidate, Frontend};
use crate::model::{Error, Result};

pub(super) const CHATS: [&str; 2] = ["cli_memory_chat", "api_memory_chat"];
/// The stock operations that run by themselves.
pub(super) const BACKGROUND: [&str; 2] = ["consolidate_memory", "reflect_and_reconsolidate"];

impl Loader {
    /// Reads the first chat, and returns the name of its service.
    pub(super) fn chat(&mut self, chats: Vec<(String, Section)>) -> Result<Option<String>> {
        let Some(mut chat) = self.one_of("memory_chat", chats, None)? else { return Ok(None) };
        chat.class("chat", &CHATS)?;
        self.config.chat_llm = self.models.refer(&mut chat, Task::Generation)?;
        self.config.chat_stream = chat.take("stream")?.unwrap_or(false);
        chat.set("generation_model_kwargs", &mut self.config.chat_params)?;
        let service = chat.take("memory_service")?;
        chat.finish().map(|()| service)
    }

    pub(super) fn service(
        &mut self,
        services: Vec<(String, Section)>,
        name: Option<String>,
    ) -> Result<()> {
        let Some(mut service) = self.one_of("memory_service", services, name)? else {
            return Ok(());
        };
        let config = &mut self.config;
        service.class("service", &["memory_scope_service"])?;
        service.set_some("human_name", &mut config.human_name)?;
        service.set_some("assistant_name", &mut config.assistant_name)?;
        service.set("history_msg_count", &mut config.history_msg_count)?;
        service.set("contextual_msg_max_count", &mut config.contextual_msg_max_count)?;
        service.set("contextual_msg_min_count", &mut config.contextual_msg_min_count)?;
        let (least, most) = (config.contextual_msg_min_count, config.contextual_msg_max_count);
        if least > most || most > config.history_msg_count {
            let cause = "must be from `contextual_msg_min_count` to `history_msg_count`";
            return Err(service.fault("contextual_msg_max_count", cause));
        }

        if service.has("memory_operations") {
            for (name, section) in service.sections("memory_operations")? {
                config.operations.insert(name, operation(section)?);
            }
            // What the file leaves out must not call its models automatically.
            for name in BACKGROUND {
                let on_call = || Operation { kind: Some(Frontend), ..Operation::default() };
                config.operations.entry(name.into()).or_insert_with(on_call);
            }
        }
        service.finish()
    }

    /// The entry that is `wanted`, or else the first. A notice names each of the others.
    fn one_of(
        &mut self,
        key: &str,
        mut all: Vec<(String, Section)>,
        wanted: Option<String>,
    ) -> Result<Option<Section>> {
        let Some(wanted) = wanted.or_else(|| Some(all.first()?.0.clone())) else { return Ok(None) };
        let place = all.iter().position(|(name, _)| *name == wanted);
        let place = place.ok_or_else(|| Error::invalid(format!("`{key}.{wanted}` is missing")))?;
        let (_, section) = all.remove(place);
        let why = format!("only `{wanted}` is used");
        self.notices.extend(all.iter().map(|(name, _)| ignored(&format!("{key}.{name}"), &why)));
        Ok(Some(section))
    }
}

fn operation(mut section: Section) -> Result<Operation> {
    let classes = ["frontend_operation", "backend_operation", "consolidate_memory_op"];
    let class = section.class("operation", &classes)?;
    let mut kinds = classes.into_iter().zip([Frontend, Backend, Consolidate]);
    let operation = Operation {
        kind: kinds.find(|(name, _)| Some(*name) == class).map(|(_, kind)| kind),
        workflow: section.take("workflow")?,
        description: section.take("description")?,
        interval_time: section.take("interval_time")?,
    };
    section.finish().map(|()| operation)
}
