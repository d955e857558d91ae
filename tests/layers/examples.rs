//! Made-up crates, which show that each rule fails where it should and nowhere else.

use crate::rules::{self, Rule};
use crate::tree::SourceTree;

/// Checks the crate made of `files`, each a path and its text. `expected` has a part of each violation's message.
#[track_caller]
fn check(rule: Rule, files: &[(&str, &str)], expected: &[&str]) {
    let read = |wanted: &str| files.iter().find(|(path, _)| *path == wanted).map(|(_, text)| text.to_string());
    let violations = rule(&SourceTree::load(&read));
    assert_eq!(violations.len(), expected.len(), "{violations:#?}");
    for (violation, part) in violations.iter().zip(expected) {
        assert!(violation.contains(part), "{violation}\nlacks\n{part}");
    }
}

#[test]
fn an_import_from_above_or_beside_is_found() {
    let with_view =
        |text| [("lib.rs", "mod base; mod view; mod app;"), ("base.rs", ""), ("app.rs", ""), ("view.rs", text)];
    check(rules::layers, &with_view("use crate::base::Rect;"), &[]);
    check(rules::layers, &with_view("use crate::{base::Rect, app::Shell};"), &["src/view.rs:1: `crate::app::Shell`"]);
    check(rules::layers, &with_view("fn f() {\nsuper::app::run() }"), &["src/view.rs:2: `crate::app::run`"]);
    check(rules::layers, &with_view("fn f() { dbg!([crate::app::N]); }"), &["`crate::app::N`"]);
    check(rules::layers, &with_view("use crate::Pattern;"), &["`crate::Pattern`"]);

    let same_layer = [("lib.rs", "mod view; mod kernel;"), ("view.rs", "use crate::kernel::K;"), ("kernel.rs", "")];
    check(rules::layers, &same_layer, &["`crate::kernel::K` is not in a layer below `view`"]);
}

#[test]
fn a_module_in_no_layer_is_found() {
    check(rules::layers, &[("lib.rs", "mod extra;"), ("extra/mod.rs", "")], &["src/extra/mod.rs: the module `extra`"]);
}

#[test]
fn only_test_code_is_exempt() {
    let with_base = |text| [("lib.rs", "mod base; mod app;"), ("app.rs", ""), ("base.rs", text)];
    check(rules::layers, &with_base("#[cfg(test)] mod tests { use crate::app::A; }"), &[]);
    check(rules::layers, &with_base("#[cfg(all(unix, test))] use crate::app::A;"), &[]);
    check(rules::layers, &with_base("impl B { #[cfg(test)] fn f(_: crate::app::A) {} }"), &[]);
    check(rules::layers, &with_base("#[cfg(not(test))] use crate::app::A;"), &["`crate::app::A`"]);
    check(rules::layers, &with_base("#[cfg(any(unix, test))] use crate::app::A;"), &["`crate::app::A`"]);
    check(rules::layers, &with_base("mod inner { use super::super::app::A; }"), &["`crate::app::A`"]);
}

#[test]
fn a_circle_is_found() {
    let with_c = |text| {
        [
            ("lib.rs", "mod rule;"),
            ("rule/mod.rs", "mod a; mod b; mod c; pub use a::A;"),
            ("rule/a.rs", "use super::b; fn f() { b::g() }"),
            ("rule/b.rs", "fn g() { crate::rule::c::h() }"),
            ("rule/c.rs", text),
        ]
    };
    check(rules::circles, &with_c("pub(in crate::rule) fn h() { self::h() }"), &[]);
    check(
        rules::circles,
        &with_c("use super::a::A;"),
        &["src/rule/c.rs:1 imports `crate::rule::a::A` from src/rule/a.rs"],
    );
    check(rules::circles, &with_c("use super::A;"), &["a circle of 4 files"]);
    check(rules::circles, &with_c("use super::*;"), &["a circle of 4 files"]);
}

#[test]
fn a_scattered_impl_is_found() {
    let with_api = |text| {
        [
            ("lib.rs", "mod pattern; mod format { mod api; }"),
            ("pattern.rs", "struct Pattern; impl Pattern {} struct Tree<T>(T); trait Quadtree {}"),
            ("format/api.rs", text),
        ]
    };
    check(rules::scattered_impls, &with_api("impl Pattern { pub fn open() {} } impl Clone for Tree {}"), &[]);
    check(rules::scattered_impls, &with_api("impl Pattern { pub(crate) fn f() {} }"), &["`impl Pattern`"]);
    check(rules::scattered_impls, &with_api("impl<T> Tree<T> {}"), &["src/format/api.rs:1: `impl Tree`"]);
    check(rules::scattered_impls, &with_api("impl dyn Quadtree {}"), &["`impl Quadtree`"]);
}

#[test]
fn direct_use_of_the_system_is_found() {
    let with_rule = |text| [("lib.rs", "mod platform; mod rule;"), ("platform.rs", "use std::fs;"), ("rule.rs", text)];
    check(rules::system_access, &with_rule("use std::time::Duration; fn f() { storage::exists(p); }"), &[]);
    check(rules::system_access, &with_rule("use std::{io, fs::File};"), &["src/rule.rs:1: `std::fs::File`"]);
    check(rules::system_access, &with_rule("fn f() { std::thread::spawn(f); }"), &["`std::thread::spawn`"]);
    check(rules::system_access, &with_rule("use std::time as t; type T = t::Instant;"), &["`std::time::Instant`"]);
    check(rules::system_access, &with_rule("use std::time::*;"), &["`std::time::*`"]);
    check(rules::system_access, &with_rule("use memmap2::Mmap;"), &["`memmap2::Mmap`"]);
    check(rules::system_access, &with_rule("fn f() { p.is_dir(); }"), &["`.is_dir()`"]);
    check(rules::system_access, &with_rule("fn f() { assert!(p.exists()); }"), &["`.exists()`"]);
    check(rules::system_access, &with_rule("use std::path::Path; fn f() { g(Path::exists); }"), &["Path::exists`"]);
}

#[test]
fn a_doubled_name_is_found() {
    let with_rule = |text| {
        [
            ("lib.rs", "mod cli; mod rule;"),
            ("cli.rs", "struct Job; mod run { struct Args; } mod list { struct Args; }"),
            ("rule.rs", text),
        ]
    };
    check(rules::doubled_names, &with_rule("struct Rule;"), &[]);
    check(rules::doubled_names, &with_rule("enum Job {}"), &["`Job` is defined at src/cli.rs:1 and src/rule.rs:1"]);
    check(rules::doubled_names, &with_rule("trait Args {} fn f() { struct Args; }"), &["`Args`"]);
}

#[test]
fn unsafe_code_elsewhere_is_found() {
    let with_simd = |text| {
        [
            ("lib.rs", "mod kernel { mod x86; mod simd; }"),
            ("kernel/x86/mod.rs", "unsafe fn f() {}"),
            ("kernel/simd.rs", text),
        ]
    };
    check(rules::unsafe_code, &with_simd("/// Nothing unsafe.\nfn f() {}"), &[]);
    check(rules::unsafe_code, &with_simd("fn f() { unsafe {} }"), &["src/kernel/simd.rs:1: `unsafe`"]);
    check(rules::unsafe_code, &with_simd("#![allow(unsafe_code)]"), &["`unsafe_code`"]);
}

#[test]
fn a_simulation_that_knows_the_platform_is_found() {
    let with_sim = |text| [("lib.rs", "mod sim; mod app;"), ("app.rs", "use crate::platform::task;"), ("sim.rs", text)];
    check(rules::simulation_platform, &with_sim("use crate::platform::clock::Instant;"), &[]);
    check(rules::simulation_platform, &with_sim("use crate::platform::task::Task;"), &["src/sim.rs:1: `sim` must not"]);
    check(
        rules::simulation_platform,
        &with_sim("use crate::platform; fn f() { platform::storage::read() }"),
        &["storage"],
    );
}
