//! What the page did in answer to an action: its states in turn, and whatever reached beyond it.

use mynah_model::{Dialog, ElementSnapshot, FieldChange, Shown, State, Watched};

/// When this many texts go at once, a list was narrowed. One or two may be a hint or an error.
const MIN_NARROWED_TEXTS: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// Each with its time.
    pub states: Vec<(u64, State)>,
    /// Texts that appeared before the last keystroke of an edit, as suggestions do.
    pub midway: Vec<String>,
    /// Several texts went at once before the last keystroke of an edit.
    pub narrowed_midway: bool,
    /// The addresses that the tab went through.
    pub urls: Vec<String>,
    /// Requests to the site that can change something, with their status.
    pub requests: Vec<(String, u16)>,
    pub dialogs: Vec<Dialog>,
    /// Boxes that the page ticked or cleared by itself.
    pub toggled: Vec<(ElementSnapshot, bool)>,
    /// The name of the file.
    pub download: Option<String>,
    pub opened_tab: bool,
    pub closed_tab: bool,
    pub keyframe: Option<String>,
}

impl Effects {
    /// Adds the effects of a later action that has been merged into this one.
    pub fn absorb(&mut self, later: Self) {
        self.states.extend(later.states);
        self.midway.extend(later.midway);
        self.narrowed_midway |= later.narrowed_midway;
        self.urls.extend(later.urls);
        self.requests.extend(later.requests);
        self.dialogs.extend(later.dialogs);
        self.toggled.extend(later.toggled);
        self.download = later.download.or(self.download.take());
        self.opened_tab |= later.opened_tab;
        self.closed_tab |= later.closed_tab;
        self.keyframe = later.keyframe.or(self.keyframe.take());
    }

    pub fn states(&self) -> impl DoubleEndedIterator<Item = &State> + Clone {
        self.states.iter().map(|(_, state)| state)
    }

    /// Whether anything happened beyond the page itself.
    pub fn are_external(&self) -> bool {
        self.download.is_some()
            || self.opened_tab
            || self.closed_tab
            || !(self.urls.is_empty() && self.requests.is_empty() && self.dialogs.is_empty())
    }

    pub fn are_visible(&self) -> bool {
        self.states().any(|state| state.changed || state.fresh || !state.fields.is_empty())
    }

    /// Whether anything in the document was altered, if only a class.
    pub fn mutated(&self) -> bool {
        self.states().any(|state| state.mutated)
    }

    pub fn are_any(&self) -> bool {
        self.are_external() || self.are_visible() || !self.toggled.is_empty()
    }

    /// The last that was seen of an element.
    pub fn last_seen(&self, snapshot: &ElementSnapshot) -> Option<&Watched> {
        let is_it = |watched: &&Watched| watched.document == snapshot.document && watched.element == snapshot.element;
        self.states().rev().find_map(|state| state.watched.iter().find(is_it))
    }

    /// Newest first.
    pub fn fields(&self) -> impl Iterator<Item = &FieldChange> {
        self.states().rev().flat_map(|state| &state.fields)
    }

    pub fn appeared(&self) -> impl DoubleEndedIterator<Item = &Shown> + Clone {
        self.states().flat_map(|state| &state.appeared)
    }

    /// Every text that appeared at any time of an edit.
    pub fn offered(&self) -> impl Iterator<Item = &String> + Clone {
        self.midway.iter().chain(self.appeared().map(|shown| &shown.text))
    }

    /// Whether several texts went at once, as the entries of a list do when one types.
    pub fn narrowed(&self) -> bool {
        self.narrowed_midway || self.states().any(|state| state.vanished.len() >= MIN_NARROWED_TEXTS)
    }

    /// The edit goes on, so what the page did so far is not its outcome.
    pub fn restart(&mut self) {
        self.narrowed_midway = self.narrowed();
        let states = self.states.drain(..);
        self.midway.extend(states.flat_map(|(_, state)| state.appeared).map(|shown| shown.text));
    }
}
