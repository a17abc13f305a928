//! `remanent facts`.

mod change;

use remanent::{Fact, FactKind, FactQuery, FactStatus, Memory, Time, internal};
use remanent_api::{Error, Result};

use self::change::Change;
use crate::app::App;
use crate::args::{named, time};
use crate::console::facts::describe_all;

const EXAMPLES: &str = "\
Examples:
  remanent facts --user ana
  remanent facts --user ana --all
  remanent facts --user ana --as-of 2024-03-01
  remanent facts --user ana add --expires 2030-06-30 \"Is on parental leave\"
  remanent facts --user ana edit FACT_ID \"Lives in Lyon\"
  remanent facts --user ana restore FACT_ID

`remanent forget --fact` erases one.";

/// List what is known about a user, oldest first, or add, edit or restore a fact
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Facts {
    /// Whose memory. Required
    // clap cannot require a flag that may stand on either side of a subcommand.
    #[arg(long, short, global = true)]
    user: Option<String>,
    /// List superseded facts too
    #[arg(long)]
    all: bool,
    /// List them as they stood at this time, or at the end of this day
    #[arg(long, value_name = "TIME", value_parser = time::latest)]
    as_of: Option<Time>,
    /// observation, manual or insight. May be repeated [default: observation and manual]
    #[arg(long, value_delimiter = ',', value_parser = named::variant::<FactKind>)]
    kind: Vec<FactKind>,
    /// List only those about this person
    #[arg(long, value_name = "NAME")]
    subject: Option<String>,
    /// List only this agent's facts
    #[arg(long)]
    agent: Option<String>,
    #[command(subcommand)]
    change: Option<Change>,
}

impl Facts {
    pub fn run(self, app: &App) -> Result<()> {
        let user = self.user.ok_or_else(|| Error::invalid("say whose facts, with --user"))?;
        let plain = FactQuery::new(&user);
        let mut listing = plain.clone().all(self.all);
        (listing.as_of, listing.subject, listing.agent) = (self.as_of, self.subject, self.agent);
        if !self.kind.is_empty() {
            listing.kinds = self.kind;
        }
        match self.change {
            None => list(app, listing),
            Some(change) if listing == plain => change.run(app, &user),
            Some(_) => Err(Error::invalid(
                "only --user may stand before add, edit or restore: the rest choose what to list",
            )),
        }
    }
}

fn list(app: &App, listing: FactQuery) -> Result<()> {
    let (memory, all) = (app.open_existing()?, listing.all);
    // Always read superseded facts too, to show what each current fact replaced.
    let known = every_page(&memory, listing.all(true))?;
    let shown = known.iter().filter(|fact| all || fact.status == FactStatus::Current);
    let shown: Vec<_> = shown.cloned().collect();
    app.console.result(&internal::page(shown.iter().collect(), None), || {
        if shown.is_empty() {
            app.console.note("there are no such facts");
        }
        describe_all(&shown, &known, 0)
    })
}

pub fn every_page(memory: &Memory, listing: FactQuery) -> Result<Vec<Fact>> {
    let (mut listing, mut facts) = (listing.limit(memory.limits().page_size), Vec::new());
    loop {
        let page = memory.facts(&listing)?;
        facts.extend(page.items);
        let Some(next) = page.next else { return Ok(facts) };
        listing = listing.cursor(next);
    }
}
