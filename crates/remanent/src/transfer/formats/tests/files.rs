use std::io::{self, Cursor, Write};

use super::*;

use crate::transfer::formats::read_file;

const A: &[u8] = br#"{"text":"a"}"#;
const B: &[u8] = br#"{"text":"b"}"#;

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Gives one byte a read, as a slow pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(1).read(buffer)
    }
}

/// Imports from a file and from a pipe, which must agree.
fn import_bytes(bytes: &[u8]) -> Outcome {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let mut outcome = Outcome::default();
    read_file(file.path(), &as_ana(), &mut |item| outcome.push(item)).unwrap();
    assert_eq!(import_with(Trickle(bytes), &as_ana()), outcome);
    outcome
}

const TEXT: &str = "{\"text\":\"我养蜜蜂\"}\r\n\r\noops\r\n{\"text\":\"né🐝\"}\r\n";

fn utf16(text: &str) -> [Vec<u8>; 2] {
    [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| text.encode_utf16().flat_map(bytes).collect())
}

#[test]
fn utf8_and_marked_utf16_give_the_same_messages_and_lines() {
    let marked = format!("\u{feff}{TEXT}");
    let utf8 = [TEXT, &marked, &format!(" {TEXT}")].map(Vec::from);
    for bytes in utf8.into_iter().chain(utf16(&marked)) {
        import_bytes(&bytes).expect("我养蜜蜂 né🐝", &["line 3: "]);
        import_bytes(&gzip(&bytes)).expect("我养蜜蜂 né🐝", &["line 3: "]);
    }
}

#[test]
fn utf32_and_unmarked_utf16_get_one_message_that_says_how_to_save_the_file() {
    let advice = "the text is UTF-32, or UTF-16 without a byte-order mark: save it as UTF-8";
    for text in [TEXT, "[\n{\"text\":\"a\"}\n]", " {\"text\":\"a\"}"] {
        let utf32 = [text, &format!("\u{feff}{text}")].map(|text| {
            [u32::to_le_bytes, u32::to_be_bytes]
                .map(|bytes| text.chars().map(u32::from).flat_map(bytes).collect::<Vec<_>>())
        });
        for bytes in utf32.into_iter().flatten().chain(utf16(text)) {
            import_bytes(&bytes).expect("", &[advice]);
        }
    }
}

#[test]
fn zeros_that_a_crash_left_at_the_start_cost_one_line() {
    for zeros in 1..10 {
        import_bytes(("\0".repeat(zeros) + "\n{\"text\":\"a\"}").as_bytes())
            .expect("a", &["line 1: "]);
    }
}

#[test]
fn broken_utf16_is_named() {
    let mut units: Vec<_> = "\u{feff}{\"text\":\"?\"}\n{\"text\":\"b\"}".encode_utf16().collect();
    units[10] = 0xD83D;
    let bytes: Vec<_> = units.into_iter().flat_map(u16::to_le_bytes).collect();
    import_bytes(&bytes).expect("b", &["line 1: not valid UTF-8 or UTF-16"]);
}

#[test]
fn only_a_zips_chats_are_read() {
    import_bytes(&zip(&[
        ("export/conversations-001.json", B),
        ("export/conversations-000.json", A),
        ("export/shared_conversations.json", b"[1]"),
        ("export/user.json", b"{}"),
        ("export/uploads/data.jsonl", A),
    ]))
    .expect("a b", &[]);
    import_bytes(&zip(&[("1.jsonl", A), ("__MACOSX/._1.jsonl", b"\0\x05"), ("2.jsonl", b"{\"a")]))
        .expect("a", &["line 1 (2.jsonl): not valid JSON"]);
    import_bytes(&zip(&[("photo.png", b"")])).expect("", &["the zip holds no conversations.json"]);
}

#[test]
fn an_entry_that_is_packed_in_an_unknown_way_costs_only_itself() {
    let mut zipped = zip(&[("a.jsonl", A), ("b.jsonl", B)]);
    let index = zipped.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    for method in (1..99).filter(|&method| method != 8) {
        (zipped[8], zipped[index + 10]) = (method, method);
        import_bytes(&zipped).expect("b", &["a.jsonl: cannot be unpacked"]);
    }
}

#[test]
fn incomplete_downloads_are_named() {
    let (zipped, gzipped) = (zip(&[("a.jsonl", A)]), gzip(&[A; 10].join(&b'\n')));
    import_bytes(&zipped[..zipped.len() - 30]).expect("", &["the zip is damaged"]);
    let outcome = import_bytes(&gzipped[..gzipped.len() - 4]);
    outcome.expect(&["a"; 10].join(" "), &["the file is damaged"]);
}

#[test]
fn a_failure_to_read_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path(), &folder.path().join("absent")] {
        assert!(read_file(path, &as_ana(), &mut |item| panic!("{item:?}")).is_err());
    }
}
