//! The operator's limits, read from the environment.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::provider::{Env, variable};

const POOL_DAILY_TOKENS: &str = "GARZONE_POOL_DAILY_TOKENS";

/// All but the pool's tokens and the grace period are for each user.
pub struct Limits {
    pub metering: bool,
    pub daily_requests: u64,
    pub daily_tokens: u64,
    /// For all users together.
    pub pool_daily_tokens: Option<u64>,
    pub output_tokens: u32,
    pub per_minute: u32,
    pub at_once: u32,
    pub body_bytes: usize,
    pub images: usize,
    pub history_bytes: u64,
    pub grace: Duration,
}

impl Limits {
    /// The most tokens that a user can spend in a day.
    pub fn most_daily_tokens(&self) -> u64 {
        self.daily_tokens.min(self.pool_daily_tokens.unwrap_or(u64::MAX))
    }

    pub fn load(env: Env<'_>) -> Result<Self> {
        /// Sums of counts must fit the database's integers.
        const COUNT: RangeInclusive<u64> = 1..=1_000_000_000_000_000;
        const SMALL: RangeInclusive<u64> = 1..=100_000_000;
        let number = |name: &str, default: u64, range: RangeInclusive<u64>| {
            let value = variable(env, name).map_or(Some(default), |text| text.replace('_', "").parse().ok());
            value.filter(|value| range.contains(value)).ok_or_else(|| {
                Error::config(format!(
                    "{name} must be a whole number from {} to {}",
                    range.start(),
                    range.end()
                ))
            })
        };
        let metering = match variable(env, "GARZONE_METERING").map(|text| text.to_lowercase()).as_deref() {
            Some("on" | "true" | "yes" | "1") => true,
            Some("off" | "false" | "no" | "0") | None => false,
            Some(_) => return Err(Error::config("GARZONE_METERING must be on or off")),
        };
        Ok(Self {
            metering,
            daily_requests: number("GARZONE_DAILY_REQUESTS", 200, COUNT)?,
            daily_tokens: number("GARZONE_DAILY_TOKENS", 1_000_000, COUNT)?,
            pool_daily_tokens: variable(env, POOL_DAILY_TOKENS)
                .map(|_| number(POOL_DAILY_TOKENS, 0, COUNT))
                .transpose()?,
            output_tokens: number("GARZONE_MAX_OUTPUT_TOKENS", 8_192, SMALL)? as u32,
            per_minute: number("GARZONE_REQUESTS_PER_MINUTE", 300, SMALL)? as u32,
            at_once: number("GARZONE_REQUESTS_AT_ONCE", 64, SMALL)? as u32,
            body_bytes: number("GARZONE_MAX_BODY_BYTES", 4 << 20, 1_024..=64 << 20)? as usize,
            images: number("GARZONE_MAX_IMAGES", 12, 0..=100)? as usize,
            history_bytes: number("GARZONE_MAX_HISTORY_BYTES", 256 << 20, COUNT)?,
            grace: Duration::from_secs(number("GARZONE_GRACE_SECONDS", 25, 0..=86_400)?),
        })
    }
}
