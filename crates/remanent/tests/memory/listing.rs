//! Order and paging.

use remanent::{Forget, MessageQuery};

use crate::support::*;

#[test]
fn equal_times_keep_the_order_written_at_any_page_size() {
    let store = Scratch::new();
    let steps: Vec<_> = (1..=15).map(|n| format!("step {n}")).collect();
    let step = |text: &String| note(text, text).conversation("c").time(time("2024-06-01T10:00Z"));
    store.keywords().add(steps[..12].iter().map(step)).unwrap();
    let memory = store.keywords();
    for text in &steps[12..] {
        memory.add([step(text)]).unwrap();
    }

    for limit in [1, 4, 5, 14, 15, 16] {
        let all = MessageQuery::new("ana").limit(limit);
        for listing in [all.clone().conversation("c"), all] {
            assert_eq!(memory.messages(&listing).unwrap().next.is_some(), limit < 15);
            let backwards = listed(&memory, listing.clone().newest_first(true));
            assert!(backwards.iter().rev().map(|m| &m.text).eq(&steps), "{limit} a page");
            let texts: Vec<_> = listed(&memory, listing).into_iter().map(|m| m.text).collect();
            assert_eq!(texts, steps, "{limit} a page");
        }
    }
}

#[test]
fn the_instant_decides_the_order_not_the_arrival_or_the_clock_face() {
    let store = Scratch::new();
    let memory = store.keywords();
    let times = ["2024-06-01T08:00-05:00", "1961-04-12T06:07Z", "2024-06-01T20:00+09:00"];
    memory.add(times.map(|said| note(said, said).time(time(said)))).unwrap();
    assert_eq!(texts(&memory, "ana"), [times[1], times[2], times[0]]);
}

#[test]
fn a_conversation_is_matched_exactly() {
    let store = Scratch::new();
    let memory = store.keywords();
    let names = ["trip", "trip2", "Trip", "trip "];
    memory.add(names.map(|name| note("1", name).conversation(name))).unwrap();
    for name in names {
        let items = listed(&memory, MessageQuery::new("ana").conversation(name));
        assert_eq!(items.iter().map(|message| &message.text).collect::<Vec<_>>(), [name]);
    }
}

#[test]
fn a_cursor_outlives_the_message_that_it_points_at() {
    let store = Scratch::new();
    let memory = store.keywords();
    memory.add(["a", "b", "c"].map(|id| note(id, id))).unwrap();
    let next = memory.messages(&MessageQuery::new("ana").limit(2)).unwrap().next.unwrap();
    memory.forget("ana", Forget::Message { conversation: "default", id: "b" }).unwrap();

    let rest = listed(&memory, MessageQuery::new("ana").cursor(next));
    assert_eq!(rest.iter().map(|message| &message.id).collect::<Vec<_>>(), ["c"]);
    for cursor in ["", "b", "é".repeat(16).as_str()] {
        assert_refused(memory.messages(&MessageQuery::new("ana").cursor(cursor)), "`cursor`");
    }
}
