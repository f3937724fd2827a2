//! The elements that a picture is made of, in the colours of its host.

use super::text::{FONT_SIZE, LINE_HEIGHT};
use super::typeset::{Line, Tone};
use crate::escape::escaped;
use crate::layout::{Point, Rect, Size};
use crate::lean::Lean;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Host {
    /// Each state links to its `anchor` on the same page.
    Rustdoc,
    /// Any page of ours that lights states and rows.
    #[cfg_attr(not(feature = "inspect"), expect(dead_code))]
    Inspector,
    File,
}

#[derive(Clone, Copy)]
pub enum Colour {
    Ink,
    Faint,
    Paper,
    Fill,
    Accent,
    Caution,
}

/// The id of a state's section on the page of its machine.
pub fn anchor(name: &str) -> String {
    format!("state.{name}")
}

impl Host {
    /// The themes of rustdoc and of the inspector set these variables. Image viewers know none.
    pub fn colour(self, colour: Colour) -> &'static str {
        let (themed, plain) = match colour {
            Colour::Ink => ("var(--main-color)", "#1f2328"),
            Colour::Faint => ("color-mix(in srgb,var(--main-color) 75%,var(--main-background-color))", "#57606a"),
            Colour::Paper => ("var(--main-background-color)", "#ffffff"),
            Colour::Fill => ("var(--code-block-background-color)", "#eef1f5"),
            Colour::Accent => ("var(--type-link-color)", "#0a58ca"),
            Colour::Caution => ("var(--code-highlight-lifetime-color)", "#9a4a00"),
        };
        if self == Self::File { plain } else { themed }
    }

    /// The attributes of a closed shape. Its border has the colour of its group.
    pub fn outlined(self, fill: Colour) -> String {
        format!(r#"fill="{}" stroke="currentColor""#, self.colour(fill))
    }

    /// One line of text, from the top left corner of its box.
    pub fn text(self, Point { x, y }: Point, line: &Line) -> String {
        let runs = line.0.iter().enumerate().map(|(index, (tone, text))| {
            let (colour, is_bold) = match tone {
                Tone::Name => (Some(Colour::Accent), true),
                Tone::Strong => (None, true),
                Tone::Plain => (None, false),
                Tone::Faint => (Some(Colour::Faint), false),
                Tone::Caution => (Some(Colour::Caution), false),
            };
            let fill = colour.map(|colour| format!(r#" fill="{}""#, self.colour(colour))).unwrap_or_default();
            let (weight, space) =
                (if is_bold { r#" font-weight="bold""# } else { "" }, if index > 0 { " " } else { "" });
            format!("<tspan{fill}{weight}>{space}{}</tspan>", escaped(text))
        });
        format!(r#"<text x="{x}" y="{}">{}</text>"#, y + LINE_HEIGHT / 2 + FONT_SIZE / 3, runs.gather::<String>())
    }

    pub fn centered_text(self, Point { x, y }: Point, line: &Line) -> String {
        self.text(Point { x: x - line.width() / 2, y }, line)
    }

    pub fn document(self, size: Size, description: &str, content: &str) -> String {
        let (Size { width, height }, ink) = (size, self.colour(Colour::Ink));
        let paper = rectangle(Rect { left: 0, top: 0, size }, 6, &format!(r#"fill="{}""#, self.colour(Colour::Paper)));
        // In a narrow window it shrinks as far as text of 11 px, and then scrolls.
        let least = (width * 11 + FONT_SIZE - 1) / FONT_SIZE;
        let host = match self {
            Self::Rustdoc => {
                format!(
                    r#"role="group" style="display:block;width:100%;height:auto;max-width:{width}px;min-width:{least}px""#
                )
            }
            Self::Inspector | Self::File => r#"role="img""#.to_owned(),
        };
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="fsm" width="{width}" height="{height}" {}>{paper}{content}</svg>"#,
            format_args!(
                r#"viewBox="0 0 {width} {height}" {host} aria-label="{}" {}"#,
                escaped(description),
                format_args!(
                    r#"xml:space="preserve" font-family="{FONTS}" font-size="{FONT_SIZE}" color="{ink}" fill="{ink}""#
                ),
            ),
        )
    }
}

/// rustdoc brings the first. None is wider than `text` assumes.
const FONTS: &str = "'Source Code Pro',Menlo,'DejaVu Sans Mono',Consolas,monospace";

pub fn rectangle(Rect { left, top, size: Size { width, height } }: Rect, radius: i32, attributes: &str) -> String {
    format!(r#"<rect x="{left}" y="{top}" width="{width}" height="{height}" rx="{radius}" {attributes}/>"#)
}

pub fn rule(Point { x, y }: Point, width: i32) -> String {
    format!(r#"<path d="M{x} {y}h{width}" stroke="currentColor" stroke-opacity=".25"/>"#)
}

/// Half a pixel more puts a thin line on one row of pixels.
pub fn shifted(Point { x, y }: Point, content: &str) -> String {
    format!(r#"<g transform="translate({x}.5 {y}.5)">{content}</g>"#)
}
