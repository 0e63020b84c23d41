//! TLS in front of a plain server on loopback, with a certificate made for the test.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::server::Listener;

pub struct TlsFront {
    pub listener: Listener,
    /// The PEM that a client must trust. It is good for `localhost` and `models.test`.
    pub certificate: String,
}

impl TlsFront {
    pub fn start(behind: SocketAddr) -> Self {
        let made = rcgen::generate_simple_self_signed(["localhost".into(), "models.test".into()]).unwrap();
        let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
        #[allow(deprecated, reason = "the library's own choice")]
        let builder = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
        let builder = builder.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config = Arc::new(builder.with_single_cert(vec![made.cert.der().clone()], key.into()).unwrap());
        let listener = Listener::start(move |client| {
            let secured =
                StreamOwned::new(ServerConnection::new(Arc::clone(&config)).unwrap(), polled(client));
            let _ = relay(secured, polled(TcpStream::connect(behind).unwrap()));
        });
        Self { listener, certificate: made.cert.pem() }
    }

    pub fn url(&self) -> String {
        format!("https://localhost:{}", self.listener.address.port())
    }
}

/// The stream with a short read time-out, as [`relay`] needs it.
pub fn polled(stream: TcpStream) -> TcpStream {
    stream.set_read_timeout(Some(Duration::from_millis(2))).unwrap();
    stream
}

/// Copies both ways until either side leaves.
pub fn relay(mut one: impl Read + Write, mut other: impl Read + Write) -> io::Result<()> {
    fn pump(from: &mut impl Read, to: &mut impl Write) -> io::Result<bool> {
        let mut buffer = [0; 8192];
        match from.read(&mut buffer) {
            Ok(length) => to.write_all(&buffer[..length]).and_then(|()| to.flush()).map(|()| length > 0),
            Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => Ok(true),
            Err(cause) => Err(cause),
        }
    }
    while pump(&mut one, &mut other)? && pump(&mut other, &mut one)? {}
    Ok(())
}
