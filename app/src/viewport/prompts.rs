//! Lists, pickers, dialogs, permissions, sign-ins and the file chooser, which the backend browser would draw outside its picture.

use leptos::{
    html::{Dialog, Input},
    prelude::*,
    task::spawn_local,
};
use mynah_model::{LARGEST_UPLOAD, Prompt, PromptOption, ViewerInput, chunk, deed_of};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use crate::{capture::bytes_of, socket::Socket};

fn answer(socket: Socket, value: Option<String>) {
    socket.send(ViewerInput::Answer { value });
}

#[component]
pub fn PromptCard(socket: Socket, prompt: Prompt) -> impl IntoView {
    let card = NodeRef::<Dialog>::new();
    Effect::new(move || _ = card.get().map(|card| card.show_modal()));
    let or = |label: String, other: &str| if label.is_empty() { other.into() } else { label };
    let (title, body) = match prompt {
        Prompt::Select { label, options } => (or(label, "Choose"), option_list(socket, options)),
        Prompt::Value { label, input, value } => {
            (or(label, "Choose"), question(socket, String::new(), Some((input, value)), true))
        }
        Prompt::Dialog { dialog, message, value } => {
            let field = (dialog == "prompt").then(|| ("text".into(), value));
            (
                "The site says".into(),
                question(
                    socket,
                    or(message, if dialog == "beforeunload" { "Leave this page?" } else { "" }),
                    field,
                    dialog != "alert",
                ),
            )
        }
        Prompt::Files { multiple } => ("The site asks for a file".into(), file_chooser(socket, multiple)),
        Prompt::Permission { name, origin } => {
            ("The site asks for a permission".into(), permission(socket, &name, &origin))
        }
        Prompt::SignIn { origin, is_again } => {
            ("The site asks you to sign in".into(), sign_in(socket, &origin, is_again))
        }
        Prompt::Notice { message } => ("About this page".into(), question(socket, message, None, false)),
    };
    view! {
        <dialog node_ref=card aria-labelledby="prompt-title" on:cancel=move |_: web_sys::Event| answer(socket, None)>
            <h2 id="prompt-title">{title}</h2>
            {body}
        </dialog>
    }
}

fn cancel_button(socket: Socket) -> AnyView {
    view! { <button type="button" class="button" on:click=move |_| answer(socket, None)>"Cancel"</button> }.into_any()
}

fn option_list(socket: Socket, options: Vec<PromptOption>) -> AnyView {
    let move_focus = |event: KeyboardEvent| {
        let here = event_target::<HtmlElement>(&event);
        let step = |from: &web_sys::Element| match event.key().as_str() {
            "ArrowDown" => from.next_element_sibling(),
            "ArrowUp" => from.previous_element_sibling(),
            _ => None,
        };
        if let Some(next) = std::iter::successors(step(&here), step).find(|option| !option.has_attribute("disabled")) {
            event.prevent_default();
            next.unchecked_into::<HtmlElement>().focus().ok();
        }
    };
    let options = options.into_iter().enumerate().map(|(index, PromptOption { label, selected, disabled, group })| {
        let group = (!group.is_empty()).then(|| view! { <small>{group}" › "</small> });
        let choose = move |_| answer(socket, Some(index.to_string()));
        view! { <button role="option" aria-selected=selected.to_string() autofocus=selected disabled=disabled on:click=choose>{group}{label}</button> }
    });
    view! {
        <div class="options" role="listbox" aria-labelledby="prompt-title" on:keydown=move_focus>{options.collect_view()}</div>
        <div class="actions">{cancel_button(socket)}</div>
    }
    .into_any()
}

/// `field` is the type and the value of an input.
fn question(socket: Socket, message: String, field: Option<(String, String)>, can_cancel: bool) -> AnyView {
    let input = NodeRef::<Input>::new();
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        answer(socket, Some(input.get_untracked().map(|input| input.value()).unwrap_or_default()));
    };
    view! {
        <form on:submit=submit>
            <p class="message">{message}</p>
            {field.map(|(kind, value)| view! { <input node_ref=input type=kind value=value step="any" aria-labelledby="prompt-title" /> })}
            <div class="actions">
                <button class="button primary">"OK"</button>
                {can_cancel.then(|| cancel_button(socket))}
            </div>
        </form>
    }
    .into_any()
}

fn permission(socket: Socket, name: &str, origin: &str) -> AnyView {
    view! {
        <p class="message">{format!("{origin} wants to {}. Runs give the same answer.", deed_of(name))}</p>
        <div class="actions">
            <button class="button" on:click=move |_| answer(socket, None)>"Block"</button>
            <button class="button primary" on:click=move |_| answer(socket, Some(String::new()))>"Allow"</button>
        </div>
    }
    .into_any()
}

fn sign_in(socket: Socket, origin: &str, is_again: bool) -> AnyView {
    let (user, password) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        answer(socket, Some(format!("{}:{}", user.get_untracked(), password.get_untracked())));
    };
    view! {
        <form class="stack" on:submit=submit>
            <p class="message">{format!("{origin} wants a name and a password. The password becomes a secret of the plan, and is not stored.")}</p>
            {is_again.then(|| view! { <p class="notice bad" role="alert">"The site refused those. Try again."</p> })}
            <label class="field"><span>"User name"</span><input autocomplete="off" pattern="[^:]*" bind:value=user /></label>
            <label class="field"><span>"Password"</span><input type="password" autocomplete="off" bind:value=password /></label>
            <div class="actions"><button class="button primary">"Sign in"</button>{cancel_button(socket)}</div>
        </form>
    }
    .into_any()
}

fn file_chooser(socket: Socket, multiple: bool) -> AnyView {
    let send = move |event: web_sys::Event| {
        let Some(files) = event_target::<web_sys::HtmlInputElement>(&event).files() else { return };
        let files: Vec<_> = (0..files.length()).filter_map(|index| files.get(index)).collect();
        if files.iter().any(|file| file.size() > LARGEST_UPLOAD as f64) {
            let input = event_target::<web_sys::HtmlInputElement>(&event);
            input.set_custom_validity(&format!(
                "A file may have up to {} MB here. Teach with a smaller one; a run takes any size.",
                LARGEST_UPLOAD >> 20
            ));
            input.report_validity();
            return;
        }
        spawn_local(async move {
            for file in files {
                let Some(content) = bytes_of(&file).await else { return answer(socket, None) };
                socket.send(ViewerInput::File { name: file.name() });
                socket.send_chunk(chunk::FILE, &content);
            }
            answer(socket, Some(String::new()));
        });
    };
    view! {
        <p class="message">"Mynah keeps a copy, so that runs can upload it again."</p>
        <input type="file" multiple=multiple aria-label="File" on:change=send />
        <div class="actions">{cancel_button(socket)}</div>
    }
    .into_any()
}
