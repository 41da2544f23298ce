//! Files that several machines share. Each works in its own data folder, and copies to and from the shared store.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use futures::{StreamExt, TryStreamExt};
use object_store::{
    ObjectStore, ObjectStoreExt, RetryConfig, aws::AmazonS3Builder, buffered::BufWriter, local::LocalFileSystem,
    path::Path as Key, prefix::PrefixStore,
};
use tokio::io::AsyncWriteExt;

use crate::{Error, Result, Store, files, new_id};

/// It marks a folder that was written on another machine. Any other is the original, and is never overwritten.
const COPY: &str = ".copy";
const S3_RETRIES: usize = 3;
const LONGEST_ERROR: usize = 300;

/// The size and the time of each file when it was last shared.
pub type Shared = HashMap<PathBuf, (u64, Option<SystemTime>)>;

/// `place` is `s3://bucket/prefix`, or a folder.
pub fn open(place: &str, s3_settings: &[(String, String)]) -> Result<Arc<dyn ObjectStore>> {
    let Some(rest) = place.strip_prefix("s3://") else {
        if place.contains("://") {
            return Err(Error::Artifacts("it is neither a folder nor an s3:// address".into()));
        }
        files::make_private_folder(place.as_ref())?;
        return Ok(Arc::new(LocalFileSystem::new_with_prefix(place)?.with_automatic_cleanup(true)));
    };
    let (bucket, prefix) = rest.split_once('/').unwrap_or((rest, ""));
    let mut builder = AmazonS3Builder::new();
    for (name, value) in s3_settings {
        if let Ok(key) = name.to_ascii_lowercase().parse() {
            builder = builder.with_config(key, value);
        }
    }
    let retry = RetryConfig { max_retries: S3_RETRIES, ..RetryConfig::default() };
    Ok(Arc::new(PrefixStore::new(builder.with_bucket_name(bucket).with_retry(retry).build()?, prefix)))
}

impl From<object_store::Error> for Error {
    fn from(error: object_store::Error) -> Self {
        Self::Artifacts(mynah_model::shorten(&error.to_string(), LONGEST_ERROR))
    }
}

/// Refuses a path that could lead out of the data folder.
fn key_of(path: &str) -> Result<Key> {
    Key::parse(path)
        .ok()
        .filter(|_| !path.starts_with('/') && !path.contains('\\'))
        .ok_or_else(|| Error::Artifacts(format!("“{path}” is not a file's path")))
}

impl Store {
    pub fn shares_files(&self) -> bool {
        self.artifacts.is_some()
    }

    /// Copies a file or a folder of the data folder to the shared store, but for what is in `shared` already.
    pub async fn share(&self, path: &str, shared: &mut Shared) -> Result<()> {
        let Some(store) = &self.artifacts else { return Ok(()) };
        for (file, metadata) in files::all_in(&self.home.join(path)) {
            let parts = file
                .strip_prefix(&self.home)
                .unwrap_or(&file)
                .iter()
                .map(|part| part.to_string_lossy())
                .collect::<Vec<_>>();
            let state = (metadata.len(), metadata.modified().ok());
            if shared.get(&file) == Some(&state) || file.ends_with(COPY) {
                continue;
            }
            // A download is renamed when its run ends.
            let (Ok(mut reader), Ok(key)) = (tokio::fs::File::open(&file).await, key_of(&parts.join("/"))) else {
                continue;
            };
            let mut writer = BufWriter::new(store.clone(), key);
            let copying = async { tokio::io::copy(&mut reader, &mut writer).await.and(writer.shutdown().await) };
            copying.await.map_err(|error| Error::Artifacts(mynah_model::shorten(&error.to_string(), LONGEST_ERROR)))?;
            shared.insert(file, state);
        }
        Ok(())
    }

    pub(crate) async fn unshare(&self, folder: &str) -> Result<()> {
        let Some(store) = &self.artifacts else { return Ok(()) };
        let keys: Vec<_> = store.list(Some(&key_of(folder)?)).map_ok(|object| object.location).try_collect().await?;
        for key in keys.into_iter().chain(store.head(&key_of(folder)?).await.ok().map(|object| object.location)) {
            store.delete(&key).await?;
        }
        Ok(())
    }

    /// Brings a file into the data folder, unless it is there.
    pub async fn fetch(&self, path: &str) -> Result<()> {
        match &self.artifacts {
            Some(store) if !self.home.join(key_of(path)?.as_ref()).exists() => {
                self.download(store, &key_of(path)?).await
            }
            _ => Ok(()),
        }
    }

    /// Brings the files whose names end so up to date, if another machine wrote the folder.
    pub async fn fetch_folder(&self, folder: &str, ending: &str) -> Result<()> {
        let own = self.home.join(folder);
        if own.exists() && !own.join(COPY).exists() { Ok(()) } else { self.refresh(folder, ending).await }
    }

    pub(crate) async fn refresh(&self, folder: &str, ending: &str) -> Result<()> {
        let Some(store) = &self.artifacts else { return Ok(()) };
        let objects: Vec<_> = store.list(Some(&key_of(folder)?)).try_collect().await?;
        for object in objects.iter().filter(|object| object.location.as_ref().ends_with(ending)) {
            if !self.home.join(object.location.as_ref()).metadata().is_ok_and(|file| file.len() == object.size) {
                self.download(store, &object.location).await?;
            }
        }
        Ok(())
    }

    async fn download(&self, store: &Arc<dyn ObjectStore>, key: &Key) -> Result<()> {
        let mut chunks = store.get(key).await?.into_stream();
        let path = self.home.join(key.as_ref());
        let owner = self.home.join(Path::new(key.as_ref()).iter().take(2).collect::<PathBuf>());
        let is_first = owner != path && !owner.exists();
        files::make_private_folder(path.parent().unwrap_or(&self.home))?;
        if is_first {
            files::make_private_file(&owner.join(COPY))?;
        }
        let draft = path.with_file_name(new_id());
        let mut file = files::open_to_append(&draft)?;
        while let Some(chunk) = chunks.next().await {
            let written = chunk
                .map_err(Error::from)
                .and_then(|chunk| std::io::Write::write_all(&mut file, &chunk).map_err(files::at(&path)));
            written.inspect_err(|_| _ = fs::remove_file(&draft))?;
        }
        fs::rename(&draft, &path).map_err(files::at(&path))
    }

    /// How many bytes a folder's files take, in the shared store if there is one.
    pub(crate) async fn size_of(&self, folder: &str) -> Result<u64> {
        Ok(match &self.artifacts {
            Some(store) => {
                store.list(Some(&key_of(folder)?)).try_fold(0, async |sum, object| Ok(sum + object.size)).await?
            }
            None => files::all_in(&self.home.join(folder)).iter().map(|(_, file)| file.len()).sum(),
        })
    }

    /// Writes a file to the shared store, and deletes it again.
    pub async fn check_artifacts(&self) -> Result<()> {
        let Some(store) = &self.artifacts else { return Ok(()) };
        let key = Key::from(format!("check-{}", new_id()));
        store.put(&key, "check".into()).await?;
        Ok(store.delete(&key).await?)
    }
}
