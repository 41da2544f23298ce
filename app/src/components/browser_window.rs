//! A backend browser with its tabs and address bar, around the viewport.

use futures::channel::oneshot;
use leptos::{html::Iframe, prelude::*};
use mynah_model::{Pointing, Remark, TabInfo, View as BrowserView, ViewerInput, ViewerUpdate};

use super::{Empty, Icon, button, icon_button};
use crate::socket::Socket;

pub const NOTHING_RECORDED: &str = "Nothing is recorded yet. Do the task in the browser first.";

/// The app's link to one teaching browser.
#[derive(Clone, Copy)]
pub struct Remote {
    pub id: StoredValue<String>,
    pub socket: Socket,
    pub view: RwSignal<BrowserView>,
    pub frame: NodeRef<Iframe>,
    problem: RwSignal<Option<String>>,
    flushed: StoredValue<Option<oneshot::Sender<()>>>,
}

impl Remote {
    pub fn connect(id: String) -> Self {
        let (view, problem, flushed) =
            (RwSignal::new(BrowserView::default()), RwSignal::new(None), StoredValue::new(None));
        let on_update = move |_, update| match update {
            ViewerUpdate::View(new) => view.set(*new),
            ViewerUpdate::Problem { message } => problem.set(Some(message)),
            ViewerUpdate::Flushed => flushed.set_value(None),
            ViewerUpdate::Copied { .. } => {}
        };
        let socket = Socket::open(format!("/browsers/{id}/stream?frames=false"), on_update, drop);
        Self { id: StoredValue::new(id), socket, view, frame: NodeRef::new(), problem, flushed }
    }

    /// Returns once the server has all that was sent, or has had its time.
    pub async fn flush(self) {
        let (sender, answered) = oneshot::channel();
        self.flushed.set_value(Some(sender));
        self.socket.send(ViewerInput::Flush);
        futures::future::select(answered, Box::pin(crate::socket::sleep(std::time::Duration::from_secs(5)))).await;
    }

    /// Whether more was done than opening the page. The list of steps follows the gestures a moment later.
    pub async fn has_steps(self) -> bool {
        let has_steps = || self.view.try_with_untracked(|view| view.steps.len() > 1).unwrap_or_default();
        for _ in (0..20).take_while(|_| !has_steps()) {
            crate::socket::sleep(std::time::Duration::from_millis(100)).await;
        }
        has_steps()
    }

    pub fn point(self, pointing: Option<Pointing>) {
        self.send(ViewerInput::Point { pointing });
    }

    pub fn remark(self, remark: Remark) {
        self.send(ViewerInput::Remark { remark });
    }

    fn send(self, input: ViewerInput) {
        self.problem.set(None);
        self.socket.send(input);
    }

    fn button(self, icon: Icon, label: String, input: ViewerInput) -> AnyView {
        icon_button(icon, label, move || self.send(input.clone()))
    }
}

#[component]
pub fn BrowserWindow(remote: Remote) -> impl IntoView {
    let tabs = Memo::new(move |_| remote.view.with(|view| (view.tabs.clone(), view.active)));
    let url = Memo::new(move |_| {
        tabs.with(|(tabs, active)| {
            tabs.iter().find(|tab| tab.tab == *active).map(|tab| tab.url.replace("about:blank", ""))
        })
    });
    let pointing = Memo::new(move |_| remote.view.read().pointing.clone());
    let hint = move |pointing| {
        let words = match pointing {
            Pointing::Target => "Click the element that the step should use.",
            Pointing::Text => "Click the text that a run should read.",
            Pointing::Attribute { .. } => "Click the link, or the element with that attribute.",
            Pointing::List => "Click any row of the list that a run should read.",
            Pointing::Each => "Click the first item, and then show what to do with it.",
            Pointing::Pager => "Click what shows the next page of the list, or more of it.",
            Pointing::Check => "Click what the page must show at this point.",
        };
        view! { <div class="notice busy hint" role="status"><p>{words}" The site does not get this click."</p>{button("Cancel", move || remote.point(None))}</div> }
    };
    let address = RwSignal::new(String::new());
    Effect::new(move || address.set(url.get().unwrap_or_default()));
    let go = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        remote.send(ViewerInput::Navigate { url: address.get_untracked() });
    };
    let tab_view = move |TabInfo { tab, title, .. }, active| {
        let title = if title.is_empty() || title == "about:blank" { "New tab".into() } else { title };
        view! {
            <div class="tab" class:active=tab == active>
                <button aria-current=(tab == active).then_some("true") on:click=move |_| remote.send(ViewerInput::SwitchTab { tab })>{title.clone()}</button>
                {remote.button(Icon::Cross, format!("Close {title}"), ViewerInput::CloseTab { tab })}
            </div>
        }
    };
    let window = move || {
        view! {
            <section class="card window" aria-label="Browser">
                <div class="tabs">
                    {move || tabs.with(|(tabs, active)| tabs.iter().map(|tab| tab_view(tab.clone(), *active)).collect_view())}
                    {remote.button(Icon::Plus, "New tab".into(), ViewerInput::NewTab)}
                </div>
                <form class="toolbar" on:submit=go>
                    {remote.button(Icon::Back, "Back".into(), ViewerInput::Back)}
                    {remote.button(Icon::Forward, "Forward".into(), ViewerInput::Forward)}
                    {remote.button(Icon::Reload, "Reload".into(), ViewerInput::Reload)}
                    <input id="address" aria-label="Address" placeholder="Type an address" autocomplete="off" spellcheck="false" bind:value=address />
                </form>
                <Show when=move || remote.socket.is_cut.get()><p class="notice warn" role="status">"Mynah cannot be reached. The browser stays open, and this page connects again by itself."</p></Show>
                {move || pointing.get().map(hint)}
                {move || remote.problem.get().map(|message| view! { <p class="notice bad" role="alert">{message}</p> })}
                <iframe node_ref=remote.frame class="screen" title="Viewport" src=format!("/viewport/browsers/{}", remote.id.get_value()) />
            </section>
        }
    };
    let has_window = Memo::new(move |_| remote.view.read().has_window);
    let is_recording = Memo::new(move |_| remote.view.read().recording);
    let own_tab = move |TabInfo { tab, title, url }, active| {
        view! {
            <label class="own-tab">
                <input type="radio" name="tab" prop:checked=tab == active disabled=is_recording on:change=move |_| remote.send(ViewerInput::SwitchTab { tab }) />
                <span><b>{if title.is_empty() { "New tab".into() } else { title }}</b><small>{url}</small></span>
            </label>
        }
    };
    let tab_list = move || {
        view! {
            <section class="card stack" aria-label="Browser">
                <h2>"Do the task in Chrome's own window"</h2>
                <p class="muted">"Choose the tab in which it begins. Another tab is recorded only once you act in it. Come back here to stop."</p>
                {move || pointing.get().map(hint)}
                {move || remote.problem.get().map(|message| view! { <p class="notice bad" role="alert">{message}</p> })}
                <div role="radiogroup" aria-label="Tab">{move || tabs.with(|(tabs, active)| tabs.iter().map(|tab| own_tab(tab.clone(), *active)).collect_view())}</div>
            </section>
        }
    };
    let closed = || {
        let text = "If a recording was under way, what it showed is among the plans.";
        view! { <Empty title="This browser has closed" text><a class="button" href="/record">"Open a site"</a></Empty> }
    };
    view! { <Show when=move || !remote.socket.is_lost.get() fallback=closed>{move || if has_window.get() { tab_list().into_any() } else { window().into_any() }}</Show> }
}
