//! Files as people save them, and saving them back.

use std::fs;
use std::path::PathBuf;

use garzone::ErrorKind;
use tempfile::TempDir;

use super::*;

fn edited_file() -> (TempDir, PathBuf, Document) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("design.pen");
    fs::write(&path, EXAMPLE).unwrap();
    let mut document = Document::open(&path).unwrap();
    commit(&mut document, [set("title", "text", "Team")]);
    (folder, path, document)
}

#[test]
fn edits_follow_the_layout_of_the_file() {
    fn reindent(text: &str, unit: &str, newline: &str) -> String {
        let line = |line: &str| {
            unit.repeat((line.len() - line.trim_start().len()) / 2) + line.trim_start() + newline
        };
        text.lines().map(line).collect()
    }
    let edited = |text: &str| {
        let mut document = Document::parse(text).unwrap();
        assert_eq!(document.to_text(), text);
        let badge = json!({"id": "badge", "type": "frame", "props": {"paddingTop": 4}, "children": [{"id": "new", "type": "text"}]});
        let edits = [
            insert("pro-card", 0, badge),
            move_to("free-card", "badge", 1),
            remove("price"),
            set("buy-button", "paddingLeft", 0),
            unset("free-button/label", "text"),
        ];
        commit(&mut document, edits);
        document.to_text()
    };
    let layouts: [fn(&str) -> String; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| reindent(text, "\t", "\n"),
        |text| reindent(text, "    ", "\r"),
        |text| reindent(text, "", "").replace("\": ", "\":"),
    ];
    for layout in layouts {
        assert_eq!(edited(&layout(EXAMPLE)), layout(&edited(EXAMPLE)));
    }
}

#[test]
fn numbers_escapes_and_unknown_keys_keep_their_spelling() {
    let text = r#" {"version":"2.9" , "children":[ {"id":"n","type":"frame","x":1.50e0,"odd":{"children":[1E400]},"name":"\u00e9\ud83d","padding":[1.0, 2]} , {"id":"m"} ]} "#;
    let mut document = Document::parse(text).unwrap();
    commit(&mut document, [set("n", "left", "1.5px"), set("n", "paddingLeft", 3)]);
    assert_eq!(document.to_text(), text.replace("[1.0, 2]", "[1.0,2,1.0,3]"));
}

#[test]
fn saving_replaces_the_file_and_leaves_nothing_behind() {
    let (folder, path, mut document) = edited_file();
    document.save().unwrap();
    assert!(!document.is_modified());
    assert_eq!(fs::read_to_string(&path).unwrap(), EXAMPLE.replace("\"Pro\"", "\"Team\""));
    document.undo();
    assert!(document.is_modified());
    document.save_as(&path).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), EXAMPLE);
    assert_eq!(document.save_as(folder.path().join("no/such.pen")).unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_file_that_changed_on_disk_is_not_overwritten() {
    let (folder, path, mut document) = edited_file();
    let theirs = EXAMPLE.replace("€12", "€15");
    fs::write(&path, &theirs).unwrap();
    assert_eq!(document.save().unwrap_err().kind(), ErrorKind::Conflict);
    assert_eq!(document.save_as(folder.path().join("./design.pen")).unwrap_err().kind(), ErrorKind::Conflict);
    assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
    let mine = folder.path().join("mine.pen");
    document.save_as(&mine).unwrap();
    assert_eq!(document.path(), Some(&*mine));
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, path, _) = edited_file();
    let link = folder.path().join("link.pen");
    symlink("design.pen", &link).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    let mut document = Document::open(&link).unwrap();
    commit(&mut document, [remove("price")]);
    document.save().unwrap();
    assert!(link.is_symlink() && fs::read_to_string(&path).unwrap() == document.to_text());
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o440)).unwrap();
    assert!(document.save().unwrap_err().message().contains("read-only"));
}

#[test]
fn a_file_that_is_not_text_is_named() {
    let (_folder, path, _) = edited_file();
    fs::write(&path, b"\x89\xff\x00").unwrap();
    assert!(
        Document::open(&path).unwrap_err().message().contains("design.pen: not a design file in plain JSON")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_pipe_is_written_and_not_replaced() {
    use std::os::fd::AsRawFd;
    let (reader, writer) = std::io::pipe().unwrap();
    let path = PathBuf::from(format!("/dev/fd/{}", writer.as_raw_fd()));
    garzone::document::write_atomically(&path, b"page").unwrap();
    drop(writer);
    assert_eq!(std::io::read_to_string(reader).unwrap(), "page");
}
