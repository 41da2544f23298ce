//! The causes of a stop. Each names its culprit: `element` is a target in words, and `seen` what the page had.

use mynah_changes::{FormDifference, Objection};
use mynah_model::Sent;

#[derive(Clone, Debug)]
pub enum Cause {
    Aborted,
    EndedWhilePaused,
    Browser(String),
    /// A value that the action cannot use.
    BadValue {
        value: String,
        wanted: Wanted,
    },
    Unavailable(Facility),
    NotSaved {
        what: &'static str,
        error: String,
    },

    /// With `is_open`, no value of the user's is in doubt, so a model may try.
    NotFound {
        element: String,
        seen: String,
        has_values: bool,
        is_open: bool,
    },
    Ambiguous {
        element: String,
        seen: String,
    },
    /// Using the element would mean something else than was shown.
    Unsafe {
        element: String,
        seen: String,
    },
    Unusable {
        element: String,
        flaw: Flaw,
    },
    /// The page has emptied the fields of these steps, which may be done again.
    Wiped {
        steps: Vec<String>,
    },
    /// The element does not offer or keep what the step gives it.
    ValueNotTaken {
        value: String,
        element: String,
        seen: String,
    },
    DateNotSet {
        date: String,
        seen: String,
    },
    NumberNotReached {
        number: f64,
        shown: String,
    },
    NothingToCopy {
        around: Option<Vec<String>>,
        element: String,
        text: String,
    },
    OtherRowsSelected {
        rows: String,
    },
    /// `row` is the text that the one row was to have.
    NotSoleRow {
        row: Option<String>,
        seen: String,
    },
    FocusLost {
        element: Option<String>,
    },
    DragOutOfView,
    NoFileChooser,
    NoNewTab,
    HistoryEnds,

    /// With `commits`, the action was one that can change the site.
    CheckFailed {
        check: String,
        seen: String,
        commits: bool,
    },
    /// None of the situations that a fork knows holds, or more than one does.
    UnknownState {
        known: Vec<String>,
        seen: String,
    },
    /// The site asks for no sign-in, and does not show that this user is the one who is signed in.
    OtherAccount {
        name: String,
    },
    /// The site or the proxy asks the browser itself for a sign-in.
    NoSignIn {
        origin: String,
        was_tried: bool,
        is_proxy: bool,
    },
    NoCode {
        name: String,
    },
    /// The run begins again from where it last stored something. This is no failure.
    Restart(Restart),
    NoDialog,
    UnexpectedDialog {
        expected: Option<String>,
        kind: String,
        message: String,
    },
    NoAnswer,
    PageRefused {
        text: String,
    },
    /// The status 0 is no answer.
    RequestFailed {
        place: String,
        status: u16,
        is_change: bool,
    },
    /// A request did not agree with the demonstration, and stayed in the browser.
    ChangeHeld(Objection),
    ChangeMissing {
        endpoint: String,
    },
    ChangeRefused {
        why: String,
    },
    /// The site redirected a change in a way that would send it again.
    AskedAgain,
    FormDiffers(FormDifference),
    SecretElsewhere {
        shown: String,
        now: String,
    },
    NotApproved,
    /// The step may change the site in a way that cannot be held back.
    CannotHoldBack,
    /// A rehearsal has come to its first change. This ends the run, and is no failure.
    Rehearsed,
    DownloadBroke {
        name: String,
    },
    RecipeFailed {
        name: String,
        why: String,
    },

    ListUnusable {
        fields: Vec<String>,
        seen: String,
    },
    ListChanged,
    /// The list has shown a row again, and its change stayed in the browser.
    SentAlready,
    /// A loop went on past rows that it could not do. `first` says why it left the first.
    ItemsLeft {
        left: usize,
        done: usize,
        first: String,
        has_given_up: bool,
    },
    /// The loop has done the rows that it saw.
    MoreRows {
        seen: usize,
        sign: String,
    },
    OtherHeadings {
        rows: usize,
    },
    NoRowApplies {
        rows: usize,
        element: String,
    },
    /// The memory, a message, a file or another plan, in the words of the program around the run.
    Host(String),
    /// A comparison or a computation.
    BadValues {
        sought: String,
        why: String,
    },
    TooManyItems {
        cap: usize,
    },
    FilterUnclear {
        filter: String,
        row: String,
        why: String,
    },

    Model(ModelFailure),
    /// Rules found nothing, and then the model did not get there either.
    FallbackFailed {
        rules: Box<Cause>,
        model: Box<Cause>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Restart {
    SignedOut,
    /// The page had not taken a value in yet when it made its change, which was held back.
    TooFast,
}

#[derive(Clone, Debug)]
pub enum Wanted {
    BoxState,
    WheelTurn,
    Date { format: String },
    Time { like: String },
    Number,
    File,
}

/// What a run may be without.
#[derive(Clone, Copy, Debug)]
pub enum Facility {
    Host,
    Recipes,
    Sound,
    ComputerUse,
}

/// Why an element that was found cannot be used.
#[derive(Clone, Copy, Debug)]
pub enum Flaw {
    DodgesClicks,
    DodgesDrag,
    TakesNoFocus,
    TakesNoTyping,
    OptionNotClickable,
}

#[derive(Clone, Debug)]
pub enum ModelFailure {
    Service(String),
    CostLimit { usd: f64 },
    TurnLimit { turns: usize },
    DidNothing { said: String },
    GaveUp { reason: String },
    SecretShown,
    NoPicture,
    Forbidden { reason: String },
    NobodyToAsk { question: String },
    NotAllowed { question: String },
}

impl Cause {
    /// What the cause alone says about whether the step reached the site.
    pub(super) fn sent(&self) -> Sent {
        match self {
            Self::Aborted
            | Self::CheckFailed { commits: true, .. }
            | Self::NoDialog
            | Self::NoAnswer
            | Self::ChangeRefused { .. }
            | Self::AskedAgain
            | Self::PageRefused { .. }
            | Self::RequestFailed { is_change: true, .. }
            | Self::RecipeFailed { .. }
            | Self::Model(ModelFailure::TurnLimit { .. }) => Sent::Maybe,
            Self::FallbackFailed { model, .. } => model.sent(),
            _ => Sent::No,
        }
    }
}
