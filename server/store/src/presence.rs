//! Which of the processes that share a store are alive. Each holds the lock on a file of its own.

use crate::{
    Result, Store,
    files::{self, Log},
    new_id,
};

const FOLDER: &str = "live";

pub(crate) struct Presence {
    id: String,
    _lock: Log,
}

impl Store {
    /// This process's name in the store.
    pub async fn presence(&self) -> Result<&str> {
        let announce = async || -> Result<Presence> {
            let (folder, id) = (self.home.join(FOLDER), new_id());
            files::make_private_folder(&folder)?;
            let others = std::fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
            // A file that is new may not be locked yet.
            let is_old = |path: &std::path::PathBuf| {
                path.metadata()
                    .and_then(|file| file.modified())
                    .is_ok_and(|time| time.elapsed().is_ok_and(|age| age.as_secs() > 60))
            };
            others
                .filter(|path| is_old(path) && !Log::has_writer(path))
                .for_each(|path| _ = std::fs::remove_file(path));
            Ok(Presence { _lock: Log::create(folder.join(&id))?, id })
        };
        Ok(&self.presence.get_or_try_init(announce).await?.id)
    }

    pub(crate) async fn is_alive(&self, process: &str) -> Result<bool> {
        Ok(Log::has_writer(&self.home.join(FOLDER).join(process)))
    }

    /// One of `slots` places, shared by the processes that use this folder. It is free again when it is dropped.
    pub fn try_slot(&self, slots: usize) -> Result<Option<std::fs::File>> {
        for slot in 0..slots {
            let file = files::open_to_append(&self.home.join(format!("slot-{slot}.lock")))?;
            if file.try_lock().is_ok() {
                return Ok(Some(file));
            }
        }
        Ok(None)
    }
}
