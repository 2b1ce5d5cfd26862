//! From a source's text to its shape.

use super::interpreter::run_main;
use super::items::Items;
use super::nesting::{self, TOO_INTRICATE};
use crate::input::shape::tree::Shape;
use proc_macro2::Span;
use std::thread;
use syn::spanned::Spanned;
use syn::visit::Visit;

/// Why a source gives no shape.
#[derive(Debug)]
pub struct Unreadable {
    pub line: usize,
    pub reason: String,
}

/// The shape of what a solution reads. The work is done on a thread with a large stack, since
/// parsing recurses as deeply as the source nests.
pub fn read(source: &str) -> Result<Shape, Unreadable> {
    // Only the thread that made a span knows its line, so the error is converted there.
    let read = || {
        follow(source).map_err(|error| Unreadable {
            line: error.span().start().line,
            reason: error.to_string(),
        })
    };
    let worker = thread::Builder::new().stack_size(nesting::STACK_BYTES);
    let result = thread::scope(|scope| worker.spawn_scoped(scope, read).ok()?.join().ok());
    result.unwrap_or(Err(Unreadable {
        line: 1,
        reason: TOO_INTRICATE.into(),
    }))
}

fn follow(source: &str) -> syn::Result<Shape> {
    nesting::check(source)?;
    let file = syn::parse_file(source)?;
    let mut items = Items::default();
    items.visit_file(&file);
    let mut shape = run_main(&items)?;
    if shape.fields.is_empty() {
        let main = match items.functions.get("main") {
            Some((signature, _)) => signature.span(),
            None => Span::call_site(),
        };
        return Err(syn::Error::new(main, "`main` reaches no `input!`"));
    }
    shape.literals = items.literals;
    shape.numbers = items.numbers;
    shape.finish();
    Ok(shape)
}
