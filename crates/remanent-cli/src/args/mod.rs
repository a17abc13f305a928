//! The command line as a whole, and the kinds of value that several commands take.

pub mod metadata;
pub mod named;
pub mod time;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, Parser};
use remanent::Provider;

use crate::commands::Command;

const EXAMPLES: &str = "\
Examples:
  remanent demo
  remanent add --user ana \"I left my spare key with Femke, next door.\"
  remanent import --user ana chatgpt-export.zip
  remanent recall --user ana \"Who can let me in?\"

Flags win over the environment, and that over remanent.toml.";

/// Memory for AI agents: keeps conversations, and recalls the right parts in milliseconds
#[derive(Parser)]
#[command(name = "remanent", version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

// The `settings` module, not clap, reads the environment. So an empty variable counts as unset,
// help shows no values, and a flag can be distinguished from a variable.
#[derive(Args, Clone)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// The store: a file, or a redis:// or postgres:// URL [env: REMANENT_STORE] [default: a file
    /// in the platform's data folder]
    #[arg(long, global = true, value_name = "PATH|URL")]
    pub store: Option<PathBuf>,

    /// The tenant whose memories to use. Tenants share nothing [env: REMANENT_TENANT] [default: default]
    #[arg(long, global = true, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub tenant: Option<String>,

    /// A Redis to put in front of the store, or `none` [env: REMANENT_CACHE]
    #[arg(long, global = true, value_name = "URL", value_parser = NonEmptyStringValueParser::new())]
    pub cache: Option<String>,

    /// An Elasticsearch or OpenSearch to hold the search index, or `none` [env: REMANENT_SEARCH]
    /// [default: none, and the index is in memory]
    #[arg(long, global = true, value_name = "URL", value_parser = NonEmptyStringValueParser::new())]
    pub search: Option<String>,

    /// The embedding model: a name, a Hugging Face id, a folder, or `none` for keywords only
    /// [env: REMANENT_MODEL] [default: the store's own, at first all-MiniLM-L6-v2]
    #[arg(long, global = true, value_parser = NonEmptyStringValueParser::new())]
    pub model: Option<String>,

    /// The cross-encoder for --deep [env: REMANENT_RERANKER] [default: ms-marco-MiniLM-L6-v2]
    #[arg(long, global = true, value_name = "MODEL")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    pub reranker: Option<String>,

    /// Where all-MiniLM-L6-v2 is, for reading facts: its name, its folder, or `none` [env:
    /// REMANENT_FACT_MODEL] [default: its name, or none with --model none]
    #[arg(long, global = true, value_name = "MODEL")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    pub fact_model: Option<String>,

    /// The LLM for fact extraction and chat, by its name on the server, or `none` [env:
    /// REMANENT_LLM] [default: none, and facts are extracted locally]
    #[arg(long, global = true, value_name = "MODEL")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    pub llm: Option<String>,

    /// The LLM's server, such as http://localhost:11434/v1. Its key goes in REMANENT_LLM_KEY
    /// [env: REMANENT_LLM_URL] [default: the provider's own]
    #[arg(long, global = true, value_name = "URL", value_parser = NonEmptyStringValueParser::new())]
    pub llm_url: Option<String>,

    /// The LLM's protocol: openai or dashscope [env: REMANENT_LLM_PROVIDER] [default: openai]
    #[arg(long, global = true, value_name = "NAME", value_parser = named::variant::<Provider>)]
    pub llm_provider: Option<Provider>,

    /// Skip fact extraction for new messages, until a command runs without this flag [env:
    /// REMANENT_FACTS=false]
    #[arg(long, global = true)]
    pub no_facts: bool,

    /// What becomes of keys, passwords and card numbers: mask, redact or keep [env:
    /// REMANENT_SECRETS] [default: mask]
    #[arg(long, global = true, value_name = "MODE", value_parser = named::variant::<remanent::Secrets>)]
    pub secrets: Option<remanent::Secrets>,

    /// Threads for the models [env: REMANENT_THREADS] [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    /// The settings file: TOML, or MemoryScope's .yaml or .json
    /// [env: REMANENT_CONFIG] [default: remanent.toml, here (see `trust`) or in the
    /// platform's config folder]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// Set by a command that another program starts, in a folder that the user did not choose.
    #[arg(skip)]
    pub ignores_current_folder: bool,

    /// Print the result, or the error, as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_command_is_consistent_and_has_examples() {
        let cli = super::Cli::command();
        cli.clone().debug_assert();
        for command in cli.get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains("remanent "), "{} has no example", command.get_name());
        }
    }
}
