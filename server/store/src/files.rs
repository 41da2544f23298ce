//! Folders, and logs with one JSON value a line.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Result};

pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Error + use<> {
    let path = path.to_owned();
    |source| Error::File { path, source }
}

pub fn make_private_folder(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(at(path))
}

/// An empty one, unless it is there.
pub fn make_private_file(path: &Path) -> Result<()> {
    // Closing a database's file would end the locks that SQLite holds on it in this process.
    if !path.exists() {
        open_to_append(path)?;
    }
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600)).ok();
    Ok(())
}

/// The file itself, or each file in the folder at any depth.
pub fn all_in(path: &Path) -> Vec<(PathBuf, fs::Metadata)> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_file() => vec![(path.into(), metadata)],
        Ok(metadata) if metadata.is_dir() => {
            fs::read_dir(path).into_iter().flatten().flatten().flat_map(|entry| all_in(&entry.path())).collect()
        }
        _ => Vec::new(),
    }
}

pub fn remove_folder(path: &Path) -> Result<()> {
    match fs::remove_dir_all(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(at(path)(error)),
        _ => Ok(()),
    }
}

pub fn open_to_append(path: &Path) -> Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path).map_err(at(path))
}

/// Waits for the lock on a file, which is held until the file is dropped.
pub async fn lock(path: PathBuf) -> Result<File> {
    let file = open_to_append(&path)?;
    let locked = tokio::task::spawn_blocking(move || file.lock().map(|()| file)).await;
    locked.map_err(io::Error::other).and_then(|locked| locked).map_err(at(&path))
}

/// A file that grows by whole lines. It is locked while it is open, which shows that its writer is alive.
pub struct Log {
    file: File,
    path: PathBuf,
}

impl Log {
    pub fn create(path: PathBuf) -> Result<Self> {
        let file = open_to_append(&path)?;
        file.lock_shared().map_err(at(&path))?;
        Ok(Self { file, path })
    }

    pub fn append(&mut self, entry: &impl Serialize) -> Result<()> {
        let length = self.file.metadata().map_err(at(&self.path))?.len();
        // On a full disk, half a line would spoil the next.
        self.file.write_all(&line(entry)?).inspect_err(|_| _ = self.file.set_len(length)).map_err(at(&self.path))
    }

    /// Puts `entries` in place of all that was written, in one step.
    pub fn replace(self, entries: &[impl Serialize]) -> Result<()> {
        let draft = self.path.with_extension("new");
        let lines: Vec<_> = entries.iter().map(line).collect::<Result<_>>()?;
        fs::write(&draft, lines.concat()).and_then(|()| fs::rename(&draft, &self.path)).map_err(at(&self.path))
    }

    pub fn has_writer(path: &Path) -> bool {
        File::open(path).is_ok_and(|file| matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)))
    }

    /// A last line that was cut off is left out.
    pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.map_err(at(path))?,
        };
        let whole = bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n"));
        whole.map(|line| Ok(serde_json::from_slice(line)?)).collect()
    }
}

fn line(entry: &impl Serialize) -> Result<Vec<u8>> {
    let mut line = serde_json::to_vec(entry)?;
    line.push(b'\n');
    Ok(line)
}
