//! The `hero` example as a careful person would write it without a library.

use std::time::Duration;

use super::shipped::{Body, HeroEvent, HeroState, Input, JUMP};

use super::Player;

const SKILL: Duration = Duration::from_millis(500);
const SPELL: Duration = Duration::from_secs(1);
const KNOCKBACK: Duration = Duration::from_millis(500);
const RELOAD: Duration = Duration::from_millis(300);

#[derive(Clone, Copy)]
enum Move {
    Stand,
    Walk,
    Crouch { charge: f32 },
    Air,
    Climb,
    SkillA { left: Duration, ticks: u32 },
    SkillB { left: Duration },
    Spell { left: Duration },
    Dead,
}

pub struct Hero {
    hp: u32,
    doing: Move,
    /// While this runs, `doing` waits.
    knockback: Option<Duration>,
    reload: Option<Duration>,
}

impl Default for Hero {
    fn default() -> Self {
        Self { hp: 100, doing: Move::Stand, knockback: None, reload: None }
    }
}

impl Hero {
    fn leave_ground(&mut self, lift: f32, body: &mut Body) {
        (self.doing, body.vy) = (Move::Air, lift);
    }
}

fn count_down(left: Duration, dt: Duration) -> Option<Duration> {
    (left > dt).then(|| left - dt)
}

impl Player for Hero {
    #[inline]
    fn press(&mut self, press: HeroEvent, body: &mut Body, _: &Input) {
        match (press, self.doing) {
            (_, Move::Dead) => {}
            (HeroEvent::Fire, _) if self.reload.is_none() => {
                self.reload = Some(RELOAD);
                if self.state() == HeroState::Air {
                    body.vx -= 1.0;
                }
            }
            _ if self.knockback.is_some() => {}
            (HeroEvent::Hit(_), Move::SkillB { .. }) => {}
            (HeroEvent::Hit(damage), _) if damage >= self.hp => self.doing = Move::Dead,
            (HeroEvent::Hit(damage), _) => (self.hp, self.knockback) = (self.hp - damage, Some(KNOCKBACK)),
            (HeroEvent::Down, Move::Stand | Move::Walk) => self.doing = Move::Crouch { charge: 0.0 },
            (HeroEvent::Up, Move::Crouch { charge }) if charge >= 1.0 => {
                self.leave_ground(JUMP + charge.min(2.0) * 3.0, body)
            }
            (HeroEvent::Up, Move::Crouch { .. }) => self.doing = Move::Stand,
            (HeroEvent::Attack, Move::Stand | Move::Walk) => self.doing = Move::SkillA { left: SKILL, ticks: 0 },
            (HeroEvent::Attack, Move::SkillA { ticks: 2.., .. }) => self.doing = Move::SkillB { left: SKILL },
            (HeroEvent::Cast, Move::Stand | Move::Walk) => self.doing = Move::Spell { left: SPELL },
            _ => {}
        }
    }

    #[inline]
    fn tick(&mut self, dt: Duration, body: &mut Body, input: &Input) {
        self.reload = self.reload.and_then(|left| count_down(left, dt));
        let mut unspent = dt;
        if let Some(left) = self.knockback {
            self.knockback = count_down(left, dt);
            if self.knockback.is_some() {
                return;
            }
            unspent -= left;
        } else {
            match &mut self.doing {
                Move::Crouch { charge } => *charge += dt.as_secs_f32(),
                Move::Climb => body.vy = 2.0,
                Move::SkillA { ticks, .. } => *ticks += 1,
                _ => {}
            }
        }
        if let Move::SkillA { left, .. } | Move::SkillB { left } | Move::Spell { left } = &mut self.doing {
            match count_down(*left, unspent) {
                Some(rest) => *left = rest,
                None => self.doing = Move::Stand,
            }
        }
        match self.doing {
            Move::Stand | Move::Walk | Move::Crouch { .. } if !body.on_ground => self.leave_ground(0.0, body),
            Move::Stand | Move::Walk if input.jump => self.leave_ground(JUMP, body),
            Move::Stand if input.x != 0.0 => self.doing = Move::Walk,
            Move::Walk if input.x == 0.0 => self.doing = Move::Stand,
            Move::Air if body.on_ground && body.vy <= 0.0 => self.doing = Move::Stand,
            Move::Air if body.at_wall && input.x != 0.0 => self.doing = Move::Climb,
            Move::Climb if !body.at_wall || input.x == 0.0 => self.leave_ground(0.0, body),
            _ => {}
        }
    }

    #[inline]
    fn state(&self) -> HeroState {
        match self.doing {
            _ if self.knockback.is_some() => HeroState::Knockback,
            Move::Stand => HeroState::Stand,
            Move::Walk => HeroState::Walk,
            Move::Crouch { .. } => HeroState::Crouch,
            Move::Air => HeroState::Air,
            Move::Climb => HeroState::Climb,
            Move::SkillA { .. } => HeroState::SkillA,
            Move::SkillB { .. } => HeroState::SkillB,
            Move::Spell { .. } => HeroState::Spell,
            Move::Dead => HeroState::Dead,
        }
    }
}
