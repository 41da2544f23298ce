//! Addresses as people type them.

use url::{Host, Url};

use crate::{Error, Result};

/// What a person typed as an http(s) address. The scheme may be left out, or be one of `schemes`.
pub fn web_address(typed: &str, schemes: &[String]) -> Result<String> {
    let is_allowed = |scheme: &str| matches!(scheme, "http" | "https") || schemes.iter().any(|own| own == scheme);
    let text = typed.trim();
    let bad = || Error::BadAddress(text.into());
    if let Some(url) = Url::parse(text).ok().filter(|url| is_allowed(url.scheme())) {
        return Ok(url.into());
    }
    let mut url = Url::parse(&format!("http://{text}")).map_err(|_| bad())?;
    let is_local = match url.host().ok_or_else(bad)? {
        Host::Domain(name) if name == "localhost" || name.ends_with(".localhost") => true,
        Host::Domain(name) if !name.contains('.') && url.port().is_none() => return Err(bad()),
        Host::Domain(_) => url.port().is_some(),
        Host::Ipv4(_) | Host::Ipv6(_) => true,
    };
    if !url.username().is_empty() || text.starts_with('/') || !is_local && url.set_scheme("https").is_err() {
        return Err(bad());
    }
    Ok(url.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_scheme_is_supplied() {
        assert_eq!(web_address(" example.com/a b ", &[]).unwrap(), "https://example.com/a%20b");
        assert_eq!(web_address("localhost:8000", &[]).unwrap(), "http://localhost:8000/");
        assert_eq!(web_address("127.0.0.1/x", &[]).unwrap(), "http://127.0.0.1/x");
    }

    #[test]
    fn only_web_addresses_pass() {
        for text in [
            "",
            "two words",
            "word",
            "file:///etc/passwd",
            "javascript:alert(1)",
            "chrome://version",
            "mailto:a@b.c",
            "/a.b",
        ] {
            assert!(web_address(text, &[]).is_err(), "{text}");
        }
    }
}
