//! Puts a new file in the place of an old one, without losing what an editor writes in that very instant.
//!
//! A rename destroys the old file, and with it a write that came after the last look. So where the system can, the two
//! files are exchanged, and the old one is looked at again once no new writer can reach it.

use std::{fs, io, path::Path, thread, time::Duration};

use tempfile::NamedTempFile;

/// A writer that opened the old file just before the exchange gets this long to write to it.
const GRACE: Duration = Duration::from_millis(3);
/// Only a file that was written this recently is worth that wait.
const RECENTLY: Duration = Duration::from_secs(600);

/// False, with `target` left as its other writer made it, if it no longer holds `expected`. `None` expects no file.
pub fn into_place(new: NamedTempFile, bytes: &[u8], target: &Path, expected: Option<&[u8]>) -> io::Result<bool> {
    let Some(expected) = expected else { return create(new, target) };
    if exchange(new.path(), target).is_err() {
        new.persist(target)?;
        sync_folder_of(target);
        return Ok(true);
    }
    let displaced = new;
    if holds(displaced.path(), expected) {
        sync_folder_of(target);
        let age = fs::metadata(displaced.path())?.modified()?.elapsed().unwrap_or_default();
        if age < RECENTLY {
            thread::sleep(GRACE);
        }
        if holds(displaced.path(), expected) {
            return Ok(true);
        }
    }
    give_back(displaced, bytes, target).map(|()| false)
}

fn create(new: NamedTempFile, target: &Path) -> io::Result<bool> {
    match new.persist_noclobber(target) {
        Ok(_) => {}
        Err(refusal) if refusal.error.kind() == io::ErrorKind::AlreadyExists && fs::read(target).is_ok() => {
            return Ok(false);
        }
        // Not every file system can rename in that way.
        Err(refusal) => drop(refusal.file.persist(target)?),
    }
    sync_folder_of(target);
    Ok(true)
}

/// If both files have been written to by now, one stays under another name.
fn give_back(displaced: NamedTempFile, ours: &[u8], target: &Path) -> io::Result<()> {
    if holds(target, ours) && exchange(displaced.path(), target).is_ok() {
        thread::sleep(GRACE);
        if holds(displaced.path(), ours) {
            return Ok(());
        }
    }
    let name = format!("{}.other-{:04x}", target.file_name().unwrap_or_default().display(), fastrand::u16(..));
    displaced.persist(target.with_file_name(&name))?;
    Err(io::Error::other(format!(
        "another program wrote it twice during the save, and one of its versions is in {name}"
    )))
}

fn holds(file: &Path, bytes: &[u8]) -> bool {
    fs::read(file).is_ok_and(|read| read == bytes)
}

/// Makes a rename durable. Not every system can sync a folder.
fn sync_folder_of(file: &Path) {
    let _ = fs::File::open(file.parent().unwrap_or(file)).and_then(|folder| folder.sync_all());
}

#[cfg(any(target_os = "linux", target_vendor = "apple"))]
fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(test)]
#[cfg(any(target_os = "linux", target_vendor = "apple"))]
mod tests {
    use super::*;

    fn saved_over(on_disk: &str, expected: Option<&str>) -> (bool, String, usize) {
        let folder = tempfile::tempdir().unwrap();
        let (target, new) = (folder.path().join("a.md"), NamedTempFile::new_in(&folder).unwrap());
        fs::write(&target, on_disk).and(fs::write(new.path(), "ours")).unwrap();
        let is_done = into_place(new, b"ours", &target, expected.map(str::as_bytes)).unwrap();
        (is_done, fs::read_to_string(target).unwrap(), fs::read_dir(&folder).unwrap().count())
    }

    #[test]
    fn a_write_that_came_after_the_last_look_is_put_back() {
        assert_eq!(saved_over("read", Some("read")), (true, "ours".into(), 1));
        assert_eq!(saved_over("theirs", Some("read")), (false, "theirs".into(), 1));
        assert_eq!(saved_over("theirs", None), (false, "theirs".into(), 1));
    }
}
