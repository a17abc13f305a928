//! The server's settings that can lose data, or keep it for too long.

use super::names::quoted;
use super::pool::Pool;
use crate::{Finding, Result};

const SUMMARY: &str = "
    SELECT current_setting('server_version'), current_database()::text,
        EXISTS (SELECT FROM pg_stat_ssl WHERE pid = pg_backend_pid() AND ssl),
        (SELECT sum(pg_total_relation_size(name::regclass))::float8 / 1e6
         FROM unnest('{partitions,records,log,backlog,leases}'::text[]) name)";

/// Whether each of [`RISKS`] is present.
const SETTINGS: &str = "
    SELECT current_setting('fsync') = 'off',
        current_setting('synchronous_commit') = 'off',
        current_setting('full_page_writes') = 'off',
        current_setting('autovacuum') = 'off',
        pg_is_in_recovery(),
        current_setting('log_parameter_max_length') <> '0' AND (
            current_setting('log_statement') = 'all'
            OR current_setting('log_min_duration_statement') <> '-1'
            OR current_setting('log_min_duration_sample') <> '-1'
            OR current_setting('log_transaction_sample_rate') <> '0')";

const RISKS: [&str; 6] = [
    "fsync is off, so a power cut can corrupt the whole database: turn it on",
    "synchronous_commit is off, so a crash can lose acknowledged writes: turn it on for this role",
    "full_page_writes is off, so a power cut can corrupt pages, unless the file system rules that \
     out: turn it on",
    "autovacuum is off, so erased rows stay in the files and the tables only grow: turn it on",
    "the server is a standby, which takes no writes and may lag: connect to the primary",
    "the server logs statements with their parameters, which hold users' text: set \
     log_parameter_max_length = 0 for this role",
];

pub fn examine(pool: &Pool) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    // The server then knows only whether the pooler's own connection has TLS.
    let route = if pool.run(|db| Ok(db.is_pooled()))? { " from a pooler" } else { "" };
    for row in pool.repeatable(SUMMARY, &[])? {
        let (server, database): (&str, &str) = (row.try_get(0)?, row.try_get(1)?);
        let tls = if row.try_get(2)? { "over" } else { "without" };
        let detail = format!(
            "PostgreSQL {server} {tls} TLS{route}, database {}, schema {}, format {}: {:.1} MB",
            quoted(database),
            quoted(pool.schema()),
            crate::SCHEMA_VERSION,
            row.try_get::<_, f64>(3)?,
        );
        findings.push(Finding::new(true, detail));
    }
    for row in pool.repeatable(SETTINGS, &[])? {
        for (column, risk) in RISKS.into_iter().enumerate() {
            if row.try_get(column)? {
                findings.push(Finding::new(false, risk.to_owned()));
            }
        }
    }
    if findings.iter().all(|finding| finding.healthy) {
        let detail = "fsync and synchronous_commit are on: acknowledged writes survive a power cut";
        findings.push(Finding::new(true, detail.to_owned()));
    }
    Ok(findings)
}
