//! Credentials that are known by their form alone.

use std::ops::Range;

use leakguard::{Detector, detectors};

use super::{runs, shapes};

const SHORTEST_TOKEN: usize = 20;
const LONGEST_USER_INFO: usize = 300;

const DETECTORS: [&dyn Detector; 9] = [
    &detectors::AwsAccessKey,
    &detectors::DiscordToken,
    &detectors::GitHubToken,
    &detectors::GoogleApiKey,
    &detectors::Jwt,
    &detectors::OpenAiKey,
    &detectors::SlackToken,
    &detectors::StripeKey,
    &detectors::TelegramToken,
];

/// How the tokens start that `leakguard` does not know. The rest of the token must look random.
const PREFIXES: &str = "AGE-SECRET-KEY- ATATT GOCSPX- LTAI AKID PMAK- SG. csk- dapi dckr_pat_ doo_v1_ dop_v1_ \
    dp.pt. dp.st. figd_ fw_ glc_ gldt- glpat- glptt- glrt- glsa_ gsk_ hf_ hvb. hvs. jina_ lin_api_ lsv2_ nfp_ npm_ \
    ntn_ nvapi- pat- pcsk_ phx_ pplx- pscale_ pul- pypi- r8_ re_ rnd_ rubygems_ sb_secret_ sbp_ secret_ shpat_ \
    shpca_ shpss_ sk_ sl. sntrys_ sntryu_ sq0atp- sq0csp- tskey- tvly- whsec_ xai- xapp- xoxc- xoxe ya29.";

/// The rest of such a URL is a credential.
const WEBHOOKS: [&str; 4] = [
    "hooks.slack.com/services/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "/open-apis/bot/v2/hook/",
];

/// A command, and its option that takes a password.
const COMMANDS: [(&str, &str); 6] = [
    ("mysql", " -p"),
    ("mariadb", " -p"),
    ("sshpass", " -p "),
    ("redis-cli", " -a "),
    ("docker login", " -p "),
    ("curl", " -u "),
];

pub(super) fn find(text: &str, found: &mut Vec<Range<usize>>) {
    let in_token =
        |byte: u8| matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'-'..=b':' | b'_' | b'+' | b'=');
    for run in runs(text, in_token).filter(|run| run.len() >= SHORTEST_TOKEN) {
        // In escaped JSON, a line may start with the "n" of "\n".
        let start = run.start + usize::from(is_escape(text, run.start));
        found.extend(tokens(&text[start..run.end]).map(|it| start + it.start..start + it.end));
    }
    if text.contains("PRIVATE KEY") {
        private_keys(text, found);
    }
    if text.contains("://") {
        found.extend(text.match_indices("://").filter_map(|(at, _)| url_password(text, at + 3)));
    }
    for (command, option) in COMMANDS {
        if text.contains(option) {
            let starts = text.match_indices(command).map(|(at, _)| at);
            found.extend(starts.filter_map(|at| option_value(text, at, option)));
        }
    }
}

pub(super) fn is_escape(text: &str, at: usize) -> bool {
    text[..at].ends_with('\\') && text[at..].starts_with(['n', 'r', 't'])
}

fn tokens(run: &str) -> impl Iterator<Item = Range<usize>> {
    let mut matches = Vec::new();
    DETECTORS.iter().for_each(|detector| detector.detect(run, &mut matches));
    let known = matches.into_iter().map(|it| it.start..it.end);
    let known = known.filter(|range| !shapes::is_hyphenated_phrase(&run[range.clone()]));

    let pieces = runs(run, |byte| !b":+/=".contains(&byte));
    let prefixed = pieces.filter_map(|piece| {
        let token = run[piece.clone()].trim_end_matches('.');
        let mut bodies = PREFIXES.split_ascii_whitespace().filter_map(|it| token.strip_prefix(it));
        let is_token = token.len() >= SHORTEST_TOKEN && bodies.any(shapes::is_random);
        is_token.then_some(piece.start..piece.start + token.len())
    });
    let webhooks = WEBHOOKS.iter().filter_map(|path| {
        let rest = run.split_once(path)?.1;
        let start = run.len() - rest.len();
        (rest.len() >= SHORTEST_TOKEN).then(|| start..run.trim_end_matches('.').len().max(start))
    });
    known.chain(prefixed).chain(webhooks)
}

/// PEM and PGP blocks. One that was cut short ends with its last line of base64.
fn private_keys(text: &str, found: &mut Vec<Range<usize>>) {
    const BEGIN: &str = "-----BEGIN ";
    let mut starts = text.match_indices(BEGIN).map(|(at, _)| at).peekable();
    while let Some(start) = starts.next() {
        let block = &text[start..starts.peek().copied().unwrap_or(text.len())];
        let Some((label, body)) = block[BEGIN.len()..].split_once("-----") else { continue };
        if label.len() > 40 || !label.contains("PRIVATE KEY") {
            continue;
        }
        let footer = format!("-----END {label}-----");
        let length = body.find(&footer).map(|at| at + footer.len()).or_else(|| {
            let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=\\".contains(&byte);
            let mut end = 0;
            let lines = runs(body, is_base64).filter(|run| run.len() >= SHORTEST_TOKEN);
            lines
                .take_while(|line| line.start - std::mem::replace(&mut end, line.end) < 100)
                .last()
                .map(|line| line.end)
        });
        found.extend(length.map(|length| start..start + block.len() - body.len() + length));
    }
}

/// The password in `user:password@host`. People leave `@`, `/` and `#` in it unescaped.
fn url_password(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = &text[start..text.floor_char_boundary(start + LONGEST_USER_INFO)];
    let url = rest.split(|c: char| !c.is_ascii_graphic() || "\"'`".contains(c)).next()?;
    let (user, rest) = url.split_once(':').filter(|(user, _)| !user.contains(['/', '?', '[']))?;
    let after_port = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    if after_port.len() < rest.len() && after_port.starts_with(['/', '?', ',', ')', ']']) {
        return None;
    }
    let first = rest.find('@')?;
    let host_end = rest[first..].find(['/', '?', ',']).map_or(rest.len(), |at| first + at);
    let password = &rest[..rest[..host_end].rfind('@')?];
    let start = start + user.len() + 1;
    (!shapes::is_placeholder(password)).then_some(start..start + password.len())
}

/// The password that follows `option` in the command at `start`.
fn option_value(text: &str, start: usize, option: &str) -> Option<Range<usize>> {
    let line = text[start..text.floor_char_boundary(start + LONGEST_USER_INFO)].lines().next()?;
    let rest = line.split_once(option)?.1.trim_start_matches(['"', '\'']);
    let rest = if option == " -u " {
        rest.split_once(':').filter(|it| !it.0.contains(' '))?.1
    } else {
        rest
    };
    let value = rest.split(|c: char| !c.is_ascii_graphic() || "\"'`".contains(c)).next()?;
    let start = start + line.len() - rest.len();
    (!shapes::is_placeholder(value)).then_some(start..start + value.len())
}
