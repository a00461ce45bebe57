//! What this crate needs of Unix: modes.

use std::{
    fs::{DirBuilder, Permissions},
    io,
    os::unix::fs::{DirBuilderExt, PermissionsExt},
    path::Path,
};

use crate::durable::Access;

pub fn file_permissions(access: Access) -> Permissions {
    Permissions::from_mode(if access == Access::Secret { 0o600 } else { 0o666 })
}

pub fn create_folder(path: &Path, access: Access) -> io::Result<()> {
    DirBuilder::new().mode(if access == Access::Secret { 0o700 } else { 0o777 }).create(path)
}
