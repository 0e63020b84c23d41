//! Shaped text, drawn with the paint that is set.

use kurbo::{Affine, Point, Rect, Vec2};
use vello_cpu::peniko::Fill as FillRule;
use vello_cpu::{Glyph, RenderContext, Resources};

use crate::layout::GlyphRun;

/// Draws those of a run's glyphs that can reach into `seen`.
pub fn draw_run(
    context: &mut RenderContext,
    resources: &mut Resources,
    run: &GlyphRun,
    origin: Vec2,
    seen: Rect,
) {
    let near = seen.inflate(4.0 * f64::from(run.size), 4.0 * f64::from(run.size));
    let glyphs = run.glyphs.iter().filter(|(_, at)| near.contains(*at)).map(|&(id, at)| {
        let Point { x, y } = at + origin;
        Glyph { id, x: x as f32, y: y as f32 }
    });
    let lean = Affine::skew(run.skew.map_or(0.0, |degrees| -f64::from(degrees).to_radians().tan()), 0.0);
    context.set_fill_rule(FillRule::NonZero);
    for is_stroked in [false, true].into_iter().take(1 + usize::from(run.is_emboldened)) {
        if is_stroked {
            context.set_stroke(kurbo::Stroke::new(f64::from(run.size) / 32.0));
        }
        let builder =
            context.glyph_run(resources, &run.font).font_size(run.size).normalized_coords(&run.coords);
        let builder = builder.hint(false).glyph_transform(lean);
        // A glyph that its font cannot give is left out, and the others are drawn.
        let _ = if is_stroked {
            builder.stroke_glyphs(glyphs.clone())
        } else {
            builder.fill_glyphs(glyphs.clone())
        };
    }
    run.decorations.iter().for_each(|line| context.fill_rect(&(*line + origin)));
}
