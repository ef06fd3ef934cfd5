//! Converts the parser's tree into the model.
//!
//! Most lists in the model have one item, and a growing `Vec` would take room for four. So each gets its exact size.

use std::ops::Range;

use hcl_edit::expr::{self as syntax, Expression, ObjectKey, TraversalOperator};
use hcl_edit::structure::{BlockLabel, Structure};
use hcl_edit::{Decorated, parser};

use super::comments::CommentQueue;
use super::error::SyntaxError;
use super::parse::parse;
use super::scan::{Fragment, Scanner};
use crate::config::language::{self, Reading};
use crate::config::{
    Attribute, Block, Body, Call, Element, Entry, Expr, ExprKind, ForExpr, Item, Loop, Number, Step, UnaryOperator,
};
use crate::source::{Code, Comments, Diagnostic, FileId, Span, limits};

/// A name with more steps than this goes through the parser, which has limits of its own.
const MOST_PLAIN_STEPS: usize = 8;

/// Reads a string that holds the source of an expression.
pub fn read_expression(text: &str, span: Span) -> Result<Expr, Diagnostic> {
    // Such a string is a name or a type, so this can only be the null provider.
    if text == "null" {
        return Ok(Expr::name(text, [], span));
    }
    let mut lowering = Lowering::new(text, Origin::String(span));
    let fragment = Scanner::new(text).bare_expression();
    fragment.and_then(|fragment| lowering.expression(&fragment, 0)).map_err(|error| lowering.diagnostic(error))
}

/// Where the text being read lies.
#[derive(Debug, Clone, Copy)]
pub enum Origin {
    File(FileId),
    /// The text is the content of this quoted string.
    String(Span),
}

pub struct Lowering<'a> {
    text: &'a str,
    pub comments: CommentQueue<'a>,
    pub notices: Vec<Diagnostic>,
    origin: Origin,
    depth: usize,
}

/// The fragment that a tree was parsed from, and the offset that the tree's spans count from.
#[derive(Clone, Copy)]
struct Parsed<'c> {
    fragment: &'c Fragment,
    base: usize,
}

impl Parsed<'_> {
    fn range(&self, node: &impl hcl_edit::Span) -> Range<usize> {
        // The parser gives a span to every node that is asked for here.
        let range = node.span().unwrap_or_default();
        self.base + range.start..self.base + range.end
    }

    /// The parser gives an operation inside another no span of its own.
    fn extent(&self, expr: &Expression) -> Range<usize> {
        match expr {
            Expression::BinaryOp(operation) => {
                self.extent(&operation.lhs_expr).start..self.extent(&operation.rhs_expr).end
            }
            other => self.range(other),
        }
    }
}

impl<'a> Lowering<'a> {
    pub fn new(text: &'a str, origin: Origin) -> Self {
        Self { text, comments: CommentQueue::new(text), notices: Vec::new(), origin, depth: 0 }
    }

    pub fn top_level(&mut self, fragment: &Fragment) -> Result<Vec<Item>, SyntaxError> {
        let body = parse(self.text, fragment.start, &fragment.masked, parser::parse_body)?;
        self.depth = 0;
        self.items(&body, Parsed { fragment, base: fragment.start }, &mut Vec::new(), 0)
    }

    /// Reads a fragment as one expression, after its first `skip` bytes.
    pub fn expression(&mut self, fragment: &Fragment, skip: usize) -> Result<Expr, SyntaxError> {
        let rest = fragment.masked.get(skip..).ok_or_else(|| SyntaxError::internal(fragment.start..fragment.start))?;
        let rest = rest.trim_ascii_start();
        let (base, source) = (fragment.start + fragment.masked.len() - rest.len(), rest.trim_ascii_end());
        if let Some(name) = dotted_name(source).filter(|_| self.depth + 2 <= limits::EXPRESSION_DEPTH) {
            return Ok(Expr::new(name, self.span(base..base + source.len())));
        }
        let expr = parse(self.text, base, source, parser::parse_expr)?;
        self.expr(&expr, Parsed { fragment, base })
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        match self.origin {
            Origin::File(file) => Span::new(file, range),
            // Offsets carry over only from a string with no escapes.
            Origin::String(span) if span.range().len() == self.text.len() + 2 => {
                let start = span.range().start + 1;
                Span::new(span.file, start + range.start..start + range.end)
            }
            Origin::String(span) => span,
        }
    }

    pub fn diagnostic(&self, error: SyntaxError) -> Diagnostic {
        Diagnostic::error(error.code, self.span(error.range), error.message, error.remedy)
    }

    pub fn source(&self, range: Range<usize>) -> Result<&'a str, SyntaxError> {
        self.text.get(range.clone()).ok_or_else(|| SyntaxError::internal(range))
    }

    pub fn nested<T>(
        &mut self,
        offset: usize,
        lower: impl FnOnce(&mut Self) -> Result<T, SyntaxError>,
    ) -> Result<T, SyntaxError> {
        self.depth += 1;
        let limit = limits::EXPRESSION_DEPTH;
        let lowered = if self.depth > limit { Err(SyntaxError::too_deep(offset, limit)) } else { lower(self) };
        self.depth -= 1;
        lowered
    }

    fn commented<T>(
        &mut self,
        range: Range<usize>,
        lower: impl FnOnce(&mut Self) -> Result<T, SyntaxError>,
    ) -> Result<(T, Comments), SyntaxError> {
        let mut comments = self.comments.open(range.start);
        let lowered = lower(self)?;
        self.comments.close(&mut comments, range.end);
        Ok((lowered, comments))
    }

    /// Gives the last item of a bracket that ends at `end` the comments left inside it.
    fn close_bracket(&mut self, last: Option<&mut Comments>, end: usize) {
        if let Some(last) = last {
            last.below = self.comments.before(end);
        }
    }

    fn items<'b>(
        &mut self,
        body: &'b hcl_edit::structure::Body,
        at: Parsed<'_>,
        place: &mut Vec<&'b str>,
        end: usize,
    ) -> Result<Vec<Item>, SyntaxError> {
        let mut items = Vec::with_capacity(body.len());
        for structure in body {
            items.push(match structure {
                Structure::Attribute(attribute) => {
                    let (name, key) = (attribute.key.as_str(), at.range(&attribute.key));
                    let range = key.start..at.extent(&attribute.value).end;
                    let (mut value, comments) = self.commented(range, |this| this.expr(&attribute.value, at))?;
                    if matches!(language::reading(place, name), Reading::Keyword | Reading::Dependency) {
                        unquote(&mut value);
                    }
                    Item::Attribute(Attribute {
                        name: name.to_owned(),
                        value,
                        span: self.span(key),
                        comments,
                        may_be_block: false,
                    })
                }
                Structure::Block(block) => {
                    let (keyword, range) = (block.ident.as_str(), at.range(block));
                    let labels = block.labels.iter().map(|label| self.label(label, at)).collect::<Result<_, _>>()?;
                    let header_end = block.labels.last().map_or(at.range(&block.ident), |label| at.range(label)).end;
                    place.push(keyword);
                    let (items, comments) =
                        self.commented(range.clone(), |this| this.items(&block.body, at, place, range.end))?;
                    place.pop();
                    let span = self.span(range.start..header_end);
                    Item::Block(Block { keyword: keyword.to_owned(), labels, body: Body { items }, span, comments })
                }
            });
        }
        self.close_bracket(items.last_mut().map(Item::comments_mut), end);
        Ok(items)
    }

    fn label(&mut self, label: &BlockLabel, at: Parsed<'_>) -> Result<String, SyntaxError> {
        let BlockLabel::String(_) = label else { return Ok(label.as_str().to_owned()) };
        let range = at.range(label);
        match self.string(range.clone(), at)?.kind {
            ExprKind::Text(text) => Ok(text),
            _ => Err(SyntaxError::new(
                Code::ComputedLabel,
                range,
                "A label cannot be computed.",
                "Write a fixed name, and use count or for_each for several.",
            )),
        }
    }

    fn string(&mut self, range: Range<usize>, at: Parsed<'_>) -> Result<Expr, SyntaxError> {
        let templates = &at.fragment.templates;
        match templates.get(templates.partition_point(|template| template.range.start < range.start)) {
            Some(template) => self.template(template),
            None => Err(SyntaxError::new(Code::HclSyntax, range, "This string cannot be read.", "Check its quotes.")),
        }
    }

    fn expr(&mut self, expr: &Expression, at: Parsed<'_>) -> Result<Expr, SyntaxError> {
        let range = at.extent(expr);
        let kind = self.nested(range.start, |this| this.kind(expr, range.clone(), at))?;
        Ok(Expr::new(kind, self.span(range)))
    }

    fn boxed(&mut self, expr: &Expression, at: Parsed<'_>) -> Result<Box<Expr>, SyntaxError> {
        self.expr(expr, at).map(Box::new)
    }

    fn kind(&mut self, expr: &Expression, range: Range<usize>, at: Parsed<'_>) -> Result<ExprKind, SyntaxError> {
        Ok(match expr {
            Expression::Null(_) => ExprKind::Null,
            Expression::Bool(value) => ExprKind::Bool(**value),
            Expression::Number(_) => {
                let number = Number::parse(self.source(range.clone())?);
                ExprKind::Number(number.ok_or_else(|| {
                    SyntaxError::new(
                        Code::NumberOutOfRange,
                        range,
                        "This number is out of range.",
                        "Use a smaller exponent.",
                    )
                })?)
            }
            Expression::String(_) | Expression::StringTemplate(_) | Expression::HeredocTemplate(_) => {
                self.string(range, at)?.kind
            }
            Expression::Array(array) => ExprKind::Tuple(self.elements(array.iter(), range.end, at)?),
            Expression::Object(object) => ExprKind::Object(self.object(object, range, at)?),
            Expression::Parenthesis(inner) => self.expr(inner.inner(), at)?.kind,
            Expression::Variable(name) => ExprKind::Name(name.as_str().to_owned(), Vec::new()),
            Expression::Conditional(conditional) => ExprKind::Conditional {
                condition: self.boxed(&conditional.cond_expr, at)?,
                then: self.boxed(&conditional.true_expr, at)?,
                otherwise: self.boxed(&conditional.false_expr, at)?,
            },
            Expression::FuncCall(call) => {
                let namespace = call.name.namespace.iter().flat_map(|part| [part.as_str(), "::"]);
                let name = namespace.chain([call.name.name.as_str()]).collect();
                let arguments = self.elements(call.args.iter(), range.end, at)?;
                ExprKind::Call(Call { name, arguments, expands: call.args.expand_final() })
            }
            Expression::Traversal(traversal) => self.traversal(traversal, range, at)?,
            Expression::UnaryOp(operation) => {
                let is_not = *operation.operator == syntax::UnaryOperator::Not;
                ExprKind::Unary(
                    if is_not { UnaryOperator::Not } else { UnaryOperator::Negate },
                    self.boxed(&operation.expr, at)?,
                )
            }
            Expression::BinaryOp(operation) => ExprKind::Binary(
                self.boxed(&operation.lhs_expr, at)?,
                *operation.operator,
                self.boxed(&operation.rhs_expr, at)?,
            ),
            Expression::ForExpr(each) => ExprKind::For(Box::new(self.for_expr(each, at)?)),
        })
    }

    fn traversal(
        &mut self,
        traversal: &syntax::Traversal,
        range: Range<usize>,
        at: Parsed<'_>,
    ) -> Result<ExprKind, SyntaxError> {
        let source = self.expr(&traversal.expr, at)?;
        let mut steps = self.steps(&traversal.operators, at)?;
        Ok(match source.kind {
            ExprKind::Name(root, earlier) if earlier.is_empty() => ExprKind::Name(root, steps),
            ExprKind::Name(root, mut earlier) => {
                earlier.reserve_exact(steps.len());
                earlier.append(&mut steps);
                ExprKind::Name(root, earlier)
            }
            ExprKind::Number(_) => {
                let remedy = "If it is an address or a version, put it in quotes.";
                return Err(SyntaxError::new(Code::HclSyntax, range, "This is not a number.", remedy));
            }
            // The null provider's configurations are called null.alias.
            ExprKind::Null if matches!(steps.first(), Some(Step::Attribute(_))) => {
                ExprKind::Name("null".to_owned(), steps)
            }
            _ => ExprKind::Traversal(Box::new(source), steps),
        })
    }

    fn elements<'e>(
        &mut self,
        values: impl Iterator<Item = &'e Expression>,
        end: usize,
        at: Parsed<'_>,
    ) -> Result<Vec<Element>, SyntaxError> {
        let mut elements = Vec::with_capacity(values.size_hint().0);
        for value in values {
            let (value, comments) = self.commented(at.extent(value), |this| this.expr(value, at))?;
            elements.push(Element { value, comments });
        }
        self.close_bracket(elements.last_mut().map(|element| &mut element.comments), end);
        Ok(elements)
    }

    fn object(
        &mut self,
        object: &syntax::Object,
        range: Range<usize>,
        at: Parsed<'_>,
    ) -> Result<Vec<Entry>, SyntaxError> {
        let mut entries = self.entries(object, at)?;
        for (base, part) in at.fragment.large_objects.get(&range.start).into_iter().flatten() {
            match parse(self.text, *base, part, parser::parse_expr)? {
                Expression::Object(part) => entries.extend(self.entries(&part, Parsed { base: *base, ..at })?),
                _ => {
                    return Err(SyntaxError::new(
                        Code::HclSyntax,
                        *base..base + 1,
                        "A loop cannot start inside an object.",
                        "Put it in braces.",
                    ));
                }
            }
        }
        entries.shrink_to_fit();
        self.close_bracket(entries.last_mut().map(|entry| &mut entry.comments), range.end);
        Ok(entries)
    }

    fn entries(&mut self, object: &syntax::Object, at: Parsed<'_>) -> Result<Vec<Entry>, SyntaxError> {
        let mut entries = Vec::with_capacity(object.len());
        for (key, value) in object {
            let key_range = match key {
                ObjectKey::Ident(name) => at.range(name),
                ObjectKey::Expression(expr) => at.extent(expr),
            };
            let ((key, value), comments) = self.commented(key_range.start..at.extent(value.expr()).end, |this| {
                let mut key = match key {
                    ObjectKey::Ident(_) | ObjectKey::Expression(Expression::Null(_) | Expression::Bool(_)) => {
                        Expr::text(this.source(key_range.clone())?, this.span(key_range))
                    }
                    ObjectKey::Expression(expr) => this.expr(expr, at)?,
                };
                key.coerce_to_string();
                Ok((key, this.expr(value.expr(), at)?))
            })?;
            entries.push(Entry { key, value, comments });
        }
        Ok(entries)
    }

    fn steps(
        &mut self,
        mut operators: &[Decorated<TraversalOperator>],
        at: Parsed<'_>,
    ) -> Result<Vec<Step>, SyntaxError> {
        let mut steps = Vec::with_capacity(operators.len());
        while let Some((operator, rest)) = operators.split_first() {
            let range = at.range(operator);
            // `.*` takes only the dotted steps after it, and `[*]` takes all.
            let is_dotted = |next: &&Decorated<_>| {
                matches!(***next, TraversalOperator::GetAttr(_) | TraversalOperator::LegacyIndex(_))
            };
            let taken = match **operator {
                TraversalOperator::AttrSplat(_) => rest.iter().take_while(is_dotted).count(),
                TraversalOperator::FullSplat(_) => rest.len(),
                _ => 0,
            };
            let (each, rest) = rest.split_at(taken);
            steps.push(match &**operator {
                TraversalOperator::GetAttr(name) => Step::Attribute(name.as_str().to_owned()),
                TraversalOperator::Index(key) => Step::Index(self.expr(key, at)?),
                TraversalOperator::LegacyIndex(index) => {
                    Step::Index(Expr::new(ExprKind::Number(i128::from(**index).into()), self.span(range)))
                }
                TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => {
                    Step::Splat(self.nested(range.start, |this| this.steps(each, at))?)
                }
            });
            operators = rest;
        }
        steps.shrink_to_fit();
        Ok(steps)
    }

    fn for_expr(&mut self, each: &syntax::ForExpr, at: Parsed<'_>) -> Result<ForExpr, SyntaxError> {
        let head = Loop {
            key_name: each.intro.key_var.as_ref().map(|name| name.as_str().to_owned()),
            value_name: each.intro.value_var.as_str().to_owned(),
            collection: self.expr(&each.intro.collection_expr, at)?,
        };
        Ok(ForExpr {
            head,
            key: each.key_expr.as_ref().map(|key| self.expr(key, at)).transpose()?,
            value: self.expr(&each.value_expr, at)?,
            groups: each.grouping,
            condition: each.cond.as_ref().map(|condition| self.expr(&condition.expr, at)).transpose()?,
        })
    }
}

/// Reads names joined by dots, such as `var.zone`. Most interpolations are just that, and to start the parser for each
/// would cost more than all the rest.
fn dotted_name(source: &[u8]) -> Option<ExprKind> {
    let source = str::from_utf8(source).ok()?;
    let (root, rest) = source.split_once('.').filter(|(root, _)| !matches!(*root, "null" | "true" | "false"))?;
    let count =
        source.split('.').try_fold(0, |count, name| language::is_ascii_identifier(name).then_some(count + 1))?;
    (count - 1 <= MOST_PLAIN_STEPS).then(|| {
        let mut steps = Vec::with_capacity(count - 1);
        steps.extend(rest.split('.').map(|name| Step::Attribute(name.to_owned())));
        ExprKind::Name(root.to_owned(), steps)
    })
}

/// Terraform still accepts the quotes that 0.11 needed around keywords and references.
fn unquote(expr: &mut Expr) {
    match &mut expr.kind {
        ExprKind::Text(text) => {
            if let Ok(inner @ Expr { kind: ExprKind::Name(..), .. }) = read_expression(text, expr.span) {
                *expr = inner;
            }
        }
        ExprKind::Null => expr.kind = ExprKind::Name("null".to_owned(), Vec::new()),
        ExprKind::Tuple(elements) => elements.iter_mut().for_each(|element| unquote(&mut element.value)),
        ExprKind::Object(entries) => entries.iter_mut().for_each(|entry| unquote(&mut entry.value)),
        _ => {}
    }
}
