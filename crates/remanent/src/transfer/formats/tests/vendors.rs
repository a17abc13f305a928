use serde_json::json;

use super::*;
use crate::model::Limits;

pub const CHATGPT: &str = "[{'id':'c1','title':'Bees','create_time':1709285000,'current_node':'n6','mapping':{
 'root':{'parent':null,'children':['n0'],'message':null},
 'n0':{'parent':'root','message':{'author':{'role':'system'},'content':{'content_type':'text','parts':['']}}},
 'n1':{'parent':'n0','message':{'author':{'role':'system'},'content':{'parts':['hidden']},
       'metadata':{'is_visually_hidden_from_conversation':true}}},
 'n2':{'parent':'n1','message':{'author':{'role':'user'},'create_time':null,
       'content':{'content_type':'multimodal_text','parts':[{'asset_pointer':'f'},'look']}}},
 'redo':{'parent':'n2','message':{'author':{'role':'assistant'},'create_time':1709289000,'content':{'parts':['other']}}},
 'n6':{'parent':'n5','message':{'author':{'role':'user'},'create_time':1709285460,
       'content':{'parts':[{'content_type':'audio_transcription','text':'spoken'}]}}},
 'n4':{'parent':'n2','message':{'author':{'role':'assistant'},'create_time':1709285400.5,
       'content':{'content_type':'code','text':'1+1'}}},
 'n5':{'parent':'n4','message':{'author':{'role':'tool','name':'python'},'create_time':1709285300,
       'content':{'content_type':'execution_output','text':'2'}}}}}]";

pub const CLAUDE: &str = "[{'uuid':'c1','name':'Tides','chat_messages':[
 {'uuid':'m1','sender':'human','text':'read','content':[],'created_at':'2024-03-01T09:30:00Z',
  'parent_message_uuid':'00000000-0000-4000-8000-000000000000',
  'attachments':[{'file_name':'a.txt','extracted_content':'tables'}]},
 {'uuid':'m2','sender':'assistant','text':'draft','created_at':'2024-03-01T09:31:00Z','parent_message_uuid':'m1'},
 {'uuid':'m3','sender':'assistant','text':'unsupported block','created_at':'2024-03-01T09:32:00Z',
  'parent_message_uuid':'m1','content':[{'type':'tool_use','name':'tides'},{'type':'text','text':'six'}]}]}]";

#[test]
fn chatgpt_follows_the_current_branch_in_order() {
    let outcome = import(CHATGPT);
    outcome.expect("look 1+1 2 spoken", &[]);
    assert_eq!(outcome.column("id"), "n2 n4 n5 n6");
    assert_eq!(outcome.column("conversation"), "c1 c1 c1 c1");
    assert_eq!(outcome.column("role"), "user assistant tool user");
    assert_eq!(outcome.column("name"), "- - python -");
    assert_eq!(
        outcome.column("time").replace("2024-03-01T", ""),
        "09:30:00.5Z 09:30:00.5Z 09:30:00.5Z 09:31:00Z"
    );
    let parts = json!([{"asset_pointer": "f"}, {"type": "text", "text": "look"}]);
    assert_eq!(json!(outcome.messages[0].parts), parts);
    assert_eq!(outcome.messages[0].metadata["title"], "Bees");
}

#[test]
fn chatgpt_without_a_current_node_takes_the_newest_branch() {
    for current in ["null", "'gone'"] {
        let export = CHATGPT.replace("'current_node':'n6'", &format!("'current_node':{current}"));
        import(&export).expect("look other", &[]);
        import(&export.replace("1709289000", "null")).expect("look 1+1 2 spoken", &[]);
    }
}

#[test]
fn chatgpt_survives_a_cycle() {
    let export = CHATGPT.replace("'parent':null", "'parent':'n6'");
    import(&export).expect("look 1+1 2 spoken", &[]);
    assert!(!import(&export.replace("'current_node':'n6',", "")).messages.is_empty());
}

#[test]
fn a_bad_turn_is_named_by_its_conversation() {
    import(&CHATGPT.replace("'tool'", "'robot'"))
        .expect("look 1+1 spoken", &[r#"line 1 (item 1, conversation "c1", message "n5"): "#]);
}

#[test]
fn an_export_needs_a_user() {
    import_with(CHATGPT.replace('\'', "\"").as_bytes(), &ReadOptions::default())
        .expect("", &["line 1: `user` is missing from 4 messages: "]);
}

#[test]
fn claude_keeps_blocks_and_attachments_of_one_branch() {
    let outcome = import(CLAUDE);
    outcome.expect("read a.txt\n\ntables six", &[]);
    assert_eq!(outcome.column("role"), "user tool assistant");
    assert_eq!(outcome.messages[0].parts, None);
    assert_eq!(outcome.messages[2].parts.as_ref().unwrap()[0]["name"], "tides");
    assert_eq!(outcome.messages[2].metadata["title"], "Tides");

    let chosen = CLAUDE.replace("'name':'Tides'", "'current_leaf_message_uuid':'m2'");
    assert_eq!(import(&chosen).column("id"), "m1 m1-attachment-1 m2");
    let flat = CLAUDE.replace("parent_message_uuid", "other");
    assert_eq!(import(&flat).column("id"), "m1 m1-attachment-1 m2 m3");
}

#[test]
fn an_attachment_too_long_for_one_message_becomes_several() {
    let options =
        ReadOptions { limits: Limits { text_bytes: 10, ..Limits::default() }, ..as_ana() };
    let outcome = import_with(CLAUDE.replace('\'', "\"").as_bytes(), &options);
    outcome.expect("read a.txt\n\n tables six", &[]);
    assert_eq!(outcome.column("id"), "m1 m1-attachment-1 m1-attachment-2 m3");
}

#[test]
fn what_a_product_put_in_the_users_turn_is_not_their_speech() {
    let injected = import(
        "{'chat_messages':[{'sender':'human','text':'Memories: I keep bees.',
        'content':[{'type':'injected_prompt_block','text':'Memories: I keep bees.'}]}]}",
    );
    injected.expect("", &[]);
    assert_eq!(injected.messages.len(), 1);

    let quoted = import(
        "{'mapping':{'a':{'message':{'author':{'role':'user'},
        'content':{'content_type':'tether_quote','title':'cv.pdf','text':'I am a nurse.'}}}}}",
    );
    quoted.expect("I am a nurse.", &[]);
    assert_eq!(quoted.column("role"), "tool");
}

#[test]
fn a_message_with_an_exports_key_is_still_a_message() {
    for text in ["text", "content", "message", "Body"] {
        import(&format!("{{'{text}':'a','mapping':{{}}}}\n{{'{text}':'b','chat_messages':[]}}"))
            .expect("a b", &[]);
    }
    import("{'parts':[{'type':'text','text':'a'}],'mapping':{}}").expect("a", &[]);
}
