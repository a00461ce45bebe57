//! Fetches one page over HTTP(S), within limits on size, time, redirects and where it may come from.

mod address;
mod reference;
#[cfg(test)]
mod tests;
mod trust;

use std::io::Read;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ureq::config::Config;
use ureq::http::header::{CONTENT_ENCODING, CONTENT_TYPE, LOCATION};
use ureq::http::{Response, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, Body};

pub use reference::resolve as resolve_url;

const MAX_BYTES: u64 = 16 << 20;
const MAX_REDIRECTS: u32 = 10;
const TIME_LIMIT: Duration = Duration::from_secs(15);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    pub body: Vec<u8>,
    pub content_type: Option<String>,
    /// Where the page was, after redirects.
    pub url: String,
}

/// No message repeats the URL, which may hold a password.
#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error("the URL is not valid: {0}")]
    InvalidUrl(&'static str),
    #[error("the server answered {}", status_line(*.0))]
    Status(u16),
    #[error("{0} is not a public address, and --allow-private was not given")]
    Private(IpAddr),
    #[error("the page did not arrive within {} s", TIME_LIMIT.as_secs())]
    TimedOut,
    #[error("the page is over the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("the server redirected more than {MAX_REDIRECTS} times")]
    TooManyRedirects,
    #[error("the page could not be read: {0}")]
    Unreadable(String),
}

impl FetchError {
    /// Whether the server said that there is no such page. Any other error says nothing of that.
    pub fn is_gone(&self) -> bool {
        matches!(self, Self::Status(404 | 410))
    }
}

impl From<ureq::Error> for FetchError {
    fn from(error: ureq::Error) -> Self {
        match error {
            ureq::Error::Timeout(_) => Self::TimedOut,
            ureq::Error::BodyExceedsLimit(_) => Self::TooLarge,
            ureq::Error::Io(error) => Self::Unreadable(error.to_string()),
            ureq::Error::Other(error) => error
                .downcast()
                .map_or_else(|other| Self::Unreadable(other.to_string()), |ours| *ours),
            other => Self::Unreadable(other.to_string()),
        }
    }
}

fn status_line(code: u16) -> String {
    let reason = StatusCode::from_u16(code).ok().and_then(|status| status.canonical_reason());
    reason.map_or_else(|| code.to_string(), |reason| format!("{code} {reason}"))
}

/// Gets `url`, less its fragment. Unless `allow_private`, every hop must be at a public address.
pub fn fetch(url: &str, allow_private: bool) -> Result<Page, FetchError> {
    fetch_within(url, TIME_LIMIT, move |to| allow_private || address::is_public(to.ip()))
}

fn fetch_within(
    url: &str,
    time_limit: Duration,
    permits: impl Fn(&SocketAddr) -> bool + Send + Sync + 'static,
) -> Result<Page, FetchError> {
    let (mut uri, gate, started) = (parse(url)?, Gate(Arc::new(permits)), Instant::now());
    // The library would follow redirects itself, but loses the path at `Location: ?x=1`.
    for _ in 0..=MAX_REDIRECTS {
        let time_left = time_limit.checked_sub(started.elapsed()).ok_or(FetchError::TimedOut)?;
        let response = get(&uri, time_left, gate.clone())?;
        let is_redirect = matches!(response.status().as_u16(), 301..=303 | 307 | 308);
        let Some(location) = response.headers().get(LOCATION).filter(|_| is_redirect) else {
            return read(response, uri.to_string());
        };
        let target = resolve_url(&uri.to_string(), &String::from_utf8_lossy(location.as_bytes()));
        uri = parse(&target)
            .map_err(|error| FetchError::Unreadable(format!("it redirects, and {error}")))?;
    }
    Err(FetchError::TooManyRedirects)
}

fn get(uri: &Uri, time_limit: Duration, gate: Gate) -> Result<Response<Body>, FetchError> {
    let roots = match uri.scheme_str() {
        Some("https") => trust::ROOTS.clone().map_err(FetchError::Unreadable)?,
        _ => RootCerts::WebPki,
    };
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but is quick to build")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(crypto).root_certs(roots);
    let config = Agent::config_builder()
        // A proxy resolves names itself, out of the gate's sight.
        .proxy(None)
        .tls_config(tls.build())
        .timeout_global(Some(time_limit))
        .max_redirects(0)
        .http_status_as_error(false)
        .user_agent(concat!("receipt/", env!("CARGO_PKG_VERSION")))
        .build();
    Ok(Agent::with_parts(config, DefaultConnector::new(), gate).get(uri).call()?)
}

fn read(mut response: Response<Body>, url: String) -> Result<Page, FetchError> {
    // The other 2xx answers do not hold the whole page; a bot check, for one, comes as 202.
    if !matches!(response.status().as_u16(), 200 | 203) {
        return Err(FetchError::Status(response.status().as_u16()));
    }
    let header = |name| {
        let value = response.headers().get(name)?;
        Some(String::from_utf8_lossy(value.as_bytes()).into_owned())
    };
    if let Some(coding) = header(CONTENT_ENCODING)
        && ["br", "compress", "deflate", "zstd"].iter().any(|name| coding.contains(name))
    {
        return Err(FetchError::Unreadable("it is compressed, and not with gzip".into()));
    }
    let content_type = header(CONTENT_TYPE);
    if response.body().content_length().is_some_and(|length| length > MAX_BYTES) {
        return Err(FetchError::TooLarge);
    }

    // The library's limit counts the bytes sent; `take` counts them unpacked.
    let reader = response.body_mut().with_config().limit(MAX_BYTES + 1).reader();
    let mut body = Vec::new();
    reader.take(MAX_BYTES + 1).read_to_end(&mut body).map_err(ureq::Error::from)?;
    if body.len() as u64 > MAX_BYTES {
        return Err(FetchError::TooLarge);
    }
    Ok(Page { body, content_type, url })
}

fn parse(url: &str) -> Result<Uri, FetchError> {
    let invalid = FetchError::InvalidUrl;
    // People paste addresses as a browser shows them, with spaces and accents.
    let mut escaped = String::new();
    for byte in url.trim().bytes().take_while(|byte| *byte != b'#') {
        match byte {
            b' ' | b'"' | b'<' | b'>' | b'`' | 0x80.. => escaped += &format!("%{byte:02X}"),
            _ => escaped.push(char::from(byte)),
        }
    }
    let uri: Uri = escaped.parse().map_err(|_| {
        invalid("it is malformed, or has a host name outside ASCII that needs its xn-- form")
    })?;
    let (Some("http" | "https"), Some(authority)) = (uri.scheme_str(), uri.authority()) else {
        return Err(invalid("it does not start with http:// or https://"));
    };
    if authority.as_str().contains('@') {
        return Err(invalid("it holds a user name or password, which a receipt would record"));
    }
    let has_port = authority.as_str().len() > authority.host().len();
    if authority.host().is_empty() || (has_port && authority.port_u16().is_none()) {
        return Err(invalid("its host or port is malformed"));
    }
    Ok(uri)
}

/// Checks the very addresses that will be connected to, so no second look-up can change them.
#[derive(Clone)]
struct Gate(Arc<dyn Fn(&SocketAddr) -> bool + Send + Sync>);

impl Resolver for Gate {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let addresses = DefaultResolver::default().resolve(uri, config, timeout)?;
        match addresses.iter().find(|address| !self.0(address)) {
            Some(refused) => Err(ureq::Error::Other(Box::new(FetchError::Private(refused.ip())))),
            None => Ok(addresses),
        }
    }
}

impl std::fmt::Debug for Gate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Gate")
    }
}
