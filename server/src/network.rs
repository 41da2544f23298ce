//! How this machine reaches other hosts: its proxy and the authorities that it trusts, for the browser and for Mynah itself.

use mynah_browser::{Proxy, Settings};
use mynah_model::ProblemKind;
use reqwest::{Certificate, ClientBuilder, NoProxy};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use url::Url;

use crate::error::Result;

/// Chromium never takes a proxy for these.
const LOOPBACK: &str = "localhost,127.0.0.0/8,::1";

#[derive(Clone)]
pub struct Network {
    proxy: Proxy,
    no_proxy: String,
    authorities: Vec<Vec<u8>>,
}

impl Network {
    pub fn of(settings: &Settings) -> Self {
        let Settings { proxy, no_proxy, authorities, .. } = settings.clone();
        Self { proxy, no_proxy, authorities }
    }

    /// Every client of HTTP begins here.
    pub fn client(&self) -> ClientBuilder {
        let authorities = self.authorities.iter().filter_map(|der| Certificate::from_der(der).ok());
        let client = reqwest::Client::builder().tls_certs_merge(authorities);
        match &self.proxy {
            Proxy::System(_) => client,
            Proxy::None => client.no_proxy(),
            Proxy::At(url) => reqwest::Proxy::all(url.clone()).into_iter().fold(client, |client, proxy| {
                client.proxy(proxy.no_proxy(NoProxy::from_string(&format!("{LOOPBACK},{}", self.no_proxy))))
            }),
        }
    }
}

pub fn proxy_address(text: &str) -> Option<Url> {
    let url = Url::parse(&if text.contains("://") { text.into() } else { format!("http://{text}") }).ok()?;
    (matches!(url.scheme(), "http" | "https") && url.has_host()).then_some(url)
}

/// The certificates in a PEM file.
pub fn authorities_in(path: &std::path::Path) -> Result<Vec<Vec<u8>>> {
    let refusal = |why: String| {
        ProblemKind::Invalid.because(format!(
            "MYNAH_CA_FILE is “{}”, {why}. Set it to a file of certificates in PEM form, or unset it.",
            path.display()
        ))
    };
    let read = CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<std::result::Result<Vec<_>, _>>);
    match read.map_err(|error| refusal(format!("which cannot be read ({error})")))? {
        all if all.is_empty() => Err(refusal("which holds no certificate".into())),
        all => Ok(all.iter().map(|der| der.to_vec()).collect()),
    }
}
