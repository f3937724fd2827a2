//! The typed form: a socket that moves between states, and retries. `cargo run --bin connection`

fsm_core::fsm! {
    /// A connection to a game server.
    machine Connection(network: &mut Network);
    events Connect, Welcome, Say(&str), Close;
    states {
        Offline(failures: u32 = 0),
        Waiting(failures: u32),
        Greeting(socket: Socket),
        Online(socket: Socket),
        final GaveUp,
    }

    never Online before Greeting;
    /// It gets back online after any failure or `Close`, until it gives up.
    can reach Online | GaveUp;
    can reach Offline | GaveUp;

    Offline + Connect => match network.dial() {
        Ok(socket) => Greeting(socket) do socket.send("hello"),
        Err(_) if *failures >= 3 => GaveUp,
        Err(_) => Waiting(failures + 1),
    };
    Waiting + after(Duration::from_millis(100 << *failures)) => Offline(failures);

    Greeting + Welcome => Online(socket);
    Online + Say(text) do socket.send(text);
    Online + Close => Offline do network.hang_up(socket);
}

use std::io;
use std::time::Duration;

use connection::outcome::OfflineOnConnect;

/// A simulated network, which refuses its first calls.
#[derive(Default)]
struct Network {
    refusals: u32,
    received: Vec<String>,
}

/// Not `Clone`, so the table can only move it.
struct Socket(Vec<String>);

impl Network {
    fn dial(&mut self) -> io::Result<Socket> {
        let Some(left) = self.refusals.checked_sub(1) else { return Ok(Socket(Vec::new())) };
        self.refusals = left;
        Err(io::ErrorKind::ConnectionRefused.into())
    }

    fn hang_up(&mut self, socket: Socket) {
        self.received.extend(socket.0);
    }
}

impl Socket {
    fn send(&mut self, text: &str) {
        self.0.push(text.to_owned());
    }
}

/// Only a connection that is online can come out of this.
fn connect(network: &mut Network, mut sleep: impl FnMut(Duration)) -> Option<connection::Online> {
    let mut offline = Connection::new_typed(network);
    loop {
        let waiting = match offline.connect(network) {
            OfflineOnConnect::Greeting(greeting) => return Some(greeting.welcome(network)),
            OfflineOnConnect::Waiting(waiting) => waiting,
            OfflineOnConnect::GaveUp(_) => return None,
        };
        let pause = waiting.time_to_next_timer()?;
        sleep(pause);
        let ConnectionTyped::Offline(again) = waiting.tick(pause, network) else { return None };
        offline = again;
    }
}

fn main() {
    let network = &mut Network { refusals: 2, ..Network::default() };
    match connect(network, |pause| println!("refused; trying again in {pause:?}")) {
        Some(online) => {
            online.say("good game", network).close(network);
            println!("the server received {:?}", network.received);
        }
        None => println!("gave up"),
    }
}

#[test]
fn one_socket_carries_the_whole_conversation() {
    let network = &mut Network::default();
    connect(network, |_| panic!("no retry is needed")).unwrap().say("hi", network).close(network);
    assert_eq!(network.received, ["hello", "hi"]);
}

#[test]
fn it_backs_off_and_gives_up() {
    let mut pauses = Vec::new();
    let online = connect(&mut Network { refusals: 9, ..Network::default() }, |pause| pauses.push(pause.as_millis()));
    assert!(online.is_none());
    assert_eq!(pauses, [200, 400, 800]);
}
