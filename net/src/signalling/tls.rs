//! Whom to trust for `wss://`.

use std::path::Path;
use std::sync::Arc;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use tokio_tungstenite::Connector;

/// OpenSSL's name for a file of the only authorities to trust.
const AUTHORITIES_VARIABLE: &str = "SSL_CERT_FILE";

/// `None` stands for the public authorities, whose certificates are built in.
pub(super) fn connector() -> Result<Option<Connector>, String> {
    let Some(path) = std::env::var_os(AUTHORITIES_VARIABLE).filter(|path| !path.is_empty()) else {
        return Ok(None);
    };
    let mut authorities = RootCertStore::empty();
    let certificates = CertificateDer::pem_file_iter(&path)
        .and_then(Iterator::collect::<Result<Vec<_>, _>>)
        .unwrap_or_default();
    authorities.add_parsable_certificates(certificates);
    if authorities.is_empty() {
        return Err(format!(
            "{AUTHORITIES_VARIABLE} names {}, from which no certificate can be read",
            Path::new(&path).display()
        ));
    }
    #[expect(
        deprecated,
        reason = "it is the provider that the public authorities are checked with"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|error| error.to_string())?
        .with_root_certificates(authorities)
        .with_no_client_auth();
    Ok(Some(Connector::Rustls(Arc::new(config))))
}
