//! The kinds of thing whose names decide how a fact is read: a car is replaced, a pet is not.

use super::Tags;

pub const PERSON: Tags = 1 << 23;
/// A role that one person fills at a time.
pub const SOLE: Tags = 1 << 24;
pub const PET: Tags = 1 << 25;
pub const JOB: Tags = 1 << 26;
/// A job that is as often a hobby.
pub const CRAFT: Tags = 1 << 27;
pub const CAR: Tags = 1 << 28;
pub const PHONE: Tags = 1 << 29;
pub const COMPUTER: Tags = 1 << 30;
pub const DIET: Tags = 1 << 31;
pub const FAITH: Tags = 1 << 32;
pub const COLOUR: Tags = 1 << 33;
pub const AILMENT: Tags = 1 << 34;
pub const EVENT: Tags = 1 << 35;
pub const DWELLING: Tags = 1 << 36;
/// A country or a state, which may well contain the town that another fact names.
pub const REGION: Tags = 1 << 37;
pub const LANGUAGE: Tags = 1 << 38;
pub const FOOD: Tags = 1 << 39;
pub const MEAT: Tags = 1 << 40;
pub const ALCOHOL: Tags = 1 << 41;
pub const PASTIME: Tags = 1 << 42;
/// A noun that names an attribute with one value.
pub const SLOT: Tags = 1 << 43;
pub const UNIT: Tags = 1 << 44;
pub const SCHOOL: Tags = 1 << 45;
pub const ADJECTIVE: Tags = 1 << 46;
/// A passing feeling or state.
pub const MOOD: Tags = 1 << 47;
/// A word of small talk, which names nothing in particular.
pub const VAGUE: Tags = 1 << 48;
/// A word about the task at hand.
pub const TASK: Tags = 1 << 49;
pub const PARTNER: Tags = 1 << 50;
pub const CHILD: Tags = 1 << 51;
pub const TRANSPORT: Tags = 1 << 52;
/// A word about how answers are written.
pub const STYLE: Tags = 1 << 53;

/// The kinds that tie a sentence to someone's life.
pub const CONCRETE: Tags = PERSON
    | PET
    | JOB
    | CRAFT
    | CAR
    | PHONE
    | COMPUTER
    | DIET
    | FAITH
    | AILMENT
    | EVENT
    | DWELLING
    | REGION
    | LANGUAGE
    | FOOD
    | PASTIME
    | SLOT
    | SCHOOL;

pub(super) const KINDS: [(Tags, &str); 32] = [
    (
        super::CONTRAST,
        "work office home business personal other second third first middle last backup spare \
         old older elder eldest oldest younger youngest ex former previous favourite favorite \
         fav fave least best emergency maiden",
    ),
    (
        PERSON,
        "sister sis brother bro sibling twin parent grandparent grandma grandmother granny nan \
         gran grandpa grandfather granddad grandad grandson granddaughter grandchild \
         grandchildren grandkid aunt uncle cousin niece nephew friend buddy mate colleague \
         coworker neighbour neighbor roommate flatmate housemate family mother mom mum father \
         dad stepmother stepfather stepdad stepmom mother-in-law father-in-law sister-in-law \
         brother-in-law in-laws mentor client ex",
    ),
    (
        PERSON | CHILD,
        "son daughter child children kid baby toddler boy girl stepson stepdaughter newborn",
    ),
    (
        PERSON | SOLE | PARTNER,
        "wife husband hubby spouse partner boyfriend girlfriend bf gf fiance fiancee fiancé \
         fiancée",
    ),
    (
        PERSON | SOLE,
        "boss manager supervisor landlord landlady doctor gp dentist therapist accountant lawyer \
         advisor adviser trainer coach vet hairdresser barber nanny physio",
    ),
    (
        PET,
        "pet dog puppy pup doggo cat kitten kitty rabbit bunny hamster parrot budgie cockatiel \
         goldfish turtle tortoise snake lizard gecko horse pony ferret rat gerbil guinea \
         labrador retriever beagle poodle terrier greyhound collie spaniel corgi husky pug \
         dachshund bulldog shepherd tabby hen goat bird",
    ),
    (
        JOB,
        "nurse doctor physician surgeon dentist vet veterinarian pharmacist paramedic midwife \
         therapist physio teacher professor lecturer tutor librarian engineer developer dev \
         programmer designer architect analyst scientist researcher manager director ceo cto cfo \
         coo vp founder consultant accountant auditor lawyer attorney solicitor paralegal judge \
         banker trader broker chef waiter waitress server barista bartender cashier clerk \
         receptionist secretary assistant administrator admin electrician plumber carpenter \
         mechanic welder builder contractor farmer driver trucker pilot attendant officer \
         firefighter soldier journalist editor reporter translator interpreter producer \
         recruiter marketer salesman salesperson rep agent realtor technician specialist \
         coordinator supervisor lead head executive intern apprentice freelancer cleaner janitor \
         hairdresser stylist barber florist butcher tailor courier counsellor counselor worker \
         instructor principal chemist economist statistician optometrist psychiatrist dietitian \
         nutritionist copywriter surveyor actuary nanny guard associate operator inspector \
         planner strategist postdoc resident hygienist caregiver carer pastor priest",
    ),
    (
        CRAFT,
        "writer author artist painter photographer musician singer dancer actor actress baker \
         cook gardener poet illustrator dj coach trainer blogger streamer potter filmmaker",
    ),
    (
        CAR,
        "toyota honda ford chevy chevrolet nissan subaru mazda hyundai kia volkswagen vw bmw \
         audi mercedes volvo tesla jeep lexus peugeot renault fiat skoda citroen porsche ferrari \
         rivian dodge civic corolla camry prius outback rav4 mustang f-150 fiesta hatchback \
         sedan suv minivan pickup polestar dacia vauxhall opel mitsubishi suzuki buick cadillac \
         chrysler gmc acura infiniti jaguar saab alfa maserati lincoln miata wrangler tacoma \
         impreza forester accord altima sienna odyssey passat jetta",
    ),
    (PHONE, "iphone pixel galaxy android samsung oneplus xiaomi huawei nokia motorola fairphone"),
    (
        COMPUTER,
        "macbook thinkpad chromebook dell xps imac mac lenovo asus acer windows linux ubuntu \
         fedora debian macos",
    ),
    (
        DIET,
        "vegetarian veggie vegan pescatarian pescetarian keto paleo carnivore omnivore \
         flexitarian plant-based",
    ),
    (
        FAITH,
        "christian catholic protestant muslim jewish hindu buddhist sikh atheist agnostic mormon",
    ),
    (
        COLOUR,
        "red orange yellow green blue purple pink brown black white grey gray silver teal blonde \
         blond navy beige",
    ),
    (
        AILMENT,
        "allergy allergic asthma asthmatic diabetes diabetic migraine arthritis cancer anxiety \
         depression adhd autism autistic dyslexia dyslexic insomnia eczema epilepsy celiac \
         coeliac intolerant intolerance injury pain flu covid surgery therapy medication meds \
         pill insulin pregnant disease disorder syndrome infection hypertension cholesterol knee \
         ankle wrist shoulder leg arm hip blind deaf cough rash fever acne concussion fracture \
         tendonitis sciatica reflux vertigo tinnitus pneumonia bronchitis wheelchair cast \
         crutches sling diagnosis anemia anaemia glasses braces colorblind colourblind",
    ),
    (
        EVENT,
        "meeting appointment appt deadline launch release wedding party exam test interview \
         flight trip holiday vacation conference presentation surgery operation concert recital \
         ceremony graduation anniversary birthday bday reunion demo review defense defence viva \
         workshop marathon race tournament competition festival lesson class standup checkup \
         check-up closing hearing audit inspection retreat offsite funeral honeymoon gig show \
         exhibition session",
    ),
    (
        DWELLING,
        "apartment flat house condo studio cottage cabin bungalow townhouse loft dorm farm \
         houseboat duplex home place room",
    ),
    (
        REGION,
        "usa america uk england scotland wales ireland britain canada mexico brazil argentina \
         chile peru colombia france germany spain portugal italy greece netherlands holland \
         belgium switzerland austria poland czechia hungary romania sweden norway denmark \
         finland iceland estonia ukraine russia turkey israel egypt morocco nigeria kenya ghana \
         india pakistan china japan korea taiwan thailand vietnam indonesia malaysia philippines \
         australia zealand europe asia africa california texas florida ohio oregon colorado \
         arizona michigan illinois massachusetts virginia georgia carolina pennsylvania \
         minnesota wisconsin tennessee utah nevada vermont maine montana alaska ontario quebec \
         alberta bavaria",
    ),
    (
        LANGUAGE,
        "english spanish french german italian portuguese dutch russian polish swedish norwegian \
         danish finnish greek turkish arabic hebrew hindi urdu bengali tamil mandarin cantonese \
         chinese japanese korean vietnamese thai swahili",
    ),
    (
        FOOD,
        "coffee tea espresso latte milk dairy cheese egg bread gluten sugar chocolate pizza \
         pasta sushi ramen curry rice soup salad fruit vegetable mushroom onion garlic tomato \
         olive cilantro coriander nut peanut shellfish seafood fish shrimp spicy cake dessert \
         taco soda juice caffeine cuisine dish recipe broccoli",
    ),
    (FOOD | MEAT, "meat beef pork chicken lamb steak bacon burger ham sausage"),
    (FOOD | ALCOHOL, "alcohol booze beer wine whisky whiskey vodka gin cocktail"),
    (
        PASTIME,
        "hike swim climb cycle ski surf skate sail kayak camp knit sew crochet paint dance bake \
         cook garden jog running yoga pilates gym tennis golf soccer football basketball \
         baseball volleyball hockey rugby cricket badminton squash padel pickleball chess poker \
         guitar piano violin cello drum bass flute saxophone ukulele choir band jazz rock techno \
         opera pottery photography poetry novel reading writing drawing fishing boxing karate \
         judo crossfit gaming anime hobby bike meditation woodworking movie film podcast",
    ),
    (
        SLOT,
        "name surname nickname email e-mail address number birthday bday age height weight \
         salary income rent mortgage budget password pin username handle pronoun timezone zone \
         postcode zip major title size dose dosage rate deadline hometown nationality bank \
         provider carrier insurer editor ide browser laptop phone car gym commute shift type \
         extension plate cell mobile insurance home profession occupation office desk locker \
         employer company job role stack framework language database currency thesis topic \
         balance score",
    ),
    (
        UNIT,
        "mg ml kg kilo lb lbs pound stone km mile k cm ft foot feet inch dollar euro buck quid \
         percent cup glass pack am pm gram",
    ),
    (
        SCHOOL,
        "school university uni college academy degree phd masters master bachelor mba thesis \
         dissertation student undergrad primary elementary kindergarten nursery preschool \
         daycare freshman sophomore grade diploma bootcamp",
    ),
    (
        ADJECTIVE,
        "married engaged divorced widowed separated single retired based called named employed \
         unemployed self-employed obsessed interested scared terrified afraid allergic pregnant \
         addicted hooked tall short small large big old young new good bad great nice fine best \
         better worse hard easy tough cheap slow fast quiet loud hot cold warm high low late \
         early long smart kind sweet cute fun cool weird strict shy lazy broken dead sick ill \
         well sober due fluent gone located remotely elderly lonely friendly healthy noisy heavy \
         funny pricey rainy sunny windy ugly crazy tricky awesome amazing full empty clean dirty \
         free open huge tiny strong weak sore safe rough wild rude mad perfect messy",
    ),
    (
        ADJECTIVE | MOOD,
        "tired exhausted sleepy hungry starving thirsty bored happy glad sad upset angry annoyed \
         excited thrilled stoked pumped nervous anxious worried stressed overwhelmed confused \
         curious sure unsure certain ready busy grateful thankful proud lucky blessed surprised \
         shocked amazed impressed frustrated stuck lost fine okay good great alright done \
         concerned determined motivated inspired hopeful confident eager torn relieved \
         disappointed drunk cold hot late kidding joking serious honest right wrong aware able \
         willing down swamped knackered grumpy",
    ),
    (
        VAGUE,
        "thing stuff something anything everything nothing someone anyone everyone everybody \
         people others way lot life world journey experience feeling joy happiness peace love \
         passion dream goal hope strength courage support encouragement motivation inspiration \
         difference impact progress effort challenge chance opportunity idea thought point sense \
         word advice help tip suggestion kindness memory moment blast fun best better good great \
         amazing awesome nice cool special important hard tough positive future reminder \
         connection bond purpose energy vibe beauty power heart mind soul spirit step path break \
         rest try go keep make get feel give take bring mean stay push look come find see need \
         want put share work enjoy inspire motivate remind appreciate believe forward going \
         worth sure one pic picture photo news plan problem question adventure taste detail \
         growth success balance comfort calm perspective approach strategy decision option track \
         part side place matter ahead",
    ),
    (
        TASK,
        "error bug code function query script file exception line variable output typo paragraph \
         sentence message prompt example answer explanation page button link attachment \
         screenshot snippet formula spreadsheet traceback compiler picture photo pic lunch \
         dinner breakfast nap shower bed headache snack weather battery wifi internet traffic",
    ),
    (
        TRANSPORT,
        "bus train tram subway metro tube ferry bike bicycle cycle walk drive car scooter foot \
         carpool",
    ),
    (
        STYLE,
        "answer reply response respond explanation summary bullet emoji metric imperial unit \
         tone formal concise brief format markdown jargon celsius fahrenheit spelling",
    ),
];
