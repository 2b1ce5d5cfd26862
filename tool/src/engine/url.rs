//! Takes a problem's URL apart.

/// The host and the rest of a URL, both as written but for the host's letter case.
#[derive(Debug)]
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "`cargo test` needs only the host")
)]
pub struct Url<'a> {
    /// Without `www.` and the port.
    pub host: String,
    pub segments: Vec<&'a str>,
    pub query: &'a str,
}

impl<'a> Url<'a> {
    pub fn parse(url: &'a str) -> Self {
        let url = url.trim().split('#').next().unwrap_or_default();
        let (url, query) = url.split_once('?').unwrap_or((url, ""));
        let mut parts = url
            .split_once("://")
            .map_or(url, |(_, rest)| rest)
            .split('/');
        let host = parts
            .next()
            .and_then(|host| host.split(':').next())
            .unwrap_or_default()
            .to_lowercase();
        let segments = parts.filter(|segment| !segment.is_empty()).collect();
        Self {
            host: host.trim_start_matches("www.").to_owned(),
            segments,
            query,
        }
    }

    /// Whether the host is `domain` or lies below it.
    pub fn is_on(&self, domain: &str) -> bool {
        self.host
            .strip_suffix(domain)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    }
}
