//! A first reading of French, Spanish, Italian, Portuguese, German, Dutch and Russian.
//!
//! It knows a sentence in the first person by its pronouns and commonest verbs, and of claims
//! only the home. Other facts in these languages merge when they are repeated word for word.

use crate::claim::{Attribute, Claim, Owner, Status, Term, Terms};
use crate::english::is_among;
use crate::language::Parse;
use crate::{Statement, Topic};

/// A longer sentence is pasted data.
const LONGEST_SENTENCE: usize = 1200;

const FIRST_PERSON: &str = "je j mon ma mes nous notre yo soy tengo estoy vivo trabajo mi mis me \
    gusta gustan encanta llamo nuestro nuestra io sono ho abito lavoro mio mia miei piace chiamo \
    eu sou tenho moro trabalho meu minha gosto estou ich mein meine meinem meiner meinen wir \
    unser unsere ik mijn wij я меня мой моя мне мы";
/// Words that English has too, and that prove nothing alone.
const ALSO_ENGLISH: &str = "me ma mon mi mia ho yo soy j io";
const COMMON: &str = "le les un une des du et est suis ai avec pour dans à de la el los las una \
    y en con es del al il di che è da sono um uma em com não ein eine einen und der das ist bin \
    habe mit nach bei nicht als een het ben heb van bij в на и у";
const ENGLISH: &str = "i the my is am and to of with have you it that for was we at";
const UNREAL: &str = "si se wenn falls если imagine imagina immagina merci gracias grazie \
    obrigado obrigada danke bedankt спасибо peux pouvez puedes puoi pode kannst voudrais \
    quisiera vorrei möchte pense creo penso acho glaube denk думаю sais sé weiß comprends \
    entiendo capisco verstehe fatigué fatiguée cansado cansada stanco stanca müde désolé siento \
    dispiace dime dis écris";
const DWELLS: &str = "habite vis déménagé vivo mudé mudado mudamos abito trasferita trasferito \
    trasferiti moro mudei wohne lebe gezogen umgezogen woon verhuisd живу переехал переехала";
const PLACE_MARKS: &str = "à a en in em para nach naar в";
const NEGATIONS: &str = "pas no non não nicht niet не";

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether the text is in the first person in one of these languages.
pub(crate) fn is_foreign(text: &str) -> bool {
    if words(text).any(|word| is_among(word, ENGLISH) || word == "I") {
        return false;
    }
    let lower = text.to_lowercase();
    let count = |list| words(&lower).filter(|word| is_among(word, list)).count();
    let personal = count(FIRST_PERSON);
    personal > 0 && count(ENGLISH) == 0 && (personal > count(ALSO_ENGLISH) || count(COMMON) > 0)
}

/// The sentences in the first person that state something.
pub(crate) fn statements(message: &str) -> Vec<Statement> {
    let (mut found, mut at) = (Vec::new(), 0);
    for sentence in remanent_text::sentences(message) {
        let (said, lower) = (sentence.trim(), sentence.to_lowercase());
        let is_stated = !said.contains('?') && !words(&lower).any(|word| is_among(word, UNREAL));
        if said.len() <= LONGEST_SENTENCE && said.contains(' ') && is_stated && is_foreign(said) {
            let start = at + sentence.len() - sentence.trim_start().len();
            found.push(Statement::new(said.into(), start..start + said.len()));
        }
        at += sentence.len();
    }
    found
}

pub(crate) fn parse(text: &str) -> Parse {
    if text.len() > LONGEST_SENTENCE {
        return Parse::default();
    }
    let lower = text.to_lowercase();
    let words: Vec<&str> = words(&lower).collect();
    let mut parse =
        Parse { terms: words.iter().map(|word| Term::new(word)).collect(), ..Parse::default() };
    let has = |list| words.iter().any(|word| is_among(word, list));
    let place =
        words.windows(2).find(|pair| is_among(pair[0], PLACE_MARKS) && !is_among(pair[1], COMMON));
    let is_own = !words
        .iter()
        .take(2)
        .any(|word| is_among(word, "mon ma mio mia meu minha mein meine mijn мой моя"))
        && (words.first() != Some(&"mi") || has("sono"));
    if let Some(place) = place.filter(|_| has(DWELLS) && is_own && !has(NEGATIONS)) {
        let value = Terms::from_iter([Term::new(place[1])]);
        parse.claims.push(Claim {
            owner: Owner::default(),
            attribute: Attribute::HOME,
            value,
            status: Status::Holds,
        });
        parse.topic = Some(Topic::Home);
    }
    parse
}
