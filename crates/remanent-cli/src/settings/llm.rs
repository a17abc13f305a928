//! Which LLM to use. A provider's key in the environment never turns one on.

use remanent::{Endpoint, Provider};

use super::{NONE, or_text, or_variable};
use crate::args::{Global, named};
use crate::error::{Error, Result};

/// The file's LLM, as the flags and their variables change it.
pub fn resolve(flags: &Global, in_file: Option<Endpoint>) -> Result<Option<Endpoint>> {
    let model = or_text(flags.llm.clone(), "REMANENT_LLM")?;
    let url = or_text(flags.llm_url.clone(), "REMANENT_LLM_URL")?;
    let known = |name: &str| named::variant::<Provider>(name).ok();
    let provider =
        or_variable(flags.llm_provider, "REMANENT_LLM_PROVIDER", "openai or dashscope", known)?;
    if model.as_deref() == Some(NONE) {
        return Ok(None);
    }
    if model.is_none() && in_file.is_none() && provider != Some(Provider::Dummy) {
        if flags.llm_url.is_some() || flags.llm_provider.is_some() {
            return Err(Error::invalid("the LLM needs a name too: give --llm MODEL"));
        }
        return Ok(None);
    }

    let mut llm = in_file.unwrap_or_default();
    let is_elsewhere = provider.is_some_and(|provider| provider != llm.provider)
        || (url.is_some() && url != llm.url);
    if is_elsewhere {
        // The file's key is for the file's server.
        (llm.url, llm.api_key, llm.api_key_env) = (url, None, None);
    }
    llm.provider = provider.unwrap_or(llm.provider);
    llm.model = model.unwrap_or(llm.model);
    if let Some(key) = or_text(None, "REMANENT_LLM_KEY")? {
        (llm.api_key, llm.api_key_env) = (Some(key), None);
    }
    Ok(Some(llm))
}
