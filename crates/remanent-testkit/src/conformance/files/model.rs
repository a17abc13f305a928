//! Seeded random operations, given to both the files and a plain map.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use remanent_store::files::{Content, Expect, FileError, FilePath, FileStore};

use super::watching::follow_until;
use super::{Open, at};

/// Each file's content and version, by the names in its path.
type Model = BTreeMap<Vec<&'static str>, (Vec<u8>, u64)>;

/// Every answer is the model's, from whichever of two handles it is asked, and a watcher reports
/// every change.
pub fn files_agree_with_a_model(open: Open) {
    let (handles, mut random) = ([open(), open()], Rng::with_seed(2025));
    let (mut model, mut latest) = (Model::new(), 0);
    let (mut watch, mut mirror) = (open().watch(&at("a"), None).unwrap(), BTreeMap::new());
    for step in 0..1500 {
        let (files, names) = (&*handles[random.usize(..2)], any_names(&mut random));
        match random.u8(..100) {
            0..20 => write(files, &mut model, names, &mut random),
            20..35 => {
                let more = any_content(&mut random);
                let appended = files.append(&path(&names), &more).unwrap();
                let (content, version) = model.entry(names).or_default();
                assert_eq!(appended.offset, content.len() as u64, "step {step}");
                content.extend(more);
                *version = appended.version;
            }
            35..39 => {
                let before = model.len();
                model.retain(|file, _| !file.starts_with(&names));
                assert_eq!(files.delete(&path(&names)).unwrap(), (before - model.len()) as u64);
            }
            39..50 => rename(files, &mut model, &names, &any_names(&mut random), random.bool()),
            _ => compare(files, &model, &names, &mut random),
        }

        let newer = model.values().map(|&(_, version)| version).filter(|&it| it > latest);
        latest = newer.max().unwrap_or(latest);
        if step % 100 == 99 {
            assert!(files.append(&at("b"), b"").is_ok_and(|appended| {
                model.entry(vec!["b"]).or_default().1 = appended.version;
                appended.version > latest
            }));
            follow_until(&mut *watch, &mut mirror, &versions(&model, &["a"]));
        }
    }
}

fn write(files: &dyn FileStore, model: &mut Model, names: Vec<&'static str>, random: &mut Rng) {
    let present = model.get(&names).map(|&(_, version)| version);
    let (expect, holds) = match random.u8(..6) {
        0 => (Expect::Absent, present.is_none()),
        1 => (Expect::Version(present.unwrap_or(0)), present.is_some()),
        2 => (Expect::Version(present.unwrap_or(0) + 1), false),
        _ => (Expect::Anything, true),
    };
    let content = any_content(random);
    match files.write(&path(&names), &content, expect) {
        Ok(version) if holds && Some(version) > present => {
            _ = model.insert(names, (content, version))
        }
        Err(FileError::ConditionFailed { found }) if !holds => assert_eq!(found, present),
        other => panic!("{expect:?} at {present:?}: {other:?}"),
    }
}

fn rename(
    files: &dyn FileStore,
    model: &mut Model,
    from: &[&'static str],
    to: &[&'static str],
    replace: bool,
) {
    let sources = model.keys().filter(|file| file.starts_with(from));
    let moves: Vec<_> = sources.map(|it| (it.clone(), [to, &it[from.len()..]].concat())).collect();
    let overlap = from.starts_with(to) || to.starts_with(from);
    let blocked = !replace && moves.iter().any(|(_, target)| model.contains_key(target));
    match files.rename(&path(from), &path(to), replace) {
        Err(FileError::Overlap) if overlap => {}
        Err(FileError::NotFound) if !overlap && moves.is_empty() => {}
        Err(FileError::ConditionFailed { found: Some(_) }) if !overlap && blocked => {}
        Ok(count) if !overlap && !blocked && count > 0 && count == moves.len() as u64 => {
            let versions = files.versions(&path(to)).unwrap();
            for (source, target) in moves {
                let ((content, old), new) =
                    (model.remove(&source).unwrap(), versions[&path(&target)]);
                assert!(new > old);
                model.insert(target, (content, new));
            }
        }
        other => panic!("{from:?} to {to:?}: {other:?}"),
    }
}

fn compare(files: &dyn FileStore, model: &Model, names: &[&'static str], random: &mut Rng) {
    let covered = versions(model, names);
    assert_eq!(files.exists(&path(names)).unwrap(), !covered.is_empty(), "{names:?}");
    assert_eq!(files.versions(&path(names)).unwrap(), covered, "{names:?}");

    let listed = model.keys().filter_map(|file| match file.strip_prefix(names)? {
        [] => names.is_empty().then(String::new),
        [name] => Some((*name).to_owned()),
        [name, ..] => Some(format!("{name}/")),
    });
    let listed = Vec::from_iter(listed.collect::<BTreeSet<_>>());
    assert_eq!(files.list(&path(names)).unwrap(), listed, "{names:?}");

    let (start, end) = (random.usize(..20_000) * random.usize(..2), random.usize(..60_000));
    let expected = model.get(names).map(|(content, version)| Content {
        bytes: content.get(start..end.min(content.len())).unwrap_or_default().to_vec(),
        size: content.len() as u64,
        version: *version,
    });
    let found = files.read(&path(names), start as u64..end as u64).unwrap();
    assert!(found == expected, "{names:?}, {start}..{end}");
}

fn versions(model: &Model, names: &[&str]) -> BTreeMap<FilePath, u64> {
    let covered = model.iter().filter(|(file, _)| file.starts_with(names));
    covered.map(|(file, &(_, version))| (path(file), version)).collect()
}

fn path(names: &[&str]) -> FilePath {
    at(&names.join("/"))
}

/// Chosen from so few that operations often meet. `a.` and `a0` sort on either side of `a/`.
fn any_names(random: &mut Rng) -> Vec<&'static str> {
    let depth = if random.u8(..25) == 0 { 0 } else { random.u8(1..=3) };
    (0..depth).map(|_| ["a", "a", "a.", "a0", "b"][random.usize(..5)]).collect()
}

fn any_content(random: &mut Rng) -> Vec<u8> {
    let mut content = vec![0; [0, 1, 50, 3000, 8192, 20_000][random.usize(..6)]];
    random.fill(&mut content);
    content
}
