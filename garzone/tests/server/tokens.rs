//! Who gets in.

use std::time::{SystemTime, UNIX_EPOCH};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use garzone::ErrorKind;
use ring::hmac;
use serde_json::{Value, json};

use crate::site::*;

const SECRET: &str = "the backend's secret, 32 bytes or more";
/// An RSA, a P-256, a P-384 and an Ed25519 key, and a token that OpenSSL signed with each.
const PUBLIC_KEYS: &str = include_str!("data/public-keys.pem");
const SIGNED: &str = include_str!("data/signed-tokens.txt");

const ROUTES: [(&str, &str); 11] = [
    ("POST", "stream"),
    ("GET", "usage"),
    ("GET", "keys"),
    ("PUT", "keys/compatible"),
    ("DELETE", "keys/compatible"),
    ("GET", "projects/p/conversations"),
    ("GET", "projects/p/conversations/c"),
    ("PUT", "projects/p/conversations/c"),
    ("DELETE", "projects/p/conversations/c"),
    ("PATCH", "keys"),
    ("GET", "/elsewhere"),
];

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs()
}

/// Good claims, but for these. A null removes one.
fn claims(changes: Value) -> Value {
    let mut claims = json!({"sub": "ann", "aud": "garzone", "iss": "host", "exp": now() + 600});
    claims.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    claims.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    claims
}

fn signed(algorithm: &str, secret: impl AsRef<[u8]>, claims: Value) -> String {
    let message = [json!({"alg": algorithm}), claims].map(|part| BASE64.encode(part.to_string())).join(".");
    let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret.as_ref()), message.as_bytes());
    format!("{message}.{}", BASE64.encode(tag))
}

/// The token with Bob's claims under its own header and signature.
fn as_bob(token: &str) -> String {
    token.replace(token.split('.').nth(1).unwrap(), &BASE64.encode(claims(json!({"sub": "bob"})).to_string()))
}

#[test]
fn a_bad_token_is_refused_on_every_route() {
    let site = Site::greeting().with("GARZONE_JWT_SECRET", SECRET).with("GARZONE_JWT_ISSUER", "host");
    let (replica, good) = (site.start(), signed("HS256", SECRET, claims(json!({}))));
    let unsigned = signed("none", "", claims(json!({})));
    let mut bad = vec![
        String::new(),
        "not.a.token".into(),
        as_bob(&good),
        good[..=good.rfind('.').unwrap()].into(),
        unsigned[..=unsigned.rfind('.').unwrap()].into(),
        signed("HS256", "another secret", claims(json!({}))),
        signed("RS256", SECRET, claims(json!({}))),
        SIGNED.lines().next().unwrap().into(),
    ];
    let flaws = json!([
        {"exp": now() - 1}, {"exp": 0}, {"exp": null}, {"exp": "never"}, {"nbf": now() + 600}, {"nbf": "later"},
        {"aud": "other"}, {"aud": []}, {"aud": null}, {"iss": "other"}, {"iss": null},
        {"sub": ""}, {"sub": null}, {"sub": 7}, {"sub": "a\0"}, {"sub": "x".repeat(256)},
    ]);
    bad.extend(flaws.as_array().unwrap().iter().map(|flaw| signed("HS256", SECRET, claims(flaw.clone()))));
    for (method, route) in ROUTES {
        for token in &bad {
            assert_eq!(
                replica.send(method, route, token, "").refusal(),
                "401 unauthorized",
                "{route} {token}"
            );
        }
        assert_ne!(replica.send(method, route, &good, "").status, 401);
    }
    assert_eq!(replica.send("GET", "/health", "", "").status, 200);
    replica.account(&site.token("ann")).usage().unwrap();

    // The reason reaches a client even while it is sending a large request.
    let expired = signed("HS256", SECRET, claims(json!({"exp": now() - 1})));
    let error =
        replica.provider(&expired, "default").turn(&[garzone::Message::user("x".repeat(3 << 20))], &[]);
    assert!(error.is_err_and(|error| error.kind() == ErrorKind::Auth && error.message().contains("expired")));
    assert!(site.provider.requests().is_empty());
}

#[test]
fn public_keys_verify_and_are_never_taken_for_a_secret() {
    let site = Site::greeting().with("GARZONE_JWT_PUBLIC_KEY", PUBLIC_KEYS.replace('\n', "\r\n"));
    assert!(!site.chore(&["token", "ann"]).status.success());
    let alone = site.start();
    assert!(!site.data.join("jwt.secret").exists());
    let site = site.with("GARZONE_JWT_SECRET", SECRET);
    for replica in [alone, site.start()] {
        let status = |token: &str| replica.send("GET", "usage", token, "").status;
        assert_eq!(
            SIGNED.lines().map(|token| (status(token), status(&as_bob(token)))).collect::<Vec<_>>(),
            [(200, 401); 4]
        );
        for pem in PUBLIC_KEYS.split_inclusive("END PUBLIC KEY-----\n") {
            let key = jsonwebtoken::DecodingKey::from_rsa_pem(pem.as_bytes());
            let key = key.or_else(|_| jsonwebtoken::DecodingKey::from_ec_pem(pem.as_bytes()));
            let key = key.or_else(|_| jsonwebtoken::DecodingKey::from_ed_pem(pem.as_bytes())).unwrap();
            for secret in [pem.as_bytes(), key.try_get_as_bytes().unwrap()] {
                assert_eq!(status(&signed("HS256", secret, claims(json!({})))), 401);
            }
        }
    }
}

#[test]
fn an_old_secret_holds_beside_a_new_one_however_the_file_was_saved() {
    let (file, new) = (tempfile::NamedTempFile::new().unwrap(), "n".repeat(32));
    std::fs::write(&file, format!("\u{feff}{new}\r\n\r\n{SECRET} \r\n")).unwrap();
    let site = Site::greeting().with("GARZONE_JWT_SECRET_FILE", file.path().display());
    let replica = site.start();
    for secret in [SECRET, &new] {
        replica.account(&signed("HS256", secret, claims(json!({})))).usage().unwrap();
    }
}
