//! MemoryScope's flags, such as `--human_name=Ana`, and environment variables of the same names.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Args, Command, Error, FromArgMatches, value_parser};
use remanent::internal::MEMORYSCOPE_ARGUMENTS;
use serde_json::{Map, Value};

const CONFIG_PATH: &str = "config_path";

pub struct MemoryScopeArgs {
    pub config_path: Option<PathBuf>,
    /// The values are strings, which the library converts.
    pub arguments: Map<String, Value>,
}

impl Args for MemoryScopeArgs {
    fn augment_args(command: Command) -> Command {
        let flag = |name: &'static str| {
            Arg::new(name).long(name).help_heading("MemoryScope's arguments").hide_short_help(true)
        };
        let file = flag(CONFIG_PATH).value_name("FILE").value_parser(value_parser!(PathBuf));
        let others = MEMORYSCOPE_ARGUMENTS.iter().map(|name| {
            flag(name).value_name("VALUE").num_args(0..=1).default_missing_value("true")
        });
        command.arg(file.help("The same as --config")).args(others)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for MemoryScopeArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let given = MEMORYSCOPE_ARGUMENTS.iter().filter_map(|&name| {
            // Match case exactly: on Windows, `language` would find the unrelated `LANGUAGE`.
            let variable = || {
                let (_, value) = std::env::vars_os().find(|(own, _)| own == name)?;
                value.into_string().ok().filter(|value| !value.is_empty())
            };
            let value = matches.get_one::<String>(name).cloned().or_else(variable)?;
            Some((name.to_owned(), Value::from(value)))
        });
        Ok(Self { config_path: matches.get_one(CONFIG_PATH).cloned(), arguments: given.collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}
