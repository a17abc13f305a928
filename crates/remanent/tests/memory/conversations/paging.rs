//! Paging through conversations and runs while they change.

use remanent::{
    Conversation, ConversationOrder, ConversationQuery, Scope, WorkflowQuery, WorkflowState,
};

use crate::support::*;

#[test]
fn every_conversation_that_stays_is_listed_once_and_in_its_first_order() {
    let orders =
        [ConversationOrder::UpdatedAt, ConversationOrder::CreatedAt, ConversationOrder::Title];
    for (order, seed) in orders.into_iter().flat_map(|order| (0..4).map(move |seed| (order, seed)))
    {
        let (store, mut random) = (Scratch::new(), fastrand::Rng::with_seed(seed));
        let memory = store.keywords();
        let create = |id: String, title: u8| {
            let resource = if title == 0 { "other" } else { "guide" };
            let new = Conversation::new(id, "ana").resource(resource).title(format!("é {title}"));
            memory.create_conversation(new).unwrap();
        };
        (0..20).for_each(|n| create(format!("old {n}"), random.u8(..4)));
        let mut query = ConversationQuery::new().user("ana").order(order).ascending(seed % 2 == 0);
        query.resource = (seed >= 2).then(|| "guide".into());
        let ids = |items: Vec<Conversation>| items.into_iter().map(|it| it.id).collect::<Vec<_>>();
        let mut expected = ids(memory.conversations(&query).unwrap()).split_off(1);

        let (mut listed, mut deleted) = (Vec::new(), Vec::new());
        query = query.offset(1).limit(3);
        loop {
            let page = memory.conversation_page(&query).unwrap();
            listed.extend(ids(page.items));
            let Some(next) = page.next else { break };
            create(format!("new {}", listed.len()), random.u8(..4));
            for change in 0..5 {
                let id = format!("old {}", random.u8(..20));
                match change {
                    _ if deleted.contains(&id) => {}
                    0 => memory.delete_conversation(&id).map(|()| deleted.push(id)).unwrap(),
                    1 => memory.set_working_memory(Scope::Conversation(&id), Some(&next)).unwrap(),
                    _ => drop(memory.update_conversation(&id, |_| ()).unwrap()),
                }
            }
            query = query.cursor(next);
        }
        expected.retain(|id| !deleted.contains(id));
        listed.retain(|id| id.starts_with("old") && !deleted.contains(id));
        assert_eq!(listed, expected, "{order:?}, seed {seed}");
    }
}

#[test]
fn runs_that_are_finished_page_by_page_are_all_reached() {
    let store = Scratch::new();
    let memory = store.keywords();
    for n in 0..10 {
        let mut run = WorkflowState::new(n.to_string(), "w", "suspended");
        run.created_at = time(&format!("2024-01-0{}", 1 + n / 4));
        memory.set_workflow_state(&run).unwrap();
    }
    let suspended = WorkflowQuery::new().workflow("w").status("suspended");
    let mut query = Some(suspended.clone().limit(3));
    while let Some(own) = query {
        let page = memory.workflow_state_page(&own).unwrap();
        for run in page.items {
            memory.update_workflow_state(&run.id, |it| it.status = "done".into()).unwrap();
        }
        query = page.next.map(|next| own.cursor(next));
    }
    assert_eq!(memory.workflow_states(&suspended).unwrap(), []);
}

#[test]
fn a_cursor_of_another_list_or_order_is_refused() {
    let store = Scratch::new();
    let memory = store.keywords();
    for id in ["a", "b"] {
        memory.create_conversation(Conversation::new(id, "ana")).unwrap();
    }
    let next = memory.conversation_page(&ConversationQuery::new().limit(1)).unwrap().next.unwrap();
    for cursor in [&next, "at1", "é", "0", ""] {
        let query = ConversationQuery::new().ascending(true).cursor(cursor);
        assert_refused(memory.conversation_page(&query), "`cursor`");
        assert_refused(
            memory.workflow_state_page(&WorkflowQuery::new().cursor(cursor)),
            "`cursor`",
        );
    }
}
