//! The closed classes, and words that carry little of a fact.

use super::Tags;

pub const DETERMINER: Tags = 1;
/// "my", "our".
pub const MINE: Tags = 1 << 1;
/// "I", "we", "me".
pub const SPEAKER: Tags = 1 << 2;
pub const LISTENER: Tags = 1 << 3;
/// A word that points back at something else: "it", "her", "there".
pub const PRONOUN: Tags = 1 << 4;
pub const PREPOSITION: Tags = 1 << 5;
pub const CONJUNCTION: Tags = 1 << 6;
pub const SUBORDINATOR: Tags = 1 << 7;
pub const WH: Tags = 1 << 8;
pub const AUXILIARY: Tags = 1 << 9;
pub const MODAL: Tags = 1 << 10;
pub const NEGATION: Tags = 1 << 11;
/// An adverb that a fact can do without.
pub const ADVERB: Tags = 1 << 12;
pub const FILLER: Tags = 1 << 13;
pub const PUNCTUATION: Tags = 1 << 14;
pub const NUMBER: Tags = 1 << 15;
/// Part of an expression of time.
pub const TIME: Tags = 1 << 16;
/// A time that is on the calendar or the clock.
pub const DATE: Tags = 1 << 17;
/// A word that an attribute stands for, so that a paraphrase may drop or add it.
pub const FRAME: Tags = 1 << 18;
/// A word that adds nothing to a value: "new", "huge".
pub const EMPTY: Tags = 1 << 19;
/// A noun that says less than the word before it: "piano lessons", "jazz music".
pub const GENERIC: Tags = 1 << 20;
/// A word that tells one thing from another of its kind: "work phone", "other sister".
pub const CONTRAST: Tags = 1 << 21;
/// Written with a capital, not for beginning a sentence. The tokenizer sets it.
pub const NAME: Tags = 1 << 22;

pub const FUNCTION: Tags = (1 << 15) - 1;

pub(super) const CLASSES: [(Tags, &str); 20] = [
    (
        DETERMINER,
        "a an the some any this that these those every each another all both several most many \
         much few no his her their its 's such",
    ),
    (MINE, "my our"),
    (SPEAKER, "i we me us myself ourselves mine ours"),
    (LISTENER, "you your yours yourself yourselves y'all"),
    (
        PRONOUN,
        "it he she they him them his her their its this that these those there ones itself \
         himself herself themselves",
    ),
    (
        PREPOSITION,
        "about above across after against along around as at before behind below beside between \
         by despite during except for from in inside into like near of off on onto out outside \
         over per than through throughout to toward towards under until till up upon via with \
         within without down away back forward",
    ),
    (CONJUNCTION, "and but or so nor plus"),
    (SUBORDINATOR, "because since although though while when whenever if unless whereas whether"),
    (WH, "what which who whom whose where why how"),
    (AUXILIARY, "am is are was were be been being has have had do does did"),
    (MODAL, "will would can could should shall might must"),
    (NEGATION, "not never"),
    (
        ADVERB,
        "just really very also too still already always usually often sometimes even ever quite \
         pretty rather kinda sorta totally actually finally now nowadays currently recently \
         lately anymore again only mostly mainly truly super definitely officially then here \
         instead yet maybe perhaps probably almost sadly else either indeed anyway together \
         somewhat simply fully deeply highly badly newly barely hardly rarely seldom forever \
         soon",
    ),
    (
        FILLER,
        "oh ah well yeah yes yep yup nope nah ok okay hey hi hello wow btw fyi lol lmao haha \
         hahaha hmm um uh ugh omg tbh ngl imo anyways thanks thx please pls plz sorry yay woohoo \
         alright oops ps whoa aww tho rn atm",
    ),
    (
        NUMBER,
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
         fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy \
         eighty ninety hundred thousand million twice once",
    ),
    (
        TIME,
        "today tonight yesterday tomorrow ago day week weekend weekday fortnight month year \
         decade morning afternoon evening night hour minute moment ages time daily weekly \
         monthly yearly nightly semester spring summer autumn winter",
    ),
    (
        TIME | DATE,
        "monday tuesday wednesday thursday friday saturday sunday january february march april \
         june july august september october november december jan feb apr jun jul aug sep sept \
         oct nov dec tue tues thu thurs fri tomorrow q1 q2 q3 q4 noon midnight christmas easter \
         pm o'clock spring summer autumn winter",
    ),
    (
        FRAME,
        "live reside base based work job profession occupation career trade living employ \
         employed employer employee name named call called go like love enjoy adore fan fond \
         keen passion passionate obsessed crazy hate dislike detest loathe despise stand own \
         owner get old age aged turn allergic allergy prefer preference home hobby know speak \
         fluent follow diet drive car play player use keep due schedule scheduled date set fall \
         born birthday person thing something suffer pet mention say tell remember reminder \
         reach number address grow originally hometown town city student attend study take place \
         make happen company eat join member come tall hold user support supporter enthusiast \
         lover report married avoid reaction give where change switch raise lower increase \
         decrease reduce update extend",
    ),
    (
        EMPTY,
        "new brand current big huge massive great real total absolute complete proud little lot \
         lots bit whole full good lovely beautiful wonderful amazing awesome cute adorable \
         strict avid lifelong serious severe bad own longer more right last next kind sort type \
         stuff happy sweet dear beloved entire enough all-time ultimate better part man woman \
         guy",
    ),
    (
        GENERIC,
        "lesson class course membership subscription account habit music food cuisine app injury \
         pain problem issue practice session trip plan diet language brand medication meds pill \
         tablet team club",
    ),
];

/// Each group is a word and others that a paraphrase may put in its place.
pub(super) const SYNONYMS: &str = "apartment flat condo, doctor physician gp, lawyer attorney \
    solicitor, vet veterinarian, developer dev programmer coder, film movie, bike bicycle cycle \
    cyclist, dog puppy pup doggo, cat kitten kitty, afraid scared terrified frightened fear \
    phobia petrified, answer reply response, short brief concise succinct terse, long lengthy \
    detailed, phone mobile cell cellphone smartphone, email e-mail, boss manager supervisor, run \
    runner jog, smoke smoker cigarette cig, swim swimmer, hike hiker, climb climber, drink \
    drinker, guitar guitarist, piano pianist, drum drummer, violin violinist, teach teacher, \
    learn study, buy purchase, diabetes diabetic, asthma asthmatic, celiac coeliac, soccer \
    footy, vegetarian veggie, fiance fiancee fiancé fiancée, roommate flatmate housemate, \
    colleague coworker co-worker, holiday vacation, university uni college, math maths \
    mathematics, cilantro coriander, eggplant aubergine, shrimp prawn, begin start, gray grey, \
    kg kilo kilogram, lb lbs pound, km kilometre kilometer, license licence, television tv, \
    alcohol booze, intolerant intolerance, salary income, left-handed lefty, child kid children, \
    nyc york, surname lastname, dyslexia dyslexic, favorite favourite fav fave, fall autumn, \
    food cuisine, day daily, week weekly, month monthly, night nightly, color colour, wedding \
    marry, flight fly, marathon, deadline";
