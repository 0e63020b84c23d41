//! What counts as a problem, and what does not.

use garzone::layout::problems::Backdrop;

use super::*;

fn all_of(document: &Document) -> Vec<Problem> {
    document.problems().unwrap().problems
}

fn problems(more: Value, children: Value) -> Vec<Problem> {
    all_of(&pen(json!([board("board", more, children)])))
}

fn found(more: Value, children: Value) -> Vec<String> {
    brief(&problems(more, children))
}

fn free() -> Value {
    json!({"layout": "none"})
}

#[test]
fn a_flowing_node_sticks_out_by_so_many_px() {
    let inner = json!([shape("inner", json!({"width": 230, "height": 10}))]);
    let problems = problems(json!({"name": "Home"}), json!([frame("wide", json!({}), inner)]));
    // What it holds leaves the board too, for the same cause.
    assert_eq!(
        json!(problems),
        json!([{
            "kind": "overflow",
            "nodeId": "wide",
            "board": "board",
            "message": "It sticks out of \"board\" (\"Home\") by 30px at the right. \
                        Set its width to fill, or widen that node.",
        }])
    );
}

#[test]
fn a_freely_placed_shape_may_stick_out_but_its_text_may_not() {
    let place = json!({"x": 180, "width": 60, "height": 20, "fill": "$surface-light"});
    assert_eq!(found(free(), json!([shape("blob", place.clone())])), NONE);
    let tag = frame("tag", place, json!([text("label", "Sale", json!({}))]));
    assert_eq!(found(free(), json!([tag])), ["overflow label"]);
}

#[test]
fn text_must_fit_its_box_but_the_room_between_lines_need_not() {
    let sized = |height: u32| json!({"textGrowth": "fixed-width-height", "width": 150, "height": height});
    assert_eq!(found(json!({}), json!([text("a", "Short", sized(14))])), NONE);
    let problems = problems(json!({}), json!([text("a", LONG, sized(17))]));
    assert!(problems[0].message.starts_with("Its text sticks out of its box by 3"), "{problems:?}");
}

#[test]
fn under_a_clip_only_text_counts() {
    let clip = json!({"clip": true});
    let tall = shape("tall", json!({"width": 300, "height": 120}));
    assert_eq!(found(clip.clone(), json!([tall])), NONE);
    let hidden = problems(clip.clone(), json!([tall, text("a", "Below", json!({}))]));
    assert!(matches!(&hidden[..], [a] if a.message.starts_with("Its text is hidden")), "{hidden:?}");
    let cut = problems(clip.clone(), json!([text("a", LONG, json!({}))]));
    assert!(matches!(&cut[..], [a] if a.message.starts_with("Its text is cut")), "{cut:?}");
    // What sticks out of a card can be seen, though the board clips.
    let card = frame("card", json!({"width": 50}), json!([shape("bar", json!({"width": 90, "height": 8}))]));
    assert_eq!(found(clip, json!([card])), ["overflow bar"]);
}

#[test]
fn a_turned_parent_holds_what_is_turned_with_it() {
    let turned = json!({"x": 50, "y": 50, "width": 60, "height": 20, "rotation": 30});
    let holding = |width: u32| {
        json!([frame("f", turned.clone(), json!([shape("s", json!({"width": width, "height": 20}))]))])
    };
    assert_eq!(found(free(), holding(60)), NONE);
    assert_eq!(found(free(), holding(70)), ["overflow s"]);
}

#[test]
fn a_missing_font_counts_only_past_a_wide_margin() {
    let words = "Just a little too wide for the board";
    assert_eq!(found(json!({}), json!([text("a", words, json!({}))])), ["overflow a"]);
    let missing = json!({"fontFamily": "No Such Font"});
    let report = pen(json!([board("board", json!({}), json!([text("a", words, missing.clone())]))]))
        .problems()
        .unwrap();
    assert_eq!(brief(&report.problems), NONE);
    assert!(report.unchecked[0].starts_with("The font \"No Such Font\" is missing"));
    assert!(problems(json!({}), json!([text("a", LONG, missing)]))[0].message.ends_with("is a guess."));
}

#[test]
fn overlap_goes_by_lines_and_not_by_boxes() {
    let title = |words| text("title", words, json!({"textGrowth": "fixed-width", "width": 200}));
    let price = text("price", "$9", json!({"x": 170}));
    assert_eq!(found(free(), json!([title("Tea"), price])), NONE);
    let problems = problems(free(), json!([title("Tea from the hills of Ceylon"), price]));
    assert_eq!(brief(&problems), ["overlap title"]);
    assert!(problems[0].message.starts_with("Its text runs into \"price\""));
    // The boxes of the two lines share 3px, and their letters nothing.
    assert_eq!(found(free(), json!([title("Tea"), text("next", "Tea", json!({"y": 14}))])), NONE);
}

#[test]
fn text_lies_under_what_hides_it() {
    let label = text("label", "Total", json!({}));
    let cover = |more| shape("cover", merged(json!({"width": 60, "height": 20, "fill": "#ffffff"}), more));
    assert_eq!(found(free(), json!([label, cover(json!({}))])), ["overlap label"]);
    assert_eq!(found(free(), json!([cover(json!({})), label])), NONE);
    assert_eq!(found(free(), json!([label, cover(json!({"opacity": 0.2}))])), NONE);
    assert_eq!(found(free(), json!([label, cover(json!({"enabled": false}))])), NONE);
    assert_eq!(found(free(), json!([label, cover(json!({"y": 8, "height": 1}))])), ["overlap label"]);
    // Only the empty corner of the circle's box is over the text.
    let circle = json!({"type": "ellipse", "x": 22, "y": 6, "width": 90, "height": 90});
    assert_eq!(found(free(), json!([label, cover(circle)])), NONE);
}

#[test]
fn a_card_over_text_is_one_problem_and_a_dialog_none() {
    let label = text("label", "Total", json!({}));
    let card =
        frame("card", json!({"width": 90, "fill": "#ffffff"}), json!([text("own", "Sure?", json!({}))]));
    let problems = problems(free(), json!([label, card]));
    assert!(matches!(&problems[..], [one] if one.message.contains("under \"card\"")), "{problems:?}");
    let scrim = shape("scrim", json!({"width": 200, "height": 100, "opacity": 0.5}));
    assert_eq!(found(free(), json!([label, scrim, card])), NONE);
}

#[test]
fn a_board_lies_on_a_board() {
    let at = |id, x: u32| board(id, json!({"x": x}), json!([]));
    assert_eq!(brief(&all_of(&pen(json!([at("a", 0), at("b", 200), at("c", 350)])))), ["overlap c"]);
    let backdrop = shape("section", json!({"width": 900, "height": 300}));
    assert_eq!(brief(&all_of(&pen(json!([backdrop, at("a", 0)])))), NONE);
}

#[test]
fn a_pile_of_texts_gives_a_bounded_report() {
    let pile: Vec<_> = (0..1500).map(|n| text(&format!("t{n}"), "Same", json!({}))).collect();
    let count = problems(free(), json!(pile)).len();
    assert!((100..=8 * 1500).contains(&count), "{count}");
}

#[test]
fn content_needs_a_size_and_text_a_colour() {
    let filling = text("a", "Hi", json!({"textGrowth": "fixed-width", "width": "fill_container"}));
    let problems =
        problems(json!({}), json!([frame("hug", json!({"layout": "vertical"}), json!([filling]))]));
    assert_eq!(brief(&problems), ["collapsed hug"]);
    assert!(problems[0].message.contains("hugs children that fill it"));
    assert_eq!(found(json!({}), json!([text("a", "Hi", json!({"fill": []}))])), ["collapsed a"]);
    assert_eq!(found(json!({}), json!([text("a", "Hi", json!({"fill": "#11111100"}))])), ["collapsed a"]);
    let line = json!({"type": "line", "id": "rule", "width": 90, "height": 0, "stroke": "#000000", "strokeWidth": 1});
    let spacer = frame("spacer", json!({"width": "fill_container"}), json!([]));
    assert_eq!(found(json!({}), json!([line, spacer, text("blank", " ", json!({"fill": []}))])), NONE);
}

/// The ratio and the colours that are reported for `children` on a free white board.
fn contrast(children: Value) -> Option<String> {
    let problems = problems(free(), children);
    assert!(problems.len() <= 1, "{problems:?}");
    let told = problems.first()?.message.strip_prefix("Its text has a contrast of ").unwrap();
    Some(told.split(" of ").next().unwrap().into())
}

#[test]
fn contrast_is_that_of_wcag() {
    let grey = |fill: &str, size: u32, weight: &str| {
        contrast(json!([text("a", "Hi", json!({"fill": fill, "fontSize": size, "fontWeight": weight}))]))
    };
    assert_eq!(grey("#767676", 14, "400"), None);
    assert_eq!(grey("#777777", 14, "400").unwrap(), "4.4:1, #777777 on #ffffff");
    assert_eq!(grey("#777777", 24, "400"), None);
    assert_eq!(grey("#777777", 19, "700"), None);
    assert!(grey("#777777", 19, "600").is_some() && grey("#999999", 24, "400").is_some());
}

#[test]
fn contrast_blends_what_is_translucent() {
    let under = |fill: Value| shape("under", json!({"width": 90, "height": 30, "fill": fill}));
    let white = text("a", "Hi", json!({"fill": "#ffffff"}));
    assert_eq!(contrast(json!([under(json!("#000000")), white])), None);
    assert_eq!(contrast(json!([under(json!("#00000033")), white])).unwrap(), "1.6:1, #ffffff on #cccccc");
    // The text and its ground fade together: the text is not blended with the faded ground.
    let faded = frame("f", json!({"fill": "#000000", "opacity": 0.2}), json!([white]));
    assert_eq!(contrast(json!([faded])).unwrap(), "1.6:1, #ffffff on #cccccc");
    let stops = json!([{"color": "#000000", "position": 0}, {"color": "#cccccc", "position": 1}]);
    let gradient = under(json!({"type": "gradient", "gradientType": "linear", "colors": stops}));
    assert_eq!(contrast(json!([gradient, white])).unwrap(), "1.6:1, #ffffff on #cccccc");
    let image = under(json!({"type": "image", "url": "photo.png"}));
    assert_eq!(contrast(json!([image, white])), None);
    assert!(
        contrast(json!([image, merged(under(json!("#ffffff")), json!({"id": "card"})), white])).is_some()
    );
}

#[test]
fn contrast_holds_under_the_nodes_own_theme() {
    let themed = |mode| json!({"fill": "$surface-themed", "theme": {"Mode": mode}});
    assert_eq!(found(themed("Light"), json!([text("a", "Hi", json!({}))])), NONE);
    assert_eq!(found(themed("Dark"), json!([text("a", "Hi", json!({}))])), ["contrast a"]);
}

#[test]
fn a_component_without_a_fill_is_judged_in_its_instances() {
    let ghost = frame(
        "ghost",
        json!({"reusable": true, "x": 500}),
        json!([text("a", "Hi", json!({"fill": "#ffffff"}))]),
    );
    let on =
        |fill| board("board", json!({"fill": fill}), json!([{"type": "ref", "id": "one", "ref": "ghost"}]));
    assert_eq!(brief(&all_of(&pen(json!([ghost, on("#000000")])))), NONE);
    assert_eq!(brief(&all_of(&pen(json!([ghost, on("#ffffff")])))), ["contrast one/a"]);
}

#[test]
fn the_backdrop_of_a_node_can_be_asked_for() {
    let children = json!([shape("dark", json!({"width": 50, "height": 50})), text("a", "Hi", json!({}))]);
    let layout = pen(json!([board("board", free(), children)])).layout("a").unwrap();
    let node = layout.scene.find("a").unwrap();
    let backdrop = Backdrop::of(&layout, node).unwrap();
    assert_eq!((backdrop.colors(), backdrop.contrast([1.0; 4]).round()), (vec![[0.0, 0.0, 0.0, 1.0]], 21.0));
    assert_eq!(Backdrop::at(&layout, node, (90.0, 10.0).into()).unwrap().colors(), [[1.0; 4]]);
}

#[test]
fn a_veil_excuses_only_what_it_parts() {
    let veil = |opacity: f32| shape("veil", json!({"width": 200, "height": 100, "opacity": opacity}));
    let (a, b) = (text("a", "Total", json!({})), text("b", "Price", json!({})));
    assert_eq!(found(free(), json!([a, b, veil(0.3)])), ["overlap a"]);
    assert_eq!(found(free(), json!([a, veil(0.94)])), ["overlap a"]);
}

#[test]
fn a_soft_edge_hides_text_and_a_glow_does_not() {
    let blurred = |radius: u32| {
        let cover = json!({"width": 90, "height": 40, "effect": {"type": "blur", "radius": radius}});
        found(free(), json!([text("a", "Total", json!({})), shape("cover", cover)]))
    };
    assert_eq!(blurred(1), ["overlap a"]);
    assert_eq!(blurred(40), NONE);
}

#[test]
fn an_icon_counts_once_a_clip_hides_all_of_it() {
    let at = |y: u32| {
        let icon = json!({"type": "icon_font", "id": "home", "iconFontName": "house", "iconFontFamily": "lucide",
                          "y": y, "width": 24, "height": 24, "fill": "$text-dark"});
        found(json!({"layout": "none", "clip": true}), json!([icon]))
    };
    assert_eq!(at(90), NONE);
    assert_eq!(at(110), ["overflow home"]);
}

#[test]
fn a_dark_patch_under_a_few_letters_counts() {
    let patch = shape("patch", json!({"width": 20, "height": 20}));
    assert_eq!(
        found(json!({"layout": "none", "width": 600}), json!([patch, text("a", LONG, json!({}))])),
        ["contrast a"]
    );
}

#[test]
fn one_missing_character_puts_only_itself_in_doubt() {
    let line = text("a", "Hi there my good frien\u{50000}", json!({}));
    let report = pen(json!([board("board", json!({"width": 135}), json!([line]))])).problems().unwrap();
    assert_eq!(brief(&report.problems), ["overflow a"]);
    assert!(report.unchecked[0].starts_with("The font for "), "{report:?}");
}

#[test]
fn content_that_leaves_a_card_is_an_overflow_though_its_wrapper_is_free() {
    for (height, expected) in [(30, &[][..]), (60, &["button"])] {
        let button = shape("button", json!({"width": 40, "height": height}));
        let form = frame("form", json!({"x": 10, "y": 10}), json!([button]));
        let card = json!({"layout": "none", "width": 100, "height": 50, "fill": "$surface-dark"});
        let document = pen(json!([board("board", json!({}), json!([frame("card", card, json!([form]))]))]));
        let problems = document.problems().unwrap().problems;
        assert_eq!(problems.iter().map(|problem| problem.node_id.as_str()).collect::<Vec<_>>(), expected);
    }
}
