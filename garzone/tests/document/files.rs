//! Files as people save them, and saving them back.

use std::path::{Path, PathBuf};
use std::sync::Barrier;
use std::{fs, thread};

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

/// Each thread changes another node, and all save at once.
fn race(path: &Path, save: fn(&mut Document, &Path) -> garzone::Result<()>) {
    let ids = ["title", "price", "note", "free-price"];
    let start = Barrier::new(ids.len());
    let edit = |id| {
        let mut document = Document::open(path).unwrap();
        commit(&mut document, [set(id, "text", "Mine")]);
        start.wait();
        save(&mut document, path).map(|()| document.to_text()).map_err(|error| error.kind())
    };
    let outcomes =
        thread::scope(|scope| ids.map(|id| scope.spawn(move || edit(id))).map(|run| run.join().unwrap()));
    assert_eq!(outcomes.iter().flatten().collect::<Vec<_>>(), [&fs::read_to_string(path).unwrap()]);
    assert!(outcomes.iter().all(|outcome| matches!(outcome, Ok(_) | Err(ErrorKind::Conflict))));
}

#[test]
fn of_several_saves_at_once_one_wins() {
    for round in 0..30 {
        let (folder, path, _) = edited_file();
        let is_linked = round % 3 == 0;
        if is_linked {
            fs::hard_link(&path, folder.path().join("link.pen")).unwrap();
        }
        race(
            &path,
            if round % 2 == 0 {
                |document, _| document.save()
            } else {
                |document, path| document.save_as(path)
            },
        );
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1 + usize::from(is_linked));
    }
}

#[test]
fn a_lock_that_is_never_released_is_a_conflict_and_not_a_hang() {
    let (_folder, path, mut document) = edited_file();
    let other = fs::File::open(&path).unwrap();
    other.lock_shared().unwrap();
    let error = document.save().unwrap_err();
    assert!(error.kind() == ErrorKind::Conflict && error.message().contains("locked"), "{error}");
    drop(other);
    document.save().unwrap();
}

#[cfg(windows)]
#[test]
fn a_program_that_will_not_share_the_file_is_waited_for() {
    use std::os::windows::fs::OpenOptionsExt;
    let (_folder, path, mut document) = edited_file();
    let hold = || fs::File::options().read(true).share_mode(0).open(&path).unwrap();
    let hold_briefly = || {
        let held = hold();
        thread::spawn(move || (thread::sleep(std::time::Duration::from_millis(200)), drop(held)));
    };
    let held = hold();
    let error = document.save().unwrap_err();
    assert!(error.kind() == ErrorKind::Conflict && error.message().contains("locked"), "{error}");
    drop(held);

    hold_briefly();
    document.save().unwrap();
    hold_briefly();
    assert_eq!(Document::open(&path).unwrap().to_text(), document.to_text());
}

#[test]
fn a_hard_link_follows_as_the_file_grows_and_shrinks_and_is_never_read_halfway() {
    let (folder, path, mut document) = edited_file();
    let link = folder.path().join("link.pen");
    fs::hard_link(&path, &link).unwrap();
    thread::scope(|scope| {
        let saving = scope.spawn(|| {
            for length in [300_000, 1, 70_000, 0].repeat(4) {
                commit(&mut document, [set("price", "text", "9".repeat(length).as_str())]);
                document.save().unwrap();
                assert_eq!(fs::read_to_string(&link).unwrap(), document.to_text());
            }
        });
        while !saving.is_finished() {
            assert!(!Document::open(&link).unwrap().to_text().ends_with(' '));
        }
    });
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[cfg(target_os = "linux")]
mod access {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    use super::*;

    const ACL: &str = "system.posix_acl_access";

    /// The owner and one colleague may read and write; the group and the others may not.
    fn shared_with(colleague: u32) -> Vec<u8> {
        let entries: [(u16, u16, u32); 5] =
            [(1, 6, !0), (2, 6, colleague), (4, 0, !0), (16, 6, !0), (32, 0, !0)];
        let bytes = entries.map(|(tag, rights, id)| {
            [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
        });
        [vec![2, 0, 0, 0], bytes.concat()].concat()
    }

    fn access(path: &Path) -> (u32, Option<Vec<u8>>) {
        (path.metadata().unwrap().mode() & 0o7777, xattr::get(path, ACL).unwrap())
    }

    fn chmod(path: &Path, mode: u32) {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    }

    #[test]
    fn the_list_and_the_attributes_stay_through_a_rename() {
        let (_folder, path, mut document) = edited_file();
        xattr::set(&path, ACL, &shared_with(5002)).unwrap();
        xattr::set(&path, "user.tag", b"approved").unwrap();
        let old = fs::File::open(&path).unwrap();
        document.save().unwrap();
        assert_eq!(access(&path), (0o660, Some(shared_with(5002))));
        assert_eq!(xattr::get(&path, "user.tag").unwrap().unwrap(), b"approved");
        assert_eq!(std::io::read_to_string(old).unwrap(), EXAMPLE);
    }

    #[test]
    fn the_default_list_of_the_folder_adds_nobody() {
        let (folder, path, mut document) = edited_file();
        chmod(&path, 0o640);
        xattr::set(folder.path(), "system.posix_acl_default", &shared_with(5003)).unwrap();
        let copy = folder.path().join("copy.pen");
        document.save().unwrap();
        document.save_as(&copy).unwrap();
        assert_eq!([access(&path), access(&copy)], [(0o640, None), (0o640, None)]);
    }

    #[test]
    fn a_copy_is_no_more_readable_than_its_design() {
        let (folder, path, document) = edited_file();
        let [new, old, late] = ["new.pen", "old.pen", "late.pen"].map(|name| folder.path().join(name));
        fs::write(&old, "").unwrap();
        chmod(&old, 0o664);
        document.clone().save_as(&old).unwrap();
        assert_eq!(access(&old), (0o664, None));

        xattr::set(&path, ACL, &shared_with(5002)).unwrap();
        document.clone().save_as(&new).unwrap();
        document.clone().save_as(&old).unwrap();
        assert_eq!([access(&new), access(&old)], [access(&path), (0o600, None)]);

        let mut orphan = Document::open(&path).unwrap();
        fs::remove_file(&path).unwrap();
        orphan.save_as(&late).unwrap();
        assert_eq!(access(&late), access(&new));
    }

    #[test]
    fn the_next_save_removes_what_a_killed_one_left() {
        let (folder, path, mut document) = edited_file();
        fs::write(folder.path().join(format!(".garzone-{}", path.metadata().unwrap().ino())), "{").unwrap();
        document.save().unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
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
    Document::parse(EXAMPLE).unwrap().save_as(&path).unwrap();
    drop(writer);
    assert_eq!(std::io::read_to_string(reader).unwrap(), EXAMPLE);
}
