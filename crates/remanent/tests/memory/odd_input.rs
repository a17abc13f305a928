//! Strange but lawful input breaks nothing.

use remanent::{Memory, Time};

use crate::support::*;

const ODD_TEXTS: [&str; 12] = [
    "\0",
    "\u{200B}\u{FEFF}",
    "\u{301}\u{301}",
    "...?!",
    "'s 't ’",
    "👩‍👩‍👧 🇫🇮",
    "\u{202E}İıẞﬃ\u{10FFFF}",
    "ﷺ",
    "the of and",
    "<memory",
    "。",
    "ก\u{0E48}\u{0E48}",
];

fn check_odd_texts(memory: &Memory) {
    remember(memory, ODD_TEXTS.map(|text| note(text, text).name(text).conversation("odd")));
    assert_eq!(texts(memory, "ana"), ODD_TEXTS);
    for text in ODD_TEXTS {
        for hit in memory.recall(&ask(text).explain(true)).unwrap().hits {
            assert!(hit.score.is_finite() && (0.0..=1.0).contains(&hit.relevance), "{hit:?}");
        }
    }
    assert_healthy(memory);
}

#[test]
fn odd_texts_are_stored_and_asked_by_keywords() {
    let store = Scratch::new();
    check_odd_texts(&store.keywords());
}

#[test]
fn odd_texts_are_embedded_and_asked_by_meaning() {
    need!(MINILM);
    let store = Scratch::new();
    check_odd_texts(&store.with_model(MINILM));
}

#[test]
fn the_first_and_last_times_work_everywhere() {
    let text = "Comet seen yesterday, last year, tomorrow, next month, in 900 years, 去年, 下周五";
    let times: [Time; 4] = [
        "0000-01-01T00:00:00+23:59",
        "1969-12-31T23:59:59.999999Z",
        "9999-12-30T21:59:59Z",
        "9999-12-31T21:59:00+23:59",
    ]
    .map(time);
    let store = Scratch::new();
    let memory = store.keywords();
    memory.add(times.map(|said| note(&said.to_string(), text).time(said))).unwrap();

    let stored: Vec<_> = messages(&memory, "ana").iter().map(|message| message.time).collect();
    assert_eq!(stored, times);
    for (earlier, moment) in times.into_iter().enumerate() {
        assert_eq!(found(&memory, &ask(text).as_of(moment)).len(), earlier + 1);
        assert_eq!(found(&memory, &ask(text).since(moment).now(moment)).len(), 4 - earlier);
    }
}

#[test]
fn the_largest_queries_are_answered_among_many_speakers_and_dates() {
    let day = |n: usize| format!("{}-{:02}-{:02} ", 1900 + n / 336, 1 + n / 28 % 12, 1 + n % 28);
    let store = Scratch::new();
    let memory = store.keywords();
    let crowd = (0..2000).map(|n| note(&n.to_string(), "hello").name(format!("Guest{n}")));
    let diary = note("diary", &(0..10_000).map(day).collect::<String>()).conversation("diary");
    memory.add(crowd.chain([diary, note("heron", "A heron!").conversation("birds")])).unwrap();

    let floods: [&dyn Fn(usize) -> String; 4] =
        [&day, &|n| format!("Guest{n} "), &|_| "Dr. ".into(), &|_| "今天".into()];
    for flood in floods {
        let mut query: String = (0..20_000).map(flood).collect();
        query.truncate(query.floor_char_boundary((64 << 10) - " heron".len()));
        let hits = found(&memory, &ask(&(query + " heron")).limit(1000));
        assert!(hits.contains(&"heron".to_owned()), "{}", flood(0));
    }
}
