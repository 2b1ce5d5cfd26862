//! Where solutions, cases, settings and helpers are. No other module knows a path or a
//! naming rule.

mod case;
#[cfg(feature = "cli")]
mod compete;
#[cfg(feature = "cli")]
mod crates;
mod disk;
mod helpers;
#[cfg(feature = "cli")]
mod lookup;
mod naming;
#[cfg(feature = "cli")]
mod new_name;
mod package;
#[cfg(feature = "cli")]
pub mod places;
mod problem;
mod standard;
mod survey;
#[cfg(feature = "cli")]
mod templates;
mod unused;
mod workspace;

pub use case::{Case, Data, Terms};
pub use disk::list;
pub use package::{Language, Package, Source};
pub use problem::{Files, Matching, Method, Problem, Role, Settings, Spacing, Tolerance};
pub use survey::Survey;
pub use unused::{Risk, Unused};
pub use workspace::{Folder, Solution, Workspace};
#[cfg(feature = "cli")]
pub use {lookup::Choice, new_name::MAX_NAME, problem::FileName};

use disk::read_toml;
use workspace::{Layout, SUPPORT};
