//! Which side of a conversation a message comes from.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::quoted;

/// Which side of a conversation a message comes from.
///
/// Parsing ignores case and takes other products' names, such as `human` and `model`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// A person.
    #[default]
    User,
    /// A model's reply.
    Assistant,
    /// Instructions to the model.
    System,
    /// The result of a tool call.
    Tool,
}

/// A word that is not a [`Role`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a role: use user, assistant, system or tool (a speaker goes in `name`)")]
pub struct InvalidRole(String);

impl Role {
    /// The role's name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Assistant => "assistant",
            Self::System => "system",
            Self::Tool => "tool",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Role {
    type Err = InvalidRole;

    fn from_str(word: &str) -> Result<Self, InvalidRole> {
        match word.trim().to_lowercase().as_str() {
            "user" | "human" | "customer" | "用户" => Ok(Self::User),
            "assistant" | "ai" | "bot" | "chatbot" | "model" | "agent" | "gpt" | "chatgpt"
            | "助手" => Ok(Self::Assistant),
            "system" | "developer" | "系统" => Ok(Self::System),
            "tool" | "function" | "ipython" | "工具" => Ok(Self::Tool),
            _ => Err(InvalidRole(quoted(word))),
        }
    }
}

impl<'de> Deserialize<'de> for Role {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
