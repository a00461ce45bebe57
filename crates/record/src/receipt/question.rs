//! A request in words, so that a reader sees which question a receipt answers.

use std::fmt;

use receipt_base::escape;

use super::{Place, QuoteRequest, Request, RunRequest, Scope, Source};

impl Request {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Measure(_) => "measure",
            Self::Search(_) => "search",
            Self::Quote(_) => "quote",
            Self::Citations(_) => "citations",
            Self::Run(_) => "run",
        }
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.kind())?;
        match self {
            Self::Measure(request) => {
                write!(f, "{}", request.scope())?;
                request
                    .read_as
                    .iter()
                    .try_for_each(|name| write!(f, " --as {}", escape::name(name)))
            }
            Self::Search(request) => {
                let flags = [(request.fixed, "-F "), (request.ignore_case, "-i ")];
                flags.iter().filter(|(set, _)| *set).try_for_each(|(_, flag)| f.write_str(flag))?;
                write!(f, "{} in {}", escape::quoted(&request.pattern), request.scope())
            }
            Self::Quote(request) => {
                write!(
                    f,
                    "{} from {}",
                    escape::quoted(&escape::clip(&request.text, 300)),
                    request.citation()
                )
            }
            Self::Citations(request) => write!(f, "of {}", request.document),
            Self::Run(request) => {
                write!(f, "`{}`", escape::line(&request.command()))?;
                if !request.folder.is_root() {
                    write!(f, " in {}", request.folder)?;
                }
                if !request.inputs.is_empty() || !request.except.is_empty() {
                    write!(f, ", binding {}", Scope { gitignore: false, ..request.scope() })?;
                }
                Ok(())
            }
        }
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape::list(&self.paths))?;
        self.globs.iter().try_for_each(|glob| write!(f, " --glob {}", escape::quoted(glob)))?;
        if self.gitignore {
            f.write_str(" --gitignore")?;
        }
        if !self.except.is_empty() {
            write!(f, " except {}", escape::list(&self.except))?;
        }
        Ok(())
    }
}

impl QuoteRequest {
    /// The source as it is typed: `FILE:LINE`, `FILE#Heading`, or a URL.
    pub fn citation(&self) -> String {
        let source = escape::name(self.source.as_str());
        match (&self.source, &self.place) {
            (Source::Url(_), _) | (_, None) => source.into(),
            (_, Some(Place::Section(heading))) => format!("{source}#{}", escape::name(heading)),
            (_, Some(place)) => format!("{source}{place}"),
        }
    }
}

/// As it is typed after a file's name, and not escaped.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lines(from, to) if from == to => write!(f, ":{from}"),
            Self::Lines(from, to) => write!(f, ":{from}-{to}"),
            Self::Section(heading) => write!(f, "#{heading}"),
            Self::Page(page) => write!(f, "#page={page}"),
        }
    }
}

impl RunRequest {
    pub fn command(&self) -> String {
        escape::command(&self.argv)
    }
}
