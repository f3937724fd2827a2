//! Which of the machine's generic parameters each generated type and function takes.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};

use crate::analyse::Plan;
use crate::lean::Lean;
use crate::ordered::Set;
use crate::rust::{Generic, GenericKind, Generics, Type, tokens};

/// Some generic parameters, with the `where` predicates that belong to them.
#[derive(Clone, Default)]
pub struct Scope {
    parameters: Vec<Parameter>,
    predicates: Vec<TokenStream>,
}

#[derive(Clone)]
struct Parameter {
    kind: GenericKind,
    argument: TokenStream,
    declaration: TokenStream,
    default: TokenStream,
}

pub struct Scopes {
    /// Those that its data and its kept events need, and those that no call could infer from the machine's parameters.
    pub machine: Scope,
    /// The others, which each method that takes the machine's parameters declares.
    pub call: Scope,
    /// Both together, for private routines.
    pub all: Scope,
    /// Those that the payloads need.
    pub event: Scope,
}

impl Scopes {
    pub fn new(plan: &Plan) -> Self {
        let (model, generics, data) = (plan.model, &plan.model.machine.generics, plan.stored_types());

        let inferred: Set<&String> =
            model.machine.parameters.iter().concat_map(|parameter| &parameter.ty.inferable).gather();
        let uninferred = generics.parameters.iter().enumerate().filter(|(_, generic)| {
            generic.kind != GenericKind::Lifetime && !inferred.contains(&&generic.name.to_string())
        });
        let mut of_machine = mentioned(generics, &quote!(#(#data)*));
        of_machine.extend(uninferred.map(|(index, _)| index));
        let of_machine = with_their_bounds(generics, of_machine);
        let payloads = model.payload_fields().map(|field| &field.ty);

        let all: Set<usize> = (0..generics.parameters.len()).gather();
        Self {
            machine: Scope::new(generics, &of_machine, |used| used.is_subset(&of_machine)),
            call: Scope::new(generics, &all.without(&of_machine), |used| !used.is_subset(&of_machine)),
            all: Scope::new(generics, &all, |_| true),
            event: Scope::needed_by(generics, &quote!(#(#payloads)*)),
        }
    }
}

/// The indices of the parameters that `stream` names.
pub fn mentioned(generics: &Generics, stream: &TokenStream) -> Set<usize> {
    if generics.parameters.is_empty() {
        return Set::new();
    }
    let words = tokens::words(stream);
    (0..generics.parameters.len())
        .filter(|&index| words.contains(&generics.parameters[index].name.to_string()))
        .gather()
}

/// Adds the parameters that the bounds of `chosen` name.
fn with_their_bounds(generics: &Generics, mut chosen: Set<usize>) -> Set<usize> {
    let inline = generics
        .parameters
        .iter()
        .enumerate()
        .map(|(index, generic)| (Set::from([index]), mentioned(generics, &generic.declaration)));
    let in_clause = generics
        .predicates
        .iter()
        .map(|predicate| (mentioned(generics, &predicate.bounded), mentioned(generics, &predicate.whole)));
    let bounds: Vec<(Set<usize>, Set<usize>)> = inline.chain(in_clause).gather();
    while let Some((_, used)) = bounds
        .iter()
        .find(|(bounded, used)| !bounded.is_empty() && bounded.is_subset(&chosen) && !used.is_subset(&chosen))
    {
        chosen.extend(used.iter().copied());
    }
    chosen
}

fn argument(generic: &Generic) -> TokenStream {
    match generic.kind {
        GenericKind::Lifetime => {
            syn::Lifetime { apostrophe: Span::call_site(), ident: generic.name.clone() }.into_token_stream()
        }
        GenericKind::Type | GenericKind::Const => generic.name.to_token_stream(),
    }
}

fn angled(items: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let mut items = items.into_iter().peekable();
    if items.peek().is_some() { quote!(<#(#items),*>) } else { TokenStream::new() }
}

impl Scope {
    fn new(generics: &Generics, chosen: &Set<usize>, fits: impl Fn(&Set<usize>) -> bool) -> Self {
        let parameters = chosen.iter().map(|&index| &generics.parameters[index]).map(|generic| Parameter {
            kind: generic.kind,
            argument: argument(generic),
            declaration: generic.declaration.clone(),
            default: generic.default.clone(),
        });
        let predicates = generics.predicates.iter().map(|predicate| predicate.whole.clone());
        Self {
            parameters: parameters.gather(),
            predicates: predicates.filter(|predicate| fits(&mentioned(generics, predicate))).gather(),
        }
    }

    /// The parameters that `types` name, and those that their bounds do.
    pub fn needed_by(generics: &Generics, types: &TokenStream) -> Self {
        let needed = with_their_bounds(generics, mentioned(generics, types));
        Self::new(generics, &needed, |used| used.is_subset(&needed))
    }

    /// For an enum that holds `types` and so can have no other parameters. It goes without the bounds that name those,
    /// unless a `T::Item` needs them.
    pub fn held_in(generics: &Generics, types: &[&Type]) -> Self {
        let projecting = types.iter().filter(|ty| ty.has_projection(generics));
        let mut needed = with_their_bounds(generics, mentioned(generics, &quote!(#(#projecting)*)));
        needed.extend(mentioned(generics, &quote!(#(#types)*)));
        let mut scope = Self::new(generics, &needed, |used| used.is_subset(&needed));
        for it in scope.parameters.iter_mut().filter(|it| !mentioned(generics, &it.declaration).is_subset(&needed)) {
            it.declaration = it.argument.clone();
        }
        scope
    }

    pub fn is_empty(&self) -> bool {
        self.parameters.is_empty()
    }

    fn adding(mut self, index: usize, kind: GenericKind, argument: TokenStream, declaration: TokenStream) -> Self {
        self.parameters.insert(index, Parameter { kind, argument, declaration, default: TokenStream::new() });
        self
    }

    pub fn with_lifetime(&self, lifetime: Option<&syn::Lifetime>) -> Self {
        match lifetime {
            Some(lifetime) => self.clone().adding(0, GenericKind::Lifetime, quote!(#lifetime), quote!(#lifetime)),
            None => self.clone(),
        }
    }

    /// Adds the first lifetime, which outlives the second.
    pub fn outlived_by(self, lifetimes: Option<(&syn::Lifetime, &syn::Lifetime)>) -> Self {
        let Some((longer, shorter)) = lifetimes else { return self };
        self.adding(0, GenericKind::Lifetime, quote!(#longer), quote!(#longer: #shorter))
    }

    /// `::<T>`, which leaves the lifetimes to be inferred.
    pub fn turbofish(&self) -> Option<TokenStream> {
        let named = self.parameters.iter().filter(|parameter| parameter.kind != GenericKind::Lifetime);
        Some(angled(named.map(|it| it.argument.clone()))).filter(|it| !it.is_empty()).map(|it| quote!(::#it))
    }

    /// Adds a last parameter, which `declaration` gives its bounds or its default.
    pub fn with(&self, name: &Ident, declaration: TokenStream) -> Self {
        self.clone().adding(self.parameters.len(), GenericKind::Type, quote!(#name), declaration)
    }

    pub fn requiring(mut self, predicates: impl IntoIterator<Item = TokenStream>) -> Self {
        self.predicates.extend(predicates);
        self
    }

    /// The same parameters with no bounds, for a module that cannot name the user's traits.
    pub fn unbounded(&self) -> Self {
        self.with_types_as(&quote!(: ?::core::marker::Sized))
    }

    /// The same for a type alias, which must not even say `?Sized`.
    pub fn bare(&self) -> Self {
        self.with_types_as(&TokenStream::new())
    }

    fn with_types_as(&self, bound: &TokenStream) -> Self {
        let parameters = self.parameters.iter().map(|Parameter { kind, argument, declaration, .. }| Parameter {
            kind: *kind,
            argument: argument.clone(),
            declaration: match kind {
                GenericKind::Lifetime => argument.clone(),
                GenericKind::Type => quote!(#argument #bound),
                GenericKind::Const => declaration.clone(),
            },
            default: TokenStream::new(),
        });
        Self { parameters: parameters.gather(), predicates: Vec::new() }
    }

    /// `<T: Clone>`, for an impl or a function.
    pub fn declared(&self) -> TokenStream {
        angled(self.parameters.iter().map(|parameter| parameter.declaration.clone()))
    }

    /// `<T: Clone = u8>`, for a type.
    pub fn defined(&self) -> TokenStream {
        angled(self.parameters.iter().map(|Parameter { declaration, default, .. }| quote!(#declaration #default)))
    }

    pub fn each_argument(&self) -> impl Iterator<Item = TokenStream> {
        self.parameters.iter().map(|parameter| parameter.argument.clone())
    }

    /// `<T>`.
    pub fn arguments(&self) -> TokenStream {
        angled(self.each_argument())
    }

    /// `<T, last>`.
    pub fn arguments_and(&self, last: &impl ToTokens) -> TokenStream {
        angled(self.each_argument().chain([quote!(#last)]))
    }

    pub fn where_clause(&self) -> Option<TokenStream> {
        let predicates = &self.predicates;
        (!predicates.is_empty()).then(|| quote!(where #(#predicates),*))
    }

    /// `impl<T> head where T: Clone`.
    pub fn impl_of(&self, head: &TokenStream) -> TokenStream {
        let (declared, where_clause) = (self.declared(), self.where_clause());
        quote!(impl #declared #head #where_clause)
    }

    pub fn types(&self) -> impl Iterator<Item = &TokenStream> {
        self.parameters.iter().filter(|parameter| parameter.kind == GenericKind::Type).map(|ty| &ty.argument)
    }

    /// A type that uses every parameter that Rust requires a definition to use.
    pub fn witness(&self) -> Option<TokenStream> {
        let uses = self.parameters.iter().filter_map(|Parameter { kind, argument, .. }| match kind {
            GenericKind::Lifetime => Some(quote!(&#argument ())),
            GenericKind::Type => Some(quote!(*const #argument)),
            GenericKind::Const => None,
        });
        (!self.is_empty()).then(|| quote!((#(#uses,)*)))
    }

    /// That type as a field's, with no effect on `Send`, `Sync` or drop.
    pub fn phantom(&self) -> Option<TokenStream> {
        self.witness().map(|witness| quote!(::core::marker::PhantomData<fn() -> #witness>))
    }
}
