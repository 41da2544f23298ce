//! The `Action` and the target for each kind of recorded action, with the check that comes with it, such as reading a
//! value back. `builder` adds whatever steps of every kind have.

use mynah_model::{
    Action, Adjust, Cause, Check, CheckKind, Drag, Drop, ElementSnapshot, Extract, Family, Fingerprint, Highlight,
    Locator, PickDate, Picker, Point, Pointer, Remark, Select, Step, Target, Tick, Typing, TypingMode, Upload, Wheel,
    template::{self, WILDCARD},
};

use super::{
    fill::fill,
    named_parts::is_named,
    pointed_check::pointed_check,
    target_builder::TargetBuilder,
    text_role::TextRole,
    variables::{Source, label_of},
};
use crate::{
    events::{Dropdown, RecordedAction, RecordedKind},
    text::with_values,
};

/// An element that is wider than this, and also taller than the next, is an area rather than a control.
const MIN_AREA_WIDTH: f64 = 80.0;
const MIN_AREA_HEIGHT: f64 = 64.0;
/// So is a wordless one that is wider than this, such as a track.
const MIN_STRIP_WIDTH: f64 = 120.0;

/// Builds the step of one action.
struct ActionBuilder<'a, 'b> {
    action: &'a RecordedAction,
    next: Option<&'a RecordedAction>,
    targets: &'a mut TargetBuilder<'b>,
}

pub fn step_of(actions: &[RecordedAction], index: usize, row_texts: &[&str], targets: &mut TargetBuilder) -> Step {
    let action = &actions[index];
    let mut builder = ActionBuilder { action, next: actions.get(index + 1), targets };
    let on_tab = |action, kind| checked(action, Target::default(), Some(Check::new(kind, "")));
    match &action.kind {
        RecordedKind::Open(url) => {
            let value = with_values(url, &builder.targets.variables.made());
            on_tab(Action::Navigate { value }, CheckKind::Loaded)
        }
        RecordedKind::History(Cause::Forward) => on_tab(Action::Forward, CheckKind::Loaded),
        RecordedKind::History(Cause::Reload) => on_tab(Action::Reload, CheckKind::Loaded),
        RecordedKind::History(_) => on_tab(Action::Back, CheckKind::Loaded),
        RecordedKind::CloseTab => on_tab(Action::CloseTab, CheckKind::TabClosed),
        RecordedKind::Remark(Remark::Listen) => Step::new(Action::Listen, Target::default()),
        RecordedKind::Remark(_) => on_tab(Action::StopListening, CheckKind::Sound),
        RecordedKind::Click(pointer) => builder.click(pointer),
        RecordedKind::Drag { position, to, to_position, path } => builder.drag(*position, to, *to_position, path),
        RecordedKind::Highlight { text, caret } => builder.highlight(text, *caret),
        RecordedKind::Type(edit) => fill(actions, index, edit, targets),
        RecordedKind::Choose { label, dropdown: None } => builder.select_native(label),
        RecordedKind::Choose { label, dropdown: Some(dropdown) } => builder.select_in(dropdown, label),
        RecordedKind::Activate(label) => builder.activate(label),
        RecordedKind::Toggle(on) => builder.toggle(*on),
        RecordedKind::Upload(paths) => builder.upload(paths),
        RecordedKind::Copy { text, whole } => builder.copy(text, whole),
        RecordedKind::Attribute { name, value } => builder.read_attribute(name, value),
        RecordedKind::Date { value, format, field } => builder.date(value, format, field.as_deref()),
        RecordedKind::Adjust { value, readout, by_keys } => builder.adjust(value, readout.as_deref(), *by_keys),
        RecordedKind::Key { key, .. } => {
            Step::new(Action::Press { value: template::escape(key) }, builder.target(TextRole::Hint))
        }
        RecordedKind::Scroll(edge) => {
            Step::new(Action::Scroll { value: Some(edge.clone()) }, builder.target(TextRole::Content))
        }
        RecordedKind::Wheel { position, delta } => {
            let wheel = Wheel { value: format!("{},{}", delta.x, delta.y), position: Some(*position) };
            Step::new(Action::Wheel(wheel), builder.target(TextRole::Content))
        }
        RecordedKind::Expect { shown, text } => {
            let target = builder.target(TextRole::Hint);
            checked(Action::Expect, target, Some(pointed_check(shown, text, &action.frame, row_texts, targets)))
        }
        RecordedKind::Each(each) => {
            let (list, item) = targets.loops.enter(each, targets.variables, targets.narration);
            Step::new(Action::Each { list }, Target { frame: action.frame.clone(), item, ..Target::default() })
        }
    }
}

fn checked(action: Action, target: Target, assert: Option<Check>) -> Step {
    Step { assert, ..Step::new(action, target) }
}

impl ActionBuilder<'_, '_> {
    /// The target for the action's own element.
    fn target(&mut self, role: TextRole) -> Target {
        match &self.action.target {
            Some(element) => self.target_of(element, role),
            None => Target { frame: self.action.frame.clone(), ..Target::default() },
        }
    }

    fn target_of(&mut self, element: &ElementSnapshot, role: TextRole) -> Target {
        self.targets.build(element, &self.action.frame, role)
    }

    /// What a variable for the element is called. Only a calendar that is always open leaves an action without one.
    fn label(&self) -> String {
        self.action.target.as_ref().map_or_else(|| "date".into(), label_of)
    }

    fn entered(&mut self, label: &str, value: &str) -> String {
        self.targets.variables.entered(label, value, self.action.target.as_ref())
    }

    fn is_on_surface(&self) -> bool {
        self.action.target.as_ref().is_some_and(is_surface)
    }

    /// The target of a click or a drag. The text of a surface, or of a code editor's line, does not name it.
    fn pointer_target(&mut self) -> Target {
        let is_in_editor = self.action.family() == Family::Plain
            && self.next.and_then(|next| next.target.as_ref()).is_some_and(|field| field.conduit);
        self.target(if self.is_on_surface() || is_in_editor { TextRole::Content } else { TextRole::Name })
    }

    fn click(&mut self, pointer: &Pointer) -> Step {
        let pointer = Pointer { position: pointer.position.filter(|_| self.is_on_surface()), ..pointer.clone() };
        let target = self.pointer_target();
        let check = self.hidden_checkbox_check(&target).or_else(|| switch_check(self.action));
        checked(Action::Click(pointer), target, check)
    }

    /// A click on a styled box that works a real one stands for the real one's state.
    fn hidden_checkbox_check(&mut self, own: &Target) -> Option<Check> {
        let [(real, on)] = self.action.effects.toggled.as_slice() else { return None };
        let is_fixed =
            own.scope.is_empty() && !own.locators().any(Locator::has_variable) && real.fingerprint.twins.is_none();
        is_fixed.then(|| Check::new(CheckKind::Checked, on.to_string()).on(self.target_of(real, TextRole::Hint)))
    }

    fn drag(&mut self, from: Point, to: &ElementSnapshot, to_position: Point, path: &[Point]) -> Step {
        let target = self.pointer_target();
        let to = Drop { target: self.drop_target(to), position: Some(to_position), path: path.to_vec() };
        Step::new(Action::Drag(Drag { position: self.is_on_surface().then_some(from), to }), target)
    }

    fn drop_target(&mut self, to: &ElementSnapshot) -> Target {
        let is_named = self.targets.narration.names(&to.fingerprint.name);
        if let Some(place) = to.place.clone().filter(|_| !is_named) {
            return Target { frame: self.action.frame.clone(), ..Target::of(Locator::Css { value: place }) };
        }
        // A place to drop things is called after whatever happens to be in it.
        let [_, _, _, height] = to.r#box;
        let is_drop_zone = !is_named && to.fingerprint.family == Family::Plain && height > MIN_AREA_HEIGHT;
        self.target_of(to, if is_drop_zone { TextRole::Content } else { TextRole::Name })
    }

    fn highlight(&mut self, text: &str, caret: TypingMode) -> Step {
        let target = self.target(if self.action.family() == Family::Text { TextRole::Name } else { TextRole::Content });
        let entered = self.targets.variables.iter().rfind(|known| known.value == text).map(|known| known.placeholder());
        let value = entered.or_else(|| (!text.is_empty()).then(|| template::escape(text)));
        let highlight = Highlight { value, typing: Typing { mode: caret, ..Typing::default() } };
        checked(Action::Highlight(highlight), target, Some(Check::new(CheckKind::Visible, "")))
    }

    fn select_native(&mut self, choice: &str) -> Step {
        let target = self.target(TextRole::Name);
        let value = self.entered(&self.label(), choice);
        let check = if !self.action.resets_itself() {
            Check::new(CheckKind::Value, &value)
        } else if self.action.effects.offered().any(|text| text.contains(choice)) {
            Check::new(CheckKind::VisibleText, &value)
        } else {
            Check::new(CheckKind::NoError, "")
        };
        checked(Action::Select(Select { value, ..Select::default() }), target, Some(check))
    }

    fn select_in(&mut self, dropdown: &Dropdown, choice: &str) -> Step {
        let is_wordless = self.action.target.as_ref().is_some_and(|opener| opener.fingerprint.name.is_empty());
        let target = self.target(if dropdown.shown || is_wordless { TextRole::Content } else { TextRole::Name });
        let part = self.named_text_of(&dropdown.option).filter(|_| !dropdown.shown);
        let value = self.entered(&self.label(), part.unwrap_or(choice));
        let mut shown = dropdown.option.fingerprint.clone();
        if let Some(part) = part {
            (shown.by_part, shown.label) = (true, part.into());
        }
        let picker = Picker {
            option: Target { frame: self.action.frame.clone(), ..option_target(&shown, &value) },
            columns: dropdown.columns.clone(),
            typed: dropdown.typed.clone(),
            key: dropdown.key.clone(),
            search: dropdown.search.as_ref().map(|search| self.target_of(search, TextRole::Hint)),
        };
        let check = dropdown.shown.then(|| Check::new(CheckKind::Value, &value));
        checked(Action::Select(Select { value, picker: Some(Box::new(picker)), ..Select::default() }), target, check)
    }

    /// Of an option with several texts, such as a name and a count, the only one that the narration names.
    fn named_text_of<'o>(&self, option: &'o ElementSnapshot) -> Option<&'o str> {
        match option.parts.iter().filter(|part| is_named(part, self.targets.narration)).collect::<Vec<_>>()[..] {
            [only] if *only != option.fingerprint.name => Some(only),
            _ => None,
        }
    }

    fn activate(&mut self, choice: &str) -> Step {
        let target = self.target(TextRole::Name);
        let value = self.entered(&self.label(), choice);
        let pointer = Pointer { double: true, ..Pointer::default() };
        Step::new(Action::Select(Select { value, picker: None, pointer }), target)
    }

    fn toggle(&mut self, on: bool) -> Step {
        let pointer = Pointer { modifiers: self.action.modifiers.clone(), ..Pointer::default() };
        let tick = Tick { value: Some(on.to_string()), pointer, ..Tick::default() };
        checked(Action::Check(tick), self.target(TextRole::Name), Some(Check::new(CheckKind::Checked, on.to_string())))
    }

    fn upload(&mut self, paths: &[String]) -> Step {
        let target = self.target(TextRole::Hint);
        let label = if self.action.family() == Family::File { self.label() } else { "file".into() };
        let downloaded = |path: &String| self.targets.variables.download_at(path);
        let value = match paths.iter().map(downloaded).collect::<Option<Vec<_>>>() {
            Some(variables) => variables.join("\n"),
            None => self.entered(&label, &paths.join("\n")),
        };
        Step::new(Action::Upload(Upload { value, ..Upload::default() }), target)
    }

    fn copy(&mut self, text: &str, whole: &str) -> Step {
        let around = whole.split_once(text.trim()).filter(|_| text.trim() != whole.trim());
        let value = around.map(|(before, after)| template::escape(before) + WILDCARD + &template::escape(after));
        self.extract(&self.label(), text, Extract { value, ..Extract::default() })
    }

    fn read_attribute(&mut self, name: &str, value: &str) -> Step {
        let label = if name == "href" { "link" } else { name };
        self.extract(label, value, Extract { attribute: Some(name.into()), ..Extract::default() })
    }

    /// Completes `extract` with a new variable for what was `read`.
    fn extract(&mut self, label: &str, read: &str, extract: Extract) -> Step {
        let target = self.target(TextRole::Content);
        let into = self.targets.variables.add(label, read, Source::Captured, self.action.target.as_ref());
        checked(Action::Extract(Extract { into, ..extract }), target, Some(Check::new(CheckKind::Visible, "")))
    }

    fn date(&mut self, date: &str, format: &str, field: Option<&ElementSnapshot>) -> Step {
        let is_on_field = field.is_some_and(|field| self.action.is_on(field));
        let target = self.target(if is_on_field { TextRole::Content } else { TextRole::Hint });
        let readout = field.filter(|_| !is_on_field).map(|field| self.target_of(field, TextRole::Content));
        let label = if is_on_field { self.label() } else { field.map_or_else(|| "date".into(), label_of) };
        let value = self.entered(&label, date);
        let check = field.map(|_| Check::new(CheckKind::Value, &value));
        let pick = PickDate { value, date_format: Some(format.into()), readout, ..PickDate::default() };
        checked(Action::Date(pick), target, check)
    }

    fn adjust(&mut self, number: &str, readout: Option<&ElementSnapshot>, by_keys: bool) -> Step {
        let target = self.target(TextRole::Name);
        let value = self.entered(&readout.map_or_else(|| self.label(), label_of), number);
        let readout = readout.map(|readout| self.target_of(readout, TextRole::Content));
        let check = Check::new(CheckKind::Value, &value);
        checked(Action::Adjust(Adjust { value, by_keys, readout }), target, Some(check))
    }
}

/// Whether it matters where in the element the pointer was.
fn is_surface(element: &ElementSnapshot) -> bool {
    let (fingerprint, [_, _, width, height]) = (&element.fingerprint, element.r#box);
    let is_wordless = fingerprint.name.is_empty();
    let is_large = width > MIN_AREA_WIDTH && height > MIN_AREA_HEIGHT || width > MIN_STRIP_WIDTH && is_wordless;
    let is_blank = is_wordless && element.rows.is_empty();
    let is_picture_or_page = matches!(fingerprint.tag.as_str(), "svg" | "img" | "body" | "html");
    fingerprint.tag == "canvas" || fingerprint.family == Family::Plain && is_large && (is_blank || is_picture_or_page)
}

/// A click that flips a switch stands for the state that it ended in.
fn switch_check(click: &RecordedAction) -> Option<Check> {
    let own = click.target.as_ref().filter(|_| click.effects.urls.is_empty())?;
    let watched = click.effects.states().flat_map(|state| &state.watched);
    let on = watched.filter(|seen| seen.element == own.element).find_map(|seen| seen.switched)?;
    let last = click.effects.last_seen(own).filter(|seen| seen.visible)?;
    (!on || last.switched == Some(true)).then(|| Check::new(CheckKind::Checked, on.to_string()))
}

/// Finds whichever option says `value`, so nothing that sets the demonstrated one apart is kept.
fn option_target(shown: &Fingerprint, value: &str) -> Target {
    let by_role = (shown.family == Family::Press && !shown.by_part)
        .then(|| Locator::Role { role: shown.role.clone(), name: Some(value.into()) });
    let mut locators = by_role.into_iter().chain([Locator::Text { value: value.into() }]);
    let fingerprint = Fingerprint { twins: None, peers: Vec::new(), attrs: Default::default(), ..shown.clone() };
    Target {
        locator: locators.next(),
        alternatives: locators.collect(),
        fingerprint: (!shown.tag.is_empty()).then(|| Box::new(fingerprint)),
        ..Target::default()
    }
}
