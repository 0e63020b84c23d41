//! The database behind a site, as its operator sees it.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::{env, fs, io, thread};

use reqwest::Url;
use sqlx::{AnyConnection, AssertSqlSafe, Connection, raw_sql};
use tokio::runtime::{Builder, Runtime};

use crate::server::Listener;

pub enum Database {
    Sqlite(PathBuf),
    /// A schema of its own, which servers reach through a link that can be cut.
    Postgres {
        url: String,
        schema: String,
        link: Listener,
        open: Arc<Mutex<Option<Vec<TcpStream>>>>,
        is_losing: Arc<AtomicBool>,
    },
}

struct Session(Runtime, AnyConnection);

impl Session {
    fn run(&mut self, sql: &str) {
        self.0.block_on(raw_sql(AssertSqlSafe(sql)).execute(&mut self.1)).unwrap();
    }
}

impl Database {
    pub fn new(data: &Path) -> Self {
        let Ok(url) = env::var("GARZONE_TEST_DATABASE_URL") else {
            return Self::Sqlite(data.join("garzone.sqlite"));
        };
        let address = Url::parse(&url).unwrap().socket_addrs(|| Some(5432)).unwrap();
        let open = Arc::new(Mutex::new(Some(Vec::new())));
        let sockets = Arc::clone(&open);
        let is_losing = Arc::new(AtomicBool::new(false));
        let losing = Arc::clone(&is_losing);
        let link = Listener::start(move |near| {
            let far = TcpStream::connect(&*address).unwrap();
            far.set_nodelay(true).unwrap();
            match &mut *sockets.lock().unwrap() {
                Some(sockets) => sockets.push(near.try_clone().unwrap()),
                None => return,
            }
            let pump = |mut from: &TcpStream, mut to: &TcpStream| {
                let mut buffer = vec![0; 1 << 16];
                while let Ok(length @ 1..) = from.read(&mut buffer) {
                    let bytes = &buffer[..length];
                    if losing.load(Ordering::SeqCst)
                        && String::from_utf8_lossy(bytes).contains("FROM garzone_")
                    {
                        let _ = io::copy(&mut from, &mut io::sink());
                        break;
                    }
                    if to.write_all(bytes).is_err() {
                        break;
                    }
                }
                let _ = to.shutdown(Shutdown::Both);
            };
            thread::scope(|scope| {
                scope.spawn(|| pump(&near, &far));
                pump(&far, &near);
            });
        });
        let schema = format!("test_{:016x}", fastrand::u64(..));
        let database = Self::Postgres { url, schema: schema.clone(), link, open, is_losing };
        database.run(&format!("CREATE SCHEMA {schema}"));
        database
    }

    /// The value of `DATABASE_URL`.
    pub fn url(&self) -> Option<String> {
        let Self::Postgres { url, schema, link, .. } = self else { return None };
        let mut url = Url::parse(url).unwrap();
        url.set_ip_host(link.address.ip()).and(url.set_port(Some(link.address.port()))).unwrap();
        url.query_pairs_mut().append_pair("options[search_path]", schema);
        Some(url.into())
    }

    fn session(&self) -> Session {
        sqlx::any::install_default_drivers();
        let url = match self {
            Self::Sqlite(path) => format!("sqlite:{}", path.display()),
            Self::Postgres { .. } => self.url().unwrap(),
        };
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let connection = runtime.block_on(AnyConnection::connect(&url)).unwrap();
        Session(runtime, connection)
    }

    pub fn run(&self, sql: &str) {
        self.session().run(sql);
    }

    /// Runs `work` while PostgreSQL cannot be reached, or SQLite cannot be written.
    pub fn during_an_outage(&self, work: impl FnOnce()) {
        match self {
            Self::Sqlite(_) => {
                let mut session = self.session();
                session.run("BEGIN EXCLUSIVE");
                work();
                session.run("ROLLBACK");
            }
            Self::Postgres { open, .. } => {
                for socket in open.lock().unwrap().take().unwrap() {
                    let _ = socket.shutdown(Shutdown::Both);
                }
                work();
                *open.lock().unwrap() = Some(Vec::new());
            }
        }
    }

    /// Runs `work` while each connection to PostgreSQL that sends a query stays open and is never answered again.
    pub fn during_a_failover(&self, work: impl FnOnce()) {
        let Self::Postgres { is_losing, .. } = self else {
            panic!("SQLite has no failover: run `make test-server`");
        };
        is_losing.store(true, Ordering::SeqCst);
        work();
        is_losing.store(false, Ordering::SeqCst);
    }

    /// All that a backup would hold.
    pub fn dump(&self) -> String {
        let bytes = match self {
            Self::Sqlite(path) => {
                let log = fs::read(path.with_extension("sqlite-wal")).unwrap_or_default();
                [fs::read(path).unwrap(), log].concat()
            }
            Self::Postgres { url, schema, .. } => {
                Command::new("pg_dump").args(["--schema", schema, url]).output().unwrap().stdout
            }
        };
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if let (Self::Postgres { schema, .. }, false) = (&*self, thread::panicking()) {
            self.run(&format!("DROP SCHEMA {schema} CASCADE"));
        }
    }
}
