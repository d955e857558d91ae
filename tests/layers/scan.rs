//! Collects from one file what the rules ask about.

use std::collections::HashMap;
use std::fmt;

use proc_macro2::{Delimiter, Ident, Spacing, TokenStream, TokenTree};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItem, Item, Meta, Type, TypeParamBound, UseTree, Visibility};

#[derive(Default)]
pub struct Contents {
    /// The full path of each `mod x;`.
    pub child_files: Vec<Vec<String>>,
    pub references: Vec<Reference>,
    /// Structs, enums, unions and traits.
    pub types: Vec<Word>,
    pub inherent_impls: Vec<InherentImpl>,
    pub calls_without_arguments: Vec<Word>,
    /// Each `unsafe` and `unsafe_code`.
    pub unsafe_words: Vec<Word>,
}

pub struct Word {
    pub name: String,
    pub line: usize,
}

impl Word {
    fn of(ident: &Ident) -> Self {
        Self { name: ident.to_string(), line: ident.span().start().line }
    }
}

pub struct InherentImpl {
    pub type_name: String,
    pub line: usize,
    pub is_all_public: bool,
}

/// A path in a `use` line or in the code. After scanning, it starts at `crate` if it leads into this crate.
pub struct Reference {
    pub segments: Vec<String>,
    pub line: usize,
}

impl Reference {
    /// Whether this is `path`, something inside it, or a glob that imports it.
    pub fn names(&self, path: &str) -> bool {
        let wanted: Vec<&str> = path.split("::").collect();
        self.segments.len() >= wanted.len()
            && self.segments.iter().zip(wanted).all(|(segment, wanted)| segment == wanted || segment == "*")
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.segments.join("::"))
    }
}

/// Parses the file of `module`.
pub fn scan(text: &str, module: &[String]) -> syn::Result<Contents> {
    let mut contents = Contents::default();
    let mut scanner = ModuleScanner::new(module.to_vec(), &mut contents);
    scanner.visit_file(&syn::parse_file(text)?);
    scanner.finish();
    find_unsafe(text.parse()?, &mut contents.unsafe_words);
    Ok(contents)
}

fn find_unsafe(tokens: TokenStream, found: &mut Vec<Word>) {
    for token in tokens {
        match token {
            TokenTree::Ident(ident) if ident == "unsafe" || ident == "unsafe_code" => found.push(Word::of(&ident)),
            TokenTree::Group(group) => find_unsafe(group.stream(), found),
            _ => {}
        }
    }
}

/// Scans one module: a file, or a `mod x { .. }` in it.
struct ModuleScanner<'a> {
    module: Vec<String>,
    /// The path behind each name that a `use` or `mod` line brings in.
    names_in_scope: HashMap<String, Vec<String>>,
    /// As written. They are resolved at the end, since a name may be used above the line that brings it in.
    references: Vec<Reference>,
    contents: &'a mut Contents,
}

impl<'a> ModuleScanner<'a> {
    fn new(module: Vec<String>, contents: &'a mut Contents) -> Self {
        Self { module, names_in_scope: HashMap::new(), references: Vec::new(), contents }
    }

    fn finish(self) {
        for reference in &self.references {
            let segments = self.resolve(&reference.segments);
            self.contents.references.push(Reference { segments, line: reference.line });
        }
    }

    fn resolve(&self, written: &[String]) -> Vec<String> {
        let mut path = written.to_vec();
        // Twice, since an import may itself start with the name of a child module or of another import.
        for _ in 0..2 {
            if let Some(imported) = self.names_in_scope.get(&path[0])
                && imported[0] != path[0]
            {
                path.splice(..1, imported.iter().cloned());
            }
        }
        if path[0] != "self" && path[0] != "super" {
            return path;
        }
        let mut absolute = self.module.clone();
        for segment in path {
            match segment.as_str() {
                "self" => {}
                "super" => absolute.truncate(absolute.len() - 1),
                _ => absolute.push(segment),
            }
        }
        absolute
    }

    fn add_use_tree(&mut self, tree: &UseTree, prefix: &[String]) {
        let extended = |segment: String| [prefix, &[segment]].concat();
        let (item, new_name) = match tree {
            UseTree::Path(path) => return self.add_use_tree(&path.tree, &extended(path.ident.to_string())),
            UseTree::Group(group) => {
                for branch in &group.items {
                    self.add_use_tree(branch, prefix);
                }
                return;
            }
            UseTree::Glob(_) => ("*".to_owned(), None),
            UseTree::Name(name) => (name.ident.to_string(), None),
            UseTree::Rename(rename) => (rename.ident.to_string(), Some(rename.rename.to_string())),
        };
        let segments = if item == "self" { prefix.to_vec() } else { extended(item) };
        let name = new_name.unwrap_or_else(|| segments[segments.len() - 1].clone());
        // A child module keeps its name in paths, even if a function of the same name is imported.
        self.names_in_scope.entry(name).or_insert_with(|| segments.clone());
        self.references.push(Reference { segments, line: tree.span().start().line });
    }

    fn add_path(&mut self, idents: &[&Ident]) {
        // A lone name is local, or has been counted at its `use` line.
        if idents.len() > 1 {
            let segments = idents.iter().map(ToString::to_string).collect();
            self.references.push(Reference { segments, line: idents[0].span().start().line });
        }
    }

    /// Finds paths and method calls in the bare tokens of a macro or an attribute.
    fn scan_tokens(&mut self, stream: TokenStream) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let mut rest = tokens.as_slice();
        while let [first, after_first @ ..] = rest {
            rest = after_first;
            match first {
                TokenTree::Group(group) => self.scan_tokens(group.stream()),
                TokenTree::Ident(ident) => {
                    let mut path = vec![ident];
                    while let [TokenTree::Punct(colon), TokenTree::Punct(_), TokenTree::Ident(next), after @ ..] = rest
                        && colon.as_char() == ':'
                        && colon.spacing() == Spacing::Joint
                    {
                        path.push(next);
                        rest = after;
                    }
                    self.add_path(&path);
                }
                TokenTree::Punct(dot) if dot.as_char() == '.' => {
                    if let [TokenTree::Ident(method), TokenTree::Group(arguments), ..] = rest
                        && arguments.delimiter() == Delimiter::Parenthesis
                        && arguments.stream().is_empty()
                    {
                        self.contents.calls_without_arguments.push(Word::of(method));
                    }
                }
                _ => {}
            }
        }
    }
}

impl Visit<'_> for ModuleScanner<'_> {
    fn visit_item(&mut self, item: &Item) {
        if is_test_code(attributes_of(item)) {
            return;
        }
        if let Some(name) = type_defined_by(item) {
            self.contents.types.push(Word::of(name));
        }
        visit::visit_item(self, item);
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        if !is_test_code(&method.attrs) {
            visit::visit_impl_item_fn(self, method);
        }
    }

    fn visit_item_mod(&mut self, child: &syn::ItemMod) {
        let name = child.ident.to_string();
        let path = [self.module.as_slice(), std::slice::from_ref(&name)].concat();
        self.names_in_scope.insert(name, path.clone());
        if child.content.is_some() {
            let mut inner = ModuleScanner::new(path, self.contents);
            visit::visit_item_mod(&mut inner, child);
            inner.finish();
        } else {
            self.contents.child_files.push(path);
        }
    }

    fn visit_item_use(&mut self, import: &syn::ItemUse) {
        self.add_use_tree(&import.tree, &[]);
    }

    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        if block.trait_.is_none()
            && let Some(name) = name_of(&block.self_ty)
        {
            let is_public = |item: &ImplItem| matches!(item, ImplItem::Fn(f) if matches!(f.vis, Visibility::Public(_)));
            self.contents.inherent_impls.push(InherentImpl {
                type_name: name.to_string(),
                line: name.span().start().line,
                is_all_public: block.items.iter().all(is_public),
            });
        }
        visit::visit_item_impl(self, block);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let idents: Vec<&Ident> = path.segments.iter().map(|segment| &segment.ident).collect();
        self.add_path(&idents);
        visit::visit_path(self, path);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        if call.args.is_empty() {
            self.contents.calls_without_arguments.push(Word::of(&call.method));
        }
        visit::visit_expr_method_call(self, call);
    }

    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        self.scan_tokens(tokens.clone());
    }

    /// `pub(in crate::x)` imports nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}
}

fn type_defined_by(item: &Item) -> Option<&Ident> {
    match item {
        Item::Enum(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Union(item) => Some(&item.ident),
        _ => None,
    }
}

/// The `X` of `impl path::X<T>` or `impl dyn X`.
fn name_of(self_type: &Type) -> Option<&Ident> {
    let path = match self_type {
        Type::Path(plain) => &plain.path,
        Type::TraitObject(object) => match object.bounds.first()? {
            TypeParamBound::Trait(bound) => &bound.path,
            _ => return None,
        },
        _ => return None,
    };
    Some(&path.segments.last()?.ident)
}

fn attributes_of(item: &Item) -> &[Attribute] {
    match item {
        Item::Const(item) => &item.attrs,
        Item::Enum(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Macro(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Static(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Trait(item) => &item.attrs,
        Item::Type(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => &[],
    }
}

/// Whether there is a `#[cfg(test)]`, or a `#[cfg(all(test, ..))]`.
fn is_test_code(attributes: &[Attribute]) -> bool {
    let mut conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    conditions.any(|cfg| cfg.parse_args().is_ok_and(|condition| holds_only_in_tests(&condition)))
}

fn holds_only_in_tests(condition: &Meta) -> bool {
    match condition {
        Meta::Path(path) => path.is_ident("test"),
        Meta::List(list) if list.path.is_ident("all") => list
            .parse_args_with(syn::punctuated::Punctuated::<Meta, syn::Token![,]>::parse_terminated)
            .is_ok_and(|parts| parts.iter().any(holds_only_in_tests)),
        _ => false,
    }
}
