//! Serves the page and its one query, on a thread of its own.

use core::convert::Infallible;
use std::collections::VecDeque;
use std::net::SocketAddr;
use std::string::String;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use std::{format, io, thread};

use hyper::body::Incoming;
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use super::hosts::{Hosts, host_in};
use super::reports::{self, Poll};

/// One file, so that the page can save a copy of itself.
const PAGE: &str = concat!(
    include_str!("page/index.html"),
    "<style>\n",
    include_str!("page/style.css"),
    "</style>\n<script>\n'use strict';\n",
    include_str!("page/dom.js"),
    include_str!("page/recording.js"),
    include_str!("page/scene.js"),
    include_str!("page/identity.js"),
    include_str!("page/filter.js"),
    include_str!("page/values.js"),
    include_str!("page/explain.js"),
    include_str!("page/instances.js"),
    include_str!("page/notice.js"),
    include_str!("page/details.js"),
    include_str!("page/coverage.js"),
    include_str!("page/viewport.js"),
    include_str!("page/diagram.js"),
    include_str!("page/timeline.js"),
    include_str!("page/log.js"),
    include_str!("page/keys.js"),
    include_str!("page/main.js"),
    "</script>\n",
);
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; \
                      connect-src 'self'; img-src data:; frame-ancestors 'none'";
const TEXT: &str = "text/plain; charset=utf-8";
/// One more closes the oldest, so idle ones neither keep the page out nor use up the game's file handles.
const CONNECTIONS: usize = 64;

struct Site {
    hosts: Arc<Hosts>,
    /// This tells the page that the game has restarted.
    run: String,
}

pub fn spawn(address: SocketAddr, hosts: Arc<Hosts>) -> io::Result<SocketAddr> {
    let listener = std::net::TcpListener::bind(address)?;
    listener.set_nonblocking(true)?;
    let address = listener.local_addr()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let listener = {
        let _entered = runtime.enter();
        TcpListener::from_std(listener)?
    };
    let run = format!("{}-{}", std::process::id(), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos());
    let site = Arc::new(Site { hosts, run });
    thread::Builder::new().name("fsm inspector".into()).spawn(move || runtime.block_on(serve(listener, site)))?;
    Ok(address)
}

async fn serve(listener: TcpListener, site: Arc<Site>) {
    let mut open: VecDeque<JoinHandle<hyper::Result<()>>> = VecDeque::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // The process may be out of file handles, and trying again at once would take a whole core.
            thread::sleep(Duration::from_millis(50));
            continue;
        };
        open.retain(|connection| !connection.is_finished());
        if open.len() == CONNECTIONS
            && let Some(oldest) = open.pop_front()
        {
            oldest.abort();
        }
        let site = Arc::clone(&site);
        let service = service_fn(move |request| core::future::ready(Ok::<_, Infallible>(site.respond(&request))));
        let connection = http1::Builder::new().half_close(true).serve_connection(TokioIo::new(stream), service);
        open.push_back(tokio::spawn(connection));
        // An aborted connection is closed only once its task has had a turn.
        tokio::task::yield_now().await;
    }
}

impl Site {
    fn respond(&self, request: &Request<Incoming>) -> Response<String> {
        if let Some(refusal) = self.refusal(request) {
            return response(StatusCode::FORBIDDEN, TEXT, refusal);
        }
        if ![Method::GET, Method::HEAD].contains(request.method()) {
            let mut response = response(StatusCode::METHOD_NOT_ALLOWED, TEXT, "the inspector only serves GET".into());
            response.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET, HEAD"));
            return response;
        }
        match request.uri().path() {
            "/" => response(StatusCode::OK, "text/html; charset=utf-8", PAGE.into()),
            "/poll" => response(StatusCode::OK, "application/json", self.poll(request.uri().query().unwrap_or(""))),
            _ => response(StatusCode::NOT_FOUND, TEXT, "the inspector is at /".into()),
        }
    }

    fn refusal(&self, request: &Request<Incoming>) -> Option<String> {
        let values = |name| request.headers().get_all(name).iter().map(|value| value.to_str().unwrap_or(""));
        let target = request.uri().authority().map(|authority| authority.as_str());
        let Some(authority) = target.or_else(|| values(header::HOST).next()) else {
            return Some("the request names no host".into());
        };
        let (host, is_same) = (host_in(authority), |other: &str| other.eq_ignore_ascii_case(authority));
        if !self.hosts.accepts(&host) {
            return Some(format!(
                "the inspector does not answer to {host:?}; open it as localhost, \
                 or call `allow_host({host:?})` on what `inspect::start` returns"
            ));
        }
        let is_own_origin = |origin: &str| origin.split_once("://").is_some_and(|(_, authority)| is_same(authority));
        let is_own = values(header::HOST).all(is_same) && values(header::ORIGIN).all(is_own_origin);
        (!is_own).then(|| "the inspector answers only its own page".into())
    }

    fn poll(&self, query: &str) -> String {
        let pairs = || form_urlencoded::parse(query.as_bytes());
        let value = |key: &str| pairs().find(|(name, _)| name == key).map(|(_, value)| value).unwrap_or_default();
        // What the page knows of an earlier run means nothing in this one.
        let poll = (value("run") == self.run).then(|| Poll {
            since: value("since").parse().unwrap_or(0),
            follow: value("follow").parse().ok(),
            known_machines: value("machines").parse().unwrap_or(0),
        });
        serde_json::to_string(&reports::answer(&poll.unwrap_or_default(), &self.run)).expect("every key is a string")
    }
}

fn response(status: StatusCode, content_type: &'static str, body: String) -> Response<String> {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
