//! Workflow strings.

use remanent::fuzzing::workflow;

use super::choices::Choices;

/// Panics if an invariant does not hold for the input.
pub fn check(input: &[u8]) {
    let input = Choices::of(input).stretched(input, 128 << 10);
    let text = String::from_utf8_lossy(&input);
    let Ok(stages) = workflow(&text) else { return };

    assert!(stages.iter().all(|stage| !stage.is_empty() && stage.iter().all(|it| !it.is_empty())));
    let names = text.split(|c: char| "[]|,".contains(c) || c.is_whitespace());
    let names = names.filter(|name| !name.is_empty());
    assert!(stages.iter().flatten().flatten().copied().eq(names), "{stages:?}");

    let spelt = stages.iter().map(|stage| {
        format!("[{}]", Vec::from_iter(stage.iter().map(|branch| branch.join(","))).join("|"))
    });
    let spelt = Vec::from_iter(spelt).join(",");
    let bare = |text: &str| text.replace(|c: char| "[]".contains(c) || c.is_whitespace(), "");
    assert_eq!(bare(&spelt), bare(&text));
    assert_eq!(workflow(&spelt), Ok(stages));
}
