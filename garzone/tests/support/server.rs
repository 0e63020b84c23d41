//! A scripted HTTP server on loopback, for tests that need a provider at the end of a real socket.
//!
//! ```ignore
//! #[path = "../support/server.rs"]
//! mod server;
//!
//! let server = Server::start([Reply::calls(&[("getSelection", json!({}))]), Reply::text("Done.")]);
//! let provider = server.provider(); // or pass `server.url()` as the base URL of `compatible/MODEL`
//! assert_eq!(server.requests()[1].json()["messages"][3]["role"], "tool");
//! ```

#![allow(dead_code, reason = "each test binary uses a part of it")]

use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use garzone::{Provider, ProviderOptions};
use serde_json::{Value, json};

/// A request as the server received it.
#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// The path and the query.
    pub target: String,
    /// With names in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).expect("the request's body is JSON")
    }

    /// The next request on a connection, unless the client has left.
    pub fn read(reader: &mut impl BufRead) -> Option<Self> {
        let mut lines = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let first = lines.next()?;
        let mut words = first.split(' ').map(str::to_owned);
        let (method, target) = (words.next()?, words.next()?);
        let header =
            |line: String| line.split_once(':').map(|(k, v)| (k.to_lowercase(), v.trim().to_owned()));
        let mut request =
            Self { method, target, headers: lines.filter_map(header).collect(), body: Vec::new() };
        request.body = vec![0; request.header("content-length").map_or(Some(0), |n| n.parse().ok())?];
        reader.read_exact(&mut request.body).ok()?;
        Some(request)
    }
}

/// What the server does about one request.
#[derive(Clone, Debug)]
pub struct Reply {
    /// `None` sends the body bare, with no HTTP around it.
    status: Option<u16>,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
    ending: Ending,
}

#[derive(Clone, Debug)]
enum Ending {
    KeepAlive,
    Close,
    HangUp,
    Stall,
    Repeat(Vec<u8>, Duration),
}

impl Reply {
    pub fn status(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status: Some(status), headers: Vec::new(), body: body.into(), ending: Ending::KeepAlive }
    }

    /// A 200 with this event stream.
    pub fn stream(body: impl Into<Vec<u8>>) -> Self {
        Self::status(200, body).header("content-type", "text/event-stream")
    }

    /// A Chat Completions turn that says this, a word at a time.
    pub fn text(text: &str) -> Self {
        Self::chat(text.split_inclusive(' ').map(|word| json!({"content": word})), "stop")
    }

    /// A Chat Completions turn that makes these calls.
    pub fn calls(calls: &[(&str, Value)]) -> Self {
        let deltas = calls.iter().enumerate().map(|(index, (name, arguments))| {
            let function = json!({"name": name, "arguments": arguments.to_string()});
            json!({"tool_calls": [{"index": index, "id": format!("call_{index}"), "function": function}]})
        });
        Self::chat(deltas, "tool_calls")
    }

    /// A Chat Completions turn of these deltas, which reports 10 tokens read and 5 written.
    pub fn chat(deltas: impl IntoIterator<Item = Value>, finish_reason: &str) -> Self {
        let chunks = deltas.into_iter().map(|delta| json!({"choices": [{"delta": delta}]}));
        let usage = json!({"prompt_tokens": 10, "completion_tokens": 5});
        let last = json!({"choices": [{"delta": {}, "finish_reason": finish_reason}], "usage": usage});
        Self::stream(events(chunks.chain([last])) + "data: [DONE]\n\n")
    }

    /// These bytes alone, and then the connection closes.
    pub fn raw(bytes: impl Into<Vec<u8>>) -> Self {
        Self { status: None, ..Self::status(0, bytes).then_hang_up() }
    }

    /// Nothing, until the client leaves.
    pub fn silence() -> Self {
        Self::raw("").then_stall()
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Ends the body properly, then closes the connection without having said that it would.
    pub fn then_close(self) -> Self {
        Self { ending: Ending::Close, ..self }
    }

    /// Closes the connection in the middle of the body.
    pub fn then_hang_up(self) -> Self {
        Self { ending: Ending::HangUp, ..self }
    }

    /// Leaves the body open until the client leaves.
    pub fn then_stall(self) -> Self {
        Self { ending: Ending::Stall, ..self }
    }

    /// Sends these bytes again and again, with a pause before each, until the client leaves.
    pub fn then_repeat(self, bytes: impl Into<Vec<u8>>, pause: Duration) -> Self {
        Self { ending: Ending::Repeat(bytes.into(), pause), ..self }
    }

    pub fn body(&self) -> &[u8] {
        &self.body
    }

    /// Whether the connection can take another request.
    fn send(&self, mut stream: &TcpStream) -> io::Result<bool> {
        let mut bytes = self.status.map_or_else(|| self.body.clone(), |status| self.message(status));
        if matches!(self.ending, Ending::KeepAlive | Ending::Close) {
            bytes.extend(b"0\r\n\r\n");
        }
        stream.write_all(&bytes)?;
        match &self.ending {
            Ending::KeepAlive => return Ok(true),
            Ending::Close | Ending::HangUp => {}
            Ending::Stall => drop(io::copy(&mut stream, &mut io::sink())),
            Ending::Repeat(bytes, pause) => {
                let chunk = chunk(bytes);
                loop {
                    thread::sleep(*pause);
                    stream.write_all(&chunk)?;
                }
            }
        }
        Ok(false)
    }

    fn message(&self, status: u16) -> Vec<u8> {
        let headers: String =
            self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head = format!("HTTP/1.1 {status} Scripted\r\ntransfer-encoding: chunked\r\n{headers}\r\n");
        [head.into_bytes(), chunk(&self.body)].concat()
    }
}

/// Each value as one server-sent event.
pub fn events(values: impl IntoIterator<Item = Value>) -> String {
    values.into_iter().map(|value| format!("data: {value}\n\n")).collect()
}

fn chunk(bytes: &[u8]) -> Vec<u8> {
    if bytes.is_empty() {
        Vec::new()
    } else {
        [format!("{:x}\r\n", bytes.len()).as_bytes(), bytes, b"\r\n"].concat()
    }
}

/// A port on loopback that gives each connection a thread, until it is dropped.
pub struct Listener {
    pub address: SocketAddr,
    connections: Arc<AtomicUsize>,
    stopped: Arc<AtomicBool>,
}

impl Listener {
    pub fn start(serve: impl Fn(TcpStream) + Send + Sync + 'static) -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").expect("a free port on loopback");
        let address = socket.local_addr().expect("a bound socket has an address");
        let listener = Self { address, connections: Arc::default(), stopped: Arc::default() };
        let (connections, stopped) = (Arc::clone(&listener.connections), Arc::clone(&listener.stopped));
        let serve = Arc::new(serve);
        thread::spawn(move || {
            for stream in socket.incoming().flatten().take_while(|_| !stopped.load(Ordering::SeqCst)) {
                connections.fetch_add(1, Ordering::SeqCst);
                let _ = stream.set_nodelay(true);
                let serve = Arc::clone(&serve);
                thread::spawn(move || serve(stream));
            }
        });
        listener
    }

    /// How many connections it has accepted.
    pub fn connections(&self) -> usize {
        self.connections.load(Ordering::SeqCst)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::SeqCst);
        // Wakes the accepting thread.
        let _ = TcpStream::connect(self.address);
    }
}

pub struct Server {
    pub listener: Listener,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// Gives these replies in order, whatever is asked, and a 400 after them.
    pub fn start(replies: impl IntoIterator<Item = Reply>) -> Self {
        let replies = Mutex::new(replies.into_iter().collect::<Vec<_>>().into_iter());
        Self::answering(move |_| {
            replies.lock().unwrap().next().unwrap_or_else(|| Reply::status(400, "the script has ended"))
        })
    }

    pub fn answering(answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let log = Arc::clone(&requests);
        let listener = Listener::start(move |stream| {
            let mut reader = BufReader::new(&stream);
            while let Some(request) = Request::read(&mut reader) {
                log.lock().unwrap().push(request.clone());
                if !answer(&request).send(&stream).unwrap_or(false) {
                    break;
                }
            }
        });
        Self { listener, requests }
    }

    /// `http://127.0.0.1:PORT`. Every path under it is served alike.
    pub fn url(&self) -> String {
        format!("http://{}", self.listener.address)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// Options that point `provider/model` here, with no key and no retries.
    pub fn options(&self, model: &str) -> ProviderOptions {
        ProviderOptions {
            base_url: Some(self.url()),
            api_key: Some(String::new()),
            max_retries: Some(0),
            ..ProviderOptions::new(model)
        }
    }

    /// A Chat Completions provider that talks to this server.
    pub fn provider(&self) -> Provider {
        Provider::with_options(&self.options("compatible/scripted")).expect("valid options")
    }
}
