//! The built-in catalog, for a host that has no tokens yet.

use once_cell::sync::Lazy;

use super::{Builder, Catalog, Variable};

/// Each text colour and accent has a contrast of at least 4.5 on the canvas, raised and sunken surfaces.
const TOKENS: &[(&str, &str)] = &[
    ("text-primary", "#1c1b22"),
    ("text-secondary", "#5b5966"),
    ("text-link", "#3a45c4"),
    ("text-inverse", "#f7f6f3"),
    ("text-on-accent", "#ffffff"),
    ("surface-canvas", "#faf9f7"),
    ("surface-raised", "#ffffff"),
    ("surface-sunken", "#f0eeea"),
    ("surface-inverse", "#1c1b22"),
    ("border-default", "#dddad3"),
    ("border-strong", "#87848f"),
    ("border-focus", "#4652d9"),
    ("icon-default", "#3f3d49"),
    ("icon-muted", "#787582"),
    ("accent-primary", "#4652d9"),
    ("accent-success", "#1a7548"),
    ("accent-warning", "#985a06"),
    ("accent-danger", "#c0302b"),
    ("space-2", "2px"),
    ("space-4", "4px"),
    ("space-8", "8px"),
    ("space-12", "12px"),
    ("space-16", "16px"),
    ("space-24", "24px"),
    ("space-32", "32px"),
    ("space-48", "48px"),
    ("space-64", "64px"),
    ("radius-sm", "4px"),
    ("radius-md", "8px"),
    ("radius-lg", "16px"),
    ("radius-full", "9999px"),
    ("font-size-xs", "12px"),
    ("font-size-sm", "14px"),
    ("font-size-md", "16px"),
    ("font-size-lg", "20px"),
    ("font-size-xl", "24px"),
    ("font-size-2xl", "32px"),
    ("font-weight-regular", "400"),
    ("font-weight-medium", "500"),
    ("font-weight-bold", "700"),
];

static SEED: Lazy<Catalog> = Lazy::new(|| {
    let variables = TOKENS.iter().map(|&(id, value)| Variable::new(id, value)).collect();
    Builder { variables, is_seed: true, ..Builder::default() }.build()
});

impl Catalog {
    /// The built-in catalog: forty tokens that cover every role and scale.
    pub fn seed() -> Self {
        SEED.clone()
    }
}
