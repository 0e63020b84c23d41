//! A host that lists its props parses no CSS.

use garzone::{Catalog, Description};
use serde_json::json;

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
    assert!(host.call("readSubtree", json!({"nodeId": "aside"})).contains(" padding=\"4px 8px\""));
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
