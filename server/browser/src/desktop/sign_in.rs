//! The sign-in that a site or a proxy asks of the browser itself, as with HTTP Basic.

use mynah_model::{HttpAuth, Prompt};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{Desktop, Question, origin_of};
use crate::{
    Browser, BrowserEvent, Proxy,
    cdp::fetch::{AuthChallengeResponse, AuthChallengeResponseResponse as Choice, ContinueWithAuthParams},
    page::{State, text},
};

pub struct Challenge {
    session: String,
    request: String,
    url: String,
    origin: String,
    was_tried: bool,
}

impl Challenge {
    pub fn prompt(&self) -> Prompt {
        Prompt::SignIn { origin: self.origin.clone(), is_again: self.was_tried }
    }
}

impl Browser {
    /// A person's own Chrome asks that person, unless the plan has the answer.
    pub(crate) fn answers_sign_ins(&self) -> bool {
        !self.is_attached() || !self.shared.setup.site.http_auth.is_empty()
    }

    /// The address that waits for the person to sign in.
    pub fn awaited_sign_in(&self) -> Option<String> {
        self.shared.state.lock().desktop.questions.iter().find_map(|question| match question {
            Question::SignIn(challenge) => Some(challenge.url.clone()),
            _ => None,
        })
    }

    pub(crate) fn sign_in_asked(&self, state: &mut State, params: &Value, session: &str) -> Option<BrowserEvent> {
        let (desktop, request) = (&mut state.desktop, text(&params["requestId"]));
        let origin = origin_of(&text(&params["authChallenge"]["origin"]));
        let is_proxy = params["authChallenge"]["source"] == "Proxy";
        let known = if is_proxy { self.proxy_sign_in(&origin) } else { sign_in_at(desktop, &origin) };
        let was_tried = known.is_some() && !desktop.signed.insert(format!("{request} {origin}"));
        let challenge =
            Challenge { session: session.into(), request, url: text(&params["request"]["url"]), origin, was_tried };
        match known.filter(|_| !was_tried) {
            Some(known) => self.respond(&challenge, Choice::ProvideCredentials, Some(known)),
            None if self.is_in_hands() => {
                if !is_proxy {
                    note(desktop, HttpAuth { origin: challenge.origin.clone(), ..HttpAuth::default() });
                }
                self.respond(&challenge, Choice::Default, None);
            }
            None if state.mode.person && !is_proxy => {
                desktop.questions.push_back(Question::SignIn(challenge));
                return Some(BrowserEvent::Asked);
            }
            None => {
                self.respond(&challenge, Choice::CancelAuth, None);
                // A script may only be finding out whether anyone is signed in.
                let is_page = params["resourceType"] == "Document";
                return is_page.then_some(BrowserEvent::SignInFailed { origin: challenge.origin, was_tried, is_proxy });
            }
        }
        None
    }

    fn proxy_sign_in(&self, origin: &str) -> Option<HttpAuth> {
        let (Proxy::At(url) | Proxy::System(Some(url))) = &self.shared.settings.proxy else { return None };
        let [user, password] =
            [url.username(), url.password()?].map(|part| percent_decode_str(part).decode_utf8_lossy().into());
        (origin_of(url.as_str()) == origin).then(|| HttpAuth { origin: origin.into(), user, password })
    }

    /// The person's answer holds for every request that waits at that origin.
    pub(super) fn take_sign_in(&self, desktop: &mut Desktop, challenge: &Challenge, answer: Option<&str>) {
        let origin = &challenge.origin;
        let given = answer.and_then(|answer| answer.split_once(':'));
        let given = given.map(|(user, password)| HttpAuth {
            origin: origin.clone(),
            user: user.into(),
            password: password.into(),
        });
        desktop.site.http_auth.retain(|known| origin_of(&known.origin) != *origin);
        desktop.site.http_auth.extend(given.clone());
        let choice = if given.is_some() { Choice::ProvideCredentials } else { Choice::CancelAuth };
        let mut settle = |challenge: &Challenge| {
            desktop.signed.insert(format!("{} {origin}", challenge.request));
            self.respond(challenge, choice.clone(), given.clone());
        };
        settle(challenge);
        desktop.questions.retain(|question| match question {
            Question::SignIn(other) if other.origin == *origin => {
                settle(other);
                false
            }
            _ => true,
        });
    }

    fn respond(&self, challenge: &Challenge, response: Choice, sign_in: Option<HttpAuth>) {
        let (username, password) = sign_in.map(|it| (it.user, it.password)).unzip();
        let answer = AuthChallengeResponse { response, username, password };
        self.shared.cdp.send(&challenge.session, ContinueWithAuthParams::new(challenge.request.clone(), answer));
    }
}

fn sign_in_at(desktop: &Desktop, origin: &str) -> Option<HttpAuth> {
    let is_given = |known: &&HttpAuth| !known.user.is_empty() || !known.password.is_empty();
    desktop.site.http_auth.iter().filter(is_given).find(|known| origin_of(&known.origin) == origin).cloned()
}

fn note(desktop: &mut Desktop, asked: HttpAuth) {
    if !desktop.site.http_auth.contains(&asked) {
        desktop.site.http_auth.push(asked);
    }
}
