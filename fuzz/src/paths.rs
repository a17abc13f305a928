//! File paths. An input is two paths, one on each line.

use remanent_store::files::FilePath;

/// Panics if an invariant does not hold for the input.
pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let (first, second) = text.split_once('\n').unwrap_or((&text, ""));
    let (a, b) = (checked(first), checked(second));

    assert_eq!(a == b, names(first) == names(second));
    assert_eq!(a.covers(&b), names(second).starts_with(&names(first)));
    assert_eq!(b.covers(&a), names(first).starts_with(&names(second)));
    assert_eq!(a.cmp(&b), a.as_str().as_bytes().cmp(b.as_str().as_bytes()));

    let beneath = checked(&format!("{first}/{second}"));
    assert!(a.covers(&beneath) && FilePath::root().covers(&beneath));
    let sibling = checked(&format!("{}x", a.as_str()));
    assert_eq!(a.covers(&sibling), a == FilePath::root());
}

fn checked(text: &str) -> FilePath {
    let path = FilePath::new(text);
    let normal = path.as_str();
    assert!(normal.starts_with('/') && !normal.contains("//"));
    assert!(normal == "/" || !normal.ends_with('/'));
    assert_eq!(names(normal), names(text));
    assert_eq!(FilePath::new(normal), path);
    path
}

fn names(path: &str) -> Vec<&str> {
    path.split('/').filter(|name| !name.is_empty()).collect()
}
