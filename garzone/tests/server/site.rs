//! A deployment for one test: a data folder, a database, a scripted provider, and replicas.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use garzone::{Account, Document, Message, Provider, ProviderOptions};
use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempDir};

use crate::database::Database;
use crate::server::{Reply, Server, events};

pub const POOL_KEY: &str = "sk-pool-4Jq9wZt7Rb2mXc8LhV5n";
pub const OWN_KEY: &str = "sk-own-Yd3Kp6Fs1Gu0TeW9aNx7";

pub struct Site {
    pub database: Database,
    pub provider: Server,
    pub data: PathBuf,
    env: BTreeMap<String, String>,
    folder: TempDir,
}

impl Site {
    /// `compatible/small` is the pool, and users may bring keys for `compatible`.
    pub fn new(provider: Server) -> Self {
        let folder = TempDir::new().unwrap();
        let data = folder.path().join("data");
        let (database, url) = (Database::new(&data), provider.url());
        let env = database.url().map(|url| ("DATABASE_URL".into(), url)).into_iter().collect();
        Self { database, provider, data, env, folder }
            .with("GARZONE_MODEL", "compatible/small")
            .with("GARZONE_PROVIDERS", "compatible")
            .with("GARZONE_METERING", "on")
            .with("GARZONE_BASE_URL", url)
            .with("GARZONE_API_KEY", POOL_KEY)
            .with("GARZONE_COMPATIBLE_OPTIONS", r#"{"maxRetries": 0}"#)
    }

    /// Its provider says "Hello there." for 15 tokens.
    pub fn greeting() -> Self {
        Self::new(Server::answering(|_| Reply::text("Hello there.")))
    }

    /// An empty value is as good as none.
    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.env.insert(name.into(), value.to_string());
        self
    }

    /// Lets users bring keys for these vendors, all of which the scripted provider plays.
    pub fn with_vendors(self, names: &[&str]) -> Self {
        let options = json!({"baseUrl": self.provider.url(), "maxRetries": 0});
        let site = self.with("GARZONE_PROVIDERS", names.join(","));
        names
            .iter()
            .fold(site, |site, name| site.with(&format!("GARZONE_{}_OPTIONS", name.to_uppercase()), &options))
    }

    fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_garzone"));
        command
            .env_clear()
            // Windows opens no socket without it.
            .envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)))
            .envs(&self.env)
            .args(["serve", "--listen", "127.0.0.1:0", "--data"])
            .arg(&self.data);
        command
    }

    pub fn chore(&self, args: &[&str]) -> Output {
        self.command().args(args).output().unwrap()
    }

    pub fn token(&self, user: &str) -> String {
        let output = self.chore(&["token", user]);
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    pub fn start(&self) -> Replica {
        self.try_start().unwrap_or_else(|log| panic!("the server did not start: {log}"))
    }

    /// What the server says as it refuses to start.
    pub fn refusal(&self) -> String {
        self.try_start().err().expect("the server started")
    }

    fn try_start(&self) -> Result<Replica, String> {
        let log = NamedTempFile::new_in(&self.folder).unwrap();
        let process = self.command().stdout(Stdio::piped()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut replica = Replica { process, log, url: String::new() };
        let first = BufReader::new(replica.process.stdout.take().unwrap()).lines().next();
        let Some(line) = first else {
            assert_eq!(replica.process.wait().unwrap().code(), Some(2), "{}", replica.log());
            return Err(replica.log());
        };
        replica.url = line.unwrap().strip_prefix("Listening on ").unwrap().into();
        Ok(replica)
    }
}

pub struct Replica {
    pub process: Child,
    pub url: String,
    log: NamedTempFile,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: http::HeaderMap,
    pub body: String,
}

impl Answer {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("{self:?}"))
    }

    /// The status and the code, as `403 key_required`.
    pub fn refusal(&self) -> String {
        format!("{} {}", self.status, self.json()["error"]["code"].as_str().unwrap_or_default())
    }

    pub fn frames(&self) -> Vec<Value> {
        assert_eq!(self.status, 200, "{self:?}");
        let data = self.body.lines().filter_map(|line| line.strip_prefix("data: "));
        data.map(|frame| serde_json::from_str(frame).unwrap()).collect()
    }
}

impl Replica {
    /// `route` is under the API's prefix, unless it starts with a slash.
    pub fn send(&self, method: &str, route: &str, token: &str, body: impl AsRef<[u8]>) -> Answer {
        let prefix = if route.starts_with('/') { "" } else { "/api/v1/garzone/" };
        let mut request = http::Request::builder().method(method).uri(format!("{}{prefix}{route}", self.url));
        if !token.is_empty() {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let config = ureq::config::Config::builder().proxy(None).http_status_as_error(false);
        let agent = config.timeout_global(Some(Duration::from_secs(60))).build().new_agent();
        let (head, mut body) = agent.run(request.body(body.as_ref()).unwrap()).unwrap().into_parts();
        Answer { status: head.status.as_u16(), headers: head.headers, body: body.read_to_string().unwrap() }
    }

    pub fn ask(&self, token: &str, model: Option<&str>) -> Answer {
        self.send("POST", "stream", token, json!({"messages": hello(), "model": model}).to_string())
    }

    /// The library's client for `proxy/{model}`.
    pub fn provider(&self, token: &str, model: &str) -> Provider {
        let options = ProviderOptions {
            base_url: Some(self.url.clone()),
            api_key: Some(token.into()),
            max_retries: Some(0),
            ..ProviderOptions::new(format!("proxy/{model}"))
        };
        Provider::with_options(&options).unwrap()
    }

    pub fn account(&self, token: &str) -> Account {
        Account::of(&self.provider(token, "default")).unwrap()
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }
}

impl Drop for Replica {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub fn hello() -> Vec<Message> {
    vec![Message::user("Hello")]
}

/// A turn that says a word and never ends.
pub fn endless() -> Reply {
    Reply::stream(events([json!({"choices": [{"delta": {"content": "Well"}}]})])).then_stall()
}

pub fn document() -> Document {
    let title = json!({"id": "title", "type": "text", "props": {"text": "Starter"}});
    Document::parse(&json!({"id": "page", "type": "frame", "children": [title]}).to_string()).unwrap()
}

pub fn retitle() -> Reply {
    Reply::calls(&[("setProp", json!({"nodeIds": ["title"], "props": {"text": "Pro"}}))])
}

#[track_caller]
pub fn eventually(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Runs `work` for each number below `count`, each on its own thread, all starting together.
pub fn racing<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let (start, work) = (&std::sync::Barrier::new(count), &work);
    std::thread::scope(|scope| {
        let run = |index| {
            scope.spawn(move || {
                start.wait();
                work(index)
            })
        };
        let threads: Vec<_> = (0..count).map(run).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}
