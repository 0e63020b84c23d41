//! What the operator has chosen, read from the environment once.

use std::fmt;
use std::net::SocketAddr;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use super::auth::Authority;
use super::data;
use super::models::Models;
use super::store::Database;
use super::vault::Vault;
use crate::error::Result;
use crate::provider::{Env, config, variable};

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

/// All but the grace period are for each user.
pub struct Limits {
    pub metering: bool,
    pub daily_requests: u64,
    pub daily_tokens: u64,
    pub output_tokens: u32,
    pub per_minute: u32,
    pub at_once: u32,
    pub body_bytes: usize,
    pub history_bytes: u64,
    pub grace: Duration,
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
        if limits.metering && limits.daily_tokens <= limits.output_tokens.into() {
            return Err(config(
                "GARZONE_DAILY_TOKENS must be well above GARZONE_MAX_OUTPUT_TOKENS, which each turn sets aside",
            ));
        }
        let models = Models::load(env, limits.metering.then_some(limits.output_tokens))?;
        let database = Database::new(data::given(env, "DATABASE_URL")?, data)?;
        let authority = Authority::load(data, env)?;
        let (master_keys, place) = match data::given(env, MASTER_KEY)? {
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

impl Limits {
    fn load(env: Env<'_>) -> Result<Self> {
        /// Sums of counts must fit the database's integers.
        const COUNT: RangeInclusive<u64> = 1..=1_000_000_000_000_000;
        const SMALL: RangeInclusive<u64> = 1..=100_000_000;
        let number = |name: &str, default: u64, range: RangeInclusive<u64>| {
            let value = variable(env, name).map_or(Some(default), |text| text.replace('_', "").parse().ok());
            value.filter(|value| range.contains(value)).ok_or_else(|| {
                config(format!("{name} must be a whole number from {} to {}", range.start(), range.end()))
            })
        };
        let metering = match variable(env, "GARZONE_METERING").map(|text| text.to_lowercase()).as_deref() {
            Some("on" | "true" | "yes" | "1") => true,
            Some("off" | "false" | "no" | "0") | None => false,
            Some(_) => return Err(config("GARZONE_METERING must be on or off")),
        };
        Ok(Self {
            metering,
            daily_requests: number("GARZONE_DAILY_REQUESTS", 200, COUNT)?,
            daily_tokens: number("GARZONE_DAILY_TOKENS", 1_000_000, COUNT)?,
            output_tokens: number("GARZONE_MAX_OUTPUT_TOKENS", 8_192, SMALL)? as u32,
            per_minute: number("GARZONE_REQUESTS_PER_MINUTE", 300, SMALL)? as u32,
            at_once: number("GARZONE_REQUESTS_AT_ONCE", 64, SMALL)? as u32,
            body_bytes: number("GARZONE_MAX_BODY_BYTES", 4 << 20, 1_024..=64 << 20)? as usize,
            history_bytes: number("GARZONE_MAX_HISTORY_BYTES", 256 << 20, COUNT)?,
            grace: Duration::from_secs(number("GARZONE_GRACE_SECONDS", 25, 0..=86_400)?),
        })
    }
}
