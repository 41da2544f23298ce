//! What a run keeps in its folder besides pictures and sound: downloads, and the rows that it collects.

use std::{fs::File, io::Write, path::PathBuf};

use mynah_model::{ROWS_FILE, Vars};

use super::signals::Download;
use crate::stop::{Cause, Result};

pub struct Files {
    home: PathBuf,
    /// Within `home`.
    folder: String,
    rows: usize,
}

impl Files {
    pub fn new(home: PathBuf, folder: String) -> Self {
        Self { home, folder, rows: 0 }
    }

    pub fn download_folder(&self) -> PathBuf {
        self.home.join(&self.folder).join("downloads")
    }

    /// Gives the files the names that the site gave them, and gives their paths in the data folder.
    pub fn keep_downloads(&self, downloads: Vec<Download>) -> Vec<String> {
        let mut kept: Vec<String> = Vec::new();
        for Download { name, id } in downloads {
            let name = name.replace(['/', '\\'], "_");
            let names = [name.clone()].into_iter().chain((2..).map(|number| format!("{number}-{name}")));
            let mut paths = names.map(|name| format!("{}/downloads/{name}", self.folder));
            let path = paths.find(|path| !kept.contains(path)).unwrap_or_default();
            if std::fs::rename(self.download_folder().join(id), self.home.join(&path)).is_ok() {
                kept.push(path);
            }
        }
        kept
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn keep_row(&mut self, row: &Vars) -> Result<()> {
        let line = format!("{}\n", serde_json::json!(row));
        let file = File::options().create(true).append(true).open(self.home.join(&self.folder).join(ROWS_FILE));
        self.rows += 1;
        let written = file.and_then(|mut file| file.write_all(line.as_bytes()));
        written.map_err(|error| Cause::NotSaved { what: "A row", error: error.to_string() }.into())
    }
}
