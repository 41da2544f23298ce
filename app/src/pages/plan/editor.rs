//! The fields of the step that is open.

use leptos::prelude::*;
use mynah_model::{Action, Check, CheckKind, Locator, Shot, Step};

use super::{Page, draft::Draft, locators::locator_editor, loops, workshop::Job};
use crate::api;
use crate::parts::{
    Icon, button, choice_field, fetched, icon_button, labelled, seconds_field, shot_view, text_field, tick_field,
};

const CHECKS: [(CheckKind, &str); 15] = [
    (CheckKind::VisibleText, "the page says"),
    (CheckKind::Url, "the address has"),
    (CheckKind::Value, "the field shows"),
    (CheckKind::Visible, "the element is shown"),
    (CheckKind::Hidden, "the element goes away"),
    (CheckKind::Checked, "the box is (true or false)"),
    (CheckKind::Attribute, "an attribute is"),
    (CheckKind::Request, "the site accepts a change sent to"),
    (CheckKind::Download, "a file is downloaded"),
    (CheckKind::Sound, "sound was played"),
    (CheckKind::TabOpened, "a new tab opens"),
    (CheckKind::TabClosed, "the tab closes"),
    (CheckKind::Loaded, "the page loads"),
    (CheckKind::Changed, "the page responds"),
    (CheckKind::NoError, "no error is shown"),
];

const NEW_STEPS: [(Option<Action>, &str); 12] = [
    (None, "Choose a kind…"),
    (Some(Action::Click), "Click"),
    (Some(Action::Fill), "Enter text"),
    (Some(Action::Select), "Choose from a list"),
    (Some(Action::Check), "Tick a box"),
    (Some(Action::Press), "Press a key"),
    (Some(Action::Navigate), "Open an address"),
    (Some(Action::Expect), "Only check"),
    (Some(Action::Listen), "Start capturing sound"),
    (Some(Action::StopListening), "Stop capturing sound"),
    (Some(Action::Recipe), "Run a recipe"),
    (Some(Action::Instruct), "Plain words, for Computer Use"),
];

pub fn step_editor(page: Page, step: Memo<Step>) -> AnyView {
    let draft = page.draft;
    let place = move || untrack(|| draft.place_of(&step.read().id)).unwrap_or_default();
    let shift = move |by: isize| {
        draft.edit(|plan| {
            // A step changes places with its neighbour in the same loop. A loop takes its steps along.
            let (own, depth) = (place(), plan.steps[place()].depth);
            let first =
                if by > 0 { Some(own) } else { plan.steps[..own].iter().rposition(|before| before.depth <= depth) };
            let Some((first, second)) = first.map(|first| (first, plan.end_of(first))) else { return };
            if plan.steps[first].depth == depth && plan.steps.get(second).is_some_and(|next| next.depth == depth) {
                let end = plan.end_of(second);
                plan.steps[first..end].rotate_left(second - first);
            }
        })
    };
    let (is_aimed, has_value) = step.with(|step| (step.aim.target.is_some(), step.value.is_some()));
    let before =
        move || page.timeline.shown.read().as_ref().zip(step.read().at).and_then(|(timeline, at)| timeline.before(at));
    let after = move || step.read().keyframe.clone().map(|picture| Shot { picture, outline: None });
    let value = has_value.then(|| {
        text_field(
            "Value",
            move || step.read().value.clone().unwrap_or_default(),
            move |value| draft.edit_step(step, |step| step.value = Some(value)),
        )
    });
    view! {
        <div class="editor">
            {move || (page.timeline.has_pictures.get() && step.read().at.is_some()).then(|| view! { <div class="pair">{shot_view("Before", before())}{shot_view("After", after())}</div> })}
            <div class="fields">
                {text_field("Title", move || step.read().heading(), move |title| draft.edit_step(step, |step| step.title = title))}
                {value}
                {is_aimed.then(|| seconds_field("Look for (s)", move || step.read().timeout_ms, move |ms| draft.edit_step(step, |step| step.timeout_ms = ms)))}
            </div>
            {(step.read().action == Action::Recipe).then(|| recipe_fields(draft, step))}
            {if step.read().list.is_some() { loops::loop_editor(draft, step) } else { check_list(draft, step) }}
            {is_aimed.then(|| locator_editor(draft, step))}
            <div class="actions">
                {is_aimed.then(|| button("Pick the element again", move || page.job.set(Some(Job::Point(place())))))}
                {loops::depth_buttons(draft, step)}
                {button("Record from here", move || page.job.set(Some(Job::Record(place()))))}
                {tick_field("Optional", move || step.read().optional, move |on| draft.edit_step(step, |step| step.optional = on))}
                {tick_field("Turned off", move || step.read().disabled, move |on| draft.edit_step(step, |step| step.disabled = on))}
            </div>
            <div class="fields">
                {loops::condition_editor(draft, step)}
                {choice_field("Insert a step below", labelled(&NEW_STEPS), || None, move |action| action.into_iter().for_each(|action| insert(draft, place() + 1, action)))}
                {icon_button(Icon::Up, "Move the step up", move || shift(-1))}
                {icon_button(Icon::Down, "Move the step down", move || shift(1))}
                {icon_button(Icon::Bin, "Delete the step", move || draft.edit(|plan| _ = plan.steps.drain(place()..plan.end_of(place()))))}
            </div>
        </div>
    }
    .into_any()
}

/// A field for each input of the recipe that the step names.
fn recipe_fields(draft: Draft, step: Memo<Step>) -> AnyView {
    let name = Memo::new(move |_| step.read().value.clone().unwrap_or_default());
    let field = move |input: String| {
        let key = StoredValue::new(input.clone());
        let set = move |value: String| {
            draft.edit_step(step, |step| {
                _ = if value.is_empty() {
                    step.params.remove(&key.get_value())
                } else {
                    step.params.insert(key.get_value(), value)
                }
            })
        };
        text_field(&input, move || step.read().params.get(&key.get_value()).cloned().unwrap_or_default(), set)
    };
    let load = move || {
        name.track();
        api::list_recipes()
    };
    let inputs = fetched(load, move |recipes| match recipes.into_iter().find(|recipe| recipe.name == name.get()) {
        Some(recipe) => recipe.inputs.into_keys().map(field).collect_view().into_any(),
        None => view! { <p class="muted note">"No recipe has this name. The Recipes page lists them."</p> }.into_any(),
    });
    let keep = move |into: String| draft.edit_step(step, |step| step.into = Some(into).filter(|into| !into.is_empty()));
    view! { <div class="fields times">{inputs}{text_field("Keep its result as", move || step.read().into.clone().unwrap_or_default(), keep)}</div> }.into_any()
}

fn insert(draft: Draft, place: usize, action: Action) {
    let named = |role: &str| Some(Locator::Role { role: role.into(), name: Some("its label".into()) });
    let (target, value) = match action {
        Action::Click => (named("button"), None),
        Action::Fill => (named("textbox"), Some("text")),
        Action::Select => (named("combobox"), Some("an option")),
        Action::Check => (named("checkbox"), Some("true")),
        Action::Press => (None, Some("Enter")),
        Action::Navigate => (None, Some("https://")),
        Action::Recipe => (None, Some("inspect_tab")),
        Action::Instruct => (None, Some("Say what to do")),
        _ => (None, None),
    };
    draft.edit(|plan| {
        let tab = plan.steps.get(place - 1).map_or(0, |before| before.tab);
        let mut step = Step {
            id: plan.free_ids().next().unwrap_or_default(),
            action,
            tab,
            depth: plan.room_at(place),
            value: value.map(Into::into),
            ..Step::default()
        };
        step.edit(|step| {
            step.aim.target = target;
            step.assert = (action == Action::Expect).then(|| Check::new(CheckKind::VisibleText, ""));
        });
        draft.selected.set(Some(step.id.clone()));
        plan.steps.insert(place, step);
    });
}

fn check_list(draft: Draft, step: Memo<Step>) -> AnyView {
    let count = Memo::new(move |_| step.read().checks().count());
    let add = move || change_checks(draft, step, |checks| checks.push(Check::new(CheckKind::VisibleText, "")));
    view! {
        <For each=move || 0..count.get() key=|index| *index children=move |index| check_editor(draft, step, index) />
        <div class="actions">{button("Add a check", add)}</div>
    }
    .into_any()
}

fn change_checks(draft: Draft, step: Memo<Step>, change: impl FnOnce(&mut Vec<Check>)) {
    draft.edit_step(step, |step| {
        let mut checks = step.checks().cloned().collect();
        change(&mut checks);
        step.set_checks(checks);
    });
}

fn check_editor(draft: Draft, step: Memo<Step>, index: usize) -> AnyView {
    use CheckKind::*;
    let check = Memo::new(move |_| step.read().checks().nth(index).cloned().unwrap_or(Check::new(NoError, "")));
    let kind = Memo::new(move |_| check.read().kind);
    let set = move |new: Check| {
        change_checks(draft, step, |checks| checks.get_mut(index).into_iter().for_each(|own| own.clone_from(&new)))
    };
    let set_kind = move |kind| {
        let old = check.get_untracked();
        set(Check { kind, aim: if matches!(kind, VisibleText | Url) { Default::default() } else { old.aim }, ..old });
    };
    let name = move || {
        text_field(
            "Attribute",
            move || check.read().name.clone(),
            move |name| set(Check { name, ..check.get_untracked() }),
        )
    };
    let expect = move || {
        text_field(
            "Expected",
            move || check.read().expect.clone(),
            move |expect| set(Check { expect, ..check.get_untracked() }),
        )
    };
    view! {
        <div class="fields" role="group" aria-label=format!("Check {}", index + 1)>
            {choice_field("Check that", labelled(&CHECKS), move || kind.get(), set_kind)}
            {move || (kind.get() == Attribute).then(name)}
            {move || matches!(kind.get(), VisibleText | Url | Value | Checked | Attribute | Request).then(expect)}
            {seconds_field("Wait (s)", move || check.read().timeout_ms, move |timeout_ms| set(Check { timeout_ms, ..check.get_untracked() }))}
            {icon_button(Icon::Cross, "Remove the check", move || change_checks(draft, step, |checks| _ = checks.remove(index)))}
        </div>
    }
    .into_any()
}
