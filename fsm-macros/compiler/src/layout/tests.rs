use super::simplex::Problem;
use super::{Edge, Form, Graph, Node, Size, Terms, draw};

#[test]
fn the_solver_pulls_a_variable_towards_its_heavier_side() {
    for (weight, expected) in [(1, 1), (3, 9)] {
        let mut problem = Problem::new(3);
        problem.separate(0, 2, 10, 9);
        problem.separate(0, 1, 1, 2);
        problem.separate(1, 2, 1, weight);
        let solution = problem.solve(&mut 0);
        assert_eq!([solution[1] - solution[0], solution[2] - solution[0]], [expected, 10]);
    }
}

#[test]
fn a_chain_runs_straight_down() {
    let nodes = (0..4).map(|_| Node { parent: 0, size: Size { width: 40, height: 20 }, form: Form::Box });
    let edges = [(1, 2), (2, 3)].map(|(from, to)| Edge { from, to, label: None });
    let boxes = draw(&Graph { nodes: nodes.collect(), edges: edges.into() }, Terms { width: 100, effort: 100 }).boxes;
    assert!(boxes[1..].windows(2).all(|pair| pair[0].bottom() < pair[1].top && pair[0].left == pair[1].left));
}

#[test]
fn a_long_chain_runs_from_left_to_right_if_it_fits() {
    let nodes = (0..9).map(|_| Node { parent: 0, size: Size { width: 40, height: 40 }, form: Form::Box });
    let edges = (1..8).map(|from| Edge { from, to: from + 1, label: None });
    let graph = Graph { nodes: nodes.collect(), edges: edges.collect() };
    let [wide, narrow] = [900, 300].map(|width| draw(&graph, Terms { width, effort: 100 }).size());
    assert!(wide.width > wide.height && narrow.width < narrow.height, "{wide:?} and {narrow:?}");
}
