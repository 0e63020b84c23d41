//! Which token a key of Tailwind's theme stands for.

use super::{Catalog, Token};

impl Catalog {
    /// The token behind a key of Tailwind's theme, such as the colour `primary` of the class `bg-primary`.
    ///
    /// The namespaces are those of Tailwind 4, also for a Tailwind 3 config: `color`, `text-color`,
    /// `background-color`, `border-color`, `spacing`, `padding`, `margin`, `gap`, `radius`, `text`, `font`,
    /// `font-weight` and `shadow`. The key is as a class has it, and empty for `DEFAULT`. [`Token::tailwind`] gives
    /// the way back.
    ///
    /// ```
    /// use garzone::tokens::{Catalog, Options};
    ///
    /// let css = ":root { --card: #fff } @theme inline { --color-card: var(--card) }";
    /// let catalog = Catalog::from_sources([("app.css", css)], Options::default())?;
    /// assert_eq!(catalog.tailwind("color", "card").unwrap().name, "--card");
    /// # Ok::<(), garzone::Error>(())
    /// ```
    pub fn tailwind(&self, namespace: &str, key: &str) -> Option<&Token> {
        let whole = compact_str::format_compact!("{namespace}-{key}");
        self.with_tailwind_key(whole.trim_end_matches('-')).or_else(|| {
            // `brand: colors.blue` is a whole ramp whose steps are out of sight.
            let (group, _) = whole.rsplit_once('-').filter(|(group, _)| group.len() > namespace.len())?;
            self.with_tailwind_key(group).filter(|token| token.computed && token.language.is_some())
        })
    }
}
