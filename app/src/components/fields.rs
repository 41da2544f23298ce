//! Labelled fields and small buttons. A field reports its value when the user is done with it.

use leptos::prelude::*;

use super::Icon;

pub fn text_field(
    label: &str,
    value: impl Fn() -> String + Send + Sync + 'static,
    set: impl Fn(String) + Send + 'static,
) -> AnyView {
    let value = Memo::new(move |_| value());
    // A value that was refused gives way to the one that holds.
    let change = move |event| {
        set(event_target_value(&event));
        event_target::<web_sys::HtmlInputElement>(&event).set_value(&value.try_get_untracked().unwrap_or_default());
    };
    let control = if value.read_untracked().contains('\n') {
        view! { <textarea rows="3" aria-label=label.to_owned() prop:value=value on:change=change /> }.into_any()
    } else {
        view! { <input aria-label=label.to_owned() autocomplete="off" value=value.get_untracked() prop:value=value on:change=change /> }.into_any()
    };
    view! { <label class="field"><span>{label.to_owned()}</span>{control}</label> }.into_any()
}

/// A time in milliseconds, which the user gives in seconds. Left empty, it is the usual one.
pub fn seconds_field(
    label: &str,
    ms: impl Fn() -> Option<u64> + Send + Sync + 'static,
    set: impl Fn(Option<u64>) + Send + 'static,
) -> AnyView {
    let change =
        move |event| set(event_target_value(&event).parse::<f64>().ok().map(|seconds| (seconds * 1000.0) as u64));
    let shown = move || ms().map(|ms| (ms as f64 / 1000.0).to_string()).unwrap_or_default();
    view! {
        <label class="field short"><span>{label.to_owned()}</span><input type="number" min="0" step="any" placeholder="8" prop:value=shown on:change=change /></label>
    }
    .into_any()
}

pub fn choice_field<T: Clone + PartialEq + Send + Sync + 'static>(
    label: &str,
    options: Vec<(T, String)>,
    value: impl Fn() -> T + Send + Sync + 'static,
    set: impl Fn(T) + Send + 'static,
) -> AnyView {
    let (values, labels): (Vec<_>, Vec<_>) = options.into_iter().unzip();
    let values = StoredValue::new(values);
    let place = Memo::new(move |_| values.read_value().iter().position(|option| *option == value()));
    let choose = move |event| {
        let chosen =
            event_target_value(&event).parse().ok().and_then(|index: usize| values.read_value().get(index).cloned());
        chosen.into_iter().for_each(&set);
    };
    choice_view(label, labels, place, Box::new(choose))
}

fn choice_view(
    label: &str,
    labels: Vec<String>,
    place: Memo<Option<usize>>,
    choose: Box<dyn Fn(web_sys::Event) + Send>,
) -> AnyView {
    let options = labels.into_iter().enumerate().map(|(index, label)| {
        view! { <option value=index selected=place.get_untracked() == Some(index) prop:selected=move || place.get() == Some(index)>{label}</option> }
    });
    view! { <label class="field"><span>{label.to_owned()}</span><select aria-label=label.to_owned() on:change=choose>{options.collect_view()}</select></label> }
        .into_any()
}

pub fn labelled<T: Clone>(options: &[(T, &str)]) -> Vec<(T, String)> {
    options.iter().map(|(value, label)| (value.clone(), (*label).into())).collect()
}

pub fn tick_field(
    label: &'static str,
    on: impl Fn() -> bool + Send + 'static,
    set: impl Fn(bool) + Send + 'static,
) -> AnyView {
    view! { <label class="tick"><input type="checkbox" prop:checked=on on:change=move |event| set(event_target_checked(&event)) />{label}</label> }
        .into_any()
}

pub fn button(label: impl Into<String>, press: impl Fn() + Send + 'static) -> AnyView {
    view! { <button type="button" class="button" on:click=move |_| press()>{label.into()}</button> }.into_any()
}

pub fn icon_button(icon: Icon, label: impl Into<String>, press: impl Fn() + Send + 'static) -> AnyView {
    let label = label.into();
    view! { <button type="button" class="icon-button" aria-label=label.clone() title=label on:click=move |_| press()>{icon.view()}</button> }.into_any()
}

/// A button that opens the file chooser.
pub fn file_button(
    label: &'static str,
    accept: &'static str,
    chosen: impl Fn(web_sys::File) + Send + 'static,
) -> AnyView {
    let change = move |event| {
        let input = event_target::<web_sys::HtmlInputElement>(&event);
        input.files().and_then(|files| files.get(0)).into_iter().for_each(&chosen);
        input.set_value("");
    };
    view! { <label class="button">{label}<input class="unseen" type="file" accept=accept on:change=change /></label> }
        .into_any()
}

/// A choice that may be left open. `none` is the label for that.
pub fn optional_choice<T: Clone + PartialEq + Send + Sync + 'static>(
    label: &str,
    none: &str,
    options: Vec<(T, String)>,
    value: impl Fn() -> Option<T> + Send + Sync + 'static,
    set: impl Fn(Option<T>) + Send + 'static,
) -> AnyView {
    let options =
        [(None, none.to_owned())].into_iter().chain(options.into_iter().map(|(value, label)| (Some(value), label)));
    choice_field(label, options.collect(), value, set)
}

/// A text that may be left empty.
pub fn optional_text(
    label: &str,
    value: impl Fn() -> Option<String> + Send + Sync + 'static,
    set: impl Fn(Option<String>) + Send + 'static,
) -> AnyView {
    text_field(
        label,
        move || value().unwrap_or_default(),
        move |text| set(Some(text.trim().to_owned()).filter(|text| !text.is_empty())),
    )
}
