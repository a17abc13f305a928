//! Seeded texts made of the pieces that are most likely to trip a splitter.

use fastrand::Rng;

const PIECES: [&str; 36] = [
    " ",
    " ",
    "  ",
    "\n",
    "\r\n",
    "\t",
    "\u{A0}",
    ".",
    ". ",
    "?!",
    "…",
    "。",
    "，",
    "\"",
    "”",
    "(",
    ")",
    "'",
    "’t",
    "Dr",
    "p.m",
    "1",
    "A",
    "word",
    "Straße",
    "İ",
    "\u{301}",
    "\u{AD}",
    "\u{200D}",
    "ﷺ",
    "漢字",
    "ｶﾞ",
    "น้ำ",
    "🙂",
    "\0",
    "™",
];

pub fn random_texts() -> impl Iterator<Item = String> {
    (0..3000).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let mut text = String::new();
        for _ in 0..rng.usize(..60) {
            match rng.u8(..10) {
                0 => text.push(rng.char(..'\u{20000}')),
                _ => text.push_str(PIECES[rng.usize(..PIECES.len())]),
            }
        }
        text
    })
}

/// Long repeats of each piece, on which a quadratic algorithm would not finish.
pub fn long_repeats() -> impl Iterator<Item = String> {
    let units = PIECES.into_iter().chain(["Dr. ", "a.", "a'", "1. "]);
    units.map(|unit| unit.repeat(100_000 / unit.len()))
}
