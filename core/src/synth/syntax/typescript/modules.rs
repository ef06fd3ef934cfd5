//! Imports and exports.

use oxc_ast::ast;

use super::lowering::{Lowering, local};
use crate::synth::syntax::tree::{Expr, Kind, Pattern, Statement};

/// The variable behind `export default`.
const DEFAULT: &str = "<default>";

impl Lowering {
    /// Puts the imports first. Like the compiler, it drops those that bring only types.
    pub(super) fn module(&mut self, statements: &[ast::Statement]) -> Vec<Statement> {
        let body = self.statements(statements);
        let mut lowered = Vec::new();
        for statement in statements {
            if let ast::Statement::ImportDeclaration(import) = statement {
                self.links(import, &mut lowered);
            }
        }
        lowered.extend(body);
        lowered
    }

    fn links(&mut self, import: &ast::ImportDeclaration, into: &mut Vec<Statement>) {
        use ast::ImportDeclarationSpecifier as Specifier;
        let Some(specifiers) = &import.specifiers else {
            return into.push(Statement::Evaluate(self.import(&import.source)));
        };
        for specifier in specifiers {
            let name = specifier.local().name.to_string();
            if import.import_kind.is_type() || !self.used.contains(&name) {
                continue;
            }
            let module = self.import(&import.source);
            into.push(match specifier {
                Specifier::ImportSpecifier(it) => {
                    Statement::Link { local: name, module, member: it.imported.name().to_string() }
                }
                Specifier::ImportDefaultSpecifier(_) => {
                    Statement::Link { local: name, module, member: "default".into() }
                }
                Specifier::ImportNamespaceSpecifier(_) => module.assigned_to(local(&name)),
            });
        }
    }

    pub(super) fn import(&mut self, source: &ast::StringLiteral) -> Expr {
        self.imports.push(source.value.to_string());
        let span = self.span(source);
        Kind::Import(Box::new(Kind::Text(source.value.to_string()).at(span))).at(span)
    }

    pub(super) fn export(&mut self, declaration: &ast::ModuleDeclaration, into: &mut Vec<Statement>) {
        use ast::ModuleDeclaration as Source;
        let export = |name: &str, local: &str| Statement::Export { name: name.to_owned(), local: local.to_owned() };
        // No program can write such a name, so it cannot shadow one of the program's variables.
        let hidden = |name: &str| format!("<{name}>");
        match declaration {
            Source::ExportDeclaration(it) => {
                self.declaration(&it.declaration, into);
                let names = match &it.declaration {
                    ast::Declaration::VariableDeclaration(variables) => {
                        variables.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()).collect()
                    }
                    other if other.is_type() => Vec::new(),
                    other => other.id().into_iter().collect(),
                };
                into.extend(names.into_iter().map(|it| export(&it.name, &it.name)));
            }
            Source::ExportNamedDeclaration(it) if it.export_kind.is_value() => {
                for specifier in &it.specifiers {
                    self.used.insert(specifier.local.name().to_string());
                    into.push(export(&specifier.exported.name(), &specifier.local.name()));
                }
            }
            Source::ExportFromDeclaration(it) if it.export_kind.is_value() => {
                for specifier in &it.specifiers {
                    let (name, member) = (specifier.exported.name(), specifier.local.name().to_string());
                    into.push(Statement::Link { local: hidden(&name), module: self.import(&it.source), member });
                    into.push(export(&name, &hidden(&name)));
                }
            }
            Source::ExportAllDeclaration(it) if it.export_kind.is_value() => {
                let module = self.import(&it.source);
                match it.exported.as_ref().map(ast::ModuleExportName::name) {
                    Some(name) => {
                        into.extend([module.assigned_to(local(&hidden(&name))), export(&name, &hidden(&name))])
                    }
                    None => into.push(Statement::ImportAll(module)),
                }
            }
            Source::ExportDefaultDeclaration(it) => {
                use ast::ExportDefaultDeclarationKind as Default;
                let (value, id) = match &it.declaration {
                    Default::FunctionDeclaration(function) => (self.function(function), function.id.as_ref()),
                    Default::ClassDeclaration(class) => (self.class(class), class.id.as_ref()),
                    other => (self.or_undefined(other.as_expression(), self.span(declaration)).kind, None),
                };
                let name = id.map_or(DEFAULT, |id| &id.name);
                into.extend([value.at(self.span(declaration)).assigned_to(local(name)), export("default", name)]);
            }
            Source::TSExportAssignment(it) => {
                let place = Kind::Name("module".to_owned()).at(self.span(declaration)).member("exports");
                into.push(self.expression(&it.expression).assigned_to(Pattern::Place(Box::new(place))));
            }
            _ => {}
        }
    }
}
