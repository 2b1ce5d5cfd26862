//! Runs a solution symbolically, to learn what it reads and how often.
//!
//! Each loop body and each branch is followed once. What a loop's body reads becomes a repeat,
//! and what a branch reads gets the branch's condition. If that count or condition is not a
//! formula over the input, as in `if is_odd(n) { input! { … } }`, the solution is refused.
//!
//! Statements, expressions and declarations contain one another, so they are all in this file.

use super::builder::{ShapeBuilder, UNNAMED};
use super::declaration::{
    INPUT_MACROS, ReadType, VALUE_MACROS, declarations, last_name, value_type,
};
use super::items::Items;
use super::nesting::{self, TOO_INTRICATE};
use super::symbolic::Symbolic::{self, Closure, Counter, List, Number, Tuple, Unknown};
use super::symbolic::{binary, literal};
use super::syntax::{CountedLoop, children, column_patterns, is_foreign, sign};
use super::variables::Variables;
use crate::input::shape::expr::{Expr, Int, Op};
use crate::input::shape::ids::ROOT;
use crate::input::shape::tree::Shape;
use proc_macro2::Span;
use quote::quote;
use std::mem::{replace, take};
use std::rc::Rc;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{
    Block, Error, Expr as Code, ExprBinary, ExprCall, ExprClosure, ExprIf, ExprMatch,
    ExprMethodCall, ExprRange, ExprWhile, FnArg, Local, Macro, Member, Pat, RangeLimits, Result,
    Stmt, Token, parse_quote,
};

/// The most expressions that are followed in all. Where `f` calls `g` twice, and `g` calls `h`
/// twice, and so on, the work doubles with each function.
const MAX_STEPS: u32 = 200_000;
/// How deeply expressions, calls and types may lead into one another before the stack is at risk.
const MAX_DEPTH: u32 = 500;
/// A value whose formula is larger than this is taken as unknown, since each `x += x` doubles it.
const MAX_SIZE: usize = 200;
const MAX_FIELDS: usize = 200;

/// The methods that call their closure once for each element.
const LOOPS: [&str; 6] = [
    "map",
    "for_each",
    "filter_map",
    "flat_map",
    "fold",
    "try_for_each",
];

const UNKNOWN_COUNT: &str =
    "how often this loop reads does not follow from the input by arithmetic";
const UNKNOWN_BRANCH: &str =
    "whether this branch reads does not follow from the input by arithmetic";
const UNKNOWN_LENGTH: &str = "this length does not follow from the input by arithmetic";

#[derive(Debug)]
struct Interpreter<'a> {
    items: &'a Items<'a>,
    builder: ShapeBuilder,
    variables: Variables,
    /// The functions and constants that are being followed. None is entered again from inside.
    calls: Vec<String>,
    steps: u32,
    depth: u32,
}

/// The fields and repeats that `main` reads.
pub fn run_main(items: &Items) -> Result<Shape> {
    let mut interpreter = Interpreter {
        items,
        builder: ShapeBuilder::default(),
        variables: Variables::default(),
        calls: vec![],
        steps: 0,
        depth: 0,
    };
    interpreter.builder.open(1.into());
    interpreter.call("main", vec![])?;
    interpreter.builder.close(ROOT);
    Ok(interpreter.builder.shape)
}

impl Interpreter<'_> {
    /// Takes a step that may lead to further ones, and counts it against the limits on work.
    fn descend(&mut self, step: impl FnOnce(&mut Self) -> Result<Symbolic>) -> Result<Symbolic> {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.builder.shape.fields.len() > MAX_FIELDS {
            return Err(Error::new(Span::call_site(), TOO_INTRICATE));
        }
        if self.depth == MAX_DEPTH {
            return Err(nesting::too_deep(Span::call_site()));
        }
        self.depth += 1;
        let value = step(self);
        self.depth -= 1;
        match value {
            Ok(large) if large.size() > MAX_SIZE => Ok(Unknown),
            _ => value,
        }
    }

    // Expressions

    /// Follows an expression: adds what it reads to the shape, and returns its value.
    fn expr(&mut self, code: &Code) -> Result<Symbolic> {
        self.descend(|this| this.evaluate(code))
    }

    fn exprs<'e>(&mut self, codes: impl IntoIterator<Item = &'e Code>) -> Result<Vec<Symbolic>> {
        codes.into_iter().map(|code| self.expr(code)).collect()
    }

    fn evaluate(&mut self, code: &Code) -> Result<Symbolic> {
        Ok(match code {
            Code::Lit(own) => literal(&own.lit).map_or(Unknown, Number),
            Code::Path(path) if !is_foreign(path) => self.name(&last_name(&path.path))?,
            Code::Paren(inner) => self.expr(&inner.expr)?,
            Code::Cast(inner) => self.expr(&inner.expr)?,
            Code::Reference(reference) => {
                let value = self.expr(&reference.expr)?;
                // Whoever gets `&mut n` may change `n`. A list is assumed to keep its length.
                if reference.mutability.is_some() && matches!(value, Number(_) | Unknown) {
                    self.variables.assign(&reference.expr, Unknown);
                }
                value
            }
            Code::Block(inner) => self.block(&inner.block)?,
            Code::Unsafe(inner) => self.block(&inner.block)?,
            Code::Macro(call) => self.macro_call(&call.mac)?,
            Code::Closure(closure) => Closure(closure.clone().into()),
            Code::Tuple(tuple) => Tuple(self.exprs(&tuple.elems)?),
            Code::Unary(unary) => self.expr(&unary.expr)?.unary(unary.op),
            Code::Binary(operation) => self.operation(operation)?,
            Code::Repeat(array) => self
                .expr(&array.len)?
                .number()
                .map_or(Unknown, Symbolic::list),
            Code::Range(range) => self.range(range)?,
            Code::Index(index) => match (self.expr(&index.expr)?, self.expr(&index.index)?) {
                (List(_, element), Number(row)) => element.at(&(row + 1)),
                (whole, _) if matches!(*index.index, Code::Range(_)) => whole,
                _ => Unknown,
            },
            Code::Field(field) => match (self.expr(&field.base)?, &field.member) {
                (Tuple(parts), Member::Unnamed(part)) => {
                    parts.get(part.index as usize).cloned().unwrap_or_default()
                }
                _ => Unknown,
            },
            Code::Call(call) => self.function_call(call)?,
            Code::MethodCall(call) => self.method_call(call)?,
            _ => {
                self.execute(code)?;
                Unknown
            }
        })
    }

    /// The value of a variable, a constant, or a function that is passed as in `.map(solve)`.
    fn name(&mut self, name: &str) -> Result<Symbolic> {
        if let Some(index) = self.variables.find(name) {
            return Ok(self.variables.stack[index].value.clone());
        }
        if let Some(code) = self.items.constants.get(name) {
            return self.enter_item(name, |this| this.expr(code));
        }
        Ok(match self.items.functions.get(name) {
            Some((signature, _)) => {
                let function = &signature.ident;
                Closure(Rc::new(parse_quote!(|| #function())))
            }
            None => Unknown,
        })
    }

    fn operation(&mut self, operation: &ExprBinary) -> Result<Symbolic> {
        let left = self.expr(&operation.left)?;
        let right = self.expr(&operation.right)?;
        let sign = sign(operation);
        let value = match [left, right].map(|side| self.builder.comparable(side)) {
            [Some(left), Some(right)] => binary(left, &sign, right).map_or(Unknown, Number),
            _ => Unknown,
        };
        let is_assignment = sign.ends_with('=') && !matches!(&*sign, "==" | "!=" | "<=" | ">=");
        if is_assignment {
            self.variables.assign(&operation.left, value.clone());
        }
        Ok(value)
    }

    fn range(&mut self, range: &ExprRange) -> Result<Symbolic> {
        let ends = self.exprs(
            range
                .start
                .as_deref()
                .into_iter()
                .chain(range.end.as_deref()),
        )?;
        let [Number(start), Number(end)] = &ends[..] else {
            return Ok(Unknown);
        };
        let is_closed = matches!(range.limits, RangeLimits::Closed(_));
        let length = end.clone() - start.clone() + Int::from(is_closed);
        Ok(List(length, Counter(start.clone()).into()))
    }

    // Statements, loops and branches

    fn block(&mut self, block: &Block) -> Result<Symbolic> {
        let variables = self.variables.stack.len();
        let conditions = self.builder.when.len();
        let mut value = Unknown;
        for statement in &block.stmts {
            let first = self.builder.next_field();
            value = Unknown;
            match statement {
                Stmt::Local(local) => self.local(local)?,
                Stmt::Macro(call) => value = self.macro_call(&call.mac)?,
                Stmt::Expr(code, _) => value = self.expr(code)?,
                Stmt::Item(_) => {}
            }
            // After `if kind == 1 { input! {…} continue; }`, the rest of the block is an `else`.
            if let Stmt::Expr(Code::If(branch), _) = statement
                && let Some(Stmt::Expr(Code::Continue(_), _)) = branch.then_branch.stmts.last()
                && self.builder.next_field() > first
                && let ShapeBuilder { shape, when, .. } = &mut self.builder
                && let Some(condition) = shape[first].when.get(when.len())
            {
                when.push(condition.clone().not());
            }
        }
        self.variables.stack.truncate(variables);
        self.builder.when.truncate(conditions);
        Ok(value)
    }

    /// Follows a `let` statement.
    fn local(&mut self, local: &Local) -> Result<()> {
        let first = self.builder.next_field();
        let value = match &local.init {
            Some(init) => self.expr(&init.expr)?,
            None => Unknown,
        };
        self.variables.bind(&local.pat, value);
        let pattern = match &local.pat {
            Pat::Type(typed) => &typed.pat,
            untyped => untyped,
        };
        if let Pat::Ident(name) = pattern {
            self.builder.name_fields(first, name.ident.to_string());
        }
        Ok(())
    }

    /// Follows an expression whose value is never known, for what it reads and assigns.
    fn execute(&mut self, code: &Code) -> Result<()> {
        match code {
            Code::Assign(assignment) => {
                let value = self.expr(&assignment.right)?;
                self.variables.assign(&assignment.left, value);
            }
            Code::Let(test) => {
                let value = self.expr(&test.expr)?;
                self.variables.bind(&test.pat, value);
            }
            Code::ForLoop(each) => {
                let list = self.expr(&each.expr)?;
                self.repeat(&list, code.span(), |this, element| {
                    this.variables.bind(&each.pat, element);
                    this.block(&each.body)
                })?;
            }
            Code::While(each) => self.while_loop(each)?,
            Code::Loop(each) => {
                self.repeat(&Unknown, code.span(), |this, _| this.block(&each.body))?
            }
            Code::If(choice) => self.if_else(choice)?,
            Code::Match(choice) => self.match_arms(choice)?,
            _ => drop(self.exprs(children(code))?),
        }
        Ok(())
    }

    /// Follows code that may run any number of times. Returns whether it reads.
    fn nested(&mut self, body: impl FnOnce(&mut Self) -> Result<Symbolic>) -> Result<bool> {
        let first = self.builder.next_field();
        let variables = self.variables.stack.len();
        let outer = replace(&mut self.variables.outer, variables);
        body(self)?;
        self.variables.stack.truncate(variables);
        self.variables.outer = outer;
        Ok(self.builder.next_field() > first)
    }

    /// Follows a loop's body, which is given each element of `list` in turn.
    fn repeat(
        &mut self,
        list: &Symbolic,
        span: Span,
        body: impl FnOnce(&mut Self, Symbolic) -> Result<Symbolic>,
    ) -> Result<()> {
        if let List(length, element) = list {
            let repeat = self.builder.open(length.clone());
            self.nested(|this| body(this, element.at(&Expr::Index(repeat))))?;
            self.builder.close(repeat);
        } else if self.nested(|this| body(this, Unknown))? {
            return Err(Error::new(span, UNKNOWN_COUNT));
        }
        Ok(())
    }

    /// Follows a `while` loop. It may read only if it is a [`CountedLoop`] whose body changes
    /// neither the limit nor, beyond its one step, the counter.
    fn while_loop(&mut self, each: &ExprWhile) -> Result<()> {
        let body = |this: &mut Self, _| {
            this.expr(&each.cond)?;
            this.block(&each.body)
        };
        if let Some(counted) = CountedLoop::of(each)
            && let Some(counter) = self.variables.find_expr(counted.counter)
            && let Number(start) = self.expr(counted.counter)?
            && let Number(limit) = self.expr(counted.limit)?
        {
            let rounds = if counted.is_rising {
                limit.clone() - start
            } else {
                start - limit.clone()
            };
            // The counter differs from round to round, so `[u8; i]` must not see its first value.
            self.variables.assign(counted.counter, Unknown);
            let assignments = self.variables.stack[counter].assignments;
            let first = self.builder.next_field();
            self.repeat(&Symbolic::list(rounds), each.span(), body)?;
            let is_steady = self.variables.stack[counter].assignments == assignments + 1
                && self.expr(counted.limit)? == Number(limit);
            if self.builder.next_field() > first && !is_steady {
                return Err(Error::new(each.span(), UNKNOWN_COUNT));
            }
            return Ok(());
        }
        self.repeat(&Unknown, each.span(), body)
    }

    /// Follows an `if`, an `else` or an arm. It may read only if its condition is known.
    fn branch(
        &mut self,
        condition: Option<Expr>,
        span: Span,
        body: impl FnOnce(&mut Self) -> Result<Symbolic>,
    ) -> Result<()> {
        if let Some(condition) = condition {
            self.builder.when.push(condition);
            self.nested(body)?;
            self.builder.when.pop();
        } else if self.nested(body)? {
            return Err(Error::new(span, UNKNOWN_BRANCH));
        }
        Ok(())
    }

    fn if_else(&mut self, choice: &ExprIf) -> Result<()> {
        let variables = self.variables.stack.len();
        let condition = self.expr(&choice.cond)?.number();
        self.branch(condition.clone(), choice.span(), |this| {
            this.block(&choice.then_branch)
        })?;
        // The variables of an `if let` are not visible in its `else`.
        self.variables.stack.truncate(variables);
        if let Some((_, other)) = &choice.else_branch {
            self.branch(condition.map(Expr::not), choice.span(), |this| {
                this.expr(other)
            })?;
        }
        Ok(())
    }

    fn match_arms(&mut self, choice: &ExprMatch) -> Result<()> {
        let value = self.expr(&choice.expr)?;
        let conditions = self.builder.when.len();
        for arm in &choice.arms {
            let condition = self.matches(&value, &arm.pat);
            self.branch(condition.clone(), arm.span(), |this| {
                this.variables.bind(&arm.pat, value.clone());
                this.expr(&arm.body)
            })?;
            // The later arms are reached only if this one does not match.
            self.builder.when.extend(condition.map(Expr::not));
        }
        self.builder.when.truncate(conditions);
        Ok(())
    }

    /// The condition under which a value matches a pattern, such as `x = 1 or x = 3` for `1 | 3`.
    fn matches(&mut self, value: &Symbolic, pattern: &Pat) -> Option<Expr> {
        let number = self.builder.comparable(value.clone())?;
        Some(match pattern {
            Pat::Ident(name) => match &name.subpat {
                Some((_, inner)) => self.matches(value, inner)?,
                None => match self.items.constants.get(&name.ident.to_string()) {
                    Some(constant) => number.equals(self.number(constant)?),
                    None => 1.into(),
                },
            },
            Pat::Wild(_) => 1.into(),
            Pat::Lit(own) => number.equals(literal(&own.lit)?),
            Pat::Range(range) => {
                let from = match &range.start {
                    Some(start) => self.number(start)?,
                    None => Int::MIN.into(),
                };
                let to = match &range.end {
                    Some(end) => self.number(end)?,
                    None => Int::MAX.into(),
                };
                let last = to - Int::from(matches!(range.limits, RangeLimits::HalfOpen(_)));
                from.at_most(number.clone())
                    .op(Op::And, number.at_most(last))
            }
            Pat::Or(or) => {
                let mut cases = or.cases.iter().map(|case| self.matches(value, case));
                let first = cases.next()??;
                cases.try_fold(first, |any, case| Some(any.op(Op::Or, case?)))?
            }
            _ => return None,
        })
    }

    fn number(&mut self, code: &Code) -> Option<Expr> {
        self.expr(code).ok()?.number()
    }

    // Calls

    /// Follows the body of a function or a constant, which sees none of the caller's variables.
    /// A recursive use is unknown, as is the second `MAX` in `const MAX: T = T::MAX`.
    fn enter_item(
        &mut self,
        name: &str,
        body: impl FnOnce(&mut Self) -> Result<Symbolic>,
    ) -> Result<Symbolic> {
        if self.calls.iter().any(|caller| caller == name) {
            return Ok(Unknown);
        }
        self.calls.push(name.to_owned());
        let variables = take(&mut self.variables);
        let value = body(self);
        self.variables = variables;
        self.calls.pop();
        value
    }

    /// Follows a call of the closure or the function that has this name.
    fn call(&mut self, name: &str, arguments: Vec<Symbolic>) -> Result<Symbolic> {
        if let Some(index) = self.variables.find(name)
            && let Closure(closure) = self.variables.stack[index].value.clone()
        {
            // A closure cannot see itself: in `let f = |n| f(n) * 2`, the inner `f` is an older
            // one.
            let own_name = take(&mut self.variables.stack[index].name);
            let value = self.closure(&closure, arguments);
            self.variables.stack[index].name = own_name;
            return value;
        }
        let Some((signature, body)) = self.items.functions.get(name) else {
            return Ok(Unknown);
        };
        self.enter_item(name, |this| {
            let mut arguments = arguments.into_iter();
            for parameter in &signature.inputs {
                if let FnArg::Typed(typed) = parameter {
                    let value = arguments.next().unwrap_or_default();
                    this.variables.bind(&typed.pat, value);
                }
            }
            this.block(body)
        })
    }

    /// Follows a closure's body. The arguments go to its last parameters, so that the one element
    /// of a loop reaches the `x` of `.fold(0, |sum, x| …)`.
    fn closure(&mut self, closure: &ExprClosure, mut arguments: Vec<Symbolic>) -> Result<Symbolic> {
        let variables = self.variables.stack.len();
        for pattern in closure.inputs.iter().rev() {
            self.variables
                .bind(pattern, arguments.pop().unwrap_or_default());
        }
        let value = self.expr(&closure.body);
        self.variables.stack.truncate(variables);
        value
    }

    /// Follows each closure among the arguments of an unknown function, such as `thread::spawn`,
    /// on the assumption that it is called once.
    fn run_closures(&mut self, arguments: &[Symbolic]) -> Result<()> {
        for argument in arguments {
            if let Closure(closure) = argument {
                self.nested(|this| this.closure(closure, vec![]))?;
            }
        }
        Ok(())
    }

    fn function_call(&mut self, call: &ExprCall) -> Result<Symbolic> {
        let mut arguments = self.exprs(&call.args)?;
        let name = match &*call.func {
            Code::Path(path) => last_name(&path.path),
            _ => String::new(),
        };
        // The closure of `repeat_with(|| …).take(n)` is followed when `take` gives the count.
        if name == "repeat_with" {
            return Ok(arguments.pop().unwrap_or_default());
        }
        if !self.items.functions.contains_key(&name) {
            self.run_closures(&arguments)?;
        }
        self.call(&name, arguments)
    }

    fn method_call(&mut self, call: &ExprMethodCall) -> Result<Symbolic> {
        let receiver = self.expr(&call.receiver)?;
        let mut arguments = self.exprs(&call.args)?;
        let name = call.method.to_string();
        let (list, closure) = match (receiver, arguments.last()) {
            (list, Some(Closure(closure))) if LOOPS.contains(&&*name) => (list, closure.clone()),
            (Closure(closure), Some(Number(count))) if name == "take" => {
                (Symbolic::list(count.clone()), closure)
            }
            (receiver, _) => {
                if let Some((signature, _)) = self.items.functions.get(&name)
                    && signature.receiver().is_some()
                {
                    return self.call(&name, arguments);
                }
                self.run_closures(&arguments)?;
                return Ok(receiver.method(&name, arguments.pop().unwrap_or_default()));
            }
        };
        self.repeat(&list, call.span(), |this, element| {
            this.closure(&closure, vec![element])
        })?;
        Ok(match list {
            List(length, _) if name == "map" => Symbolic::list(length),
            _ => Unknown,
        })
    }

    // Reading

    fn macro_call(&mut self, call: &Macro) -> Result<Symbolic> {
        let name = last_name(&call.path);
        if INPUT_MACROS.contains(&&*name) {
            for (pattern, kind) in call.parse_body_with(declarations)? {
                self.declare(&pattern, &kind)?;
            }
        } else if VALUE_MACROS.contains(&&*name) {
            let kind = call.parse_body_with(value_type)?;
            return self.read(UNNAMED, &kind, call.span().start().line);
        } else if let Ok(arguments) =
            call.parse_body_with(Punctuated::<Code, Token![,]>::parse_terminated)
        {
            self.exprs(&arguments)?;
        } else if name == "vec" {
            // `vec![x; n]` is followed as the array `[x; n]`.
            let inside = &call.tokens;
            return self.expr(&syn::parse2(quote!([#inside]))?);
        }
        Ok(Unknown)
    }

    /// Follows one `pattern: kind` of an `input!`. Its fields are named after the variables, so
    /// `(h, w): (usize, usize)` gives `h` and `w`.
    fn declare(&mut self, pattern: &Pat, kind: &ReadType) -> Result<()> {
        let name = match (pattern, self.items.resolve(kind)) {
            (Pat::Tuple(tuple), ReadType::Tuple(kinds)) => {
                for (column, kind) in column_patterns(tuple, kinds.len()).zip(kinds) {
                    self.declare(column, kind)?;
                }
                return Ok(());
            }
            (Pat::Ident(name), _) => &name.ident.to_string(),
            _ => UNNAMED,
        };
        let value = self.read(name, kind, pattern.span().start().line)?;
        self.variables.bind(pattern, value);
        Ok(())
    }

    /// Adds the fields and repeats that a value of this type is read from, and returns the value.
    fn read(&mut self, name: &str, kind: &ReadType, line: usize) -> Result<Symbolic> {
        self.descend(|this| match this.items.resolve(kind) {
            ReadType::Named(kind) => Ok(this.builder.token(name, &kind.to_lowercase(), line)),
            ReadType::Tuple(kinds) => {
                let mut columns = vec![];
                for (index, kind) in kinds.iter().enumerate() {
                    columns.push(this.read(&format!("{name}.{index}"), kind, line)?);
                }
                Ok(Tuple(columns))
            }
            ReadType::Array(element, length) => {
                let length = match length {
                    Some(code) => this
                        .expr(code)?
                        .number()
                        .ok_or_else(|| Error::new(code.span(), UNKNOWN_LENGTH))?,
                    None => Expr::Field(this.builder.field(&format!("{name}.len"), "usize", line)),
                };
                let repeat = this.builder.open(length.clone());
                let element = this.read(name, element, line)?;
                this.builder.close(repeat);
                Ok(List(length, element.into()))
            }
        })
    }
}
