use fsm_core::fsm;

fsm! {
    part Watching;
    states A;
    A + Go if self.state() == WatchingState::A => stay;
}

fn main() {}
