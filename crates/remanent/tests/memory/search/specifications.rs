//! Checks our requests against the makers' API specifications, for the servers that no test runs.
//!
//! A relay poses as each, and has the real OpenSearch do the work. What it was sent is then
//! compiled against the types of the official client, which are generated from the specification.

use std::collections::BTreeSet;
use std::process::Command;

use remanent::{Distance, Forget, Role};
use serde_json::{Map, Value, json};

use super::Site;
use super::memoryscope::{index_of, node};
use super::relay::{Relay, Reply, Request};
use crate::support::*;

/// Each version, and the name of its types in [`TYPES`].
const SERVERS: [(&str, &str); 4] =
    [("8.19.0", "E8"), ("9.2.0", "E9"), ("2.19.0", "Os"), ("3.5.0", "Os")];

/// Each kind of request, as each client types it.
const TYPES: &str = r#"
import type * as e8 from "./node_modules/elasticsearch-8/lib/api/types";
import type * as e9 from "./node_modules/elasticsearch-9/lib/api/types";
import type { API, Types } from "@opensearch-project/opensearch";
type E8 = {
  create: e8.IndicesCreateRequest; remove: e8.IndicesDeleteRequest; refresh: e8.IndicesRefreshRequest;
  getMapping: e8.IndicesGetMappingRequest; putMapping: e8.IndicesPutMappingRequest;
  bulk: e8.BulkRequest; operation: e8.BulkOperationContainer; msearch: e8.MsearchRequest;
  header: e8.MsearchMultisearchHeader; body: e8.MsearchMultisearchBody; search: e8.SearchRequest;
  scroll: e8.ScrollRequest; clearScroll: e8.ClearScrollRequest; deleteByQuery: e8.DeleteByQueryRequest;
  info: e8.InfoRequest;
};
type E9 = {
  create: e9.IndicesCreateRequest; remove: e9.IndicesDeleteRequest; refresh: e9.IndicesRefreshRequest;
  getMapping: e9.IndicesGetMappingRequest; putMapping: e9.IndicesPutMappingRequest;
  bulk: e9.BulkRequest; operation: e9.BulkOperationContainer; msearch: e9.MsearchRequest;
  header: e9.MsearchMultisearchHeader; body: e9.SearchSearchRequestBody; search: e9.SearchRequest;
  scroll: e9.ScrollRequest; clearScroll: e9.ClearScrollRequest; deleteByQuery: e9.DeleteByQueryRequest;
  info: e9.InfoRequest;
};
type Os = {
  create: API.Indices_Create_Request; remove: API.Indices_Delete_Request; refresh: API.Indices_Refresh_Request;
  getMapping: API.Indices_GetMapping_Request; putMapping: API.Indices_PutMapping_Request;
  bulk: Omit<API.Bulk_Request, "body">; operation: Types.Core_Bulk.OperationContainer;
  msearch: Omit<API.Msearch_Request, "body">; header: Types.Core_Msearch.MultisearchHeader;
  // Its aggregations lack `field`. They are the same with k-NN, and every test runs them for real.
  body: Types.Core_Msearch.MultisearchBody & { aggs?: object };
  search: API.Search_Request; scroll: API.Scroll_Request;
  clearScroll: API.ClearScroll_Request; deleteByQuery: API.DeleteByQuery_Request; info: API.Info_Request;
};
"#;

/// Slips that the check must notice, or it checks nothing.
const SLIPS: [(&str, &str); 7] = [
    ("\"query_vector\"", "\"vector\""),
    ("\"dims\"", "\"dimension\""),
    ("\"dimension\"", "\"dims\""),
    ("\"vector\":", "\"query_vector\":"),
    ("\"space_type\"", "\"similarity\""),
    ("\"external_gte\"", "\"external_gt_or_eq\""),
    ("\"require_alias\"", "\"needs_alias\""),
];

#[test]
fn requests_fit_the_makers_specifications() {
    need!(MINILM);
    let Some(compiler) = remanent_testkit::servers::search_clients_compiler() else { return };
    let mut statements = BTreeSet::new();
    let distances =
        [Distance::Cosine, Distance::DotProduct, Distance::Euclidean].into_iter().cycle();
    for ((version, types), distance) in SERVERS.into_iter().zip(distances) {
        let Some(site) = Site::opensearch() else { return };
        let (relay, server) = (Relay::to(site.url(), None), site.url().to_owned());
        relay.answer(move |request| Some(pose_as(version, request, &server)));
        use_everything(&site, &relay, distance);
        statements.extend(relay.seen().iter().flat_map(|request| typed(request, types)));
    }
    let mut program = Vec::from_iter(statements.iter().cloned());
    for (right, wrong) in SLIPS {
        for types in ["E8", "E9", "Os"] {
            let example = statements
                .iter()
                .find(|it| it.contains(right) && it.contains(&format!("satisfies {types}")));
            program.extend(
                example.map(|it| format!("// @ts-expect-error\n{}", it.replace(right, wrong))),
            );
        }
        assert!(statements.iter().any(|it| it.contains(right)), "no request has {right}");
    }

    let clients = compiler.ancestors().nth(4).unwrap();
    let mut file = tempfile::Builder::new().suffix(".ts").tempfile_in(clients).unwrap();
    std::io::Write::write_all(&mut file, (TYPES.to_owned() + &program.join("\n")).as_bytes())
        .unwrap();
    let mut tsc = Command::new("node");
    tsc.arg(&compiler).args(["--noEmit", "--strict", "--skipLibCheck", "--target", "es2022"]);
    tsc.args(["--module", "preserve"]).arg(file.path()).current_dir(clients);
    let output = tsc.output().unwrap();
    file.disable_cleanup(!output.status.success());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    println!(
        "{} requests fit, and {} slips were caught",
        statements.len(),
        program.len() - statements.len()
    );
}

/// Has every kind of request sent.
fn use_everything(site: &Site, relay: &Relay, distance: Distance) {
    let memory =
        site.open_with(MINILM, |it| (it.url, it.distance) = (Some(relay.url.clone()), distance));
    let say = |id, text| note(id, text).name("Ana").time(time("2024-03-01"));
    let reply = say("reply", "Femke sounds kind.").role(Role::Assistant);
    remember(&memory, [say("key", "I left my key with Femke."), reply, say("gone", "Hello")]);
    memory.delete_messages("ana", "default", &["gone"]).unwrap();
    let query = ask("Can you suggest who had my key in March 2024?").since(time("2020-01-01"));
    assert_eq!(found(&memory, &query.conversation("default").exclude("default", "reply")), ["key"]);
    assert!(
        memory
            .check()
            .unwrap()
            .iter()
            .any(|it| it.detail.contains("the server's own vector search"))
    );
    assert!(!memory.forget("ana", Forget::All).unwrap().search_pending);
    memory.remove_search_index().unwrap();
    let location = format!("{}/{}", relay.url, index_of(site, (0..501).map(node)));
    assert_eq!(site.store.keywords().import_memoryscope(&location, None).unwrap().added, 501);
}

/// The real server keeps native vectors as plain numbers, and takes a search for the nearest as one
/// for all that pass its filter.
fn pose_as(version: &str, request: &Request, server: &str) -> Reply {
    let is_opensearch = version < "8";
    if request.path == "/" {
        let distribution = is_opensearch.then_some("opensearch");
        let version = json!({ "number": version, "distribution": distribution });
        return (200, json!({ "cluster_uuid": "posed", "version": version }).to_string());
    }
    let plain = |line: &str| {
        let mut value: Value = serde_json::from_str(line).unwrap();
        if let Some(Value::Object(settings)) = value.pointer_mut("/settings/index") {
            assert_eq!(settings.remove("knn").is_some(), is_opensearch);
        }
        for field in
            value.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten()
        {
            field.1["properties"]["values"] = json!({ "type": "half_float" });
        }
        let nested = value["query"]["nested"]["query"]["knn"].as_object();
        let knn = nested.and_then(|fields| fields.values().next()).or(value.get("knn"));
        if let Some(filter) = knn.map(|knn| knn["filter"].clone()) {
            assert!(filter.to_string().contains("owner"), "the filter must be inside");
            value.as_object_mut().unwrap().remove("knn");
            value["query"] = filter;
        }
        format!("{value}\n")
    };
    let body = request.body.lines().map(plain).collect();
    let (status, reply) = Request { body, ..request.clone() }.send_to(server);
    (status, reply.replace("half_float", if is_opensearch { "knn_vector" } else { "dense_vector" }))
}

/// A request as TypeScript statements that compile only if it fits.
fn typed(request: &Request, types: &str) -> Vec<String> {
    let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
    let (index, action) = path[1..].split_once('/').unwrap_or((&path[1..], ""));
    let name = match (&*request.method, index, action) {
        ("GET", "", "") => "info",
        ("POST", "_search", "scroll") => "scroll",
        ("DELETE", "_search", "scroll") => "clearScroll",
        ("PUT", _, "") => "create",
        ("DELETE", _, "") => "remove",
        ("GET", _, "_mapping") => "getMapping",
        ("PUT", _, "_mapping") => "putMapping",
        ("POST", _, "_refresh") => "refresh",
        ("POST", _, "_bulk") => "bulk",
        ("POST", _, "_msearch") => "msearch",
        ("POST", _, "_search") => "search",
        ("POST", _, "_delete_by_query") => "deleteByQuery",
        _ => panic!("{} {path} is not checked", request.method),
    };
    let mut fields = Map::new();
    fields.extend((!["", "_search"].contains(&index)).then(|| ("index".into(), "name".into())));
    for (key, value) in query.split('&').filter_map(|pair| pair.split_once('=')) {
        fields.insert(key.into(), value.parse::<bool>().map_or(value.into(), Value::Bool));
    }
    let statement = |value: &Value, name| format!("({value}) satisfies {types}[\"{name}\"];");
    let lines = request.body.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut statements = Vec::new();
    for (place, line) in lines.enumerate() {
        match name {
            "bulk" if line.get("owner").is_some() => {}
            "bulk" => statements.push(statement(&line, "operation")),
            "msearch" => statements.push(statement(&line, ["header", "body"][place % 2])),
            _ if types == "Os" => drop(fields.insert("body".into(), line)),
            _ => fields.extend(line.as_object().unwrap().clone()),
        }
    }
    statements.push(statement(&fields.into(), name));
    statements
}
