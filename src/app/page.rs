//! Opens the window on a web page, with what the page's address asks for.

use wasm_bindgen::prelude::wasm_bindgen;

use super::event_loop;
use super::start::Start;
use crate::base::error::Result;
use crate::base::text::excerpt;
use crate::engine::{Options, registry};
use crate::format::Loaded;
use crate::library;
use crate::platform::exit;
use crate::platform::folders::Folders;
use crate::platform::storage::WORKING_FOLDER;
use crate::platform::web::{canvas, page};
use crate::session::{LinkedPattern, Permalink};

#[wasm_bindgen(js_name = startPage)]
pub async fn start_page() {
    std::panic::set_hook(Box::new(|panic| {
        let cause = panic.payload_as_str().unwrap_or("a panic");
        page::show_failure(&format!("a fault in Lifescope ({cause}); reload the page to get any unsaved edits back"));
        exit::run_hooks();
    }));
    wasm_bindgen_futures::spawn_local(async {
        loop {
            page::next_hiding().await;
            exit::run_hooks();
        }
    });
    let start = read_address().await;
    if let Err(error) = canvas::open_device().await.and_then(|()| event_loop::run(start)) {
        page::show_failure(&error.to_string());
    }
}

/// A bad link gives an empty universe and a warning.
async fn read_address() -> Start {
    let fragment = page::fragment();
    let is_embedded = Permalink::is_embedded(&fragment);
    let options = Options::default();
    let (mut link, pattern) = match follow(&fragment, options.memory).await {
        Ok((mut link, loaded)) => {
            link.warnings.extend(loaded.warnings);
            (link, loaded.pattern)
        }
        Err(error) => {
            let warnings = vec![format!("cannot open the link: {error}")];
            (Permalink { warnings, is_paused: true, ..Permalink::default() }, Default::default())
        }
    };
    Start {
        is_showpiece: link.pattern.is_none() && !pattern.cells.is_empty() && !is_embedded,
        pattern,
        file: None,
        warnings: std::mem::take(&mut link.warnings),
        bundle: None,
        rule_folders: vec![WORKING_FOLDER.into()],
        engine: link.engine.unwrap_or(registry::DEFAULT),
        options,
        // A player on someone's page must not ask about edits that were made elsewhere.
        folders: Folders::of_user().filter(|_| !is_embedded),
        speed: link.speed,
        is_paused: link.is_paused,
        overlay: false,
        generations: link.generations,
        view: link.view,
        is_embedded,
    }
}

async fn follow(fragment: &str, memory: u64) -> Result<(Permalink, Loaded)> {
    let link = Permalink::parse(fragment)?;
    let rule = link.rule.as_deref();
    let loaded = match &link.pattern {
        Some(LinkedPattern::Address(address)) => {
            let bytes = page::fetch(address).await.map_err(|error| error.at(excerpt(address)))?;
            LinkedPattern::Contained(bytes).load(rule, memory)?
        }
        Some(pattern) => pattern.load(rule, memory)?,
        None => LinkedPattern::Named(library::SHOWPIECE.to_owned()).load(rule, memory)?,
    };
    Ok((link, loaded))
}
