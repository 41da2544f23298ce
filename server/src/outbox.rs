//! What a run hands to the world beyond its site: messages by webhook or by mail, and files where the user wants them.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    time::Duration,
};

use lettre::{
    AsyncSmtpTransport, AsyncTransport, Tokio1Executor,
    message::{Mailbox, header::ContentType},
};
use mynah_model::{ProblemKind, shorten};
use serde_json::{Value, json};

use crate::{
    config::OutboxConfig,
    error::{Result, failed},
    network::Network,
};

const TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_SUBJECT: usize = 120;

/// One try. Its error does not have the address, which is often a webhook's password.
pub async fn post(network: &Network, address: &str, message: &Value) -> Result<()> {
    let sending = async {
        network.client().timeout(TIMEOUT).build()?.post(address).json(message).send().await?.error_for_status()
    };
    sending.await.map(drop).map_err(|error| failed(error.without_url()))
}

enum Recipient {
    Webhook(url::Url),
    Mail { to: Mailbox, from: Mailbox, server: Box<AsyncSmtpTransport<Tokio1Executor>> },
}

#[derive(Clone)]
pub struct Outbox(pub OutboxConfig, pub Network);

impl Outbox {
    fn recipient(&self, to: &str) -> Result<Recipient> {
        let invalid = |text: &str| ProblemKind::Invalid.because(text);
        if let Some(address) = url::Url::parse(to).ok().filter(|url| url.scheme().starts_with("http")) {
            return Ok(Recipient::Webhook(address));
        }
        let to: Mailbox = to
            .parse()
            .map_err(|_| invalid("A step sends a message, and has no webhook or mail address for it. Give it one."))?;
        let url = self
            .0
            .smtp_url
            .as_ref()
            .ok_or_else(|| invalid("A step sends mail, and there is no mail server. Set MYNAH_SMTP_URL."))?;
        let server = AsyncSmtpTransport::<Tokio1Executor>::from_url(url);
        let server = server.map_err(|_| {
            invalid("MYNAH_SMTP_URL cannot be used. Write it like smtps://name:password@mail.example.com.")
        })?;
        let from = self.0.mail_from.as_ref().map_or(Ok(to.clone()), |from| from.parse());
        let from = from.map_err(|_| invalid("MYNAH_MAIL_FROM is not a mail address. Correct it, or unset it."))?;
        Ok(Recipient::Mail { to, from, server: Box::new(server.timeout(Some(TIMEOUT)).build()) })
    }

    /// Refuses an address to which nothing could be sent.
    pub fn check(&self, to: &str) -> Result<()> {
        self.recipient(to).map(drop)
    }

    /// It is tried once, since a second try could deliver it twice. Gives a sentence on what was done.
    pub async fn send(&self, to: &str, text: &str, plan: &str, run: &str) -> Result<String> {
        let (name, sent) = match self.recipient(to)? {
            Recipient::Webhook(address) => {
                let message = json!({"text": text, "kind": "message", "plan": plan, "runId": run});
                (address.host_str().unwrap_or_default().to_owned(), post(&self.1, address.as_str(), &message).await)
            }
            Recipient::Mail { to, from, server } => {
                let subject = shorten(&format!("{plan}: {text}"), LONGEST_SUBJECT);
                let mail = lettre::Message::builder()
                    .from(from)
                    .to(to.clone())
                    .subject(subject)
                    .header(ContentType::TEXT_PLAIN);
                (
                    to.to_string(),
                    server.send(mail.body(text.to_owned()).map_err(failed)?).await.map(drop).map_err(failed),
                )
            }
        };
        sent.map_err(|problem| failed(format!("The message to {name} was not taken: {problem}")))?;
        Ok(format!("Sent to {name}: {text}"))
    }

    /// Where a path that a user has written is.
    pub fn place_of(&self, path: &str) -> Result<PathBuf> {
        let home = || {
            std::env::home_dir()
                .ok_or_else(|| ProblemKind::Invalid.because("There is no home folder. Set MYNAH_FILES to a folder."))
        };
        Ok(match (path.trim().strip_prefix("~/"), &self.0.files) {
            (Some(rest), _) => home()?.join(rest),
            (None, Some(folder)) => folder.join(path.trim()),
            (None, None) => home()?.join(path.trim()),
        })
    }

    /// Copies a file. One that has the name already stays, and the copy gets a number. Gives a sentence on what was done.
    pub fn save(&self, file: &Path, path: &str) -> Result<String> {
        let wanted = self.place_of(path)?;
        let saved = copy_to_free_name(file, &wanted);
        let saved = saved.map_err(|error| {
            failed(format!("{} cannot be written: {error}. The file is kept with the run", wanted.display()))
        })?;
        Ok(match saved == wanted {
            true => format!("Saved {}", saved.display()),
            false => format!("Saved {}, since {} was there already", saved.display(), wanted.display()),
        })
    }
}

fn copy_to_free_name(file: &Path, wanted: &Path) -> io::Result<PathBuf> {
    wanted.parent().map_or(Ok(()), fs::create_dir_all)?;
    let stem = wanted.file_stem().unwrap_or_default().to_string_lossy();
    let ending = wanted.extension().map(|extension| format!(".{}", extension.to_string_lossy())).unwrap_or_default();
    let mut path = wanted.to_owned();
    for number in 2.. {
        match fs::File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                path = wanted.with_file_name(format!("{stem} ({number}){ending}"))
            }
            made => {
                // Half a file must not pass for the report.
                io::copy(&mut fs::File::open(file)?, &mut made?).inspect_err(|_| _ = fs::remove_file(&path))?;
                break;
            }
        }
    }
    Ok(path)
}
