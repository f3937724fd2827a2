fsm_core::fsm! {
    states Lobby, Banned, Appeal, Playing;
    never Playing after Banned;

    Lobby + Report => Banned;
    Lobby + Join => Playing;
    Playing + Leave => Lobby;
    Banned + after(1min) => Appeal raise Join;
    Appeal + Join => defer;
    Appeal + after(1min) => Lobby;
}

fn main() {}
