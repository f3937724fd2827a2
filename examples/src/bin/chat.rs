//! An `async machine` that talks to its own server. `cargo run --bin chat --features tokio`

fsm_core::fsm! {
    /// A client that pings while the line is quiet, and gives up when it stays so.
    async machine Client(server: SocketAddr);
    error io::Error;
    events Dial, Say(&'static str), Line(&str), Hangup;
    states {
        Offline,
        Connected(incoming: Incoming, outgoing: OwnedWriteHalf) { Greeting, Online },
        final Closed(why: &'static str),
    }

    Offline + Dial try let (incoming, outgoing) = dial(server).await? => Connected(incoming, outgoing);
    Greeting + enter do send(outgoing, "hello").await?;
    Greeting + Line("welcome") => Online;

    Offline | Greeting + Say => defer;
    Online + Say(text) try send(outgoing, text).await?;

    Online + Line("pong") => Online;
    Online + after(100ms) do send(outgoing, "ping").await?;
    Greeting | Online + after(1s) => Closed("the server went quiet");
    Connected + Hangup => Closed("the server hung up");
}

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep};

type Incoming = Lines<BufReader<OwnedReadHalf>>;

async fn dial(server: SocketAddr) -> io::Result<(Incoming, OwnedWriteHalf)> {
    let (read, write) = TcpStream::connect(server).await?.into_split();
    Ok((BufReader::new(read).lines(), write))
}

async fn send(outgoing: &mut OwnedWriteHalf, line: &str) -> io::Result<()> {
    outgoing.write_all(format!("{line}\n").as_bytes()).await
}

async fn run(server: SocketAddr) -> io::Result<Option<&'static str>> {
    let mut client = Client::new(server).await?;
    // This waits in the machine until the server has answered the greeting.
    client.handle(ClientEvent::Say("anyone there?"), server).await?;
    client.handle(ClientEvent::Dial, server).await?;
    loop {
        let pause = client.time_to_next_timer().unwrap_or(Duration::MAX);
        let Some(incoming) = client.state_data_mut().incoming else { break };
        // Only the waiting is raced. A call of the machine that lost a race would be dropped halfway.
        let since = Instant::now();
        let read = tokio::select! {
            read = incoming.next_line() => Some(read?),
            () = sleep(pause) => None,
        };
        client.tick(since.elapsed(), server).await?;
        if let Some(line) = read {
            client.handle(line.as_deref().map_or(ClientEvent::Hangup, ClientEvent::Line), server).await?;
        }
    }
    Ok(client.state_data().why.copied())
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
    Ok((serve(listener).await?, client.await??))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    let (heard, why) = converse().await?;
    println!("the server heard {heard:?}\nthe client closed: {}", why.unwrap_or("no reason"));
    Ok(())
}

#[tokio::test]
async fn it_pings_until_the_server_goes_quiet() -> io::Result<()> {
    let (heard, why) = converse().await?;
    assert_eq!((heard.join(" ").as_str(), why), ("hello anyone there? ping ping", Some("the server went quiet")));
    Ok(())
}

#[tokio::test]
async fn the_caller_gets_the_error_if_nobody_answers() -> io::Result<()> {
    let server = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?.local_addr()?;
    let mut client = Client::new(server).await?;
    let result = client.handle(ClientEvent::Dial, server).await.map_err(|error| error.kind());
    assert_eq!((result, client.state()), (Err(io::ErrorKind::ConnectionRefused), ClientState::Offline));
    Ok(())
}
