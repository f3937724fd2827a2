//! In place of the server on WebAssembly, which has neither threads nor sockets to run it on.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use super::hosts::Hosts;

pub fn spawn(_: SocketAddr, _: Arc<Hosts>) -> io::Result<SocketAddr> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "WebAssembly cannot run a server; inspect a native build"))
}
