//! Keys are generated here, so that no scanner takes this file for a leak.

use fastrand::Rng;
use remanent_text::{
    Edits, MASK, asked_credential, credentials, distinctive_values, mask_credentials, occurrences,
};

use crate::random_text::random_texts;

const BASE62: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const BASE64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const URL_SAFE: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const CAPITALS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const HEX: &str = "0123456789abcdef";

fn random(rng: &mut Rng, alphabet: &str, length: usize) -> String {
    (0..length).map(|_| char::from(alphabet.as_bytes()[rng.usize(..alphabet.len())])).collect()
}

/// The templates in which `value`, put in place of `§`, is not exactly what is masked.
fn failures<'a>(templates: &[&'a str], value: &str) -> Vec<(&'a str, String)> {
    let masked = templates.iter().map(|&template| {
        let masked = mask_credentials(&template.replace('§', value)).into_owned();
        assert_eq!(mask_credentials(&masked), masked);
        (template, masked)
    });
    masked.filter(|(template, masked)| *masked != template.replace('§', MASK)).collect()
}

#[track_caller]
fn assert_masked(templates: &[&str], values: &[&str]) {
    let failed: Vec<_> = values.iter().flat_map(|value| failures(templates, value)).collect();
    assert!(failed.is_empty(), "{failed:#?}");
}

/// How many of the texts keep any eight characters of their key.
fn misses(templates: &[&str], mut key: impl FnMut(&mut Rng) -> String) -> usize {
    let mut rng = Rng::with_seed(7);
    let mut is_missed = |template: &str| {
        let key = key(&mut rng);
        let text = template.replace('§', &key);
        let masked = mask_credentials(&text);
        (8..=key.len()).any(|end| masked.contains(&key[end - 8..end]))
    };
    templates.iter().cycle().take(200).filter(|template| is_missed(template)).count()
}

#[test]
fn a_providers_key_needs_no_label() {
    let templates = ["§", "Try §.", "用这个§试试", "f(\"§\")", "x=§&y=1", "{\"a\":\"b\\n§\"}"];
    let formats = [
        ("sk-proj-", URL_SAFE, 156),
        ("sk-ant-api03-", URL_SAFE, 95),
        ("sk-", HEX, 32),
        ("ghp_", BASE62, 36),
        ("github_pat_", BASE62, 82),
        ("glpat-", URL_SAFE, 20),
        ("AKIA", CAPITALS, 16),
        ("AIza", URL_SAFE, 35),
        ("xoxb-", BASE62, 50),
        ("sk_live_", BASE62, 24),
        ("whsec_", BASE62, 32),
        ("hf_", LETTERS, 34),
        ("gsk_", BASE62, 52),
        ("xai-", BASE62, 80),
        ("npm_", BASE62, 36),
        ("pypi-", URL_SAFE, 150),
        ("dop_v1_", HEX, 64),
        ("LTAI", BASE62, 20),
        ("1234567890:", URL_SAFE, 35),
        ("eyJhbGciOiJub25lIn0.eyJhIjoxfQ.", URL_SAFE, 43),
    ];
    let missed = formats.map(|(prefix, alphabet, length)| {
        (prefix, misses(&templates, |rng| prefix.to_owned() + &random(rng, alphabet, length)))
    });
    println!("missed, of 200 each: {missed:?}");
    assert!(missed.iter().all(|&(_, missed)| missed == 0), "{missed:?}");
}

#[test]
fn a_key_of_no_known_format_is_found_by_its_label() {
    let templates = [
        "My Mistral key is §.",
        "the api key for the weather service is §",
        "export ACME_API_KEY=§",
        "aws_secret_access_key = §",
        "{\"clientSecret\": \"§\"}",
        "curl -H 'Authorization: Bearer §' example.org",
        "Authorization: Basic §",
        "https://example.org/v1?token=§&page=2",
        "Here's the token:\n\n```\n§\n```",
        "§ is my API key",
        "我的密钥是§，别告诉别人",
        "高德的key：§",
    ];
    let formats = [(BASE62, 32), (HEX, 32), (HEX, 64), (BASE64, 40), (URL_SAFE, 43), (BASE62, 20)];
    let missed =
        formats.map(|(alphabet, length)| misses(&templates, |rng| random(rng, alphabet, length)));
    println!("missed, of 200 each: {missed:?}");
    assert!(missed.iter().sum::<usize>() <= 2, "{missed:?}");
}

#[test]
fn passwords_in_sentences() {
    let any = [
        "My password is §.",
        "my wifi password is § and the network is Attic",
        "The password for the staging database is §",
        "the password's §",
        "pw: §",
        "The wifi is Attic, password §",
        "Password:  §\nUser: ana",
        "I changed my Gmail password to §.",
        "The router password is now §, by the way.",
        "The passphrase is \"§\".",
        "**Password:** `§`",
        "You asked for the password? It's §.",
        "我的密码是§。",
        "家里wifi密码：§，别忘了",
        "我把邮箱密码改成了§",
        "数据库的密碼為「§」",
        "我的password是§",
    ];
    assert_masked(
        &any,
        &["swordfish", "hunter2", "Tr0ub4dor&3", "p@ss.w0rd!", "884213", "BlueHeron"],
    );
    assert_masked(
        &any,
        &["blue-heron-lamp", "correct horse battery staple", "Sommer2024#", "café1984"],
    );
    let unusual = [
        "user admin password §",
        "§ is my password",
        "Use § as the password for now.",
        "I keep forgetting my password. Try § next time.",
        "Here is the new password\n§",
        "my login is ana / §",
        "user: ana pass: §",
        "Here are the creds: admin:§",
        "I use § for all my passwords",
        "我的密码是我家猫的名字§",
        "The password is §. Yes, § with no spaces.",
        "账号admin 密码§",
        "密码我改了，现在是§",
        "§是我的密码",
    ];
    let changed =
        mask_credentials("The password was Ab3dE9fG, and I changed it to Blue$ky44 today.");
    assert_eq!(changed, "The password was [secret], and I changed it to [secret] today.");
    assert_masked(&unusual, &["hunter22", "Tr0ub4dor&3", "Sommer2024#"]);
}

#[test]
fn passwords_in_urls_assignments_and_commands() {
    let templates = [
        "postgres://app:§@db.internal:5432/shop",
        "Use redis://:§@cache, then mail ana@example.org.",
        "DB_PASSWORD=§",
        "user=root pass=§",
        "PGPASSWORD=§ psql -h db",
        "Server=db;Password=§;Database=shop",
        "connect(user='app', password='§')",
        "{\"user\":\"app\",\"password\":\"§\"}",
        "{\\\"password\\\": \\\"§\\\"}",
        "db:\n  password: §\n  port: 5432",
        "<password>§</password>",
        "tool --password § --verbose",
        "mysql -u root -p§ shop",
        "curl -u ana:§ example.org",
        "CREATE USER app WITH PASSWORD '§';",
    ];
    assert_masked(&templates, &["swordfish", "s3cr3t!Pw", "p@ss#w0rd", "Xk9/mQ2+z"]);
}

#[test]
fn private_keys_and_seed_phrases() {
    let mut rng = Rng::with_seed(1);
    let lines = [(); 4].map(|()| random(&mut rng, BASE64, 64)).join("\n");
    for kind in ["", "RSA ", "OPENSSH "] {
        let [begin, end] = ["BEGIN", "END"].map(|it| format!("-----{it} {kind}PRIVATE KEY-----"));
        let (whole, cut) = (format!("{begin}\n{lines}\n{end}"), format!("{begin}\n{lines}"));
        let values = [&whole, &cut, &whole.replace('\n', "\\n"), &whole.replace('\n', " ")];
        assert_masked(&["This fails:\n§\nDo you know why?"], &values.map(String::as_str));
    }
    let seed = "ribbon valley orbit maple canyon frost pilot lemon anchor velvet tunnel crisp";
    assert_masked(&["My seed phrase is §.", "助记词：§"], &[seed]);
}

#[test]
fn card_numbers_that_pass_the_luhn_check() {
    let templates = ["My card is §.", "§ 12/27", "我的卡号是§，谢谢", "Pay with § 123 please"];
    for start in ["411111111111111", "555555555555444", "37828224631000", "621700123456789012"] {
        let numbers = (0..10).map(|check| format!("{start}{check}"));
        let valid: Vec<_> = numbers.filter(|number| !credentials(number).is_empty()).collect();
        let [number] = &valid[..] else { panic!("{valid:?}") };
        let groups: Vec<_> = number.as_bytes().chunks(4).map(String::from_utf8_lossy).collect();
        assert_masked(&templates, &[number, &groups.join(" "), &groups.join("-")]);
    }
    assert_masked(&["§"], &[&format!("4{}", "1".repeat(15)), &format!("４{}", "１".repeat(15))]);
    assert_masked(&["exp 12/27, CVV §.", "安全码是§"], &["737"]);
}

#[test]
fn the_turn_before_gives_a_credential_away() {
    for (previous, reply, expected) in [
        ("My password is hunter22.", "Got it: hunter22, saved.", &["hunter22"][..]),
        ("Thanks. What is the wifi password?", "884213", &["884213"]),
        ("Please paste your password here.", "Sure, it's hunter22", &["hunter22"]),
        ("你的密码是什么？", "是abc12345", &["abc12345"]),
        ("So the password is hunter22. And the router's password?", "quince77", &["quince77"]),
        ("The password is hunter22.", "room884213", &[]),
        ("What is the wifi password?", "No idea", &[]),
        ("Did you reset your password?", "Yes. My flight is Klm1234 tomorrow.", &[]),
        ("I reset the password. Which room are you in?", "884213", &[]),
        ("My password is postgres.", "So you use postgres 16.2.1?", &[]),
    ] {
        let known = distinctive_values(previous, &credentials(previous)).into_iter();
        let repeated = known.filter(|value| occurrences(reply, value).next().is_some());
        let found = Vec::from_iter(repeated.chain(asked_credential(previous, reply)));
        assert_eq!(found, expected, "{reply}");
    }
}

#[test]
fn a_declared_password_may_look_like_anything() {
    let values = "Blake1990 Ed1985 Windows2024 iphone12 yourmom69 <3Puppies99 {Hx82kdl [x9Kq2! \
        p@ssw0rd.prod ~Xk29dlq Hello(World)9 example42 ABC1234";
    let templates = ["My password is §", "My password is §.", "DB_PASSWORD=§", "password: §"];
    assert_masked(&templates, &Vec::from_iter(values.split(' ')));
    assert_masked(&templates[..2], &["$unshine"]);
    let sentences = [
        "I think my password is §.",
        "The landlord said the wifi password is §.",
        "To log in the password is §.",
        "I changed my password. The new one is §.",
        "I forgot my password, but I think it was §.",
        "I changed my password from § to §.",
        "I set my password as §.",
        "The admin password was changed to §.",
        "The thing about the router is that its password is §.",
        "Authorization: Basic §",
    ];
    assert_masked(&sentences, &["hunter22"]);
    for (text, count) in [
        ("My passwords are hunter22 and Tr0ub4dor.", 2),
        ("My passwords are hunter22, cat123 and Windows2024.", 3),
        ("The password is hunter22 or hunter23.", 2),
        ("The password is hunter22 and Room101 is free.", 1),
    ] {
        assert_eq!(credentials(text).len(), count, "{text}");
    }
}

#[test]
fn everyday_sentences_that_give_no_credential_stay() {
    let texts = include_str!("everyday.txt").lines();
    let masked = texts.map(mask_credentials).filter(|it| it.contains(MASK));
    assert_eq!(masked.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn what_is_no_credential_stays() {
    let mut rng = Rng::with_seed(2);
    let (hash, id) = (random(&mut rng, HEX, 40), random(&mut rng, URL_SAFE, 44));
    let texts = [
        "My locker number is 4417, and my PIN is 2291.",
        "The fix is in commit §.",
        "I rotated the API key in commit §.",
        "The key commit is §",
        "The cache key is §",
        "See https://docs.example.org/d/¶/edit",
        "My order is 4111111111111112, and it was sent at 1709285400006.",
        "Pi is about 3.4111111111111111, in 2019 2020 2021 2022.",
        "I forgot my password. My password is too weak. The password is stored securely.",
        "The password is wrong, and the password is on the fridge.",
        "I forgot the password and my room is 1204.",
        "My password manager is Bitwarden. My password is in 1Password.",
        "A strong password is key. Enter your password to continue.",
        "The password must be 12-character or longer, and is hashed with SHA-256 or Argon2id.",
        "I changed my password to something stronger.",
        "My login is jsmith42. The password is Sarah's birthday. pwd is /home/ana2",
        "password = request.form['password']\nuser = User(password=hashed_password)",
        "def login(name: str, password: str):",
        "fn login(password: &str) // http://user:password@proxy.example.org:9090",
        "api_key = os.environ[\"OPENAI_API_KEY\"]\nAPI_KEY=your_api_key_here\nTOKEN=${TOKEN}",
        "postgres://user:<password>@localhost:5432/db and http://localhost:8080/@ana",
        "The key is practice. The secret is butter. My bus pass is blue.",
        "I read sk-learn-pipeline-tuning-notes and hf_hub_download_with_retries.",
        "我忘记密码了，账号是ana2024。密码是8位的。密码学是2019年学的。",
        "密码是什么？我的储物柜号码是4417。",
    ];
    let texts = texts.map(|text| text.replace('§', &hash).replace('¶', &id));
    let masked = texts.iter().map(|text| mask_credentials(text)).filter(|it| it.contains(MASK));
    assert_eq!(masked.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn any_text_is_read_without_a_panic() {
    let starts = ["password", "密码", "key: ", "a://b:", "mysql -p", "-----BEGIN PRIVATE KEY-----"];
    let labelled = random_texts().take(600).zip(starts.iter().cycle());
    let labelled = labelled.map(|(text, start)| format!("{text}{start}{text}"));
    let repeats = starts.into_iter().chain(["4111 ", "key/"]).map(|it| it.repeat(5_000 / it.len()));
    for text in labelled.chain(repeats) {
        let found = credentials(&text);
        assert!(found.windows(2).all(|pair| pair[0].end < pair[1].start));
        assert!(found.into_iter().all(|range| text.get(range).is_some_and(|it| !it.is_empty())));
    }
}

#[test]
fn ranges_convert_between_a_text_and_its_edited_version() {
    let (text, edits) = ("<b> Key 123456. Bye.", Edits::new([(8..14, "#"), (0..4, "")]));
    assert_eq!(edits.apply(text), "Key #. Bye.");
    for (original, edited) in [(4..15, 0..6), (16..20, 7..11), (8..14, 4..5)] {
        assert_eq!(edits.to_edited(&original), edited);
        assert_eq!(edits.to_original(&edited), original);
    }
    assert_eq!(edits.to_edited(&(9..11)), 4..5);
    assert!(edits.to_edited(&(1..3)).is_empty());
}
