//! The kinds of server, and where each is found.

use std::fmt;

use serde::Deserialize;

/// The protocol that a model server speaks. Files name it in lower case, as in `"openai"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Provider {
    /// OpenAI and the servers that follow it, such as Ollama, llama.cpp and vLLM.
    #[default]
    OpenAi,
    /// Alibaba Cloud's Model Studio.
    DashScope,
    /// Cohere, for embedding and reranking.
    Cohere,
    /// Jina AI, for embedding and reranking.
    Jina,
    /// Hugging Face's Text Embeddings Inference, for embedding and reranking.
    Tei,
    /// No server: a generator that always answers with ten dashes.
    Dummy,
}

impl Provider {
    pub(super) fn default_url(self) -> Option<&'static str> {
        match self {
            Self::OpenAi => Some("https://api.openai.com/v1"),
            Self::DashScope => Some("https://dashscope.aliyuncs.com"),
            Self::Cohere => Some("https://api.cohere.com/v2"),
            Self::Jina => Some("https://api.jina.ai/v1"),
            Self::Tei | Self::Dummy => None,
        }
    }

    /// Where OpenAI's chat routes are under the base URL, if it has them.
    pub(super) fn chat_root(self) -> Option<&'static str> {
        match self {
            Self::OpenAi => Some(""),
            Self::DashScope => Some("/compatible-mode/v1"),
            Self::Cohere | Self::Jina | Self::Tei | Self::Dummy => None,
        }
    }

    /// The variables that replace the default URL, the first taking precedence.
    pub(super) fn url_variables(self) -> &'static [&'static str] {
        match self {
            Self::OpenAi => &["OPENAI_BASE_URL", "OPENAI_API_BASE"],
            _ => &[],
        }
    }

    pub(super) fn key_variable(self) -> Option<&'static str> {
        match self {
            Self::OpenAi => Some("OPENAI_API_KEY"),
            Self::DashScope => Some("DASHSCOPE_API_KEY"),
            Self::Cohere => Some("COHERE_API_KEY"),
            Self::Jina => Some("JINA_API_KEY"),
            Self::Tei | Self::Dummy => None,
        }
    }

    /// Whether a host, in lower case, is the provider's own in any region.
    pub(super) fn owns(self, host: &str) -> bool {
        match self {
            Self::OpenAi => host == "api.openai.com" || host.ends_with(".api.openai.com"),
            // The rest of aliyuncs.com includes hosts that any customer can rent.
            Self::DashScope => host.strip_suffix(".aliyuncs.com").is_some_and(|name| {
                matches!(name, "dashscope" | "dashscope-intl" | "dashscope-us")
                    || name.ends_with(".maas")
            }),
            Self::Cohere => matches!(host, "api.cohere.com" | "api.cohere.ai"),
            Self::Jina => host == "api.jina.ai",
            Self::Tei | Self::Dummy => false,
        }
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
