//! What `diagnose` says of sound and damaged files.

use std::fs;

use remanent_store::{Error, KeyRange, Order, Store};

use crate::support::*;

#[test]
fn a_sound_store_reports_its_size_and_modes() {
    let site = Site::new();
    put(&site.open(), "key", vec![0; 2_000_000]).unwrap();
    let findings = site.open().diagnose().unwrap();
    let report: String = findings.iter().map(|finding| finding.detail.as_str()).collect();
    for fact in ["format 2: 2.1 MB", "journal mode WAL", "sync mode FULL", "integrity check passed"]
    {
        assert!(report.contains(fact), "{report}");
    }
    assert!(findings.iter().all(|finding| finding.healthy));
}

#[test]
fn damage_is_an_error_to_reads_and_a_finding_to_diagnose() {
    let site = Site::new();
    put(&site.open(), "key", vec![1; 200_000]).unwrap();
    let mut bytes = fs::read(&site.path).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle..].fill(0xee);
    fs::write(&site.path, bytes).unwrap();

    let store = site.open();
    let scan = store.scan(&kim(), NOTES, &KeyRange::default(), Order::Ascending, 9);
    assert!(matches!(scan, Err(Error::Corrupt(_))));
    assert!(complaints(&store).contains("restore a backup"));
}
