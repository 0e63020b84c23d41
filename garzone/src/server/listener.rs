//! Accepting connections, and letting them go at the end.

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket, lookup_host};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::error::{Error, Result};

/// Room for every client to come back at once after a restart.
const BACKLOG: u32 = 4_096;
/// How long a connection may take to send a request's head. Load balancers keep idle ones for 60 s.
const HEAD_TIME: Duration = Duration::from_secs(75);
/// How long a client may take no byte of its reply. One that has vanished would otherwise keep its place.
#[cfg(target_os = "linux")]
const STALL_TIME: Duration = Duration::from_secs(60);
const MAX_HEAD: usize = 64 * 1024;
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

pub async fn bind(address: &str) -> Result<(TcpListener, SocketAddr)> {
    let bound = async {
        let address = lookup_host(address).await?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Windows this would let another process take the port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        let address = socket.local_addr()?;
        io::Result::Ok((socket.listen(BACKLOG)?, address))
    };
    bound
        .await
        .map_err(|cause| Error::config(format!("cannot listen on {address}: {cause}; give a free HOST:PORT")))
}

pub async fn serve(
    listener: TcpListener,
    router: Router,
    shutdown: impl Future<Output = ()>,
    grace: Duration,
) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_buf_size(MAX_HEAD);
    let (graceful, mut connections, mut shutdown) = (GracefulShutdown::new(), JoinSet::new(), pin!(shutdown));
    loop {
        tokio::select! {
            () = &mut shutdown => break,
            Some(_) = connections.join_next() => {}
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => {
                    // These fail only on a connection that is already gone.
                    let _ = stream.set_nodelay(true);
                    #[cfg(target_os = "linux")]
                    let _ = socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(STALL_TIME));
                    let service = TowerToHyperService::new(router.clone());
                    connections.spawn(graceful.watch(http.serve_connection(TokioIo::new(stream), service)));
                }
                Err(cause) => {
                    tracing::error!(%cause, "cannot accept a connection");
                    sleep(ACCEPT_PAUSE).await;
                }
            },
        }
    }
    drop(listener);
    tracing::info!(connections = connections.len(), "stopping");
    if timeout(grace, graceful.shutdown()).await.is_err() {
        tracing::warn!("the grace period is over, so running requests are cut off");
    }
    connections.shutdown().await;
}
