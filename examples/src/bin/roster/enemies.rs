//! Each enemy keeps its health in `Fighting`, and all that it does inside that state.
//! So a part that is used `in Fighting` can interrupt any of them.

fsm_core::fsm! {
    /// Bites, and nothing more.
    #[fsm(drive, explore)]
    #[derive(Clone)]
    pub machine Slime(world: &mut World);
    states Fighting(hp: u32 = 4) { Wobble, Bite }, final Gone;

    use Hurtable(hp) in Fighting;
    use Attack(world, "the slime's bite", 250ms, 1) as Bite;

    Wobble + after(500ms) => Bite;
    Bite + done => Wobble;
    Fighting + done => Gone do world.tell("the slime bursts");
}

fsm_core::fsm! {
    /// Answers a sword at once, unless its guard is down.
    #[fsm(drive, explore)]
    #[derive(Clone)]
    pub machine Knight(world: &mut World);
    states Fighting(hp: u32 = 8) { Guard, Slash }, final Gone;

    // Above the `use`, so it wins over the part's rows.
    Guard + Hit(Weapon::Sword) => Slash do world.tell("the knight parries");
    use Hurtable(hp) in Fighting;
    use Attack(world, "the knight's slash", 500ms, 6) as Slash;

    Guard + after(2s) => Slash;
    Slash + done => Guard;
    Fighting + done => Gone do world.tell("the knight falls");
}

fsm_core::fsm! {
    /// Follows a quick attack with a slow one, and runs when badly hurt.
    #[fsm(drive, explore)]
    #[derive(Clone)]
    pub machine Wolf(world: &mut World);
    states Fighting(hp: u32 = 14) { Circle, Snap, Maul }, final Gone;

    use Hurtable(hp) in Fighting;
    use Attack(world, "the wolf's snap", 250ms, 2) as Snap;
    use Attack(world, "the wolf's maul", 750ms, 5) as Maul;

    Circle + after(250ms) => Snap;
    Snap + done => Maul;
    Maul + done => Circle;
    Circle | Snap | Maul + tick if *hp <= 3 => Gone do world.tell("the wolf flees");
    Fighting + done => Gone do world.tell("the wolf falls");
}

fsm_core::fsm! {
    /// Leaves when its quiver is empty.
    #[fsm(drive, explore)]
    #[derive(Clone)]
    pub machine Archer(world: &mut World);
    states Fighting(hp: u32 = 12, arrows: u32 = 2) { Nock, Shoot }, final Gone;

    use Hurtable(hp) in Fighting;
    use Attack(world, "the archer's arrow", 500ms, 3) as Shoot;

    Nock + done if *arrows > 0 => Shoot do *arrows -= 1;
    Nock + done => Gone do world.tell("the archer is out of arrows");
    Shoot + done => Nock;
    Fighting + done => Gone do world.tell("the archer falls");
}

fsm_core::fsm! {
    /// Gets up again, until its bones are burnt.
    #[fsm(drive, explore)]
    #[derive(Clone)]
    pub machine Skeleton(world: &mut World);
    states Fighting(hp: u32 = 4) { Chop }, Bones, final Gone;

    use Hurtable(hp) in Fighting;
    use Attack(world, "the skeleton's chop", 750ms, 3) as Chop;

    Chop + done => Chop;
    Fighting + done => Bones do world.tell("the skeleton collapses");
    Bones + Hit(Weapon::Fire) => Gone do world.tell("the bones burn");
    Bones + after(1500ms) => Fighting do world.tell("the skeleton gets up");
}

fsm_core::fsm! {
    /// The boss. At half health it takes to the air, where no sword reaches it.
    #[fsm(drive, explore)]
    #[derive(Clone)]
    pub machine Dragon(world: &mut World);
    states Fighting(hp: u32 = 20) { Grounded { Claw, Tail }, Flying { Soar, Breath } }, final Gone;

    Flying + Hit(Weapon::Sword) do world.tell("the dragon is out of reach");
    use Hurtable(hp) in Fighting;
    use Attack(world, "the dragon's claw", 500ms, 4) as Claw;
    use Attack(world, "the dragon's tail", 750ms, 7) as Tail;
    use Attack(world, "the dragon's breath", 750ms, 12) as Breath;

    Claw + done => Tail;
    Tail + done => Claw;
    Grounded + tick if *hp <= 10 => Flying do world.tell("the dragon takes off");
    Soar + after(250ms) => Breath;
    Breath + done => Soar;
    Fighting + done => Gone do world.tell("the dragon falls");

    // For trying the second phase without playing the first.
    #[cfg(debug_assertions)]
    Grounded + SkipPhase => Flying;
}

use crate::parts::{Attack, Hurtable};
use crate::world::{Weapon, World};
