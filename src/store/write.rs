//! Replaces a file so that, whatever happens, it is wholly old or wholly new.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use super::{FileError, root, swap};

const TEMPORARY: &str = ".specwalk-saving-";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bounds<'a> {
    /// Refuse if a link leads out of this folder.
    Within(&'a Path),
    /// The user named the file, so links are followed wherever they lead.
    Anywhere,
}

/// Writes a sibling, keeps the mode, syncs and renames. `is_still_wanted` is asked just before the rename, and the
/// result says whether that was done. `name` is what an error calls the file.
pub fn replace(
    file: &Path,
    name: &str,
    bytes: &[u8],
    bounds: Bounds,
    is_still_wanted: &dyn Fn() -> bool,
) -> Result<bool, FileError> {
    if matches!(bounds, Bounds::Within(project) if !root::holds(project, file)) {
        return Err(FileError::new(
            name,
            "a link leads it outside the project, where specwalk does not write; replace the link",
        ));
    }
    let target = root::real(file);
    let folder = target.parent().unwrap_or(&target);
    // Renaming over a read-only file would work, and root may write anywhere; but its owner has said no.
    let is_read_only = |path: &Path| fs::metadata(path).is_ok_and(|metadata| metadata.permissions().readonly());
    let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    if is_read_only(&target) || fs::File::options().append(true).open(&target).is_err_and(is_denied) {
        return Err(FileError::new(name, "it is read-only; make it writable (chmod u+w) and save again"));
    }
    if cfg!(unix) && is_read_only(folder) {
        return Err(FileError::writing(name, &io::ErrorKind::PermissionDenied.into()));
    }
    write_beside(&target, folder, bytes, is_still_wanted).map_err(|error| FileError::writing(name, &error))
}

fn write_beside(target: &Path, folder: &Path, bytes: &[u8], is_still_wanted: &dyn Fn() -> bool) -> io::Result<bool> {
    survive_the_file_size_limit();
    fs::create_dir_all(folder)?;
    remove_leftovers(folder);
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY);
    // A new file gets the usual mode, less the umask, and not tempfile's private one.
    #[cfg(unix)]
    if !target.exists() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut sibling = builder.tempfile_in(folder)?;
    sibling.as_file_mut().write_all(bytes)?;
    if let Ok(old) = fs::metadata(target) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root can hand a file to someone else; for anyone else it becomes theirs.
            let _ = fchown(sibling.as_file(), Some(old.uid()), Some(old.gid()));
        }
        sibling.as_file().set_permissions(old.permissions())?;
    }
    sibling.as_file().sync_all()?;
    let expected = fs::read(target).ok();
    if !is_still_wanted() {
        return Ok(false);
    }
    swap::into_place(sibling, bytes, target, expected.as_deref())
}

/// Writing past `ulimit -f` ends a process unless it catches the signal. Then the write fails as on a full disk.
pub(super) fn survive_the_file_size_limit() {
    #[cfg(unix)]
    {
        use std::sync::{Arc, Once, atomic::AtomicBool};
        static CAUGHT: Once = Once::new();
        let unread = Arc::new(AtomicBool::new(false));
        CAUGHT.call_once(|| drop(signal_hook::flag::register(signal_hook::consts::SIGXFSZ, unread)));
    }
}

/// What killed saves left behind. A younger sibling may belong to a save that is under way.
fn remove_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(TEMPORARY) && age().is_some_and(|age| age.as_secs() > 60) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
