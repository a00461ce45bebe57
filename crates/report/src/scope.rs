//! The part of a store that `report` or `log` is asked about.

use std::path::PathBuf;

use jiff::Timestamp;

use crate::{Calendar, ReportError, When};

#[derive(Clone, Debug)]
pub struct Scope {
    /// A project's name, or a folder in it.
    pub project: Option<PathBuf>,
    pub since: Option<When>,
    pub until: Option<When>,
    pub calendar: Calendar,
}

impl Scope {
    pub(crate) fn check(&self) -> Result<(), ReportError> {
        match self.since.zip(self.until) {
            Some((since, until)) if since.first > until.last => Err(ReportError::NoTime),
            _ => Ok(()),
        }
    }

    pub(crate) fn is_everything(&self) -> bool {
        self.project.is_none() && self.is_all_time()
    }

    pub(crate) fn is_all_time(&self) -> bool {
        self.since.is_none() && self.until.is_none()
    }

    pub(crate) fn covers(&self, at: Timestamp) -> bool {
        self.since.is_none_or(|since| at >= since.first)
            && self.until.is_none_or(|until| at <= until.last)
    }

    /// The limits in words, each after a space.
    pub(crate) fn words(&self) -> String {
        let project = self.project.as_ref().map(|typed| match typed.to_str() {
            Some(".") => " in this project".into(),
            _ => format!(" in {}", typed.display()),
        });
        let since = self.since.map(|since| format!(" since {}", self.calendar.show(since.first)));
        let until = self.until.map(|until| format!(" until {}", self.calendar.show(until.last)));
        let zone = (!self.is_all_time()).then(|| format!(" {}", self.calendar.zone()));
        [project, since, until, zone].into_iter().flatten().collect()
    }
}
