use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Command, Stdio};

use fsm_core::inspect;

use super::{INSPECTOR, request};

#[test]
fn only_reads_from_its_own_page_are_served() {
    let (own, port) = (format!("Host: {}", INSPECTOR.address()), INSPECTOR.address().port());
    let statuses = [
        request("GET /", &own),
        request("GET /poll", &format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}")),
        request("GET /", &format!("Host: game.example:{port}")),
        request("GET /poll", &format!("{own}\r\nOrigin: http://game.example")),
        request("GET /poll", &format!("{own}\r\nOrigin: null")),
        request("GET http://game.example/poll", &own),
        request("GET /poll", "Accept: */*"),
        request("POST /poll", &own),
        request("GET /other", &own),
    ];
    assert_eq!(statuses.map(|(status, _)| status), [200, 200, 403, 403, 403, 403, 403, 405, 404]);
}

fn status_for(host: &str) -> u16 {
    request("GET /", &format!("Host: {host}")).0
}

#[test]
fn every_name_for_loopback_works() {
    let own = ["LOCALHOST:1", "localhost.", "game.localhost:3764", "A.b.LocalHost", "[::1]:80", "[::1]", "127.0.0.2"];
    assert_eq!(own.map(status_for), [200; 7]);
    let foreign = ["localhost.example", "notlocalhost", "localhost:1@game.example", "192.0.2.1", "127.0.0.1.example"];
    assert_eq!(foreign.map(status_for), [403; 5]);
}

#[test]
fn a_host_works_once_it_is_allowed() {
    let (status, text) = request("GET /", "Host: DevKit.lan:3764");
    assert!(status == 403 && text.contains(r#"allow_host("devkit.lan")"#), "{text}");
    for given in ["DEVKIT.lan", "box_1:8080", "https://proxy.example/", "2001:db8::1"] {
        INSPECTOR.allow_host(given).unwrap();
    }
    let hosts = ["DevKit.lan:3764", "box_1", "proxy.example", "[2001:db8::1]:1", "other.devkit.lan"];
    assert_eq!(hosts.map(status_for), [200, 200, 200, 200, 403]);
    assert_eq!(request("GET /poll", "Host: proxy.example\r\nOrigin: https://proxy.example").0, 200);
    for given in ["", "*", "*.lan", "two names", "a.lan/page", "开发机"] {
        assert_eq!(INSPECTOR.allow_host(given).unwrap_err().kind(), ErrorKind::InvalidInput, "{given}");
    }
}

#[test]
fn a_reply_to_head_has_no_body() {
    let replies = [("/", "localhost"), ("/other", "localhost"), ("/", "game.example")]
        .map(|(path, host)| request(&format!("HEAD {path}"), &format!("Host: {host}")));
    assert_eq!(replies, [200, 404, 403].map(|status| (status, String::new())));
}

#[test]
fn a_port_in_use_is_an_error_that_names_it() {
    let error = inspect::start_at(INSPECTOR.address()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::AddrInUse);
    assert!(error.to_string().contains(&INSPECTOR.address().to_string()));
}

/// No idle connection ever times out, so the page could not get in by waiting.
#[test]
fn idle_connections_make_room_for_the_page() {
    let address = inspect::start_at((Ipv4Addr::LOCALHOST, 0)).unwrap().address();
    let mut idle = Vec::from_iter((0..100).map(|_| TcpStream::connect(address).unwrap()));
    let (mut page, mut response) = (TcpStream::connect(address).unwrap(), String::new());
    write!(page, "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n").unwrap();
    page.read_to_string(&mut response).unwrap();
    assert!(response.starts_with("HTTP/1.1 200"));
    assert_eq!(idle[0].read(&mut [0]).unwrap(), 0, "the oldest is closed");
}

#[test]
fn closed_tabs_and_garbage_print_nothing() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_knight"));
    let mut game =
        command.arg("0").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut greeting = String::new();
    std::io::BufRead::read_line(&mut std::io::BufReader::new(game.stdout.as_mut().unwrap()), &mut greeting).unwrap();
    let address = greeting.split('/').nth(2).unwrap();
    let many = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(200);
    for sent in [&many, "GET /poll HTT", "\0\u{1}garbage\r\n\r\n"].repeat(5) {
        TcpStream::connect(address).unwrap().write_all(sent.as_bytes()).unwrap();
    }
    let (mut page, mut response) = (TcpStream::connect(address).unwrap(), String::new());
    write!(page, "GET /poll HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n").unwrap();
    page.read_to_string(&mut response).unwrap();
    assert!(response.contains("knight"));
    let output = game.wait_with_output().unwrap();
    assert_eq!((output.status.success(), String::from_utf8(output.stderr).unwrap()), (true, String::new()));
}
