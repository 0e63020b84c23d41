//! Numbers as design tools save them.

/// `number` without the noise of a design tool's floats.
pub(super) fn rounded(number: f64) -> f64 {
    let near = (number * 1e3).round() / 1e3;
    // Adding zero turns -0 into 0.
    0.0 + if (number - near).abs() <= number.abs() * 2e-7 { near } else { number }
}
