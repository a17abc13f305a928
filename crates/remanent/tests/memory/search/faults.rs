//! A search engine that stops, refuses or is set up wrongly loses nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use remanent::{Fusion, NoticeKind, SearchConfig, Stage};
use rustls::pki_types::PrivateKeyDer;
use serde_json::{Value, json};

use super::relay::{Relay, Request};
use super::{SERVER, Site, crates, troubles};
use crate::support::*;

#[test]
fn stopping_the_server_in_mid_import_ends_with_a_complete_index_and_no_duplicates() {
    let Some(server) = SERVER.as_ref() else { return };
    let mut server = server.write();
    let site = Site::at(Some(server.url()));
    let line = |n: usize| json!({ "user": format!("u{}", n / 500), "text": format!("crate{n}") });
    let file: String = (0..1500).map(|n| format!("{}\n", line(n))).collect();

    // The import waits at its fifth batch, in the middle of the second user, for the server to die.
    let (arrived, batches) = std::sync::mpsc::sync_channel(0);
    let options = site.options("none", |_| {}).on_progress(move |progress| {
        if progress.stage == Stage::Indexing {
            let _ = arrived.send(()).and_then(|()| arrived.send(()));
        }
    });
    let imported = std::thread::scope(|scope| {
        let import = scope.spawn(|| site.store.open(options).import_from(file.as_bytes(), None));
        (0..9).for_each(|_| batches.recv().unwrap());
        let sent = site.keys("messages").len();
        server.kill();
        drop(batches);
        (sent, import.join().unwrap())
    });
    let during = site.open("none").recall(&remanent::Query::new("u2", "crate1400"));
    let ailing = ailments(&site.open("none"));
    server.restart();

    let (sent, imported, during) = (imported.0, imported.1.unwrap(), during.unwrap());
    assert_eq!(
        (sent, imported.added, troubles(imported.notices)[0].kind),
        (900, 1500, NoticeKind::Unfinished)
    );
    assert_eq!(
        (notices(&during), &*during.hits[0].text),
        (vec![NoticeKind::SearchUnavailable], "crate1400")
    );
    assert!(ailing[0].contains("cannot be reached"), "{ailing:?}");
    assert!(ailments(&site.open("none"))[0].contains("behind for 2 users"));

    let memory = site.store.open(site.options("none", |_| {}).background(true));
    wait_until("the index has caught up by itself", || ailments(&memory).is_empty());
    let mut keys = site.keys("messages");
    assert_eq!(keys.len(), 1500);
    keys.dedup();
    assert_eq!(keys.len(), 1500);
    assert_eq!(found(&memory, &remanent::Query::new("u1", "crate999").limit(1)).len(), 1);
}

#[test]
fn recall_does_without_the_server_for_a_while_and_then_goes_back_to_it() {
    let Some(site) = Site::opensearch() else { return };
    let relay = Relay::to(site.url(), None);
    let memory = site.open_with("none", |search| search.url = Some(relay.url.clone()));
    remember(&memory, [note("before", "quince")]);
    relay.go_down();
    memory.add([note("during", "quince")]).unwrap();
    assert_eq!(troubles(memory.settle(None).unwrap())[0].kind, NoticeKind::Unfinished);
    let recalled = memory.recall(&ask("quince")).unwrap();
    assert_eq!((notices(&recalled), recalled.hits.len()), (vec![NoticeKind::SearchUnavailable], 2));

    relay.come_back();
    wait_until("it is used again", || memory.recall(&ask("quince")).unwrap().notices.is_empty());
    assert_eq!(found_set(&memory, &ask("quince")), ["before", "during"]);
    assert_eq!(site.keys("messages").len(), 2);
}

/// Passes on all of a batch but its first document, which is answered with `status`.
fn spoil_first(request: &Request, server: &str, status: u16, kind: &str) -> (u16, String) {
    let rest = request.body.split_inclusive('\n').skip(2).collect();
    let (_, reply) = Request { body: rest, ..request.clone() }.send_to(server);
    let mut reply: Value = serde_json::from_str(&reply).unwrap();
    let item =
        json!({ "index": { "status": status, "error": { "type": kind, "reason": "private" } } });
    reply["items"].as_array_mut().unwrap().insert(0, item);
    (200, reply.to_string())
}

#[test]
fn writes_go_in_batches_and_each_item_is_checked() {
    let Some(site) = Site::opensearch() else { return };
    let relay = Relay::to(site.url(), None);
    let memory = site.open_with("none", |search| search.url = Some(relay.url.clone()));
    let spoil_once = |status, kind| {
        let (server, is_due) = (site.url().to_owned(), AtomicBool::new(true));
        relay.answer(move |request| {
            (request.path.contains("_bulk") && is_due.swap(false, Ordering::Relaxed))
                .then(|| spoil_first(request, &server, status, kind))
        });
    };
    spoil_once(429, "rejected_execution_exception");
    memory.add(crates(450)).unwrap();
    assert_eq!(troubles(memory.settle(None).unwrap()), []);
    let batches = relay.seen().into_iter().filter(|request| request.path.contains("_bulk"));
    let sizes: Vec<_> = batches.map(|request| request.body.lines().count() / 2).collect();
    assert_eq!(sizes, [200, 1, 200, 50, 1], "the second is a retry, and the last the position");
    assert_eq!(site.keys("messages").len(), 450);

    spoil_once(400, "mapper_parsing_exception");
    memory.add([note("a", "quince"), note("b", "medlar")]).unwrap();
    let notice = troubles(memory.settle(None).unwrap())[0].to_string();
    assert!(
        notice.contains("400 (mapper_parsing_exception)") && !notice.contains("private"),
        "{notice}"
    );
    assert_eq!(troubles(memory.settle(None).unwrap()), []);
    assert_eq!(site.keys("messages").len(), 452);
}

#[test]
fn a_write_that_comes_late_does_not_undo_a_later_one() {
    let Some(site) = Site::opensearch() else { return };
    let relay = Relay::to(site.url(), None);
    let memory = site.open_with("none", |search| search.url = Some(relay.url.clone()));
    remember(&memory, [note("a", "quince"), note("b", "medlar")]);
    let early = relay.seen();
    memory.delete_messages("ana", "default", &["b"]).unwrap();
    remember(&memory, [note("a", "turnip")]);
    let level = site.documents();
    for request in early.iter().filter(|request| request.path.contains("_bulk")) {
        assert_eq!(request.send_to(site.url()).0, 200);
    }
    assert_eq!((site.documents(), level.len()), (level, 2));
}

#[test]
fn a_partial_or_foreign_answer_is_not_believed() {
    let Some(site) = Site::opensearch() else { return };
    let relay = Relay::to(site.url(), None);
    remember(&site.open("none"), [note("a", "quince")]);
    let partial = json!({ "responses": [{ "_shards": { "failed": 1 }, "hits": { "hits": [] } }] });
    let unformed = json!({ "cluster_uuid": "_na_", "version": { "number": "9.2.0" } });
    for (path, reply, cause) in [
        ("/_msearch", partial.to_string(), "only part"),
        ("/_msearch", "<html>".into(), "not Elasticsearch's"),
        ("/_mapping", "[]".into(), "not Elasticsearch's"),
        ("/", json!({ "version": { "number": "7.17.3" } }).to_string(), "is Elasticsearch 7.17"),
        ("/", unformed.to_string(), "no `cluster_uuid`"),
    ] {
        relay.answer(move |request| request.path.ends_with(path).then(|| (200, reply.clone())));
        let memory = site.open_with("none", |search| search.url = Some(relay.url.clone()));
        let recalled = memory.recall(&ask("quince")).unwrap();
        assert!(recalled.notices[0].message.contains(cause), "{:?}", recalled.notices);
        assert_eq!(recalled.hits.len(), 1);
    }
}

#[test]
fn credentials_go_over_tls_to_a_trusted_server_and_into_no_message() {
    let Some(site) = Site::opensearch() else { return };
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let key = PrivateKeyDer::Pkcs8(identity.signing_key.serialize_der().into());
    #[allow(deprecated)]
    let tls = rustls::ServerConfig::builder_with_provider(
        rustls::crypto::ring::default_provider().into(),
    );
    let tls = tls.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let relay =
        Relay::to(site.url(), tls.with_single_cert(vec![identity.cert.der().clone()], key).ok());
    let ca_file = site.store.path().with_extension("pem");
    std::fs::write(&ca_file, identity.cert.pem()).unwrap();
    let asked = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&asked);
    relay.answer(move |request| {
        count.fetch_add(1, Ordering::Relaxed);
        // "kit:sesame" and "id:sesame".
        let known =
            ["Basic a2l0OnNlc2FtZQ==", "ApiKey aWQ6c2VzYW1l"].contains(&&*request.authorization);
        (!known).then(|| (401, request.authorization.clone()))
    });
    let check = |change: &dyn Fn(&mut SearchConfig)| {
        let memory = site.open_with("none", |search| {
            (search.url, search.ca_file) = (Some(relay.url.clone()), Some(ca_file.clone()));
            change(search);
        });
        ailments(&memory).concat()
    };
    let login = |password: &str| Some(relay.url.replace("://", &format!("://kit:{password}@")));

    assert!(check(&|it| (it.url, it.ca_file) = (login("sesame"), None)).contains("`ca_file`"));
    assert_eq!(asked.load(Ordering::Relaxed), 0);
    assert_eq!(check(&|it| it.url = login("sesame")), "");
    assert_eq!(
        check(&|it| (it.user, it.password) = (Some("kit".into()), Some("sesame".into()))),
        ""
    );
    assert_eq!(check(&|it| it.api_key = Some("id:sesame".into())), "");
    assert_eq!(check(&|it| it.api_key = Some("aWQ6c2VzYW1l".into())), "");
    let refused = check(&|it| it.url = login("hunter2"));
    assert!(refused.contains("401") && !refused.contains("hunter2"), "{refused}");
}

#[test]
fn wrong_settings_are_refused_on_opening() {
    let site = Site::at(Some("http://search.invalid".into()));
    let refuses = |naming, change: fn(&mut SearchConfig)| {
        assert_refused(site.options("none", change).open(site.store.path()), naming);
    };
    refuses("URL must be", |it| it.url = Some("search.invalid:9200".into()));
    refuses("index's name", |it| it.index = Some("a,*".into()));
    refuses("`cloud_id`", |it| (it.url, it.cloud_id) = (None, Some("name".into())));
    refuses("`batch_size`", |it| it.batch_size = 0);
    refuses("`timeout`", |it| it.timeout = f64::NAN);
    refuses("`ca_file`", |it| it.ca_file = Some("absent.pem".into()));
    refuses("needs a `user`", |it| it.password = Some("sesame".into()));
    refuses("from 0 to 1", |it| it.hybrid_alpha = Some(1.5));
    refuses("`rrf`", |it| (it.hybrid_alpha, it.fusion) = (Some(0.5), Fusion::Rrf));
}
