//! What is checked of the server's certificate.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Checks {
    None,
    Issuer,
    /// The issuer, and the host's name.
    Name,
}

/// With no file of `roots`, the system's are trusted.
pub(super) fn connector(checks: Checks, roots: Option<&str>) -> Result<MakeRustlsConnect> {
    let provider = Arc::new(crypto::aws_lc_rs::default_provider());
    let mut listed = Vec::new();
    let issuers: Option<Arc<dyn ServerCertVerifier>> = match roots {
        _ if checks == Checks::None => None,
        None => {
            Some(Arc::new(rustls_platform_verifier::Verifier::new(provider.clone()).map_err(tls)?))
        }
        Some(file) => {
            let read = CertificateDer::pem_file_iter(file).and_then(Iterator::collect);
            listed = read.map_err(|error| tls(error).at("sslrootcert"))?;
            let mut store = RootCertStore::empty();
            store.add_parsable_certificates(Vec::clone(&listed));
            let builder =
                WebPkiServerVerifier::builder_with_provider(store.into(), provider.clone());
            Some(builder.build().map_err(|error| tls(error).at("sslrootcert"))?)
        }
    };
    let verifier = Arc::new(Verifier { checks, issuers, listed, provider: provider.clone() });
    let builder = ClientConfig::builder_with_provider(provider);
    let builder = builder.with_safe_default_protocol_versions().map_err(tls)?.dangerous();
    Ok(MakeRustlsConnect::new(
        builder.with_custom_certificate_verifier(verifier).with_no_client_auth(),
    ))
}

fn tls(error: impl std::fmt::Display) -> Error {
    Error::failed(format!("cannot set up TLS: {error}"))
}

#[derive(Debug)]
struct Verifier {
    checks: Checks,
    issuers: Option<Arc<dyn ServerCertVerifier>>,
    /// A self-signed certificate is its own root, which `issuers` would refuse.
    listed: Vec<CertificateDer<'static>>,
    provider: Arc<CryptoProvider>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> std::result::Result<ServerCertVerified, rustls::Error> {
        let checked = match &self.issuers {
            None => Ok(()),
            Some(_) if self.listed.contains(own) => verify_server_name(&own.try_into()?, name),
            Some(issuers) => issuers.verify_server_cert(own, chain, name, ocsp, now).map(drop),
        };
        match checked {
            // The name is checked last.
            Err(rustls::Error::InvalidCertificate(
                CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. },
            )) if self.checks == Checks::Issuer => {}
            checked => checked?,
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        own: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> std::result::Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &self.provider.signature_verification_algorithms;
        crypto::verify_tls12_signature(message, own, signed, algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        own: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> std::result::Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &self.provider.signature_verification_algorithms;
        crypto::verify_tls13_signature(message, own, signed, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<rustls::SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
