//! Finding programs: this one, the one that started it, and those on the PATH.

/// This program's full path.
pub fn own_path() -> String {
    std::env::current_exe().map_or_else(|_| "specwalk".into(), |path| path.to_string_lossy().into_owned())
}

/// It changes when the process that started this one dies. `None` where the system does not tell.
pub fn parent() -> Option<u32> {
    #[cfg(unix)]
    return Some(std::os::unix::process::parent_id());
    #[cfg(not(unix))]
    None
}

pub fn is_on_path(name: &str) -> bool {
    which::which_global(name).is_ok()
}
