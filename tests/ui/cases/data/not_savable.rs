struct Socket;

fsm_core::fsm! {
    #[fsm(serde)]
    machine Client;
    states Offline, Online(socket: Socket = Socket, sent: u32 = 0);
    Offline + Dial => Online;
    Online + Lost => Offline;
}

fn main() {}
