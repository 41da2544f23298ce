//! Where the model's files are, and fetching them from a model hub.

use std::{
    env, fs,
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{Error, Result};

const DEFAULT_HUB: &str = "https://huggingface.co";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
const READ_TIMEOUT: Duration = Duration::from_secs(300);
pub const FILES: [&str; 4] = ["config.json", "generation_config.json", "tokenizer.json", "model.safetensors"];

#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    pub folder: PathBuf,
    /// `None` for a folder of the user's.
    repository: Option<String>,
}

impl Weights {
    /// `name` is a size such as `base`, or a folder.
    pub fn named(name: &str) -> Self {
        if !["tiny", "base", "small", "medium"].contains(&name) {
            return Self { folder: name.into(), repository: None };
        }
        let folder =
            dirs::cache_dir().unwrap_or_else(env::temp_dir).join("mynah/models").join(format!("whisper-{name}"));
        Self { folder, repository: Some(format!("openai/whisper-{name}")) }
    }

    pub fn is_there(&self) -> bool {
        FILES.iter().all(|file| self.folder.join(file).is_file())
    }

    pub fn can_be_fetched(&self) -> bool {
        self.repository.is_some()
    }

    /// Downloads what is missing. `progress` gets the bytes done and in all, of the weights themselves.
    pub async fn fetch(
        &self,
        hub: Option<&str>,
        http: impl Fn() -> reqwest::ClientBuilder,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<()> {
        let Some(repository) = &self.repository else { return Ok(()) };
        let hub = hub.unwrap_or(DEFAULT_HUB);
        for file in FILES.iter().filter(|file| !self.folder.join(file).is_file()) {
            let url = format!("{}/{repository}/resolve/main/{file}", hub.trim_end_matches('/'));
            let is_large = file.ends_with(".safetensors");
            let fetched =
                download(http(), &url, &self.folder, file, |done, all| _ = is_large.then(|| progress(done, all))).await;
            fetched.map_err(|error| {
                let cause =
                    std::iter::successors(Some(&*error as &dyn std::error::Error), |error| error.source()).last();
                Error::Download { url, reason: cause.map(ToString::to_string).unwrap_or_default() }
            })?;
        }
        Ok(())
    }
}

/// The file gets its name only once it is whole.
async fn download(
    http: reqwest::ClientBuilder,
    url: &str,
    folder: &Path,
    name: &str,
    mut progress: impl FnMut(u64, u64),
) -> std::result::Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let client = http.connect_timeout(CONNECT_TIMEOUT).read_timeout(READ_TIMEOUT).build()?;
    let mut response = client.get(url).send().await?.error_for_status()?;
    fs::create_dir_all(folder)?;
    let (mut draft, mut done) = (tempfile::NamedTempFile::new_in(folder)?, 0);
    let all = response.content_length().unwrap_or(0);
    while let Some(chunk) = response.chunk().await? {
        draft.write_all(&chunk)?;
        done += chunk.len() as u64;
        progress(done, all.max(done));
    }
    draft.persist(folder.join(name))?;
    Ok(())
}
