//! The words of CSS that the guard must know. Colour names come from cssparser, and colour functions from `css`.

macro_rules! words {
    ($($(#[$doc:meta])* $name:ident = $($word:literal)+;)+) => {
        $($(#[$doc])* pub(super) const $name: &[&str] = &[$($word),+];)+
    };
}

words! {
    /// Valid on every prop, as its whole value.
    WIDE = "inherit" "initial" "unset" "revert" "revert-layer";
    /// Colours that are no design decision.
    NEUTRAL_COLORS = "transparent" "currentcolor";
    /// Where one of these is out of place, it is bad CSS and no misspelt token.
    COMMON = "none" "auto" "normal" "transparent" "currentcolor";

    SYSTEM_COLORS = "AccentColor" "AccentColorText" "ActiveText" "ButtonBorder" "ButtonFace" "ButtonText"
        "Canvas" "CanvasText" "Field" "FieldText" "GrayText" "Highlight" "HighlightText" "LinkText" "Mark"
        "MarkText" "SelectedItem" "SelectedItemText" "VisitedText"
        "ActiveBorder" "ActiveCaption" "AppWorkspace" "Background" "ButtonHighlight" "ButtonShadow"
        "CaptionText" "InactiveBorder" "InactiveCaption" "InactiveCaptionText" "InfoBackground" "InfoText"
        "Menu" "MenuText" "Scrollbar" "ThreeDDarkShadow" "ThreeDFace" "ThreeDHighlight" "ThreeDLightShadow"
        "ThreeDShadow" "Window" "WindowFrame" "WindowText" "-webkit-focus-ring-color" "-webkit-link";
    /// Functions whose arguments are files or names.
    OPAQUE_FUNCTIONS = "url" "src" "type" "element";
    /// Functions that may give any value.
    OPEN_FUNCTIONS = "attr" "if" "anchor-size" "theme";
    ENV = "env" "constant";
    IMAGE_FUNCTIONS = "image" "image-set" "-webkit-image-set" "cross-fade";
    MATH_FUNCTIONS = "" "calc" "min" "max" "clamp" "round" "mod" "rem" "abs" "sign" "pow" "sqrt" "hypot"
        "exp" "log" "sin" "cos" "tan" "fit-content";
    /// Filters, and the old `-webkit-gradient()` with its stops.
    EFFECT_FUNCTIONS = "blur" "brightness" "contrast" "drop-shadow" "grayscale" "hue-rotate" "invert"
        "opacity" "saturate" "sepia" "-webkit-gradient" "from" "to" "color-stop";
    /// What may stand between the brackets of a gradient, a blend or a calculation.
    ARGUMENTS = "to" "at" "from" "in" "top" "right" "bottom" "left" "center" "circle" "ellipse"
        "closest-side" "closest-corner" "farthest-side" "farthest-corner" "linear" "radial" "cover" "contain"
        "srgb" "srgb-linear" "display-p3" "display-p3-linear" "a98-rgb" "prophoto-rgb" "rec2020" "lab" "oklab"
        "xyz" "xyz-d50" "xyz-d65" "hsl" "hwb" "lch" "oklch" "shorter" "longer" "increasing" "decreasing" "hue"
        "pi" "e" "infinity" "-infinity" "up" "down" "nearest" "to-zero";
    UNITS = "px" "rem" "em" "ex" "ch" "cap" "ic" "lh" "rlh" "rex" "rch" "rcap" "ric" "cm" "mm" "q" "in" "pt" "pc"
        "vw" "vh" "vi" "vb" "vmin" "vmax" "svw" "svh" "svi" "svb" "svmin" "svmax" "lvw" "lvh" "lvi" "lvb"
        "lvmin" "lvmax" "dvw" "dvh" "dvi" "dvb" "dvmin" "dvmax" "cqw" "cqh" "cqi" "cqb" "cqmin" "cqmax"
        "deg" "grad" "rad" "turn" "x" "dppx" "dpi" "dpcm";

    PAINT = "none" "context-fill" "context-stroke";
    LINE = "solid" "none" "dashed" "dotted" "double" "hidden" "groove" "ridge" "inset" "outset" "auto"
        "thin" "medium" "thick" "invert";
    BORDER_IMAGE = "none" "fill" "auto" "stretch" "repeat" "round" "space";
    BACKGROUND = "none" "center" "top" "right" "bottom" "left" "cover" "contain" "auto" "repeat" "no-repeat"
        "repeat-x" "repeat-y" "round" "space" "scroll" "fixed" "local" "border-box" "padding-box"
        "content-box" "border-area";
    SHADOW = "none" "inset";
    DECORATION = "none" "underline" "overline" "line-through" "blink" "solid" "double" "dotted" "dashed" "wavy"
        "auto" "from-font" "spelling-error" "grammar-error";
    /// Of `caret` and `text-emphasis`.
    MARKS = "none" "auto" "manual" "bar" "block" "underscore" "filled" "open" "dot" "circle" "double-circle"
        "triangle" "sesame";
    /// Keywords of the props that are not held to a scale, which win over a token of the same name.
    SIZES = "fill" "hug" "auto" "none" "normal" "thin" "medium" "thick" "bold" "bolder" "lighter" "stretch"
        "content" "fit-content" "min-content" "max-content";
    FONT_SIZES = "xx-small" "x-small" "small" "medium" "large" "x-large" "xx-large" "xxx-large" "smaller"
        "larger";
    GENERIC_FONTS = "serif" "sans-serif" "monospace" "cursive" "fantasy" "system-ui" "math" "emoji";
}
