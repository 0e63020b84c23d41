//! The project keeps its word: the docs say what the code does, and what was released still opens.

mod cycles;
#[path = "../support/folder.rs"]
mod folder;
#[cfg(feature = "lint")]
mod released;

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}

fn files(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

fn pages() -> Vec<PathBuf> {
    let mut pages = files(&root().join("docs"));
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.push(root().join("README.md"));
    pages
}

#[test]
fn a_module_imports_only_from_the_layers_below() {
    let page = read("docs/architecture.md");
    let table = page.split("## Layers").nth(1).unwrap().split("\n## ").next().unwrap();
    let layers: Vec<Vec<&str>> = (table.lines().filter(|line| line.starts_with("| `")))
        .map(|line| line.split('|').nth(1).unwrap().split('`').skip(1).step_by(2).collect())
        .collect();
    let layer = |module: &str| layers.iter().position(|layer| layer.contains(&module));
    let mut breaches = Vec::new();
    let source = root().join("garzone/src");
    for file in
        files(&source).iter().filter(|file| file.extension().is_some_and(|extension| extension == "rs"))
    {
        let top = file.strip_prefix(&source).unwrap().iter().next().unwrap();
        let module = top.to_str().unwrap().trim_end_matches(".rs");
        if matches!(module, "lib" | "main") {
            continue;
        }
        let own = layer(module).unwrap_or_else(|| panic!("{module} is in no layer"));
        for line in read(file).lines().filter(|line| !line.trim_start().starts_with("//")) {
            for path in line.split("crate::").skip(1) {
                let name = path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
                // The crate's root names things of every layer, so only the top two may go through it.
                let is_below = layer(name).map_or(own < 2, |used| used > own);
                if name != module && !is_below {
                    breaches.push(format!("{}: {line}", file.display()));
                }
            }
        }
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn the_readme_quotes_examples_that_the_tests_run() {
    let readme = read("README.md");
    for example in ["garzone/examples/edit.rs", "examples/c/guard.c", "examples/cpp/edit.cpp"] {
        assert!(readme.contains(read(example).split_once('\n').unwrap().1.trim()), "{example}");
    }
}

#[test]
fn every_page_with_rust_is_a_doctest() {
    let library = read("garzone/src/lib.rs");
    for page in pages().iter().filter(|page| read(page).contains("```rust")) {
        assert!(library.contains(page.file_name().unwrap().to_str().unwrap()), "{}", page.display());
    }
}

#[test]
fn links_lead_somewhere() {
    for page in pages() {
        let prose: String = read(&page).split("```").step_by(2).collect();
        for link in prose.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
            assert!(
                link.starts_with("http") || page.with_file_name(link).exists(),
                "{}: {link}",
                page.display()
            );
        }
    }
}

#[test]
fn the_vocabulary_is_documented() {
    let page = read("docs/tools.md");
    let tools = garzone::tool_specs().iter().map(|tool| tool.name.as_str());
    for name in garzone::tree::vocabulary::PROPS.iter().copied().chain(tools) {
        assert!(page.contains(&format!("`{name}`")), "{name}");
    }
    let page = read("docs/responses.md");
    assert!(garzone::ErrorKind::ALL.iter().all(|kind| page.contains(&format!("`{kind}`"))));
}
