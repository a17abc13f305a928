//! The settings of each server that decide whether data can be lost.

use std::collections::HashMap;

use self::Verdict::{Fault, Healthy, Risk};
use super::client::{Client, parse};
use crate::{Finding, Result};

/// `INFO`'s fields, and `appendfsync` if the server tells it.
struct ServerInfo(HashMap<String, String>);

pub fn examine(client: &Client) -> Result<Vec<Finding>> {
    let mut config = redis::cmd("CONFIG");
    config.arg(&["GET", "appendfsync"]);
    let mut findings = Vec::new();
    for (address, answers) in client.query_masters(&[redis::cmd("INFO"), config])? {
        let mut answers = answers.into_iter();
        let info: Option<String> = answers.next().flatten().map(parse).transpose()?;
        let mut node =
            ServerInfo(answers.next().flatten().map(parse).transpose()?.unwrap_or_default());
        let fields = info.iter().flat_map(|info| info.lines()).filter_map(|it| it.split_once(':'));
        node.0.extend(fields.map(|(name, value)| (name.to_owned(), value.to_owned())));

        let checks = [node.server(), node.memory(), node.eviction(), node.persistence()];
        findings.extend(checks.into_iter().flatten().map(|check| {
            let (Healthy(detail) | Risk(detail) | Fault(detail)) = &check;
            Finding {
                healthy: !matches!(check, Fault(_)),
                warning: matches!(check, Risk(_)),
                detail: format!("Redis at {address} {detail}"),
            }
        }));
    }
    Ok(findings)
}

enum Verdict {
    Healthy(String),
    /// The server works, but could lose data or fill up.
    Risk(String),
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
        Some(match limit {
            0 => Healthy(format!("{usage}, and has no maxmemory")),
            _ if used < limit / 10 * 9 => Healthy(of_limit),
            _ => Risk(format!("{of_limit}: raise it, since a full server refuses writes")),
        })
    }

    fn eviction(&self) -> Check {
        let advice = "set maxmemory-policy to noeviction";
        Some(match self.get("maxmemory_policy") {
            None => Risk(format!("does not tell its eviction policy: {advice}, if it is not")),
            Some(policy) if policy.starts_with("allkeys") => Risk(format!(
                "has the eviction policy {policy}, which deletes stored data when full: {advice}"
            )),
            // The store's keys have no TTL, so `volatile-*` spares them.
            Some(policy) => {
                Healthy(format!("has the eviction policy {policy}, which spares the store"))
            }
        })
    }

    fn persistence(&self) -> Check {
        let failing = ["aof_last_write_status", "rdb_last_bgsave_status"]
            .iter()
            .any(|status| self.get(status) == Some("err"));
        let problem = match (self.get("aof_enabled"), self.get("appendfsync")) {
            _ if failing => return Some(Fault("cannot write to its disk: see its log".to_owned())),
            (Some("1"), Some("always")) => {
                return Some(Healthy("syncs each write to its append-only file".to_owned()));
            }
            (Some("0"), _) => {
                "has no append-only file, so a crash loses every write since its last snapshot, if any"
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
