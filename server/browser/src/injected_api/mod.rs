//! The injected script's functions, as methods of `Frame`. Their JavaScript is in `injected/`, under the same names.
//!
//! `seek` finds an element and keeps it in a `Slot`, and most other functions work on a kept element. A `Point` that
//! is given for a click comes with a guard, which swallows input that would land elsewhere.

mod answers;
mod queries;

use mynah_model::{List, Locator, Point, TypingMode, date::Date};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

pub use self::{answers::*, queries::*};
use crate::{Error, Frame, Result, cdp::by_value, page::Manner};

/// Declares a method for each function. One with no result here has its result ignored.
macro_rules! injected {
    ($($(#[$doc:meta])* fn $method:ident = $name:literal($($argument:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        impl Frame {$(
            $(#[$doc])*
            pub async fn $method(&self, $($argument: $kind),*) -> Result<injected!(@type $($result)?)> {
                let value = self.invoke($name, vec![$(by_value(json!($argument))),*], Manner::ForValue).await?;
                injected!(@read $name, value $(, $result)?)
            }
        )*}
    };
    (@type) => { () };
    (@type $result:ty) => { $result };
    (@read $name:literal, $value:ident) => { read::<IgnoredAny>($name, $value).map(drop) };
    (@read $name:literal, $value:ident, $result:ty) => { read::<$result>($name, $value) };
}

// Finding and revealing.
injected! {
    /// Finds an element, readies it for its use, and keeps it.
    fn seek = "seek"(query: &Query, options: &SeekOptions) -> Sighting;
    /// What the page has in place of an element that was not found, in words.
    fn what_is_there = "whatIsThere"(query: &Query) -> String;
    /// The next section, menu or tab that may hide the element.
    fn next_opening = "open"(query: &Query) -> Option<Opening>;
    /// The way out of whatever covers the element.
    fn way_out = "dismiss"(query: &Query, notices: &[Query]) -> Option<WayOut>;
    /// Whether the page shows a field by which to sign in.
    fn asks_to_sign_in = "asksToSignIn"() -> bool;
    /// Keeps the page from hearing that it is left, and takes out what it keeps in its tab.
    fn prepare_to_leave = "prepareToLeave"();
    fn stored_entries = "storedEntries"() -> Vec<(String, String)>;
    fn frame_title = "frameTitle"() -> String;
    /// False once there is nowhere left to scroll to.
    fn scroll_on = "scrollOn"(query: &Query) -> bool;
    fn next_page = "turnPage"(query: &Query, recorded_pager: Option<&Query>) -> Option<Point>;
    /// A text that changes when the element's list does.
    fn list_content = "listContent"(query: &Query) -> String;
    fn until_list_fills = "listFills"(query: &Query, ms: u64);
    fn bring_into_view = "bringIntoView"(slot: Slot);
    /// `None` for a point that is out of view.
    fn points_in = "pointsIn"(slot: Slot, fractions: &[Point]) -> Vec<Option<Point>>;
    fn page_size = "pageSize"() -> Point;
}

// Waiting. Each gives up after `ms`.
injected! {
    fn next_change = "nextChange"(ms: u64);
    fn next_frame = "nextFrame"();
    fn changes_within = "changes"(ms: u64) -> bool;
    /// Until the page has not changed for `rest_ms`. True if it has not changed at all.
    fn rest = "rest"(rest_ms: u64, ms: u64) -> bool;
    /// Until short animations have ended.
    fn glide_ends = "glideEnds"();
    fn value_changes = "valueChange"(slot: Slot, from: &str, ms: u64) -> bool;
}

// Acting.
injected! {
    /// Ends the guard, and says what became of the input.
    fn input_outcome = "inputOutcome"() -> InputOutcome;
    /// Readies the page for a key that is meant for no element in particular. Gives the errors that it shows.
    fn expect_keys = "expectKeys"() -> Vec<String>;
    /// Sets a field that takes no typing, as its picker would.
    fn set_value = "setValue"(value: &str);
    /// Gives what is wrong, if it could not be done.
    fn highlight = "highlight"(text: Option<&str>, caret: TypingMode) -> Option<String>;
    /// Sets a list or a box of the target's form to show this. False if it cannot.
    fn put_back = "putBack"(key: &str, shown: &str) -> bool;
    fn scroll_to_edge = "scrollTo"(edge: &str, in_target: bool);
    fn pick_options = "pickOptions"(labels: &str, by_value: bool) -> OptionPick;
    fn picked_option = "pickedOption"() -> Option<Point>;
    /// Remembers what looks like the option before its list opens.
    fn note_shown = "noteShown"(option: &Query);
    fn shows_choice = "showsChoice"(label: &str) -> bool;
    fn shows_options = "showsOptions"() -> bool;
    /// Readies the search field for the key that enters its text. False if that would take another entry.
    fn expect_entry = "expectEntry"(text: &str) -> bool;
    /// The target, or the other of a pair of buttons that count up and down.
    fn stepper = "stepper"(other: bool) -> Option<Point>;
    fn calendar_opens = "calendarOpens"(ms: u64) -> bool;
    fn calendar_move = "calendarMove"(date: Date) -> CalendarMove;
    fn day_is_unpicked = "dayIsUnpicked"(date: Date) -> bool;
}

// Reading and checking.
injected! {
    /// Waits for a check to pass. With `step`, the field is remembered, and if it is `kept` must hold its value.
    fn check = "check"(check: &CheckQuery, ms: u64, step: Option<&str>, kept: bool) -> Verdict;
    fn errors = "errors"() -> Vec<String>;
    /// The alerts and the warnings that the page shows.
    fn warnings = "warnings"() -> Vec<String>;
    /// What the page complains of after an action.
    fn aftermath = "aftermath"() -> Vec<Complaint>;
    /// The value of a kept element, then the texts around it.
    fn read = "read"(slot: Slot) -> Vec<String>;
    /// The different codes that stand between two patterns, in the page's texts or in its address.
    fn texts_between = "textsBetween"(before: &Pattern, after: &Pattern, in_address: bool) -> Vec<String>;
    fn read_attribute = "readAttribute"(name: &str) -> String;
    /// The other ticked rows of the target's table, in words.
    fn selected_rows = "selectedRows"() -> Option<String>;
    /// What a heading's box would select, unless that is one row with this text.
    fn other_rows = "otherRows"(text: &str) -> Option<String>;
}

// Lists. `outer` is the row of the loop around the list.
injected! {
    fn read_list = "readList"(list: &List, outer: Option<&Item>) -> Option<ListReading>;
    fn rewind_list = "rewindList"(list: &List, outer: Option<&Item>) -> bool;
    fn scroll_list = "scrollList"(list: &List, outer: Option<&Item>) -> bool;
    /// A control with one of the names to `avoid` is none. There is none on the last page.
    fn find_pager = "findPager"(list: &List, outer: Option<&Item>, avoid: &[String]) -> Option<FoundPager>;
    fn pager_point = "pagerPoint"(list: &List, outer: Option<&Item>, avoid: &[String]) -> Option<Point>;
    /// What the page says of how many rows there are.
    fn count_of = "countOf"(list: &List, outer: Option<&Item>) -> Option<RowCount>;
    fn row_has = "rowHas"(query: &Query) -> RowControls;
}

// A model's turn.
injected! {
    fn watch_presses = "watchPresses"(query: Option<&Query>);
    fn take_press = "takePress"() -> Press;
    fn stop_watching = "stopWatching"();
    fn is_in_password = "isInPassword"() -> bool;
    /// Whether a field holds one of `secrets`, or the text has one of the `distinctive` ones.
    fn shows_any = "showsAny"(secrets: &[&str], distinctive: &[&str]) -> bool;
}

// Covering secrets in a picture.
injected! {
    fn secret_boxes = "secretBoxes"(secrets: &[&str], distinctive: &[&str]) -> SecretBoxes;
}

// A dry run, on a still copy of a page.
injected! {
    fn show_copy = "showCopy"(copy: &Value);
    fn count_hits = "countHits"(query: &Query) -> usize;
    fn paths_of_hits = "pathsOfHits"(query: &Query) -> Vec<Vec<String>>;
    fn options_of_hit = "optionsOfHit"(query: &Query) -> Option<Vec<String>>;
    fn check_copy = "checkCopy"(check: &CheckQuery, own: &Query) -> Verdict;
}

// Recording and sound.
injected! {
    /// Reports how the page differs from the last look.
    fn observe = "observe"();
    /// Reports the page's state and a copy of it, changed or not.
    fn report = "report"();
    fn send_copy = "sendCopy"();
    /// What a site can tell of this browser.
    fn browser_settings = "browserSettings"() -> mynah_model::BrowserSettings;
    fn is_in_front = "isInFront"() -> bool;
    fn answer_picker = "answerPicker"(value: &str);
    /// Gives the title that the page had.
    fn swap_title = "swapTitle"(title: &str) -> String;
    /// From a file to 16-bit mono samples, both in Base64. `None` if it is no sound.
    fn decode_sound = "decodeSound"(file: &str, rate: u32) -> Option<String>;
}

// An agent's commands. What they give is passed on to the agent as it is.
injected! {
    fn snapshot = "snapshot"(next_id: u64) -> Snapshot;
    /// Null if the query finds no one element.
    fn inspect = "inspect"(query: &Query) -> Value;
    /// Null if `locator` finds no one element.
    fn scroll_page = "scrollPage"(to: &str, locator: Option<&Locator>) -> Value;
    /// Draws each id over its element, or with none takes them away.
    fn show_ids = "showIds"(ids: &[&str], is_whole: bool);
    fn has_id = "hasId"(id: &str) -> bool;
    fn title = "title"() -> String;
}

/// The functions that take or give something that has no JSON.
impl Frame {
    /// The DOM node of a kept element.
    pub async fn node_in(&self, slot: Slot) -> Result<i64> {
        self.node_of(&self.invoke("elementIn", vec![by_value(json!(slot))], Manner::ForHandle).await?).await
    }

    /// The content box of a child frame's element.
    pub(crate) async fn frame_box(&self, node: i64) -> Result<FrameBox> {
        read("frameBox", self.invoke("frameBox", vec![self.handle_of(node).await?], Manner::ForValue).await?)
    }

    /// Lets the script see into the page's closed shadow roots. True if there were new ones.
    pub async fn open_closed_roots(&self) -> Result<bool> {
        /// A page of empty icons must not hold a search up.
        const MOST_HOSTS: usize = 30;
        let mut has_opened = false;
        for _ in 0..MOST_HOSTS {
            let host = self.invoke("closedHost", Vec::new(), Manner::ForHandle).await?;
            if host.is_null() {
                break;
            }
            if let Some(root) = self.closed_root_of(&host).await? {
                self.invoke("adoptRoot", vec![self.handle_of(root).await?], Manner::ForValue).await?;
                has_opened = true;
            }
        }
        Ok(has_opened)
    }

    /// The path of one of the files that were chosen last.
    pub async fn uploaded_file(&self, index: usize) -> Option<String> {
        self.path_of(&self.invoke("uploadedFile", vec![by_value(index.into())], Manner::ForHandle).await.ok()?).await
    }

    pub async fn watch_file_input(&self, input: i64) -> Result<()> {
        self.invoke("watchFileInput", vec![self.handle_of(input).await?], Manner::ForValue).await.map(drop)
    }

    /// A point of the child frame that `owner` holds, in this frame. `None` if it is covered.
    pub(crate) async fn frame_point(&self, owner: i64, point: Point) -> Result<Option<Point>> {
        let arguments = vec![self.handle_of(owner).await?, by_value(json!(point))];
        read("framePoint", self.invoke("framePoint", arguments, Manner::ForValue).await?)
    }

    pub(crate) async fn capture_tab(&self) -> Result<bool> {
        Ok(self.invoke("captureTab", Vec::new(), Manner::AsUser).await? == true)
    }
}

fn read<T: DeserializeOwned>(function: &str, value: Value) -> Result<T> {
    serde_json::from_value(value).map_err(|error| Error::Script(format!("{function}: {error}")))
}
