//! What every request shares.

use super::limiter::Limiter;
use super::settings::Settings;
use super::store::Store;

pub struct App {
    pub settings: Settings,
    pub store: Store,
    pub limiter: Limiter,
}
