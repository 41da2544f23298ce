//! What a desktop browser does around its pages, and a driven one would do out of sight or not at all.
//!
//! A question that Chromium would put in a dialog of its own leaves the tab deaf. So the script `desktop.js` takes each in
//! the page. It waits for the person while one has the viewport, and else gets the answer that the plan has, or a no.

mod emulation;
mod print;
mod sign_in;

use std::{
    collections::{HashSet, VecDeque},
    path::PathBuf,
};

use mynah_model::{BrowserSettings, PERMISSIONS, Prompt, shorten};
use serde::Deserialize;
use serde_json::{Value, json};

use self::sign_in::Challenge;
use crate::{
    Browser, BrowserEvent, Script,
    cdp::{browser, by_value, runtime},
    page::State,
};

pub const BINDING: &str = "mynahAsk";
const WEB_SCHEMES: [&str; 8] = ["http", "https", "about", "blob", "data", "file", "filesystem", "javascript"];
const LONGEST_ADDRESS: usize = 120;
const PASSKEY: &str = "The site asked for a passkey, and this browser has none. Sign in another way, or sign in once in \
    an ordinary window from the Profiles page.";
const PRINTED: &str = "The page was printed to a PDF file. A run keeps that among its downloads.";

#[derive(Default)]
pub struct Desktop {
    /// As the browser was set up, with what the person has allowed and answered since.
    site: BrowserSettings,
    questions: VecDeque<Question>,
    /// The requests that have been given a sign-in.
    signed: HashSet<String>,
    /// The browser contexts in which pages are printed.
    printers: HashSet<String>,
    pub download_folder: Option<PathBuf>,
}

enum Question {
    Permission { name: String, origin: String, asker: Asker },
    SignIn(Challenge),
    Notice(String),
}

/// A call in a page, which waits to be let go on.
struct Asker {
    session: String,
    context: i64,
    id: u64,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Request {
    Permission { name: String, id: u64 },
    Passkey,
    Application { address: String },
    Print { title: String, html: String },
}

impl Desktop {
    pub fn new(site: &BrowserSettings) -> Self {
        Self { site: site.clone(), ..Self::default() }
    }
}

pub fn origin_of(address: &str) -> String {
    url::Url::parse(address).map(|url| url.origin().ascii_serialization()).unwrap_or_default()
}

pub fn is_for_application(address: &str) -> bool {
    url::Url::parse(address).is_ok_and(|url| !WEB_SCHEMES.contains(&url.scheme()))
}

impl Browser {
    /// Whether Mynah answers in the place of the browser's own dialogs.
    pub(crate) fn stands_in(&self) -> bool {
        !self.is_attached() && self.shared.script != Script::Teach
    }

    /// The permissions that were given, and the sign-ins. One that a window's own dialog took has no user or password.
    pub fn answers_given(&self) -> BrowserSettings {
        self.shared.state.lock().desktop.site.clone()
    }

    /// The oldest that waits for the person.
    pub fn question(&self) -> Option<Prompt> {
        Some(match self.shared.state.lock().desktop.questions.front()? {
            Question::Permission { name, origin, .. } => {
                Prompt::Permission { name: name.clone(), origin: origin.clone() }
            }
            Question::SignIn(challenge) => challenge.prompt(),
            Question::Notice(message) => Prompt::Notice { message: message.clone() },
        })
    }

    /// `None` is a no. A sign-in is written `USER:PASSWORD`.
    pub fn answer(&self, value: Option<&str>) {
        let desktop = &mut self.shared.state.lock().desktop;
        match desktop.questions.pop_front() {
            Some(Question::Permission { name, origin, asker }) => {
                let (browser, setting) = (self.clone(), self.set_permission(&name, Some(origin), value.is_some()));
                if value.is_some() && !desktop.site.permissions.contains(&name) {
                    desktop.site.permissions.push(name);
                }
                tokio::spawn(async move {
                    setting.await.ok();
                    browser.let_go_on(&asker);
                });
            }
            Some(Question::SignIn(challenge)) => self.take_sign_in(desktop, &challenge, value),
            Some(Question::Notice(_)) | None => {}
        }
    }

    pub(crate) fn decline_questions(&self, desktop: &mut Desktop) {
        for question in std::mem::take(&mut desktop.questions) {
            match question {
                Question::Permission { asker, .. } => self.let_go_on(&asker),
                Question::SignIn(challenge) => self.take_sign_in(desktop, &challenge, None),
                Question::Notice(_) => {}
            }
        }
    }

    pub(crate) fn grant_permissions(&self) {
        self.shared.setup.site.permissions.iter().for_each(|name| drop(self.set_permission(name, None, true)));
    }

    fn set_permission(&self, name: &str, origin: Option<String>, is_given: bool) -> crate::cdp::Call {
        let setting = if is_given { browser::PermissionSetting::Granted } else { browser::PermissionSetting::Denied };
        let command = browser::SetPermissionParams::new(browser::PermissionDescriptor::new(name), setting);
        self.shared.cdp.call("", browser::SetPermissionParams { origin, ..command })
    }

    fn let_go_on(&self, Asker { session, context, id }: &Asker) {
        let call = runtime::CallFunctionOnParams {
            arguments: Some(vec![by_value(json!(id))]),
            execution_context_id: Some(runtime::ExecutionContextId::new(*context)),
            ..runtime::CallFunctionOnParams::new("id => dispatchEvent(new Event(`mynah-answer-${id}`))")
        };
        self.shared.cdp.send(session, call);
    }

    /// Takes in a call from `desktop.js`. A page can forge one, and gains nothing that it could not ask for.
    pub(crate) fn page_asks(
        &self,
        state: &mut State,
        params: &Value,
        tab: usize,
        session: &str,
    ) -> Option<BrowserEvent> {
        match serde_json::from_str(params["payload"].as_str()?).ok()? {
            Request::Permission { name, id } => {
                let asker = Asker { session: session.into(), context: params["executionContextId"].as_i64()?, id };
                let (_, deed) = PERMISSIONS.iter().find(|(known, _)| *known == name)?;
                if !state.mode.person {
                    self.let_go_on(&asker);
                    return Some(BrowserEvent::Declined {
                        text: format!("The site asked to {deed}, which the plan does not allow."),
                    });
                }
                let origin = origin_of(&state.tabs[tab].url);
                state.desktop.questions.push_back(Question::Permission { name, origin, asker });
                Some(BrowserEvent::Asked)
            }
            Request::Passkey => notify(state, PASSKEY.into()),
            Request::Application { address } => self.application_asked(state, &address),
            Request::Print { title, html } => {
                tokio::spawn(self.clone().print(title, html, state.desktop.download_folder.clone()?));
                notify(state, PRINTED.into()).filter(|_| state.mode.person)
            }
        }
    }

    pub(crate) fn application_asked(&self, state: &mut State, address: &str) -> Option<BrowserEvent> {
        let address = shorten(address.split('?').next()?, LONGEST_ADDRESS);
        notify(state, format!("The site asked to open {address} in another application. Mynah opens none."))
    }
}

fn notify(state: &mut State, text: String) -> Option<BrowserEvent> {
    if !state.mode.person {
        return Some(BrowserEvent::Declined { text });
    }
    let is_waiting = state.desktop.questions.iter().any(|other| matches!(other, Question::Notice(own) if *own == text));
    (!is_waiting).then(|| {
        state.desktop.questions.push_back(Question::Notice(text));
        BrowserEvent::Asked
    })
}
