//! The types of parameters, data and payloads.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::code::angle_step;
use super::cursor::Cursor;
use super::tokens::{self, is_char, is_word};
use super::{Generics, text};
use crate::findings::{Finding, Place, Result};
use crate::limits;

#[derive(Clone)]
pub struct Type {
    tokens: Vec<TokenTree>,
    pub place: Place,
}

impl Type {
    /// Reads up to a `,` or `=` outside angle brackets.
    pub fn parse(cursor: &mut Cursor) -> Result<Self> {
        let rest = cursor.rest();
        let mut depth = 0;
        let end = (0..rest.len()).find(|&index| {
            depth += angle_step(rest, index);
            depth <= 0 && (is_char(rest.get(index), ',') || is_char(rest.get(index), '='))
        });
        let tokens = tokens::unwrapped(cursor.take(end.unwrap_or(rest.len())).to_vec());
        let place = Place::of(&tokens).ok_or_else(|| cursor.expected("a type"))?;
        let stream: TokenStream = tokens.iter().cloned().collect();
        if tokens::count(&stream) > limits::TYPE_TOKENS {
            let finding = Finding::new(place, format!("this type has more than {} tokens", limits::TYPE_TOKENS));
            return Err(finding.help("give it a name with `type`, outside the table"));
        }
        match syn::parse2::<syn::Type>(stream) {
            Ok(_) => Ok(Self { tokens, place }),
            Err(_) => Err(Finding::new(place, format!("expected a type, found `{}`", text::of(&tokens)))),
        }
    }

    pub fn text(&self) -> String {
        text::of(&self.tokens)
    }

    pub fn is_reference(&self) -> bool {
        is_char(self.tokens.first(), '&')
    }

    /// The index of the `mut` in `&mut T` or `&'a mut T`.
    fn mut_keyword(&self) -> Option<usize> {
        let index = if is_char(self.tokens.get(1), '\'') { 3 } else { 1 };
        (self.is_reference() && is_word(self.tokens.get(index), "mut")).then_some(index)
    }

    pub fn is_mutable_reference(&self) -> bool {
        self.mut_keyword().is_some()
    }

    /// `&T` for `&mut T`; any other type as it is.
    pub fn narrowed(&self) -> TokenStream {
        let kept = self.tokens.iter().enumerate().filter(|&(index, _)| Some(index) != self.mut_keyword());
        kept.map(|(_, token)| token.clone()).collect()
    }

    /// Every lifetime other than `'static`, with `_` for an elided one.
    pub fn lifetimes(&self) -> Vec<Ident> {
        let mut found = Vec::new();
        map_lifetimes(&self.tokens, &mut |lifetime| {
            found.push(lifetime.clone());
            lifetime.clone()
        });
        found
    }

    /// The type with `'name` for each lifetime that is neither `'static` nor among `generics`.
    pub fn with_lifetime(&self, name: &Ident, generics: &Generics) -> TokenStream {
        map_lifetimes(&self.tokens, &mut |written| {
            if generics.declares_lifetime(written) { written } else { name }.clone()
        })
    }
}

impl ToTokens for Type {
    fn to_tokens(&self, stream: &mut TokenStream) {
        stream.extend(self.tokens.iter().cloned());
    }
}

/// Function signatures bind their own lifetimes, so the walk skips them.
fn map_lifetimes(tokens: &[TokenTree], map: &mut impl FnMut(&Ident) -> Ident) -> TokenStream {
    let mut mapped = TokenStream::new();
    // The depth in angle brackets at which the signature that we are in began.
    let (mut depth, mut signature) = (0, None);
    for (index, token) in tokens.iter().enumerate() {
        let previous = tokens[..index].last();
        depth += angle_step(tokens, index);
        if ["for", "fn", "Fn", "FnMut", "FnOnce"].iter().any(|word| is_word(Some(token), word)) {
            signature.get_or_insert(depth);
        }
        signature.take_if(|began| depth < *began || depth == *began && is_char(Some(token), ','));
        match token {
            _ if signature.is_some() => token.to_tokens(&mut mapped),
            TokenTree::Group(group) if group.delimiter() != Delimiter::Brace => {
                tokens::with_stream(group, map_lifetimes(&tokens::list(group.stream()), map)).to_tokens(&mut mapped);
            }
            TokenTree::Ident(name) if is_char(previous, '\'') && name != "static" => map(name).to_tokens(&mut mapped),
            TokenTree::Punct(punct) if punct.as_char() == '&' && !is_char(tokens.get(index + 1), '\'') => {
                let lifetime =
                    syn::Lifetime { apostrophe: Span::call_site(), ident: map(&Ident::new("_", punct.span())) };
                mapped.extend(quote!(#token #lifetime));
            }
            _ => token.to_tokens(&mut mapped),
        }
    }
    mapped
}
