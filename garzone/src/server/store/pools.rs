//! The connections to the database.

use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use sqlx::any::{AnyConnectOptions, AnyPoolOptions, install_default_drivers};
use sqlx::{AnyConnection, AnyPool, Connection, Executor, query};
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};

use super::database::{Database, failure};
use super::schema::{self, IfNew};
use crate::error::{Error, Result};
use crate::server::api_error::ApiError;
use crate::server::data;
use crate::server::vault::Vault;

/// How long a request waits for the database before it is refused.
const TIMEOUT: Duration = Duration::from_secs(5);
/// PostgreSQL does not notice a request that gave up, or a replica that froze with a user's row locked.
const POSTGRES_TIMEOUTS: &str =
    "SET statement_timeout = '5s'; SET idle_in_transaction_session_timeout = '5s'";
/// How long a connection, or the last word on health, is trusted without asking again.
const FRESH: Duration = Duration::from_secs(1);

pub struct Store {
    /// For what a turn waits on. Large saves cannot crowd it out, and SQLite does not wait for the disk.
    pub(super) turns: AnyPool,
    /// For conversations and for setting keys, which are on the disk before they are acknowledged.
    pub(super) records: AnyPool,
    /// Each running turn that counts for the pool's limit holds a clone.
    pub(super) shared_turns: std::sync::Arc<()>,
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
        let connecting = timeout(2 * TIMEOUT, AnyConnection::connect_with(&options)).await;
        let mut connection = connecting.unwrap_or(Err(sqlx::Error::PoolTimedOut)).map_err(failed)?;
        schema::prepare(&mut connection, database, vault, if_new)
            .await
            .map_err(|error| error.at(database.name()))?;
        connection.close().await.map_err(failed)?;

        let pool = |size: u32, pragma: &'static str| {
            let (pool, setup) = match database {
                Database::Sqlite(_) => (AnyPoolOptions::new().max_connections(1), pragma),
                Database::Postgres(_) => (pinging_pool().max_connections(size), POSTGRES_TIMEOUTS),
            };
            pool.test_before_acquire(false)
                .after_connect(move |connection, _| {
                    Box::pin(async move { connection.execute(setup).await.map(drop) })
                })
                .acquire_timeout(TIMEOUT)
                .connect_lazy_with(options.clone())
        };
        let (turns, records) =
            (pool(10, "PRAGMA synchronous = NORMAL"), pool(5, "PRAGMA synchronous = FULL"));
        Ok(Self { turns, records, shared_turns: Default::default(), health: Mutex::default() })
    }

    /// Anyone may ask, so the database is asked at most once a second.
    pub async fn is_healthy(&self) -> bool {
        let mut last = self.health.lock().await;
        if last.is_none_or(|(asked, _)| asked.elapsed() >= FRESH) {
            let answer = with_timeout(query("SELECT 1 FROM garzone_migration").execute(&self.turns)).await;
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
fn pinging_pool() -> AnyPoolOptions {
    AnyPoolOptions::new()
        .before_acquire(|connection, state| {
            Box::pin(async move { Ok(state.idle_for < FRESH || connection.ping().await.is_ok()) })
        })
        // sqlx would wait for ever to take back such a connection, and open no other in its place.
        .after_release(|connection, _| {
            Box::pin(async move {
                let answer = timeout(TIMEOUT, connection.ping()).await;
                answer.unwrap_or(Err(sqlx::Error::PoolTimedOut)).map(|()| true)
            })
        })
}

/// Runs a request's queries. Whatever goes wrong refuses the request.
pub async fn with_timeout<T>(work: impl Future<Output = sqlx::Result<T>>) -> Result<T, ApiError> {
    match timeout(TIMEOUT, work).await {
        Ok(result) => result.map_err(|cause| ApiError::unavailable(&cause)),
        Err(_) => Err(ApiError::unavailable(&format_args!("no answer within {TIMEOUT:?}"))),
    }
}
