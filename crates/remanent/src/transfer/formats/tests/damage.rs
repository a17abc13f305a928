use super::*;

#[test]
fn a_bad_line_is_named_and_costs_only_itself() {
    let deep = format!("{{'text':'x','metadata':{}", "[".repeat(1000));
    for (bad, cause) in [
        ("{'text':'x", "not valid JSON: it is cut short"),
        ("{'text':'x',", "not valid JSON: it is cut short"),
        ("{'text':", "not valid JSON"),
        ("{'text':'x','parts':[", "not valid JSON"),
        ("{", "not valid JSON"),
        ("{'text':'x',}", "not valid JSON: trailing comma at byte 13"),
        ("{'text':'say 'x''}", "not valid JSON: expected `,` or `}`"),
        ("{'text':'x']", "not valid JSON"),
        ("{'text':'x','score':NaN}", "not valid JSON: NaN and Infinity"),
        ("{'text':'x','score':-Infinity}", "not valid JSON: NaN and Infinity"),
        ("{\\'text\\':\\'x\\'}", "not valid JSON: key must be a string at byte 2"),
        ("{'remanent_record':{'vector':{'collection':'c','id':'v','vector':[1e39]}}}", "`vector`"),
        ("{'remanent_record':{'vector':{'collection':'c','id':'v','vector':[]}}}", "`vector`"),
        ("[INFO] started", "not a JSON object"),
        ("[1, 2]", "not a JSON object"),
        ("# notes", "not a JSON object (JSON has no comments)"),
        ("{'user':'ana'}", "`text` is missing"),
        ("{'text':'x','user':''}", "`user` is empty"),
        ("{'text':'x','time':'01/02/2024'}", "`time`: \"01/02/2024\" is ambiguous"),
        (&deep, "nested over the limit"),
    ] {
        for line in 1..=4 {
            let mut lines = vec!["{'text':'a'}", "{'id':1,'text':'b'}", "{'text':'c'}"];
            lines.insert(line - 1, bad);
            import(&lines.join("\r\n")).expect("a b c", &[&format!("line {line}: {cause}")]);
        }
    }
}

#[test]
fn a_bad_item_is_named_and_costs_only_itself() {
    for bad in ["{'text':'5' tall'}", "{'text':'x'", "{'text':x}", "{'text':''}", "null", "'x,]'"] {
        let items = ["{'text':'a'}", bad, "{'text':'b'}", "{'text':'c'}"];
        let pretty = items.map(|item| item.replace('{', "{\n    ").replace('}', "\n  }"));
        for (array, line) in [
            (format!("[{}]", items.join(",")), 1),
            (format!("[\n{}\n]", items.join(",\n")), 3),
            (format!("[\n  {}\n]", pretty.join(",\n  ")), 5),
        ] {
            let place = format!("line {line} (item 2): ");
            import(&array).expect("a b c", &[&place]);
            let wrapped = import(&format!("{{'user':'ben','messages':{array}}}"));
            wrapped.expect("a b c", &[&place]);
            assert_eq!(wrapped.column("user"), "ben ben ben");
        }
    }
}

#[test]
fn what_is_cut_short_keeps_its_start_and_spares_the_next_chat() {
    import("[{'text':'a'},").expect("a", &["line 1: the array that starts here is not closed"]);
    import("[{'text':'a'},{'te").expect("a", &["line 1 (item 2): not valid JSON"]);
    for cut in [",{'te", ",", "", "]", "],'mod"] {
        let outcome = import(&format!(
            "{{'user':'ben','messages':[{{'text':'a'}}{cut}\n{{'messages':[{{'text':'b'}}]}}"
        ));
        outcome.expect("a b", &["line 1"]);
        assert_eq!(outcome.column("user"), "ben ana");
    }
    import("[{'text':'a'},{'te\n[{'text':'b'}]").expect("a b", &["line 1 (item 2)"]);
}

#[test]
fn a_chat_with_a_bad_header_goes_to_nobody() {
    import("{'user':['ben'],'messages':[{'text':'a'}]}\n{'text':'b'}")
        .expect("b", &["line 1: `user` must be a string"]);
}

#[test]
fn other_encodings_are_named_not_mangled() {
    import_with(&b"{\"text\":\"caf\xe9\"}\n{\"text\":\"b\"}"[..], &as_ana())
        .expect("b", &["line 1: not valid UTF-8"]);
}

#[test]
fn a_fault_of_the_whole_file_is_one_problem() {
    for line in ["ana,hello\n", "{'price': 3}\n", "[09:30] ana: hello\n"] {
        import(&line.repeat(5000)).expect("", &["no messages found (line 1: "]);
    }
    let text = format!("{}{{\"user\":\"ben\",\"text\":\"b\"}}", "{\"text\":\"a\"}\n".repeat(5000));
    import_with(text.as_bytes(), &ReadOptions::default())
        .expect("b", &["line 1: `user` is missing from 5000 messages (also on line 2, 3,"]);
    import_with(text.as_bytes(), &ReadOptions { user: Some(String::new()), ..as_ana() })
        .expect("", &["`--user` is empty"]);
}

// Quadratic work on the inputs of the next two tests would not end.
#[test]
fn items_that_were_escaped_twice_are_each_scanned_once() {
    let outcome = import(&format!("[{}{{'text':'a'}}]", r"{\'text\':\'x\'},".repeat(50_000)));
    assert_eq!(outcome.column("text"), "a");
    assert!(outcome.problems[0].starts_with("line 1 (item 1): not valid JSON: key must be"));
}

#[test]
fn a_record_may_spell_one_key_in_very_many_ways() {
    let spellings = |name: &str, value: &str| -> String {
        let prefix = |n| format!("{n:b}").replace('0', "_").replace('1', "-");
        (0..30_000).map(|n| format!("'{}{name}':{value},", prefix(n))).collect()
    };
    let outcome = import(&format!("{{{}'id':1.10,'text':'a'}}", spellings("id", "2.5")));
    assert_eq!(outcome.column("id"), "1.10");
    import(&format!("{{{}'parts':['a']}}", spellings("text", "''"))).expect("a", &[]);
}

#[test]
fn mangled_input_never_panics_and_gives_only_valid_messages() {
    let samples = [
        "{'user':'ben','id':1.5,'time':'2024-03-01 9:30 +01','text':'é\\ud83d\\udc1d'}\n{'text':'b'}",
        "[{'system':'s','messages':[{'content':[{'type':'text','text':'a'}]}],'id':1},[{'text':'b'}]]",
        vendors::CHATGPT,
        vendors::CLAUDE,
    ]
    .map(|sample| sample.replace('\'', "\"").into_bytes());
    let mut seeds = samples.to_vec();
    seeds.extend([files::gzip(&samples[0]), files::zip(&[("a.jsonl", &samples[0])])]);
    seeds.push(samples[0].iter().flat_map(|&byte| [byte, 0]).collect());

    let mut rng = fastrand::Rng::with_seed(3);
    let options = as_ana();
    for _ in 0..4000 {
        let mut bytes = seeds[rng.usize(..seeds.len())].clone();
        for _ in 0..rng.usize(1..5) {
            let start = rng.usize(..=bytes.len());
            let end = bytes.len().min(start + rng.usize(..4).pow(4));
            let piece = match rng.u8(..4) {
                0 => Vec::new(),
                1 => vec![rng.u8(..)],
                2 => bytes[start..end].repeat(2),
                _ => vec![*rng.choice(b"{}[]\",:\\\n0").unwrap()],
            };
            bytes.splice(start..end, piece);
        }
        for message in import_with(bytes.as_slice(), &options).messages {
            assert!(message.id.is_some() && message.conversation.is_some());
            let mut again = message.clone();
            assert_eq!(again.prepare(&options.limits), Ok(()));
            assert_eq!(again, message);
        }
    }
}
