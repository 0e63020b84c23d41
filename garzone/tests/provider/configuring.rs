//! Names, options and the environment.

use garzone::provider::{Endpoint, SERVICES};
use garzone::{ErrorKind, Message, Provider, ProviderOptions, Result, ToolCall, Turn};
use serde_json::{Value, json};

use crate::codec::{CHAT, answered, body, endpoint, question};
use crate::server::{Reply, Request, Server};
use crate::streams::{FORMATS, Script};

fn provider(options: Value, variables: &[(&str, &str)]) -> Result<Provider> {
    let env = |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| value.to_string());
    Provider::with_env(&serde_json::from_value(options).unwrap(), &env)
}

/// The request that a recipe makes, with the loopback server in place of `HOST`.
fn sent(options: Value, variables: &[(&str, &str)], speaks: &str, messages: &[Message]) -> Request {
    let server = Server::start([Reply::stream(Script { tag: "a", text: "Hi", calls: &[] }.stream(speaks))]);
    let local = |text: &str| text.replace("HOST", &server.url());
    let variables: Vec<_> = variables.iter().map(|(name, value)| (*name, local(value))).collect();
    let variables: Vec<_> = variables.iter().map(|(name, value)| (*name, value.as_str())).collect();
    let provider = provider(local(&options.to_string()).parse().unwrap(), &variables).unwrap();
    assert_eq!(provider.turn(messages, &[]).unwrap().text(), "Hi");
    server.requests().remove(0)
}

#[test]
fn each_provider_reads_only_its_own_variables() {
    let env = |name: &str| Some(if name.ends_with("KEY") { name.into() } else { format!("https://{name}") });
    let seen = SERVICES.iter().map(|service| {
        let endpoint = Endpoint::new(&ProviderOptions::new(format!("{}/m", service.name)), &env).unwrap();
        let secrets = endpoint.headers().iter().filter(|(_, value)| value.is_sensitive());
        let secrets: String =
            secrets.map(|(name, value)| format!(" {name}: {}", value.to_str().unwrap())).collect();
        format!("{}{secrets}", endpoint.url())
    });
    let expected = [
        "https://api.openai.com/v1/responses authorization: Bearer OPENAI_API_KEY",
        "https://api.anthropic.com/v1/messages x-api-key: ANTHROPIC_API_KEY",
        "https://generativelanguage.googleapis.com/v1beta/models/m:streamGenerateContent?alt=sse x-goog-api-key: GEMINI_API_KEY",
        "https://openrouter.ai/api/v1/chat/completions authorization: Bearer OPENROUTER_API_KEY",
        "https://api.groq.com/openai/v1/chat/completions authorization: Bearer GROQ_API_KEY",
        "https://api.mistral.ai/v1/chat/completions authorization: Bearer MISTRAL_API_KEY",
        "https://api.x.ai/v1/chat/completions authorization: Bearer XAI_API_KEY",
        "https://api.deepseek.com/chat/completions authorization: Bearer DEEPSEEK_API_KEY",
        "https://AZURE_OPENAI_ENDPOINT/openai/v1/responses api-key: AZURE_OPENAI_API_KEY",
        "https://OLLAMA_HOST/api/chat",
        "https://GARZONE_BASE_URL/chat/completions authorization: Bearer GARZONE_API_KEY",
        "https://GARZONE_BASE_URL/api/v1/garzone/stream authorization: Bearer GARZONE_API_KEY",
    ];
    assert_eq!(seen.collect::<Vec<_>>(), expected);
}

#[test]
fn a_vendors_key_never_reaches_a_compatible_server() {
    let variables =
        [("GARZONE_MODEL", "compatible/a/b:7b"), ("GARZONE_BASE_URL", "HOST/v1/"), ("OPENAI_API_KEY", "k")];
    let request = sent(json!({}), &variables, "compatible", &question());
    assert_eq!((&*request.target, request.header("authorization")), ("/v1/chat/completions", None));
    assert_eq!(request.json()["model"], "a/b:7b");
}

#[test]
fn mistakes_are_named_before_anything_is_sent() {
    let local = |key: &str, value: Value| json!({"model": "ollama/m", key: value});
    let cases = [
        (json!({}), "GARZONE_MODEL"),
        (json!({"model": "gpt-5"}), "openai, anthropic"),
        (json!({"model": "openai/"}), "openai/MODEL"),
        (json!({"model": "anthropic/m"}), "needs a key, and ANTHROPIC_API_KEY is not set"),
        (json!({"model": "compatible/m"}), "GARZONE_BASE_URL"),
        (json!({"model": "google/../../files?x=", "apiKey": "k"}), "Gemini model's name"),
        (
            json!({"model": "groq/m", "baseUrl": "http://host.test"}),
            "GROQ_API_KEY is not sent over plain HTTP",
        ),
        (local("baseUrl", json!("localhost:8080")), "must look like"),
        (local("baseUrl", json!("http://localhost:80800")), "port"),
        (local("baseUrl", json!("http://me:pw@localhost")), "password"),
        (local("baseUrl", json!("https://host.test")), "SOCKS"),
        (local("apiKey", json!("a\r\nx-evil: 1")), "line break"),
        (local("headers", json!({"Content-Length": "1"})), "cannot be set"),
        (local("extraBody", json!({"tools": []})), "`tools`"),
        (local("idleTimeout", json!(0)), "idle time-out"),
        (local("maxOutputTokens", json!(0)), "at least 1"),
        (local("rootCertificate", json!("ca.pem")), "PEM text"),
    ];
    let variables =
        [("GROQ_API_KEY", "k"), ("ANTHROPIC_API_KEY", " "), ("HTTPS_PROXY", "socks5://127.0.0.1:1")];
    for (options, hint) in cases {
        let error = provider(options, &variables).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Config);
        assert!(error.message().contains(hint), "{error}");
    }
}

#[test]
fn a_bad_address_in_a_variable_names_the_variable() {
    let error = provider(json!({"model": "compatible/m"}), &[("GARZONE_BASE_URL", "localhost")]).unwrap_err();
    assert!(error.message().starts_with("GARZONE_BASE_URL: the base URL must"), "{error}");
}

#[test]
fn the_whole_address_serves_as_the_base_url() {
    for model in FORMATS {
        let whole = endpoint(model).url().to_string();
        let pasted = provider(json!({"model": model, "baseUrl": whole}), &[]).unwrap();
        assert_eq!(pasted.endpoint().url().to_string(), whole);
    }
}

#[test]
fn a_bare_host_gets_the_path_that_it_lacks() {
    for (options, expected) in [
        (json!({"model": "anthropic/m", "baseUrl": "https://api.anthropic.com"}), "/v1/messages"),
        (json!({"model": "anthropic/m", "baseUrl": "https://gateway.test/"}), "/v1/messages"),
        (
            json!({"model": "compatible/m", "baseUrl": "https://gateway.test", "format": "anthropic"}),
            "/v1/messages",
        ),
        (json!({"model": "groq/m", "baseUrl": "https://api.groq.com"}), "/openai/v1/chat/completions"),
        (json!({"model": "groq/m", "baseUrl": "https://gateway.test"}), "/chat/completions"),
    ] {
        assert_eq!(provider(options, &[]).unwrap().endpoint().url().path(), expected);
    }
}

#[test]
fn the_providers_variable_fills_in_what_the_options_leave_out() {
    let set = json!({"baseUrl": "HOST", "apiKey": "k", "maxOutputTokens": 9, "effort": "low",
        "headers": {"X-Team": "set", "x-more": "set"}, "extraBody": {"seed": 1, "more": {"a": 1, "b": 1}}});
    let variables = [
        ("GARZONE_MODEL", "groq/m"),
        ("GARZONE_GROQ_OPTIONS", &set.to_string()),
        ("GARZONE_XAI_OPTIONS", "["),
    ];
    let own = json!({"effort": "high", "headers": {"x-team": "own"}, "extraBody": {"seed": null, "more": {"a": 2}}});
    let request = sent(own, &variables, CHAT, &question());
    let headers = ["authorization", "x-team", "x-more"].map(|name| request.header(name).unwrap());
    assert_eq!(headers, ["Bearer k", "own", "set"]);
    let fields = ["max_tokens", "reasoning_effort", "seed", "more"].map(|name| request.json()[name].take());
    assert_eq!(json!(fields), json!([9, "high", null, {"a": 2, "b": 1}]));

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "\u{feff}{\"images\": false}\r\n").unwrap();
    let in_file = [("GARZONE_OLLAMA_OPTIONS_FILE", file.path().to_str().unwrap())];
    assert!(!provider(json!({"model": "ollama/m"}), &in_file).unwrap().endpoint().takes_images());
}

#[test]
fn that_variables_secrets_stay_put() {
    let with = |set: Value, base: &str| {
        provider(json!({"model": "groq/m", "baseUrl": base}), &[("GARZONE_GROQ_OPTIONS", &set.to_string())])
    };
    let set = json!({"baseUrl": "https://one.test", "apiKey": "hush", "headers": {"x-team": "hush"}});
    for (base, secrets) in [("https://one.test/v2", 2), ("https://two.test", 0), ("http://one.test", 0)] {
        let provider = with(set.clone(), base).unwrap();
        assert_eq!(
            provider.endpoint().headers().values().filter(|value| value.is_sensitive()).count(),
            secrets
        );
    }
    for (set, hint) in [
        (json!({"apiKey": "hush"}), "not sent over plain HTTP"),
        (json!({"maxRetries": "hush"}), "expected u32"),
        (json!({"effort": "hush"}), "`medium`"),
        (json!({"baseUrl": "hush"}), "must look like"),
    ] {
        let said = with(set, "http://two.test").unwrap_err().to_string();
        assert!(
            said.contains("GARZONE_GROQ_OPTIONS") && said.contains(hint) && !said.contains("hush"),
            "{said}"
        );
    }
}

#[test]
fn mistral_gets_one_cache_key_for_each_system_message() {
    let key = |system: &str, text: &str| {
        body("mistral/m", &[Message::system(system), Message::user(text)], &[])["prompt_cache_key"].take()
    };
    assert!(
        key("A", "Go").is_string() && key("A", "Go") == key("A", "Stop") && key("A", "Go") != key("B", "Go")
    );
    assert_eq!(body(CHAT, &question(), &[]).get("prompt_cache_key"), None);
    let options = json!({"model": "mistral/m", "baseUrl": "HOST", "extraBody": {"prompt_cache_key": "mine"}});
    assert_eq!(sent(options, &[], CHAT, &question()).json()["prompt_cache_key"], "mine");
}

#[test]
fn the_extra_body_is_merged_in() {
    let extra = json!({"generationConfig": {"temperature": 0}});
    let options =
        json!({"model": "google/models/m", "baseUrl": "HOST", "maxOutputTokens": 9, "extraBody": extra});
    let request = sent(options, &[], "google", &question());
    assert_eq!(request.json()["generationConfig"], json!({"maxOutputTokens": 9, "temperature": 0}));

    let options = json!({"model": "compatible/m", "baseUrl": "HOST", "extraBody": {"stream_options": null}});
    let body = sent(options, &[], "compatible", &question()).json();
    assert_eq!(body.as_object().unwrap().keys().collect::<Vec<_>>(), ["messages", "model", "stream"]);
}

#[test]
fn mistral_recipe() {
    let turn = Turn::new("", vec![ToolCall { id: "a".into(), name: "f".into(), arguments: "{}".into() }]);
    let messages = [question(), answered(&turn), vec![Message::user("Next")]].concat();
    let options = json!({"model": "mistral/m", "baseUrl": "HOST/v1", "maxOutputTokens": 9});
    let body = sent(options, &[], "mistral", &messages).json();
    let roles: Vec<_> = body["messages"].as_array().unwrap().iter().map(|message| &message["role"]).collect();
    assert_eq!(roles, ["system", "user", "assistant", "tool", "assistant", "user"]);
    assert_eq!((body.get("stream_options"), &body["max_tokens"]), (None, &json!(9)));
}

#[test]
fn azure_recipes() {
    let variables = [("AZURE_OPENAI_ENDPOINT", "HOST/"), ("AZURE_OPENAI_API_KEY", "k\n")];
    let request = sent(json!({"model": "azure/mine"}), &variables, "openai", &question());
    assert_eq!(request.target, "/openai/v1/responses");
    assert_eq!((request.header("api-key"), request.header("authorization")), (Some("k"), None));

    let base = "HOST/openai/deployments/mine?api-version=2024-10-21";
    let options = json!({"model": "azure/mine", "format": "chat", "baseUrl": base, "maxOutputTokens": 9});
    let request = sent(options, &variables, "compatible", &question());
    assert_eq!(request.target, "/openai/deployments/mine/chat/completions?api-version=2024-10-21");
    assert_eq!(request.json()["max_completion_tokens"], 9);
}

#[test]
fn cloudflare_gateway_recipes() {
    let routes = [
        ("openai/m", "openai", "/responses"),
        ("anthropic/m", "anthropic/v1", "/messages"),
        ("google/m", "google-ai-studio/v1beta", "/models/m:streamGenerateContent?alt=sse"),
        ("compatible/anthropic/m", "compat", "/chat/completions"),
    ];
    for (model, route, path) in routes {
        let headers = json!({"cf-aig-authorization": "Bearer gate"});
        let options =
            json!({"model": model, "baseUrl": format!("HOST/v1/acct/gw/{route}"), "headers": headers});
        let request = sent(options, &[("ANTHROPIC_API_KEY", "own")], model, &question());
        assert_eq!(request.target, format!("/v1/acct/gw/{route}{path}"));
        assert_eq!(request.header("cf-aig-authorization"), Some("Bearer gate"));
        assert_eq!(request.header("x-api-key"), (model == "anthropic/m").then_some("own"));
    }
}
