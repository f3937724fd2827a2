//! A web page that shows machines as they run. It needs the cargo feature `inspect`.
//!
//! ```no_run
//! fsm_core::fsm! {
//!     #[fsm(inspect)]
//!     machine Door;
//!     states Closed, Open;
//!     Closed + Push => Open;
//!     Open + after(3s) => Closed;
//! }
//!
//! fn main() -> std::io::Result<()> {
//!     println!("Inspector at {}", fsm_core::inspect::start()?);
//!     let mut door = Door::new();
//!     door.inspect_as("front door");
//!     door.handle(DoorEvent::Push);
//!     Ok(())
//! }
//! ```

// Without a server, nothing reads what is recorded.
#![cfg_attr(target_family = "wasm", allow(dead_code))]

#[doc(hidden)]
#[path = "watch.rs"]
pub mod __watch;
mod clock;
mod described;
mod desk;
mod hosts;
mod leaves;
mod log;
#[doc(hidden)]
mod record;
#[doc(hidden)]
mod recorder;
mod registry;
mod reports;
#[cfg_attr(target_family = "wasm", path = "no_server.rs")]
mod server;
#[doc(hidden)]
mod snapshot;
mod tally;
#[doc(hidden)]
mod texts;

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::{fmt, io};

use hosts::Hosts;

const PORT: u16 = 3764;

/// A running inspector, which displays as its URL. It runs until the program ends, also if this is dropped.
#[derive(Clone, Debug)]
pub struct Inspector {
    address: SocketAddr,
    hosts: Arc<Hosts>,
}

/// Starts recording, and serves the page at `http://127.0.0.1:3764/`.
///
/// # Errors
/// If the port is in use, and always on WebAssembly.
pub fn start() -> io::Result<Inspector> {
    start_at((Ipv4Addr::LOCALHOST, PORT))
}

/// Like [`start`], at another address. Port 0 takes any free port.
///
/// There is no password: anyone who can reach the address can read your machines' states and data.
///
/// # Errors
/// If the address cannot be bound, and always on WebAssembly.
pub fn start_at(address: impl Into<SocketAddr>) -> io::Result<Inspector> {
    let wanted = address.into();
    let hosts = Arc::new(Hosts::of(wanted.ip()));
    let address = server::spawn(wanted, Arc::clone(&hosts)).map_err(|error| {
        io::Error::new(error.kind(), std::format!("the inspector cannot listen on {wanted}: {error}"))
    })?;
    clock::start();
    Ok(Inspector { address, hosts })
}

impl Inspector {
    /// Where it listens.
    #[must_use]
    pub const fn address(&self) -> SocketAddr {
        self.address
    }

    /// Lets a browser open the page under this host name too, such as that of a devkit or a container.
    ///
    /// Otherwise only `localhost`, names that end in `.localhost` and the inspector's IP address work, so that no web
    /// site can read your machines by pointing its own name at it.
    ///
    /// ```no_run
    /// let inspector = fsm_core::inspect::start_at(([0, 0, 0, 0], 3764))?;
    /// inspector.allow_host("devkit.lan")?;
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `name` is not one host name. A scheme and a port around it are ignored.
    pub fn allow_host(&self, name: &str) -> io::Result<()> {
        self.hosts.allow(name)
    }
}

impl fmt::Display for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "http://{}/", self.address)
    }
}
