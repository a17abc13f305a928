//! Common verbs. Any other is recognised by its place after "I", or by its ending.

use super::Form;

pub(super) const REGULAR: &str = "tie appoint revise remarry hand axe beat bin bury chuck \
    conquer deactivate dissolve evict kick overcome pause resolve shelve surrender terminate \
    toss uninstall unsubscribe wean wreck step abandon accept achieve act add admire admit adopt \
    adore advise afford agree aim allow announce answer apologize appear apply appreciate \
    approve argue arrange arrive ask assume attend avoid bake bank base believe belong book \
    borrow box brew bump call camp cancel care carry celebrate change chat check clean clear \
    climb close coach code collect commute compare compete complete confirm consider contain \
    continue convert cook cost cover crash create crochet cure cycle dance date decide decrease \
    defend delay delete deliver depend describe design despise detest develop diagnose die \
    discover discuss dislike ditch divorce donate doubt downgrade draft drop dump dye earn edit \
    emigrate employ end enjoy enrol enroll expect expire explain explore extend face fail fancy \
    file finalize finish fire fish fix focus follow foster garden generate graduate guess handle \
    happen hate head heal help hike hire hope host identify imagine improve include increase \
    inherit injure inspire install intend interview invest invite jog join journal jump kayak \
    knit land last launch learn lease lift like list listen live loathe look love lower maintain \
    major manage marry meditate mention mentor migrate mind miss move name need note notice \
    offer open order organise organize own paint park pass perform pick plan plant play postpone \
    practice practise pray prefer prepare present pretend produce program promise promote \
    propose provide publish pull purchase pursue push race raise reach realise realize receive \
    recommend record recover reduce register rehome relax relocate rely remain remember remind \
    remove rename renew renovate rent repair replace report reschedule rescue research reside \
    resign restore resume retire retrain return review rewrite row sail save schedule scrap seem \
    separate serve settle sew share shave shift ship shop sign skate ski skip slip smoke sound \
    specialise specialize sprain start stay stop struggle study submit subscribe suffer suggest \
    summarise summarize support suppose surf swap switch talk tend test thank total track trade \
    train transfer translate travel treat trust try turn tutor twist update upgrade use value \
    vape visit volunteer vote wait walk want watch weigh wish wonder work worry wrap";

/// Each group is the base, the past tense and, if it differs, the participle. A verb whose past is
/// its base is read as past, which is how "I quit" is meant.
pub(super) const IRREGULAR: &str = "be, have had, do did done, bear bore born, become became, \
    begin began begun, bet, break broke broken, bring brought, build built, buy bought, catch \
    caught, choose chose chosen, come came, cut cut, deal dealt, draw drew drawn, dream dreamt, \
    drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, \
    fight fought, find found, fly flew flown, forget forgot forgotten, get got gotten, give gave \
    given, go went gone, grow grew grown, hang hung, hear heard, hit hit, hold held, hurt hurt, \
    keep kept, know knew known, lay laid, lead led, learn learnt, leave left, lend lent, let, \
    lose lost, make made, mean meant, meet met, outgrow outgrew outgrown, pay paid, put put, \
    quit quit, read, ride rode ridden, rise rose risen, run ran, say said, see saw seen, sell \
    sold, send sent, set set, shoot shot, show showed shown, shut shut, sing sang sung, sit sat, \
    sleep slept, speak spoke spoken, spend spent, split split, stand stood, steal stole stolen, \
    swim swam swum, take took taken, teach taught, tear tore torn, tell told, think thought, \
    throw threw thrown, understand understood, wake woke woken, wear wore worn, win won, \
    withdraw withdrew withdrawn, swear swore sworn, overcome overcame, overtake overtook \
    overtaken, write wrote written";

pub(super) const SPECIAL: [(&str, &str, Form); 14] = [
    ("am", "be", Form::Third),
    ("is", "be", Form::Third),
    ("are", "be", Form::Third),
    ("was", "be", Form::Past),
    ("were", "be", Form::Past),
    ("been", "be", Form::Participle),
    ("being", "be", Form::Gerund),
    ("has", "have", Form::Third),
    ("does", "do", Form::Third),
    ("goes", "go", Form::Third),
    ("dying", "die", Form::Gerund),
    ("upped", "raise", Form::Past),
    ("used", "use", Form::Past),
    ("founded", "establish", Form::Past),
];
