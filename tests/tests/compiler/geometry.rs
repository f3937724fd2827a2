//! Each picture fits rustdoc's column, and nothing in it overlaps or can be taken for something else.

use fsm_compiler::layout::{Drawing, Form, Graph, Point, Rect, Route, Size};
use fsm_tests::compiled::lexed;
use fsm_tests::gallery::{self, Exhibit};
use fsm_tests::{large, samples};
use proc_macro2::TokenStream;

const COLUMN: i32 = 936;

fn overlap(a: Rect, b: Rect) -> bool {
    a.left < b.right() && b.left < a.right() && a.top < b.bottom() && b.top < a.bottom()
}

fn encloses(outer: Rect, inner: Rect) -> bool {
    outer.left <= inner.left
        && inner.right() <= outer.right()
        && outer.top <= inner.top
        && inner.bottom() <= outer.bottom()
}

fn distance(a: Rect, b: Rect) -> i32 {
    (a.left - b.right()).max(b.left - a.right()).max(a.top - b.bottom()).max(b.top - a.bottom()).max(0)
}

fn contains(graph: &Graph, outer: usize, inner: usize) -> bool {
    outer == inner || inner > 0 && contains(graph, outer, graph.nodes[inner].parent)
}

fn between(a: Point, b: Point) -> Rect {
    Rect { left: a.x.min(b.x), top: a.y.min(b.y), size: Size { width: (a.x - b.x).abs(), height: (a.y - b.y).abs() } }
}

fn steps(route: &Route) -> impl Iterator<Item = Rect> {
    route.points.windows(2).map(|step| between(step[0], step[1]))
}

/// The titles of the parents.
fn titles(graph: &Graph, boxes: &[Rect]) -> Vec<Rect> {
    let parents = (1..boxes.len()).filter(|&node| graph.nodes.iter().any(|it| it.parent == node));
    parents.map(|node| Rect { size: graph.nodes[node].size, ..boxes[node] }).collect()
}

fn check_boxes(name: &str, graph: &Graph, boxes: &[Rect]) {
    let titles = titles(graph, boxes);
    for (node, &rect) in boxes.iter().enumerate().skip(1) {
        let wanted = graph.nodes[node].size;
        assert!(rect.size.width >= wanted.width && rect.size.height >= wanted.height, "{name}: {node} is too small");
        assert!(encloses(boxes[graph.nodes[node].parent], rect), "{name}: {node} is outside its parent");
        let is_clear = |other: usize| contains(graph, other, node) || !overlap(boxes[other], rect);
        assert!((1..node).all(is_clear), "{name}: {node} overlaps a box");
        assert!(titles.iter().all(|&it| encloses(rect, it) || !overlap(rect, it)), "{name}: {node} covers a title");
    }
}

fn check_labels(name: &str, graph: &Graph, Drawing { boxes, routes }: &Drawing) {
    let titles = titles(graph, boxes);
    for (edge, route) in routes.iter().enumerate() {
        assert_eq!(route.label.map(|label| label.size), graph.edges[edge].label, "{name}: the label of {edge}");
        let Some(label) = route.label else { continue };
        let gap = |route: &Route| steps(route).map(|step| distance(step, label)).min().unwrap();
        for other in routes.iter().enumerate().filter(|&(other, _)| other != edge).map(|(_, route)| route) {
            assert!(gap(route) < gap(other), "{name}: the label of {edge} is nearer to another arrow than to its own");
            assert!(other.label.is_none_or(|other| !overlap(label, other)), "{name}: two labels overlap");
        }
        assert!(encloses(boxes[0], label), "{name}: the label of {edge} is off the page");
        assert!(boxes.iter().all(|&it| encloses(it, label) || !overlap(it, label)), "{name}: a label is on a border");
        assert!(titles.iter().all(|&title| !overlap(title, label)), "{name}: a label is on a title");
    }
}

fn check_routes(name: &str, graph: &Graph, Drawing { boxes, routes }: &Drawing) {
    let titles = titles(graph, boxes);
    for (index, (edge, route)) in graph.edges.iter().zip(routes).enumerate() {
        assert!(steps(route).all(|it| (it.size.width == 0) != (it.size.height == 0)), "{name}: {index} is askew");
        for (node, &end) in [(edge.from, &route.points[0]), (edge.to, route.points.last().unwrap())] {
            let (rect, end) = (boxes[node], between(end, end));
            assert!(distance(rect, end) == 0 && !overlap(rect, end), "{name}: {index} misses the border of {node}");
        }
        let is_unrelated = |&node: &usize| !contains(graph, node, edge.from) && !contains(graph, node, edge.to);
        for rect in (0..boxes.len()).filter(is_unrelated).map(|node| boxes[node]).chain(titles.iter().copied()) {
            assert!(steps(route).all(|step| !overlap(step, rect)), "{name}: {index} goes through a box or a title");
        }
        for (other, other_route) in graph.edges.iter().zip(routes).take(index) {
            let ends = [(edge.from, other.from), (edge.to, other.to)];
            let may_merge = ends.iter().any(|&(ours, theirs)| ours == theirs && graph.nodes[ours].form == Form::Point);
            let run_together = |a: Rect, b: Rect| {
                let across = a.right().min(b.right()) - a.left.max(b.left);
                let down = a.bottom().min(b.bottom()) - a.top.max(b.top);
                across.min(down) > -3 && across.max(down) > 0
            };
            let merges = steps(route).any(|a| steps(other_route).any(|b| run_together(a, b)));
            assert!(may_merge || !merges, "{name}: {index} runs on top of another arrow");
        }
    }
}

/// Returns how many sheets the picture has.
fn check(name: &str, table: TokenStream) -> usize {
    let sheets = fsm_compiler::layouts(table).unwrap();
    for (graph, drawing) in &sheets {
        assert!(drawing.size().width <= COLUMN, "{name} is {} px wide", drawing.size().width);
        check_boxes(name, graph, &drawing.boxes);
        check_labels(name, graph, drawing);
        check_routes(name, graph, drawing);
    }
    sheets.len()
}

#[test]
fn each_sample_and_example_is_one_sheet() {
    for Exhibit { name, tokens, .. } in gallery::all(0).into_iter().filter(|it| it.name != "shooter") {
        assert_eq!(check(&name, tokens), 1, "{name}");
    }
}

#[test]
fn a_large_machine_has_an_overview_and_a_sheet_for_each_parent() {
    assert_eq!(check("shooter", lexed(samples::SHOOTER)), 6);
}

#[test]
fn generated_tables() {
    for seed in 0..12 {
        check(&format!("seed {seed}"), lexed(&fsm_reference::generate(seed).text("", false)));
    }
}

#[test]
#[ignore = "slow"]
fn many_generated_tables() {
    for seed in 12..100 {
        check(&format!("seed {seed}"), lexed(&fsm_reference::generate(seed).text("", false)));
    }
}

#[test]
fn large_and_lopsided_tables() {
    let leaves = |separator| large::each(90, separator, |leaf| format!("S{leaf}"));
    let star = large::each(90, "\n", |leaf| format!("Hub + To{leaf} => S{leaf};"));
    let long = "Long".repeat(60);
    for (name, table) in [
        ("nested", large::nested(180, 2)),
        ("flat", large::flat(40, 3)),
        ("regions", large::parallel(12, 4, 1)),
        ("deep", large::deep(64)),
        ("star", format!("states Hub, {}; {star}", leaves(", "))),
        ("join", format!("states {}, End; {} + Go => End;", leaves(", "), leaves(" | "))),
        ("names", format!("states A{long}, B{long} {{ C }}; A{long} + {long} if {long} => C; C + Go{long} => C;")),
        ("one state", "states A;".to_owned()),
    ] {
        check(name, lexed(&table));
    }
}

#[test]
fn the_file_fits_with_text_of_11_px_or_more() {
    for table in [samples::HERO, samples::SHOOTER] {
        let svg = fsm_tests::compiled::svg(table);
        let numbers = |name: &str| -> Vec<i32> {
            svg.split(name).skip(1).map(|rest| rest.split('"').next().unwrap().parse().unwrap()).collect()
        };
        let (width, sizes) = (numbers(" width=\"")[0], numbers("font-size=\""));
        assert!(width <= COLUMN && !sizes.is_empty() && sizes.iter().all(|&size| size >= 11), "{width}, {sizes:?}");
        assert!(svg.contains(&format!("viewBox=\"0 0 {width} ")) && !svg.contains("var(") && !svg.contains('…'));
    }
}

#[test]
fn a_wide_character_gets_a_whole_em() {
    let (graph, _) = fsm_compiler::layouts(lexed("states Abcdefghij, 一二三四五六;")).unwrap().remove(0);
    assert_eq!(graph.nodes[1].size, graph.nodes[2].size);
}
