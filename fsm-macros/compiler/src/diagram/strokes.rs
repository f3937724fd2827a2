//! The outlines of shapes and arrows, which the legend shares with the figures.

use super::figure::Look;
use super::svg::{Colour, Host, rectangle};
use crate::layout::{Point, Rect, Size};
use crate::lean::Lean;

const HEAD: i32 = 9;
const CORNER: i32 = 6;
const HOP: i32 = 4;

/// How a state's border differs from the usual.
#[derive(Clone, Copy, Default)]
pub struct Border {
    pub is_final: bool,
    pub is_region: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Stroke {
    pub is_dashed: bool,
    pub is_headless: bool,
    /// It starts at the border of a parent.
    pub has_ring: bool,
}

pub fn outline(host: Host, look: Look, rect: Rect, border: Border) -> String {
    let (Point { x, y }, radius) = (rect.middle(), rect.size.width / 2);
    let dashes = if border.is_region { r#" stroke-dasharray="7 4""# } else { "" };
    let diamond = |fill: &str| {
        format!(r#"<path d="M{x} {}l{radius} {radius}-{radius} {radius}-{radius}-{radius}z" {fill}/>"#, rect.top)
    };
    match look {
        Look::Leaf | Look::Closed if border.is_final => {
            let inner = Rect::around(rect.middle(), Size { width: rect.size.width - 6, height: rect.size.height - 6 });
            rectangle(rect, 8, &host.outlined(Colour::Fill))
                + &rectangle(inner, 5, r#"fill="none" stroke="currentColor""#)
        }
        Look::Leaf => rectangle(rect, 7, &(host.outlined(Colour::Fill) + dashes)),
        Look::Closed => rectangle(rect, 9, &format!(r#"{}{dashes} stroke-width="2.5""#, host.outlined(Colour::Fill))),
        Look::Parent => rectangle(
            rect,
            9,
            &format!(r#"fill="none" stroke="{}" stroke-opacity=".6"{dashes}"#, host.colour(Colour::Accent)),
        ),
        Look::Reference => rectangle(rect, 7, &format!(r#"{} stroke-opacity="0""#, host.outlined(Colour::Fill))),
        Look::Word => rectangle(rect, 12, &format!(r#"{} stroke-dasharray="2 2""#, host.outlined(Colour::Paper))),
        Look::Start | Look::Join => format!(r#"<circle cx="{x}" cy="{y}" r="{radius}"/>"#),
        Look::History => format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" {}/>"#, host.outlined(Colour::Paper)),
        Look::Fork => rectangle(rect, 0, ""),
        Look::Choice => diamond(&host.outlined(Colour::Paper)),
    }
}

/// `crossings` are where it hops over other arrows. They lie on its level steps.
pub fn arrow(host: Host, points: &[Point], crossings: &[Point], stroke: Stroke) -> String {
    let (start, end) = (points[0], points[points.len() - 1]);
    let mut path = format!("M{} {}", start.x, start.y);
    for (index, step) in points.windows(2).enumerate() {
        let (from, to) = (step[0], step[1]);
        let mut hops: Vec<i32> = crossings.iter().filter(|it| it.y == from.y && from.y == to.y).map(|it| it.x).gather();
        crate::ordered::sort_by_key(&mut hops, |x| (x - from.x).abs());
        for x in hops.into_iter().filter(|x| (from.x.min(to.x)..from.x.max(to.x)).contains(x)) {
            let way = (to.x - from.x).signum();
            path += &format!("H{}a{HOP} {HOP} 0 0 {} {} 0", x - way * HOP, u8::from(way > 0), way * HOP * 2);
        }
        path += &match points.get(index + 2) {
            Some(&next) => {
                let radius = CORNER.min(distance(from, to) / 2).min(distance(to, next) / 2);
                let (before, after) = (towards(to, from, radius), towards(to, next, radius));
                format!("L{} {}Q{} {} {} {}", before.x, before.y, to.x, to.y, after.x, after.y)
            }
            None => {
                let Point { x, y } = towards(to, from, if stroke.is_headless { 0 } else { HEAD - 2 });
                format!("L{x} {y}")
            }
        };
    }
    let dashes = if stroke.is_dashed { r#" stroke-dasharray="5 3""# } else { "" };
    let mut svg = format!(r#"<path d="{path}" fill="none" stroke="currentColor"{dashes}/>"#);
    if !stroke.is_headless {
        let base = towards(end, points[points.len() - 2], HEAD);
        let (dx, dy) = ((base.y - end.y).signum() * 4, (base.x - end.x).signum() * 4);
        svg += &format!(
            r#"<path d="M{} {}L{} {}l{} {}z" fill="currentColor"/>"#,
            end.x,
            end.y,
            base.x + dx,
            base.y + dy,
            -2 * dx,
            -2 * dy
        );
    }
    if stroke.has_ring {
        svg += &format!(r#"<circle cx="{}" cy="{}" r="4" {}/>"#, start.x, start.y, host.outlined(Colour::Paper));
    }
    svg
}

/// Where the level steps of one route pass the upright steps of another, away from the corners of both.
pub fn crossings(route: &[Point], other: &[Point]) -> Vec<Point> {
    let is_well_between = |at: i32, a: i32, b: i32| a.min(b) + CORNER < at && at < a.max(b) - CORNER;
    let mut found = Vec::new();
    for level in route.windows(2).filter(|step| step[0].y == step[1].y) {
        for upright in other.windows(2).filter(|step| step[0].x == step[1].x) {
            let (x, y) = (upright[0].x, level[0].y);
            if is_well_between(x, level[0].x, level[1].x) && is_well_between(y, upright[0].y, upright[1].y) {
                found.push(Point { x, y });
            }
        }
    }
    found
}

fn distance(a: Point, b: Point) -> i32 {
    (a.x - b.x).abs() + (a.y - b.y).abs()
}

fn towards(from: Point, to: Point, length: i32) -> Point {
    Point { x: from.x + (to.x - from.x).signum() * length, y: from.y + (to.y - from.y).signum() * length }
}
