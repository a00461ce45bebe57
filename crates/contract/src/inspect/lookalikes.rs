//! For an output that is missing, the new files that may have been meant for it.

use receipt_access::{Edit, Globs};
use receipt_base::{RootPath, escape};
use unicode_normalization::UnicodeNormalization;

use super::Inspector;

impl Inspector<'_> {
    /// New files that may be `wanted`, misnamed or misplaced, as the end of a sentence.
    pub(super) fn lookalikes(&self, wanted: &RootPath) -> String {
        let stem = |name: &str| {
            name.split('.')
                .next()
                .unwrap_or(name)
                .nfc()
                .filter(|c| c.is_alphanumeric())
                .collect::<String>()
                .to_lowercase()
        };
        let (wanted_stem, by_name) =
            (stem(wanted.file_name()), Globs::of_names([wanted.file_name()]).unwrap_or_default());
        let is_alike = |path: &&RootPath| {
            let stem = stem(path.file_name());
            let shares_a_part = wanted_stem.len().min(stem.len()) >= 4
                && (stem.contains(&wanted_stem) || wanted_stem.contains(&stem));
            by_name.matches(path)
                || !stem.is_empty()
                    && (shares_a_part || strsim::jaro_winkler(&stem, &wanted_stem) > 0.85)
        };
        let written = self
            .survey
            .changes
            .iter()
            .filter(|change| change.edit != Edit::Removed)
            .map(|change| &change.path);
        let alike: Vec<_> = written
            .filter(|path| !self.roles.is_output(path))
            .filter(is_alike)
            .filter(|path| !self.is_anothers(path))
            .collect();
        if alike.is_empty() {
            String::new()
        } else {
            format!("; misnamed or misplaced? {}", escape::list(alike))
        }
    }
}
