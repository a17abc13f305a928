//! English stop words, irregular forms and stems.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

/// "may" and "will" are missing because they are also a month and a name.
const STOP_WORDS: &str = "a about also am an and any are as at be been being but by can could did didnt do does \
    doesnt doing dont ever for from had has have having he her here hers herself him himself his how i if im in \
    into is it its ive just kind me might my myself no nor not of off on or our ours out over shall she should so \
    some such than that the their theirs them themselves then there these they this those to too type u up ur us \
    very was we were what when where which who whom whose why with would you your yours yourself";

/// Each group is a base form and the forms that no suffix rule reaches. Questions ask "when did
/// she go", and messages say "I went". Forms that are common words in their own right (bit, rose,
/// ground) are left out.
const IRREGULAR_FORMS: &str = "become became, begin began begun, bite bitten, blow blew blown, break broke broken, \
    bring brought, build built, burn burnt, buy bought, catch caught, choose chose chosen, come came, deal dealt, \
    dig dug, draw drew drawn, dream dreamt, drink drank, drive drove driven, eat ate eaten, fall fell fallen, \
    feed fed, feel felt, fight fought, find found, fly flew flown, forget forgot forgotten, freeze froze frozen, \
    get got gotten, give gave given, go went gone goes, grow grew grown, hang hung, hear heard, hide hid hidden, \
    hold held, keep kept, know knew known, lead led, learn learnt, leave left, lend lent, lose lost, make made, \
    mean meant, meet met, pay paid, ride rode ridden, run ran, say said, see saw seen, seek sought, sell sold, \
    send sent, shoot shot, show shown, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, \
    stand stood, steal stole stolen, swim swam swum, take took taken, teach taught, tell told, think thought, \
    throw threw thrown, understand understood, wake woke woken, wear wore worn, win won, write wrote written, \
    child children, foot feet, knife knives, man men, mouse mice, person people, tooth teeth, wife wives, \
    woman women";

/// Informal, shortened and British words, grouped under the word that a question tends to use.
const INFORMAL_FORMS: &str = "mother mom moms mum mommy mummy mama, father dad dads daddy papa, \
    grandmother grandma granny, grandfather grandpa granddad, brother bro, sister sis, husband hubby, \
    boyfriend bf, girlfriend gf, child kid kids kiddo kiddos, family fam, birthday bday, \
    favorite favourite favourites fav fave, picture pic pics, university uni, appointment appt, \
    vacation vacay, color colour colours, theater theatre, center centre, neighbor neighbour neighbours";

static STOP_WORD_SET: LazyLock<HashSet<&str>> =
    LazyLock::new(|| STOP_WORDS.split_whitespace().collect());

static BASE_FORMS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let mut bases = HashMap::new();
    for group in IRREGULAR_FORMS.split(',').chain(INFORMAL_FORMS.split(',')) {
        let mut forms = group.split_whitespace();
        if let Some(base) = forms.next() {
            bases.extend(forms.map(|form| (form, base)));
        }
    }
    bases
});

pub(super) fn term(word: &str) -> Option<Cow<'_, str>> {
    if STOP_WORD_SET.contains(word) {
        return None;
    }
    let base = BASE_FORMS.get(word).copied().unwrap_or(word);
    Some(Stemmer::create(Algorithm::English).stem(base))
}
