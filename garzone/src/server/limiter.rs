//! Each user's rate and open requests. It is kept in memory, so that it also shields the database.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::api_error::ApiError;
use crate::error::ErrorKind;

const MINUTE: Duration = Duration::from_secs(60);

pub struct Limiter {
    per_minute: u32,
    at_once: u32,
    users: Mutex<Users>,
}

struct Users {
    by_name: HashMap<Arc<str>, UserState>,
    next_sweep: Instant,
}

struct UserState {
    /// Its clones are the open requests.
    ticket: Arc<Arc<str>>,
    /// Each request moves it on by its share of a minute, and it may be at most a minute ahead.
    paid_until: Instant,
}

/// The user behind a request. The request counts as open until this is dropped.
pub struct Caller(Arc<Arc<str>>);

impl Caller {
    pub fn name(&self) -> &str {
        &self.0
    }
}

impl UserState {
    fn open_requests(&self) -> usize {
        Arc::strong_count(&self.ticket) - 1
    }
}

impl Limiter {
    pub fn new(per_minute: u32, at_once: u32) -> Self {
        let users = Users { by_name: HashMap::new(), next_sweep: Instant::now() };
        Self { per_minute, at_once, users: Mutex::new(users) }
    }

    pub fn admit(&self, user: &str, now: Instant) -> Result<Caller, ApiError> {
        let mut users = self.users.lock().unwrap_or_else(PoisonError::into_inner);
        if now >= users.next_sweep {
            users.by_name.retain(|_, standing| standing.paid_until > now || standing.open_requests() > 0);
            users.next_sweep = now + MINUTE;
        }
        let fresh = |name: &Arc<str>| UserState { ticket: Arc::new(Arc::clone(name)), paid_until: now };
        let standing = users.by_name.entry(user.into()).or_insert_with_key(fresh);
        let refuse =
            |message, wait| Err(ApiError::too_many("rate_limited", ErrorKind::RateLimit, message, wait));
        if standing.open_requests() >= self.at_once as usize {
            let message = format!("a user may have {} requests open at once", self.at_once);
            return refuse(message, Duration::from_secs(1));
        }
        let paid_until = standing.paid_until.max(now) + MINUTE / self.per_minute;
        if paid_until > now + MINUTE {
            let message = format!("a user may make {} requests a minute", self.per_minute);
            return refuse(message, paid_until - (now + MINUTE));
        }
        standing.paid_until = paid_until;
        Ok(Caller(Arc::clone(&standing.ticket)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_allowance_comes_back_evenly_and_idle_users_are_forgotten() {
        let (limiter, start) = (Limiter::new(6, 100), Instant::now());
        let admitted = |user, seconds| {
            (0..10).filter(|_| limiter.admit(user, start + Duration::from_secs(seconds)).is_ok()).count()
        };
        assert_eq!(
            [admitted("ann", 0), admitted("bob", 0), admitted("ann", 9), admitted("ann", 30)],
            [6, 6, 0, 3]
        );
        assert_eq!(admitted("ann", 1_000), 6);
        assert_eq!(limiter.users.lock().unwrap().by_name.len(), 1);
    }
}
