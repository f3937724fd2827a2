//! A walk over a type that syn has parsed.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::{GenericArgument, Lifetime, PathArguments, ReturnType, Type, TypeParamBound, TypePath};

pub enum Found<'a> {
    /// One that no function signature in the type binds. It is `'_` where a reference has none.
    Lifetime { lifetime: &'a mut Lifetime, is_under_mut: bool },
    /// A type or a constant that is one word.
    Name(&'a Ident),
    /// `T::Item`, which may also be a path through a module, or `<T as Trait>::Item`.
    Projection(&'a TypePath),
    /// An expression or a macro call.
    Opaque(TokenStream),
}

#[derive(Clone, Copy, Default)]
struct Inside {
    signature: bool,
    mutable_reference: bool,
}

/// Each reference gets a lifetime, `'_` if it had none.
pub fn walk(ty: &mut Type, visit: &mut dyn FnMut(Found)) {
    Walk(visit).ty(ty, Inside::default());
}

struct Walk<'a>(&'a mut dyn FnMut(Found));

impl Walk<'_> {
    fn ty(&mut self, ty: &mut Type, inside: Inside) {
        match ty {
            Type::Reference(reference) => {
                if !inside.signature {
                    let elided = Lifetime {
                        apostrophe: proc_macro2::Span::call_site(),
                        ident: Ident::new("_", reference.and_token.span),
                    };
                    self.lifetime(reference.lifetime.get_or_insert(elided), inside);
                }
                let mutable_reference = inside.mutable_reference || reference.mutability.is_some();
                self.ty(&mut reference.elem, Inside { mutable_reference, ..inside });
            }
            Type::Array(array) => {
                self.ty(&mut array.elem, inside);
                self.0(Found::Opaque(array.len.to_token_stream()));
            }
            Type::Group(syn::TypeGroup { elem, .. })
            | Type::Paren(syn::TypeParen { elem, .. })
            | Type::Ptr(syn::TypePtr { elem, .. })
            | Type::Slice(syn::TypeSlice { elem, .. }) => self.ty(elem, inside),
            Type::Tuple(tuple) => tuple.elems.iter_mut().for_each(|ty| self.ty(ty, inside)),
            Type::FnPtr(function) => {
                let inside = Inside { signature: true, ..inside };
                function.inputs.iter_mut().for_each(|input| self.ty(&mut input.ty, inside));
                self.output(&mut function.output, inside);
            }
            Type::ImplTrait(syn::TypeImplTrait { bounds, .. })
            | Type::TraitObject(syn::TypeTraitObject { bounds, .. }) => {
                bounds.iter_mut().for_each(|bound| self.bound(bound, inside));
            }
            Type::Path(path) => self.type_path(path, inside),
            other => self.0(Found::Opaque(other.to_token_stream())),
        }
    }

    fn lifetime(&mut self, lifetime: &mut Lifetime, inside: Inside) {
        if !inside.signature && lifetime.ident != "static" {
            self.0(Found::Lifetime { lifetime, is_under_mut: inside.mutable_reference });
        }
    }

    fn output(&mut self, output: &mut ReturnType, inside: Inside) {
        if let ReturnType::Type(_, ty) = output {
            self.ty(ty, inside);
        }
    }

    fn bound(&mut self, bound: &mut TypeParamBound, inside: Inside) {
        match bound {
            TypeParamBound::Lifetime(lifetime) => self.lifetime(lifetime, inside),
            TypeParamBound::Trait(bound) => {
                self.arguments(
                    &mut bound.path,
                    Inside { signature: inside.signature || bound.lifetimes.is_some(), ..inside },
                );
            }
            _ => {}
        }
    }

    fn type_path(&mut self, path: &mut TypePath, inside: Inside) {
        match (&path.qself, path.path.get_ident()) {
            (None, Some(name)) => return self.0(Found::Name(name)),
            (None, _) if path.path.segments.len() == 1 => {}
            _ => self.0(Found::Projection(path)),
        }
        // rustc cannot infer `T` from `<T as Trait>::Item`.
        if let Some(base) =
            path.qself.as_mut().filter(|base| !matches!(&*base.ty, Type::Path(it) if it.path.get_ident().is_some()))
        {
            self.ty(&mut base.ty, inside);
        }
        self.arguments(&mut path.path, inside);
    }

    fn arguments(&mut self, path: &mut syn::Path, inside: Inside) {
        for segment in &mut path.segments {
            match &mut segment.arguments {
                PathArguments::None => {}
                PathArguments::Parenthesized(function) => {
                    let inside = Inside { signature: true, ..inside };
                    function.inputs.iter_mut().for_each(|input| self.ty(&mut input.ty, inside));
                    self.output(&mut function.output, inside);
                }
                PathArguments::AngleBracketed(arguments) => {
                    arguments.args.iter_mut().for_each(|it| self.argument(it, inside))
                }
            }
        }
    }

    fn argument(&mut self, argument: &mut GenericArgument, inside: Inside) {
        match argument {
            GenericArgument::Lifetime(lifetime) => self.lifetime(lifetime, inside),
            GenericArgument::Type(ty) | GenericArgument::AssocType(syn::AssocType { ty, .. }) => self.ty(ty, inside),
            GenericArgument::Constraint(constraint) => {
                constraint.bounds.iter_mut().for_each(|it| self.bound(it, inside))
            }
            other => self.0(Found::Opaque(other.to_token_stream())),
        }
    }
}
