use base64::Engine as _;
use garzone::Document;
use garzone::render::{StandInKind, View};
use image::RgbaImage;
use serde_json::{Value, json};

use crate::{board, draw, pixels, square};

const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn with_square(fields: Value) -> RgbaImage {
    pixels(&draw(&board(json!([square(fields)])), "board"))
}

/// The same board and square in Garzone's format.
fn with_css(props: Value) -> RgbaImage {
    let mut all = json!({"width": "20px", "height": "20px"});
    all.as_object_mut().unwrap().extend(props.as_object().unwrap().clone());
    let props = json!({"width": "40px", "height": "40px", "padding": "10px", "backgroundColor": "#fff"});
    let root = json!({"id": "board", "type": "frame", "props": props, "children": [{"id": "square", "type": "frame", "props": all}]});
    pixels(&draw(&Document::parse(&root.to_string()).unwrap(), "board"))
}

/// The pixels at these places along the middle row.
fn row<const N: usize>(picture: &RgbaImage, places: [u32; N]) -> [[u8; 4]; N] {
    places.map(|x| picture[(x, 20)].0)
}

#[track_caller]
fn assert_near(pixel: [u8; 4], expected: [u8; 4], most: u8) {
    assert!(pixel.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= most), "{pixel:?} for {expected:?}");
}

fn grey(level: u8) -> [u8; 4] {
    [level, level, level, 255]
}

fn ink(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| pixel.0[1] < 128).count()
}

#[test]
fn a_picture_is_exactly_the_box_alone_or_in_its_place() {
    let document = board(json!([square(json!({"cornerRadius": 8, "fill": "#ff000080"}))]));
    let alone = pixels(&document.render("square", &View { scale: 2.0, ..View::default() }).unwrap());
    assert_eq!(
        (alone.dimensions(), alone[(0, 0)].0, alone[(20, 20)].0),
        ((40, 40), [0; 4], [255, 0, 0, 128])
    );
    let view = View { scale: 2.0, max_side: Some(10), in_place: true };
    let placed = pixels(&document.render("square", &view).unwrap());
    assert_eq!(
        (placed.dimensions(), placed[(0, 0)].0, placed[(5, 5)].0),
        ((10, 10), WHITE, [255, 127, 127, 255])
    );
}

#[test]
fn fills_lie_in_order_and_blend() {
    assert_eq!(
        row(&with_square(json!({"fill": ["#ff0000", "#0000ff"]})), [9, 10, 29, 30]),
        [WHITE, BLUE, BLUE, WHITE]
    );
    for (mode, mixed) in
        [("multiply", [0, 255, 0, 255]), ("screen", WHITE), ("difference", [255, 0, 255, 255])]
    {
        let fill = json!(["#ffff00", {"type": "color", "color": "#00ffff", "blendMode": mode}]);
        assert_eq!(row(&with_square(json!({"fill": fill})), [20]), [mixed], "{mode}");
    }
}

#[test]
fn gradients_run_across_the_box() {
    let linear = with_css(json!({"backgroundImage": "linear-gradient(90deg, #000, #fff)"}));
    assert_near(linear[(10, 20)].0, grey(6), 1);
    assert_near(linear[(20, 20)].0, grey(134), 1);
    let radial = with_css(json!({"backgroundImage": "radial-gradient(closest-side, red 50%, blue 50%)"}));
    assert_eq!(row(&radial, [12, 17, 22, 27]), [BLUE, RED, RED, BLUE]);
    let turning = with_css(json!({"backgroundImage": "conic-gradient(red 50%, blue 50%)"}));
    assert_eq!(row(&turning, [12, 27]), [BLUE, RED]);
    let repeating = with_css(
        json!({"backgroundImage": "repeating-linear-gradient(90deg, red 0px, red 5px, blue 5px, blue 10px)"}),
    );
    assert_eq!(row(&repeating, [12, 17, 22, 27]), [RED, BLUE, RED, BLUE]);
}

#[test]
fn strokes_lie_inside_on_or_outside_the_outline() {
    let expected = [
        ("inside", [WHITE, WHITE, RED, RED, BLACK]),
        ("center", [WHITE, RED, RED, BLACK, BLACK]),
        ("outside", [RED, RED, BLACK, BLACK, BLACK]),
    ];
    for (align, expected) in expected {
        for kind in ["rectangle", "ellipse"] {
            let stroke = json!({"fill": "#ff0000", "thickness": 4, "align": align});
            let document = board(json!([square(json!({"type": kind, "stroke": stroke}))]));
            let picture = pixels(&document.render("board", &View { scale: 2.0, ..View::default() }).unwrap());
            assert_eq!([14, 18, 22, 26, 30].map(|x| picture[(x, 40)].0), expected, "{kind} {align}");
        }
    }
    let one_side =
        with_square(json!({"stroke": {"fill": "#ff0000", "thickness": {"right": 2}, "align": "inside"}}));
    assert_eq!(row(&one_side, [10, 27, 28, 29, 30]), [BLACK, BLACK, RED, RED, WHITE]);
    let dashed = with_square(
        json!({"stroke": {"fill": "#ff0000", "thickness": 2, "align": "center", "dashPattern": [5, 5]}}),
    );
    let top = [12, 17, 22, 27].map(|x| dashed[(x, 9)].0);
    assert!(top == [RED, WHITE, RED, WHITE] || top == [WHITE, RED, WHITE, RED], "{top:?}");
}

#[test]
fn a_side_without_a_stroke_has_no_hairline_between_pixels() {
    let stroke = json!({"fill": "#ff0000", "thickness": {"bottom": 2}, "align": "inside"});
    for radius in [0, 4] {
        let document = board(json!([square(json!({"stroke": stroke, "cornerRadius": radius}))]));
        let picture = pixels(&document.render("board", &View { scale: 0.75, ..View::default() }).unwrap());
        assert!((0..30).all(|x| picture[(x, 12)].0[0] == picture[(x, 12)].0[1]), "{radius}");
    }
}

#[test]
fn children_lie_over_a_stroke_unless_they_are_clipped() {
    let child = json!({"id": "child", "type": "rectangle", "width": 10, "height": 20, "fill": "#0000ff"});
    let stroke = json!({"fill": "#ff0000", "thickness": 2, "align": "inside"});
    for (clip, left) in [(false, BLUE), (true, RED)] {
        let picture = with_square(json!({"stroke": stroke, "clip": clip, "children": [child]}));
        assert_eq!(row(&picture, [10, 29]), [left, RED]);
    }
}

#[test]
fn a_css_border_is_moved_to_whole_pixels() {
    let picture = with_css(
        json!({"marginLeft": "0.4px", "borderWidth": "1px", "borderStyle": "solid", "borderColor": "red"}),
    );
    assert_eq!(row(&picture, [9, 10, 11, 28, 29, 30]), [WHITE, RED, WHITE, WHITE, RED, WHITE]);
}

#[test]
fn shadows_fall_outside_or_inside() {
    assert_eq!(
        row(&with_css(json!({"boxShadow": "4px 0 0 2px red"})), [9, 20, 30, 35, 36]),
        [WHITE, WHITE, RED, RED, WHITE]
    );
    assert_eq!(
        row(&with_css(json!({"boxShadow": "inset 4px 0 0 red"})), [9, 10, 13, 14]),
        [WHITE, RED, RED, WHITE]
    );
    // 2.5px from the edge, a deviation of 2 leaves 10.6%. Unequal corners take the general way.
    for radius in ["0px", "1px"] {
        let soft = with_css(json!({"boxShadow": "0 0 4px #000", "borderTopLeftRadius": radius}));
        assert_near(soft[(32, 20)].0, grey(228), 6);
        assert_eq!(row(&soft, [20, 39]), [WHITE; 2]);
        let inner = with_css(json!({"boxShadow": "inset 0 0 4px #000", "borderTopLeftRadius": radius}));
        assert_near(inner[(27, 20)].0, grey(228), 6);
    }
}

#[test]
fn in_pencil_a_node_with_no_fill_casts_the_shadow_of_its_content() {
    let child = json!({"id": "child", "type": "rectangle", "width": 4, "height": 20, "fill": "#000000"});
    let effect =
        json!({"type": "shadow", "shadowType": "outer", "color": "#ff0000", "offset": {"x": 8, "y": 0}});
    let picture = with_square(json!({"fill": [], "effect": effect, "children": [child]}));
    assert_eq!(row(&picture, [12, 16, 18, 21, 22, 32]), [BLACK, WHITE, RED, RED, WHITE, WHITE]);
}

#[test]
fn a_blur_softens_the_node_and_a_background_blur_what_is_behind_it() {
    let blurred = with_square(json!({"effect": {"type": "blur", "radius": 4}}));
    assert_near(blurred[(32, 20)].0, grey(228), 6);
    assert_near(blurred[(27, 20)].0, grey(27), 6);

    let effect = json!({"type": "background_blur", "radius": 4});
    let glass = json!({"id": "glass", "type": "rectangle", "x": 20, "y": 0, "width": 20, "height": 40, "effect": effect});
    let group = json!({"id": "group", "type": "frame", "layout": "none", "width": 40, "height": 40, "opacity": 0.999, "fill": "#ffffff", "children": [square(json!({})), glass]});
    for children in [group["children"].clone(), json!([group])] {
        let picture = pixels(&draw(&board(children), "board"));
        assert_near(picture[(32, 20)].0, grey(228), 6);
        assert_near(picture[(9, 20)].0, WHITE, 0);
        assert_near(picture[(10, 20)].0, BLACK, 1);
        assert_near(picture[(39, 0)].0, WHITE, 0);
    }
}

#[test]
fn opacity_is_for_a_node_and_its_children_together() {
    let child = json!({"id": "child", "type": "rectangle", "width": 10, "height": 20, "fill": "#000000"});
    let [both, one] = row(&with_square(json!({"opacity": 0.5, "children": [child]})), [15, 25]);
    assert_eq!(both, one);
    assert_near(both, grey(127), 1);
}

#[test]
fn a_clip_cuts_children_and_a_disabled_node_is_not_drawn() {
    let child = json!({"id": "child", "type": "rectangle", "width": 30, "height": 30, "fill": "#ff0000"});
    assert_eq!(row(&with_square(json!({"children": [child]})), [35]), [RED]);
    let clipped = with_square(json!({"clip": true, "cornerRadius": 8, "children": [child]}));
    assert_eq!([clipped[(29, 20)].0, clipped[(30, 20)].0, clipped[(10, 10)].0], [RED, WHITE, WHITE]);
    assert_eq!(ink(&with_square(json!({"enabled": false, "children": [child]}))), 0);
}

#[test]
fn a_turned_node_is_drawn_in_its_upright_box() {
    let document = board(json!([square(json!({"height": 4, "y": 30, "rotation": 90}))]));
    assert_eq!(row(&pixels(&draw(&document, "board")), [9, 10, 13, 14]), [WHITE, BLACK, BLACK, WHITE]);
    let alone = pixels(&draw(&document, "square"));
    assert_eq!((alone.dimensions(), ink(&alone)), ((4, 20), 80));
}

#[test]
fn a_path_is_filled_by_its_rule() {
    for (rule, middle) in [("nonzero", BLACK), ("evenodd", WHITE)] {
        let picture =
            with_square(json!({"type": "path", "geometry": "M0 0H4V4H0Z M1 1H3V3H1Z", "fillRule": rule}));
        assert_eq!(row(&picture, [9, 12, 20]), [WHITE, BLACK, middle]);
    }
}

#[test]
fn an_image_covers_fits_or_is_stretched() {
    let halves = RgbaImage::from_fn(40, 10, |x, _| if x < 10 { RED } else { BLUE }.into());
    let mut file = std::io::Cursor::new(Vec::new());
    halves.write_to(&mut file, image::ImageFormat::Png).unwrap();
    let url =
        format!("data:image/png;base64,{}", base64::engine::general_purpose::STANDARD.encode(file.get_ref()));
    for (mode, expected) in [("fill", [BLUE, BLUE]), ("fit", [RED, WHITE]), ("stretch", [RED, RED])] {
        let picture = with_square(json!({"fill": {"type": "image", "url": url, "mode": mode}}));
        assert_eq!([picture[(12, 20)].0, picture[(12, 12)].0], expected, "{mode}");
    }
}

#[test]
fn text_is_drawn_on_its_baseline_in_its_colour() {
    let text = json!({"id": "text", "type": "text", "content": "I", "fontSize": 32, "fontWeight": "700", "fill": "#ff0000"});
    let picture = pixels(&draw(&board(json!([text])), "board"));
    assert_eq!([6, 9, 30, 31].map(|y| picture[(4, y)].0), [WHITE, RED, RED, WHITE]);

    let [upright, italic] = ["normal", "italic"].map(|style| {
        let text = json!({"id": "text", "type": "text", "content": "I", "fontSize": 32, "fontStyle": style, "fill": "#000000"});
        let picture = pixels(&draw(&board(json!([text])), "board"));
        [10, 29].map(|y| (0..40).find(|&x| picture[(x, y)].0[0] < 128).unwrap())
    });
    assert!(upright[0] == upright[1] && italic[0] > italic[1] + 1, "{upright:?} {italic:?}");
}

#[test]
fn pencil_draws_a_weight_between_the_hundreds_as_regular() {
    let [regular, between, bold] = ["400", "650", "700"].map(|weight| {
        ink(&with_square(json!({"type": "text", "content": "Hi", "fontSize": 20, "fontWeight": weight})))
    });
    assert!(regular == between && regular < bold);
}

#[test]
fn text_from_kept_glyphs_looks_like_text_from_outlines() {
    let stops = json!([{"color": "#204080", "position": 0}, {"color": "#204080", "position": 1}]);
    // A gradient needs outlines.
    let [kept, filled] = [json!("#204080"), json!({"type": "gradient", "colors": stops})].map(|fill| {
        let text = json!({"type": "text", "content": "Åg jf", "x": -2.3, "y": 3.6, "fontStyle": "italic", "fill": fill});
        let document = board(json!([square(text)]));
        let first = draw(&document, "board");
        assert_eq!(first, draw(&document.clone(), "board"));
        pixels(&first)
    });
    assert!(ink(&kept) > 30);
    kept.pixels().zip(filled.pixels()).for_each(|(kept, filled)| assert_near(kept.0, filled.0, 64));
}

#[test]
fn an_icon_is_drawn_in_its_box() {
    let icon = json!({"id": "icon", "type": "icon_font", "iconFontFamily": "lucide", "iconFontName": "minus", "x": 8, "y": 8, "width": 24, "height": 24, "fill": "#ff0000"});
    let picture = draw(&board(json!([icon])), "board");
    assert_eq!(picture.stand_ins, []);
    assert_eq!([18, 19, 20, 21].map(|y| pixels(&picture)[(20, y)].0[1] < 32), [false, true, true, false]);
}

#[test]
fn what_is_missing_has_a_stand_in_and_is_reported_once() {
    let missing = [
        (
            StandInKind::Font,
            "No Such Face",
            json!({"type": "text", "content": "Hi", "fontFamily": "No Such Face"}),
        ),
        (
            StandInKind::Icon,
            "house",
            json!({"type": "icon_font", "iconFontFamily": "lucide", "iconFontName": "hous"}),
        ),
        (StandInKind::Image, "gone.png", json!({"fill": {"type": "image", "url": "gone.png"}})),
    ];
    for (kind, words, mut fields) in missing {
        let first = square(fields.clone());
        fields["id"] = "twin".into();
        let picture = draw(&board(json!([first, square(fields)])), "board");
        let [stand_in] = &picture.stand_ins[..] else { panic!("{:?}", picture.stand_ins) };
        assert_eq!((stand_in.kind, stand_in.node_id.as_str()), (kind, "square"));
        assert!(stand_in.message.contains(words), "{stand_in}");
        assert!(pixels(&picture).pixels().filter(|pixel| pixel.0 != WHITE).count() > 30);
    }
}

#[test]
fn a_picture_follows_the_theme() {
    let values = json!([{"value": "#ff0000", "theme": {"Mode": "Light"}}, {"value": "#0000ff", "theme": {"Mode": "Dark"}}]);
    let file = json!({"version": "2.10", "themes": {"Mode": ["Light", "Dark"]}, "variables": {"ground": {"type": "color", "value": values}}, "children": [square(json!({"fill": "$ground"}))]});
    let mut document = Document::parse(&file.to_string()).unwrap();
    assert_eq!(pixels(&draw(&document, document.root()))[(5, 5)].0, RED);
    document
        .set_options(garzone::tokens::Options { theme: Some("Dark".into()), ..Default::default() })
        .unwrap();
    assert_eq!(pixels(&draw(&document, "square"))[(5, 5)].0, BLUE);
}

#[test]
fn lucide_has_its_brands_and_its_former_names() {
    for name in ["github", "home", "house"] {
        let icon = json!({"type": "icon_font", "id": "icon", "iconFontName": name, "iconFontFamily": "lucide",
                          "width": 24, "height": 24, "fill": "#000000"});
        assert_eq!(draw(&board(json!([icon])), "icon").stand_ins, [], "{name}");
    }
}
