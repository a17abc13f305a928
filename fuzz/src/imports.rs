//! Files to import, in every format.

use std::io::{self, Read};

use remanent::Limits;
use remanent::fuzzing::import;

use super::choices::Choices;

/// Panics if an invariant does not hold for the input.
pub fn check(input: &[u8]) {
    let mut choices = Choices::of(input);
    let input = &*choices.stretched(input, 128 << 10);
    let user = (choices.below(8) > 0).then_some("ana");
    let mut limits = Limits::default();
    if choices.below(8) == 0 {
        (limits.id_bytes, limits.text_bytes, limits.json_depth) = (40, 16, 4);
    }
    let read = |input: &mut dyn Read| {
        import(input, user, limits).expect("a fault in the content is a problem, not an error")
    };

    let items = read(&mut { input });
    let is_packed = input.starts_with(b"PK") || input.starts_with(b"\x1f\x8b");
    let lines = 1 + input.iter().filter(|byte| b"\r\n".contains(byte)).count() as u64;
    for line in items.iter().filter_map(|item| item.as_ref().err()?.line) {
        assert!(line >= 1 && (is_packed || line <= lines), "there is no line {line}");
    }

    match (choices.below(3), str::from_utf8(input)) {
        // A decompressor's output before an error depends on its read sizes.
        (0, _) if !is_packed => {
            assert_eq!(read(&mut Pipe { rest: input, size: 1 + choices.below(9) }), items);
        }
        (1, Ok(text)) if !is_packed && !text.contains('\0') => {
            let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
            assert_eq!(read(&mut &*Vec::from_iter(units.flat_map(u16::to_le_bytes))), items);
        }
        _ => {
            let taken = Vec::from_iter(items.into_iter().filter(Result::is_ok));
            let export = Vec::from_iter(taken.iter().flatten().map(String::as_str)).join("\n");
            assert_eq!(read(&mut export.as_bytes()), taken);
        }
    }
}

/// A reader that returns at most `size` bytes at a time.
struct Pipe<'a> {
    rest: &'a [u8],
    size: usize,
}

impl Read for Pipe<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.rest).take(self.size as u64).read(buffer)
    }
}
