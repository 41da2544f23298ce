//! Recipes: a folder with `recipe.md` and a script, in the format of frago.

mod examples;
mod making;
mod process;
mod recipe;
mod registry;

use std::path::PathBuf;

use mynah_model::{Problem, ProblemKind};

pub use crate::{process::Invocation, recipe::Recipe, registry::Registry};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("There is no recipe “{0}”. “mynah recipe list” shows the recipes.")]
    Missing(String),
    #[error("The recipe “{name}” is not valid: {problem}.")]
    Invalid { name: String, problem: String },
    #[error("{0}.")]
    Input(String),
    #[error("{0} exists already. Choose another name, or delete it.")]
    Exists(PathBuf),
    #[error("The recipe did not end within {0} s, so it was ended. Allow more with --timeout.")]
    TooSlow(f64),
    #[error("The recipe failed: {0}")]
    Failed(String),
    #[error("The recipe's files or its program cannot be used: {0}.")]
    Io(#[from] std::io::Error),
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::Missing(_) => ProblemKind::NotFound.because(error),
            Error::Invalid { .. } | Error::Input(_) => ProblemKind::Invalid.because(error),
            Error::Exists(_) => ProblemKind::Conflict.because(error),
            _ => ProblemKind::Failed.because(error),
        }
    }
}
