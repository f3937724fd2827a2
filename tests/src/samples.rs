//! Tables of a real size, as text.

pub const COMBO: &str = include_str!("../samples/combo.table");
pub const CONNECTION: &str = include_str!("../samples/connection.table");
pub const HERO: &str = include_str!("../samples/hero.table");
pub const MOST_AT_ONCE: &str = include_str!("../samples/most_at_once.table");
/// Too large for one sheet.
pub const SHOOTER: &str = include_str!("../samples/shooter.table");

/// Several tables, for a `Program`.
pub const PARTS: &str = include_str!("../samples/parts.tables");

pub const ALL: [(&str, &str); 14] = [
    ("awkward_text", crate::awkward_text::TEXT),
    ("chinese", include_str!("../samples/chinese.table")),
    ("combo", COMBO),
    ("connection", CONNECTION),
    ("enemy", include_str!("../samples/enemy.table")),
    ("fighter", include_str!("../samples/fighter.table")),
    ("gate", include_str!("../samples/gate.table")),
    ("hero", HERO),
    ("marks", include_str!("../samples/marks.table")),
    ("menu", include_str!("../samples/menu.table")),
    ("most_at_once", MOST_AT_ONCE),
    ("player", include_str!("../samples/player.table")),
    ("shooter", SHOOTER),
    ("tcp", include_str!("../samples/tcp.table")),
];
