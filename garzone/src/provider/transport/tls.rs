//! TLS that trusts the system's certificates, and further ones beside them.

use std::io;
use std::sync::Arc;

use once_cell::sync::OnceCell;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use rustls_platform_verifier::Verifier;

use super::deadlines::{Abort, Deadlines};
use super::socket::Stream;
use crate::error::{Error, Result};

/// The roots of one provider. The system's are loaded at the first `https` connection, and only once.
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

    pub(super) fn secure(&self, mut plain: Box<dyn Stream>, host: &str) -> io::Result<Box<dyn Stream>> {
        let name = ServerName::try_from(host.to_owned())
            .map_err(|_| Abort::Failed(Error::config(format!("{host} is no valid name for TLS"))))?;
        let mut session =
            ClientConnection::new(self.config(plain.deadlines())?, name).map_err(io::Error::other)?;
        session.complete_io(&mut plain)?;
        Ok(Box::new(StreamOwned::new(session, plain)))
    }

    fn config(&self, deadlines: &mut Deadlines) -> io::Result<Arc<ClientConfig>> {
        if let Some(config) = self.config.get() {
            return Ok(Arc::clone(config));
        }
        let roots = self.extra_roots.clone();
        let loaded =
            deadlines.wait_for(|| load(roots))?.map_err(|cause| Abort::Failed(cannot_start(cause)))?;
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

impl Stream for StreamOwned<ClientConnection, Box<dyn Stream>> {
    fn deadlines(&mut self) -> &mut Deadlines {
        self.sock.deadlines()
    }
}
