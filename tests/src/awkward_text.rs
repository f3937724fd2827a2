//! Text that means something to Markdown, HTML, DOT or Mermaid. Every page and export must show it as written.

macro_rules! machine_and_text {
    ($($table:tt)*) => {
        fsm_core::fsm! { $($table)* }
        pub const TEXT: &str = stringify!($($table)*);
    };
}

machine_and_text! {
    /// A doc comment stays **Markdown**.
    pub machine Awkward(text: &str);
    states End, State, Note { Node, Graph }, Direction, 站立的状态, final Digraph;
    tag Class = End | State;

    /// Pipes | "quotes" and `code`,
    /// on two lines.
    End + Edge if text == "a\"b\\c::d<e|f;g" => State;
    State + Edge if text == "<b>&amp; #9829; `x` [y](z) *w* $1$" => Note;
    Node + Edge if text.len() < 3 && [1, 2].contains(&1) || text == "%% {x} --> direction LR" => Graph;
    Graph + Edge if text == "two
lines" => Direction;
    Direction + Edge => match text { "</svg><script>alert(1)</script>" => 站立的状态, "\\N" => stay, _ => End };
    站立的状态 + 跳跃 => Digraph;
    Class + Style => End;
}

pub const GUARDS: [&str; 3] = [
    r#"text == "a\"b\\c::d<e|f;g""#,
    r#"text == "<b>&amp; #9829; `x` [y](z) *w* $1$""#,
    r#"text.len() < 3 && [1, 2].contains(&1) || text == "%% {x} --> direction LR""#,
];
