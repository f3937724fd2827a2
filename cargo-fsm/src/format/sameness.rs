//! What must be the same before and after formatting.

use fsm_compiler::rust::tokens::{is_char, list};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat, Stmt, Token};

use super::nodes::{List, Node, PieceKind};
use crate::find::TEXT_MACROS;

/// All of a table but its layout and its separators, which the nesting stands for.
pub fn outline(list: &List, source: &str) -> Vec<String> {
    let mut words = Vec::new();
    add_list(list, source, &mut words);
    words
}

fn add_list(list: &List, source: &str, words: &mut Vec<String>) {
    for item in &list.items {
        words.push("start".to_owned());
        add_nodes(&item.nodes, source, words);
        words.push("end".to_owned());
    }
}

fn add_nodes(nodes: &[Node], source: &str, words: &mut Vec<String>) {
    for node in nodes {
        match node {
            Node::Text { range, .. } => words.push(format!("text {}", &source[range.clone()])),
            Node::Rust { piece, .. } => words.push(format!("rust {}", piece.essence)),
            Node::Break(_) => {}
            Node::Clause(nodes) => add_nodes(nodes, source, words),
            Node::Chain(links) => links.iter().for_each(|link| add_nodes(link, source, words)),
            Node::List(list) => add_list(list, source, words),
        }
    }
}

/// Its tokens, without those that rustfmt adds and removes. It fails for an expression or a pattern that is none.
pub fn essence(kind: PieceKind, tokens: TokenStream) -> syn::Result<String> {
    let mut plain = tokens.clone();
    match kind {
        PieceKind::Expression => {
            let mut expression = syn::parse2(tokens)?;
            Plain.visit_expr_mut(&mut expression);
            plain = expression.into_token_stream();
        }
        PieceKind::Pattern => {
            let mut pattern = Pat::parse_multi_with_leading_vert.parse2(tokens)?;
            Plain.visit_pat_mut(&mut pattern);
            plain = pattern.into_token_stream();
        }
        PieceKind::Time => return syn::parse2::<Expr>(tokens).map(|_| fsm_compiler::rust::text(&list(plain))),
        PieceKind::Type | PieceKind::Generics | PieceKind::Predicate | PieceKind::Attribute => {}
    }
    let mut text = String::new();
    write(&list(plain), false, &mut text);
    Ok(text)
}

/// Leaves out a comma at the end of a list, unless it makes a tuple of one.
fn write(tokens: &[TokenTree], may_be_tuple: bool, text: &mut String) {
    for (index, token) in tokens.iter().enumerate() {
        let (before, next) = (&tokens[..index], tokens.get(index + 1));
        match token {
            TokenTree::Group(group) => {
                let is_call = match before.last() {
                    Some(TokenTree::Ident(word)) => {
                        syn::parse2::<syn::Ident>(word.to_token_stream()).is_ok() || word == "Self"
                    }
                    last => matches!(last, Some(TokenTree::Group(it)) if it.delimiter() != Delimiter::Brace),
                };
                *text += &format!("{:?}(", group.delimiter());
                write(&list(group.stream()), group.delimiter() == Delimiter::Parenthesis && !is_call, text);
                *text += ") ";
            }
            _ if is_char(Some(token), ',') && is_char(next, '>') => {}
            _ if is_char(Some(token), ',')
                && next.is_none()
                && (!may_be_tuple || before.iter().any(|it| is_char(Some(it), ','))) => {}
            _ => *text += &format!("{token} "),
        }
    }
}

/// Undoes what rustfmt may do to the tokens of an expression.
struct Plain;

fn is_jump(expression: &Expr) -> bool {
    matches!(expression, Expr::Return(_) | Expr::Break(_) | Expr::Continue(_))
}

/// The braces around a lone expression, as the body of a closure or an arm.
fn unwrap_block(body: &mut Expr) {
    while let Expr::Block(block) = body
        && block.label.is_none()
        && block.attrs.is_empty()
    {
        *body = match &block.block.stmts[..] {
            [Stmt::Expr(inner, None)] => inner.clone(),
            [Stmt::Macro(call)] if call.semi_token.is_none() => {
                Expr::Macro(syn::ExprMacro { attrs: call.attrs.clone(), mac: call.mac.clone() })
            }
            _ => return,
        };
    }
}

fn without_last_comma<T>(list: &mut Punctuated<T, Token![,]>) {
    list.pop_punct();
}

impl VisitMut for Plain {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        visit_mut::visit_expr_mut(self, expression);
        match expression {
            Expr::Paren(outer) if matches!(*outer.expr, Expr::Paren(_)) && outer.attrs.is_empty() => {
                *expression = (*outer.expr).clone()
            }
            Expr::Call(call) => without_last_comma(&mut call.args),
            Expr::MethodCall(call) => without_last_comma(&mut call.args),
            Expr::Closure(closure) => {
                without_last_comma(&mut closure.inputs);
                unwrap_block(&mut closure.body);
            }
            _ => {}
        }
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        visit_mut::visit_arm_mut(self, arm);
        unwrap_block(&mut arm.body);
        arm.comma = Some(Default::default());
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        visit_mut::visit_block_mut(self, block);
        block.stmts.retain(|it| !matches!(it, Stmt::Expr(Expr::Verbatim(tokens), _) if tokens.is_empty()));
        let count = block.stmts.len();
        for (index, statement) in block.stmts.iter_mut().enumerate() {
            match statement {
                // Without its `;`, a last `loop` would give the block its value.
                Stmt::Expr(Expr::Loop(_), semicolon) if index + 1 < count => *semicolon = None,
                Stmt::Expr(Expr::While(_) | Expr::ForLoop(_), semicolon) => *semicolon = None,
                Stmt::Expr(expression, semicolon) if is_jump(expression) => *semicolon = None,
                _ => {}
            }
        }
    }

    fn visit_pat_or_mut(&mut self, pattern: &mut syn::PatOr) {
        visit_mut::visit_pat_or_mut(self, pattern);
        pattern.leading_vert = None;
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        visit_mut::visit_field_value_mut(self, field);
        field.colon_token = Some(Default::default());
    }

    /// rustfmt formats arguments that read as expressions, and gives `vec!` square brackets.
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if !TEXT_MACROS.iter().any(|name| call.path.is_ident(name))
            && let Ok(mut arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
        {
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            call.tokens = arguments.into_token_stream();
        }
        if call.path.is_ident("vec") {
            call.delimiter = syn::MacroDelimiter::Bracket(Default::default());
        }
    }
}
