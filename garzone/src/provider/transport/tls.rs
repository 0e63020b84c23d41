//! TLS that trusts the system's certificates and, unlike ureq's own, further ones beside them.

use std::io::{Read, Write};
use std::sync::Arc;
use std::{fmt, io};

use once_cell::sync::OnceCell;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use rustls_platform_verifier::Verifier;
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, Either, LazyBuffers, NextTimeout, Transport, TransportAdapter,
};

use super::deadlines::Deadlines;
use crate::error::{Error, Result};
use crate::provider::endpoint::bare_host;

/// The roots of one provider. The system's are loaded at the first `https` connection, and only once.
#[derive(Debug)]
pub struct TrustRoots {
    extra_roots: Vec<CertificateDer<'static>>,
    config: OnceCell<Arc<ClientConfig>>,
}

impl TrustRoots {
    pub fn new(pem: Option<&str>) -> Result<Self> {
        let mut extra_roots = Vec::new();
        if let Some(pem) = pem {
            let parsed = CertificateDer::pem_slice_iter(pem.trim_start_matches('\u{feff}').as_bytes());
            extra_roots = parsed.collect::<Result<_, _>>().unwrap_or_default();
            let (usable, unusable) =
                RootCertStore::empty().add_parsable_certificates(extra_roots.iter().cloned());
            if usable == 0 || unusable > 0 {
                return Err(Error::config(
                    "the root certificate must be PEM text, from -----BEGIN CERTIFICATE----- on",
                ));
            }
        }
        Ok(Self { extra_roots, config: OnceCell::new() })
    }

    /// Loads the system's roots now, for another HTTP stack.
    #[cfg(feature = "server")]
    pub fn into_config(self) -> Result<ClientConfig> {
        load(self.extra_roots).map_err(cannot_start)
    }

    fn config(&self, deadlines: &Deadlines) -> io::Result<Arc<ClientConfig>> {
        if let Some(config) = self.config.get() {
            return Ok(Arc::clone(config));
        }
        let roots = self.extra_roots.clone();
        let loaded =
            deadlines.wait_for(|| load(roots))?.map_err(|cause| deadlines.fail(cannot_start(cause)))?;
        Ok(Arc::clone(self.config.get_or_init(|| Arc::new(loaded))))
    }
}

fn cannot_start(cause: rustls::Error) -> Error {
    Error::config(format!("TLS cannot start; install the system's certificates, or pass a root: {cause}"))
}

fn load(extra_roots: Vec<CertificateDer<'static>>) -> Result<ClientConfig, rustls::Error> {
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but builds quickly and small everywhere"
    )]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let verifier = if extra_roots.is_empty() {
        Verifier::new(Arc::clone(&crypto))?
    } else {
        Verifier::new_with_extra_roots(extra_roots, Arc::clone(&crypto))?
    };
    let builder = ClientConfig::builder_with_provider(crypto).with_safe_default_protocol_versions()?;
    // rustls calls every verifier but its own dangerous; this is the operating system's.
    Ok(builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier)).with_no_client_auth())
}

/// The link of the connector chain that adds TLS.
#[derive(Debug)]
pub struct TlsConnector {
    pub trust: Arc<TrustRoots>,
    pub deadlines: Deadlines,
}

impl<In: Transport> Connector<In> for TlsConnector {
    type Out = Either<In, TlsTransport>;

    fn connect(
        &self,
        details: &ConnectionDetails<'_>,
        plain: Option<In>,
    ) -> Result<Option<Self::Out>, ureq::Error> {
        let plain = plain.ok_or(ureq::Error::ConnectionFailed)?;
        Ok(Some(if details.needs_tls() { Either::B(self.secure(details, plain)?) } else { Either::A(plain) }))
    }
}

impl TlsConnector {
    fn secure(&self, details: &ConnectionDetails<'_>, plain: impl Transport) -> io::Result<TlsTransport> {
        let name = ServerName::try_from(bare_host(details.uri).to_owned()).map_err(|_| {
            self.deadlines.fail(Error::config("the base URL's host is no valid name for TLS"))
        })?;
        let mut conn =
            ClientConnection::new(self.trust.config(&self.deadlines)?, name).map_err(io::Error::other)?;
        let mut sock = TransportAdapter::new(plain.boxed(), Arc::clone(&details.current_time));
        conn.complete_io(&mut sock)?;
        let buffers =
            LazyBuffers::new(details.config.input_buffer_size(), details.config.output_buffer_size());
        Ok(TlsTransport { stream: Box::new(StreamOwned { conn, sock }), buffers })
    }
}

pub struct TlsTransport {
    stream: Box<StreamOwned<ClientConnection, TransportAdapter>>,
    buffers: LazyBuffers,
}

impl Transport for TlsTransport {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, _: NextTimeout) -> Result<(), ureq::Error> {
        self.stream.write_all(&self.buffers.output()[..amount])?;
        Ok(self.stream.flush()?)
    }

    fn await_input(&mut self, _: NextTimeout) -> Result<bool, ureq::Error> {
        let length = self.stream.read(self.buffers.input_append_buf())?;
        self.buffers.input_appended(length);
        Ok(length > 0)
    }

    fn is_open(&mut self) -> bool {
        self.stream.sock.get_mut().is_open()
    }

    fn is_tls(&self) -> bool {
        true
    }
}

impl fmt::Debug for TlsTransport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TlsTransport").finish_non_exhaustive()
    }
}
