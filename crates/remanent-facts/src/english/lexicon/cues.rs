//! The words and phrases of each [`Cue`], and the words of each field of life.

use crate::surface_features::Cue;

/// Commas separate the phrases. Contractions are written out.
pub const CUES: [(Cue, &str); 17] = [
    (Cue::Now, "now, nowadays, these days, currently, as of, since last, ever since"),
    (
        Cue::Henceforth,
        "from now on, from here on, going forward, in future, from today, for good, permanently, \
         permanent, henceforth, from this week, from this month, from this term, onward, onwards",
    ),
    (
        Cue::Swap,
        "switched, switch to, switching, swapped, swap, changed, change, replaced, replaces, \
         replacing, replacement, instead, renamed, rebranded, moved, relocated, migrated, ported, \
         transferred, traded, upgraded, downgraded, reassigned, rescheduled, converted, taken \
         over, took over, takes over, overtaken, overtook, dethroned, in favour of, in favor of, \
         back to, back on, became, become, turned into, promoted, demoted, shifted, jumped ship, \
         rather than, went from, gone from, over to, dyed, repainted, redid, updated, revised, \
         handed, rewrote, rewritten, remortgaged, refinanced, would rather, put me on, different, come to, come round, come around, reverted, flipped",
    ),
    (
        Cue::Stop,
        "quit, stopped, stop, no more, no longer, anymore, any more, any longer, gave up, given \
         up, gave away, given away, ditched, ditch, dropped, drop, cancelled, canceled, sold, \
         scrapped, scrap, binned, dumped, left the, left my, have left, has left, i left, \
         retired, resigned, closed, ended, deleted, uninstalled, wiped, removed, shaved, got rid, \
         done with, is over, are over, am over, got over, gone, off, cut out, died, passed away, \
         broke up, split up, divorced, fired, redundant, expired, lapsed, outgrew, outgrown, grew \
         out, grown out, packed in, kicked, abandoned, lost, shut, fell through, discontinued, \
         rehomed, disbanded, laid off, threw out, thrown out, let go, sacked, discharged, ripped out, hung up, stepped down, stepped back, folded, out of, returned, bye, goodbye, rip, totalled, totaled",
    ),
    (
        Cue::Shift,
        "raised, lowered, increased, decreased, reduced, cut, bumped, upped, doubled, halved, \
         extended, shortened, postponed, delayed, pushed, slipped, brought forward, up to, down \
         to, gone up, went up, gone down, went down, put up, risen, rose, fell, fallen, grown, \
         grew to, shrunk, dropped to, jumped, climbed to, raise, turned, extension, trimmed, slashed",
    ),
    (
        Cue::Outcome,
        "finally, officially, at last, passed, finished, completed, graduated, paid off, cleared, \
         healed, recovered, cured, fixed, gave birth, awarded, for the first time, arrived, qualified, landed, done, sorted, \
         resolved, approved, came through, fully, in full, got engaged, got married, settled, installed, fitted, reconciled, enrolled",
    ),
    (
        Cue::Fresh,
        "new, started, began, begun, joined, bought, just got, picked up, taken up, took up, \
         signed, suddenly, chosen, adopted, opened, recently, lately",
    ),
    (
        Cue::Correction,
        "correction, typo, i meant, scratch that, my mistake, my bad, turns out, turned out, plot \
         twist, update, after all, never mind, forget, actually, was wrong",
    ),
    (
        Cue::Addition,
        "also, too, as well, another, second, third, additional, addition, extra, other, plus, on \
         top, on the side, alongside, besides, added, adding, both, spare, backup, side, one more",
    ),
    (
        Cue::Former,
        "used to, when i was, as a kid, as a child, as a teenager, years ago, back in, back then, \
         growing up, in my twenties, in my teens, formerly, previously, originally, once, former, \
         ex, my first, before, was born, grew up, childhood",
    ),
    (
        Cue::Plan,
        "will, going to, plan, planning, hope, hoping, might, may, maybe, thinking, considering, \
         someday, one day, next year, would love, want to, tempted, toying, dream, wish, \
         eventually, if, applied, applying, turned down, almost, nearly, should, could, wants",
    ),
    (
        Cue::Brief,
        "today, tonight, yesterday, last night, this morning, this afternoon, this evening, this \
         week, this weekend, right now, for now, for the week, for the weekend, for a week, for a \
         few, temporarily, temporary, until, till, while, borrowed, borrowing, rental, loaner, \
         visiting, holiday, vacation, trip, tried, trying, one-off, staying, covering, skipped",
    ),
    (
        Cue::Still,
        "still, as i said, like i said, as i mentioned, reminder, remember, again, as ever, same, \
         remains, remain, continue, unchanged, renewed, kept, keeping",
    ),
    (
        Cue::Habit,
        "every, always, usually, never, daily, weekly, monthly, each, mostly, normally, \
         regularly, a day, a week, a month, a year, per",
    ),
    (Cue::Negation, "not, no, never, without, zero, nothing, none, neither, nor"),
    (
        Cue::Liking,
        "like, likes, love, loves, loving, enjoy, enjoys, adore, fan, prefer, favourite, \
         favorite, fave, fav, obsessed, keen, fond",
    ),
    (Cue::Dislike, "hate, hates, dislike, dislikes, detest, loathe, despise, avoid, gross"),
];

/// Spaces separate the words, which match in any form.
pub const FIELDS: [&str; 32] = [
    "live home house halls flat apartment resident reside based address rent landlord tenant lease \
     bungalow studio dorm move relocate unpacked homeowner",
    "job employer employed unemployed company firm hired career freelance retire resign fired \
     redundant promoted role position title intern contract work",
    "earn salary wage income pay raise rate charge",
    "owe debt loan mortgage balance repay overdraft",
    "bank account savings",
    "budget cost price fee spend",
    "car drive vehicle truck van hatchback sedan suv licence",
    "commute bus train tram subway metro tube cycle bike walk ride",
    "phone iphone android pixel galaxy samsung carrier sim",
    "laptop computer pc desktop macbook thinkpad windows linux ubuntu macos",
    "single dating married engaged divorced girlfriend boyfriend partner wife husband fiance \
     relationship split separated widow proposed",
    "pregnant expecting baby birth born newborn",
    "pet dog cat rabbit hamster parrot",
    "school university student study degree major graduate thesis phd masters grade nursery \
     kindergarten course class",
    "diet vegan vegetarian pescatarian keto paleo meat carbs plant-based fasting steak fish",
    "coffee tea latte espresso decaf caffeine cappuccino matcha americano",
    "alcohol beer wine sober teetotal drink pint whisky",
    "smoke vape nicotine tobacco",
    "sleep bed bedtime wake alarm asleep insomnia",
    "mg dose medication meds pill tablet prescribed prescription",
    "weigh weight kg lb stone",
    "hair bald blonde brunette shave beard haircut dye bob ponytail dreadlocks",
    "glasses contacts lenses lasik eyesight vision",
    "gym workout lift yoga pilates crossfit exercise",
    "name call surname nickname rename codename",
    "deadline due date launch scheduled postponed",
    "boss report lead",
    "answer emoji bullet format tone explanation",
    "shift hours full-time part-time remote office hybrid wfh onsite",
    "afraid frighten terrify scare nervous anxious",
    "alone roommate lodger",
    "sibling brother sister",
];
