//! From the stream of events to a list of actions.
//!
//! A gesture begins an action, or goes on with the last one, as a keystroke does. Any other event is an effect of the
//! action before it. Where either the person or the page may have caused it, as with going back, the delay decides.

use std::collections::HashMap;

use mynah_model::{
    Cause, ElementSnapshot, Event, EventKind, Family, Input, Listing, Locator, Pager, Point, Pointer, Pointing,
    TypingMode, address,
};

use super::{
    effects::Effects,
    recorded_action::{RecordedAction, RecordedKind},
    recorded_loop::RecordedLoop,
    text_edit::TextEdit,
};

/// A move through the history, a new tab or a copy this soon after a gesture is the page's doing.
const PAGE_RESPONSE_MS: u64 = 400;
/// A page that closes its own tab often sends something first.
const TAB_CLOSE_MS: u64 = 2 * PAGE_RESPONSE_MS;
/// A request or a picture that comes later than this after a gesture is not its effect.
const EFFECT_WINDOW_MS: u64 = 2500;
/// A request may seem to have been sent this long before its gesture, since the two are timed apart.
const CLOCK_SKEW_MS: u64 = 50;
/// The last input of an edit can arrive just after the gesture that ended it, so the edit may be the last but one.
const EDIT_LOOKBACK: usize = 2;

#[derive(Default)]
struct Reader {
    actions: Vec<RecordedAction>,
    /// The recording's tabs, in the order of the plan's.
    tabs: Vec<usize>,
    urls: HashMap<usize, String>,
}

pub fn read(events: &[Event]) -> Vec<RecordedAction> {
    let mut reader = Reader::default();
    let mut rest = events;
    while let Some((event, later)) = rest.split_first() {
        rest = later;
        match click_ending(event, later) {
            // A page may answer as the button goes down, so the click is read first.
            Some(end) => {
                reader.read(&Event { at: event.at, ..later[end].clone() });
                later[..end].iter().for_each(|during| reader.read(during));
                rest = &later[end + 1..];
            }
            None => reader.read(event),
        }
    }
    reader.actions
}

/// If `event` is a press that ends in a click: the index of that click among the `later` events.
fn click_ending(event: &Event, later: &[Event]) -> Option<usize> {
    if event.what != EventKind::Press {
        return None;
    }
    let is_button =
        |next: &Event| matches!(next.what, EventKind::Press | EventKind::Click { .. } | EventKind::Drag { .. });
    later.iter().position(is_button).filter(|end| matches!(later[*end].what, EventKind::Click { .. }))
}

/// Whether `event` came less than `limit_ms` after the end of `action`.
fn is_within(limit_ms: u64, action: &RecordedAction, event: &Event) -> bool {
    event.at.saturating_sub(action.at) < limit_ms
}

fn has_answered(action: &RecordedAction) -> bool {
    action.effects.states().any(|state| state.fresh && !state.appeared.is_empty())
}

impl Reader {
    fn number_tab(&mut self, tab: usize) -> usize {
        if !self.tabs.contains(&tab) {
            self.tabs.push(tab);
        }
        self.tabs.iter().position(|known| *known == tab).unwrap_or_default()
    }

    fn push(&mut self, event: &Event, target: Option<&ElementSnapshot>, kind: RecordedKind) {
        let (tab, url) = (self.number_tab(event.tab), self.urls.get(&event.tab).cloned().unwrap_or_default());
        let is_optional = target.is_some_and(|target| target.consent);
        let (frame, target) = (event.frame.clone(), target.cloned());
        self.actions.push(RecordedAction {
            began: event.at,
            at: event.at,
            tab,
            frame,
            url,
            target,
            kind,
            effects: Effects::default(),
            pager: None,
            opener: None,
            modifiers: Vec::new(),
            is_optional,
            depth: 0,
        });
    }

    /// The last action, if it was done in the event's tab.
    fn last_in_tab(&mut self, event: &Event) -> Option<&mut RecordedAction> {
        self.actions.last_mut().filter(|action| self.tabs.get(action.tab) == Some(&event.tab))
    }

    fn read(&mut self, event: &Event) {
        match &event.what {
            EventKind::Double => self.double_click(),
            EventKind::Highlight { text, caret, lines } => self.highlight(event, text, *caret, *lines),
            EventKind::Drag { target, .. } | EventKind::Click { target, .. } if self.has_moved_slider(target) => {}
            EventKind::Click { target, pointer } => self.click(event, target, pointer),
            EventKind::Drag { target, position, to, to_position, path } => {
                let drag = RecordedKind::Drag {
                    position: *position,
                    to: to.clone(),
                    to_position: *to_position,
                    path: path.clone(),
                };
                self.push(event, Some(target), drag);
            }
            EventKind::Input(input) => self.input(event, input),
            EventKind::Choose { target, labels } => {
                self.push(event, Some(target), RecordedKind::Choose { label: labels.join("\n"), dropdown: None })
            }
            EventKind::Toggle { target, checked } => self.toggle(event, target, *checked),
            EventKind::Key { key, target, option } => self.key(event, key, target.as_deref(), option),
            EventKind::Upload { target, paths, chosen } => self.upload(event, target.as_deref(), paths, *chosen),
            EventKind::Copy { .. } if self.has_copied_by_button(event) => {}
            EventKind::Copy { target, text, whole } => {
                self.push(event, Some(target), RecordedKind::Copy { text: text.clone(), whole: whole.clone() })
            }
            EventKind::Wheel { target, position, delta } => self.wheel(event, target, *position, *delta),
            EventKind::Scroll { target, edge } => self.push(event, Some(target), RecordedKind::Scroll(edge.clone())),
            EventKind::Pointed { pointing, target, text, listing } => {
                self.pointed(event, pointing, target, text.clone(), listing.as_deref())
            }
            EventKind::Remark(remark) => self.push(event, None, RecordedKind::Remark(remark.clone())),
            EventKind::Navigate { url, cause } => self.navigate(event, url, *cause),
            EventKind::TabOpened { opener } => self.tab_opened(event, opener.is_some()),
            EventKind::TabClosed => self.tab_closed(event),
            _ => self.effect(event),
        }
    }

    fn pointed(
        &mut self,
        event: &Event,
        pointing: &Pointing,
        target: &ElementSnapshot,
        text: String,
        listing: Option<&Listing>,
    ) {
        match (pointing, listing) {
            (Pointing::Check, _) => {
                self.push(event, None, RecordedKind::Expect { shown: Box::new(target.clone()), text })
            }
            (Pointing::Pager, _) => {
                let css = target
                    .locators
                    .iter()
                    .find_map(|it| if let Locator::Css { value } = it { Some(value.clone()) } else { None });
                let name = target.fingerprint.name.clone();
                let pager = Pager { css: css.filter(|_| name.is_empty()).unwrap_or_default(), name };
                if let Some(each) = self.actions.iter_mut().rev().find_map(RecordedAction::loop_mut) {
                    (each.listing.list.pager, each.listing.has_pager) = (Some(pager), true);
                }
            }
            _ if listing.is_none() && text.trim().is_empty() => {}
            (Pointing::Text, _) => self.push(event, Some(target), RecordedKind::Copy { whole: text.clone(), text }),
            (Pointing::Attribute { name }, _) => {
                self.push(event, Some(target), RecordedKind::Attribute { name: name.clone(), value: text })
            }
            (Pointing::List | Pointing::Each, Some(listing)) => {
                let only_reads = *pointing == Pointing::List;
                let each = RecordedLoop { only_reads, ..RecordedLoop::new(listing.clone(), target) };
                self.push(event, None, RecordedKind::Each(Box::new(each)));
            }
            _ => {}
        }
    }

    fn wheel(&mut self, event: &Event, target: &ElementSnapshot, position: Point, delta: Point) {
        match self.actions.last_mut().filter(|action| action.is_on(target)).map(|action| &mut action.kind) {
            Some(RecordedKind::Wheel { delta: sum, .. }) => *sum = Point { x: sum.x + delta.x, y: sum.y + delta.y },
            _ => self.push(event, Some(target), RecordedKind::Wheel { position, delta }),
        }
    }

    fn has_copied_by_button(&self, copy: &Event) -> bool {
        self.actions.last().is_some_and(|action| action.is_copy_button() && is_within(PAGE_RESPONSE_MS, action, copy))
    }

    /// A native slider tells its value itself, which says more than the gesture.
    fn has_moved_slider(&self, target: &ElementSnapshot) -> bool {
        target.attr("type") == "range"
            && self.actions.last().is_some_and(|action| action.is_on(target) && action.edit().is_some())
    }

    fn click(&mut self, event: &Event, target: &ElementSnapshot, pointer: &Pointer) {
        let kind = match target.fingerprint.family {
            // Picking the option that is already picked says nothing more than this click.
            Family::Choice if target.fingerprint.tag == "select" => {
                RecordedKind::Choose { label: target.value.clone(), dropdown: None }
            }
            Family::Radio => RecordedKind::Toggle(true),
            _ => RecordedKind::Click(pointer.clone()),
        };
        self.push(event, Some(target), kind);
        self.actions.last_mut().into_iter().for_each(|action| action.modifiers.clone_from(&pointer.modifiers));
    }

    fn double_click(&mut self) {
        if let Some(action) = self.actions.last_mut()
            && let RecordedKind::Choose { label, dropdown: None } = &action.kind
        {
            action.kind = RecordedKind::Activate(label.clone());
        }
        let [.., first, second] = self.actions.as_slice() else { return };
        let is_pair = first.clicked().is_some() && second.clicked().is_some() && first.shares_target(second);
        if let Some(second) = self.actions.pop_if(|_| is_pair)
            && let Some(first) = self.actions.last_mut()
            && let RecordedKind::Click(pointer) = &mut first.kind
        {
            pointer.double = true;
            first.absorb(second);
        }
    }

    /// Takes the place of the last click, and of those that led up to it.
    fn highlight(&mut self, event: &Event, text: &str, caret: TypingMode, lines: u8) {
        let Some(last) = self.actions.pop_if(|action| action.clicked().is_some() && !action.effects.are_external())
        else {
            return;
        };
        let leads_up = |action: &mut RecordedAction| {
            matches!(action.kind, RecordedKind::Click(_) | RecordedKind::Highlight { .. })
                && action.shares_target(&last)
                && !action.effects.are_external()
        };
        while self.actions.pop_if(leads_up).is_some() {}
        let editor = last.target.clone();
        self.actions.push(RecordedAction { kind: RecordedKind::Highlight { text: text.into(), caret }, ..last });
        for _ in 0..lines {
            self.push(event, editor.as_ref(), RecordedKind::Key { key: "ArrowRight".into(), option: None });
        }
    }

    fn input(&mut self, event: &Event, input: &Input) {
        let target = &input.target;
        self.actions.pop_if(|action| target.attr("type") == "range" && action.is_on(target) && action.edit().is_none());
        if self.has_broken_line(input) {
            self.actions.pop();
        }
        let is_this_edit = |action: &&mut RecordedAction| {
            action.is_on(target) && action.target.as_ref().is_some_and(|own| own.turn == target.turn)
        };
        let recent = self.actions.iter_mut().rev().take(EDIT_LOOKBACK);
        match recent.filter(|action| action.edit().is_some()).find(is_this_edit) {
            Some(action) => {
                action.effects.restart();
                (action.at, action.kind) = (event.at, RecordedKind::Type(TextEdit::from(input)));
            }
            None => self.push(event, Some(target), RecordedKind::Type(TextEdit::from(input))),
        }
    }

    /// Whether the last action is an Enter that only added a line to the text being typed.
    fn has_broken_line(&self, input: &Input) -> bool {
        let [.., earlier, last] = self.actions.as_slice() else { return false };
        let lines = |text: &str| text.matches('\n').count();
        let is_first_key =
            last.is_on(&input.target) && !input.target.rich && lines(&input.before) < lines(&input.value);
        let has_fewer_lines = |edit: &TextEdit| edit.value.matches('\n').count() < input.value.matches('\n').count();
        let goes_on = earlier.is_on(&input.target) && earlier.edit().is_some_and(has_fewer_lines);
        last.key().is_some_and(|key| key.ends_with("Enter"))
            && (goes_on || is_first_key && input.typed.starts_with('\n'))
    }

    fn toggle(&mut self, event: &Event, target: &ElementSnapshot, checked: bool) {
        match self.actions.last_mut() {
            Some(action) if action.is_on(target) => action.kind = RecordedKind::Toggle(checked),
            Some(action) if action.family() == Family::Radio && action.key().is_some() => {
                (action.target, action.kind) = (Some(target.clone()), RecordedKind::Toggle(checked));
            }
            Some(action)
                if matches!(
                    action.kind,
                    RecordedKind::Click(_) | RecordedKind::Toggle(_) | RecordedKind::Key { .. }
                ) =>
            {
                action.effects.toggled.push((target.clone(), checked));
            }
            Some(_) => {}
            None => self.push(event, Some(target), RecordedKind::Toggle(checked)),
        }
    }

    fn key(
        &mut self,
        event: &Event,
        key: &str,
        target: Option<&ElementSnapshot>,
        option: &Option<Box<ElementSnapshot>>,
    ) {
        let role = target.map_or("", |target| target.fingerprint.role.as_str());
        let is_click = option.is_none() && matches!((role, key), ("button" | "link", "Enter") | ("button", "Space"));
        let kind = if is_click {
            RecordedKind::Click(Pointer::default())
        } else {
            RecordedKind::Key { key: key.into(), option: option.clone() }
        };
        self.push(event, target, kind);
    }

    fn upload(&mut self, event: &Event, input: Option<&ElementSnapshot>, paths: &[String], chosen: bool) {
        let opener =
            self.actions.pop_if(|action| action.clicked().is_some() && (chosen || action.family() == Family::File));
        if let Some(target) = opener.as_ref().and_then(RecordedAction::clicked).or(input).filter(|_| !paths.is_empty())
        {
            let frame = opener.as_ref().map_or(&event.frame, |opener| &opener.frame).clone();
            self.push(&Event { frame, ..event.clone() }, Some(target), RecordedKind::Upload(paths.to_vec()));
        }
    }

    fn navigate(&mut self, event: &Event, url: &str, cause: Cause) {
        let last = self.last_in_tab(event);
        let is_by_page = last.as_ref().is_some_and(|action| {
            action.clicked().is_some() && action.effects.urls.is_empty() && is_within(PAGE_RESPONSE_MS, action, event)
        });
        match cause {
            Cause::Start | Cause::AddressBar if !url.starts_with("http") => {}
            Cause::Start => self.push(event, None, RecordedKind::Open(url.into())),
            Cause::AddressBar => {
                // The page that happened to be open is no part of the task.
                let is_first = self.actions.len() == 1;
                self.actions.pop_if(|action| {
                    is_first && matches!(action.kind, RecordedKind::Open(_)) && action.effects.urls.is_empty()
                });
                self.push(event, None, RecordedKind::Open(url.into()));
            }
            Cause::Back | Cause::Forward | Cause::Reload if !is_by_page => {
                self.push(event, None, RecordedKind::History(cause))
            }
            _ => last.into_iter().for_each(|action| action.effects.urls.push(url.into())),
        }
        self.urls.insert(event.tab, url.into());
    }

    fn tab_opened(&mut self, event: &Event, has_opener: bool) {
        let Some(action) = self.actions.last_mut() else { return };
        if has_opener || action.clicked().is_some() && is_within(PAGE_RESPONSE_MS, action, event) {
            action.effects.opened_tab = true;
            self.number_tab(event.tab);
        }
    }

    fn tab_closed(&mut self, event: &Event) {
        let is_known = self.tabs.contains(&event.tab);
        match self.last_in_tab(event) {
            // A tab that has gone on to a page with something to say was left for the person to close.
            Some(action)
                if action.target.is_some() && is_within(TAB_CLOSE_MS, action, event) && !has_answered(action) =>
            {
                action.effects.closed_tab = true
            }
            _ if is_known => self.push(event, None, RecordedKind::CloseTab),
            _ => {}
        }
    }

    fn effect(&mut self, event: &Event) {
        let is_here = self.last_in_tab(event).is_some();
        let Some(action) = self.actions.last_mut() else { return };
        match &event.what {
            EventKind::State(state) if is_here && event.frame == action.frame => {
                action.effects.states.push((event.at, state.clone()))
            }
            EventKind::Dialog(dialog) => action.effects.dialogs.push(dialog.clone()),
            EventKind::Download { name } => action.effects.download = Some(name.clone()),
            EventKind::Keyframe { file }
                if action.effects.keyframe.is_none() || is_within(EFFECT_WINDOW_MS, action, event) =>
            {
                action.effects.keyframe = Some(file.clone());
            }
            EventKind::Request { url, status, took_ms } => {
                self.request(url, *status, event.at.saturating_sub(*took_ms))
            }
            _ => {}
        }
    }

    /// A slow answer belongs to the action that asked, though others have followed.
    fn request(&mut self, url: &str, status: u16, sent_at: u64) {
        let Some(action) = self.actions.iter_mut().rfind(|action| action.at <= sent_at + CLOCK_SKEW_MS) else { return };
        // A dialog holds the page up for as long as the person takes.
        let is_prompt = sent_at < action.at + EFFECT_WINDOW_MS || !action.effects.dialogs.is_empty();
        // The address of a frame, or of a page that is being opened, is not known here.
        let may_be_own_site =
            action.frame.is_some() || action.target.is_none() || address::is_same_site(url, &action.url);
        if is_prompt && may_be_own_site {
            action.effects.requests.push((url.into(), status));
        }
    }
}
