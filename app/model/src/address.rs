//! The lasting part of a web address.

use crate::template::{WILDCARD, escape};

/// An address in three parts: `host:port`, `/path`, and the rest from its `?` or `#`.
pub fn split(url: &str) -> (&str, &str, &str) {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let (place, tail) = rest.split_at(rest.find(['?', '#']).unwrap_or(rest.len()));
    let (host, path) = place.split_at(if url.contains("://") { place.find('/').unwrap_or(place.len()) } else { 0 });
    (host, path, tail)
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
    if url.starts_with("http") { path_pattern(split(url).1, |_| false) } else { "about:blank".into() }
}

/// Whether two addresses belong to one site, going by the last two labels of their hosts.
pub fn is_same_site(a: &str, b: &str) -> bool {
    let site = |url| {
        let host: &str = split(url).0;
        let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
        name.rsplit('.').take(2).collect::<Vec<_>>()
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
    }
}
