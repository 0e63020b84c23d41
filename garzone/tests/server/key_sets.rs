//! Tokens of an identity provider that publishes its keys.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::server::{Reply, Server};
use crate::site::*;

/// A key set, and by key id a token that PyJWT signed with each key. Those whose id starts with `bad` must fail.
fn published() -> Value {
    serde_json::from_str(include_str!("data/published-keys.json")).unwrap()
}

fn set_of(id: &str) -> String {
    let published = published();
    json!({"keys": [published["keys"].as_array().unwrap().iter().find(|key| key["kid"] == id)]}).to_string()
}

fn trusting(url: impl ToString) -> Site {
    Site::greeting().with("GARZONE_JWT_JWKS_URL", url).with("GARZONE_JWT_ISSUER", "https://id.example/")
}

fn status(replica: &Replica, id: &str) -> u16 {
    replica.send("GET", "usage", published()["tokens"][id].as_str().unwrap(), "").status
}

#[test]
fn each_published_signing_key_verifies_and_no_other_does() {
    let identity = Server::answering(|_| Reply::status(200, published().to_string()));
    let site = trusting(identity.url());
    let replica = site.start();
    let ids: Vec<String> = published()["tokens"].as_object().unwrap().keys().cloned().collect();
    let (bad, good): (Vec<_>, Vec<_>) = ids.iter().partition(|id| id.starts_with("bad"));
    assert_eq!(good.iter().map(|id| status(&replica, id)).collect::<Vec<_>>(), [200; 6]);
    assert_eq!(identity.requests().len(), 1);
    assert_eq!(racing(bad.len(), |index| status(&replica, bad[index])), [401; 3]);

    let token = published()["tokens"]["rs256"].as_str().unwrap().to_owned();
    let other = published()["tokens"]["padded"].as_str().unwrap().to_owned();
    let forged = format!("{}{}", &token[..token.rfind('.').unwrap()], &other[other.rfind('.').unwrap()..]);
    assert_eq!(replica.send("GET", "usage", &forged, "").status, 401);
    assert!(!site.data.join("jwt.secret").exists());
}

#[test]
fn a_new_key_is_fetched_and_the_withdrawn_one_stops_working() {
    let set = Arc::new(Mutex::new(set_of("rs256")));
    let served = Arc::clone(&set);
    let identity = Server::answering(move |_| Reply::status(200, served.lock().unwrap().clone()));
    let site = trusting(identity.url());
    let replica = site.start();
    assert_eq!(status(&replica, "rs256"), 200);
    *set.lock().unwrap() = set_of("es256");
    assert_eq!(status(&replica, "es256"), 200);
    // Many tokens of an unknown key share one fetch.
    assert_eq!(racing(20, |_| status(&replica, "rs256")), [401; 20]);
    assert!(identity.requests().len() <= 4, "{}", identity.requests().len());
}

#[test]
fn the_keys_outlast_an_outage() {
    let identity = Server::start([Reply::status(200, set_of("rs256")), Reply::status(503, "")]);
    let site = trusting(identity.url());
    let replica = site.start();
    assert_eq!((status(&replica, "es256"), status(&replica, "rs256")), (401, 200));
    assert!(replica.log().contains("503"), "{}", replica.log());
}

#[test]
fn an_empty_set_withdraws_every_key() {
    let identity =
        Server::start([Reply::status(200, set_of("rs256")), Reply::status(200, r#"{"keys": []}"#)]);
    let site = trusting(identity.url());
    let replica = site.start();
    assert_eq!((status(&replica, "es256"), status(&replica, "rs256")), (401, 401));
}

#[test]
fn a_mistaken_setting_is_named_at_the_start() {
    for (reply, advice) in [
        (Reply::status(404, ""), "answers 404"),
        (Reply::status(302, "").header("location", "/elsewhere"), "answers 302"),
        (Reply::status(200, r#"{"issuer": "https://id.example/"}"#), "`jwks_uri`"),
        (Reply::status(200, set_of("bad-shared-secret")), "no RSA"),
        (Reply::status(200, " ".repeat(2 << 20)), "more than 1048576 bytes"),
    ] {
        let identity = Server::start([reply]);
        let refusal = trusting(identity.url()).refusal();
        assert!(refusal.contains("GARZONE_JWT_JWKS_URL") && refusal.contains(advice), "{refusal}");
    }
    assert!(trusting("http://id.invalid/keys").refusal().contains("https://"));
    let identity = Server::start([]);
    assert!(trusting(identity.url()).with("GARZONE_JWT_ISSUER", "").refusal().contains("GARZONE_JWT_ISSUER"));
}
