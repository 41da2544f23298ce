//! The fields of the step that is open.

use leptos::prelude::*;
use mynah_model::{
    Action, ActionKind, Check, CheckKind, Compute, Fill, Locator, Message, Plan, RecipeCall, Select, Shot, Step,
    Target, Tick, template, without_upload_folder,
};

use super::{Page, draft::Draft, locators::locator_editor, loops, off_page::off_page_fields, workshop::Job};
use crate::api;
use crate::components::{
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

const NEW_STEPS: [(Option<ActionKind>, &str); 16] = [
    (None, "Choose a kind…"),
    (Some(ActionKind::Click), "Click"),
    (Some(ActionKind::Fill), "Enter text"),
    (Some(ActionKind::Select), "Choose from a list"),
    (Some(ActionKind::Check), "Tick a box"),
    (Some(ActionKind::Press), "Press a key"),
    (Some(ActionKind::Navigate), "Open an address"),
    (Some(ActionKind::Expect), "Only check"),
    (Some(ActionKind::Compute), "Work out a value"),
    (Some(ActionKind::Message), "Send a message"),
    (Some(ActionKind::Call), "Run another plan"),
    (Some(ActionKind::Lines), "For each line"),
    (Some(ActionKind::Listen), "Start capturing sound"),
    (Some(ActionKind::StopListening), "Stop capturing sound"),
    (Some(ActionKind::Recipe), "Run a recipe"),
    (Some(ActionKind::Instruct), "Plain words, for Computer Use"),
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
    let (has_target, has_value) =
        step.with(|step| (step.target.locator.is_some(), step.value().is_some() && step.kind() != ActionKind::Call));
    let has_checks = step.with(|step| !step.action.is_off_page() && !step.action.repeats());
    let before =
        move || page.timeline.shown.read().as_ref().zip(step.read().at).and_then(|(timeline, at)| timeline.before(at));
    let after = move || step.read().keyframe.clone().map(|picture| Shot { picture, outline: None });
    let value = has_value.then(|| value_field(draft, step));
    view! {
        <div class="editor">
            {move || (page.timeline.has_pictures.get() && step.read().at.is_some()).then(|| view! { <div class="pair">{shot_view("Before", before())}{shot_view("After", after())}</div> })}
            <div class="fields">
                {text_field("Title", move || step.read().heading(), move |title| draft.edit_step(step, |step| step.title = title))}
                {value}
                {has_target.then(|| seconds_field("Look for (s)", move || step.read().timeout_ms, move |ms| draft.edit_step(step, |step| step.timeout_ms = ms)))}
            </div>
            {(step.read().kind() == ActionKind::Recipe).then(|| recipe_fields(draft, step))}
            {off_page_fields(draft, step)}
            {step.read().action.list().is_some().then(|| loops::loop_editor(draft, step))}
            {has_checks.then(|| check_list(draft, step))}
            {has_target.then(|| locator_editor(draft, step))}
            <div class="actions">
                {has_target.then(|| button("Pick the element again", move || page.job.set(Some(Job::Point(place())))))}
                {loops::depth_buttons(draft, step)}
                {button("Record from here", move || page.job.set(Some(Job::Record(place()))))}
                {tick_field("Optional", move || step.read().optional, move |on| draft.edit_step(step, |step| step.optional = on))}
                {loops::place_ticks(draft, step)}
                {tick_field("Turned off", move || step.read().disabled, move |on| draft.edit_step(step, |step| step.disabled = on))}
            </div>
            <div class="fields">
                {loops::condition_editor(draft, step)}
                {loops::branch_editor(draft, step)}
            </div>
            <div class="fields">
                {choice_field("Insert a step below", labelled(&NEW_STEPS), || None, move |action| action.into_iter().for_each(|action| insert(draft, place() + 1, action)))}
                {icon_button(Icon::Up, "Move the step up", move || shift(-1))}
                {icon_button(Icon::Down, "Move the step down", move || shift(1))}
                {icon_button(Icon::Bin, "Delete the step", move || draft.edit(|plan| _ = plan.steps.drain(place()..plan.end_of(place()))))}
            </div>
        </div>
    }
    .into_any()
}

/// A choice where an action has few values, and else a text.
fn value_field(draft: Draft, step: Memo<Step>) -> AnyView {
    let value = move || step.read().action.value().cloned().unwrap_or_default();
    let set = move |value: String| {
        draft.edit_step(step, |step| step.action.value_mut().into_iter().for_each(|own| own.clone_from(&value)))
    };
    let own = untrack(value);
    let fixed = match step.read_untracked().kind() {
        ActionKind::Check => [("true", "On"), ("false", "Off")],
        ActionKind::Scroll => [("top", "The top"), ("bottom", "The bottom")],
        ActionKind::Upload if without_upload_folder(&own) != own => {
            let shown = move || without_upload_folder(&value()).to_owned();
            return text_field("File (type a path for another)", shown, set);
        }
        _ => return text_field("Value", value, set),
    };
    let variables = draft.plan.with_untracked(|plan| {
        plan.vars
            .keys()
            .map(String::as_str)
            .chain(plan.captured_names())
            .map(|name| (template::placeholder(name), format!("As {name} says")))
            .collect::<Vec<_>>()
    });
    let mut options: Vec<(String, String)> =
        fixed.map(|(value, label)| (value.into(), label.into())).into_iter().chain(variables).collect();
    let chosen = move || Tick::state(&value()).map_or_else(value, |on| on.to_string());
    options.extend(options.iter().all(|(known, _)| *known != untrack(chosen)).then(|| (own.clone(), own)));
    choice_field("Value", options, chosen, set)
}

/// A field for each input of the recipe that the step names.
fn recipe_fields(draft: Draft, step: Memo<Step>) -> AnyView {
    let call = Memo::new(move |_| match &step.read().action {
        Action::Recipe(call) => call.clone(),
        _ => RecipeCall::default(),
    });
    let change = move |change: &dyn Fn(&mut RecipeCall)| {
        draft.edit_step(step, |step| {
            if let Action::Recipe(call) = &mut step.action {
                change(call);
            }
        })
    };
    let name = Memo::new(move |_| call.read().value.clone());
    let field = move |input: String| {
        let key = StoredValue::new(input.clone());
        let set = move |value: String| {
            change(&|call| {
                call.params.insert(key.get_value(), value.clone());
                call.params.retain(|_, value| !value.is_empty());
            })
        };
        text_field(&input, move || call.read().params.get(&key.get_value()).cloned().unwrap_or_default(), set)
    };
    let load = move || {
        name.track();
        api::list_recipes()
    };
    let inputs = fetched(load, move |recipes| match recipes.into_iter().find(|recipe| recipe.name == name.get()) {
        Some(recipe) => recipe.inputs.into_keys().map(field).collect_view().into_any(),
        None => view! { <p class="muted note">"No recipe has this name. The Recipes page lists them."</p> }.into_any(),
    });
    let keep = move |into: String| change(&|call| call.into = Some(into.clone()).filter(|into| !into.is_empty()));
    view! { <div class="fields times">{inputs}{text_field("Keep its result as", move || call.read().into.clone().unwrap_or_default(), keep)}</div> }.into_any()
}

/// A step of this kind for the person to complete.
fn placeholder_step(kind: ActionKind, plan: &Plan) -> Step {
    let named = |role: &str| Target::of(Locator::Role { role: role.into(), name: Some("its label".into()) });
    let alone = |action| Step::new(action, Target::default());
    match kind {
        ActionKind::Fill => Step::new(Action::Fill(Fill { value: "text".into(), ..Fill::default() }), named("textbox")),
        ActionKind::Select => {
            Step::new(Action::Select(Select { value: "an option".into(), ..Select::default() }), named("combobox"))
        }
        ActionKind::Check => {
            Step::new(Action::Check(Tick { value: Some("true".into()), ..Tick::default() }), named("checkbox"))
        }
        ActionKind::Press => alone(Action::Press { value: "Enter".into() }),
        ActionKind::Navigate => alone(Action::Navigate { value: "https://".into() }),
        ActionKind::Recipe => {
            alone(Action::Recipe(RecipeCall { value: "inspect_tab".into(), ..RecipeCall::default() }))
        }
        ActionKind::Instruct => alone(Action::Instruct { value: "Say what to do".into() }),
        ActionKind::Expect => Step { assert: Some(Check::new(CheckKind::VisibleText, "")), ..alone(Action::Expect) },
        ActionKind::Listen => alone(Action::Listen),
        ActionKind::Lines => alone(Action::Lines),
        ActionKind::Call => alone(Action::Call(Default::default())),
        ActionKind::Message => {
            alone(Action::Message(Message { value: "The task is done".into(), ..Message::default() }))
        }
        ActionKind::Compute => alone(Action::Compute(Compute { into: plan.free_name("result"), ..Compute::default() })),
        ActionKind::StopListening => alone(Action::StopListening),
        _ => Step::new(Action::default(), named("button")),
    }
}

fn insert(draft: Draft, place: usize, kind: ActionKind) {
    draft.edit(|plan| {
        let tab = plan.steps.get(place - 1).map_or(0, |before| before.tab);
        // Between two steps of a branch, it joins that.
        let branch = plan.steps.get(place - 1).and_then(|before| before.branch.clone());
        let branch = branch.filter(|id| plan.steps.get(place).is_some_and(|after| after.branch.as_ref() == Some(id)));
        let mut step = Step {
            id: plan.free_ids().next().unwrap_or_default(),
            tab,
            depth: plan.room_at(place),
            branch,
            ..placeholder_step(kind, plan)
        };
        step.title = step.sentence();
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
        set(Check {
            kind,
            target: if matches!(kind, VisibleText | Url) { Default::default() } else { old.target },
            ..old
        });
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
