//! The pool's limits, and those that always apply.

use std::sync::{Arc, RwLock};
use std::time::{SystemTime, UNIX_EPOCH};

use garzone::{ErrorKind, Message};
use serde_json::json;

use crate::server::{Reply, Server, events};
use crate::site::*;

#[test]
fn of_200_racing_requests_on_two_replicas_a_limit_of_50_admits_50() {
    let site = Site::greeting().with("GARZONE_DAILY_REQUESTS", 50).with("GARZONE_REQUESTS_AT_ONCE", 200);
    let (replicas, token) = ([site.start(), site.start()], site.token("ann"));
    let answers = racing(200, |index| replicas[index % 2].ask(&token, None));
    let (admitted, refused): (Vec<_>, Vec<_>) = answers.iter().partition(|answer| answer.status == 200);
    assert_eq!((admitted.len(), site.provider.requests().len()), (50, 50));
    assert!(admitted.iter().all(|answer| answer.frames().last().unwrap()["type"] == "turn-end"));
    refused.iter().for_each(|answer| assert_eq!(answer.refusal(), "429 quota_exceeded"));

    let usage = replicas[0].account(&token).usage().unwrap();
    assert_eq!((usage.requests.used, usage.requests.limit, usage.tokens.used), (50, 50, 750));
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
    assert!(usage.resets_at.is_multiple_of(86_400) && (now..=now + 86_400).contains(&usage.resets_at));
    let error = replicas[1].provider(&token, "default").turn(&hello(), &[]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Quota, "{error}");
    assert_eq!(replicas[0].ask(&site.token("bob"), None).status, 200);

    site.database.run("UPDATE garzone_usage SET day = '2001-01-01'");
    assert_eq!(replicas[0].ask(&token, None).status, 200);
}

#[test]
fn many_users_cannot_outrun_the_limit_of_the_pool() {
    // With no usage reported, each turn keeps all that was set aside: a little over 100,000 tokens.
    let site = Site::new(Server::answering(|_| Reply::stream(events([json!({"choices": []})]))))
        .with("GARZONE_POOL_DAILY_TOKENS", 390_000)
        .with("GARZONE_MAX_OUTPUT_TOKENS", 100_000);
    let replicas = [site.start(), site.start()];
    let tokens: Vec<_> = (0..12).map(|user| site.token(&format!("user{user}"))).collect();
    let answers = racing(12, |index| replicas[index % 2].ask(&tokens[index], None));
    assert_eq!(answers.iter().filter(|answer| answer.status == 200).count(), 3);

    let (_, token) = answers.iter().zip(&tokens).find(|(answer, _)| answer.status != 200).unwrap();
    eventually(|| replicas[0].ask(token, None).refusal() != "429 rate_limited");
    let refused = replicas[0].ask(token, None);
    assert_eq!(refused.refusal(), "429 quota_exceeded");
    assert!(refused.body.contains("all users share") && refused.headers.contains_key("retry-after"));
    let account = replicas[0].account(token);
    let usage = account.usage().unwrap();
    assert_eq!((usage.requests.used, usage.tokens.used), (0, 0));
    account.set_key("compatible", OWN_KEY).unwrap();
    assert_eq!(replicas[0].ask(token, None).status, 200);

    site.database.run("UPDATE garzone_usage SET day = '2001-01-01'");
    assert_eq!(replicas[0].ask(&site.token("ann"), None).status, 200);
    assert!(site.with("GARZONE_POOL_DAILY_TOKENS", 100_000).refusal().contains("GARZONE_POOL_DAILY_TOKENS"));
}

#[test]
fn the_pool_gets_back_what_a_turn_did_not_use() {
    let site = Site::greeting()
        .with("GARZONE_POOL_DAILY_TOKENS", 150_000)
        .with("GARZONE_MAX_OUTPUT_TOKENS", 100_000);
    let replica = site.start();
    for user in ["ann", "bob", "cy"] {
        assert_eq!(replica.ask(&site.token(user), None).status, 200);
    }
}

#[test]
fn a_pool_that_running_turns_hold_is_busy_and_not_used_up() {
    let gate = Arc::new(RwLock::new(()));
    let held = Arc::clone(&gate);
    let provider = Server::answering(move |_| {
        drop(held.read());
        Reply::text("Hi")
    });
    let site = Site::new(provider)
        .with("GARZONE_POOL_DAILY_TOKENS", 150_000)
        .with("GARZONE_MAX_OUTPUT_TOKENS", 100_000);
    let (replica, [ann, bob]) = (site.start(), ["ann", "bob"].map(|user| site.token(user)));
    let closed = gate.write().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| replica.ask(&ann, None));
        eventually(|| site.provider.listener.connections() == 1);
        let refused = replica.ask(&bob, None);
        drop(closed);
        assert_eq!(refused.refusal(), "429 rate_limited");
    });
    assert_eq!(replica.ask(&bob, None).status, 200);
}

#[test]
fn parallel_turns_cannot_outrun_the_token_limit() {
    let gate = Arc::new(RwLock::new(()));
    let held = Arc::clone(&gate);
    let provider = Server::answering(move |_| {
        drop(held.read());
        Reply::text("Hi")
    });
    let site =
        Site::new(provider).with("GARZONE_DAILY_TOKENS", 350_000).with("GARZONE_MAX_OUTPUT_TOKENS", 100_000);
    let (replicas, token) = ([site.start(), site.start()], site.token("ann"));
    let closed = gate.write().unwrap();
    std::thread::scope(|scope| {
        let race = scope.spawn(|| racing(20, |index| replicas[index % 2].ask(&token, None).status));
        eventually(|| {
            replicas.iter().map(|one| one.log().matches("quota_exceeded").count()).sum::<usize>() == 17
        });
        drop(closed);
        assert_eq!(race.join().unwrap().iter().filter(|status| **status == 200).count(), 3);
    });
    assert_eq!(replicas[0].account(&token).usage().unwrap().tokens.used, 45);

    // Nor can the day's first request, by its size.
    let long = [Message::user("word ".repeat(60_000))];
    let error = replicas[0].provider(&site.token("bob"), "default").turn(&long, &[]).unwrap_err();
    assert_eq!((error.kind(), site.provider.requests().len()), (ErrorKind::ContextLength, 3));
    assert!(site.with("GARZONE_DAILY_TOKENS", 100_000).refusal().contains("GARZONE_MAX_OUTPUT_TOKENS"));
}

#[test]
fn no_option_lifts_the_output_cap() {
    let mut site = Site::greeting().with("GARZONE_MAX_OUTPUT_TOKENS", 100);
    for (format, extra) in [
        ("chat", json!({"max_tokens": 101})),
        ("chat", json!({"max_tokens": null})),
        ("chat", json!({"max_tokens": -1})),
        ("chat", json!({"max_completion_tokens": 101})),
        ("chat", json!({"n": 2})),
        ("anthropic", json!({"max_tokens": 101})),
        ("ollama", json!({"options": {"num_predict": -1}})),
        ("ollama", json!({"max_tokens": 101})),
        ("responses", json!({"max_output_tokens": 101})),
        ("gemini", json!({"generationConfig": {"maxOutputTokens": 101}})),
    ] {
        site = site.with("GARZONE_COMPATIBLE_OPTIONS", json!({"format": format, "extraBody": extra}));
        assert!(site.refusal().contains("would lift the output cap"), "{extra}");
    }
    let renamed = json!({"extraBody": {"max_tokens": null, "max_completion_tokens": 100}});
    let formats = ["anthropic", "responses", "gemini", "ollama"].map(|format| json!({"format": format}));
    for options in formats.into_iter().chain([renamed]) {
        site = site.with("GARZONE_COMPATIBLE_OPTIONS", options);
        site.start();
    }
    for (own, sent) in [(50, 50), (500, 100)] {
        site = site.with("GARZONE_COMPATIBLE_OPTIONS", json!({"maxOutputTokens": own}));
        site.start().ask(&site.token("ann"), None).frames();
        assert_eq!(site.provider.requests().pop().unwrap().json()["max_tokens"], sent);
    }
}

#[test]
fn a_refused_turn_costs_no_tokens_and_one_of_unknown_cost_the_most() {
    let unreported = events([json!({"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}]})]);
    let site = Site::new(Server::start([Reply::status(500, "oops"), Reply::stream(unreported)]));
    let (replica, token) = (site.start(), site.token("ann"));
    let cost = || {
        replica.ask(&token, None).frames();
        replica.account(&token).usage().unwrap().tokens.used
    };
    assert_eq!([cost(), cost()], [0, 8_192 + site.provider.requests()[1].body.len() as u64]);
}

#[test]
fn the_pool_serves_nobody_unless_metering_is_on() {
    let site = Site::greeting().with("GARZONE_METERING", "");
    let (replica, token) = (site.start(), site.token("ann"));
    assert_eq!(replica.ask(&token, None).refusal(), "403 key_required");
    let error = replica.provider(&token, "default").turn(&hello(), &[]).unwrap_err();
    assert!(
        error.message().contains("the server reports (HTTP 403): set your own compatible key"),
        "{error}"
    );
    assert!(site.provider.requests().is_empty());
    let usage = replica.account(&token).usage().unwrap();
    assert_eq!((usage.metering, usage.requests.limit), (false, 0));
    replica.account(&token).set_key("compatible", OWN_KEY).unwrap();
    assert_eq!(replica.ask(&token, None).headers["garzone-key-source"], "user_byok");
}

#[test]
fn a_made_up_key_does_not_open_the_operators_own_server() {
    let site = Site::greeting().with("GARZONE_PROVIDERS", "");
    let (replica, token) = (site.start(), site.token("ann"));
    assert_eq!(
        replica.send("PUT", "keys/compatible", &token, r#"{"key": "x"}"#).refusal(),
        "403 not_enabled"
    );
    assert_eq!(replica.ask(&token, None).headers["garzone-key-source"], "arno_pool");
}

#[test]
fn by_default_users_may_set_keys_for_the_named_vendor_unless_a_gateway_stands_in_for_it() {
    let site = Site::greeting().with("GARZONE_PROVIDERS", "").with("GARZONE_METERING", "off");
    let site = site.with("GARZONE_MODEL", "anthropic/m");
    let token = site.token("ann");
    let takes = |site: &Site, provider| site.start().account(&token).set_key(provider, OWN_KEY).is_ok();
    assert!(takes(&site, "anthropic") && !takes(&site, "openai"));
    let gateway = json!({"baseUrl": site.provider.url()});
    assert!(!takes(&site.with("GARZONE_ANTHROPIC_OPTIONS", gateway), "anthropic"));
}

#[test]
fn an_outage_refuses_and_the_server_comes_back_by_itself() {
    let site = Site::greeting();
    let (replica, token) = (site.start(), site.token("ann"));
    replica.ask(&token, None).frames();
    site.database.during_an_outage(|| {
        assert_eq!(replica.ask(&token, None).refusal(), "503 unavailable");
        if site.database.url().is_some() {
            assert_eq!(replica.send("GET", "/health", "", "").status, 503);
        }
    });
    assert_eq!(site.provider.requests().len(), 1);
    eventually(|| replica.send("GET", "/health", "", "").status == 200);
    eventually(|| replica.ask(&token, None).status == 200);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn connections_that_die_in_silence_are_replaced() {
    let site = Site::greeting();
    let (replica, token) = (site.start(), site.token("ann"));
    site.database.during_a_failover(|| {
        // More requests than the replica has connections.
        assert_eq!(racing(16, |_| replica.ask(&token, None).status), [503; 16]);
    });
    eventually(|| replica.ask(&token, None).status == 200);
}

#[test]
fn the_rate_limit_holds_for_own_keys_and_for_each_user_alone() {
    let site = Site::greeting().with("GARZONE_METERING", "off").with("GARZONE_REQUESTS_PER_MINUTE", 2);
    let (replica, token) = (site.start(), site.token("ann"));
    replica.account(&token).set_key("compatible", OWN_KEY).unwrap();
    assert_eq!(replica.ask(&token, None).status, 200);
    let refused = replica.ask(&token, None);
    assert_eq!(refused.refusal(), "429 rate_limited");
    assert!((1..=30).contains(&refused.headers["retry-after"].to_str().unwrap().parse::<u8>().unwrap()));
    assert_eq!(replica.account(&token).keys().unwrap_err().kind(), ErrorKind::RateLimit);
    replica.account(&site.token("bob")).keys().unwrap();
}

#[test]
fn a_stream_counts_as_open_until_it_ends() {
    let site = Site::new(Server::start([endless()])).with("GARZONE_REQUESTS_AT_ONCE", 1);
    let (replica, token) = (site.start(), site.token("ann"));
    let request = garzone::TurnRequest { messages: &hello(), tools: &[], cancel: &garzone::Cancel::new() };
    let meanwhile = replica
        .provider(&token, "default")
        .stream(request, &mut |_| replica.account(&token).keys().map(drop));
    assert_eq!(meanwhile.unwrap_err().kind(), ErrorKind::RateLimit);
    eventually(|| replica.account(&token).keys().is_ok());
}
