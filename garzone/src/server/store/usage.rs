//! The meter. A turn is charged the most that it can cost before it starts, and the rest is given back after.

use std::sync::Arc;
use std::time::Duration;

use jsonwebtoken::get_current_timestamp as now;
use sqlx::{query, query_as};
use time::UtcDateTime;

use super::database::{signed, unsigned};
use super::pools::{Store, with_timeout};
use crate::error::ErrorKind;
use crate::provider::{Allowance, DailyUsage};
use crate::server::api_error::ApiError;
use crate::server::limits::Limits;

const DAY: u64 = 86_400;
/// About as long as a turn takes to give back what it did not use.
const BUSY_WAIT: Duration = Duration::from_secs(5);
/// The `user_id` of the row for all users together. No token can name it.
const EVERYONE: &str = "";

/// A day in UTC.
pub struct Day {
    /// As `2030-01-31`.
    name: String,
    ends_at: u64,
}

impl Day {
    pub fn of(time: u64) -> Self {
        let date = UtcDateTime::from_unix_timestamp(signed(time)).unwrap_or(UtcDateTime::MAX).date();
        Self { name: date.to_string(), ends_at: time - time % DAY + DAY }
    }

    fn used_up(&self, problem: &str) -> ApiError {
        let message = format!("{problem}; the count starts again at midnight UTC");
        let wait = Duration::from_secs(self.ends_at.saturating_sub(now()));
        ApiError::too_many("quota_exceeded", ErrorKind::Quota, message, wait)
    }
}

/// Tokens set aside for one turn. A turn that runs past midnight belongs to the day that it began on.
pub struct Reservation {
    day: Day,
    tokens: u64,
    /// Held if they count for [`EVERYONE`] too.
    shared: Option<Arc<()>>,
}

impl Store {
    /// Counts a request and sets `tokens` aside, if they fit the user's limits and the pool's.
    pub async fn admit(&self, user: &str, tokens: u64, limits: &Limits) -> Result<Reservation, ApiError> {
        // No new day would help. Nor does the condition in `charge` cover the day's first request.
        let limit = limits.most_daily_tokens();
        if tokens > limit {
            return Err(ApiError::too_large(format!(
                "this request may take {tokens} tokens, and a whole day has {limit}"
            )));
        }
        let day = Day::of(now());
        if !self.charge(user, &day, tokens, limits.daily_requests, limits.daily_tokens).await? {
            let DailyUsage { requests, tokens: Allowance { used, limit }, .. } =
                self.usage(user, &day, limits).await?;
            return Err(day.used_up(&if requests.used >= requests.limit {
                format!("today's {} requests are used up", requests.limit)
            } else {
                let left = limit.saturating_sub(used);
                format!("this request may take {tokens} tokens, and {left} of today's {limit} are left")
            }));
        }
        let shared = limits.pool_daily_tokens.map(|_| Arc::clone(&self.shared_turns));
        if let Some(limit) = limits.pool_daily_tokens
            && !self.charge(EVERYONE, &day, tokens, u64::MAX, limit).await?
        {
            drop(shared);
            let may_come_back = Arc::strong_count(&self.shared_turns) > 1;
            self.adjust(user, &day, -1, -signed(tokens)).await?;
            if may_come_back {
                let message = "running turns hold the rest of the tokens that all users share".into();
                return Err(ApiError::too_many("rate_limited", ErrorKind::RateLimit, message, BUSY_WAIT));
            }
            tracing::warn!(limit, "the pool's tokens for today are used up");
            return Err(day.used_up("the tokens that all users share are used up for today"));
        }
        Ok(Reservation { day, tokens, shared })
    }

    /// Adds a request of `tokens`, if both fit. It is one statement, so no race can admit more.
    async fn charge(
        &self,
        user: &str,
        day: &Day,
        tokens: u64,
        most_requests: u64,
        most_tokens: u64,
    ) -> Result<bool, ApiError> {
        let upsert = query(
            "INSERT INTO garzone_usage (user_id, day, requests, tokens) VALUES ($1, $2, 1, $3)
             ON CONFLICT (user_id, day) DO UPDATE
             SET requests = garzone_usage.requests + 1, tokens = garzone_usage.tokens + $3
             WHERE garzone_usage.requests < $4 AND garzone_usage.tokens + $3 <= $5",
        );
        let upsert = upsert.bind(user).bind(&day.name).bind(signed(tokens));
        let upsert = upsert.bind(signed(most_requests)).bind(signed(most_tokens));
        Ok(with_timeout(upsert.execute(&self.turns)).await?.rows_affected() == 1)
    }

    async fn adjust(&self, user: &str, day: &Day, requests: i64, tokens: i64) -> Result<(), ApiError> {
        let update = query(
            "UPDATE garzone_usage SET requests = requests + $1, tokens = tokens + $2 WHERE user_id = $3 AND day = $4",
        );
        with_timeout(update.bind(requests).bind(tokens).bind(user).bind(&day.name).execute(&self.turns))
            .await
            .map(drop)
    }

    pub async fn settle(&self, user: &str, reservation: &Reservation, cost: u64) -> Result<(), ApiError> {
        // No count that a provider reports may overflow the column.
        let change = signed(cost.min(u32::MAX.into())) - signed(reservation.tokens);
        self.adjust(user, &reservation.day, 0, change).await?;
        if reservation.shared.is_some() {
            self.adjust(EVERYONE, &reservation.day, 0, change).await?;
        }
        Ok(())
    }

    pub async fn usage(&self, user: &str, day: &Day, limits: &Limits) -> Result<DailyUsage, ApiError> {
        let select = query_as("SELECT requests, tokens FROM garzone_usage WHERE user_id = $1 AND day = $2");
        let row = with_timeout(select.bind(user).bind(&day.name).fetch_optional(&self.turns)).await?;
        let (requests, tokens) = row.unwrap_or_default();
        let of =
            |used, limit| Allowance { used: unsigned(used), limit: if limits.metering { limit } else { 0 } };
        Ok(DailyUsage {
            metering: limits.metering,
            requests: of(requests, limits.daily_requests),
            tokens: of(tokens, limits.daily_tokens),
            resets_at: day.ends_at,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_ends_at_midnight_in_utc() {
        let [last, first] = [1_709_251_199, 1_709_251_200].map(Day::of);
        assert_eq!((&*last.name, last.ends_at), ("2024-02-29", 1_709_251_200));
        assert_eq!((&*first.name, first.ends_at), ("2024-03-01", 1_709_337_600));
    }
}
