//! Paths, folders, ranges and limits.

use remanent_store::files::{Expect, FileError};

use super::{LIMITS, Open, at, read, write};

/// The root may be a file too. Names are listed by their bytes, with a folder's slash among them.
pub fn a_name_may_be_a_file_and_a_folder(open: Open) {
    let (files, other) = (&*open(), &*open());
    assert!(!files.exists(&at("/")).unwrap());
    assert_eq!(files.delete(&at("/")).unwrap(), 0);
    for path in ["n", "/n.md", "//n///deep//er/", "/n/top", "/n0", "/x/../y", ""] {
        write(files, path, path);
    }
    assert_eq!(other.list(&at("/")).unwrap(), ["", "n", "n.md", "n/", "n0", "x/"]);
    assert_eq!(other.list(&at("/n")).unwrap(), ["deep/", "top"]);
    assert_eq!(other.list(&at("/x")).unwrap(), ["../"]);
    assert!(other.list(&at("/n0")).unwrap().is_empty());
    assert_eq!(read(other, "/n/deep/er").unwrap(), b"//n///deep//er/");
    assert_eq!((read(other, "/n/deep"), read(other, "/")), (None, Some(vec![])));
    assert!(other.exists(&at("/n/deep")).unwrap() && !other.exists(&at("/n/de")).unwrap());

    assert_eq!(files.delete(&at("/n")).unwrap(), 3);
    assert!(!other.exists(&at("/n")).unwrap());
    let before = write(files, "/n", "");
    assert!(other.exists(&at("/n")).unwrap());
    assert_eq!(files.delete(&at("/")).unwrap(), 5);
    assert!(!other.exists(&at("/")).unwrap());
    assert!(write(files, "/n", "") > before, "versions outlast their files");
}

/// No path is taken for a pattern, folded, trimmed or cut short, as a file or as a folder.
pub fn awkward_paths_are_literal(open: Open) {
    let files = &*open();
    let mut random = fastrand::Rng::with_seed(5);
    let long: String = std::iter::repeat_with(|| random.alphanumeric()).take(4000).collect();
    let (long_a, long_b) = (format!("{long}a"), format!("{long}b"));
    let mut names = [
        "k", "K", "k ", " ", ".", "..", "*", "k*", "?", "[k]", "[a-z]", "\\", "\\k", "%", "_",
        "k\0", "k\0k", "k\r\n", "'; --", "\"", "{k}", "a:b", "gate", "__index", "\u{e9}",
        "e\u{301}", "猫", "\u{ff5e}", "🙂", &long_a, &long_b,
    ];
    names.sort_unstable();
    for name in names {
        write(files, name, name);
        write(files, &format!("{name}/in"), name);
    }
    let mut listed: Vec<_> =
        names.iter().flat_map(|&name| [name.into(), format!("{name}/")]).collect();
    listed.sort();
    assert_eq!(files.list(&at("/")).unwrap(), listed);
    for name in names {
        assert_eq!(read(files, name).unwrap(), name.as_bytes());
        assert_eq!(files.list(&at(name)).unwrap(), ["in"], "{name:?}");
        assert_eq!(files.rename(&at(name), &at(&format!("to/{name}")), false).unwrap(), 2);
    }
    for name in names {
        assert_eq!(read(files, &format!("to/{name}/in")).unwrap(), name.as_bytes());
        assert_eq!(files.delete(&at(&format!("to/{name}"))).unwrap(), 2, "{name:?}");
    }
}

/// Reads are exact wherever appends and ranges fall against chunk boundaries.
pub fn ranges_are_clamped_bytes(open: Open) {
    let files = &*open();
    let mut whole = vec![0; 70_000];
    fastrand::Rng::with_seed(6).fill(&mut whole);
    let ends = [0, 0, 1, 8191, 8192, 8193, 16_384, 32_768, 32_769, 65_535, 70_000];
    for pair in ends.windows(2) {
        let appended = files.append(&at("log"), &whole[pair[0]..pair[1]]).unwrap();
        assert_eq!(appended.offset, pair[0] as u64);
        assert!(read(files, "log").unwrap() == whole[..pair[1]]);
    }
    let places = ends.map(|end| end as u64).into_iter().chain([70_001, 1 << 63, u64::MAX]);
    for start in places.clone() {
        for end in places.clone() {
            let found = files.read(&at("log"), start..end).unwrap().unwrap();
            let expected = whole.get(start as usize..end.min(70_000) as usize).unwrap_or_default();
            assert!(found.bytes == expected && found.size == 70_000, "{start}..{end}");
        }
    }
}

/// Pages may end on a file, or within a subfolder.
pub fn large_folders_are_listed_whole(open: Open) {
    let files = &*open();
    let mut names = Vec::new();
    for number in 0..150 {
        let inside = if number % 50 == 25 { 60 } else { number % 2 };
        (0..inside).for_each(|file| _ = write(files, &format!("d/{number}/{file}"), ""));
        write(files, &format!("d/{number}"), "");
        names.push(number.to_string());
        names.extend((inside > 0).then(|| format!("{number}/")));
    }
    names.sort();
    assert_eq!(files.list(&at("d")).unwrap(), names);
    assert_eq!(files.list(&at("/")).unwrap(), ["d/"]);
}

/// A file or path may reach its limit, and a mutation that would pass it changes nothing.
pub fn limits_leave_files_alone(open: Open) {
    let files = &*open();
    let too_large = vec![b'x'; LIMITS.file_bytes as usize + 1];
    write(files, "d/full", &too_large[2..]);
    files.append(&at("d/full"), b"x").unwrap();
    let before = files.versions(&at("/")).unwrap();

    let (longest, too_long) = ("p".repeat(LIMITS.path_bytes - 1), "p".repeat(LIMITS.path_bytes));
    for refusal in [
        files.write(&at("d/full"), &too_large, Expect::Anything).unwrap_err(),
        files.append(&at("d/full"), b"x").unwrap_err(),
        files.append(&at("new"), &too_large).unwrap_err(),
    ] {
        assert!(matches!(refusal, FileError::TooLarge { size, limit } if size == limit + 1));
    }
    for refusal in [
        files.write(&at(&too_long), b"", Expect::Anything).unwrap_err(),
        files.append(&at(&too_long), b"").unwrap_err(),
        files.rename(&at("d"), &at(&longest), true).unwrap_err(),
    ] {
        assert!(matches!(refusal, FileError::PathTooLong { .. }), "{refusal}");
    }
    assert_eq!(files.versions(&at("/")).unwrap(), before);
    files.rename(&at("d/full"), &at(&longest), false).unwrap();
    assert!(read(files, &longest).unwrap() == too_large[1..]);
}
