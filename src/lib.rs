//! Lifescope runs Conway's Game of Life, and other cellular automata of up to 256 states, exactly and fast.
//!
//! This library is the core of the `lifescope` program. Read a [`Pattern`], load it into a [`Universe`], advance it,
//! then look at the result or write it out:
//!
//! ```
//! use lifescope::{Format, Pattern, Universe};
//!
//! let glider: Pattern = "x = 3, y = 3\nbo$2bo$3o!".parse()?;
//! let mut universe = Universe::new(&glider)?;
//! universe.advance(400u32)?;
//!
//! let moved = universe.pattern()?;
//! assert_eq!(moved.population(), 5u32.into());
//! assert!(moved.is_alive(101, 100));
//! assert_eq!(
//!     moved.to_text(Format::Rle)?,
//!     "#CXRLE Pos=100,100 Gen=400\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
//! );
//! # Ok::<(), lifescope::Error>(())
//! ```
//!
//! [`Pattern::open`] and [`Pattern::save`] work with files. [`Universe::with_engine`] picks the algorithm and its
//! [`Options`]. Generations, populations and coordinates are big integers, since HashLife passes 2^64 in seconds.
//!
//! # Building, identifying and searching
//!
//! A pattern is a value. It can be made [from cells](Pattern::from_cells) or [an array](Pattern::from_array), and
//! moved, turned, cropped and combined into new ones. An [`Identifier`] says what it becomes, and a [`SoupSearch`]
//! counts what random soups leave. Long work takes a [`Control`], through which another thread can stop it.
//!
//! ```
//! use lifescope::{Blend, Control, Identifier, Pattern, Rule};
//!
//! let cells = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| (x, y, 1));
//! let glider = Pattern::from_cells(cells, &Rule::default())?;
//! let oncoming = glider.transformed([[-1, 0], [0, 1]])?.shifted(11, 0)?;
//! let collision = glider.blended(&oncoming, Blend::Or)?;
//!
//! let outcome = Identifier::default().identify(&collision, &Control::default())?;
//! assert_eq!(outcome.census(), Some(vec![("xp2_7", 6)]));
//! # Ok::<(), lifescope::Error>(())
//! ```
//!
//! # More states
//!
//! Multi-state rules need nothing more, with one exception: [`Pattern`]'s own readers give a History or Super pattern
//! as its live cells under the base rule. A [`PatternReader`] can keep every state, and look for `.rule` files in
//! folders of your own:
//!
//! ```
//! use lifescope::{PatternReader, Universe};
//!
//! let reader = PatternReader::default().with_all_states().with_rule_folder("rules");
//! let blinker = reader.read("x = 3, y = 1, rule = LifeHistory\nCAA!".as_bytes())?.pattern;
//! let mut universe = Universe::new(&blinker)?;
//! universe.advance(1u32)?;
//!
//! // The marked cell has died as state 4, and the plain one has left state 2 behind.
//! let next = universe.pattern()?;
//! assert_eq!([0, 1, 2].map(|x| next.state(x, 0)), [4, 1, 2]);
//! assert_eq!(next.state_counts()[&1], 3u32.into());
//! # Ok::<(), lifescope::Error>(())
//! ```
//!
//! # Features
//!
//! `graphics`, on by default, brings the window, the `render` command and the `gpu` engine. A program that needs none
//! of them builds much faster with `default-features = false`.

#![warn(missing_docs)]
#![cfg_attr(browser, allow(dead_code, unused_imports, reason = "a page has no commands, scripts or gpu engine"))]

mod analysis;
mod api;
#[cfg(feature = "graphics")]
mod app;
mod base;
mod bench;
#[cfg(not(browser))]
mod cli;
mod edit;
mod engine;
#[cfg(feature = "graphics")]
mod export;
mod format;
mod kernel;
#[cfg_attr(not(feature = "graphics"), allow(dead_code, unused_imports, reason = "the window browses it"))]
mod library;
#[cfg(any(feature = "graphics", feature = "unstable-binding"))]
#[cfg_attr(not(feature = "graphics"), allow(dead_code, unused_imports, reason = "the window uses more colours"))]
mod palette;
mod pattern;
mod platform;
#[cfg(feature = "unstable-binding")]
mod raster;
#[cfg(feature = "graphics")]
mod render;
mod rule;
#[cfg_attr(not(feature = "graphics"), allow(dead_code, unused_imports, reason = "the window shows more of it"))]
mod script;
#[cfg_attr(not(feature = "graphics"), allow(dead_code, unused_imports, reason = "the window shows more of it"))]
mod search;
// Only the window uses these two in full. They are built without it too, so that their tests need no graphics.
#[cfg_attr(not(feature = "graphics"), allow(dead_code, unused_imports))]
mod session;
#[cfg_attr(not(feature = "graphics"), allow(dead_code, unused_imports))]
mod sim;
mod source;
#[cfg(test)]
mod testing;
mod view;

#[cfg(feature = "unstable-binding")]
#[doc(hidden)]
pub use api::binding;
pub use api::{Identification, Identifier, SoupHaul, SoupSearch};
pub use base::error::{Error, ErrorKind};
pub use base::geometry::Rect;
#[cfg(not(browser))]
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use engine::{Options, Universe};
pub use format::{Format, Loaded, PatternReader};
pub use num_bigint::{BigInt, BigUint};
pub use pattern::{Blend, Pattern};
pub use platform::control::Control;
pub use rule::Rule;
#[cfg(feature = "unstable-internals")]
#[doc(hidden)]
pub use session::measure::measure_window;
