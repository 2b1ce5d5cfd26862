//! From a source's text to its shape.

use super::items::Items;
use super::nesting;
use super::reader::Reader;
use crate::input::shape::ids::ROOT;
use crate::input::shape::tree::Shape;
use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::visit::Visit;

/// Why a source gives no shape.
#[derive(Debug)]
pub struct Unreadable {
    pub line: usize,
    pub reason: String,
}

pub fn read(source: &str) -> Result<Shape, Unreadable> {
    // Only the thread that made a span knows its line.
    let read = || {
        follow(source).map_err(|error| Unreadable {
            line: error.span().start().line,
            reason: error.to_string(),
        })
    };
    let thread = std::thread::Builder::new().stack_size(nesting::STACK_BYTES);
    let result = std::thread::scope(|scope| thread.spawn_scoped(scope, read).ok()?.join().ok());
    result.unwrap_or(Err(Unreadable {
        line: 1,
        reason: "it is too intricate to follow".into(),
    }))
}

fn follow(source: &str) -> syn::Result<Shape> {
    nesting::check(source)?;
    let file = syn::parse_file(source)?;
    let mut items = Items::default();
    items.visit_file(&file);
    let mut reader = Reader::new(&items);
    reader.open(1.into(), None);
    reader.call("main", vec![])?;
    reader.close(ROOT);
    let mut shape = reader.shape;
    if shape.fields.is_empty() {
        let main = items
            .functions
            .get("main")
            .map_or(Span::call_site(), |(signature, _)| signature.span());
        return Err(syn::Error::new(main, "`main` reaches no `input!`"));
    }
    for id in shape.fields.ids() {
        let name = &shape[id].name;
        let namesakes = Vec::from_iter(shape.tokens().filter(|&other| shape[other].name == *name));
        shape.fields[id].label = match namesakes.len() {
            1 => name.clone(),
            _ => format!("{name}@{}", namesakes.partition_point(|&other| other <= id)),
        };
    }
    shape.literals = items.literals;
    shape.numbers = items.numbers;
    Ok(shape)
}
