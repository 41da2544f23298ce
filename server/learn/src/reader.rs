//! From the stream of events to a list of deeds, each with the effects that followed it.

use std::collections::HashMap;

use mynah_model::{Cause, Event, Family, Happening, Input, Point, Pointer, Pointing, Probe, TypingMode, address};

use crate::{
    deeds::{Deed, Kind},
    effects::Effects,
    loops::Loop,
    typing::Typed,
};

/// A move through the history this soon after a gesture is the page's doing.
const PROMPT_MS: u64 = 400;
/// A request that is sent later than this after a gesture is the page's own business.
const REQUEST_MS: u64 = 2500;

#[derive(Default)]
struct Reader {
    deeds: Vec<Deed>,
    /// The recording's tabs, in the order of the plan's.
    tabs: Vec<usize>,
    urls: HashMap<usize, String>,
}

pub fn from_events(events: &[Event]) -> Vec<Deed> {
    let mut reader = Reader::default();
    let mut rest = events;
    while let Some((event, later)) = rest.split_first() {
        rest = later;
        // A page may answer as the button goes down, so the click is read first.
        let end = || {
            later.iter().position(|next| {
                matches!(next.what, Happening::Press | Happening::Click { .. } | Happening::Drag { .. })
            })
        };
        match (event.what == Happening::Press)
            .then(end)
            .flatten()
            .filter(|end| matches!(later[*end].what, Happening::Click { .. }))
        {
            Some(end) => {
                reader.read(&Event { at: event.at, ..later[end].clone() });
                later[..end].iter().for_each(|during| reader.read(during));
                rest = &later[end + 1..];
            }
            None => reader.read(event),
        }
    }
    reader.deeds
}

impl Reader {
    fn number(&mut self, tab: usize) -> usize {
        if !self.tabs.contains(&tab) {
            self.tabs.push(tab);
        }
        self.tabs.iter().position(|known| *known == tab).unwrap_or_default()
    }

    fn push(&mut self, event: &Event, target: Option<&Probe>, kind: Kind) {
        let (tab, url) = (self.number(event.tab), self.urls.get(&event.tab).cloned().unwrap_or_default());
        let is_incidental = target.is_some_and(|target| target.consent);
        let (frame, target) = (event.frame.clone(), target.cloned());
        self.deeds.push(Deed {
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
            held: Vec::new(),
            is_incidental,
            depth: 0,
        });
    }

    /// The last deed, if it was done in the event's tab.
    fn last_here(&mut self, event: &Event) -> Option<&mut Deed> {
        self.deeds.last_mut().filter(|deed| self.tabs.get(deed.tab) == Some(&event.tab))
    }

    fn read(&mut self, event: &Event) {
        match &event.what {
            Happening::Double => self.double(),
            Happening::Highlight { text, caret, lines } => self.highlight(event, text, *caret, *lines),
            Happening::Drag { target, .. } | Happening::Click { target, .. } if self.has_slid(target) => {}
            Happening::Click { target, pointer } => self.click(event, target, pointer),
            Happening::Drag { target, position, to, to_position, path } => {
                let drag =
                    Kind::Drag { position: *position, to: to.clone(), to_position: *to_position, path: path.clone() };
                self.push(event, Some(target), drag);
            }
            Happening::Input(input) => self.input(event, input),
            Happening::Choose { target, labels } => {
                self.push(event, Some(target), Kind::Choose { label: labels.join("\n"), list: None })
            }
            Happening::Toggle { target, checked } => self.toggle(event, target, *checked),
            Happening::Key { key, target, option } => self.key(event, key, target.as_deref(), option),
            Happening::Upload { target, paths, chosen } => self.upload(event, target.as_deref(), paths, *chosen),
            Happening::Copy { .. }
                if self.deeds.last().is_some_and(|deed| deed.is_copy_button() && event.at < deed.at + PROMPT_MS) => {}
            Happening::Copy { target, text, whole } => {
                self.push(event, Some(target), Kind::Copy { text: text.clone(), whole: whole.clone() })
            }
            Happening::Wheel { target, position, delta } => {
                match self.deeds.last_mut().filter(|deed| deed.is_on(target)) {
                    Some(Deed { kind: Kind::Wheel { delta: sum, .. }, .. }) => {
                        *sum = Point { x: sum.x + delta.x, y: sum.y + delta.y }
                    }
                    _ => self.push(event, Some(target), Kind::Wheel { position: *position, delta: *delta }),
                }
            }
            Happening::Scroll { target, edge } => self.push(event, Some(target), Kind::Scroll(edge.clone())),
            Happening::Pointed { pointing, target, text, listing } => {
                self.pointed(event, pointing, (target, text.clone()), listing.as_deref())
            }
            Happening::Remark(remark) => self.push(event, None, Kind::Remark(remark.clone())),
            Happening::Navigate { url, cause } => self.navigate(event, url, *cause),
            Happening::TabOpened { opener } => self.tab_opened(event, opener.is_some()),
            Happening::TabClosed => self.tab_closed(event),
            _ => self.effect(event),
        }
    }

    fn pointed(
        &mut self,
        event: &Event,
        pointing: &Pointing,
        (target, text): (&Probe, String),
        listing: Option<&mynah_model::Listing>,
    ) {
        match (pointing, listing) {
            (Pointing::Check, _) => self.push(event, None, Kind::Expect { shown: Box::new(target.clone()), text }),
            _ if listing.is_none() && text.trim().is_empty() => {}
            (Pointing::Text, _) => self.push(event, Some(target), Kind::Copy { whole: text.clone(), text }),
            (Pointing::Attribute { name }, _) => {
                self.push(event, Some(target), Kind::Attribute { name: name.clone(), value: text })
            }
            (Pointing::List | Pointing::Each, Some(listing)) => {
                let each = Loop {
                    listing: listing.clone(),
                    document: target.document.clone(),
                    only_reads: *pointing == Pointing::List,
                    filters: Vec::new(),
                };
                self.push(event, None, Kind::Each(Box::new(each)));
            }
            _ => {}
        }
    }

    /// A native slider tells its value itself, which says more than the gesture.
    fn has_slid(&self, target: &Probe) -> bool {
        target.attr("type") == "range"
            && self.deeds.last().is_some_and(|deed| deed.is_on(target) && deed.typed().is_some())
    }

    fn click(&mut self, event: &Event, target: &Probe, pointer: &Pointer) {
        let kind = match target.fingerprint.family {
            // Picking the option that is already picked says nothing more than this click.
            Family::Choice if target.fingerprint.tag == "select" => {
                Kind::Choose { label: target.value.clone(), list: None }
            }
            Family::Radio => Kind::Toggle(true),
            _ => Kind::Click(pointer.clone()),
        };
        self.push(event, Some(target), kind);
        self.deeds.last_mut().into_iter().for_each(|deed| deed.held.clone_from(&pointer.modifiers));
    }

    fn double(&mut self) {
        if let Some(deed) = self.deeds.last_mut()
            && let Kind::Choose { label, list: None } = &deed.kind
        {
            deed.kind = Kind::Activate(label.clone());
        }
        let [.., first, second] = self.deeds.as_slice() else { return };
        let is_pair = first.clicked().is_some() && second.clicked().is_some() && first.shares_target(second);
        if let Some(second) = self.deeds.pop_if(|_| is_pair)
            && let Some(first) = self.deeds.last_mut()
            && let Kind::Click(pointer) = &mut first.kind
        {
            pointer.double = true;
            first.absorb(second);
        }
    }

    /// Takes the place of the last click, and of those that led up to it.
    fn highlight(&mut self, event: &Event, text: &str, caret: TypingMode, lines: u8) {
        let Some(last) = self.deeds.pop_if(|deed| deed.clicked().is_some() && !deed.effects.reach_out()) else {
            return;
        };
        let leads_up = |deed: &mut Deed| {
            matches!(deed.kind, Kind::Click(_) | Kind::Highlight { .. })
                && deed.shares_target(&last)
                && !deed.effects.reach_out()
        };
        while self.deeds.pop_if(leads_up).is_some() {}
        let editor = last.target.clone();
        self.deeds.push(Deed { kind: Kind::Highlight { text: text.into(), caret }, ..last });
        for _ in 0..lines {
            self.push(event, editor.as_ref(), Kind::Key { key: "ArrowRight".into(), option: None });
        }
    }

    fn input(&mut self, event: &Event, input: &Input) {
        let target = &input.target;
        self.deeds.pop_if(|deed| target.attr("type") == "range" && deed.is_on(target) && deed.typed().is_none());
        if let [.., earlier, last] = self.deeds.as_slice()
            && last.key().is_some_and(|key| key.ends_with("Enter"))
            && earlier.is_on(target)
            && earlier
                .typed()
                .is_some_and(|typed| typed.value.matches('\n').count() < input.value.matches('\n').count())
        {
            self.deeds.pop();
        }
        // The last word of an edit can arrive just after the gesture that ended it.
        let is_this_edit =
            |deed: &&mut Deed| deed.is_on(target) && deed.target.as_ref().is_some_and(|own| own.turn == target.turn);
        match self.deeds.iter_mut().rev().take(2).filter(|deed| deed.typed().is_some()).find(is_this_edit) {
            Some(deed) => {
                deed.effects.start_over();
                (deed.at, deed.kind) = (event.at, Kind::Type(Typed::from(input)));
            }
            None => self.push(event, Some(target), Kind::Type(Typed::from(input))),
        }
    }

    fn toggle(&mut self, event: &Event, target: &Probe, checked: bool) {
        match self.deeds.last_mut() {
            Some(deed) if deed.is_on(target) => deed.kind = Kind::Toggle(checked),
            Some(deed) if deed.family() == Family::Radio && deed.key().is_some() => {
                (deed.target, deed.kind) = (Some(target.clone()), Kind::Toggle(checked));
            }
            Some(deed) if matches!(deed.kind, Kind::Click(_) | Kind::Toggle(_) | Kind::Key { .. }) => {
                deed.effects.toggled.push((target.clone(), checked));
            }
            Some(_) => {}
            None => self.push(event, Some(target), Kind::Toggle(checked)),
        }
    }

    fn key(&mut self, event: &Event, key: &str, target: Option<&Probe>, option: &Option<Box<Probe>>) {
        let role = target.map_or("", |target| target.fingerprint.role.as_str());
        let is_click = option.is_none() && matches!((role, key), ("button" | "link", "Enter") | ("button", "Space"));
        let kind = if is_click {
            Kind::Click(Pointer::default())
        } else {
            Kind::Key { key: key.into(), option: option.clone() }
        };
        self.push(event, target, kind);
    }

    fn upload(&mut self, event: &Event, input: Option<&Probe>, paths: &[String], chosen: bool) {
        let opener = self.deeds.pop_if(|deed| deed.clicked().is_some() && (chosen || deed.family() == Family::File));
        if let Some(target) = opener.as_ref().and_then(Deed::clicked).or(input).filter(|_| !paths.is_empty()) {
            let frame = opener.as_ref().map_or(&event.frame, |opener| &opener.frame).clone();
            self.push(&Event { frame, ..event.clone() }, Some(target), Kind::Upload(paths.to_vec()));
        }
    }

    fn navigate(&mut self, event: &Event, url: &str, cause: Cause) {
        let last = self.last_here(event);
        let is_answer = last.as_ref().is_some_and(|deed| {
            deed.clicked().is_some() && deed.effects.urls.is_empty() && event.at.saturating_sub(deed.at) < PROMPT_MS
        });
        match cause {
            Cause::Start | Cause::AddressBar if !url.starts_with("http") => {}
            Cause::Start => self.push(event, None, Kind::Open(url.into())),
            Cause::AddressBar => {
                // The page that happened to be open is no part of the task.
                let is_first = self.deeds.len() == 1;
                self.deeds
                    .pop_if(|deed| is_first && matches!(deed.kind, Kind::Open(_)) && deed.effects.urls.is_empty());
                self.push(event, None, Kind::Open(url.into()));
            }
            Cause::Back | Cause::Forward | Cause::Reload if !is_answer => self.push(event, None, Kind::Travel(cause)),
            _ => last.into_iter().for_each(|deed| deed.effects.urls.push(url.into())),
        }
        self.urls.insert(event.tab, url.into());
    }

    fn tab_opened(&mut self, event: &Event, has_opener: bool) {
        let Some(deed) = self.deeds.last_mut() else { return };
        if has_opener || deed.clicked().is_some() && event.at.saturating_sub(deed.at) < PROMPT_MS {
            deed.effects.opened_tab = true;
            self.number(event.tab);
        }
    }

    fn tab_closed(&mut self, event: &Event) {
        let is_known = self.tabs.contains(&event.tab);
        match self.last_here(event) {
            Some(deed) if deed.target.is_some() && event.at.saturating_sub(deed.at) < 2 * PROMPT_MS => {
                deed.effects.closed_tab = true
            }
            _ if is_known => self.push(event, None, Kind::CloseTab),
            _ => {}
        }
    }

    fn effect(&mut self, event: &Event) {
        let is_here = self.last_here(event).is_some();
        let Some(deed) = self.deeds.last_mut() else { return };
        match &event.what {
            Happening::State(state) if is_here && event.frame == deed.frame => {
                deed.effects.states.push((event.at, state.clone()))
            }
            Happening::Dialog(dialog) => deed.effects.dialogs.push(dialog.clone()),
            Happening::Download { .. } => deed.effects.downloaded = true,
            Happening::Keyframe { file }
                if deed.effects.keyframe.is_none() || event.at.saturating_sub(deed.at) < REQUEST_MS =>
            {
                deed.effects.keyframe = Some(file.clone());
            }
            Happening::Request { url, status, took_ms } => {
                let sent = event.at.saturating_sub(*took_ms);
                // A slow answer belongs to the deed that asked, though others have followed.
                let Some(deed) = self.deeds.iter_mut().rfind(|deed| deed.at <= sent + 50) else { return };
                let is_prompt = sent < deed.at + REQUEST_MS || !deed.effects.dialogs.is_empty();
                if is_prompt && (deed.frame.is_some() || deed.target.is_none() || address::is_same_site(url, &deed.url))
                {
                    deed.effects.requests.push((url.clone(), *status));
                }
            }
            _ => {}
        }
    }
}
