//! Follows a solution from `main` through its loops, branches and calls, to each `input!`.

use super::declaration::{Type, declarations};
use super::terms::{self, Binding, last_name};
use super::{ROOT, RepeatId, Shape, nesting};
use crate::input::expr::{Expr, Op};
use proc_macro2::Span;
use quote::ToTokens;
use std::collections::HashMap;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Block, Error, FnArg, Result, Signature, Stmt, Token};

/// Bounds the work on a source whose calls multiply.
const MAX_STEPS: u32 = 200_000;
/// Bounds the stack, where calls, constants or types lead into one another.
const MAX_DEPTH: u32 = 500;
/// A value with more parts is taken as unknown, since each `x += x` doubles them.
const MAX_PARTS: usize = 200;
const MAX_FIELDS: usize = 200;

const INPUT_MACROS: [&str; 3] = ["input", "input_interactive", "input_once"];

/// The methods that call their closure once for each element.
const LOOPS: [&str; 6] = [
    "map",
    "for_each",
    "filter_map",
    "flat_map",
    "fold",
    "try_for_each",
];

/// The items of a source that bear on reading, by name.
#[derive(Default)]
pub struct Items<'a> {
    functions: HashMap<String, (&'a Signature, &'a Block)>,
    constants: HashMap<String, &'a syn::Expr>,
    pub types: HashMap<String, Type>,
    literals: Vec<String>,
}

pub struct Reader<'a> {
    pub items: &'a Items<'a>,
    pub shape: Shape,
    pub within: RepeatId,
    pub when: Vec<Expr>,
    pub variables: Vec<(String, Binding)>,
    /// The variables below this were declared outside the current loop or branch.
    outer: usize,
    calls: Vec<String>,
    steps: u32,
    depth: u32,
}

/// Why a source gives no shape.
#[derive(Debug)]
pub struct Unreadable {
    pub line: usize,
    pub reason: String,
}

impl Shape {
    /// An error has the line that it is about.
    pub fn read(source: &str) -> std::result::Result<Self, Unreadable> {
        // Only the thread that made a span knows its line.
        let read = || {
            Self::follow(source).map_err(|error| Unreadable {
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

    fn follow(source: &str) -> Result<Self> {
        nesting::check(source)?;
        let file = syn::parse_file(source)?;
        let mut items = Items::default();
        items.visit_file(&file);
        let (shape, when, variables, calls) = Default::default();
        let mut reader = Reader {
            items: &items,
            shape,
            within: ROOT,
            when,
            variables,
            outer: 0,
            calls,
            steps: 0,
            depth: 0,
        };
        reader.open(1.into(), false);
        reader.call("main", vec![])?;
        reader.close(ROOT);
        if reader.shape.fields.is_empty() {
            let main = items
                .functions
                .get("main")
                .map_or(Span::call_site(), |(signature, _)| signature.span());
            return Err(Error::new(main, "`main` reaches no `input!`"));
        }
        let mut shape = Self {
            literals: items.literals.clone(),
            ..reader.shape
        };
        for id in 0..shape.fields.len() {
            let name = &shape.fields[id].name;
            let namesakes: Vec<_> = (0..shape.fields.len())
                .filter(|&other| shape.fields[other].name == *name && !shape.in_word(other))
                .collect();
            shape.fields[id].label = match namesakes.len() {
                1 => name.clone(),
                _ => format!("{name}@{}", namesakes.partition_point(|&other| other <= id)),
            };
        }
        Ok(shape)
    }
}

impl<'a> Visit<'a> for Items<'a> {
    fn visit_item_fn(&mut self, item: &'a syn::ItemFn) {
        self.functions
            .insert(item.sig.ident.to_string(), (&item.sig, &item.block));
        visit::visit_item_fn(self, item);
    }

    /// Methods are known by name alone, so only those that read are worth the risk.
    fn visit_impl_item_fn(&mut self, item: &'a syn::ImplItemFn) {
        let body = item.block.to_token_stream().to_string();
        if body.contains("input !") || body.contains("read_value !") {
            self.functions
                .insert(item.sig.ident.to_string(), (&item.sig, &item.block));
        }
    }

    fn visit_item_const(&mut self, item: &'a syn::ItemConst) {
        self.constants.insert(item.ident.to_string(), &item.expr);
    }

    fn visit_item_type(&mut self, item: &'a syn::ItemType) {
        self.types
            .extend(parse_type(&item.ty).map(|kind| (item.ident.to_string(), kind)));
    }

    /// With `derive_readable`, a struct is read as a tuple is.
    fn visit_item_struct(&mut self, item: &'a syn::ItemStruct) {
        if item
            .attrs
            .iter()
            .any(|attribute| last_name(attribute.path()) == "derive_readable")
        {
            let parts = item.fields.iter().filter_map(|field| parse_type(&field.ty));
            self.types
                .insert(item.ident.to_string(), Type::Tuple(parts.collect()));
        }
    }

    fn visit_lit_str(&mut self, literal: &'a syn::LitStr) {
        self.literals.push(literal.value());
    }
}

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

fn parse_type(kind: &syn::Type) -> Option<Type> {
    syn::parse::Parser::parse2(Type::parse, kind.to_token_stream()).ok()
}

/// The expressions directly inside one.
#[derive(Default)]
struct Children<'e>(Vec<&'e syn::Expr>);

impl<'e> Visit<'e> for Children<'e> {
    fn visit_expr(&mut self, child: &'e syn::Expr) {
        self.0.push(child);
    }
}

impl Reader<'_> {
    pub fn spend(&mut self) -> Result<()> {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.shape.fields.len() > MAX_FIELDS {
            return Err(Error::new(
                Span::call_site(),
                "it is too intricate to follow",
            ));
        }
        Ok(())
    }

    /// Runs one step that may lead to others.
    pub fn descend(&mut self, step: impl FnOnce(&mut Self) -> Result<Binding>) -> Result<Binding> {
        self.spend()?;
        if self.depth == MAX_DEPTH {
            return Err(nesting::too_deep(Span::call_site()));
        }
        self.depth += 1;
        let value = step(self);
        self.depth -= 1;
        Ok(Some(value?)
            .filter(|value| value.parts() <= MAX_PARTS)
            .unwrap_or(Binding::Unknown))
    }

    fn block(&mut self, block: &Block) -> Result<Binding> {
        let (variables, conditions) = (self.variables.len(), self.when.len());
        let mut value = Binding::Unknown;
        for statement in &block.stmts {
            let fields = self.shape.fields.len();
            value = match statement {
                Stmt::Local(local) => {
                    let value = local
                        .init
                        .as_ref()
                        .map(|init| self.expr(&init.expr))
                        .transpose()?;
                    self.bind(&local.pat, value.unwrap_or(Binding::Unknown));
                    self.name_after(&local.pat, fields);
                    Binding::Unknown
                }
                Stmt::Macro(call) => self.macro_call(&call.mac)?,
                Stmt::Expr(expr, _) => self.expr(expr)?,
                Stmt::Item(_) => Binding::Unknown,
            };
            // `if kind == 1 { input! {…} continue; }` makes the rest an `else`.
            if let Stmt::Expr(syn::Expr::If(branch), _) = statement
                && let Some(Stmt::Expr(syn::Expr::Continue(_), _)) = branch.then_branch.stmts.last()
                && self.shape.fields.len() > fields
                && let Some(condition) = self.shape.fields[fields].when.get(self.when.len())
            {
                self.when.push(condition.clone().not());
            }
        }
        self.variables.truncate(variables);
        self.when.truncate(conditions);
        Ok(value)
    }

    /// In `let n = read_value!(usize)`, the field is called `n`.
    fn name_after(&mut self, pattern: &syn::Pat, first: usize) {
        let pattern = if let syn::Pat::Type(typed) = pattern {
            &typed.pat
        } else {
            pattern
        };
        let syn::Pat::Ident(name) = pattern else {
            return;
        };
        let name = name.ident.to_string();
        if self.shape.fields.iter().all(|field| field.name != name) {
            for field in self.shape.fields[first..]
                .iter_mut()
                .filter(|field| field.name == "value")
            {
                field.name.clone_from(&name);
            }
        }
    }

    fn macro_call(&mut self, call: &syn::Macro) -> Result<Binding> {
        let name = last_name(&call.path);
        if INPUT_MACROS.contains(&&*name) {
            for (pattern, kind) in call.parse_body_with(declarations)? {
                self.declare(&pattern, &kind)?;
            }
        } else if name == "read_value" {
            return self.read(
                "value",
                &call.parse_body_with(Type::parse)?,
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

    fn call(&mut self, name: &str, arguments: Vec<Binding>) -> Result<Binding> {
        let variable = self.variables.iter().rposition(|(own, _)| own == name);
        if let Some(index) = variable
            && let Binding::Closure(closure) = self.variables[index].1.clone()
        {
            // A closure cannot see its own name, which there means what it meant before.
            let own_name = std::mem::take(&mut self.variables[index].0);
            let value = self.closure(&closure, arguments)?;
            self.variables[index].0 = own_name;
            return Ok(value);
        }
        let Some(&(signature, body)) = self.items.functions.get(name) else {
            return Ok(Binding::Unknown);
        };
        if self.calls.iter().any(|caller| caller == name) {
            return Ok(Binding::Unknown);
        }
        self.calls.push(name.to_owned());
        let caller = (
            std::mem::take(&mut self.variables),
            std::mem::take(&mut self.outer),
        );
        let parameters = signature
            .inputs
            .iter()
            .filter_map(|parameter| match parameter {
                FnArg::Typed(typed) => Some(&typed.pat),
                FnArg::Receiver(_) => None,
            });
        parameters
            .zip(arguments)
            .for_each(|(pattern, value)| self.bind(pattern, value));
        let value = self.block(body)?;
        (self.variables, self.outer) = caller;
        self.calls.pop();
        Ok(value)
    }

    fn closure(&mut self, closure: &syn::ExprClosure, arguments: Vec<Binding>) -> Result<Binding> {
        self.spend()?;
        let variables = self.variables.len();
        let mut arguments = arguments.into_iter();
        // The element comes last, as in `fold`.
        for pattern in closure.inputs.iter().rev() {
            self.bind(pattern, arguments.next_back().unwrap_or(Binding::Unknown));
        }
        let value = self.expr(&closure.body);
        self.variables.truncate(variables);
        value
    }

    /// Runs `body` as code that may run any number of times. Returns whether it reads.
    fn nested(&mut self, body: impl FnOnce(&mut Self) -> Result<Binding>) -> Result<bool> {
        let (fields, variables) = (self.shape.fields.len(), self.variables.len());
        let outer = std::mem::replace(&mut self.outer, variables);
        body(self)?;
        self.variables.truncate(variables);
        self.outer = outer;
        Ok(self.shape.fields.len() > fields)
    }

    fn repeat(
        &mut self,
        list: &Binding,
        span: Span,
        body: impl FnOnce(&mut Self, Binding) -> Result<Binding>,
    ) -> Result<()> {
        let count = if let Binding::List(count, _) = list {
            Some(count)
        } else {
            None
        };
        let repeat = self.open(count.cloned().unwrap_or(0.into()), false);
        let reads = self.nested(|reader| body(reader, Self::element(list, repeat)))?;
        self.close(repeat);
        if reads && count.is_none() {
            return Err(Error::new(
                span,
                "how often this loop reads does not follow from the input by arithmetic",
            ));
        }
        Ok(())
    }

    fn branch(
        &mut self,
        condition: Option<Expr>,
        span: Span,
        body: impl FnOnce(&mut Self) -> Result<Binding>,
    ) -> Result<()> {
        self.when.push(condition.clone().unwrap_or(0.into()));
        let reads = self.nested(body)?;
        self.when.pop();
        if reads && condition.is_none() {
            return Err(Error::new(
                span,
                "whether this branch reads does not follow from the input by arithmetic",
            ));
        }
        Ok(())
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

    fn each(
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

    pub fn expr(&mut self, expr: &syn::Expr) -> Result<Binding> {
        self.descend(|reader| reader.evaluate(expr))
    }

    fn evaluate(&mut self, expr: &syn::Expr) -> Result<Binding> {
        use syn::Expr as E;
        Ok(match expr {
            E::Lit(literal) => Binding::of(terms::literal(&literal.lit)),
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
            E::Unary(unary) => terms::unary(&unary.op, self.expr(&unary.expr)?),
            E::Repeat(array) => match self.expr(&array.len)? {
                Binding::Number(count) => Binding::List(count, Binding::Unknown.into()),
                _ => Binding::Unknown,
            },
            E::Assign(assign) => {
                let value = self.expr(&assign.right)?;
                self.assign(&assign.left, value);
                Binding::Unknown
            }
            E::Binary(binary) => {
                let (left, right) = (self.expr(&binary.left)?, self.expr(&binary.right)?);
                let value = Binding::of(self.binary(left, &binary.op, right));
                let sign = binary.op.to_token_stream().to_string();
                if sign.ends_with('=') && !["==", "!=", "<=", ">="].contains(&&*sign) {
                    self.assign(&binary.left, value.clone());
                }
                value
            }
            E::Range(range) => {
                match &self.each(range.start.iter().chain(&range.end).map(|end| &**end))?[..] {
                    [Binding::Number(start), Binding::Number(end)] => {
                        let closed = matches!(range.limits, syn::RangeLimits::Closed(_));
                        let count = end
                            .clone()
                            .op(Op::Sub, start.clone())
                            .op(Op::Add, i128::from(closed));
                        Binding::List(count, Binding::Counter(start.clone()).into())
                    }
                    _ => Binding::Unknown,
                }
            }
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
            E::Call(call) => {
                let arguments = self.each(&call.args)?;
                let name = if let E::Path(path) = &*call.func {
                    last_name(&path.path)
                } else {
                    String::new()
                };
                match (&*name, &arguments[..]) {
                    ("repeat_with", [closure]) => closure.clone(),
                    _ if self.items.functions.contains_key(&name) => self.call(&name, arguments)?,
                    _ => {
                        self.run_closures(&arguments)?;
                        self.call(&name, arguments)?
                    }
                }
            }
            E::MethodCall(call) => self.method_call(call)?,
            _ => {
                self.control(expr)?;
                Binding::Unknown
            }
        })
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
        let (receiver, mut arguments) = (self.expr(&call.receiver)?, self.each(&call.args)?);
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

    fn control(&mut self, expr: &syn::Expr) -> Result<()> {
        use syn::Expr as E;
        match expr {
            E::ForLoop(each) => {
                let list = self.expr(&each.expr)?;
                self.repeat(&list, each.span(), |reader, element| {
                    reader.bind(&each.pat, element);
                    reader.block(&each.body)
                })
            }
            E::While(each) => {
                let list = self.countdown(each).map_or(Binding::Unknown, |count| {
                    Binding::List(count, Binding::Unknown.into())
                });
                self.repeat(&list, each.span(), |reader, _| {
                    reader.expr(&each.cond)?;
                    reader.block(&each.body)
                })
            }
            E::Loop(each) => self.repeat(&Binding::Unknown, each.span(), |reader, _| {
                reader.block(&each.body)
            }),
            E::If(choice) => {
                let condition = self.expr(&choice.cond)?.number();
                self.branch(condition.clone(), choice.span(), |reader| {
                    reader.block(&choice.then_branch)
                })?;
                let Some((_, other)) = &choice.else_branch else {
                    return Ok(());
                };
                self.branch(condition.map(Expr::not), choice.span(), |reader| {
                    reader.expr(other)
                })
            }
            E::Match(choice) => {
                let value = self.expr(&choice.expr)?;
                let (value, conditions) = (self.comparable(value), self.when.len());
                for arm in &choice.arms {
                    let condition = value
                        .as_ref()
                        .and_then(|value| self.matches(value, &arm.pat));
                    self.branch(condition.clone(), arm.span(), |reader| {
                        reader.expr(&arm.body)
                    })?;
                    self.when.extend(condition.map(Expr::not));
                }
                self.when.truncate(conditions);
                Ok(())
            }
            _ => {
                let mut children = Children::default();
                visit::visit_expr(&mut children, expr);
                self.each(children.0).map(drop)
            }
        }
    }

    /// How often `while t > 0 { t -= 1; … }` or `while i < n { i += 1; … }` runs.
    fn countdown(&mut self, each: &syn::ExprWhile) -> Option<Expr> {
        let syn::Expr::Binary(test) = &*each.cond else {
            return None;
        };
        let (counter, limit) = (
            self.expr(&test.left).ok()?.number()?,
            self.expr(&test.right).ok()?.number()?,
        );
        let body = each.body.to_token_stream().to_string();
        let steps = |sign| body.contains(&format!("{} {sign} 1", test.left.to_token_stream()));
        match test.op {
            BinOp::Gt(_) | BinOp::Ne(_) if steps("-=") => Some(counter.op(Op::Sub, limit)),
            BinOp::Lt(_) | BinOp::Ne(_) if steps("+=") => Some(limit.op(Op::Sub, counter)),
            _ => None,
        }
    }
}
