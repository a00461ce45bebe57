//! Holds a package's file against the archive that npm installed it from, if npm's cache still has that.

use std::{
    env,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use receipt_base::input;
use serde_json::Value;

const LOCK: input::Limit = input::Limit { what: "npm's list of packages", mib: 64 };
const CODE: input::Limit = input::Limit { what: "a package's file", mib: 64 };

/// With more files than this in question, a person must look anyway.
const MOST_FILES: usize = 64;

/// Takes out of `files`, which lie in `modules`, those that were only touched, or edited and put back.
pub(super) fn clear_unchanged(modules: &Path, files: &mut Vec<PathBuf>) {
    if !(1..=MOST_FILES).contains(&files.len()) {
        return;
    }
    let lock = input::read(&modules.join(".package-lock.json"), LOCK).unwrap_or_default();
    let lock: Value = serde_json::from_slice(&lock).unwrap_or_default();
    let is_as_packed = |file: &Path| {
        let within = file.strip_prefix(modules).ok()?;
        let (package, listed) = within.ancestors().find_map(|folder| {
            Some((folder, lock["packages"].get(Path::new("node_modules").join(folder).to_str()?)?))
        })?;
        let archive = cached(listed["integrity"].as_str()?)?;
        fs::symlink_metadata(file).ok().filter(|it| it.is_file())?;
        holds(archive, within.strip_prefix(package).ok()?, &input::read(file, CODE).ok()?)
    };
    files.retain(|file| is_as_packed(file) != Some(true));
}

fn cached(integrity: &str) -> Option<File> {
    let name = hex::encode(STANDARD.decode(integrity.strip_prefix("sha512-")?).ok()?);
    let named = ["npm_config_cache", "NPM_CONFIG_CACHE"].into_iter().find_map(env::var_os);
    let cache = named.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".npm")))?;
    let (first, second, rest) = (name.get(..2)?, name.get(2..4)?, name.get(4..)?);
    let file = cache.join(format!("_cacache/content-v2/sha512/{first}/{second}/{rest}"));
    file.is_file().then(|| File::open(file).ok())?
}

/// Each path in the archive lies under one folder, which may have any name.
fn holds(archive: File, path: &Path, bytes: &[u8]) -> Option<bool> {
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(archive));
    let mut entries = archive.entries().ok()?.map_while(Result::ok);
    let entry = entries.find(|it| it.path().is_ok_and(|it| it.iter().skip(1).eq(path)))?;
    let mut packed = Vec::new();
    entry.take(bytes.len() as u64 + 1).read_to_end(&mut packed).ok()?;
    Some(packed == bytes)
}
