use super::{Code, Pattern, Setting, Type, Usage, is_covered, text};
use crate::findings::Place;
use crate::testing::tokens;

fn code(source: &str) -> Code {
    Code::new(tokens(source))
}

#[test]
fn an_expression_ends_at_a_comma_that_is_not_its_own() {
    for source in [
        "a < b",
        "Size::Big < s",
        "f::<A, B>(x)",
        "x as Map<A, B>",
        "<A as Pair<B, C>>::D",
        "|a, b| a > b",
        "|a: Map<A, B>| -> Map<A, B> { a }",
        "f::<true, 2>()",
        "if a { b } else { c }",
    ] {
        let whole = tokens(&format!("{source}, c > d"));
        assert_eq!(Code::length(&whole, Setting::Anywhere, |_| false), tokens(source).len(), "{source}");
    }
}

#[test]
fn a_scrutinee_leaves_the_braces_of_its_arms() {
    for source in ["x", "match x { _ => y }", "(P { x })", "if a { b } else { c }", "0.."] {
        let whole = tokens(&format!("{source} {{ _ => A }}"));
        assert_eq!(Code::length(&whole, Setting::Scrutinee, |_| false), tokens(source).len(), "{source}");
    }
}

#[test]
fn free_variables_leave_out_fields_paths_and_locals() {
    let code = code("{ let a = a.b; c::d(e, P { f: g, h }, |i| i + a, J) }");
    assert!(code.plain_uses().map(|(_, used)| &used.name).eq(["a", "e", "g", "h", "J"].iter()));
}

#[test]
fn a_format_string_may_mention_a_variable() {
    assert!(code(r#"println!("{hp:>width$}")"#).mentions.iter().eq(["hp", "width"].iter()));
}

#[test]
fn await_return_and_question_mark_belong_to_the_nearest_function() {
    let facts = |source| {
        let facts = code(source).facts;
        (facts.awaits.is_some(), !facts.returns.is_empty(), facts.question_mark.is_some())
    };
    assert_eq!(facts("{ a.await?; return }"), (true, true, true));
    for source in
        ["async { a.await?; return }", "async || { a.await?; return }", "{ async fn f() { a.await?; return } }"]
    {
        assert_eq!(facts(source), (false, false, false), "{source}");
    }
}

#[test]
fn a_use_knows_what_is_done_to_it() {
    let usage = |source| code(source).facts.uses.remove(0).usage;
    assert_eq!(usage("f"), Usage::Whole);
    assert_eq!(usage("a.b[0]"), Usage::Part);
    assert_eq!(usage("&mut a.b"), Usage::Lent);
    assert_eq!(usage("(*a).b += c"), Usage::Assigned { is_whole: false, until: 2 });
    assert!(matches!(usage("a.b.push(1)"), Usage::Called { is_direct: false, is_discarded: true, .. }));
}

#[test]
fn a_receiver_is_plain_unless_its_name_could_mean_something_else() {
    assert!(code("a.b.is_empty() && f(a) && c.a").is_plain_receiver("a"));
    for source in ["a.b", "m!(a.f())", "a.any(|a| a.f())", "{ fn g(a: A) { a.f() } a.f() }", "a.f() && a::B"] {
        assert!(!code(source).is_plain_receiver("a"), "{source}");
    }
}

#[test]
fn text_is_spaced_as_rustfmt_would() {
    for tidy in ["Size::Big < s || k > 1", "-a * *b & &c", "f::<Vec<u8>>(|x| !x)[..n]", "(a,)", "m!('a)"] {
        assert_eq!(text(&tokens(&tidy.replace(", ", ",").replace(" < ", "<").replace('(', " ( "))), tidy);
    }
    assert_eq!(text(&tokens("f(a,\n b,)")), "f(a, b)");
}

#[test]
fn patterns_cover_together_what_none_covers_alone() {
    let covers = |earlier: &[&str], later: &str| {
        let shape = |source: &str| Pattern::new(tokens(source)).shape();
        let earlier = Vec::from_iter(earlier.iter().copied().map(shape));
        is_covered(&shape(later), &Vec::from_iter(&earlier))
    };
    assert!(covers(&["0..=4", "5..10"], "3..=9"));
    assert!(!covers(&["0..=4", "6..10"], "3..=9"));
    assert!(covers(&["Some(a)"], "Some(1 | 2)"));
    assert!(!covers(&["Some(LIMIT)"], "Some(1)"));
}

#[test]
fn a_type_borrows_only_outside_function_signatures() {
    let tokens = tokens("(&'a u8, &mut Ui<'b>, fn(&u8), &'static str, Box<dyn Fn(&'c u8)>)");
    let ty = Type::parse(&tokens, Place::of(&tokens).unwrap()).ok().unwrap();
    assert!(ty.lifetimes.iter().eq(["a", "_", "b"].iter()));
    assert!(ty.fixed_lifetimes.iter().eq(["b"].iter()));
}
