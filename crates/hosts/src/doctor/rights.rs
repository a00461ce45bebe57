//! What the Unix user that runs `doctor` may do. A worker that it starts may do the same.

use std::fs::File;
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use receipt_access::resolve;
use rustix::fs::{Access, access};

const STICKY: u32 = 0o1000;

/// True for root whoever owns the file, as root may take it.
pub(super) fn owns(path: &Path) -> bool {
    let user = rustix::process::geteuid();
    user.is_root() || path.metadata().is_ok_and(|found| found.uid() == user.as_raw())
}

/// Only a refusal counts: a key that is merely not found here may be found by another path.
pub(super) fn is_kept_from(secret: &Path) -> bool {
    let is_refused = |error: std::io::Error| error.kind() == ErrorKind::PermissionDenied;
    // A folder that can be entered but not listed gives up a file whose name is known.
    let may_enter = secret.is_dir() && access(secret, Access::EXEC_OK).is_ok();
    !owns(secret) && !may_enter && File::open(secret).is_err_and(is_refused)
}

/// Whether `path`, or a folder above it, can be written or replaced.
pub(super) fn may_change(path: &Path) -> bool {
    let path = resolve(path);
    let mut existing = path.ancestors().filter(|path| path.exists());
    let may_write = |path: &Path| access(path, Access::WRITE_OK).is_ok();
    let is_sticky = |path: &Path| path.metadata().is_ok_and(|found| found.mode() & STICKY != 0);
    existing.next().is_some_and(|nearest| owns(nearest) || may_write(nearest))
        || existing.any(|above| owns(above) || may_write(above) && !is_sticky(above))
}
