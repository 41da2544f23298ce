//! The lasting part of a web address.

use url::{Host, Position, Url};

use crate::template::{WILDCARD, escape};

/// An address in three parts. One that names no host is all path.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Address {
    /// With its port.
    pub host: String,
    pub path: String,
    /// From its `?` or `#`.
    pub rest: String,
}

impl Address {
    pub fn parse(address: &str) -> Self {
        let Ok(url) = Url::parse(address) else { return Self { path: address.into(), ..Self::default() } };
        let start = if url.has_authority() { Position::BeforePath } else { Position::BeforeScheme };
        Self {
            host: url[Position::BeforeHost..Position::AfterPort].into(),
            path: url[start..Position::AfterPath].into(),
            rest: url[Position::AfterPath..].into(),
        }
    }

    /// The host and the path, which is how messages name an address: a query may be long, or hold a token.
    pub fn place(&self) -> String {
        format!("{}{}", self.host, self.path)
    }
}

/// A pattern for `path` in which record numbers, and the segments that `is_data` picks, may be anything.
pub fn path_pattern(path: &str, is_data: impl Fn(&str) -> bool) -> String {
    let varies = |segment: &str| segment.contains(|c: char| c.is_ascii_digit()) || is_data(segment);
    let segments: Vec<_> =
        path.split('/').map(|segment| if varies(segment) { WILDCARD.into() } else { escape(segment) }).collect();
    segments.join("/")
}

/// How a frame is known from one run to the next.
pub fn frame_pattern(url: &str) -> String {
    if url.starts_with("http") { path_pattern(&Address::parse(url).path, |_| false) } else { "about:blank".into() }
}

/// Whether two addresses belong to one site, going by the list of public suffixes.
pub fn is_same_site(a: &str, b: &str) -> bool {
    let site = |address| {
        Some(match Url::parse(address).ok()?.host()? {
            Host::Domain(name) => psl::domain_str(name).unwrap_or(name).to_owned(),
            numeric => numeric.to_string(),
        })
    };
    site(a) == site(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn record_numbers_and_queries_stay_out_of_a_frame_pattern() {
        assert_eq!(frame_pattern("https://pay.example.com:8/orders/8812/card?t=1#x"), "/orders/{*}/card");
        assert_eq!(frame_pattern("about:srcdoc"), "about:blank");
    }

    #[test]
    fn a_site_spans_its_subdomains_and_ports() {
        assert!(is_same_site("https://app.example.com/a", "https://api.example.com:8443/b"));
        assert!(!is_same_site("https://app.example.com/a", "https://stats.example.net/b"));
        assert!(!is_same_site("https://shop.co.uk/a", "https://stats.co.uk/b"));
        assert!(!is_same_site("http://127.0.0.1/a", "http://10.0.0.1/b"));
    }
}
