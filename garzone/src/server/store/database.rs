//! Which database is used, and conversions to and from its types.

use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorKind, Result};

pub enum Database {
    /// The data folder.
    Sqlite(PathBuf),
    /// The URL, which may hold a password.
    Postgres(String),
}

impl Database {
    pub fn new(url: Option<String>, data: &Path) -> Result<Self> {
        match url {
            None => Ok(Self::Sqlite(data.to_owned())),
            Some(url) if url.starts_with("postgres://") || url.starts_with("postgresql://") => {
                Ok(Self::Postgres(url))
            }
            Some(_) => Err(Error::config("DATABASE_URL must start with postgres://; unset it to use SQLite")),
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Sqlite(_) => "SQLite",
            Self::Postgres(_) => "PostgreSQL",
        }
    }
}

/// A failure outside any request.
pub fn failure(cause: sqlx::Error) -> Error {
    Error::new(ErrorKind::Io, cause.to_string())
}

/// Both databases have only signed integers.
pub fn signed(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

pub fn unsigned(number: i64) -> u64 {
    number.try_into().unwrap_or_default()
}
