//! What the operator has chosen, read from the environment once.

use std::fmt;
use std::net::SocketAddr;
use std::path::Path;

use super::auth::Authority;
use super::data;
use super::limits::Limits;
use super::models::Models;
use super::store::Database;
use super::vault::Vault;
use crate::error::{Error, Result};
use crate::provider::{Env, variable_or_file};

/// Everything that a [`Server`](super::Server) is told. `docs/server.md` lists the variables.
pub struct Settings {
    pub(super) authority: Authority,
    pub(super) vault: Vault,
    pub(super) database: Database,
    pub(super) models: Models,
    pub(super) limits: Limits,
    /// Whether the master key is in the data folder, where other replicas may not find it.
    master_key_is_local: bool,
}

impl Settings {
    /// Reads `env`. Secrets that it does not give are read from the folder `data`, or generated there.
    ///
    /// # Errors
    /// [`ErrorKind::Config`](crate::ErrorKind::Config), naming the variable or the file.
    pub fn load(data: &Path, env: Env<'_>) -> Result<Self> {
        const MASTER_KEY: &str = "GARZONE_MASTER_KEY";
        const MASTER_FILE: &str = "master.key";
        let limits = Limits::load(env)?;
        if limits.metering && limits.most_daily_tokens() <= limits.output_tokens.into() {
            return Err(Error::config(
                "GARZONE_DAILY_TOKENS and any GARZONE_POOL_DAILY_TOKENS must be well above \
                 GARZONE_MAX_OUTPUT_TOKENS, which each turn sets aside",
            ));
        }
        let models = Models::load(env, limits.metering.then_some(limits.output_tokens))?;
        let database = Database::new(variable_or_file(env, "DATABASE_URL")?, data)?;
        let authority = Authority::load(data, env)?;
        let (master_keys, place) = match variable_or_file(env, MASTER_KEY)? {
            Some(text) => (text, MASTER_KEY),
            None => (data::generated(data, MASTER_FILE)?, MASTER_FILE),
        };
        let vault = Vault::new(&data::secrets(&master_keys.replace(',', "\n"), place)?);
        Ok(Self { authority, vault, database, models, limits, master_key_is_local: place == MASTER_FILE })
    }

    pub(super) fn log_summary(&self, address: SocketAddr) {
        let (own_keys, pool) = (self.models.own_key_providers(), self.models.pool_models());
        let (database, metering) = (self.database.name(), self.limits.metering);
        tracing::info!(%address, database, metering, own_keys, pool, "listening");
        if own_keys.is_empty() && pool.is_empty() {
            tracing::warn!(
                "no model can be reached: set GARZONE_PROVIDERS, or GARZONE_MODEL and GARZONE_METERING=on"
            );
        }
        if self.master_key_is_local && matches!(self.database, Database::Postgres(_)) {
            tracing::warn!(
                "the secrets are in the data folder: keep it, or set GARZONE_MASTER_KEY on every replica"
            );
        }
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings").field("database", &self.database.name()).finish_non_exhaustive()
    }
}
