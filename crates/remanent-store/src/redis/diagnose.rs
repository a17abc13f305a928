//! The settings of each server that decide whether data can be lost.

use std::collections::HashMap;

use self::Verdict::{Fault, Healthy, Loss, Risk};
use super::client::{Address, Client, parse};
use crate::{Error, Finding, Result};

const OR_RELAX: &str = "or add durability=relaxed to the URL to accept the loss";

/// `INFO`'s fields, and the settings that `CONFIG GET` tells.
struct ServerInfo(HashMap<String, String>);

/// With `relaxed`, a server that loses writes gets only a warning.
pub fn examine(client: &Client, relaxed: bool) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for (address, node) in masters(client)? {
        let checks =
            [node.server(), node.memory(), node.eviction(), node.disk(), node.persistence()];
        findings.extend(checks.into_iter().flatten().map(|check| {
            let (healthy, warning, detail) = match check {
                Healthy(detail) => (true, false, detail),
                Risk(detail) => (true, true, detail),
                Loss { cause, remedy } if relaxed => (true, true, format!("{cause}: set {remedy}")),
                Loss { cause, remedy } => {
                    (false, false, format!("{cause}: set {remedy}, {OR_RELAX}"))
                }
                Fault(detail) => (false, false, detail),
            };
            Finding { healthy, warning, detail: format!("Redis at {address} {detail}") }
        }));
    }
    Ok(findings)
}

/// Fails if a master is known to lose acknowledged writes.
pub fn require_durability(client: &Client) -> Result<()> {
    for (address, node) in masters(client)? {
        let losses = [node.persistence(), node.eviction()].into_iter().filter_map(|it| match it {
            Some(Loss { cause, remedy }) => Some((cause, remedy)),
            _ => None,
        });
        let (causes, remedies): (Vec<_>, Vec<_>) = losses.unzip();
        if !causes.is_empty() {
            let (causes, remedies) = (causes.join(", and "), remedies.join(" and "));
            return Err(Error::Location(format!(
                "Redis at {address} {causes}: set {remedies}, {OR_RELAX}"
            )));
        }
    }
    Ok(())
}

fn masters(client: &Client) -> Result<Vec<(Address, ServerInfo)>> {
    let config = |name| redis::cmd("CONFIG").arg("GET").arg(name).clone();
    let settings = ["appendonly", "appendfsync", "maxmemory-policy"].map(config);
    let read = |(address, answers): (Address, Vec<Option<redis::Value>>)| {
        let (mut answers, mut known) = (answers.into_iter(), HashMap::new());
        let info: Option<String> = answers.next().flatten().map(parse).transpose()?;
        let fields = info.iter().flat_map(|info| info.lines()).filter_map(|it| it.split_once(':'));
        known.extend(fields.map(|(name, value)| (name.to_owned(), value.to_owned())));
        // A hosted server may answer `CONFIG` in a way of its own.
        known.extend(answers.flatten().flat_map(parse::<HashMap<String, String>>).flatten());
        Ok((address, ServerInfo(known)))
    };
    let questions = [&[redis::cmd("INFO")], &settings[..]].concat();
    client.query_masters(&questions)?.into_iter().map(read).collect()
}

enum Verdict {
    Healthy(String),
    /// The server works, but could fill up, or lose a few seconds of writes in a power cut.
    Risk(String),
    /// A restart or an eviction loses acknowledged writes, until the settings in `remedy` are made.
    Loss {
        cause: String,
        remedy: &'static str,
    },
    /// The server takes no writes.
    Fault(String),
}

/// `None` when there is nothing to say.
type Check = Option<Verdict>;

impl ServerInfo {
    fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    fn number(&self, name: &str) -> Option<u64> {
        self.get(name)?.parse().ok()
    }

    fn policy(&self) -> Option<&str> {
        self.get("maxmemory_policy").or(self.get("maxmemory-policy"))
    }

    fn server(&self) -> Check {
        if self.get("role") == Some("slave") {
            return Some(Fault("is a replica, which takes no writes: name its master".to_owned()));
        }
        let release = match self.get("valkey_version") {
            Some(version) => format!("Valkey {version}"),
            None => format!("Redis {}", self.get("redis_version")?),
        };
        Some(Healthy(format!(
            "runs {release}, with a store of format version {}",
            crate::SCHEMA_VERSION
        )))
    }

    fn memory(&self) -> Check {
        let (used, limit) = (self.number("used_memory")?, self.number("maxmemory")?);
        let usage = format!("uses {:.1} MB", used as f64 / 1e6);
        let of_limit = format!("{usage} of its maxmemory of {:.1} MB", limit as f64 / 1e6);
        let evicts_anything = self.policy().is_some_and(|policy| policy.starts_with("allkeys"));
        Some(match limit {
            0 => Healthy(format!("{usage}, and has no maxmemory")),
            _ if used < limit / 10 * 9 => Healthy(of_limit),
            // A write's own buffers count, so a server that refuses writes can be just below it.
            _ if limit.saturating_sub(used) <= limit / 50 && !evicts_anything => {
                Fault(format!("{of_limit}, so it is full: raise that, or forget something"))
            }
            _ => Risk(format!("{of_limit}: raise it, since a full server refuses writes")),
        })
    }

    fn eviction(&self) -> Check {
        let remedy = "maxmemory-policy noeviction";
        Some(match self.policy() {
            None => Risk(format!("does not tell its eviction policy: set {remedy}, if it is not")),
            Some(policy) if policy.starts_with("allkeys") => Loss {
                cause: format!(
                    "has the eviction policy {policy}, which deletes stored data when full"
                ),
                remedy,
            },
            // The store's keys have no TTL, so `volatile-*` spares them.
            Some(policy) => {
                Healthy(format!("has the eviction policy {policy}, which spares the store"))
            }
        })
    }

    fn disk(&self) -> Check {
        let statuses = ["aof_last_write_status", "rdb_last_bgsave_status"];
        let is_failing = statuses.iter().any(|status| self.get(status) == Some("err"));
        is_failing.then(|| Fault("cannot write to its disk: see its log".to_owned()))
    }

    fn persistence(&self) -> Check {
        let appends = self.get("aof_enabled").or(self.get("appendonly"));
        let problem = match (appends, self.get("appendfsync")) {
            (Some("0" | "no"), _) => {
                let cause = "has no append-only file, so a crash loses acknowledged writes";
                return Some(Loss { cause: cause.to_owned(), remedy: "appendonly yes" });
            }
            (Some(_), Some("always")) => {
                return Some(Healthy("syncs each write to its append-only file".to_owned()));
            }
            (Some(_), Some("everysec")) => {
                "has appendfsync everysec, so a power cut can lose the last two seconds of writes"
            }
            (Some(_), Some(_)) => {
                "has appendfsync no, so a power cut can lose about 30 seconds of writes"
            }
            (Some(_), None) => "forbids CONFIG, so whether it syncs each write is unknown",
            (None, _) => "does not tell its persistence settings, so it may lose writes",
        };
        Some(Risk(format!("{problem}: to lose none, set appendonly yes and appendfsync always")))
    }
}
