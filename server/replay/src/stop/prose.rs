//! A stop in words: what was sought, what was there, and what to do next.

use mynah_changes::{FormDifference, Objection};
use mynah_model::shorten;

use super::cause::{Cause, Facility, Flaw, ModelFailure, Restart, Wanted};

const TEACH_AGAIN: &str = "If the site has changed, teach this step again.";
const CHECK_VALUES: &str = "Check the values that you gave, or teach this step again.";
const NOT_REPEATED: &str = "The action was not repeated.";
const IF_MEANT: &str = "If that is right, teach this step again.";
const SEE_COPIES: &str = "The site may have stored it more than once.";
const SITE_TAKES_IT: &str = "that the site takes it";

/// How much of a page's or a model's text is quoted.
const SHORT_QUOTE: usize = 90;
const QUOTE: usize = 200;
const LONG_QUOTE: usize = 300;
const NAMED_FIELDS: usize = 4;

#[derive(Default)]
pub struct Prose {
    pub sought: String,
    pub found: String,
    pub advice: &'static str,
}

fn prose(sought: impl Into<String>, found: impl Into<String>, advice: &'static str) -> Prose {
    Prose { sought: sought.into(), found: found.into(), advice }
}

/// For a message that says it all.
fn just(found: impl Into<String>) -> Prose {
    prose("", found, "")
}

impl Cause {
    pub fn prose(&self) -> Prose {
        match self {
            Self::Aborted => just("The run was aborted"),
            Self::EndedWhilePaused => {
                prose("", "The run was ended while it was paused", "The steps before this one were done.")
            }
            Self::Browser(message) => just(message),
            Self::NoSignIn { origin, was_tried, is_proxy } => prose(
                "",
                format!(
                    "{origin} {}",
                    if *was_tried { "refused the name and password" } else { "asks for a name and a password" }
                ),
                match (is_proxy, was_tried) {
                    (true, _) => "Give those of the proxy in MYNAH_PROXY, like http://name:password@host:port.",
                    (_, true) => "Check the plan's secret for that sign-in.",
                    _ => "Teach the task again and sign in there, or add the sign-in to the plan's browser settings.",
                },
            ),
            Self::NoCode { name } => prose(
                "",
                format!("The site asks for a one-time code, and nobody gave one for “{name}”"),
                "For runs that nobody attends, give that secret its otpauth:// address, with “mynah secrets set” or on the Schedules page.",
            ),
            Self::BadValue { value, wanted } => just(wanted.complaint(value)),
            Self::Unavailable(facility) => just(facility.absence()),
            Self::NotSaved { what, error } => just(format!("{what} could not be saved: {error}. Check the free space")),

            Self::NotFound { element, seen, has_values, .. } => {
                prose(element, seen, if *has_values { CHECK_VALUES } else { TEACH_AGAIN })
            }
            Self::Ambiguous { element, seen } => {
                prose(element, seen, "Give a value that fits only one, or teach this step again.")
            }
            Self::Unsafe { element, seen } => prose(format!("that it is safe to use {element}"), seen, CHECK_VALUES),
            Self::Unusable { element, flaw } => prose(element, flaw.words(), TEACH_AGAIN),
            Self::Wiped { .. } => {
                prose("the fields as they were filled in", "the page keeps emptying them", CHECK_VALUES)
            }
            Self::ValueNotTaken { value, element, seen } if value.is_empty() => {
                prose(format!("text in {element}"), seen, CHECK_VALUES)
            }
            Self::ValueNotTaken { value, element, seen } => {
                prose(format!("“{value}” in {element}"), seen, CHECK_VALUES)
            }
            Self::DateNotSet { date, seen } => prose(format!("the date {date}"), seen, CHECK_VALUES),
            Self::NumberNotReached { number, shown } => {
                prose(format!("the number {number}"), format!("it goes no nearer than “{shown}”"), CHECK_VALUES)
            }
            Self::NothingToCopy { around, element, text } => {
                let sought = around.as_ref().map_or_else(|| "text".into(), |around| format!("“{}”", around.join("…")));
                prose(
                    format!("{sought} in {element}"),
                    format!("it says “{}”", shorten(text, SHORT_QUOTE)),
                    TEACH_AGAIN,
                )
            }
            Self::OtherRowsSelected { rows } => prose(
                "a table with no other row selected",
                format!("it has {rows} ticked"),
                "Clear the selection on the site, or add a step that does.",
            ),
            Self::NotSoleRow { row, seen } => prose(
                format!("a table with one row{}", row.as_ref().map(|row| format!(", for “{row}”")).unwrap_or_default()),
                seen,
                "Give a value that fits only one. To select whatever is there, teach it again and say “all”.",
            ),
            Self::FocusLost { element: None } => prose("the focus in the field", "the page moved it away", TEACH_AGAIN),
            Self::FocusLost { element: Some(element) } => {
                prose(format!("the focus in {element}"), "the page keeps moving it away", TEACH_AGAIN)
            }
            Self::DragOutOfView => prose("both ends of the drag in view", "they are too far apart", TEACH_AGAIN),
            Self::NoFileChooser => prose("a file chooser", "none opened", TEACH_AGAIN),
            Self::NoNewTab => prose("a new tab", "none opened", TEACH_AGAIN),
            Self::HistoryEnds => prose("another page in the tab's history", "the history ends here", TEACH_AGAIN),

            Self::CheckFailed { check, seen, commits } => {
                prose(format!("that {check}"), seen, if *commits { NOT_REPEATED } else { CHECK_VALUES })
            }
            Self::UnknownState { known, seen } => prose(
                format!("that {}", known.join(", or that ")),
                seen,
                "No demonstration showed this. Show the task again for this case.",
            ),
            Self::OtherAccount { name } => prose(
                "",
                format!("Someone is signed in already, and the page does not show that it is “{name}”"),
                "Sign out there, or run the plan with another profile.",
            ),
            Self::Restart(Restart::SignedOut) => just("The site asked for a sign-in"),
            Self::Restart(Restart::TooFast) => just("The page had not yet taken in what was typed"),
            Self::NoDialog => prose("a dialog", "none opened", NOT_REPEATED),
            Self::UnexpectedDialog { expected, kind, message } => prose(
                expected.as_ref().map_or_else(|| "no dialog".into(), |text| format!("a dialog that says “{text}”")),
                match kind.as_str() {
                    "beforeunload" => "a warning that leaving would lose changes".into(),
                    _ => format!("a dialog that says “{}”", shorten(message, QUOTE)),
                },
                "It was dismissed. If it belongs to the task, teach this step again.",
            ),
            Self::NoAnswer => prose("the site's answer", "none came in a minute", NOT_REPEATED),
            Self::PageRefused { text } => prose(SITE_TAKES_IT, format!("the page says “{text}”"), NOT_REPEATED),
            Self::RequestFailed { place, status, is_change } => prose(
                SITE_TAKES_IT,
                if *status == 0 {
                    format!("{place} did not answer")
                } else {
                    format!("{place} answered with error {status}")
                },
                if *is_change { NOT_REPEATED } else { "Check the address and that the site is up." },
            ),
            Self::ChangeHeld(Objection::Differs(difference)) => prose("", difference.to_string(), IF_MEANT),
            Self::ChangeHeld(Objection::Unexpected(request)) => prose(
                "",
                format!("The page would send {request}, which it did not when the task was shown"),
                TEACH_AGAIN,
            ),
            Self::ChangeMissing { endpoint } => {
                prose(format!("the change {endpoint}"), "the page did not send it", TEACH_AGAIN)
            }
            Self::ChangeRefused { why } => prose("", why, NOT_REPEATED),
            Self::AskedAgain => prose("", "The site asked for the same change again, and it was held back", SEE_COPIES),
            Self::FormDiffers(difference) => prose("", form_words(difference), IF_MEANT),
            Self::SecretElsewhere { shown, now } => prose(
                "",
                format!("The secret was shown on {shown}, and would now be typed on {now}"),
                "If the site has moved, teach this step again.",
            ),
            Self::NotApproved => just("The change was not approved"),
            Self::CannotHoldBack => prose(
                "",
                "This step may change the site in a way that Mynah cannot hold back",
                "Turn the step off, or run the plan in the ordinary way.",
            ),
            Self::Rehearsed => just("The rehearsal has come to its first change"),
            Self::DownloadBroke { name } => just(format!("The download of “{name}” broke off")),
            Self::RecipeFailed { name, why } => {
                prose(format!("a result from “{name}”"), why.trim_end_matches('.'), NOT_REPEATED)
            }

            Self::ListUnusable { fields, seen } => prose(
                format!("the list with {}", fields[..fields.len().min(NAMED_FIELDS)].join(", ")),
                seen,
                TEACH_AGAIN,
            ),
            Self::ListChanged => prose(
                "the list as it was left",
                "it came back with other rows",
                "Open each item in a tab of its own, so that the list keeps its filter.",
            ),
            Self::SentAlready => just("This row's change was sent already"),
            Self::ItemsLeft { left, done, first, has_given_up } => prose(
                "",
                format!(
                    "Of the rows, {done} done and {left} left{}. {}",
                    if *has_given_up { ", and the rest not tried, since so many failed in a row" } else { "" },
                    first.trim_end_matches('.')
                ),
                "See to the rows that are left.",
            ),
            Self::MoreRows { seen, sign } => prose(
                "the whole list",
                format!("{seen} rows, and {sign}"),
                "If the list has a pager, give its name in the loop. If not, tell the loop to stay on its page.",
            ),
            Self::OtherHeadings { rows } => prose(
                "",
                format!("The list was gone through, and the page has {rows} more such rows under other headings"),
                "Say in the loop whether they are meant too.",
            ),
            Self::NoRowApplies { rows, element } => prose(
                element,
                format!("none of the {rows} rows has it"),
                "If there was nothing to do, all is well. If the site has changed, teach this step again.",
            ),
            Self::Host(words) => just(words),
            Self::BadValues { sought, why } => prose(sought, why, CHECK_VALUES),
            Self::TooManyItems { cap } => prose(
                format!("at most {cap} items"),
                "the list has more",
                "Those before the cap were done. Raise the cap if there should be more.",
            ),
            Self::FilterUnclear { filter, row, why } => {
                prose(format!("whether {filter} in the row of “{row}”"), why, "Change the loop's filter.")
            }

            Self::Model(failure) => failure.prose(),
            Self::FallbackFailed { rules, model } => {
                let (rules, model) = (rules.prose(), model.prose());
                let advice = if model.advice.is_empty() { rules.advice } else { model.advice };
                prose(rules.sought, format!("{}. {}", rules.found, model.found), advice)
            }
        }
    }
}

pub fn form_words(FormDifference { label, now, wanted, was_entered, .. }: &FormDifference) -> String {
    let quoted =
        |text: &str| if text.is_empty() { "empty".into() } else { format!("“{}”", shorten(text, SHORT_QUOTE)) };
    match wanted {
        None => format!("“{label}” is ticked, and the form had no such box when the task was shown"),
        Some(wanted) if *was_entered => format!("{label} would be {}. You gave {}", quoted(now), quoted(wanted)),
        Some(wanted) => format!("{label} would be {}. You showed {}", quoted(now), quoted(wanted)),
    }
}

impl Wanted {
    fn complaint(&self, value: &str) -> String {
        match self {
            Self::BoxState => format!("“{value}” is not a state of a box. Write true or false"),
            Self::WheelTurn => format!("“{value}” is not a turn of the wheel. Write it like 0,240"),
            Self::Date { format } => format!("“{value}” is not a date. Write it as {format}"),
            Self::Time { like } => format!("“{value}” is not such a time. Write it like {like}"),
            Self::Number => format!("“{value}” is not a number"),
            Self::File => format!("There is no file “{value}”. Check the path"),
        }
    }
}

impl Facility {
    fn absence(self) -> &'static str {
        match self {
            Self::Host => "This step cannot be done here. Run the whole plan",
            Self::Recipes => "A recipe cannot be run here. Run the whole plan",
            Self::Sound => "Sound cannot be captured here. Run the whole plan",
            Self::ComputerUse => "A step in plain words needs Computer Use. Set GEMINI_API_KEY",
        }
    }
}

impl Flaw {
    fn words(self) -> &'static str {
        match self {
            Self::DodgesClicks => "it moved away from each click, so none was let through",
            Self::DodgesDrag => "it moved away as the drag began",
            Self::TakesNoFocus => "it does not take the focus",
            Self::TakesNoTyping => "it is there, but takes no typing",
            Self::OptionNotClickable => "its option cannot be clicked",
        }
    }
}

impl ModelFailure {
    fn prose(&self) -> Prose {
        match self {
            Self::Service(message) => just(message),
            Self::CostLimit { usd } => prose(
                "",
                format!("Computer Use reached its limit of ${usd:.2} a run"),
                "Raise GEMINI_MAX_COST, or teach this step again.",
            ),
            Self::TurnLimit { turns } => {
                prose("", format!("Computer Use did not finish in {turns} turns"), NOT_REPEATED)
            }
            Self::DidNothing { said } => just(format!("Computer Use did nothing, and said “{}”", shorten(said, QUOTE))),
            Self::GaveUp { reason } => {
                prose("", format!("Computer Use gave up: {}", shorten(reason, LONG_QUOTE)), TEACH_AGAIN)
            }
            Self::SecretShown => just("The page shows a secret, so no picture of it was sent to Gemini"),
            Self::NoPicture => just("The page gave no picture for Computer Use"),
            Self::Forbidden { reason } => just(format!("Gemini forbids this action: {reason}")),
            Self::NobodyToAsk { question } => prose(
                "",
                format!("Gemini wants a person's yes first: {question}"),
                "Run the plan from the app or a terminal.",
            ),
            Self::NotAllowed { question } => just(format!("The action was not allowed: {question}")),
        }
    }
}
