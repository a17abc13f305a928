//! The fitted weights. `benchmarks/recall/fit/main.py` writes this file.

#![allow(clippy::approx_constant)]

/// Each signal's weight in dialogues, among long replies and in notes, and its addition for words only.
pub(super) const RANKING: [(&str, [f32; 4]); 31] = [
    ("words", [0.35, 0.44, 0.00, 0.07]),
    ("words_stand_out", [0.00, 0.27, 0.00, 0.06]),
    ("words_asked", [0.92, 0.00, 0.56, 0.24]),
    ("words_introduced", [0.00, 0.77, 0.92, 0.08]),
    ("words_before", [0.86, 0.00, 0.14, 0.19]),
    ("words_around", [0.34, 0.10, 0.00, 0.02]),
    ("words_in_conversation", [0.39, 0.17, 0.33, 0.17]),
    ("lead", [0.31, 0.02, 0.80, 0.45]),
    ("meaning", [0.44, 0.73, 1.12, 0.00]),
    ("meaning_of_opening", [0.31, 0.37, 0.31, 0.00]),
    ("meaning_of_reply", [0.09, 0.29, 0.17, 0.00]),
    ("meaning_of_speaker", [0.20, 0.00, 0.00, 0.00]),
    ("answers_by_meaning", [0.27, 0.15, 0.20, 0.00]),
    ("answers_by_words", [0.26, 0.00, 0.11, 0.24]),
    ("words_of_reply", [0.03, 0.06, 0.04, 0.16]),
    ("speaker", [0.62, 0.57, 0.57, 0.02]),
    ("said_in_period", [2.31, 1.20, 1.20, 0.00]),
    ("tells_of_period", [0.85, 0.80, 0.80, 0.00]),
    ("gives_date", [0.94, 0.30, 0.51, 0.07]),
    ("gives_name", [0.93, 0.86, 0.86, 0.00]),
    ("gives_number", [0.76, 0.42, 0.24, 0.00]),
    ("gives_preference", [0.23, 1.05, 0.32, 0.00]),
    ("lasting", [0.05, 0.51, 0.00, 0.00]),
    ("specific", [0.31, 0.03, 0.00, 0.00]),
    ("fresh", [0.68, 0.02, 0.26, 0.05]),
    ("about_self", [0.46, 0.00, 0.00, 0.00]),
    ("to_listener", [-0.05, 0.00, -0.89, -0.23]),
    ("length", [0.23, -0.74, 0.32, 0.11]),
    ("question", [-0.81, 0.00, -0.16, -0.14]),
    ("assistant", [-2.24, -1.47, -1.82, -0.22]),
    ("assistant_asked", [2.08, 2.34, 2.08, 0.01]),
];

pub(super) const RERANKER: f32 = 0.35;

pub(super) const RELEVANCE_BY_MEANING: [f32; 7] = [7.96, 1.12, 2.14, 4.76, 1.87, -1.00, -6.25];
pub(super) const RELEVANCE_BY_WORDS: [f32; 7] = [0.00, 4.25, 3.30, 4.54, 2.91, -0.20, -4.52];
