//! What a verb takes from the process: the home, the root and standard input.

use std::{
    env, io,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;
use receipt_access::{Workspace, own_output_files};
use receipt_base::{Code, Explain, Failure, Id, Kind, input};
use receipt_record::{Home, TypedId};

use crate::{args::Global, output::Output};

pub struct Context {
    pub home: Home,
    pub output: Output,
    pub root: Option<PathBuf>,
    /// The socket of the signer that issues receipts, if one does.
    pub signer: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
enum ProcessError {
    #[error("cannot tell where your data folder is")]
    NoHome,
    #[error("cannot tell which folder this is: {0}")]
    NoFolder(io::Error),
}

impl Explain for ProcessError {
    fn code(&self) -> Code {
        match self {
            Self::NoHome => Code::NoHome,
            Self::NoFolder(_) => Code::BadRoot,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::NoHome => "pass --home DIR, or set HOME",
            Self::NoFolder(_) => "change to a folder that exists",
        }
        .into()
    }
}

/// An environment variable. One that is empty is not set.
pub fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub fn current_folder() -> Result<PathBuf, Failure> {
    Ok(env::current_dir().map_err(ProcessError::NoFolder)?)
}

impl Context {
    pub fn new(global: &Global, output: Output) -> Result<Self, Failure> {
        let default_home =
            || Some(etcetera::choose_base_strategy().ok()?.data_dir().join("receipt"));
        let home = global
            .home
            .clone()
            .or_else(|| variable("RECEIPT_HOME"))
            .or_else(default_home)
            .ok_or(ProcessError::NoHome)?;
        let mut home = Home::new(std::path::absolute(home).map_err(ProcessError::NoFolder)?);
        home.make_private();
        if let Some(file) = global.key.clone().or_else(|| variable("RECEIPT_KEY")) {
            home = home.with_key(&file)?;
        }
        let context = Self {
            home,
            output,
            root: global.root.clone().or_else(|| variable("RECEIPT_ROOT")),
            signer: variable("RECEIPT_SIGNER"),
        };
        context.warn_of_example(&context.home);
        Ok(context)
    }

    pub fn warn_of_example(&self, home: &Home) {
        if home.named_key().is_some_and(|key| key.is_example()) {
            self.output.warn(
                "this is an example key: its secret is published, so anyone can sign with it",
            );
        }
    }

    /// The stored record that an argument means.
    pub fn record(&self, typed: &TypedId) -> Result<Id, Failure> {
        Ok(self.home.records(None).resolve(typed, None)?)
    }

    /// The stored contract that an argument means.
    pub fn contract(&self, typed: &TypedId) -> Result<Id, Failure> {
        Ok(self.home.records(None).resolve(typed, Some(Kind::Contract))?)
    }

    /// `own` are the files that this command was handed, or will write. They are no part of anyone's work.
    pub fn workspace<'a>(
        &self,
        own: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Workspace, Failure> {
        let workspace =
            Workspace::open(self.root.as_deref(), &current_folder()?, self.home.clone())?;
        let own = own.into_iter().filter(|file| !is_stdin(file)).cloned();
        Ok(workspace.with_own_files(own.chain(own_output_files())))
    }
}

pub fn is_stdin(file: &Path) -> bool {
    file == Path::new("-")
}

/// A file's bytes, or for `-` those of standard input.
pub fn read(file: &Path, limit: input::Limit) -> Result<Vec<u8>, Failure> {
    Ok(if is_stdin(file) {
        input::read_from(io::stdin(), "standard input", limit)
    } else {
        input::read(file, limit)
    }?)
}

pub fn read_text(file: &Path, limit: input::Limit) -> Result<String, Failure> {
    Ok(input::text(&read(file, limit)?).into_owned())
}
