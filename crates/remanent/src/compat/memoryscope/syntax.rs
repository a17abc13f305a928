//! Reads a workflow string.

/// Stages, which run in turn; a stage's branches, which run in parallel; and a branch's steps.
pub(crate) type Stages<T> = Vec<Vec<Vec<T>>>;

/// Commas sequence, `[a|b,c]` branches, and brackets do not nest.
pub(crate) fn parse(workflow: &str) -> Result<Stages<&str>, String> {
    let (mut stages, mut rest) = (Vec::new(), workflow.trim());
    loop {
        let after = if let Some(inside) = rest.strip_prefix('[') {
            let (inside, after) = inside.split_once(']').ok_or("a `[` is not closed")?;
            let branch = |branch| str::split(branch, ',').map(name).collect();
            stages.push(inside.split('|').map(branch).collect::<Result<_, _>>()?);
            after.trim_start()
        } else {
            let (step, after) = rest.split_at(rest.find(',').unwrap_or(rest.len()));
            stages.push(vec![vec![name(step)?]]);
            after
        };
        match after.strip_prefix(',') {
            Some(next) => rest = next.trim_start(),
            None if after.is_empty() => return Ok(stages),
            None => return Err("a `]` must be followed by a comma".into()),
        }
    }
}

fn name(step: &str) -> Result<&str, String> {
    let step = step.trim();
    match step.chars().find(|c| "[]|".contains(*c) || c.is_whitespace()) {
        _ if step.is_empty() => Err("a worker's name is missing".into()),
        None => Ok(step),
        Some('[') => Err("a `[` must start a stage, and brackets do not nest".into()),
        Some('|') => Err("a `|` must be inside brackets".into()),
        Some(']') => Err("a `]` closes nothing".into()),
        Some(_) => Err(format!("`{step}` needs a comma between its names")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stages_hold_branches_of_steps() {
        let stages = parse(" a, [b | c,d] ,e").unwrap();
        assert_eq!(stages, [vec![vec!["a"]], vec![vec!["b"], vec!["c", "d"]], vec![vec!["e"]]]);
    }

    #[test]
    fn each_fault_is_named() {
        for (workflow, fault) in [
            ("", "missing"),
            ("a,", "missing"),
            ("[a|]", "missing"),
            ("[a|b", "not closed"),
            ("[a,[b|c]]", "do not nest"),
            ("a|b", "inside brackets"),
            ("a]", "closes nothing"),
            ("[a]b", "followed by a comma"),
            ("a b", "needs a comma"),
        ] {
            assert!(parse(workflow).unwrap_err().contains(fault), "{workflow}");
        }
    }
}
