//! What a run keeps in its folder besides pictures and sound: downloads, and the rows that it collects.

use std::{collections::HashMap, fs::File, io::Write, path::PathBuf};

use mynah_model::{ROWS_FILE, Vars};

use super::signals::Download;
use crate::stop::{Cause, Result};

pub struct Files {
    home: PathBuf,
    /// Within `home`.
    folder: String,
    rows: usize,
    /// The paths of the downloads that have their names, by their ids.
    kept: HashMap<String, String>,
}

impl Files {
    pub fn new(home: PathBuf, folder: String) -> Self {
        Self { home, folder, rows: 0, kept: HashMap::new() }
    }

    pub fn download_folder(&self) -> PathBuf {
        self.home.join(&self.folder).join("downloads")
    }

    /// Gives the files the names that the site gave them, and gives their paths in the data folder.
    pub fn keep_downloads(&mut self, downloads: Vec<Download>) -> Vec<String> {
        downloads.into_iter().filter_map(|download| self.keep(download)).collect()
    }

    /// The whole path of a download, under the name that the site gave it.
    pub fn path_of(&mut self, download: Download) -> Option<String> {
        self.keep(download).map(|path| self.home.join(path).to_string_lossy().into_owned())
    }

    fn keep(&mut self, Download { name, id }: Download) -> Option<String> {
        if !self.kept.contains_key(&id) {
            let name = name.replace(['/', '\\'], "_");
            let names = [name.clone()].into_iter().chain((2..).map(|number| format!("{number}-{name}")));
            let mut paths = names.map(|name| format!("{}/downloads/{name}", self.folder));
            let path = paths.find(|path| self.kept.values().all(|taken| taken != path))?;
            std::fs::rename(self.download_folder().join(&id), self.home.join(&path)).ok()?;
            self.kept.insert(id.clone(), path);
        }
        self.kept.get(&id).cloned()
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
