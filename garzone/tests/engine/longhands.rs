//! A host that lists its props parses no CSS.

use garzone::guard::check_scalar;
use garzone::{CallStatus, Catalog, Description, Session};
use serde_json::{Value, json};

use crate::host::{Host, assert_malformed};

fn host() -> Host {
    let props = "paddingTop paddingRight paddingBottom paddingLeft gap borderWidth borderColor borderRadius \
                 backgroundColor width opacity lineHeight text";
    let props = Some(props.split_whitespace().map(Into::into).collect());
    Host { description: Description { props, ..Description::default() }, ..Host::sample() }
}

#[test]
fn shorthands_are_expanded_into_plain_values() {
    let sides = |[top, right, bottom, left]: [&str; 4]| json!({"paddingTop": top, "paddingRight": right, "paddingBottom": bottom, "paddingLeft": left});
    for (written, stored) in [
        (json!({"padding": 8}), sides(["8px"; 4])),
        (json!({"padding": "space-s 1rem"}), sides(["4px", "16px", "4px", "16px"])),
        (json!({"padding": "0 4px 8px"}), sides(["0px", "4px", "8px", "4px"])),
        (
            json!({"border": "solid 2px border.line"}),
            json!({"borderWidth": "2px", "borderColor": "var(--border-line)"}),
        ),
        (json!({"background": "surface-card"}), json!({"backgroundColor": "var(--surface-card)"})),
        (json!({"borderRadius": "6px 6px", "width": 120}), json!({"borderRadius": "6px", "width": "120px"})),
        (json!({"lineHeight": "1.5rem"}), json!({"lineHeight": "24px"})),
        (json!({"width": "fill", "opacity": "0.5"}), json!({"width": "fill", "opacity": 0.5})),
    ] {
        let mut host = host();
        host.call("setProp", json!({"nodeIds": ["aside"], "props": written}));
        assert_eq!(host.props("aside"), stored);
    }
}

#[test]
fn longhands_are_read_back_and_unset_as_their_shorthand() {
    let mut host = host();
    host.call(
        "setProp",
        json!({"nodeIds": ["aside"], "props": {"padding": "4px 8px", "border": "1px solid border-line"}}),
    );
    assert!(host.call("readSubtree", json!({"nodeId": "aside"})).contains(" padding=\"4 8\""));
    host.call("setProp", json!({"nodeIds": ["aside"], "props": {"padding": null, "border": "none"}}));
    assert_eq!(host.props("aside"), json!({}));
}

#[test]
fn what_the_host_cannot_hold_is_refused_to_the_model() {
    for (props, lesson) in [
        (json!({"margin": 4}), "This editor has no margin"),
        (json!({"rowGap": 4}), "Use gap"),
        (json!({"gap": "4px 8px"}), "one length"),
        (json!({"width": "50%"}), "px, fill or hug"),
        (json!({"border": "1px dashed border-line"}), "no borderStyle"),
        (
            json!({"backgroundColor": "color-mix(in srgb, var(--surface-card), transparent)"}),
            "one colour token",
        ),
        (json!({"background": "linear-gradient(var(--surface-card), transparent)"}), "no backgroundImage"),
    ] {
        assert_malformed(&mut host(), "setProp", json!({"nodeIds": ["aside"], "props": props}), lesson);
    }
}

#[test]
fn a_prop_of_the_hosts_own_is_guarded_by_its_roles() {
    let mut host = Host::sample();
    let options = serde_json::from_value(json!({"props": {"glow": ["surface"]}})).unwrap();
    host.catalog = Catalog::with_options(&host.catalog, options);
    host.call("setProp", json!({"nodeIds": ["aside"], "props": {"glow": "surface-card"}}));
    assert_eq!(host.props("aside"), json!({"glow": "var(--surface-card)"}));
    let response = host.run(vec![crate::host::set(&["aside"], json!({"glow": "#f00"}))]).unwrap();
    assert_eq!(response.clarifications.len(), 1);
}

/// Lists every prop that `border`, `background` and their like can reach.
fn full_host() -> Host {
    let props = "borderTopWidth borderRightWidth borderBottomWidth borderLeftWidth borderColor borderStyle \
                 backgroundColor backgroundImage boxShadow opacity rotate lineHeight fontWeight";
    let props = Some(props.split_whitespace().map(Into::into).collect());
    Host { description: Description { props, ..Description::default() }, ..Host::sample() }
}

/// What a piece of a shorthand means: the ending of the prop that it belongs on, and the value there.
type Meaning = Option<(&'static str, &'static str)>;

const BORDER_PIECES: &[(&str, Meaning)] = &[
    ("1px", Some(("Width", "1px"))),
    ("2PX", Some(("Width", "2px"))),
    ("+3px", Some(("Width", "3px"))),
    (".5rem", Some(("Width", "8px"))),
    ("space-s", Some(("Width", "4px"))),
    ("solid", Some(("Style", "solid"))),
    ("DASHED", Some(("Style", "dashed"))),
    ("Double", Some(("Style", "double"))),
    ("border-line", Some(("Color", "var(--border-line)"))),
    ("var(--border-line, transparent)", Some(("Color", "var(--border-line)"))),
    ("transparent", Some(("Color", "transparent"))),
    ("groove", None),
    ("INSET", None),
    ("invert", None),
    ("thin", None),
    ("1em", None),
    ("-1px", None),
    ("10%", None),
    ("inherit", None),
    ("!important", None),
    ("color-mix(in srgb, var(--border-line), transparent)", None),
];

const GRADIENT: &str = "Linear-Gradient(var(--surface-card), transparent)";
const BACKGROUND_PIECES: &[(&str, Meaning)] = &[
    ("surface.card", Some(("Color", "var(--surface-card)"))),
    ("transparent", Some(("Color", "transparent"))),
    (GRADIENT, Some(("Image", GRADIENT))),
    ("URL(a.png)", Some(("Image", "URL(a.png)"))),
    ("image-set('a.png' 1x)", Some(("Image", "image-set('a.png' 1x)"))),
    ("center", None),
    ("no-repeat", None),
    ("/ cover", None),
    ("10px", None),
    ("blur(2px)", None),
    ("inherit", None),
];

/// The props that a call gives a bare box, or `None` if it is refused. Each must pass the guard where it arrives.
fn arrivals(key: &str, value: &str) -> Option<Value> {
    let mut host = full_host();
    let mut session = Session::open(&mut host).unwrap();
    let result =
        session.call("setProp", &json!({"nodeIds": ["aside"], "props": {key: value}}).to_string()).unwrap();
    (result.status == CallStatus::Ok).then(|| session.commit("test").unwrap())?;
    for (prop, given) in host.get("aside").props.iter() {
        assert_eq!(check_scalar(prop, given, &host.catalog).as_ref(), Ok(given), "{key}: {value}");
    }
    Some(host.props("aside"))
}

#[test]
fn a_shorthand_is_refused_or_arrives_meaning_the_same() {
    let (mut random, mut arrived) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..3000 {
        let key = random.choice(["border", "borderTop", "background"]).unwrap();
        let choices = if key == "background" { BACKGROUND_PIECES } else { BORDER_PIECES };
        let pieces: Vec<_> = (0..random.usize(1..4)).map(|_| random.choice(choices).unwrap()).collect();
        let value = pieces.iter().map(|(text, _)| *text).collect::<Vec<_>>().join(" ");
        let Some(given) = arrivals(key, &value) else { continue };
        let mut wanted = json!({});
        for (_, meaning) in pieces {
            let (ending, meant) = meaning.unwrap_or_else(|| panic!("{key}: {value} gave {given}"));
            let props = match (key, ending) {
                ("border", "Width") => {
                    ["Top", "Right", "Bottom", "Left"].map(|side| format!("border{side}Width")).into()
                }
                ("borderTop", "Color" | "Style") => vec![format!("border{ending}")],
                _ => vec![format!("{key}{ending}")],
            };
            for prop in props {
                assert!(wanted[&prop].is_null(), "{key}: {value} gave {given}");
                wanted[prop] = meant.into();
            }
        }
        assert_eq!(given, wanted, "{key}: {value}");
        arrived += 1;
    }
    assert!(arrived > 400, "{arrived}");
}

#[test]
fn a_shadow_arrives_as_the_guard_stores_it() {
    let pieces = ["0 1px", "2px", "1rem", "space-s", "INSET", "text-quiet", ", 0 0", "none"];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let value =
            (0..random.usize(1..5)).map(|_| random.choice(pieces).unwrap()).collect::<Vec<_>>().join(" ");
        let stored = check_scalar("boxShadow", &value.as_str().into(), &full_host().catalog).ok();
        assert_eq!(arrivals("boxShadow", &value), stored.map(|stored| json!({"boxShadow": stored})));
    }
}

#[test]
fn a_shorthand_resets_what_would_show_through_it() {
    let mut host = full_host();
    let mut set = |props| {
        host.call("setProp", json!({"nodeIds": ["aside"], "props": props}));
        host.props("aside")
    };
    set(json!({"background": "surface-card", "borderStyle": "dashed"}));
    let wanted = json!({"backgroundImage": GRADIENT, "borderColor": "var(--border-line)"});
    assert_eq!(set(json!({"background": GRADIENT, "border": "border-line"})), wanted);
    assert_eq!(set(json!({"borderTop": "1px none border-line"}))["borderStyle"], Value::Null);
    let sides = json!({"borderTop": "1px solid border-line", "borderLeft": "1px solid transparent"});
    assert_malformed(&mut host, "setProp", json!({"nodeIds": ["aside"], "props": sides}), "one borderColor");
}

#[test]
fn a_number_may_be_spelled_as_css_spells_it() {
    for (key, written, given) in [
        ("opacity", "50%", 0.5),
        ("rotate", "45deg", 45.0),
        ("rotate", "-0.25turn", -90.0),
        ("lineHeight", "150%", 1.5),
        ("fontWeight", "black", 900.0),
    ] {
        assert_eq!(arrivals(key, written).unwrap()[key].as_f64(), Some(given), "{key}: {written}");
    }
}

#[test]
fn a_factor_that_is_too_large_counts_px_or_is_malformed() {
    for mut host in [Host::sample(), full_host()] {
        for (props, lesson) in [
            (json!({"lineHeight": 5}), "5 times the font size"),
            (json!({"lineHeight": "5"}), "such as 1.5"),
            (json!({"opacity": 50}), "from 0 to 1"),
        ] {
            assert_malformed(&mut host, "setProp", json!({"nodeIds": ["a"], "props": props}), lesson);
        }
        host.call("setProp", json!({"nodeIds": ["a"], "props": {"lineHeight": 24}}));
        assert_eq!(host.props("a")["lineHeight"], "24px");
    }
}
