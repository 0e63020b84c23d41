//! The database. Every query is written once, in the SQL that SQLite and PostgreSQL share.

mod conversations;
mod keys;
mod schema;
mod usage;

use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use sqlx::any::{AnyConnectOptions, AnyPoolOptions, install_default_drivers};
use sqlx::{AnyConnection, AnyPool, Connection, Executor, query};
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};

pub use self::conversations::Save;
pub use self::schema::IfNew;
pub use self::usage::{Day, Reservation};
use super::data;
use super::refusal::Refusal;
use super::vault::Vault;
use crate::error::{Error, ErrorKind, Result};
use crate::provider::config;

/// How long a request waits for the database before it is refused.
const PATIENCE: Duration = Duration::from_secs(5);
/// PostgreSQL does not notice a request that gave up, or a replica that froze with a user's row locked.
const POSTGRES_PATIENCE: &str =
    "SET statement_timeout = '5s'; SET idle_in_transaction_session_timeout = '5s'";
/// How long a connection, or the last word on health, is trusted without asking again.
const FRESH: Duration = Duration::from_secs(1);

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
            Some(_) => Err(config("DATABASE_URL must start with postgres://; unset it to use SQLite")),
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Sqlite(_) => "SQLite",
            Self::Postgres(_) => "PostgreSQL",
        }
    }
}

pub struct Store {
    /// For what a turn waits on. Large saves cannot crowd it out, and SQLite does not wait for the disk.
    turns: AnyPool,
    /// For conversations and for setting keys, which are on the disk before they are acknowledged.
    records: AnyPool,
    health: Mutex<Option<(Instant, bool)>>,
}

impl Store {
    pub async fn open(database: &Database, vault: &Vault, if_new: IfNew) -> Result<Self> {
        install_default_drivers();
        let failed = |cause| failure(cause).at(database.name());
        // SQLite does not wait for another process that is changing the journal mode.
        let (url, _lock) = match database {
            Database::Sqlite(folder) => {
                let path = data::private_file(folder, "garzone.sqlite", b"")?;
                let path = std::path::absolute(&path).map_err(|cause| Error::io(&path, &cause))?;
                let path = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
                (format!("sqlite:{path}"), Some(data::lock(folder)?))
            }
            Database::Postgres(url) => (url.clone(), None),
        };
        let options: AnyConnectOptions = url.parse().map_err(failed)?;
        let connecting = timeout(2 * PATIENCE, AnyConnection::connect_with(&options)).await;
        let mut connection = connecting.unwrap_or(Err(sqlx::Error::PoolTimedOut)).map_err(failed)?;
        schema::prepare(&mut connection, database, vault, if_new)
            .await
            .map_err(|error| error.at(database.name()))?;
        connection.close().await.map_err(failed)?;

        let pool = |size: u32, pragma: &'static str| {
            let (pool, setup) = match database {
                Database::Sqlite(_) => (AnyPoolOptions::new().max_connections(1), pragma),
                Database::Postgres(_) => (wary_pool().max_connections(size), POSTGRES_PATIENCE),
            };
            pool.test_before_acquire(false)
                .after_connect(move |connection, _| {
                    Box::pin(async move { connection.execute(setup).await.map(drop) })
                })
                .acquire_timeout(PATIENCE)
                .connect_lazy_with(options.clone())
        };
        let (turns, records) =
            (pool(10, "PRAGMA synchronous = NORMAL"), pool(5, "PRAGMA synchronous = FULL"));
        Ok(Self { turns, records, health: Mutex::default() })
    }

    /// Anyone may ask, so the database is asked at most once a second.
    pub async fn is_healthy(&self) -> bool {
        let mut last = self.health.lock().await;
        if last.is_none_or(|(asked, _)| asked.elapsed() >= FRESH) {
            let answer = patiently(query("SELECT 1 FROM garzone_migration").execute(&self.turns)).await;
            *last = Some((Instant::now(), answer.is_ok()));
        }
        last.is_some_and(|(_, healthy)| healthy)
    }

    pub async fn close(&self) {
        // A database that is down must not hold up the exit.
        let _ = timeout(FRESH, async { tokio::join!(self.turns.close(), self.records.close()) }).await;
    }
}

/// A pool whose connections may die without a word, as in a failover.
fn wary_pool() -> AnyPoolOptions {
    AnyPoolOptions::new()
        .before_acquire(|connection, state| {
            Box::pin(async move { Ok(state.idle_for < FRESH || connection.ping().await.is_ok()) })
        })
        // sqlx would wait for ever to take back such a connection, and open no other in its place.
        .after_release(|connection, _| {
            Box::pin(async move {
                let answer = timeout(PATIENCE, connection.ping()).await;
                answer.unwrap_or(Err(sqlx::Error::PoolTimedOut)).map(|()| true)
            })
        })
}

/// Runs a request's queries. Whatever goes wrong refuses the request.
async fn patiently<T>(work: impl Future<Output = sqlx::Result<T>>) -> Result<T, Refusal> {
    match timeout(PATIENCE, work).await {
        Ok(result) => result.map_err(|cause| Refusal::unavailable(&cause)),
        Err(_) => Err(Refusal::unavailable(&format_args!("no answer within {PATIENCE:?}"))),
    }
}

/// A failure outside any request.
fn failure(cause: sqlx::Error) -> Error {
    Error::new(ErrorKind::Io, cause.to_string())
}

/// Both databases have only signed integers.
fn signed(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

fn unsigned(number: i64) -> u64 {
    number.try_into().unwrap_or_default()
}
