//! A project's files, as far as finding its test command needs them.

use crate::text::fits;

pub(crate) struct Project<'a> {
    pub read: &'a dyn Fn(&str) -> Option<String>,
    pub paths: &'a [&'a str],
}

impl Project<'_> {
    pub fn has(&self, path: &str) -> bool {
        self.paths.contains(&path)
    }

    /// Whether some file's name fits one of the patterns.
    pub fn has_named(&self, patterns: &str) -> bool {
        let mut names = self.paths.iter().filter_map(|path| path.rsplit('/').next());
        names.any(|name| patterns.split(' ').any(|pattern| fits(pattern, name)))
    }

    pub fn mentions(&self, path: &str, text: &str) -> bool {
        self.has(path) && (self.read)(path).is_some_and(|content| content.contains(text))
    }

    /// The words that start the project's own Python.
    pub fn python(&self) -> &'static str {
        let own = [".venv/bin/python", "venv/bin/python"].into_iter().find(|it| self.has(it));
        let managers = [
            ("uv.lock", "uv run python"),
            ("poetry.lock", "poetry run python"),
            ("pdm.lock", "pdm run python"),
            ("Pipfile.lock", "pipenv run python"),
        ];
        let managed = managers.into_iter().find(|(lock, _)| self.has(lock));
        own.or(managed.map(|(_, words)| words)).unwrap_or("python3")
    }

    pub fn bundled(&self, command: &str) -> String {
        if self.has("Gemfile") { format!("bundle exec {command}") } else { command.into() }
    }
}
