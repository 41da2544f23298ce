//! A folder of logins. Chromium locks its folder, so each browser works on a copy, and hands that back at the end.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use tempfile::TempDir;

/// Holds a text that is new whenever the profile is replaced.
const VERSION: &str = "mynah-version";
/// Holds when a person last handed it back, in milliseconds since 1970.
const RENEWED: &str = "mynah-renewed";
/// Beside this folder, Chromium keeps only what it downloads or works out again.
const OWN_FOLDER: &str = "Default";
/// With `Sessions`, Chromium would open the last visit's tabs again.
const LEFT_OUT: [&str; 6] = ["Cache", "Code Cache", "GPUCache", "DawnGraphiteCache", "DawnWebGPUCache", "Sessions"];

#[derive(Clone)]
pub struct Profile {
    pub folder: PathBuf,
    /// A folder on the same disk, for the copies.
    pub copies: PathBuf,
    /// A person's copy always replaces the profile. A run's does only if no other has since the run began.
    pub is_for_person: bool,
}

pub struct ProfileCopy {
    of: Profile,
    version: String,
    pub(super) holder: TempDir,
}

impl Profile {
    fn lock(&self) -> io::Result<File> {
        let lock = File::create(self.copies.join("lock"))?;
        lock.lock().map(|()| lock)
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.join(file)).unwrap_or_default()
    }

    /// When a person last used it, in milliseconds since 1970.
    pub fn renewed_at(&self) -> Option<i64> {
        self.read(RENEWED).parse().ok()
    }

    pub fn delete(&self) -> io::Result<()> {
        let _lock = self.lock()?;
        fs::remove_dir_all(&self.folder)
    }

    pub(super) async fn check_out(self) -> io::Result<ProfileCopy> {
        let copying = move || {
            let (_lock, holder) = (self.lock()?, tempfile::tempdir_in(&self.copies)?);
            let copy = ProfileCopy { version: self.read(VERSION), of: self, holder };
            copy_folder(&copy.of.folder, &copy.folder(), &|name| name == OWN_FOLDER).map(|()| copy)
        };
        tokio::task::spawn_blocking(copying).await?
    }
}

impl ProfileCopy {
    pub fn folder(&self) -> PathBuf {
        self.holder.path().join("profile")
    }

    /// Once its browser has ended.
    pub(super) async fn hand_back(self) -> io::Result<()> {
        tokio::task::spawn_blocking(move || self.replace_profile()).await?
    }

    fn replace_profile(&self) -> io::Result<()> {
        let (profile, folder, _lock) = (&self.of, self.folder(), self.of.lock()?);
        let is_outdated = !profile.is_for_person && profile.read(VERSION) != self.version;
        if is_outdated || !profile.folder.is_dir() {
            return Ok(());
        } else if profile.is_for_person {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            fs::write(folder.join(RENEWED), now.as_millis().to_string())?;
        }
        fs::write(folder.join(VERSION), self.holder.path().as_os_str().as_encoded_bytes())?;
        fs::set_permissions(&folder, fs::metadata(&profile.folder)?.permissions())?;
        let old = self.holder.path().join("old");
        fs::rename(&profile.folder, &old)?;
        fs::rename(&folder, &profile.folder).inspect_err(|_| _ = fs::rename(&old, &profile.folder))
    }
}

/// Links are left out: they are Chromium's locks.
fn copy_folder(from: &Path, to: &Path, wants_folder: &dyn Fn(&str) -> bool) -> io::Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (kind, target) = (entry.file_type()?, to.join(entry.file_name()));
        if kind.is_file() {
            fs::copy(entry.path(), target)?;
        } else if kind.is_dir() && wants_folder(&entry.file_name().to_string_lossy()) {
            let is_top = entry.file_name() == OWN_FOLDER;
            copy_folder(&entry.path(), &target, &|name| !(is_top && LEFT_OUT.contains(&name)))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_run_never_undoes_what_a_person_did_meanwhile() {
        let home = tempfile::tempdir().unwrap();
        let profile =
            |is_for_person| Profile { folder: home.path().join("own"), copies: home.path().into(), is_for_person };
        fs::create_dir(profile(true).folder).unwrap();
        let sign_in = async |is_for_person, name: &str| {
            let copy = profile(is_for_person).check_out().await.unwrap();
            fs::write(copy.folder().join("login"), name).unwrap();
            copy
        };
        let copies = [sign_in(false, "first").await, sign_in(true, "person").await, sign_in(false, "late").await];
        for (copy, login) in copies.into_iter().zip(["first", "person", "person"]) {
            copy.hand_back().await.unwrap();
            assert_eq!(profile(false).read("login"), login);
        }
        let copy = sign_in(false, "deleted").await;
        profile(true).delete().unwrap();
        copy.hand_back().await.unwrap();
        assert!(!profile(true).folder.exists());
    }
}
