//! The names under which the page may be asked for.
//!
//! Another site could point its own name at this address and then read the answers, so a name must be allowed first.

use std::io;
use std::net::IpAddr;
use std::string::String;
use std::sync::{PoisonError, RwLock};
use std::vec::Vec;

#[derive(Debug)]
pub struct Hosts {
    own: IpAddr,
    allowed: RwLock<Vec<String>>,
}

impl Hosts {
    pub const fn of(own: IpAddr) -> Self {
        Self { own, allowed: RwLock::new(Vec::new()) }
    }

    /// `given` may be as it stands in a browser's address bar.
    pub fn allow(&self, given: &str) -> io::Result<()> {
        let host = host_in(given.split_once("://").map_or(given, |(_, rest)| rest).trim_end_matches('/'));
        let is_label = |label: &str| {
            !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        if !host.split('.').all(is_label) && host.parse::<IpAddr>().is_err() {
            let message = std::format!("{given:?} is not a host name; give one name in ASCII, such as \"devkit.lan\"");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        self.allowed.write().unwrap_or_else(PoisonError::into_inner).push(host);
        Ok(())
    }

    /// `host` comes from [`host_in`].
    pub fn accepts(&self, host: &str) -> bool {
        let is_ours = |ip: IpAddr| ip.is_loopback() || ip == self.own || self.own.is_unspecified();
        // RFC 6761 reserves `localhost` and every name under it for loopback.
        host.rsplit('.').next() == Some("localhost")
            || host.parse().is_ok_and(is_ours)
            || self.allowed.read().unwrap_or_else(PoisonError::into_inner).iter().any(|allowed| allowed == host)
    }
}

/// The name or address in `host:port`, spelled so that equal hosts compare equal.
pub fn host_in(authority: &str) -> String {
    let is_port = |(host, port): &(&str, &str)| {
        port.bytes().all(|byte| byte.is_ascii_digit()) && (host.ends_with(']') || !host.contains(':'))
    };
    let host = authority.rsplit_once(':').filter(is_port).map_or(authority, |(host, _)| host);
    host.strip_suffix('.').unwrap_or(host).trim_matches(['[', ']']).to_ascii_lowercase()
}
