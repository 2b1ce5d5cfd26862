//! Follows a solution through its blocks, loops, branches and calls.

use super::binding::Binding;
use super::reader::Reader;
use crate::input::shape::expr::{Expr, Op};
use crate::input::shape::ids::FieldId;
use proc_macro2::Span;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Block, Error, FnArg, Result, Stmt};

/// The expressions directly inside one.
#[derive(Debug, Default)]
struct Children<'e>(Vec<&'e syn::Expr>);

impl<'e> Visit<'e> for Children<'e> {
    fn visit_expr(&mut self, child: &'e syn::Expr) {
        self.0.push(child);
    }
}

impl Reader<'_> {
    pub fn block(&mut self, block: &Block) -> Result<Binding> {
        let variables = self.variables.len();
        let conditions = self.when.len();
        let mut value = Binding::Unknown;
        for statement in &block.stmts {
            let first = self.shape.fields.next_id();
            value = match statement {
                Stmt::Local(local) => {
                    let value = local
                        .init
                        .as_ref()
                        .map(|init| self.expr(&init.expr))
                        .transpose()?;
                    self.bind(&local.pat, value.unwrap_or(Binding::Unknown));
                    self.name_after(&local.pat, first);
                    Binding::Unknown
                }
                Stmt::Macro(call) => self.macro_call(&call.mac)?,
                Stmt::Expr(expr, _) => self.expr(expr)?,
                Stmt::Item(_) => Binding::Unknown,
            };
            // `if kind == 1 { input! {…} continue; }` makes the rest an `else`.
            if let Stmt::Expr(syn::Expr::If(branch), _) = statement
                && let Some(Stmt::Expr(syn::Expr::Continue(_), _)) = branch.then_branch.stmts.last()
                && self.shape.fields.next_id() > first
                && let Some(condition) = self.shape[first].when.get(self.when.len())
            {
                self.when.push(condition.clone().not());
            }
        }
        self.variables.truncate(variables);
        self.when.truncate(conditions);
        Ok(value)
    }

    /// In `let n = read_value!(usize)`, the field is called `n`.
    fn name_after(&mut self, pattern: &syn::Pat, first: FieldId) {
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
            for field in self.shape.fields.ids() {
                if field >= first && self.shape[field].name == "value" {
                    self.shape.fields[field].name.clone_from(&name);
                }
            }
        }
    }

    pub fn call(&mut self, name: &str, arguments: Vec<Binding>) -> Result<Binding> {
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
        let variables = std::mem::take(&mut self.variables);
        let outer = std::mem::take(&mut self.outer);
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
        self.variables = variables;
        self.outer = outer;
        self.calls.pop();
        Ok(value)
    }

    pub fn closure(
        &mut self,
        closure: &syn::ExprClosure,
        arguments: Vec<Binding>,
    ) -> Result<Binding> {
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
    pub fn nested(&mut self, body: impl FnOnce(&mut Self) -> Result<Binding>) -> Result<bool> {
        let fields = self.shape.fields.len();
        let variables = self.variables.len();
        let outer = std::mem::replace(&mut self.outer, variables);
        body(self)?;
        self.variables.truncate(variables);
        self.outer = outer;
        Ok(self.shape.fields.len() > fields)
    }

    pub fn repeat(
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
        let repeat = self.open(count.cloned().unwrap_or(0.into()), None);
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

    pub fn control(&mut self, expr: &syn::Expr) -> Result<()> {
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
                let value = self.comparable(value);
                let conditions = self.when.len();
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
        let counter = self.expr(&test.left).ok()?.number()?;
        let limit = self.expr(&test.right).ok()?.number()?;
        let body = each.body.to_token_stream().to_string();
        let steps = |sign| body.contains(&format!("{} {sign} 1", test.left.to_token_stream()));
        match test.op {
            BinOp::Gt(_) | BinOp::Ne(_) if steps("-=") => Some(counter.op(Op::Sub, limit)),
            BinOp::Lt(_) | BinOp::Ne(_) if steps("+=") => Some(limit.op(Op::Sub, counter)),
            _ => None,
        }
    }
}
