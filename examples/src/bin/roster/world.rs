//! What the enemies act on, and what the hero hits them with.

#[derive(Clone)]
pub struct World {
    pub hero_hp: u32,
    /// What has happened since it was last emptied.
    pub news: Vec<String>,
}

impl World {
    pub fn new() -> Self {
        Self { hero_hp: 100, news: Vec::new() }
    }

    pub fn tell(&mut self, news: &str) {
        self.news.push(news.to_owned());
    }

    pub fn strike_hero(&mut self, attack: &str, damage: u32) {
        self.hero_hp = self.hero_hp.saturating_sub(damage);
        self.news.push(format!("{attack} does {damage}"));
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Weapon {
    Sword,
    Fire,
    Frost,
}

impl Weapon {
    pub fn damage(self) -> u32 {
        match self {
            Self::Sword => 4,
            Self::Fire => 3,
            Self::Frost => 1,
        }
    }
}
