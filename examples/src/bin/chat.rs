//! An `async machine` that talks to its own server. `cargo run --bin chat --features tokio`

fsm_core::fsm! {
    /// A client that pings while the line is quiet, and gives up when it stays so.
    async machine Client(server: SocketAddr, outgoing: &mut Option<OwnedWriteHalf>);
    events Dial, Line(&str), Hangup;
    states Offline, Connected(incoming: Incoming) { Greeting, Online }, final Closed(why: &'static str);

    Offline + Dial => match dial(server, outgoing).await {
        Ok(lines) => Connected(lines),
        Err(_) => Closed("nobody answered"),
    };
    Greeting + enter do send(outgoing, "hello").await;
    Greeting + Line("welcome") => Online;

    Online + Line("pong") => Online;
    Online + after(100ms) do send(outgoing, "ping").await;
    Greeting | Online + after(1s) => Closed("the server went quiet");
    Connected + Hangup => Closed("the server hung up");
    Connected + exit do *outgoing = None;
}

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep};

type Incoming = Lines<BufReader<OwnedReadHalf>>;

async fn dial(server: SocketAddr, outgoing: &mut Option<OwnedWriteHalf>) -> io::Result<Incoming> {
    let (read, write) = TcpStream::connect(server).await?.into_split();
    *outgoing = Some(write);
    Ok(BufReader::new(read).lines())
}

/// A failed write shows as a hangup on the next read.
async fn send(outgoing: &mut Option<OwnedWriteHalf>, line: &str) {
    if let Some(outgoing) = outgoing {
        let _ = outgoing.write_all(format!("{line}\n").as_bytes()).await;
    }
}

async fn run(server: SocketAddr) -> Option<&'static str> {
    let outgoing = &mut None;
    let mut client = Client::new(server, outgoing).await;
    client.handle(ClientEvent::Dial, server, outgoing).await;
    loop {
        let pause = client.time_to_next_timer().unwrap_or(Duration::MAX);
        let Some(incoming) = client.state_data_mut().incoming else { break };
        // Only the waiting is raced. A call of the machine that lost a race would be dropped halfway.
        let since = Instant::now();
        let read = tokio::select! {
            read = incoming.next_line() => Some(read),
            () = sleep(pause) => None,
        };
        client.tick(since.elapsed(), server, outgoing).await;
        match read {
            Some(Ok(Some(line))) => client.handle(ClientEvent::Line(&line), server, outgoing).await,
            Some(Ok(None) | Err(_)) => client.handle(ClientEvent::Hangup, server, outgoing).await,
            None => continue,
        };
    }
    client.state_data().why.copied()
}

/// Answers three lines and then no more. Returns all that it heard.
async fn serve(listener: TcpListener) -> io::Result<Vec<String>> {
    let (read, mut write) = listener.accept().await?.0.into_split();
    let (mut lines, mut heard) = (BufReader::new(read).lines(), Vec::new());
    while let Some(line) = lines.next_line().await? {
        if heard.len() < 3 {
            write.write_all(if line == "hello" { b"welcome\n" } else { b"pong\n" }).await?;
        }
        heard.push(line);
    }
    Ok(heard)
}

async fn converse() -> io::Result<(Vec<String>, Option<&'static str>)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let client = tokio::spawn(run(listener.local_addr()?));
    Ok((serve(listener).await?, client.await?))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    let (heard, why) = converse().await?;
    println!("the server heard {heard:?}\nthe client closed: {}", why.unwrap_or("no reason"));
    Ok(())
}

#[tokio::test]
async fn it_pings_until_the_server_goes_quiet() {
    let (heard, why) = converse().await.unwrap();
    assert_eq!((heard.join(" ").as_str(), why), ("hello ping ping ping", Some("the server went quiet")));
}
