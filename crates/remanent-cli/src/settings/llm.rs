//! Resolves the LLM settings. A provider's key in the environment never enables an LLM by itself.

use remanent::{Config, Provider};
use remanent_api::{Error, Result};

use super::{NONE, or_text, or_variable};
use crate::args::{Global, named};

/// Overrides the file's LLM settings with flags and environment variables.
pub fn apply(flags: &Global, config: &mut Config) -> Result<()> {
    let model = or_text(flags.llm.clone(), "REMANENT_LLM")?;
    let url = or_text(flags.llm_url.clone(), "REMANENT_LLM_URL")?;
    let known = |name: &str| named::variant::<Provider>(name).ok();
    let provider =
        or_variable(flags.llm_provider, "REMANENT_LLM_PROVIDER", "openai or dashscope", known)?;
    if model.as_deref() == Some(NONE) {
        (config.llm, config.chat_llm) = (None, None);
        config.llms.clear();
        config.workers.values_mut().for_each(|worker| drop(worker.remove("generation_model")));
        return Ok(());
    }
    if model.is_none() && config.llm.is_none() && provider != Some(Provider::Dummy) {
        if flags.llm_url.is_some() || flags.llm_provider.is_some() {
            return Err(Error::invalid("the LLM needs a name too: give --llm MODEL"));
        }
        return Ok(());
    }

    let llm = config.llm.get_or_insert_default();
    let is_elsewhere = provider.is_some_and(|provider| provider != llm.provider)
        || (url.is_some() && url != llm.url);
    if is_elsewhere {
        // Never send the file's API key to a different server.
        (llm.url, llm.api_key, llm.api_key_env) = (url, None, None);
    }
    llm.provider = provider.unwrap_or(llm.provider);
    model.into_iter().for_each(|model| llm.model = model);
    if let Some(key) = or_text(None, "REMANENT_LLM_KEY")? {
        (llm.api_key, llm.api_key_env) = (Some(key), None);
    }
    Ok(())
}
