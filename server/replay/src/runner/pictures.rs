//! The pictures of a run, with its secrets covered. One is taken when the page is replaced, since each costs the page a redraw.

use std::{path::PathBuf, time::Duration};

use mynah_browser::Tab;
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;

use super::Values;

const TIMEOUT: Duration = Duration::from_secs(2);
/// An abort does not wait long for its picture.
const URGENT_TIMEOUT: Duration = Duration::from_millis(400);

/// A picture that is begun while the last step waits, in case the page stays as it is.
pub struct Early {
    name: String,
    subject: (usize, u64, String),
    taking: AbortOnDropHandle<Option<()>>,
}

pub struct Pictures {
    home: PathBuf,
    folder: String,
    count: usize,
    /// The tab, document and address of the latest.
    subject: (usize, u64, String),
    latest: Option<String>,
    taking: JoinSet<Option<()>>,
    early: Option<Early>,
}

fn subject_of(tab: &Tab) -> (usize, u64, String) {
    (tab.number, tab.documents(), tab.url())
}

impl Pictures {
    pub fn new(home: PathBuf, folder: String) -> Self {
        Self { home, folder, count: 0, subject: Default::default(), latest: None, taking: JoinSet::new(), early: None }
    }

    fn take(
        &mut self,
        tab: &Tab,
        values: &Values,
        timeout: Duration,
    ) -> (String, impl Future<Output = Option<()>> + use<>) {
        self.count += 1;
        let name = format!("{}/{}.jpg", self.folder, self.count);
        let (tab, path) = (tab.clone(), self.home.join(&name));
        let secrets: Vec<_> = values.secrets().map(|(_, secret)| secret.to_owned()).collect();
        let taking = async move {
            let picture = tab.screenshot(timeout);
            let picture =
                if secrets.is_empty() { picture.await } else { tab.covered(&secrets, timeout, picture).await };
            tokio::fs::write(path, picture?).await.ok()
        };
        (name, taking)
    }

    /// The latest picture of the page. A new one is written a moment later, while the run goes on.
    pub fn current(&mut self, tab: &Tab, values: &Values) -> Option<String> {
        let subject = subject_of(tab);
        if subject != self.subject && subject.2.starts_with("http") && !tab.is_closed() {
            let (name, taking) = self.take(tab, values, TIMEOUT);
            self.taking.spawn(taking);
            (self.subject, self.latest) = (subject, Some(name));
        }
        self.latest.clone()
    }

    /// A picture of the page as it is now.
    pub async fn now(&mut self, tab: &Tab, values: &Values) -> Option<String> {
        let (name, taking) = self.take(tab, values, TIMEOUT);
        taking.await?;
        (self.subject, self.latest) = (subject_of(tab), Some(name));
        self.latest.clone()
    }

    pub fn early(&mut self, tab: &Tab, values: &Values) -> Early {
        let (name, taking) = self.take(tab, values, TIMEOUT);
        Early { name, subject: subject_of(tab), taking: AbortOnDropHandle::new(tokio::spawn(taking)) }
    }

    pub fn keep_for_last(&mut self, early: Option<Early>) {
        self.early = early;
    }

    /// The page as the run leaves it.
    pub async fn last(&mut self, tab: &Tab, values: &Values, is_urgent: bool) -> Option<String> {
        let (name, taken) = match self.early.take().filter(|early| early.subject == subject_of(tab)) {
            Some(Early { name, taking, .. }) => (name, taking.await.ok().flatten()),
            None => {
                let (name, taking) = self.take(tab, values, if is_urgent { URGENT_TIMEOUT } else { TIMEOUT });
                (name, taking.await)
            }
        };
        while !is_urgent && self.taking.join_next().await.is_some() {}
        taken.map(|()| name)
    }
}
