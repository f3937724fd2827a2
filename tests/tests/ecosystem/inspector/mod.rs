//! The inspector's server and what it records. `tests/browser` drives its page.

mod recording;
mod server;
mod texts;

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::LazyLock;

use fsm_core::inspect::{self, Inspector};
use serde_json::Value;

static INSPECTOR: LazyLock<Inspector> = LazyLock::new(|| inspect::start_at((Ipv4Addr::LOCALHOST, 0)).unwrap());

/// The status and the body.
fn request(first_line: &str, headers: &str) -> (u16, String) {
    let (mut stream, mut response) = (TcpStream::connect(INSPECTOR.address()).unwrap(), String::new());
    write!(stream, "{first_line} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").unwrap();
    stream.read_to_string(&mut response).unwrap();
    (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
}

fn poll() -> Value {
    request("GET /poll", "Host: localhost").1.parse().unwrap()
}

fn update_of(name: &str) -> Value {
    poll()["updates"].as_array().unwrap().iter().find(|update| update["instance"]["name"] == name).unwrap().clone()
}

fn records_of(name: &str) -> Vec<Value> {
    update_of(name)["records"].as_array().unwrap().clone()
}

/// Starts the inspector, and gives the machine its name.
macro_rules! named {
    ($name:expr, $machine:expr) => {{
        std::sync::LazyLock::force(&super::INSPECTOR);
        let mut machine = $machine;
        machine.inspect_as($name);
        machine
    }};
}
use named;
