//! The words and variable names that announce a credential.

use std::ops::Range;
use std::sync::LazyLock;

use super::formats::is_escape;
use super::{MASK, is_among, runs};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A person chose the value, so it may be any word.
    Password,
    /// As `Password`, but the word has other meanings: "pass", "secret".
    MaybePassword,
    /// The value is a user's name, perhaps with a password.
    Login,
    /// The value is a generated string.
    Key,
    /// As `Key`, but the word has other meanings: "key" or "token" alone.
    MaybeKey,
    /// The three or four digits on a card.
    CardCode,
    /// The twelve or more words that restore a wallet.
    SeedPhrase,
}

pub(super) struct Label {
    pub kind: Kind,
    pub range: Range<usize>,
}

/// How a name ends. These may be joined to the word before, as in `PGPASSWORD`.
const ENDINGS: [(&str, Kind); 10] = [
    ("password", Kind::Password),
    ("passwords", Kind::MaybePassword),
    ("passwort", Kind::Password),
    ("passwd", Kind::Password),
    ("passphrase", Kind::Password),
    ("passcode", Kind::Password),
    ("requirepass", Kind::Password),
    ("apikey", Kind::Key),
    ("token", Kind::MaybeKey),
    ("secret", Kind::MaybePassword),
];

/// These must be a whole word, or the last in a name such as `db_pwd` or `dbPwd`.
const WORDS: [(&str, Kind); 19] = [
    ("pwd", Kind::Password),
    ("pw", Kind::Password),
    ("psk", Kind::Password),
    ("pass", Kind::MaybePassword),
    ("login", Kind::Login),
    ("creds", Kind::Login),
    ("credentials", Kind::Login),
    ("identified", Kind::MaybePassword),
    ("key", Kind::MaybeKey),
    ("keys", Kind::MaybeKey),
    ("auth", Kind::MaybeKey),
    ("sig", Kind::MaybeKey),
    ("sk", Kind::MaybeKey),
    ("authorization", Kind::MaybeKey),
    ("bearer", Kind::Key),
    ("cvv", Kind::CardCode),
    ("cvc", Kind::CardCode),
    ("mnemonic", Kind::SeedPhrase),
    ("phrase", Kind::SeedPhrase),
];

const EAST_ASIAN: [(&str, Kind); 16] = [
    ("密码", Kind::Password),
    ("密碼", Kind::Password),
    ("口令", Kind::Password),
    ("密钥", Kind::Key),
    ("秘钥", Kind::Key),
    ("密匙", Kind::Key),
    ("私钥", Kind::Key),
    ("密鑰", Kind::Key),
    ("金鑰", Kind::Key),
    ("私鑰", Kind::Key),
    ("令牌", Kind::Key),
    ("授权码", Kind::Key),
    ("安全码", Kind::CardCode),
    ("助记词", Kind::SeedPhrase),
    ("パスワード", Kind::Password),
    ("비밀번호", Kind::Password),
];

/// Words before "key" or "token" that make it a credential.
const SECRET_KEYS: &str = "api access secret private auth bearer refresh bot encryption signing \
    master license licence admin jwt";
/// Words before "key" or "token" that make it an identifier.
const OTHER_KEYS: &str = "public pub publishable primary foreign cache idempotency partition sort \
    object row page next continuation cursor host gpg pgp s3 file lookup unique dedupe";
/// Words that may follow the label in a name, as in `SECRET_KEY_BASE`.
const VARIANTS: &str = "base dev prod production staging test live value old new";

pub(super) fn find(text: &str) -> Vec<Label> {
    let names = runs(text, |byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-');
    let (mut labels, mut previous) = (Vec::new(), 0..0);
    for mut range in names {
        if !may_be_label(&text.as_bytes()[range.clone()]) {
            previous = range;
            continue;
        }
        range.start += usize::from(is_escape(text, range.start));
        let before = if previous.end + 1 == range.start { &text[previous] } else { "" };
        previous = range.clone();
        labels.extend(kind(&text[range.clone()], before).map(|kind| Label { kind, range }));
    }
    // These bytes start kana, Han characters and Hangul.
    for (start, _) in text.bytes().enumerate().filter(|(_, byte)| matches!(byte, 0xE3..=0xEB)) {
        let found = EAST_ASIAN.iter().find(|(word, _)| text[start..].starts_with(word));
        labels.extend(found.map(|&(word, kind)| Label { kind, range: start..start + word.len() }));
    }
    labels.retain(|label| !text[..label.range.end].ends_with(MASK.trim_end_matches(']')));
    labels.sort_by_key(|label| label.range.start);
    labels
}

/// Rules out most words by their last two letters, since every message is read when it is indexed.
fn may_be_label(name: &[u8]) -> bool {
    const fn pair(first: u8, second: u8) -> usize {
        (first as usize % 32) * 32 + second as usize % 32
    }
    static LAST_PAIRS: LazyLock<[bool; 1024]> = LazyLock::new(|| {
        let mut pairs = [false; 1024];
        for (word, _) in ENDINGS.iter().chain(&WORDS) {
            if let [.., first, second] = *word.as_bytes() {
                pairs[pair(first, second)] = true;
            }
        }
        pairs
    });
    let [.., first, second] = *name else { return false };
    LAST_PAIRS[pair(first, second)] || !second.is_ascii_alphabetic() || name.contains(&b'_')
}

/// Returns true for a name such as `hashed_password`, which stands for a credential and is none.
pub(super) fn is_label(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_-".contains(&byte))
        && runs(name, |byte| byte.is_ascii_alphabetic()).any(|it| kind(&name[it], "").is_some())
}

fn kind(name: &str, word_before: &str) -> Option<Kind> {
    let mut name = name.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
    if let Some((start, _)) = name.rsplit_once('_').filter(|(_, last)| is_among(last, VARIANTS)) {
        name = start;
    }
    let last = name.as_bytes().last()?.to_ascii_lowercase();
    let strip = |&(ending, kind): &(&str, Kind)| {
        let at = name.len().checked_sub(ending.len())?;
        let fits = ending.as_bytes()[ending.len() - 1] == last;
        (fits && name[at..].eq_ignore_ascii_case(ending)).then(|| (&name[..at], kind))
    };
    let is_whole = |&(start, _): &(&str, Kind)| {
        let is_capital = name.as_bytes()[start.len()].is_ascii_uppercase();
        let continues = |c: char| c.is_ascii_uppercase() || (c.is_ascii_lowercase() && !is_capital);
        !start.ends_with(continues)
    };
    let found = ENDINGS.iter().find_map(strip);
    let (start, kind) = found.or_else(|| WORDS.iter().filter_map(strip).find(is_whole))?;
    let start = start.trim_end_matches(['_', '-']);
    let qualifier = start.rsplit(['_', '-']).next().filter(|it| !it.is_empty());
    Some(match (kind, qualifier.unwrap_or(word_before)) {
        (Kind::MaybeKey, word) if is_among(word, OTHER_KEYS) => return None,
        (Kind::MaybeKey, word) if is_among(word, SECRET_KEYS) => Kind::Key,
        (Kind::MaybePassword, word) if is_among(word, "wifi wi-fi db smtp mail") => Kind::Password,
        (Kind::SeedPhrase, word) if last == b'e' && !is_among(word, "seed recovery backup") => {
            return None;
        }
        (kind, _) => kind,
    })
}
