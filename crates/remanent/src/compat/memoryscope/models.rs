//! The models, as a worker of your own can call them.

use remanent_models::Turn;
use serde_json::{Map, Value};

use super::Run;
use crate::model::{Error, ErrorKind, Result};

impl Run<'_> {
    /// Asks the configured LLM. The monitor counts the call under `step`. A reply that is cut off is
    /// an error.
    pub fn generate(&self, step: &str, system: &str, text: &str) -> Result<String> {
        let turns = [("system", system), ("user", text)];
        let turns = turns.map(|(role, text)| Turn { role, text: text.into() });
        self.generate_with(step, None, &turns, Map::new())
    }

    pub(crate) fn generate_with(
        &self,
        step: &str,
        llm: Option<&str>,
        turns: &[Turn],
        params: Map<String, Value>,
    ) -> Result<String> {
        let mut llm =
            self.attempt.pipeline.models.llms.get(llm, step)?.ok_or_else(Error::no_llm)?;
        llm.params = params;
        let reply = llm.generate(turns, None, None)?;
        if reply.cut_off {
            return Err(Error::new(ErrorKind::Model, format!("the reply to `{step}` was cut off")));
        }
        Ok(reply.text)
    }

    /// How well each text answers the query, from 0 to 1, by the rerank model.
    pub fn rank(&self, query: &str, texts: &[&str]) -> Result<Vec<f32>> {
        self.attempt.pipeline.models.rerank(query, texts)
    }
}
