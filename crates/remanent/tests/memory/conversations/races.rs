//! Rival writers, each with a handle of its own.

use std::sync::Barrier;
use std::thread;

use remanent::{Conversation, ConversationQuery, ErrorKind, Memory, Scope, WorkflowState};

use super::{create, say, turns};
use crate::support::Scratch;

const RIVALS: usize = 4;

fn race<T: Send>(scratch: &Scratch, run: impl Fn(&Memory, usize) -> T + Sync) -> Vec<T> {
    let (start, run) = (&Barrier::new(RIVALS), &run);
    thread::scope(|scope| {
        let rival = |n| {
            let memory = scratch.keywords();
            scope.spawn(move || {
                start.wait();
                run(&memory, n)
            })
        };
        let threads: Vec<_> = (0..RIVALS).map(rival).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn one_creation_of_an_id_wins() {
    let scratch = Scratch::new();
    let wins = race(&scratch, |memory, n| {
        let attempt = |id: usize| {
            let created =
                memory.create_conversation(Conversation::new(id.to_string(), n.to_string()));
            created.inspect_err(|error| assert_eq!(error.kind(), ErrorKind::AlreadyExists)).ok()
        };
        (0..10).filter_map(attempt).count() as u64
    });
    let memory = scratch.keywords();
    let owned =
        |n: usize| memory.count_conversations(&ConversationQuery::new().user(n.to_string()));
    assert_eq!(wins.iter().sum::<u64>(), 10);
    assert_eq!((0..RIVALS).map(|n| owned(n).unwrap()).collect::<Vec<_>>(), wins);
}

#[test]
fn no_update_is_lost() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    create(&memory, "c1", "ana");
    memory.set_workflow_state(&WorkflowState::new("r1", "tally", "running")).unwrap();
    let scopes = [Scope::User("ana"), Scope::Conversation("c1")];
    race(&scratch, |memory, n| {
        for round in 0..5 {
            memory.update_conversation("c1", |it| it.title.push('x')).unwrap();
            let key = format!("{n} {round}");
            memory
                .update_workflow_state("r1", |it| _ = it.data.insert(key.clone(), 1.into()))
                .unwrap();
            for scope in scopes {
                let lengthen = || {
                    let old = memory.working_memory(scope)?;
                    let new = old.clone().unwrap_or_default() + "x";
                    memory.set_working_memory_if(scope, Some(&new), old.as_deref())
                };
                while let Err(error) = lengthen() {
                    assert_eq!(error.kind(), ErrorKind::ConditionFailed);
                }
            }
        }
    });
    assert_eq!(memory.conversation("c1").unwrap().unwrap().title.len(), 20);
    assert_eq!(memory.count_conversations(&ConversationQuery::new()).unwrap(), 1);
    assert_eq!(memory.workflow_state("r1").unwrap().unwrap().data.len(), 20);
    assert_eq!(scopes.map(|scope| memory.working_memory(scope).unwrap().unwrap().len()), [20, 20]);
}

#[test]
fn no_append_outlives_the_deletion_that_it_races() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    for _ in 0..5 {
        create(&memory, "c1", "0");
        race(&scratch, |memory, n| {
            let append =
                |id| memory.append("c1", [say(&n.to_string(), &format!("{n} {id}"), "Hi")]);
            if n == 0 {
                append(0).unwrap();
                return memory.delete_conversation("c1").unwrap();
            }
            assert_eq!((0..).find_map(|id| append(id).err()).unwrap().kind(), ErrorKind::NotFound);
        });
        assert!((0..RIVALS).all(|n| turns(&memory, &n.to_string(), "c1").is_empty()));
    }
}
