use crate::project::{CARD, Project, Ran};

fn with_sheet() -> Project {
    let project = Project::new();
    project.write("tokens.css", ":root { --text-body: #222222 }");
    project.write("src/app.css", "a { color: #222 }\nb { color: #f00 }\n");
    project
}

#[test]
fn findings_exit_1_and_fix_binds_exact_values() {
    let project = with_sheet();
    project
        .run(&["lint", "src", "--tokens", "tokens.css"])
        .exits(1)
        .prints("src/app.css:2:")
        .prints("2 findings");
    project.run(&["lint", "src", "--tokens", "tokens.css", "--fix"]).exits(1).prints("1 fixed");
    assert_eq!(project.read("src/app.css"), "a { color: var(--text-body) }\nb { color: #f00 }\n");

    project.run(&["lint", "card.pen", "--fix"]).exits(0);
    let bound = CARD.replacen("#555555", "$text-muted", 1).replacen(": 8", r#": "$space-8""#, 1);
    assert_eq!(project.read("card.pen"), bound);
}

#[cfg(windows)]
#[test]
fn wildcards_in_paths_are_expanded_since_the_shell_does_not() {
    let project = with_sheet();
    project.write("src/[id]/page.css", "a { color: #f00 }");
    let lint = |path| project.run(&["lint", path, "--tokens", "tokens.css"]);
    lint(r"src\*.CSS").exits(1).prints("src/app.css");
    lint("src/[id]/pag?.css").exits(1).prints("page.css");
    lint("src/*.pen").exits(2).tells("*.pen");
}

#[test]
fn each_format_is_alone_on_stdout() {
    let project = with_sheet();
    let lint = |format| project.run(&["lint", "src", "--tokens", "tokens.css", "--format", format]);
    assert_eq!(lint("json").exits(1).json()["findings"].as_array().unwrap().len(), 2);
    assert_eq!(lint("sarif").exits(1).json()["version"], "2.1.0");
    lint("github").exits(1).prints("file=src/app.css");
    lint("xml").exits(2).tells("sarif");
}

#[test]
fn a_baseline_fails_only_new_findings() {
    let project = with_sheet();
    let args = ["lint", "src", "--tokens", "tokens.css", "--baseline", "known.json"];
    project.run(&[&args[..], &["--update-baseline"]].concat()).exits(0);
    project.run(&args).exits(0).prints("2 in the baseline");
    project.write("src/new.css", "i { color: blue }");
    project.run(&args).exits(1).prints("1 finding ");
}

#[test]
fn no_tokens_or_no_file_is_a_failure() {
    let project = with_sheet();
    project.write("docs/readme.md", "");
    project.run(&["lint", "src/app.css"]).exits(2).tells("token");
    project.run(&["lint", "docs", "--tokens", "tokens.css"]).exits(2).tells("no file was checked");
}

#[test]
fn each_path_is_held_to_its_own_config() {
    let project = Project::new();
    for name in ["one", "two"] {
        project.write(&format!("{name}/garzone.toml"), "tokens = \"tokens.css\"");
        project.write(&format!("{name}/tokens.css"), &format!(":root {{ --text-{name}: #222222 }}"));
        project.write(&format!("{name}/src/app.css"), "a { color: #222 }");
    }
    project.run(&["lint", "one/src/app.css", "two/src", "--fix"]).exits(0).prints("2 fixed");
    assert_eq!(project.read("two/src/app.css"), "a { color: var(--text-two) }");
}

#[test]
fn a_config_inside_a_walked_folder_holds_for_the_files_below_it() {
    let project = Project::new();
    for (folder, name) in [("web", "outer"), ("web/inner", "inner")] {
        project.write(&format!("{folder}/garzone.toml"), "tokens = \"tokens.css\"");
        project.write(&format!("{folder}/tokens.css"), &format!(":root {{ --text-{name}: #222222 }}"));
        project.write(&format!("{folder}/src/app.css"), "a { color: #222 }");
    }
    project.write("web/broken/garzone.toml", "tokenz = 1");
    project.write("web/broken/a.css", "");
    project.write("web/broken/deeper/b.css", "");
    project.run(&["lint", "web", "--fix"]).exits(2).prints("tokenz").prints("2 fixed; 1 failed");
    assert_eq!(project.read("web/src/app.css"), "a { color: var(--text-outer) }");
    assert_eq!(project.read("web/inner/src/app.css"), "a { color: var(--text-inner) }");
}

#[test]
fn a_diff_is_alone_on_stdout_and_unsafe_fixes_makes_what_is_withheld() {
    let project = with_sheet();
    project.write("src/dark.css", ".dark { --text-body: #ddd }");
    let lint =
        |options: &[&str]| project.run(&[&["lint", "src", "--tokens", "tokens.css"], options].concat());
    lint(&["--fix"]).exits(1).prints("1 fix withheld").prints("redefines");
    assert_eq!(lint(&["--diff"]).exits(1).tells("1 fix withheld").stdout, "");
    assert_eq!(
        lint(&["--diff", "--unsafe-fixes"]).stdout,
        "--- a/src/app.css\n+++ b/src/app.css\n@@ -1,2 +1,2 @@\n\
         -a { color: #222 }\n+a { color: var(--text-body) }\n b { color: #f00 }\n"
    );
    lint(&["--unsafe-fixes"]).exits(1).prints("1 fixed");

    project.run(&["lint", "card.pen", "--diff"]).exits(1).prints("$text-muted");
    assert_eq!(project.read("card.pen"), CARD);
}

#[test]
fn one_projects_sheet_defines_nothing_for_another() {
    let project = Project::new();
    project.write("tokens.json", r##"{"text-body": {"$value": "#222"}}"##);
    project.write("one/garzone.toml", "tokens = \"../tokens.json\"");
    project.write("one/app.css", ":root { --text-body: #222 } a { color: #222 }");
    project.write("two/garzone.toml", "tokens = \"../tokens.json\"\nstrict = true");
    project.write("two/app.css", "a { color: #222 }");
    project.run(&["lint", "one", "two", "--fix"]).exits(1).prints("1 fixed");
    assert_eq!(project.read("two/app.css"), "a { color: #222 }");
}

fn configured(lint: &str) -> Project {
    let project = with_sheet();
    project.write("garzone.toml", &format!("tokens = 'tokens.css'\n[lint]\n{lint}"));
    project
}

#[test]
fn garzone_toml_turns_off_kinds_and_leaves_out_paths() {
    let project = configured("exclude = ['src/vendor/', '*.min.css']");
    for name in ["src/vendor/a.scss", "src/b.min.css"] {
        project.write(name, "a { color: red }");
        project.run(&["lint", name]).exits(0).prints("1 excluded");
    }
    project.run(&["lint", "src"]).exits(1).prints("2 findings in 1 file").prints("2 excluded");
    project.run(&["lint", "src", "tokens.css", "--exclude", "./src/app.css"]).exits(0);
    project.run(&["lint", "src", "--disable", "raw-colour"]).exits(0);
    configured("disable = ['raw-colour']").run(&["lint", "src"]).exits(0);
    configured("disable = ['raw']").run(&["lint", "src"]).exits(2).tells("garzone.toml: cannot disable");
    configured("off = []").run(&["lint", "src"]).exits(2).tells("line 3");
}

#[test]
fn a_file_alone_or_on_stdin_gets_the_findings_of_a_whole_run() {
    let project = configured("");
    let sheet = "a { color: var(--text-set); fill: var(--text-gone); stroke: #f00 }\nb { color: #222 }";
    project.write("src/app.css", sheet);
    project.write("lib/theme.js", "style.setProperty('--text-set', a); style.setProperty('--text-body', b)");
    let findings = |args: &[&str]| {
        let mut command = project.command(&[&["lint", "--format", "json"], args].concat());
        command.stdin(std::fs::File::open(project.path("src/app.css")).unwrap());
        Ran::of(&mut command).exits(1).json()["findings"].clone()
    };
    let whole = findings(&["src", "lib"]);
    assert_eq!((whole.as_array().unwrap().len(), &whole[2]["withheld"]), (3, &"redefined".into()));
    assert_eq!(findings(&["src/app.css"]), whole);
    assert_eq!(findings(&["--changed", "src/app.css"]), whole);
    assert_eq!(findings(&["--stdin-filename", "src/app.css"]), whole);
    assert_eq!(findings(&["--stdin-filename", "src/new/a.scss"]).as_array().unwrap().len(), 3);
    project.run(&["lint", "--stdin-filename", "a.css", "--fix"]).exits(2).tells("--diff");
}

#[test]
fn a_changed_token_file_checks_all_that_it_governs() {
    let project = with_sheet();
    project.write("src/garzone.toml", "tokens = '../tokens.css'");
    project.write("package.json", "{}");
    project.run(&["lint", "--changed", "package.json"]).exits(0);
    for changed in ["tokens.css", "src/garzone.toml"] {
        project.run(&["lint", "--changed", changed]).exits(1).prints("src/app.css:2:");
    }
    project
        .run(&["lint", "--changed", "--tokens", "tokens.css", "tokens.css"])
        .exits(1)
        .prints("src/app.css:2:");
}

#[test]
fn github_gets_paths_from_the_root_of_the_repository() {
    let project = configured("");
    project.write(".git/HEAD", "");
    let lint = |format| {
        Ran::of(project.command(&["lint", "app.css", "--format", format]).current_dir(project.path("src")))
    };
    lint("github").prints("file=src/app.css");
    let run = &lint("sarif").json()["runs"][0];
    assert_eq!(
        run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "src/app.css"
    );
    let rule = &run["tool"]["driver"]["rules"][0];
    assert!(rule["help"]["text"].is_string() && rule["fullDescription"]["text"].is_string());
}
