//! The part of the hero that statig can express: parents, guards, data and entry actions.

use std::time::Duration;

use super::shipped::{Body, HeroEvent, HeroState, Input, JUMP};

use super::Player;

fsm_core::fsm! {
    pub machine Legs(body: &mut Body, input: &Input);
    events Down, Up, Frame(Duration);
    states Grounded { Stand, Walk, Crouch(charge: f32 = 0.0) }, Air(lift: f32 = 0.0), Climb;

    Grounded + Frame if !body.on_ground => Air;
    Stand | Walk + Frame if input.jump => Air(JUMP);
    Stand + Frame if input.x != 0.0 => Walk;
    Walk + Frame if input.x == 0.0 => Stand;

    Air + enter do body.vy = *lift;
    Air + Frame if body.on_ground && body.vy <= 0.0 => Stand;
    Air + Frame if body.at_wall && input.x != 0.0 => Climb;
    Climb + Frame if !body.at_wall || input.x == 0.0 => Air;
    Climb + Frame do body.vy = 2.0;

    Stand | Walk + Down => Crouch;
    Crouch + Frame(dt) do *charge += dt.as_secs_f32();
    Crouch + Up if *charge >= 1.0 => Air(JUMP + charge.min(2.0) * 3.0);
    Crouch + Up => Stand;
}

fn event_of(press: HeroEvent) -> Option<LegsEvent> {
    match press {
        HeroEvent::Down => Some(LegsEvent::Down),
        HeroEvent::Up => Some(LegsEvent::Up),
        _ => None,
    }
}

impl Player for Legs {
    #[inline]
    fn press(&mut self, press: HeroEvent, body: &mut Body, input: &Input) {
        if let Some(event) = event_of(press) {
            self.handle(event, body, input);
        }
    }

    #[inline]
    fn tick(&mut self, dt: Duration, body: &mut Body, input: &Input) {
        self.handle(LegsEvent::Frame(dt), body, input);
    }

    #[inline]
    fn state(&self) -> HeroState {
        HeroState::ALL[self.state() as usize]
    }
}

pub mod with_statig {
    use statig::prelude::*;

    use super::LegsEvent::{self, Down, Frame, Up};
    use super::{Body, Duration, HeroEvent, HeroState, Input, JUMP, Player, event_of};

    pub struct Context<'a> {
        body: &'a mut Body,
        input: &'a Input,
    }

    pub struct Handlers;

    #[state_machine(initial = "State::stand()")]
    impl Handlers {
        #[superstate]
        fn grounded(context: &mut Context<'_>, event: &LegsEvent) -> Outcome<State> {
            match event {
                Frame(_) if !context.body.on_ground => Transition(State::air(0.0)),
                _ => Handled,
            }
        }

        #[state(superstate = "grounded")]
        fn stand(context: &mut Context<'_>, event: &LegsEvent) -> Outcome<State> {
            match event {
                Frame(_) if context.body.on_ground && context.input.jump => Transition(State::air(JUMP)),
                Frame(_) if context.body.on_ground && context.input.x != 0.0 => Transition(State::walk()),
                Down => Transition(State::crouch(0.0)),
                _ => Super,
            }
        }

        #[state(superstate = "grounded")]
        fn walk(context: &mut Context<'_>, event: &LegsEvent) -> Outcome<State> {
            match event {
                Frame(_) if context.body.on_ground && context.input.jump => Transition(State::air(JUMP)),
                Frame(_) if context.body.on_ground && context.input.x == 0.0 => Transition(State::stand()),
                Down => Transition(State::crouch(0.0)),
                _ => Super,
            }
        }

        #[state(superstate = "grounded")]
        fn crouch(charge: &mut f32, event: &LegsEvent) -> Outcome<State> {
            match event {
                Frame(dt) => {
                    *charge += dt.as_secs_f32();
                    Super
                }
                Up if *charge >= 1.0 => Transition(State::air(JUMP + charge.min(2.0) * 3.0)),
                Up => Transition(State::stand()),
                Down => Super,
            }
        }

        #[action]
        fn take_off(lift: &f32, context: &mut Context<'_>) {
            context.body.vy = *lift;
        }

        #[state(entry_action = "take_off", local_storage("lift: f32"))]
        fn air(context: &mut Context<'_>, event: &LegsEvent) -> Outcome<State> {
            match event {
                Frame(_) if context.body.on_ground && context.body.vy <= 0.0 => Transition(State::stand()),
                Frame(_) if context.body.at_wall && context.input.x != 0.0 => Transition(State::climb()),
                _ => Handled,
            }
        }

        #[state]
        fn climb(context: &mut Context<'_>, event: &LegsEvent) -> Outcome<State> {
            match event {
                Frame(_) if !context.body.at_wall || context.input.x == 0.0 => Transition(State::air(0.0)),
                Frame(_) => {
                    context.body.vy = 2.0;
                    Handled
                }
                _ => Handled,
            }
        }
    }

    pub struct Legs(InitializedStateMachine<Handlers>);

    impl Default for Legs {
        fn default() -> Self {
            let context = &mut Context { body: &mut Body::default(), input: &Input::default() };
            Self(Handlers.uninitialized_state_machine().init_with_context(context))
        }
    }

    impl Player for Legs {
        #[inline]
        fn press(&mut self, press: HeroEvent, body: &mut Body, input: &Input) {
            if let Some(event) = event_of(press) {
                self.0.handle_with_context(&event, &mut Context { body, input });
            }
        }

        #[inline]
        fn tick(&mut self, dt: Duration, body: &mut Body, input: &Input) {
            self.0.handle_with_context(&Frame(dt), &mut Context { body, input });
        }

        #[inline]
        fn state(&self) -> HeroState {
            match self.0.state() {
                State::Stand {} => HeroState::Stand,
                State::Walk {} => HeroState::Walk,
                State::Crouch { .. } => HeroState::Crouch,
                State::Air { .. } => HeroState::Air,
                State::Climb {} => HeroState::Climb,
            }
        }
    }
}
