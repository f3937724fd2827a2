//! The graph. Its numbers are places in its own lists, but for states and rows, which are numbered as in `TABLE`.

/// A run starts at the first point.
#[derive(Default)]
pub struct Playbook {
    pub points: Vec<Point>,
    pub views: Vec<View>,
    pub prompts: Vec<Prompt>,
    pub buttons: Vec<Button>,
    pub lines: Vec<Line>,
    /// Each is the lines of a way, in order.
    pub passages: Vec<Vec<usize>>,
    pub excess: Option<Excess>,
}

#[derive(Default)]
pub struct Point {
    pub view: usize,
    /// Without one, the ways are calls. A lone way without a button is taken at once.
    pub prompt: Option<usize>,
    /// `None` past the limit.
    pub ways: Option<Vec<Way>>,
}

pub struct Way {
    pub button: Option<usize>,
    pub passage: usize,
    pub to: usize,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct View {
    pub active: Vec<usize>,
    /// What is on a stack, with the states that were active inside it, newest first.
    pub saved: Vec<usize>,
    /// The names of the kept events, oldest first.
    pub kept: Vec<String>,
}

/// A question about the user's code.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Prompt {
    pub question: String,
    pub code: String,
    pub row: Option<usize>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Button {
    pub kind: ButtonKind,
    /// It differs among the ways of a point, and does not depend on their order.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ButtonKind {
    Event,
    /// A timer, a deadline or a plain tick.
    Time,
    /// `clear_deferred`.
    Method,
    Answer,
}

/// One thing that happens.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub kind: LineKind,
    pub words: String,
    /// Follows the words.
    pub code: String,
    pub row: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineKind {
    Row,
    State,
    Action,
    Value,
    Event,
    /// An event comes to nothing.
    Refusal,
    Error,
}

/// The machine is past the limit, so the graph has only its shortest runs.
pub struct Excess {
    /// Each run of this many calls is there.
    pub calls: usize,
    pub ways: usize,
    /// What multiplies its situations, as in "its regions".
    pub causes: Vec<&'static str>,
}
