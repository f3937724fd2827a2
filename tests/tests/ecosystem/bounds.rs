//! Derives and serde ask of a table's types what they would ask of a struct's.

use std::borrow::Cow;

use fsm_core::fsm;

#[test]
fn derives_reach_associated_types() {
    fsm! {
        #[derive(Clone, Debug, PartialEq)]
        machine Peek<I: Iterator>(items: &mut I);
        states Empty, Full { Holding(item: I::Item, rest: Vec<I::Item> = Vec::new()) };
        Empty + Take => Holding(items.next().unwrap());
        Full + Drop => Empty;
    }
    let items = &mut (7..9);
    let mut peek = Peek::new(items);
    peek.handle(PeekEvent::Take, items);
    assert_eq!(peek.clone(), peek);
    assert_eq!(format!("{peek:?}"), "Peek { state: Holding, item: 7, rest: [] }");
}

#[test]
fn a_saved_type_can_hold_itself() {
    fsm! {
        #[fsm(serde)]
        machine Tree<T>;
        states Node(value: T, children: Vec<Tree<T>> = Vec::new(), backlog: Vec<TreeEvent<T>> = Vec::new()), final Gone;
        events Batch(Vec<TreeEvent<T>>), Graft(Box<Tree<T>>), Set(T);
        Node + Graft(child) do children.push(*child);
        Node + Batch(events) do backlog.extend(events);
        Node + Set => Gone;
    }
    let mut tree = Tree::new(1_u8);
    tree.handle(TreeEvent::Graft(Box::new(Tree::new(2))));
    tree.handle(TreeEvent::Batch(vec![TreeEvent::Batch(vec![TreeEvent::Set(3)])]));
    let saved = serde_json::to_string(&tree).unwrap();
    let loaded: Tree<u8> = serde_json::from_str(&saved).unwrap();
    assert_eq!(loaded.state_data().children.unwrap()[0].state_data().value, Some(&2));
    assert_eq!(serde_json::to_string(&loaded).unwrap(), saved);
}

#[test]
fn saved_types_can_differ_in_lifetimes_alone() {
    fsm! {
        #[fsm(serde)]
        machine Line<'t>;
        states Shown(text: Cow<'t, str>) { Plain(font: Cow<'static, str> = "mono".into()) }, final Gone;
        events Play(&'static str), Say { text: &str, voice: &'static str };
        Shown + Play | Say => Gone;
    }
    let saved = serde_json::to_string(&Line::new(Cow::Borrowed(&String::from("hi")))).unwrap();
    let line: Line = serde_json::from_str(&saved).unwrap();
    assert_eq!((&**line.state_data().text.unwrap(), &**line.state_data().font.unwrap()), ("hi", "mono"));

    const SAID: &str = r#"{"Say":{"text":"hi","voice":"low"}}"#;
    assert_eq!(serde_json::to_string(&serde_json::from_str::<LineEvent>(SAID).unwrap()).unwrap(), SAID);
}
