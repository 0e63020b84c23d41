//! Starting and stopping.

use garzone::{ErrorKind, Event, Request, configure_garzone};

use crate::server::Server;
use crate::site::*;

#[test]
fn replicas_that_start_together_share_one_schema_and_one_set_of_secrets() {
    let site = Site::greeting();
    let (replicas, token) = (racing(4, |_| site.start()), site.token("ann"));
    replicas[0].account(&token).set_key("compatible", OWN_KEY).unwrap();
    replicas
        .iter()
        .for_each(|replica| assert_eq!(replica.ask(&token, None).headers["garzone-key-source"], "user_byok"));
    assert_eq!(replicas.iter().filter(|replica| replica.log().contains("migrated")).count(), 1);
}

#[test]
#[cfg(unix)]
fn the_data_folder_is_closed_to_others() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    let site = Site::greeting();
    let _replica = site.start();
    for path in
        fs::read_dir(&site.data).unwrap().map(|entry| entry.unwrap().path()).chain([site.data.clone()])
    {
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
    fs::set_permissions(site.data.join("master.key"), Permissions::from_mode(0o644)).unwrap();
    assert!(site.refusal().contains("chmod 600"));
}

#[test]
fn a_replica_does_not_start_with_another_master_key_or_on_newer_tables() {
    let site = Site::greeting();
    drop(site.start());
    let site = site.with("GARZONE_MASTER_KEY", "m".repeat(32));
    assert!(site.refusal().contains("another master key"));
    site.database.run("INSERT INTO garzone_migration VALUES (999, 0)");
    assert!(site.refusal().contains("version 999"));
}

#[test]
fn a_bad_setting_is_named_and_not_quoted() {
    let mut site = Site::greeting().with("GARZONE_METERING", "");
    for (name, value) in [
        ("GARZONE_METERING", "hush"),
        ("GARZONE_REQUESTS_PER_MINUTE", "0"),
        ("GARZONE_DAILY_TOKENS", "-5"),
        ("GARZONE_JWT_SECRET", "hush"),
        ("GARZONE_JWT_SECRET", "-----BEGIN PUBLIC KEY----- hush hush hush hush"),
        ("GARZONE_JWT_PUBLIC_KEY", "hush"),
        ("GARZONE_MASTER_KEY_FILE", "no such file"),
        ("GARZONE_COMPATIBLE_OPTIONS", r#"{"maxRetries": "hush"}"#),
        ("GARZONE_COMPATIBLE_OPTIONS", r#"{"baseUrl": "hush"}"#),
        ("GARZONE_COMPATIBLE_OPTIONS", r#"{"format": "proxy"}"#),
        ("GARZONE_POOL_MODELS", "proxy/default"),
        ("GARZONE_PROVIDERS", "hush"),
        ("DATABASE_URL", "mysql://user:hush@127.0.0.1/db"),
    ] {
        site = site.with(name, value);
        let said = site.refusal();
        assert!(said.contains(name) && !said.contains("hush"), "{said}");
        site = site.with(name, "");
    }
    assert!(site.with("GARZONE_BASE_URL", "hush").refusal().contains("GARZONE_BASE_URL"));
    let site =
        Site::greeting().with("GARZONE_COMPATIBLE_OPTIONS", r#"{"headers": {"Authorization": "hush"}}"#);
    assert!(site.refusal().contains("would replace users' keys"));
}

#[test]
fn a_list_may_have_any_white_space_in_it() {
    let site = Site::greeting().with("GARZONE_POOL_MODELS", "compatible/a,\r\n\tcompatible/b");
    assert_eq!(site.start().ask(&site.token("ann"), Some("compatible/b")).status, 200);
}

#[test]
fn killing_a_replica_mid_stream_commits_nothing_in_the_client() {
    let site = Site::new(Server::start([retitle(), endless()]));
    let (mut replica, other, token) = (site.start(), site.start(), site.token("ann"));
    let provider = replica.provider(&token, "default");
    let (mut document, mut edits) = (document(), 0);
    let request = Request::new("Call it Pro").on_event(|event| match event {
        Event::Edit { .. } => edits += 1,
        Event::TextDelta { .. } => replica.process.kill().unwrap(),
        _ => {}
    });
    let result = configure_garzone(&mut document).with_provider(provider).run(request);
    assert_eq!((result.unwrap_err().kind(), edits), (ErrorKind::Network, 1));
    assert!(!document.is_modified() && document.to_text().contains("Starter"));
    let usage = other.account(&token).usage().unwrap();
    assert!(usage.requests.used == 2 && usage.tokens.used > 8_192, "{usage:?}");
}
