//! What happens once at each start: migrations, and a check of the master key.

use jsonwebtoken::get_current_timestamp as now;
use sqlx::{AnyConnection, Connection, Executor, query, query_scalar};

use super::database::{Database, failure, signed};
use crate::error::{Error, Result};
use crate::server::vault::Vault;

/// Version 1 comes first. A released migration is never edited.
const MIGRATIONS: &[&str] = &[include_str!("migrations/0001_tables.sql")];

/// What to do with a database that no server has used.
#[derive(Clone, Copy, PartialEq)]
pub enum IfNew {
    Create,
    Refuse,
}

/// It is one transaction under a lock, so replicas may start together, and a failure leaves no trace.
pub async fn prepare(
    connection: &mut AnyConnection,
    database: &Database,
    vault: &Vault,
    if_new: IfNew,
) -> Result<()> {
    let begin = match database {
        Database::Sqlite(_) => {
            connection.execute("PRAGMA journal_mode = WAL").await.map_err(failure)?;
            "BEGIN IMMEDIATE"
        }
        // The number is "garzone" in ASCII.
        Database::Postgres(_) => {
            "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(29099066909486693)"
        }
    };
    let mut transaction = connection.begin_with(begin).await.map_err(failure)?;
    migrate(&mut transaction, if_new).await?;
    check_master_key(&mut transaction, vault).await?;
    transaction.commit().await.map_err(failure)
}

async fn migrate(connection: &mut AnyConnection, if_new: IfNew) -> Result<()> {
    let create = "CREATE TABLE IF NOT EXISTS garzone_migration \
                  (version BIGINT NOT NULL PRIMARY KEY, applied_at BIGINT NOT NULL)";
    connection.execute(create).await.map_err(failure)?;
    let latest = query_scalar("SELECT COALESCE(MAX(version), 0) FROM garzone_migration");
    let applied: i64 = latest.fetch_one(&mut *connection).await.map_err(failure)?;
    if applied == 0 && if_new == IfNew::Refuse {
        return Err(Error::config(
            "no server has used this database; give the server's own --data or DATABASE_URL",
        ));
    }
    let known = MIGRATIONS.len();
    if applied > known as i64 {
        return Err(Error::config(format!(
            "the tables have version {applied}, and this Garzone knows {known}; upgrade it"
        )));
    }
    for (version, sql) in (1_i64..).zip(MIGRATIONS).filter(|(version, _)| *version > applied) {
        connection.execute(*sql).await.map_err(|cause| failure(cause).at(format!("migration {version}")))?;
        let record = query("INSERT INTO garzone_migration (version, applied_at) VALUES ($1, $2)");
        record.bind(version).bind(signed(now())).execute(&mut *connection).await.map_err(failure)?;
        tracing::info!(version, "migrated");
    }
    Ok(())
}

/// A replica with another master key would store keys that the others cannot read, and fail to read theirs.
async fn check_master_key(connection: &mut AnyConnection, vault: &Vault) -> Result<()> {
    let mut ids =
        async |sql| query_scalar::<_, String>(sql).fetch_all(&mut *connection).await.map_err(failure);
    let known = ids("SELECT id FROM garzone_master_key").await?;
    let needed = ids("SELECT DISTINCT master_id FROM garzone_byok_key").await?;
    if !needed.iter().all(|id| vault.has(id)) {
        return Err(Error::config(
            "users' keys are stored under a master key that this server lacks; add it to GARZONE_MASTER_KEY or \
             master.key, and run `garzone serve rotate` before you remove it",
        ));
    }
    if !known.is_empty() && !known.iter().any(|id| vault.has(id)) {
        return Err(Error::config(
            "it was set up with another master key; give every replica the same GARZONE_MASTER_KEY",
        ));
    }
    let record = query("INSERT INTO garzone_master_key (id) VALUES ($1) ON CONFLICT DO NOTHING");
    record.bind(vault.current()).execute(connection).await.map(drop).map_err(failure)
}
