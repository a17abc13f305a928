//! Parses a typed line as a message or a command.

use remanent_api::{Error, Result};
use serde_json::{Map, Value};

#[derive(Debug, PartialEq)]
pub enum Line<'a> {
    Message(&'a str),
    /// The command's name and its arguments.
    Command(&'a str, &'a str),
}

impl<'a> Line<'a> {
    pub fn new(line: &'a str) -> Self {
        match line.strip_prefix('/') {
            None => Self::Message(line),
            Some(rest) if rest.starts_with('/') => Self::Message(rest),
            Some(rest) => {
                let (name, rest) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
                Self::Command(name, rest)
            }
        }
    }
}

/// Parses `key=value…`. An unquoted value runs to the next key. A value with no key is `query`.
pub fn arguments(text: &str) -> Result<Map<String, Value>> {
    let (mut arguments, mut rest) = (Map::new(), text.trim());
    while !rest.is_empty() {
        let (key, after_key) = split_key(rest).unwrap_or(("query", rest));
        let (value, after_value) = match after_key.chars().next() {
            Some(quote @ ('"' | '\'')) => quoted(&after_key[1..], quote).ok_or_else(|| {
                Error::invalid(format!("the quotation mark that opens `{key}` is never closed"))
            })?,
            _ => bare(after_key),
        };
        if arguments.insert(key.into(), value.into()).is_some() {
            return Err(Error::invalid(format!("`{key}` is given twice: quote the whole value")));
        }
        rest = after_value.trim_start();
    }
    Ok(arguments)
}

fn split_key(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?);
    Some((key, rest.strip_prefix('=')?)).filter(|_| !key.is_empty())
}

/// Reads a quoted value. A backslash escapes the quotation mark or another backslash.
fn quoted(text: &str, quote: char) -> Option<(String, &str)> {
    let (mut value, mut characters) = (String::new(), text.chars());
    loop {
        match characters.next()? {
            '\\' if characters.as_str().starts_with([quote, '\\']) => {
                value.extend(characters.next())
            }
            c if c == quote => return Some((value, characters.as_str())),
            c => value.push(c),
        }
    }
}

fn bare(text: &str) -> (String, &str) {
    let mut gaps = text.match_indices(char::is_whitespace);
    let end = gaps.find(|(at, gap)| split_key(&text[at + gap.len()..]).is_some());
    let (value, rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
    (value.trim().into(), rest)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn values_keep_their_case_spaces_and_quotes() {
        for (typed, meant) in [
            ("", json!({})),
            ("query=I'm  in Łódź agent=A", json!({"query": "I'm  in Łódź", "agent": "A"})),
            (r#"query="a \"b\" c=d\n" x=''"#, json!({"query": r#"a "b" c=d\n"#, "x": ""})),
            (
                "我住在\u{3000}杭州 a= b=1=2",
                json!({"query": "我住在\u{3000}杭州", "a": "", "b": "1=2"}),
            ),
        ] {
            assert_eq!(json!(arguments(typed).unwrap()), meant, "{typed}");
        }
        assert!(arguments("query='open").unwrap_err().message.contains("never closed"));
        assert!(arguments("query='a' b").unwrap_err().message.contains("twice"));
        assert_eq!(Line::new("//etc is a folder"), Line::Message("/etc is a folder"));
    }
}
