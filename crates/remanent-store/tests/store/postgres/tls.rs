//! Each `sslmode`, against real certificates.

use std::fs;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use remanent_testkit::servers::{PostgresServer, PostgresSetup};
use tempfile::TempDir;

use super::shared_server;

type Authority = CertifiedIssuer<'static, KeyPair>;

fn subject(name: &str) -> CertificateParams {
    let mut subject = CertificateParams::new([name.to_owned()]).unwrap();
    subject.distinguished_name.push(DnType::CommonName, name);
    subject
}

fn authority(name: &str) -> Authority {
    let mut subject = subject(name);
    subject.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    CertifiedIssuer::self_signed(subject, KeyPair::generate().unwrap()).unwrap()
}

/// A certificate and its key.
fn issue(authority: &Authority, name: &str) -> (String, String) {
    let key = KeyPair::generate().unwrap();
    (subject(name).signed_by(&key, authority).unwrap().pem(), key.serialize_pem())
}

fn server_with(
    (certificate, key): (String, String),
    root: &str,
    access: &str,
) -> Option<PostgresServer> {
    let files = [("server.crt", &*certificate), ("server.key", &key), ("root.crt", root)];
    let settings = "ssl = on\nssl_ca_file = 'root.crt'";
    PostgresServer::start(PostgresSetup { settings, access, files: &files })
}

fn save(folder: &TempDir, name: &str, content: &str) -> String {
    fs::write(folder.path().join(name), content).unwrap();
    folder.path().join(name).display().to_string()
}

/// How the connection was made, or why it was not.
#[track_caller]
fn expect(url: &str, parameters: &str, outcome: &str) {
    let found = match remanent_store::open(&format!("{url}&{parameters}")) {
        Ok(store) => store.diagnose().unwrap().remove(0).detail,
        Err(error) => error.to_string(),
    };
    assert!(found.contains(outcome), "{parameters}: {found}");
}

#[test]
fn modes_check_what_libpq_checks() {
    let (ours, folder) = (authority("ours"), tempfile::tempdir().unwrap());
    let Some(server) = server_with(issue(&ours, "127.0.0.1"), &ours.pem(), "") else { return };
    let right = save(&folder, "right.crt", &ours.pem());
    let wrong = save(&folder, "wrong.crt", &authority("theirs").pem());
    let url = server.url();
    for (parameters, outcome) in [
        ("", "over TLS"),
        ("sslmode=disable", "without TLS"),
        ("sslmode=allow", "without TLS"),
        ("sslmode=require&channel_binding=require", "over TLS"),
        (&format!("sslmode=prefer&sslrootcert={wrong}"), "without TLS"),
        (&format!("sslmode=require&sslrootcert={wrong}"), "UnknownIssuer"),
        (&format!("sslmode=verify-ca&sslrootcert={wrong}"), "UnknownIssuer"),
        (&format!("sslmode=verify-full&sslrootcert={right}"), "over TLS"),
        (&format!("sslmode=verify-full&sslrootcert={right}.absent"), "cannot be used"),
        ("sslmode=verify-full", "needs `sslrootcert`"),
        ("sslrootcert=system", "UnknownIssuer"),
        ("sslmode=require&sslrootcert=system", "needs `sslmode=verify-full`"),
    ] {
        expect(&url, parameters, outcome);
    }
    let renamed = url.replace("127.0.0.1", "localhost") + "&hostaddr=127.0.0.1";
    expect(&renamed, &format!("sslmode=verify-ca&sslrootcert={right}"), "over TLS");
    expect(&renamed, &format!("sslmode=verify-full&sslrootcert={right}"), "not valid for name");
}

#[test]
fn a_server_may_be_its_own_root_and_demand_a_client_certificate() {
    let (own, folder) = (authority("127.0.0.1"), tempfile::tempdir().unwrap());
    let access = "hostssl all all all cert\nhostnossl all all all reject";
    let identity = (own.pem(), own.key().serialize_pem());
    let Some(server) = server_with(identity, &own.pem(), access) else { return };
    let (certificate, key) = issue(&own, "app");
    let (certificate, key) =
        (save(&folder, "app.crt", &certificate), save(&folder, "app.key", &key));
    let client = format!("sslcert={certificate}&sslkey={key}");
    let root = save(&folder, "root.crt", &own.pem());

    expect(&server.url(), &format!("{client}&sslmode=verify-full&sslrootcert={root}"), "over TLS");
    expect(&server.url(), &format!("{client}&sslmode=allow"), "over TLS");
    expect(&server.url(), "sslmode=prefer", "requires a valid client certificate");
    expect(&server.url(), &format!("sslcert={certificate}"), "go together");
}

#[test]
fn a_server_without_tls_is_refused_when_tls_is_required() {
    let Some(server) = shared_server() else { return };
    expect(&server.fresh_url(), "sslmode=prefer", "without TLS");
    expect(&server.fresh_url(), "sslmode=require", "does not support TLS");
}
