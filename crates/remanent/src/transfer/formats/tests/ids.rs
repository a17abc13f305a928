use super::*;

#[test]
fn derived_ids_never_change() {
    let outcome = import(
        "{'text':'a','name':'Ana','agent':'t','time':1709285400,'parts':[{'x':1.5,'a':[true,null]}]}
         [{'role':'system','content':'s'},{'content':'a'}]",
    );
    assert_eq!(
        outcome.column("id"),
        "m-d2dee85bc7a64d94562d32e0 m-686fce076c76f2960d0fdd8e m-c65fb0b99bfe9f803ad1fcd1"
    );
    assert_eq!(outcome.messages[1].conversation.as_deref(), Some("chat-44ecf4f36a58b9870c55574e"));
}

#[test]
fn a_repeat_is_kept_and_a_grown_file_adds_only_its_new_lines() {
    let short = import("{'text':'ok'}\n{'text':'ok'}");
    let first = short.messages[0].id.as_ref().unwrap();
    assert_eq!(short.column("id"), format!("{first} {first}-2"));
    let grown = import("{'text':'new'}\n{'content':'ok','role':'USER'}\n\n{'text':'ok'}");
    assert_eq!(grown.messages[1..], short.messages);
}

#[test]
fn given_ids_come_out_in_order_so_that_the_later_wins() {
    let outcome = import("{'id':'m','text':'a'}\n{'id':'m','text':'b'}");
    outcome.expect("a b", &[]);
    assert_eq!(outcome.column("id"), "m m");
}

fn chat(turns: &[&str]) -> String {
    let roles = ["user", "assistant"].iter().cycle();
    let turns =
        roles.zip(turns).map(|(role, text)| format!(",{{'role':'{role}','content':'{text}'}}"));
    format!("[{{'role':'system','content':'Be brief.'}}{}]", turns.collect::<String>())
}

#[test]
fn a_longer_copy_of_a_chat_continues_it() {
    let short = import(&chat(&["Tides?"]));
    let long = import(&format!("{{'messages':{}}}", chat(&["Tides?", "At six.", "Thanks"])));
    assert_eq!(long.messages[..2], short.messages);
    assert_eq!(long.messages[3].conversation, short.messages[0].conversation);
}

#[test]
fn chats_that_open_alike_stay_apart() {
    let conversation = |turns| import(&chat(turns)).messages[0].conversation.clone();
    assert_ne!(conversation(&["Tides?"]), conversation(&["Trains?"]));
    assert_ne!(
        conversation(&["Hi!", "Hello.", "Tides?"]),
        conversation(&["Hi!", "Hello.", "Trains?"])
    );

    let (one, other) = (chat(&["Tides?", "At six."]), chat(&["Tides?", "At ten."]));
    for text in [format!("{one}\n{other}"), format!("[{one},{other}]")] {
        let messages = import(&text).messages;
        assert_eq!(messages[0].conversation, messages[2].conversation);
        assert_ne!(messages[0].conversation, messages[3].conversation);
    }
}
