//! The `#[tool]` attribute. Programs reach it through the `biseo` crate.

mod signature;

use proc_macro::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{FnArg, ItemFn, ReturnType, Type};

use crate::signature::Signature;

/// Turns a function into one of the same name that returns it as a `biseo::Tool`.
///
/// - The doc comment is the description that the model reads.
/// - The first parameter may be the context, `&Read`, `&Write` or `&Action`, which sets what the
///   tool may do. Without one, it is a read tool.
/// - Every other parameter is an argument. Its type gives its schema, its doc comment its
///   description, and an `Option` may be left out.
/// - It returns a `Reply` or anything that serialises, bare or in a `biseo::Result`.
#[proc_macro_attribute]
pub fn tool(options: TokenStream, function: TokenStream) -> TokenStream {
    expand(options.into(), function.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn expand(
    options: proc_macro2::TokenStream,
    function: proc_macro2::TokenStream,
) -> syn::Result<proc_macro2::TokenStream> {
    if !options.is_empty() {
        let message = "#[tool] takes no options; set them on the tool that the function returns, \
                       as in `my_tool().calls_per_request(2)`";
        return Err(syn::Error::new_spanned(options, message));
    }
    let mut function: ItemFn = syn::parse2(function)?;
    let Signature { name, description, context, arguments } = Signature::of(&function)?;

    // The function moves inside the one that wraps it. Its parameters' attributes move to the
    // fields of a struct, whose derives give the schema and the parsing.
    let docs: Vec<_> = function.attrs.extract_if(.., |it| it.path().is_ident("doc")).collect();
    let visibility = std::mem::replace(&mut function.vis, syn::Visibility::Inherited);
    for input in &mut function.sig.inputs {
        if let FnArg::Typed(parameter) = input {
            parameter.attrs.clear();
        }
    }

    let ident = &function.sig.ident;
    let fields = arguments.iter().map(|it| {
        let (attributes, name, ty) = (&it.attributes, &it.name, &it.ty);
        quote!(#(#attributes)* #name: #ty)
    });
    let names = arguments.iter().map(|it| &it.name);
    let (context_type, context_argument) = match &context {
        Some(ty) => (quote!(#ty), quote!(&mut __context,)),
        None => (quote!(::biseo::Read), quote!()),
    };
    let wait = function.sig.asyncness.map(|_| quote!(.await));
    let unwrap = returns_result(&function.sig.output).then(|| quote!(?));
    let call = quote_spanned! {function.sig.output.span()=>
        ::biseo::__private::IntoReply::into_reply(#ident(#context_argument #(__arguments.#names),*) #wait #unwrap)
    };
    let body = if wait.is_some() {
        quote!(async move { #call })
    } else {
        quote!(::biseo::__private::blocking(move || #call))
    };
    Ok(quote! {
        #(#docs)*
        #visibility fn #ident() -> ::biseo::Tool {
            #function

            #[derive(::biseo::serde::Deserialize, ::biseo::schemars::JsonSchema)]
            #[serde(crate = "::biseo::serde")]
            #[schemars(crate = "::biseo::schemars")]
            struct __Arguments { #(#fields),* }

            ::biseo::Tool::new(
                #name,
                #description,
                |mut __context: #context_type, __arguments: __Arguments| #body,
            )
        }
    })
}

fn returns_result(output: &ReturnType) -> bool {
    let ReturnType::Type(_, ty) = output else {
        return false;
    };
    let Type::Path(ty) = &**ty else { return false };
    // `ToolResult<T>` is an alias of `Result`; a plain `SearchResult` is somebody's struct.
    ty.path.segments.last().is_some_and(|last| {
        last.ident == "Result"
            || last.ident.to_string().ends_with("Result") && !last.arguments.is_empty()
    })
}

#[cfg(test)]
mod tests {
    use quote::quote;

    #[test]
    fn a_wrong_signature_says_how_to_fix_it() {
        let cases = [
            (
                quote!(
                    fn a(city: String) {}
                ),
                "needs a `///` comment",
            ),
            (
                quote!(
                    #[doc = "A."]
                    fn a(city: &str) {}
                ),
                "must be owned",
            ),
            (
                quote!(
                    #[doc = "A."]
                    fn a(city: String, cx: &Read) {}
                ),
                "first parameter",
            ),
            (
                quote!(
                    #[doc = "A."]
                    fn a(cx: Write) {}
                ),
                "by reference",
            ),
            (
                quote!(
                    #[doc = "A."]
                    fn a(&self) {}
                ),
                "`Tool::new`",
            ),
            (
                quote!(
                    #[doc = "A."]
                    fn a<T>(value: T) {}
                ),
                "cannot be generic",
            ),
            (
                quote!(
                    #[doc = "A."]
                    fn a(value: impl Into<String>) {}
                ),
                "concrete type",
            ),
            (
                quote!(
                    #[doc = "A."]
                    fn a((x, y): (u8, u8)) {}
                ),
                "plain name",
            ),
            (
                quote!(
                    #[doc = "A."]
                    fn 저장() {}
                ),
                "ASCII",
            ),
        ];
        for (function, advice) in cases {
            let error = super::expand(quote!(), function).unwrap_err().to_string();
            assert!(error.contains(advice), "{error}");
        }
        let error = super::expand(
            quote!(write),
            quote!(
                #[doc = "A."]
                fn a() {}
            ),
        )
        .unwrap_err();
        assert!(error.to_string().contains("takes no options"));
    }
}
