//! A certificate authority that lasts for one test.

use std::{fs, path::Path};

use native_tls::Identity;
use openssl::{
    asn1::Asn1Time,
    hash::MessageDigest,
    pkey::{PKey, Private},
    x509::{
        X509, X509Builder, X509NameBuilder,
        extension::{BasicConstraints, SubjectAlternativeName},
    },
};
use tempfile::NamedTempFile;
use tokio_native_tls::TlsAcceptor;
use uuid::Uuid;

use super::keys::p256;

pub struct Authority {
    key: PKey<Private>,
    certificate: X509,
    file: NamedTempFile,
}

impl Authority {
    pub fn new() -> Self {
        let key = p256();
        let mut draft = draft(&key, None);
        draft
            .append_extension(BasicConstraints::new().critical().ca().build().unwrap())
            .unwrap();
        draft.sign(&key, MessageDigest::sha256()).unwrap();
        let (certificate, file) = (draft.build(), NamedTempFile::new().unwrap());
        fs::write(&file, certificate.to_pem().unwrap()).unwrap();
        Self {
            key,
            certificate,
            file,
        }
    }

    /// The file with the authority's certificate, for `SSL_CERT_FILE`.
    pub fn file(&self) -> &Path {
        self.file.path()
    }

    /// Makes a TLS acceptor with a certificate for `address`. It offers both HTTP/1.1 and HTTP/2.
    pub fn certify(&self, address: &str) -> TlsAcceptor {
        let key = p256();
        let mut draft = draft(&key, Some(&self.certificate));
        let name = SubjectAlternativeName::new()
            .ip(address)
            .build(&draft.x509v3_context(None, None))
            .unwrap();
        draft.append_extension(name).unwrap();
        draft.sign(&self.key, MessageDigest::sha256()).unwrap();
        let identity = Identity::from_pkcs8(
            &draft.build().to_pem().unwrap(),
            &key.private_key_to_pem_pkcs8().unwrap(),
        );
        native_tls::TlsAcceptor::builder(identity.unwrap())
            .accept_alpn(&["h2", "http/1.1"])
            .build()
            .unwrap()
            .into()
    }
}

/// Starts a certificate, which is self-signed if there is no issuer.
fn draft(key: &PKey<Private>, issuer: Option<&X509>) -> X509Builder {
    let mut name = X509NameBuilder::new().unwrap();
    name.append_entry_by_text("CN", &Uuid::new_v4().to_string())
        .unwrap();
    let name = name.build();

    let mut draft = X509::builder().unwrap();
    // Extensions need X.509 version 3, which is encoded as 2.
    draft.set_version(2).unwrap();
    draft.set_subject_name(&name).unwrap();
    draft
        .set_issuer_name(issuer.map_or(&*name, |issuer| issuer.subject_name()))
        .unwrap();
    draft
        .set_not_before(&Asn1Time::from_unix(0).unwrap())
        .unwrap();
    draft
        .set_not_after(&Asn1Time::days_from_now(1).unwrap())
        .unwrap();
    draft.set_pubkey(key).unwrap();
    draft
}
