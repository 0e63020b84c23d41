use fastrand::Rng;
use garzone::guard::{check_scalar, raw_colors_in_prose};
use garzone::{Scalar, check_prop};
use serde_json::json;

use crate::catalogs::incomplete;
use crate::{catalog, with_options};

const KEYS: &str = "color borderColor border background boxShadow fill padding margin borderRadius fontSize \
    fontWeight fontFamily width display";
const ATOMS: &str = "0 8px -8px 13px .5rem 1em 50% -5% 2 -1 auto none solid inherit transparent red #fff 'a' url(a) \
    space-100 {space.50} radius.sm var(--space-200) font-size-md font-weight-bold accent-brand border.focus \
    --surface-raised background size-6 round var(--background) var(--chart-a) env(a) !important /**/ \\61uto";
const FUNCTIONS: &str = "calc( ( min( clamp( var(--space-100, var(--accent-teal, env(a, linear-gradient( light-dark( color-mix( hsl(";

fn pick(words: &'static str, random: &mut Rng) -> &'static str {
    random.choice(words.split_whitespace().collect::<Vec<_>>()).unwrap()
}

fn value(random: &mut Rng, depth: usize) -> String {
    let mut text = String::new();
    for at in 0..random.choice([1, 1, 1, 2, 2, 3]).unwrap() {
        if at > 0 {
            text += random.choice([" ", " ", "", ", ", " + ", " - ", " * ", "/"]).unwrap();
        }
        match depth < 3 && random.u8(..4) == 0 {
            true => text.extend([pick(FUNCTIONS, random), &value(random, depth + 1), ")"]),
            false => text += pick(ATOMS, random),
        }
    }
    text
}

#[test]
fn a_stored_value_is_stable_and_holds_no_raw_colour_and_every_candidate_passes() {
    let catalogs = [
        catalog(),
        incomplete(),
        with_options(&catalog(), json!({"lengths": "var"})),
        with_options(&incomplete(), json!({"strict": true})),
    ];
    let (mut random, mut passed) = (Rng::with_seed(7), 0);
    for _ in 0..20_000 {
        let (key, catalog) = (pick(KEYS, &mut random), random.choice(&catalogs).unwrap());
        let written = Scalar::from(value(&mut random, 0));
        match check_scalar(key, &written, catalog) {
            Ok(stored) => {
                passed += 1;
                assert_eq!(check_scalar(key, &stored, catalog).as_ref(), Ok(&stored), "{key}: {written}");
                let is_clean =
                    !stored.to_string().split(|c: char| !c.is_alphabetic()).any(|word| word == "red")
                        && raw_colors_in_prose(&stored.to_string()).is_empty();
                assert!(is_clean || key == "fontFamily", "{key}: {written}");
            }
            Err(asked) => {
                for id in &asked.candidates {
                    assert!(check_prop(key, &format!("var(--{id})"), catalog).is_ok(), "{key}: {id}");
                }
            }
        }
    }
    assert!(passed > 2000, "{passed}");
}
