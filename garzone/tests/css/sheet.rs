use garzone::css::sheet::{Item, walk};

fn items(css: &str) -> Vec<String> {
    let mut items = Vec::new();
    walk(css, |item| {
        items.push(match item {
            Item::AtRule(rule) => rule.to_owned(),
            Item::Comment(comment) => format!("{}-{} /*{}*/", comment.line, comment.end_line, comment.text),
            Item::Declaration(found) => {
                assert_eq!(&css[found.span.clone()], found.value);
                let (path, flag) = (found.path.join(" > "), if found.important { "!" } else { "" });
                format!("{}:{} {path} | {}={}{flag}", found.line, found.column, found.name, found.value)
            }
        });
    })
    .unwrap();
    items
}

#[test]
fn declarations_come_with_their_rules_and_places() {
    let css = "\u{feff}@import url(a;b);\r\n@media (a:b){a:hover{color:red ! IMPORTANT;b:focus{gap:calc(1px)}}}\r\n\
               /* é\r\n*/ :root { --a\\/b: { x: y } /* c */; --empty:; --color-*: initial }";
    assert_eq!(
        items(css),
        [
            "@import url(a;b)",
            "2:22 @media (a:b) > a:hover | color=red!",
            "2:52 @media (a:b) > a:hover > b:focus | gap=calc(1px)",
            "3-4 /* é\r\n*/",
            "4-4 /* c */",
            "4:12 :root | --a/b={ x: y }",
            "4:38 :root | --empty=",
            "4:48 :root | --color-*=initial",
        ]
    );
}

#[test]
fn malformed_statements_are_passed_over() {
    assert_eq!(items("a{*zoom:1;b c:d;;content:';}';top:0"), ["1:18 a | content=';}'", "1:31 a | top=0"]);
}

#[test]
fn deep_nesting_is_an_error() {
    let error = walk(&"a{".repeat(10_000), |_| {}).unwrap_err();
    assert_eq!(error.message(), "line 1: rules are nested more than 64 levels deep");
}
