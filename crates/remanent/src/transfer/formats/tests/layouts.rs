use std::cell::Cell;

use super::*;

use crate::transfer::formats::output::Output;
use crate::transfer::formats::walker::walk_within;

#[test]
fn every_layout_gives_the_same_messages() {
    let (a, b) = ("{'user':'ben','text':'a'}", "{'user':'ben','text':'b'}");
    let expected = import(&format!("{a}\n{b}\n"));
    expected.expect("a b", &[]);
    assert_eq!(expected.column("user"), "ben ben");
    assert_eq!(expected.column("conversation"), "default default");
    for text in [
        format!("{a}{b}"),
        format!("\n  {a},\r\n\r\n{b},\r\n\u{1a}"),
        format!("\u{feff}{a}\r\u{feff}{b}"),
        format!("[{a},{b}]"),
        format!("[\n{a},\n{b},\n]"),
        format!("[{a}]\n[{b}]\n[]"),
        format!("{a}\n{b}").replace(',', ",\n  ").replace('{', "{\n  ").replace('}', "\n}"),
        format!("{{'remanent_export': 1}}\n{a}\n{{'remanent_export': 1}}\n{b}"),
    ] {
        assert_eq!(import(&text), expected, "{text}");
    }
}

#[test]
fn empty_files_are_no_problem() {
    for text in ["", " \n", "\u{feff}", "[]", "[\n]", "{'messages': []}", "{'remanent_export':1}"] {
        import(text).expect("", &[]);
    }
}

#[test]
fn a_wrapper_gives_defaults_from_either_side_of_its_messages() {
    let outcome = import(
        "{'id':'c1','system':'s','messages':[{'content':'a'},{'content':'b','user':'cy'}],'user':'ben'}
         {'session_id':2,'title':'Bees','created_at':'2024-03-01','Messages':[{'content':'c'}]}
         {'text':'d','messages':[{'content':'quoted'}]}",
    );
    outcome.expect("s a b c d", &[]);
    assert_eq!(outcome.column("user"), "ben ben cy ana ana");
    assert_eq!(outcome.column("conversation"), "c1 c1 c1 2 default");
    assert_eq!(outcome.column("time"), "- - - 2024-03-01T00:00:00Z -");
    assert_eq!(outcome.messages[3].metadata["title"], "Bees");
}

#[test]
fn numeric_ids_are_kept_as_written() {
    let outcome = import(
        "{'text':'a','id':123456789012345678901234567890} {'text':'b','ID':1.10} {'text':'c','id':-7}",
    );
    assert_eq!(outcome.column("id"), "123456789012345678901234567890 1.10 -7");
}

#[test]
fn only_lone_surrogates_are_replaced() {
    import(r"{'text':'\ud83d\ud83d\udc1d\udc1d\\ud83d'}").expect("\u{fffd}🐝\u{fffd}\\ud83d", &[]);
}

#[test]
fn a_newer_export_is_refused() {
    import("{'remanent_export': 2}\n{'text':'a'}")
        .expect("", &["line 1: this export is in a newer format"]);
}

#[test]
fn arrays_and_wrappers_may_be_larger_than_a_record() {
    let within_100_bytes = |text: String| {
        let (options, count, mut outcome) = (as_ana(), Cell::new(0), Outcome::default());
        let mut sink = |item| outcome.push(item);
        let mut output = Output::new(&options, &count, &mut sink);
        let text = text.replace('\'', "\"");
        walk_within(100, &mut text.as_bytes(), &mut output).unwrap();
        outcome
    };
    let (many, texts) = (["{'text':'a'}"; 20].join(","), ["a"; 20].join(" "));
    within_100_bytes(format!("[{many}]")).expect(&texts, &[]);
    let wrapped = within_100_bytes(format!("{{'user':'ben','messages':[{many}],'model':'m'}}"));
    wrapped.expect(&texts, &[]);
    assert_eq!(wrapped.messages[19].user, "ben");
    within_100_bytes(format!("{{'messages':[{many}],'user':'ben'}}"))
        .expect(&texts, &["line 1: this chat is too large"]);
    within_100_bytes(format!("[{{'text':'{}'}},{{'text':'b'}}]", "a".repeat(200)))
        .expect("b", &["line 1 (item 1): over the limit of 100 bytes"]);
}

#[test]
fn an_endless_array_streams_and_stops_when_told() {
    let endless = b"[".chain(Endless(br#"{"text":"a"},"#.iter().cycle()));
    let mut progress = Vec::new();
    let mut sink = |item| {
        let Item::Message { bytes_read, .. } = item else { panic!("{item:?}") };
        progress.push(bytes_read);
        if progress.len() == 20_000 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    read(endless, &as_ana(), &mut sink).unwrap();
    assert_eq!(progress.len(), 20_000);
    assert!(progress.is_sorted() && (260_000..400_000).contains(&progress[19_999]));
}

struct Endless<I>(I);

impl<'a, I: Iterator<Item = &'a u8>> Read for Endless<I> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        buffer.iter_mut().zip(&mut self.0).for_each(|(to, from)| *to = *from);
        Ok(buffer.len())
    }
}
