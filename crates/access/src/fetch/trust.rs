//! Which authorities a server's certificate may come from.

use std::{env, fs, io, path::PathBuf, sync::LazyLock};

use receipt_base::input;
use ureq::tls::{Certificate, PemItem, RootCerts, parse_pem};

const LIMIT: input::Limit = input::Limit { what: "a file of certificates", mib: 16 };

/// Those in `SSL_CERT_FILE` and `SSL_CERT_DIR`, as for OpenSSL. With neither set, those built in.
pub(super) static ROOTS: LazyLock<Result<RootCerts, String>> = LazyLock::new(|| {
    let [file, folders] = ["SSL_CERT_FILE", "SSL_CERT_DIR"]
        .map(|name| env::var_os(name).filter(|path| !path.is_empty()));
    let mut roots = Vec::new();
    if let Some(file) = file {
        let bytes =
            input::read(file.as_ref(), LIMIT).map_err(|error| format!("SSL_CERT_FILE: {error}"))?;
        roots = certificates(&bytes);
        if roots.is_empty() {
            return Err("SSL_CERT_FILE holds no certificate in PEM form".into());
        }
    }
    let files = |folder: PathBuf| -> io::Result<Vec<PathBuf>> {
        Ok(fs::read_dir(folder)?
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| path.is_file())
            .collect())
    };
    for file in folders.iter().flat_map(env::split_paths).flat_map(files).flatten() {
        roots.extend(certificates(&input::read(&file, LIMIT).unwrap_or_default()));
    }
    Ok(if roots.is_empty() { RootCerts::WebPki } else { roots.into() })
});

fn certificates(pem: &[u8]) -> Vec<Certificate<'static>> {
    let text = input::text(pem);
    let items = parse_pem(text.as_bytes()).map_while(Result::ok);
    items
        .filter_map(|item| if let PemItem::Certificate(one) = item { Some(one) } else { None })
        .collect()
}
