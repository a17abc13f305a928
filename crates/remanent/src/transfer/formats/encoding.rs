//! Turns text as Windows and others save it into UTF-8 with `\n` line endings.

use std::io::{self, ErrorKind, Read};

/// Never valid in UTF-8. It stands for what cannot be decoded, so that the record is refused.
const INVALID: u8 = 0xFF;

/// Up to `count` bytes, however few each read gives.
pub(super) fn first_bytes(input: &mut dyn Read, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Text that arrives a piece at a time.
pub(super) trait Source {
    /// Appends the next piece, which may be empty, and says whether more may follow.
    fn append_to(&mut self, text: &mut Vec<u8>) -> io::Result<bool>;
}

#[derive(Clone, Copy)]
struct Encoding {
    /// Bytes in a code unit: 1 for UTF-8, 2 for UTF-16, 4 for UTF-32.
    width: usize,
    big_endian: bool,
}

impl Encoding {
    /// Goes by the byte-order mark or, without one, by the zero bytes beside ASCII characters.
    fn detect(start: &[u8]) -> Self {
        let zeros = |from| start.iter().skip(from).step_by(2).filter(|&&byte| byte == 0).count();
        let (width, big_endian) = match start {
            [0xFF, 0xFE, 0, 0, ..] | [1..=127, 0, 0, 0, ..] => (4, false),
            [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 1..=127, ..] => (4, true),
            [0xFF, 0xFE, ..] | [b'{' | b'[', 0, ..] => (2, false),
            [0xFE, 0xFF, ..] | [0, b'{' | b'[', ..] => (2, true),
            _ if zeros(0).abs_diff(zeros(1)) > start.len() / 8 => (2, zeros(0) > zeros(1)),
            _ => (1, false),
        };
        Self { width, big_endian }
    }

    fn unit(self, bytes: &[u8]) -> u32 {
        let push = |unit: u32, byte: &u8| unit << 8 | u32::from(*byte);
        if self.big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
    }

    /// Decodes the whole characters in `raw`, and says how many bytes they took.
    fn decode(self, raw: &[u8], mut emit: impl FnMut(u8)) -> usize {
        if self.width == 1 {
            raw.iter().copied().for_each(emit);
            return raw.len();
        }
        let mut units = raw.chunks_exact(self.width).map(|bytes| self.unit(bytes)).peekable();
        let mut used = 0;
        while let Some(mut code) = units.next() {
            if (0xD800..0xDC00).contains(&code) {
                if units.peek().is_none() {
                    break;
                }
                if let Some(low) = units.next_if(|unit| (0xDC00..0xE000).contains(unit)) {
                    code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
                    used += self.width;
                }
            }
            used += self.width;
            match char::from_u32(code) {
                Some(c) => c.encode_utf8(&mut [0; 4]).bytes().for_each(&mut emit),
                None => emit(INVALID),
            }
        }
        used
    }
}

pub(super) struct Decoder<R> {
    input: R,
    encoding: Encoding,
    /// Its first `filled` bytes are read but not yet decoded.
    raw: Vec<u8>,
    filled: usize,
    after_cr: bool,
}

impl<R: Read> Decoder<R> {
    pub(super) fn new(mut input: R) -> io::Result<Self> {
        let start = first_bytes(&mut input, 64)?;
        let (encoding, filled, mut raw) =
            (Encoding::detect(&start), start.len(), vec![0; 64 << 10]);
        raw[..filled].copy_from_slice(&start);
        Ok(Self { input, encoding, raw, filled, after_cr: false })
    }
}

impl<R: Read> Source for Decoder<R> {
    fn append_to(&mut self, text: &mut Vec<u8>) -> io::Result<bool> {
        // JSON allows no raw CR in a string, so this cannot change a message.
        let used = self.encoding.decode(&self.raw[..self.filled], |byte| {
            match byte {
                b'\n' if self.after_cr => {}
                b'\r' => text.push(b'\n'),
                _ => text.push(byte),
            }
            self.after_cr = byte == b'\r';
        });
        self.raw.copy_within(used..self.filled, 0);
        self.filled -= used;
        if used > 0 {
            return Ok(true);
        }
        match self.input.read(&mut self.raw[self.filled..]) {
            Ok(0) => {
                // Half a character is a fault, unless it is a newline added as a single byte.
                if !self.raw[..self.filled].trim_ascii().is_empty() {
                    text.push(INVALID);
                }
                return Ok(false);
            }
            Ok(size) => self.filled += size,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(true)
    }
}
