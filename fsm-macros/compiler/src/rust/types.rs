//! The types of parameters, data and payloads.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::code::type_text;
use super::facts::{Usage, Use};
use super::generics::{GenericKind, Generics};
use super::tokens;
use super::type_walk::{Found, walk};
use crate::findings::{Finding, Place, Result};
use crate::lean::Lean;
use crate::limits;
use crate::ordered::Set;

const CONTAINERS: &str = "Vec VecDeque String Option HashMap HashSet BTreeMap BTreeSet BinaryHeap LinkedList";
const CHANGING_METHODS: &str = "push push_str push_back push_front insert extend extend_from_slice pop \
    pop_back pop_front remove swap_remove take clear truncate retain dedup reverse sort sort_unstable swap fill resize";

const READING_METHODS: &str = "as_ref as_slice as_str back chars clone contains contains_key ends_with first front get \
    is_empty is_none is_some iter keys last len starts_with to_string to_vec values";

const PRIMITIVES: &str = "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

pub struct Type {
    written: TokenStream,
    parsed: syn::Type,
    pub text: String,
    /// Whether its tokens are no longer those of `text`.
    pub is_respelled: bool,
    /// `&T` for `&mut T`; any other type as it is.
    pub narrowed: TokenStream,
    /// What it refers to, if it is a shared reference with no lifetime of its own.
    pub lent: Option<TokenStream>,
    pub place: Place,
    /// Every lifetime other than `'static`, with `_` for an elided one.
    pub lifetimes: Vec<Ident>,
    /// Those of them that lie behind a `&mut`, where Rust cannot shorten them.
    pub fixed_lifetimes: Vec<Ident>,
    /// The words that rustc can infer from a value of it, which `T::Item` does not allow for `T`.
    pub inferable: Set<String>,
    /// Whether it has a `<T as Trait>::Item`.
    has_qualified_path: bool,
    /// Each `T::Item` in it, with its first word.
    pub projections: Vec<(Ident, TokenStream)>,
    /// It, once `name_lifetimes` has given its undeclared lifetimes one name.
    pub with_one_lifetime: TokenStream,
}

impl Type {
    /// How many of `tokens` belong to the type that starts there: up to a `,`, `=` or `;` outside angle brackets.
    pub fn length(tokens: &[TokenTree]) -> usize {
        let mut depth = 0;
        let end = (0..tokens.len()).find(|&index| {
            depth += tokens::angle_step(tokens, index);
            depth <= 0 && [',', '=', ';'].iter().any(|&end| tokens::is_char(tokens.get(index), end))
        });
        end.unwrap_or(tokens.len())
    }

    pub fn parse(tokens: &[TokenTree], place: Place) -> Result<Self> {
        let written: TokenStream = tokens.iter().cloned().gather();
        if tokens::count(&written) > limits::TYPE_TOKENS {
            let finding = Finding::new(place, format!("this type has more than {} tokens", limits::TYPE_TOKENS));
            return Err(finding.help("give it a name with `type`, outside the table"));
        }
        let text = type_text(tokens);
        let mut parsed = syn::parse2(written.clone())
            .map_err(|_| Finding::new(place, format!("expected a type, found `{text}`")))?;
        let (mut narrowed, mut lent) = (written.clone(), None);
        if let syn::Type::Reference(syn::TypeReference { and_token, lifetime, mutability, elem, .. }) = &parsed {
            narrowed = quote!(#and_token #lifetime #elem);
            lent = (mutability.is_none() && lifetime.as_ref().is_none_or(|it| it.ident == "_")).then(|| quote!(#elem));
        }
        let (mut lifetimes, mut fixed_lifetimes, mut inferable, mut projections) =
            (Vec::new(), Vec::new(), Set::new(), Vec::new());
        let mut has_qualified_path = false;
        walk(&mut parsed, &mut |found| match found {
            Found::Lifetime { lifetime, is_under_mut } => {
                lifetimes.push(lifetime.ident.clone());
                fixed_lifetimes.extend(is_under_mut.then(|| lifetime.ident.clone()));
            }
            Found::Name(name) => _ = inferable.insert(name.to_string()),
            Found::Opaque(tokens) => inferable.extend(tokens::words(&tokens)),
            Found::Projection(path) if path.qself.is_none() => {
                projections.push((path.path.segments[0].ident.clone(), quote!(#path)))
            }
            Found::Projection(_) => has_qualified_path = true,
        });
        Ok(Self {
            with_one_lifetime: written.clone(),
            written,
            parsed,
            text,
            is_respelled: false,
            narrowed,
            lent,
            place,
            lifetimes,
            fixed_lifetimes,
            inferable,
            projections,
            has_qualified_path,
        })
    }

    /// Gives `name` to each lifetime that is neither `'static` nor among `generics`.
    pub fn name_lifetimes(&mut self, name: &Ident, generics: &Generics) {
        if self.borrows(generics) {
            walk(&mut self.parsed, &mut |found| {
                if let Found::Lifetime { lifetime, .. } = found
                    && !generics.declares_lifetime(&lifetime.ident)
                {
                    lifetime.ident = name.clone();
                }
            });
            self.with_one_lifetime = self.parsed.to_token_stream();
        }
    }

    /// Whether it refers to something that Rust may have to coerce a value into.
    pub fn may_be_unsized(&self) -> bool {
        let syn::Type::Reference(reference) = &self.parsed else { return false };
        !matches!(*reference.elem, syn::Type::Path(_) | syn::Type::Tuple(_) | syn::Type::Array(_))
            || self.name().is_some_and(|name| name == "str")
    }

    pub fn is_primitive(&self) -> bool {
        PRIMITIVES.split(' ').any(|primitive| self.text == primitive)
    }

    /// A `&` or `&mut` that means the same anywhere, and the rest. `None` if that is made of primitives too.
    ///
    /// The reference is kept apart because behind a projection, Rust could not shorten its lifetime.
    pub fn named_rest(&self) -> Option<(TokenStream, Self)> {
        let (words, is_lifetime) =
            (tokens::words(&self.written), |word: &String| self.lifetimes.iter().any(|it| it == word));
        let is_plain = |word: &String| PRIMITIVES.split(' ').chain(["str", "mut", "static"]).any(|it| it == word);
        if words.iter().all(|word| is_plain(word) || is_lifetime(word)) {
            return None;
        }
        let parsed = |ty: TokenStream| Self::parse(&tokens::list(ty), self.place).ok();
        if let syn::Type::Reference(syn::TypeReference { and_token, lifetime, mutability, elem, .. }) = &self.parsed
            && let Some(rest) = parsed(quote!(#elem)).filter(|it| it.lifetimes.is_empty() && !words.contains("dyn"))
        {
            let lifetime = lifetime.as_ref().filter(|it| it.ident == "static");
            return Some((quote!(#and_token #lifetime #mutability), rest));
        }
        Some((TokenStream::new(), parsed(self.with_one_lifetime.clone())?))
    }

    /// Gives it other tokens for the same type. Messages and docs keep its text.
    pub fn respell(&mut self, tokens: TokenStream) {
        if let Ok(respelled) = Self::parse(&tokens::list(tokens), self.place) {
            *self = Self { text: std::mem::take(&mut self.text), is_respelled: true, ..respelled };
        }
    }

    /// Its text without lifetimes.
    pub fn plain_text(&self) -> String {
        let words = self.text.split_inclusive(['&', ' ']).filter(|word| !word.starts_with('\''));
        words.gather()
    }

    /// `ty` with a name from `declare` for each lifetime that it leaves to be inferred.
    pub fn with_named_lifetimes(ty: &TokenStream, declare: &mut dyn FnMut() -> Ident) -> TokenStream {
        let Ok(mut parsed) = syn::parse2::<syn::Type>(ty.clone()) else { return ty.clone() };
        walk(&mut parsed, &mut |found| {
            if let Found::Lifetime { lifetime, .. } = found
                && lifetime.ident == "_"
            {
                lifetime.ident = declare();
            }
        });
        parsed.into_token_stream()
    }

    /// What trait selection sees of it, which is everything but lifetimes.
    pub fn without_lifetimes(&self) -> String {
        without_lifetimes(&tokens::list(self.written.clone()))
    }

    /// Its text, with each undeclared lifetime behind a `&mut` called `name`.
    pub fn text_with_fixed_as(&self, name: &str, generics: &Generics) -> String {
        let Ok(mut copy) = syn::parse2::<syn::Type>(self.written.clone()) else { return self.text.clone() };
        walk(&mut copy, &mut |found| {
            if let Found::Lifetime { lifetime, is_under_mut: true } = found
                && !generics.declares_lifetime(&lifetime.ident)
            {
                lifetime.ident = Ident::new(name, lifetime.ident.span());
            }
        });
        if let syn::Type::Reference(outermost) = &mut copy {
            outermost.lifetime.take_if(|lifetime| lifetime.ident == "_");
        }
        type_text(&tokens::list(copy.into_token_stream()))
    }

    /// Whether it has a lifetime that is neither `'static` nor among `generics`.
    pub fn borrows(&self, generics: &Generics) -> bool {
        self.lifetimes.iter().any(|name| !generics.declares_lifetime(name))
    }

    /// Whether it has an associated type of some type, where a bound on that says nothing about this.
    pub fn has_projection(&self, generics: &Generics) -> bool {
        self.has_qualified_path || self.projections.iter().any(|(first, _)| generics.declares(GenericKind::Type, first))
    }

    /// It, with a name from `declare` in place of each `impl Trait`. That is given the bounds.
    pub fn with_named_impls(&self, declare: &mut dyn FnMut(TokenStream) -> Ident) -> TokenStream {
        with_named_impls(&tokens::list(self.written.clone()), declare)
    }

    pub fn is_reference(&self) -> bool {
        matches!(self.parsed, syn::Type::Reference(_))
    }

    pub fn is_mutable_reference(&self) -> bool {
        is_mutable_reference(&self.parsed)
    }

    /// For `&mut T` in any number of `Option`s: that number.
    pub fn options_around_mut(&self) -> Option<usize> {
        let (mut ty, mut count) = (&self.parsed, 0);
        while let Some(segment) = last_segment(ty).filter(|segment| segment.ident == "Option")
            && let syn::PathArguments::AngleBracketed(arguments) = &segment.arguments
            && let Some(syn::GenericArgument::Type(inner)) = arguments.args.first()
        {
            (ty, count) = (inner, count + 1);
        }
        is_mutable_reference(ty).then_some(count)
    }

    /// Whether `used`, a variable of this type, has a method called on it that is known to take `&mut self`.
    pub fn is_changed_by(&self, used: &Use) -> bool {
        self.has_called(used, CHANGING_METHODS)
    }

    /// The same for `&self`.
    pub fn is_read_by(&self, used: &Use) -> bool {
        !self.is_reference() && used.derefs == 0 && self.has_called(used, READING_METHODS)
    }

    fn has_called(&self, used: &Use, methods: &str) -> bool {
        let is_among = |words: &str, word: &str| words.split(' ').any(|it| it == word);
        matches!(&used.usage, Usage::Called { method, is_direct: true, .. } if is_among(methods, method))
            && self.name().is_some_and(|name| is_among(CONTAINERS, &name))
    }

    /// The `Vec` of `std::vec::Vec<u8>`, or of a reference to that.
    pub fn name(&self) -> Option<String> {
        let ty = if let syn::Type::Reference(reference) = &self.parsed { &reference.elem } else { &self.parsed };
        last_segment(ty).map(|segment| segment.ident.to_string())
    }
}

fn with_named_impls(mut tokens: &[TokenTree], declare: &mut dyn FnMut(TokenStream) -> Ident) -> TokenStream {
    let mut named = TokenStream::new();
    while let Some(token) = tokens.split_off_first() {
        if let TokenTree::Group(group) = token {
            named.extend([tokens::with_stream(group, with_named_impls(&tokens::list(group.stream()), declare))]);
        } else if tokens::is_word(Some(token), "impl") {
            let mut depth = 0;
            let end = (0..tokens.len()).find(|&index| {
                depth += tokens::angle_step(tokens, index);
                depth < 0 || depth == 0 && [',', ';'].iter().any(|&end| tokens::is_char(tokens.get(index), end))
            });
            let bounds = with_named_impls(tokens.split_off(..end.unwrap_or(tokens.len())).unwrap_or_default(), declare);
            declare(bounds).to_tokens(&mut named);
        } else {
            token.to_tokens(&mut named);
        }
    }
    named
}

fn without_lifetimes(tokens: &[TokenTree]) -> String {
    let pieces = tokens.iter().enumerate().map(|(index, token)| match token {
        TokenTree::Group(group) => without_lifetimes(&tokens::list(group.stream())),
        _ if tokens::is_char(Some(token), '\'') || tokens::is_char(tokens[..index].last(), '\'') => String::new(),
        _ => token.to_string(),
    });
    pieces.gather()
}

fn is_mutable_reference(ty: &syn::Type) -> bool {
    matches!(ty, syn::Type::Reference(reference) if reference.mutability.is_some())
}

fn last_segment(ty: &syn::Type) -> Option<&syn::PathSegment> {
    if let syn::Type::Path(path) = ty { path.path.segments.last() } else { None }
}

impl ToTokens for Type {
    fn to_tokens(&self, stream: &mut TokenStream) {
        self.written.to_tokens(stream);
    }
}
