//! From deeds to the steps of a plan.

use mynah_model::{
    Action, Aim, Cause, Check, CheckKind, Dialog, Drop, Family, Locator, Picker, Pointer, Probe, Remark, Step,
    TypingMode, address,
    template::{self, WILDCARD},
};

use crate::{
    aims::{Aimer, Reading, label_of},
    checks,
    deeds::{Deed, Kind, List},
    editing::is_at_highlight,
    narration::{Narration, letters},
    patterns, pointed, premises,
    typing::Typed,
    variables::{Source, Variables},
};

pub fn from_deeds(deeds: &[Deed], narration: &Narration, variables: &mut Variables) -> Vec<Step> {
    let mut aimer = Aimer { narration, variables, loops: Vec::new() };
    let mut steps: Vec<Step> = Vec::new();
    let mut data = Vec::new();
    for (index, deed) in deeds.iter().enumerate() {
        aimer.leave_to(deed.depth);
        let hovered = deed.target.iter().flat_map(|target| &target.hover);
        let hover = hovered.map(|hovered| aimer.aim(hovered, &deed.frame, Reading::Hovered)).collect();
        let mut step = Step { hover, opener: deed.opener.clone(), ..action_of(deeds, index, &data, &mut aimer) };
        if let Some(target) = &deed.target {
            step.optional = deed.is_incidental;
            if step.aim.item.is_some() || !step.aim.scope.is_empty() || step.aim.locators().any(Locator::has_variable) {
                for cell in target.rows.iter().take(1).flat_map(|row| &row.cells) {
                    if !cell.control && !data.contains(&cell.text.as_str()) {
                        data.push(cell.text.as_str());
                    }
                }
            }
        }
        if let Some(print) = &mut step.aim.fingerprint {
            print.page = page_of(deed, aimer.variables, &data);
        }
        step.pager = deed.pager.as_ref().map(|pager| aimer.aim(pager, &deed.frame, Reading::Hint));
        // Reading raises no dialog, and what happens beside it is not its effect.
        let only_reads = matches!(step.action, Action::Each | Action::Listen | Action::Extract);
        step.dialogs = deed
            .effects
            .dialogs
            .iter()
            .filter(|_| !only_reads)
            .map(|dialog| dialog_of(dialog, aimer.variables, &data))
            .collect();
        let revealed = deeds.get(index + 1).and_then(|next| revealed_by(deed, next, &mut aimer, &data));
        let varies = step.aim.item.is_some() || step.aim.templates().any(|text| template::names(text).next().is_some());
        let context = checks::Context {
            variables: aimer.variables,
            data: &data,
            revealed: revealed.as_ref(),
            is_last: deeds[index + 1..]
                .iter()
                .take_while(|later| later.depth >= deed.depth)
                .all(|later| matches!(later.kind, Kind::Expect { .. })),
            varies,
        };
        if !only_reads {
            add_checks(&mut step, deed, &context);
        } else if step.action == Action::Extract {
            step.tolerate = checks::tolerated(deed, &context);
        }
        premises::add(&mut step, deeds, index, aimer.variables, narration);

        step.title = step.sentence();
        (step.at, step.depth) = (Some(deed.began), deed.depth);
        (step.id, step.tab, step.keyframe) = (format!("s{}", index + 1), deed.tab, deed.effects.keyframe.clone());
        steps.push(step);
    }
    steps
}

fn add_checks(step: &mut Step, deed: &Deed, context: &checks::Context) {
    let is_gesture = matches!(step.action, Action::Click | Action::Press | Action::Drag | Action::Wheel);
    let mut effects = if deed.target.is_some() || is_gesture { checks::of_effects(deed, context) } else { Vec::new() };
    if step.optional || step.action == Action::Fill && !context.is_last {
        effects.clear();
    }
    // A field that sends the page elsewhere is not there to be read back.
    let is_gone = !deed.effects.urls.is_empty() && !effects.is_empty() && step.action != Action::Fill;
    let mut all: Vec<_> = step.assert.take().filter(|_| !is_gone).into_iter().chain(effects).collect();
    if all.is_empty() {
        all.push(checks::of_page(deed, context));
    }
    let waits = all.iter().any(|check| {
        matches!(check.kind, CheckKind::Visible | CheckKind::VisibleText | CheckKind::Url | CheckKind::Loaded)
    });
    step.reacts_ms = checks::reaction(deed).filter(|_| !waits && !context.is_last && context.revealed.is_none());
    step.tolerate = checks::tolerated(deed, context);
    step.also = all.split_off(1);
    step.assert = all.pop();
}

fn revealed_by(deed: &Deed, next: &Deed, aimer: &mut Aimer, data: &[&str]) -> Option<Aim> {
    let (own, element) = (deed.target.as_ref()?, next.target.as_ref()?);
    let is_new = element.was_revealed_since(own) || element.document != own.document;
    let is_fixed =
        element.rows.is_empty() && element.hover.is_empty() && !aimer.narration.names(&element.fingerprint.name)
            || element.fingerprint.family == Family::Text && element.rows.is_empty();
    let is_plain_use = matches!(next.kind, Kind::Click(_) | Kind::Type(_))
        && !next.is_incidental
        && element.fingerprint.role != "option";
    let mut aim = (is_new
        && is_fixed
        && is_plain_use
        && deed.tab == next.tab
        && deed.frame == next.frame
        && deed.depth == next.depth)
        .then(|| aimer.aim(element, &next.frame, Reading::Hint))?;
    aim.fingerprint.as_mut()?.page = page_of(next, aimer.variables, data);
    Some(aim).filter(|aim| aim.scope.is_empty() && !matches!(aim.target, Some(Locator::Css { .. })))
}

fn page_of(deed: &Deed, variables: &Variables, data: &[&str]) -> String {
    if deed.frame.is_some() { String::new() } else { patterns::address(address::split(&deed.url).1, variables, data) }
}

fn dialog_of(dialog: &Dialog, variables: &mut Variables, data: &[&str]) -> Dialog {
    let message = patterns::message(&dialog.message, variables, data);
    Dialog {
        message,
        text: dialog.text.as_ref().map(|text| variables.entered(&dialog.message, text, None)),
        ..dialog.clone()
    }
}

fn step(action: Action, aim: Aim, value: Option<String>) -> Step {
    Step { action, aim, value, ..Step::default() }
}

/// A step that sets a value and reads it back.
fn setting(action: Action, aim: Aim, value: String) -> Step {
    Step { assert: Some(Check::new(CheckKind::Value, &value)), ..step(action, aim, Some(value)) }
}

fn loading(action: Action, url: Option<&str>) -> Step {
    Step { assert: Some(Check::new(CheckKind::Loaded, "")), ..step(action, Aim::default(), url.map(template::escape)) }
}

/// Whether it matters where in the element the pointer was.
fn is_surface(probe: &Probe) -> bool {
    let print = &probe.fingerprint;
    let is_large = probe.r#box[2] > 80.0 && probe.r#box[3] > 64.0 || probe.r#box[2] > 120.0 && print.name.is_empty();
    print.tag == "canvas"
        || print.family == Family::Plain
            && is_large
            && (print.name.is_empty() && probe.rows.is_empty()
                || matches!(print.tag.as_str(), "svg" | "img" | "body" | "html"))
}

fn action_of(deeds: &[Deed], index: usize, data: &[&str], aimer: &mut Aimer) -> Step {
    let deed = &deeds[index];
    let mut aim_as = |reading| {
        deed.target.as_ref().map_or_else(
            || Aim { frame: deed.frame.clone(), ..Aim::default() },
            |target| aimer.aim(target, &deed.frame, reading),
        )
    };
    let is_on_surface = deed.target.as_ref().is_some_and(is_surface);
    let is_in_editor = deeds.get(index + 1).and_then(|next| next.target.as_ref()).is_some_and(|next| next.conduit);
    let reading =
        if is_on_surface || is_in_editor && deed.family() == Family::Plain { Reading::Content } else { Reading::Name };
    let label = deed.target.as_ref().map_or_else(|| "date".into(), label_of);
    match &deed.kind {
        Kind::Open(url) => loading(Action::Navigate, Some(url)),
        Kind::Travel(Cause::Forward) => loading(Action::Forward, None),
        Kind::Travel(Cause::Reload) => loading(Action::Reload, None),
        Kind::Travel(_) => loading(Action::Back, None),
        Kind::CloseTab => {
            Step { assert: Some(Check::new(CheckKind::TabClosed, "")), ..step(Action::CloseTab, Aim::default(), None) }
        }
        Kind::Click(pointer) => {
            let pointer = Pointer { position: pointer.position.filter(|_| is_on_surface), ..pointer.clone() };
            let click = Step { pointer, ..step(Action::Click, aim_as(reading), None) };
            Step { assert: painted_box(deed, &click.aim, aimer).or_else(|| painted_switch(deed)), ..click }
        }
        Kind::Drag { position, to, to_position, path } => {
            let pointer = Pointer { position: Some(*position).filter(|_| is_on_surface), ..Pointer::default() };
            let aim = aim_as(reading);
            let to = Drop { aim: drop_aim(to, deed, aimer), position: Some(*to_position), path: path.clone() };
            Step { pointer, to: Some(to), ..step(Action::Drag, aim, None) }
        }
        Kind::Highlight { text, caret } => {
            let aim = aim_as(if deed.family() == Family::Text { Reading::Name } else { Reading::Content });
            let entered = aimer.variables.iter().rfind(|known| known.value == *text).map(|known| known.placeholder());
            let value = entered.or_else(|| (!text.is_empty()).then(|| template::escape(text)));
            let typing = mynah_model::Typing { mode: *caret, ..Default::default() };
            Step { typing, assert: Some(Check::new(CheckKind::Visible, "")), ..step(Action::Highlight, aim, value) }
        }
        Kind::Type(typed) => fill(deeds, index, typed, aimer),
        Kind::Choose { label: choice, list: None } => {
            let aim = aim_as(Reading::Name);
            let value = aimer.variables.entered(&label, choice, deed.target.as_ref());
            let check = match deed.springs_back() {
                true if deed.effects.offered().any(|text| text.contains(choice)) => {
                    Check::new(CheckKind::VisibleText, &value)
                }
                true => Check::new(CheckKind::NoError, ""),
                false => Check::new(CheckKind::Value, &value),
            };
            Step { assert: Some(check), ..step(Action::Select, aim, Some(value)) }
        }
        Kind::Choose { label: choice, list: Some(list) } => {
            let is_wordless = deed.target.as_ref().is_some_and(|opener| opener.fingerprint.name.is_empty());
            let aim = aim_as(if list.shown || is_wordless { Reading::Content } else { Reading::Name });
            let value = aimer.variables.entered(&label, choice, deed.target.as_ref());
            let picker = Some(picker_of(list, &value, deed, aimer));
            let select = Step { picker, ..setting(Action::Select, aim, value) };
            Step { assert: select.assert.filter(|_| list.shown), ..select }
        }
        Kind::Activate(choice) => {
            let aim = aim_as(Reading::Name);
            let value = aimer.variables.entered(&label, choice, deed.target.as_ref());
            Step { pointer: Pointer { double: true, ..Pointer::default() }, ..step(Action::Select, aim, Some(value)) }
        }
        Kind::Toggle(on) => Step {
            pointer: Pointer { modifiers: deed.held.clone(), ..Pointer::default() },
            assert: Some(Check::new(CheckKind::Checked, on.to_string())),
            ..step(Action::Check, aim_as(Reading::Name), Some(on.to_string()))
        },
        Kind::Key { key, .. } => step(Action::Press, aim_as(Reading::Hint), Some(template::escape(key))),
        Kind::Upload(paths) => {
            let aim = aim_as(Reading::Hint);
            let label = if deed.family() == Family::File { &label } else { "file" };
            step(Action::Upload, aim, Some(aimer.variables.entered(label, &paths.join("\n"), deed.target.as_ref())))
        }
        Kind::Copy { text, whole } => {
            let aim = aim_as(Reading::Content);
            let around = whole.split_once(text.trim()).filter(|_| text.trim() != whole.trim());
            let around = around
                .map(|(before, after)| format!("{}{WILDCARD}{}", template::escape(before), template::escape(after)));
            let into = Some(aimer.variables.add(&label, text, Source::Captured, deed.target.as_ref()));
            Step { into, assert: Some(Check::new(CheckKind::Visible, "")), ..step(Action::Extract, aim, around) }
        }
        Kind::Wheel { position, delta } => {
            let pointer = Pointer { position: Some(*position), ..Pointer::default() };
            Step { pointer, ..step(Action::Wheel, aim_as(Reading::Content), Some(format!("{},{}", delta.x, delta.y))) }
        }
        Kind::Expect { shown, text } => {
            let aim = aim_as(Reading::Hint);
            Step {
                assert: Some(pointed::check_on(shown, text, &deed.frame, data, aimer)),
                ..step(Action::Expect, aim, None)
            }
        }
        Kind::Attribute { name, value } => {
            let aim = aim_as(Reading::Content);
            let into = Some(aimer.variables.add(
                if name == "href" { "link" } else { name },
                value,
                Source::Captured,
                deed.target.as_ref(),
            ));
            Step {
                into,
                attribute: Some(name.clone()),
                assert: Some(Check::new(CheckKind::Visible, "")),
                ..step(Action::Extract, aim, None)
            }
        }
        Kind::Each(each) => {
            let (list, aim) = aimer.enter(each, &deed.frame);
            Step { list: Some(list), ..step(Action::Each, aim, None) }
        }
        Kind::Remark(Remark::Listen) => step(Action::Listen, Aim::default(), None),
        Kind::Remark(_) => {
            Step { assert: Some(Check::new(CheckKind::Sound, "")), ..step(Action::StopListening, Aim::default(), None) }
        }
        Kind::Scroll(edge) => step(Action::Scroll, aim_as(Reading::Content), Some(edge.clone())),
        Kind::Date { value, format, field } => {
            let is_own = field.as_ref().is_some_and(|field| deed.is_on(field));
            let aim = aim_as(if is_own { Reading::Content } else { Reading::Hint });
            let readout =
                field.as_ref().filter(|_| !is_own).map(|field| aimer.aim(field, &deed.frame, Reading::Content));
            let value = aimer.variables.entered(
                &if is_own { label } else { field.as_deref().map_or_else(|| "date".into(), label_of) },
                value,
                deed.target.as_ref(),
            );
            let date = Step { readout, date_format: Some((*format).into()), ..setting(Action::Date, aim, value) };
            Step { assert: date.assert.filter(|_| field.is_some()), ..date }
        }
        Kind::Adjust { value, readout, by_keys } => {
            let aim = aim_as(Reading::Name);
            let value =
                aimer.variables.entered(&readout.as_deref().map_or(label, label_of), value, deed.target.as_ref());
            let readout = readout.as_ref().map(|readout| aimer.aim(readout, &deed.frame, Reading::Content));
            Step { readout, by_keys: *by_keys, ..setting(Action::Adjust, aim, value) }
        }
    }
}

/// A click on a painted box that works a real one stands for the real one's state.
fn painted_box(deed: &Deed, own: &Aim, aimer: &mut Aimer) -> Option<Check> {
    let [(real, on)] = deed.effects.toggled.as_slice() else { return None };
    let is_fixed =
        own.scope.is_empty() && !own.locators().any(Locator::has_variable) && real.fingerprint.twins.is_none();
    is_fixed.then(|| Check::new(CheckKind::Checked, on.to_string()).on(aimer.aim(real, &deed.frame, Reading::Hint)))
}

/// A click that flips a switch stands for the state that it ended in.
fn painted_switch(deed: &Deed) -> Option<Check> {
    let own = deed.target.as_ref().filter(|_| deed.effects.urls.is_empty())?;
    let looks = deed.effects.states().flat_map(|state| &state.watched);
    let on = looks.filter(|seen| seen.element == own.element).find_map(|seen| seen.switched)?;
    let last = deed.effects.last_seen(own).filter(|seen| seen.visible)?;
    (!on || last.switched == Some(true)).then(|| Check::new(CheckKind::Checked, on.to_string()))
}

fn drop_aim(to: &Probe, deed: &Deed, aimer: &mut Aimer) -> Aim {
    let is_named = aimer.narration.names(&to.fingerprint.name);
    match to.place.as_ref().filter(|_| !is_named) {
        Some(place) => {
            Aim { target: Some(Locator::Css { value: place.clone() }), frame: deed.frame.clone(), ..Aim::default() }
        }
        // A place to drop things is called after whatever happens to be in it.
        None if !is_named && to.fingerprint.family == Family::Plain && to.r#box[3] > 64.0 => {
            aimer.aim(to, &deed.frame, Reading::Content)
        }
        None => aimer.aim(to, &deed.frame, Reading::Name),
    }
}

fn picker_of(list: &List, value: &str, deed: &Deed, aimer: &mut Aimer) -> Picker {
    let print = &list.option.fingerprint;
    let by_role = Some(&print.role)
        .filter(|_| print.family == Family::Press)
        .map(|role| Locator::Role { role: role.clone(), name: Some(value.into()) });
    let mut locators = by_role.into_iter().chain([Locator::Text { value: value.into() }]);
    let fingerprint = Some(print).filter(|print| !print.tag.is_empty()).map(|print| {
        Box::new(mynah_model::Fingerprint {
            twins: None,
            peers: Vec::new(),
            attrs: Default::default(),
            ..print.clone()
        })
    });
    let option = Aim {
        target: locators.next(),
        alternatives: locators.collect(),
        frame: deed.frame.clone(),
        fingerprint,
        ..Aim::default()
    };
    Picker {
        option,
        typed: list.typed.clone(),
        key: list.key.clone(),
        search: list.search.as_ref().map(|search| aimer.aim(search, &deed.frame, Reading::Hint)),
    }
}

fn fill(deeds: &[Deed], index: usize, typed: &Typed, aimer: &mut Aimer) -> Step {
    let deed = &deeds[index];
    let Some(field) = &deed.target else { return Step::default() };
    let aim = aimer.aim(field, &deed.frame, Reading::Name);
    let resumes = !typed.clicked && deeds[..index].iter().rev().take(6).any(|earlier| earlier.is_on(field));
    let (text, mut typing) = if deeds[..index].last().is_some_and(|earlier| is_at_highlight(typed, field, earlier)) {
        (typed.keys.clone(), mynah_model::Typing { mode: TypingMode::Insert, ..Default::default() })
    } else {
        typed.intent(field, &deed.effects, deeds.get(index + 1).map(|next| &next.effects), resumes)
    };
    let label = if typed.spread && !field.fingerprint.group.is_empty() {
        field.fingerprint.group.clone()
    } else {
        label_of(field)
    };
    let captured = typed.pasted.as_ref().and_then(|pasted| aimer.variables.captured(pasted));
    // A password that was typed into a plain field too has been masked there.
    let secret = typed.secret.or(text.contains(mynah_model::MASK).then_some(usize::MAX));
    let value = match (secret, captured) {
        (Some(number), _) => {
            typing = mynah_model::Typing {
                mode: if typed.spread { TypingMode::Spread } else { TypingMode::Replace },
                ..Default::default()
            };
            aimer.variables.secret(if label == "text" { "password" } else { &label }, number)
        }
        (_, Some(captured)) if captured.letters == letters(&text) => captured.placeholder(),
        (_, Some(captured)) => patterns::with_values(&text, &[(captured.value.trim().into(), captured.placeholder())]),
        _ if typed.pasted.as_ref() == Some(&text) && deeds[..index].iter().any(Deed::is_copy_button) => {
            return step(Action::Press, aim, Some("Control+v".into()));
        }
        _ if text.is_empty() => String::new(),
        _ if deed.effects.narrowed() => aimer.variables.sought(&label, &text, field),
        _ => aimer.variables.entered(&label, &text, Some(field)),
    };
    let fill = setting(Action::Fill, aim, value);
    let assert = if typing.transient { Some(Check::new(CheckKind::NoError, "")) } else { fill.assert };
    Step { typing, assert, ..fill }
}
