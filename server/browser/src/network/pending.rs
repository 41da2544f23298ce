//! Which requests a tab is waiting for, and how the site answered.

use std::{
    collections::{HashMap, HashSet},
    time::{Duration, Instant},
};

use mynah_model::address::is_same_site;
use serde_json::Value;

/// A request that is open for longer is taken for a long poll, and so are later ones to its address.
const LONG_POLL: Duration = Duration::from_secs(3);
/// A body that is still arriving after this long is a stream, or unread.
const BODY: Duration = Duration::from_millis(200);

/// A finished request for the tab's document, one that can change something, or one that failed.
#[derive(Clone, Debug)]
pub struct Exchange {
    pub url: String,
    /// 0 if the site did not answer.
    pub status: u16,
    pub is_change: bool,
    pub is_page: bool,
    pub sent: Instant,
    /// The header, as the site wrote it.
    pub retry_after: Option<String>,
}

impl Exchange {
    pub fn has_failed(&self) -> bool {
        self.status == 0 || self.status >= 400
    }
}

struct Pending {
    exchange: Exchange,
    frame: String,
    answered: Option<Instant>,
}

#[derive(Default)]
pub struct Network {
    pending: HashMap<String, Pending>,
    polled: HashSet<String>,
    pub last_sent: Option<Instant>,
    /// When a page's script last sent a request to its own site.
    pub last_asked: Option<Instant>,
}

fn without_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or(url)
}

impl Network {
    /// Takes in a `Network` event, and gives the exchange that it ends.
    pub fn note(&mut self, method: &str, params: &Value, main_frame: &str) -> Option<Exchange> {
        let id = params["requestId"].as_str()?;
        let status = |response: &Value| response["status"].as_u64().and_then(|status| u16::try_from(status).ok());
        let ended = match method {
            "Network.requestWillBeSent" => {
                let redirected = self.pending.remove(id).zip(status(&params["redirectResponse"]));
                self.begin(id, params, main_frame);
                redirected.map(|(pending, status)| Exchange { status, ..pending.exchange })
            }
            "Network.responseReceived" => {
                let pending = self.pending.get_mut(id)?;
                pending.answered = Some(Instant::now());
                let retry_after = super::intercept::header(&params["response"]["headers"], "retry-after");
                Some(Exchange { status: status(&params["response"])?, retry_after, ..pending.exchange.clone() })
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                let pending = self.pending.remove(id)?;
                (pending.answered.is_none() && params["canceled"] == false).then_some(pending.exchange)
            }
            _ => None,
        };
        ended.filter(|exchange| exchange.is_change || exchange.is_page || exchange.has_failed())
    }

    fn begin(&mut self, id: &str, params: &Value, main_frame: &str) -> Option<()> {
        let (kind, url) = (params["type"].as_str()?, params["request"]["url"].as_str()?);
        if !matches!(kind, "Document" | "XHR" | "Fetch" | "Script" | "Stylesheet") || !url.starts_with("http") {
            return None;
        }
        let frame = params["frameId"].as_str()?.to_owned();
        let exchange = Exchange {
            url: url.into(),
            status: 0,
            is_change: !matches!(params["request"]["method"].as_str()?, "GET" | "HEAD" | "OPTIONS"),
            is_page: kind == "Document" && frame == main_frame,
            sent: Instant::now(),
            retry_after: None,
        };
        self.last_sent = Some(exchange.sent);
        if matches!(kind, "XHR" | "Fetch") && params["documentURL"].as_str().is_some_and(|page| is_same_site(url, page))
        {
            self.last_asked = self.last_sent;
        }
        self.pending.insert(id.into(), Pending { exchange, frame, answered: None });
        Some(())
    }

    /// A frame's requests end with its document, often without a word.
    pub fn forget_frame(&mut self, frame: &str) {
        self.pending.retain(|_, pending| pending.frame != frame);
    }

    /// Whether the page is waiting for something that is likely to change it.
    pub fn is_busy(&mut self) -> bool {
        self.pending.retain(|_, pending| pending.answered.is_none_or(|at| at.elapsed() < BODY));
        let long = self.pending.values().filter(|pending| pending.exchange.sent.elapsed() > LONG_POLL);
        self.polled.extend(long.map(|pending| without_query(&pending.exchange.url).to_owned()));
        self.pending.values().any(|pending| !self.polled.contains(without_query(&pending.exchange.url)))
    }

    /// Whether a request that was sent in this period is still unanswered, however slow.
    pub fn awaits(&self, sent: std::ops::Range<Instant>, changes_only: bool) -> bool {
        let counts = |exchange: &Exchange| sent.contains(&exchange.sent) && (exchange.is_change || !changes_only);
        self.pending.values().any(|pending| pending.answered.is_none() && counts(&pending.exchange))
    }
}
