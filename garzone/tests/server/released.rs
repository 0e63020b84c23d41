//! The SQLite database that 59d68f4 left.

use std::fs;
use std::path::Path;

use garzone::Conversation;

use crate::database::Database;
use crate::site::*;

#[test]
fn a_released_database_keeps_its_usage_conversation_and_key() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/released/59d68f4/stored");
    let site = Site::greeting().with("DATABASE_URL", "").with("GARZONE_MASTER_KEY", "example-".repeat(5));
    let copy = site.data.join("garzone.sqlite");
    fs::create_dir(&site.data).unwrap();
    fs::copy(stored.join("server/garzone.sqlite"), &copy).unwrap();
    #[cfg(unix)]
    for (path, mode) in [(&site.data, 0o700), (&copy, 0o600)] {
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
    }
    // The server tells of today's usage only.
    Database::Sqlite(copy).run("UPDATE garzone_usage SET day = date('now')");

    let (replica, token) = (site.start(), site.token("user-1"));
    let account = replica.account(&token);
    let usage = account.usage().unwrap();
    assert_eq!((usage.requests.used, usage.tokens.used), (1, 11_879));

    let saved = account.load("shop", "pricing").unwrap().unwrap();
    let expected = Conversation::from_json(&fs::read_to_string(stored.join("conversation.json")).unwrap());
    assert_eq!((&*saved.info.title, saved.info.revision), ("Pricing", 1));
    assert_eq!(saved.conversation, expected.unwrap());
    assert_eq!(account.list("shop").unwrap(), [saved.info]);
    assert!(account.save("shop", "pricing", &saved.conversation, 1, None).unwrap().revision > 1);

    replica.ask(&token, None).frames();
    assert_eq!(site.provider.requests()[0].header("authorization").unwrap(), "Bearer example-own-key");
}
