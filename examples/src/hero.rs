//! A platformer hero: parents, regions, a tag, the stack and rules.

fsm_core::fsm! {
    /// A hero whose gun works whatever the legs do.
    #[cfg_attr(feature = "game", fsm(inspect, serde))]
    #[fsm(explore)]
    #[derive(Clone)]
    pub machine Hero(body: &mut Body, input: &Input);
    #[derive(Clone, Copy, Debug)]
    events Down, Up, Attack, Cast, Fire, Recoil, Hit(u32);
    states {
        parallel Alive(hp: u32 = 100) {
            Moves {
                Grounded { Stand, Walk, Crouch(charge: f32 = 0.0) },
                Air(lift: f32 = 0.0), Climb,
                SkillA, SkillB, Spell, Knockback,
            },
            Gun { Ready, Cooling },
        },
        final Dead,
    }
    tag Invincible = SkillB | Knockback;

    /// Nobody is invincible for good.
    can reach Dead;
    /// No row refills the health by entering `Alive` afresh, or cools the gun by entering `Gun`.
    never Alive after Alive;
    never Gun after Gun;
    never SkillB before SkillA;
    never Climb before Air;

    Moves except Invincible + Hit(damage) if damage >= *hp => Dead;
    Moves except Invincible + Hit(damage) => push Knockback do *hp -= damage;
    Knockback + after(500ms) => pop;

    // The first row that matches wins: falling beats jumping, which beats walking.
    Grounded + tick if !body.on_ground => Air;
    Stand | Walk + tick if input.jump => Air(JUMP);
    Stand + tick if input.x != 0.0 => Walk;
    Walk + tick if input.x == 0.0 => Stand;

    Air + enter do body.vy = *lift;
    Air + tick if body.on_ground && body.vy <= 0.0 => Stand;
    Air + tick if body.at_wall && input.x != 0.0 => Climb;
    Climb + update do body.vy = 2.0;
    Climb + tick if !body.at_wall || input.x == 0.0 => Air;

    Stand | Walk + Down => Crouch;
    Crouch + update(dt) do *charge += dt.as_secs_f32();
    Crouch + Up if *charge >= 1.0 => Air(JUMP + charge.min(2.0) * 3.0);
    Crouch + Up => Stand;

    Stand | Walk + Attack => SkillA;
    SkillA + Attack if self.ticks() >= 2 => SkillB;
    Stand | Walk + Cast => Spell;
    SkillA | SkillB + after(500ms) => Stand;
    Spell + after(1s) => Stand;

    Ready + Fire => Cooling raise Recoil;
    Cooling + after(300ms) => Ready;
    Air + Recoil do body.vx -= 1.0;
}

/// The upward speed of a plain jump.
pub const JUMP: f32 = 8.0;

/// What physics knows about the hero.
#[derive(Clone, Default)]
#[cfg_attr(feature = "game", derive(serde::Serialize, serde::Deserialize))]
pub struct Body {
    pub vx: f32,
    pub vy: f32,
    pub on_ground: bool,
    pub at_wall: bool,
}

/// The controls that are held.
#[derive(Clone, Default)]
pub struct Input {
    pub x: f32,
    pub jump: bool,
}
