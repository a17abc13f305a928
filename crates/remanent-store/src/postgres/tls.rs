//! TLS, with libpq's meanings for `sslmode` and `sslrootcert`.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use super::settings::invalid;
use crate::{Error, Result};

/// An `sslmode`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Disable,
    Allow,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

impl Mode {
    pub fn parse(name: &str) -> Result<Self> {
        match name {
            "disable" => Ok(Self::Disable),
            "allow" => Ok(Self::Allow),
            "prefer" => Ok(Self::Prefer),
            "require" => Ok(Self::Require),
            "verify-ca" => Ok(Self::VerifyCa),
            "verify-full" => Ok(Self::VerifyFull),
            _ => Err(invalid(
                "`sslmode` must be disable, allow, prefer, require, verify-ca or verify-full",
            )),
        }
    }

    /// The mode to connect with, and the fallback if the server rejects it.
    pub fn attempts(self) -> (SslMode, Option<SslMode>) {
        match self {
            Self::Disable => (SslMode::Disable, None),
            Self::Allow => (SslMode::Disable, Some(SslMode::Require)),
            Self::Prefer => (SslMode::Prefer, Some(SslMode::Disable)),
            Self::Require | Self::VerifyCa | Self::VerifyFull => (SslMode::Require, None),
        }
    }
}

/// `sslmode`, `sslrootcert`, `sslcert` and `sslkey`.
pub struct TlsSettings {
    pub mode: Option<Mode>,
    pub roots: Option<PathBuf>,
    pub certificate: Option<PathBuf>,
    pub key: Option<PathBuf>,
}

impl TlsSettings {
    pub fn mode(&self) -> Mode {
        self.mode.unwrap_or(if self.trusts_system() { Mode::VerifyFull } else { Mode::Prefer })
    }

    /// Reads the files.
    pub fn load(&self) -> Result<MakeRustlsConnect> {
        // Deprecated only for lacking post-quantum key exchange.
        #[allow(deprecated)]
        let provider = Arc::new(crypto::ring::default_provider());
        let (roots, mut anchors) = (self.roots()?, RootCertStore::empty());
        anchors.add_parsable_certificates(roots.iter().flatten().cloned());
        let verifier = Verifier {
            roots,
            anchors,
            checks_name: self.mode() == Mode::VerifyFull,
            algorithms: provider.signature_verification_algorithms,
        };
        let builder = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(|cause| Error::Backend(cause.to_string()))?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        let mut config = match (&self.certificate, &self.key) {
            (None, None) => builder.with_no_client_auth(),
            (Some(certificate), Some(key)) => {
                // The parser's own message may quote a line of the key.
                let secret = PrivateKeyDer::from_pem_file(key)
                    .map_err(|_| unreadable("sslkey", key, "it must be an unencrypted PEM key"))?;
                builder
                    .with_client_auth_cert(certificates("sslcert", certificate)?, secret)
                    .map_err(|cause| unreadable("sslkey", key, cause))?
            }
            _ => return Err(invalid("`sslcert` and `sslkey` go together")),
        };
        config.alpn_protocols = vec![b"postgresql".to_vec()];
        Ok(MakeRustlsConnect::new(config))
    }

    fn trusts_system(&self) -> bool {
        self.roots.as_deref() == Some(Path::new("system"))
    }

    /// In any mode, the server's certificate is checked if there are roots to check it against.
    fn roots(&self) -> Result<Option<Vec<CertificateDer<'static>>>> {
        let default = || Some(std::env::home_dir()?.join(".postgresql/root.crt"));
        let file = self.roots.clone().or_else(|| default().filter(|path| path.exists()));
        match (self.mode(), file) {
            (Mode::VerifyFull, _) if self.trusts_system() => {
                Ok(Some(rustls_native_certs::load_native_certs().certs))
            }
            _ if self.trusts_system() => {
                Err(invalid("`sslrootcert=system` needs `sslmode=verify-full`"))
            }
            (Mode::Disable, _) => Ok(None),
            (_, Some(file)) => certificates("sslrootcert", &file).map(Some),
            (Mode::VerifyCa | Mode::VerifyFull, None) => Err(invalid(
                "this `sslmode` needs `sslrootcert` (a file, or `system`) or ~/.postgresql/root.crt",
            )),
            (_, None) => Ok(None),
        }
    }
}

fn certificates(parameter: &str, file: &Path) -> Result<Vec<CertificateDer<'static>>> {
    match CertificateDer::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(found) if found.is_empty() => Err(unreadable(parameter, file, "no PEM certificate")),
        found => found.map_err(|cause| unreadable(parameter, file, cause)),
    }
}

fn unreadable(parameter: &str, file: &Path, cause: impl Display) -> Error {
    Error::Location(format!("`{parameter}` {} cannot be used: {cause}", file.display()))
}

/// rustls's own checks, of which the mode chooses some.
#[derive(Debug)]
struct Verifier {
    /// `None` if any certificate is accepted.
    roots: Option<Vec<CertificateDer<'static>>>,
    anchors: RootCertStore,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        presented: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if let Self { roots: Some(roots), anchors, .. } = self {
            let parsed = ParsedCertificate::try_from(presented)?;
            // A self-signed certificate is often its own root, which rustls takes for no chain.
            if !roots.contains(presented) {
                let all = self.algorithms.all;
                verify_server_cert_signed_by_trust_anchor(
                    &parsed,
                    anchors,
                    intermediates,
                    now,
                    all,
                )?;
            }
            if self.checks_name {
                verify_server_name(&parsed, name)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
