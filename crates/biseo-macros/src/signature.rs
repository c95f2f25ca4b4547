//! Reads a tool's signature, and says how to fix one that cannot be a tool.

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Attribute, Error, Expr, FnArg, Ident, ItemFn, Lit, Meta, Pat, PatType, Result, Type};

const CONTEXTS: [&str; 3] = ["Read", "Write", "Action"];

pub struct Signature {
    pub name: String,
    pub description: String,
    /// The context's type, without its `&`.
    pub context: Option<Type>,
    pub arguments: Vec<Argument>,
}

pub struct Argument {
    pub attributes: Vec<Attribute>,
    pub name: Ident,
    pub ty: Type,
}

impl Signature {
    pub fn of(function: &ItemFn) -> Result<Self> {
        let signature = &function.sig;
        let name = signature.ident.unraw().to_string();
        if !name.is_ascii() || name.len() > 64 {
            return refuse(
                &signature.ident,
                "providers accept only tool names of up to 64 ASCII characters",
            );
        }
        if !signature.generics.params.is_empty() {
            return refuse(
                &signature.generics,
                "a tool cannot be generic: its schema needs concrete types",
            );
        }
        let description = doc_comment(&function.attrs);
        if description.is_empty() {
            return refuse(
                &signature.ident,
                "a tool needs a `///` comment: it tells the model when to use the tool",
            );
        }
        let (mut context, mut arguments) = (None, Vec::new());
        for (position, input) in signature.inputs.iter().enumerate() {
            let FnArg::Typed(parameter) = input else {
                return refuse(
                    input,
                    "a tool cannot take `self`; to give it your own data, pass a closure to `Tool::new`",
                );
            };
            match &*parameter.ty {
                Type::Reference(reference) if is_context(&reference.elem) && position == 0 => {
                    context = Some((*reference.elem).clone());
                }
                _ => arguments.push(argument(parameter, position)?),
            }
        }
        Ok(Self { name, description, context, arguments })
    }
}

fn argument(parameter: &PatType, position: usize) -> Result<Argument> {
    let ty = &*parameter.ty;
    match ty {
        Type::Reference(reference) if is_context(&reference.elem) => {
            return refuse(ty, "the context must be the first parameter, and there is only one");
        }
        Type::Reference(_) => {
            return refuse(
                ty,
                "an argument must be owned, such as `String` or `Vec<T>`; only the context \
                 (`&Read`, `&Write` or `&Action`) is a reference",
            );
        }
        Type::ImplTrait(_) => {
            return refuse(ty, "an argument needs a concrete type for its schema");
        }
        _ if position == 0 && is_context(ty) && is_named_like_a_context(&parameter.pat) => {
            return refuse(ty, "take the context by reference: write `&` before its type");
        }
        _ => {}
    }
    let Pat::Ident(pattern) = &*parameter.pat else {
        return refuse(
            &parameter.pat,
            "give this argument a plain name: it is the name that the model uses",
        );
    };
    Ok(Argument {
        attributes: parameter.attrs.clone(),
        name: pattern.ident.clone(),
        ty: ty.clone(),
    })
}

fn is_context(ty: &Type) -> bool {
    let Type::Path(ty) = ty else { return false };
    ty.path.segments.last().is_some_and(|last| CONTEXTS.iter().any(|name| last.ident == name))
}

/// `action: Action` is most likely the author's own enum.
fn is_named_like_a_context(pattern: &Pat) -> bool {
    !matches!(pattern, Pat::Ident(pattern) if pattern.ident.to_string().contains("action"))
}

fn doc_comment(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| {
        let Meta::NameValue(pair) = &attribute.meta else {
            return None;
        };
        let Expr::Lit(literal) = &pair.value else {
            return None;
        };
        let Lit::Str(text) = &literal.lit else {
            return None;
        };
        pair.path.is_ident("doc").then(|| text.value().trim().to_owned())
    };
    attributes.iter().filter_map(line).collect::<Vec<_>>().join("\n").trim().to_owned()
}

fn refuse<T>(tokens: impl ToTokens, message: &str) -> Result<T> {
    Err(Error::new_spanned(tokens, message))
}
