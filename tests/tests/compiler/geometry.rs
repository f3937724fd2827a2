//! No drawing has an overlap, a child outside its parent, or an edge through an unrelated box.

use fsm_compiler::layout::{self, Graph, Point, Rect};

fn overlap(a: Rect, b: Rect) -> bool {
    a.left.max(b.left) < a.right().min(b.right()) && a.top.max(b.top) < a.bottom().min(b.bottom())
}

fn encloses(outer: Rect, inner: Rect) -> bool {
    outer.left <= inner.left
        && inner.right() <= outer.right()
        && outer.top <= inner.top
        && inner.bottom() <= outer.bottom()
}

fn contains(graph: &Graph, outer: usize, inner: usize) -> bool {
    outer == inner || inner > 0 && contains(graph, outer, graph.nodes[inner].parent)
}

/// A curve between two points stays within their rectangle.
fn passes_through(step: &[Point], rect: Rect) -> bool {
    let (a, b) = (step[0], step[1]);
    a.x.max(b.x) > rect.left && a.x.min(b.x) < rect.right() && a.y.max(b.y) > rect.top && a.y.min(b.y) < rect.bottom()
}

fn check(table: &str) {
    let graph = &fsm_compiler::graph(fsm_tests::compiled::lexed(table)).unwrap();
    let layout::Drawing { boxes, routes } = layout::draw(graph);
    for (node, &rect) in boxes.iter().enumerate().skip(1) {
        let wanted = graph.nodes[node].size;
        assert!(
            rect.size.width >= wanted.width && rect.size.height >= wanted.height,
            "{node} is too small in\n{table}"
        );
        assert!(encloses(boxes[graph.nodes[node].parent], rect), "{node} is outside its parent in\n{table}");
        assert!(
            (1..node).all(|other| contains(graph, other, node) || !overlap(boxes[other], rect)),
            "{node} in\n{table}"
        );
    }
    let labels: Vec<(usize, Rect)> =
        routes.iter().enumerate().filter_map(|(edge, it)| Some((edge, it.label?))).collect();
    assert_eq!(labels.len(), graph.edges.iter().filter(|edge| edge.label.is_some()).count());
    for (index, &(_, label)) in labels.iter().enumerate() {
        assert!(labels[..index].iter().all(|&(_, other)| !overlap(label, other)), "two labels in\n{table}");
        assert!(
            boxes.iter().all(|&rect| encloses(rect, label) || !overlap(rect, label)),
            "a label and a box in\n{table}"
        );
    }
    for (index, (edge, route)) in graph.edges.iter().zip(&routes).enumerate() {
        let is_unrelated = |&node: &usize| !contains(graph, node, edge.from) && !contains(graph, node, edge.to);
        let other_labels = labels.iter().filter(|(edge, _)| *edge != index).map(|&(_, label)| label);
        for rect in (0..boxes.len()).filter(is_unrelated).map(|node| boxes[node]).chain(other_labels) {
            assert!(!route.points.windows(2).any(|step| passes_through(step, rect)), "edge {index} in\n{table}");
        }
    }
}

#[test]
fn the_samples() {
    fsm_tests::samples::ALL.iter().for_each(|(_, table)| check(table));
}

#[test]
fn generated_tables() {
    (0..40).for_each(|seed| check(&fsm_reference::generate(seed).text("", false)));
}

#[test]
fn two_hundred_states() {
    check(&fsm_tests::large::nested(180, 2));
}

#[test]
fn a_wide_character_gets_a_whole_em() {
    let graph = fsm_compiler::graph(fsm_tests::compiled::lexed("states Abcdefghij, 一二三四五六;")).unwrap();
    assert_eq!(graph.nodes[1].size, graph.nodes[2].size);
}
