//! Follows an expression for what it reads, and for its value where that follows from the input.

use super::binding::{self, Binding};
use super::declaration::{INPUT_MACROS, VALUE_MACROS, declarations, last_name, value_type};
use super::reader::Reader;
use crate::input::shape::expr::Op;
use proc_macro2::Span;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Result, Token};

/// The methods that call their closure once for each element.
const LOOPS: [&str; 6] = [
    "map",
    "for_each",
    "filter_map",
    "flat_map",
    "fold",
    "try_for_each",
];

/// Whether a path leads into a primitive type or `std`, as `usize::MAX` does. Its last word
/// then means no item of the solution.
fn is_foreign(path: &syn::ExprPath) -> bool {
    let mut words = path
        .path
        .segments
        .iter()
        .map(|segment| segment.ident.to_string());
    let first = words.next().unwrap_or_default();
    let width = first.strip_prefix(['i', 'u', 'f']).unwrap_or_default();
    let is_number = width == "size" || width.parse::<u8>().is_ok();
    path.qself.is_some()
        || (words.next().is_some() && (is_number || first == "std" || first == "core"))
}

impl Reader<'_> {
    pub fn expr(&mut self, expr: &syn::Expr) -> Result<Binding> {
        self.descend(|reader| reader.evaluate(expr))
    }

    fn evaluate(&mut self, expr: &syn::Expr) -> Result<Binding> {
        use syn::Expr as E;
        Ok(match expr {
            E::Lit(literal) => Binding::of(binding::literal(&literal.lit)),
            E::Path(path) if is_foreign(path) => Binding::Unknown,
            E::Path(path) => self.path(&last_name(&path.path), expr.span())?,
            E::Paren(syn::ExprParen { expr, .. })
            | E::Cast(syn::ExprCast { expr, .. })
            | E::Reference(syn::ExprReference { expr, .. }) => self.expr(expr)?,
            E::Block(syn::ExprBlock { block, .. }) | E::Unsafe(syn::ExprUnsafe { block, .. }) => {
                self.block(block)?
            }
            E::Macro(call) => self.macro_call(&call.mac)?,
            E::Closure(closure) => Binding::Closure(closure.clone().into()),
            E::Tuple(tuple) => Binding::Tuple(self.each(&tuple.elems)?),
            E::Unary(unary) => binding::unary(&unary.op, self.expr(&unary.expr)?),
            E::Repeat(array) => match self.expr(&array.len)? {
                Binding::Number(count) => Binding::List(count, Binding::Unknown.into()),
                _ => Binding::Unknown,
            },
            E::Assign(assign) => {
                let value = self.expr(&assign.right)?;
                self.assign(&assign.left, value);
                Binding::Unknown
            }
            E::Binary(binary) => self.operation(binary)?,
            E::Range(range) => self.range(range)?,
            E::Index(index) => match (self.expr(&index.expr)?, self.expr(&index.index)?) {
                (Binding::List(_, element), Binding::Number(row)) => {
                    element.at(&row.op(Op::Add, 1))
                }
                (whole, _) if matches!(*index.index, E::Range(_)) => whole,
                _ => Binding::Unknown,
            },
            E::Field(field) => match (self.expr(&field.base)?, &field.member) {
                (Binding::Tuple(parts), syn::Member::Unnamed(part)) => parts
                    .into_iter()
                    .nth(part.index as usize)
                    .unwrap_or(Binding::Unknown),
                _ => Binding::Unknown,
            },
            E::Call(call) => self.function_call(call)?,
            E::MethodCall(call) => self.method_call(call)?,
            _ => {
                self.control(expr)?;
                Binding::Unknown
            }
        })
    }

    fn operation(&mut self, binary: &syn::ExprBinary) -> Result<Binding> {
        let left = self.expr(&binary.left)?;
        let right = self.expr(&binary.right)?;
        let value = Binding::of(self.binary(left, &binary.op, right));
        let sign = binary.op.to_token_stream().to_string();
        if sign.ends_with('=') && !["==", "!=", "<=", ">="].contains(&&*sign) {
            self.assign(&binary.left, value.clone());
        }
        Ok(value)
    }

    fn range(&mut self, range: &syn::ExprRange) -> Result<Binding> {
        let ends = self.each(range.start.iter().chain(&range.end).map(|end| &**end))?;
        let [Binding::Number(start), Binding::Number(end)] = &ends[..] else {
            return Ok(Binding::Unknown);
        };
        let is_closed = matches!(range.limits, syn::RangeLimits::Closed(_));
        let count = end
            .clone()
            .op(Op::Sub, start.clone())
            .op(Op::Add, i128::from(is_closed));
        Ok(Binding::List(count, Binding::Counter(start.clone()).into()))
    }

    fn function_call(&mut self, call: &syn::ExprCall) -> Result<Binding> {
        let arguments = self.each(&call.args)?;
        let name = match &*call.func {
            syn::Expr::Path(path) => last_name(&path.path),
            _ => String::new(),
        };
        if let ("repeat_with", [closure]) = (&*name, &arguments[..]) {
            return Ok(closure.clone());
        }
        if !self.items.functions.contains_key(&name) {
            self.run_closures(&arguments)?;
        }
        self.call(&name, arguments)
    }

    pub fn macro_call(&mut self, call: &syn::Macro) -> Result<Binding> {
        let name = last_name(&call.path);
        if INPUT_MACROS.contains(&&*name) {
            for (pattern, kind) in call.parse_body_with(declarations)? {
                self.declare(&pattern, &kind)?;
            }
        } else if VALUE_MACROS.contains(&&*name) {
            return self.read(
                "value",
                &call.parse_body_with(value_type)?,
                call.span().start().line,
            );
        } else if let Ok(arguments) =
            call.parse_body_with(Punctuated::<syn::Expr, Token![,]>::parse_terminated)
        {
            self.each(arguments)?;
        } else if name == "vec" {
            let inside = &call.tokens;
            return self.expr(&syn::parse2(quote::quote!([#inside]))?);
        }
        Ok(Binding::Unknown)
    }

    fn assign(&mut self, target: &syn::Expr, value: Binding) {
        let syn::Expr::Path(path) = target else {
            return;
        };
        let name = last_name(&path.path);
        if let Some(index) = self.variables.iter().rposition(|(own, _)| *own == name) {
            self.variables[index].1 = if index < self.outer {
                Binding::Unknown
            } else {
                value
            };
        }
    }

    pub fn each(
        &mut self,
        exprs: impl IntoIterator<Item = impl std::borrow::Borrow<syn::Expr>>,
    ) -> Result<Vec<Binding>> {
        exprs
            .into_iter()
            .map(|expr| self.expr(expr.borrow()))
            .collect()
    }

    /// A closure that is handed to something unknown, such as a new thread, runs once.
    fn run_closures(&mut self, arguments: &[Binding]) -> Result<()> {
        for argument in arguments {
            if let Binding::Closure(closure) = argument {
                self.nested(|reader| reader.closure(closure, vec![]))?;
            }
        }
        Ok(())
    }

    fn path(&mut self, name: &str, span: Span) -> Result<Binding> {
        if let Some(value) = self.lookup(name) {
            return Ok(value);
        }
        if let Some(value) = self.items.constants.get(name) {
            // In `const MAX: T = T::MAX`, the same word is another constant.
            if self.calls.iter().any(|caller| caller == name) {
                return Ok(Binding::Unknown);
            }
            self.calls.push(name.to_owned());
            let value = self.expr(value);
            self.calls.pop();
            return value;
        }
        if self.items.functions.contains_key(name) {
            let name = syn::Ident::new(name.trim_start_matches("r#"), span);
            return Ok(Binding::Closure(std::rc::Rc::new(
                syn::parse_quote!(|| #name()),
            )));
        }
        Ok(Binding::Unknown)
    }

    fn method_call(&mut self, call: &syn::ExprMethodCall) -> Result<Binding> {
        let receiver = self.expr(&call.receiver)?;
        let mut arguments = self.each(&call.args)?;
        let name = call.method.to_string();
        let (list, closure) = match (receiver, arguments.last()) {
            (list, Some(Binding::Closure(closure))) if LOOPS.contains(&&*name) => {
                (list, closure.clone())
            }
            (Binding::Closure(closure), Some(Binding::Number(count))) if name == "take" => (
                Binding::List(count.clone(), Binding::Unknown.into()),
                closure,
            ),
            _ if self
                .items
                .functions
                .get(&name)
                .is_some_and(|(signature, _)| signature.receiver().is_some()) =>
            {
                return self.call(&name, arguments);
            }
            (receiver, _) => {
                self.run_closures(&arguments)?;
                return Ok(receiver.method(&name, arguments.pop()));
            }
        };
        self.repeat(&list, call.span(), |reader, element| {
            reader.closure(&closure, vec![element])
        })?;
        Ok(if name == "map" {
            list.method("rev", None)
        } else {
            Binding::Unknown
        })
    }
}
