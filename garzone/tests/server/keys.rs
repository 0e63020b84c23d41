//! Users' own keys: where they go, where they never go, and rotating the master key.

use garzone::ErrorKind;
use serde_json::json;

use crate::server::{Reply, Server};
use crate::site::*;

fn last_key(site: &Site) -> String {
    site.provider.requests().pop().unwrap().header("authorization").unwrap().replace("Bearer ", "")
}

#[test]
fn a_users_key_is_used_for_them_alone_and_unmetered_until_it_is_deleted() {
    let site = Site::greeting();
    let (replica, ann, bob) = (site.start(), site.token("ann"), site.token("bob"));
    let account = replica.account(&ann);
    account.set_key("compatible", "an-earlier-key").unwrap();
    let set = account.set_key("Compatible", &format!(" {OWN_KEY}\n")).unwrap();
    assert_eq!(account.keys().unwrap(), [set]);
    assert_eq!(
        replica.ask(&ann, Some("compatible/org/large:free")).headers["garzone-key-source"],
        "user_byok"
    );
    assert_eq!((&*last_key(&site), account.usage().unwrap().requests.used), (OWN_KEY, 0));
    assert_eq!(site.provider.requests()[0].json().get("max_tokens"), None);

    assert!(replica.account(&bob).keys().unwrap().is_empty());
    assert!(!replica.account(&bob).delete_key("compatible").unwrap());
    assert_eq!(replica.ask(&bob, Some("compatible/large")).refusal(), "403 key_required");
    assert_eq!(replica.ask(&bob, None).headers["garzone-key-source"], "arno_pool");
    assert_eq!((&*last_key(&site), account.usage().unwrap().requests.used), (POOL_KEY, 0));

    assert!(account.delete_key("compatible").unwrap());
    replica.ask(&ann, None).frames();
    assert_eq!((&*last_key(&site), account.usage().unwrap().requests.used), (POOL_KEY, 1));
}

#[test]
fn a_planted_key_is_in_no_response_log_or_dump() {
    // The provider echoes the key and the prompt in each way that it can.
    let site = Site::new(Server::answering(|request| {
        let echo = format!(
            "You sent {} and {}",
            request.header("authorization").unwrap(),
            request.json()["messages"]
        );
        let error = json!({"error": {"message": echo}});
        match request.json()["messages"][0]["content"].as_str().unwrap() {
            "a private text" => Reply::text(&echo),
            "a private event" => Reply::stream(format!("data: {error}\n\n")),
            "a private mess" => Reply::raw(echo),
            "a private 401" => Reply::status(401, error.to_string()),
            _ => Reply::status(400, error.to_string()),
        }
    }));
    let (replica, ann, bob) = (site.start(), site.token("ann"), site.token("bob"));
    let mut answers = Vec::new();
    let bodies = [json!(OWN_KEY), json!({OWN_KEY: 1}), json!({"key": [OWN_KEY]}), json!({"key": OWN_KEY})];
    answers.extend(bodies.map(|body| replica.send("PUT", "keys/compatible", &ann, body.to_string())));
    for route in
        ["keys".into(), "keys/compatible".into(), format!("keys/{OWN_KEY}"), format!("usage?key={OWN_KEY}")]
    {
        answers.extend(["GET", "PUT"].map(|method| replica.send(method, &route, &ann, "")));
    }
    answers.push(replica.send("GET", "keys", OWN_KEY, ""));
    for way in ["text", "event", "mess", "401", "400"] {
        let body = json!({"messages": [{"role": "user", "content": format!("a private {way}")}]}).to_string();
        answers.extend([&ann, &bob].map(|token| replica.send("POST", "stream", token, &body)));
    }
    assert!(site.provider.requests().iter().any(|request| format!("{request:?}").contains(OWN_KEY)));
    eventually(|| replica.log().matches(r#""message":"turn""#).count() == 10);

    let (answers, log, dump) = (format!("{answers:?}"), replica.log(), site.database.dump());
    assert!(answers.contains("You sent") && dump.contains("garzone_byok_key") && dump.contains("compatible"));
    let master_key = std::fs::read_to_string(site.data.join("master.key")).unwrap();
    for secret in [&OWN_KEY[7..], &POOL_KEY[8..], &hex::encode(OWN_KEY), master_key.trim(), &ann] {
        assert!(
            [&answers, &log, &dump].iter().all(|text| !text.contains(secret)),
            "{secret}\n{answers}\n{log}"
        );
    }
    assert!(!log.contains("private") && !dump.contains("a private"), "{log}");
    log.lines().for_each(|line| {
        assert!(serde_json::from_str::<serde_json::Value>(line).unwrap()["level"].is_string())
    });
}

#[test]
fn a_row_that_is_moved_to_another_user_is_of_no_use() {
    let site = Site::greeting();
    let replica = site.start();
    replica.account(&site.token("ann")).set_key("compatible", OWN_KEY).unwrap();
    site.database.run("UPDATE garzone_byok_key SET user_id = 'bob'");
    assert_eq!(replica.ask(&site.token("bob"), None).refusal(), "403 key_unreadable");
    assert!(site.provider.requests().is_empty());
}

#[test]
fn the_master_key_is_rotated_while_a_replica_runs() {
    let [old, new] = ["o", "n"].map(|letter| letter.repeat(32));
    let site = Site::greeting().with("GARZONE_MASTER_KEY", &old);
    let token = site.token("ann");
    site.start().account(&token).set_key("compatible", OWN_KEY).unwrap();
    let site = site.with("GARZONE_MASTER_KEY", &new);
    assert!(site.refusal().contains("garzone serve rotate"));

    let site = site.with("GARZONE_MASTER_KEY", format!("{old},{new}"));
    let running = site.start();
    let site = site.with("GARZONE_MASTER_KEY", format!("{new},{old}"));
    for count in [1, 0] {
        let output = site.chore(&["rotate"]);
        assert!(output.stdout.starts_with(format!("Encrypted anew: {count}.").as_bytes()), "{output:?}");
    }
    let site = site.with("GARZONE_MASTER_KEY", &new);
    for replica in [running, site.start()] {
        replica.ask(&token, None).frames();
        assert_eq!(last_key(&site), OWN_KEY);
    }
    assert!(site.with("GARZONE_MASTER_KEY", &old).refusal().contains("master key"));
}

#[test]
fn rotating_in_the_wrong_place_does_not_say_that_the_old_key_can_go() {
    let site = Site::greeting();
    for _ in 0..2 {
        let output = site.chore(&["rotate"]);
        assert!(output.status.code() == Some(2) && output.stdout.is_empty(), "{output:?}");
        assert!(String::from_utf8(output.stderr).unwrap().contains("--data or DATABASE_URL"));
    }
}

#[test]
fn the_client_keeps_a_misplaced_key_out_of_the_address() {
    let server = Server::start([]);
    let error =
        garzone::Account::new(&server.url(), "token").unwrap().set_key(OWN_KEY, "openai").unwrap_err();
    assert!(error.kind() == ErrorKind::Config && !error.message().contains(OWN_KEY));
    assert!(server.requests().is_empty());
}
