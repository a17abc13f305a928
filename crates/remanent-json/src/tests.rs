use serde::Deserialize;
use serde_json::{Value, json};

use crate::{JsonArray, JsonObject, canonical, flattened, includes, text};

/// Both round to the same float.
const A: &str = "18446744073709551617";
const B: &str = "18446744073709551618";

fn object(json: &str) -> JsonObject {
    json.replace('A', A).replace('B', B).parse().unwrap()
}

#[test]
fn numbers_stay_as_written_and_the_rest_becomes_one_line() {
    let json = object(" {\n \"caf\\u00e9\" : [ A, 1.10, -0, 1E2 ],\t\"s\": \"a \\\"]\\\\\" } ");
    assert_eq!(json.text(), format!(r#"{{"café":[{A},1.10,-0,1E2],"s":"a \"]\\"}}"#));
    assert_eq!(serde_json::to_string(&json).unwrap(), json.text());
    assert_eq!(json["s"], "a \"]\\");
    assert_eq!((JsonObject::new().text(), JsonArray::new().text()), ("{}", "[]"));
    assert!(object("{ }").is_empty() && !json.is_empty());
}

#[test]
fn what_could_not_be_parsed_later_is_refused_without_being_quoted() {
    let deep = format!(r#"{{"secret":{}{}}}"#, "[".repeat(127), "]".repeat(127));
    for (json, expected) in [
        (r#"["secret"]"#, "expected an object"),
        (r#"{"secret":1e999}"#, "out of range"),
        (r#"{"secret":"\ud83d"}"#, "lone surrogate"),
        (r#"{"a":1,"\u0024serde_json::private::RawValue":"secret"}"#, "reserved"),
        (r#"{"secret":"#, "EOF"),
        (&deep, "json_depth"),
    ] {
        let error = json.parse::<JsonObject>().unwrap_err().to_string();
        assert!(error.contains(expected) && !error.contains("secret"), "{error}");
    }
    assert_eq!(object(&deep.replacen('[', "", 1).replacen(']', "", 1)).len(), 1);
}

#[test]
fn a_change_leaves_the_other_numbers_exact() {
    let mut json = object(r#"{"a":A,"b":B,"c":A,"list":[{"k":1,"n":A},{"k":2,"n":B},[B,"x"]]}"#);
    json.shift_remove("a");
    json["c"] = json!(1);
    json["list"][2][1] = json!("y");
    let expected = r#"{"b":B,"c":1,"list":[{"k":1,"n":A},{"k":2,"n":B},[B,"y"]]}"#;
    assert_eq!(json.clone().text(), object(expected).text());
    assert_eq!(json.text(), object(expected).text());
    json["list"].as_array_mut().unwrap().remove(0);
    json.merge(&object(r#"{"c":B,"d":A}"#));
    assert_eq!(json.text(), object(r#"{"b":B,"c":B,"list":[{"k":2,"n":B},[B,"y"]],"d":A}"#).text());
}

#[test]
fn comparison_ignores_spelling_but_no_digit() {
    assert_eq!(object(r#"{"a":A,"b":[1.10]}"#), object(r#"{"b":[1.1],"a":0,"a":A}"#));
    assert_ne!(object(r#"{"a":A}"#), object(r#"{"a":B}"#));
    assert_ne!(object(r#"{"a":0.100000000000000001}"#), object(r#"{"a":0.1}"#));
    assert!(includes(&object(r#"{"a":A,"b":1}"#), &object(r#"{"a":A}"#)));
    assert!(!includes(&object(r#"{"a":A,"b":1}"#), &object(r#"{"a":B}"#)));

    // Search engines hold digests of this spelling.
    let written = r#"{"z":[1e2,-0,18446744073709551615,"\u00e9"],"a b":{"y":null,"x":[]},"a":{}}"#;
    let mut value: Value = written.parse().unwrap();
    value.sort_all_objects();
    assert_eq!(canonical(written), value.to_string());
}

#[test]
fn every_deserializer_will_do() {
    #[derive(Deserialize)]
    struct Inner {
        data: JsonObject,
    }
    #[derive(Deserialize)]
    struct Outer {
        #[serde(flatten)]
        inner: Inner,
    }
    let small = json!({"data": {"n": 1}});
    assert_eq!(Inner::deserialize(&small).unwrap().data["n"], 1);
    assert_eq!(serde_json::from_str::<Outer>(&small.to_string()).unwrap().inner.data["n"], 1);

    let long = text::object([("data", object(r#"{"n":A}"#).text())]);
    let (inner, _): (Inner, Value) =
        flattened(&mut serde_json::Deserializer::from_str(&long)).unwrap();
    assert!(inner.data.text().contains(A));
}
