//! Where a store is.

use std::ffi::OsStr;
use std::fmt;
use std::path::PathBuf;

/// A file path, or a server's URL.
pub struct Location(PathBuf);

impl Location {
    /// Returns true only for a file that is known not to exist. Opening reports any other error.
    pub fn is_missing(&self) -> bool {
        self.scheme().is_none() && matches!(self.0.try_exists(), Ok(false))
    }

    /// Returns true for a malformed server URL. Used as a file name, it would expose the password.
    pub fn is_mistyped_url(&self) -> bool {
        let text = self.0.to_string_lossy();
        let is_scheme = |part: &str| {
            let name = part.split_once(':').map(|(name, _)| name);
            name.is_some_and(|name| name.starts_with("postgres") || name.starts_with("redis"))
        };
        self.scheme().is_none() && (text.contains("password=") || text.split('/').any(is_scheme))
    }

    pub fn scheme(&self) -> Option<&str> {
        let (scheme, _) = self.0.to_str()?.split_once("://")?;
        let is_drive = cfg!(windows) && scheme.len() == 1;
        (!is_drive && !scheme.contains(['/', '\\'])).then_some(scheme)
    }
}

impl From<PathBuf> for Location {
    fn from(path: PathBuf) -> Self {
        Self(path)
    }
}

impl AsRef<OsStr> for Location {
    fn as_ref(&self) -> &OsStr {
        self.0.as_os_str()
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.scheme() {
            // The rest may hold a password.
            Some(scheme) => write!(f, "{scheme}://…"),
            None => std::path::absolute(&self.0).as_ref().unwrap_or(&self.0).display().fmt(f),
        }
    }
}
