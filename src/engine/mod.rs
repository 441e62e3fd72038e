//! What the algorithms share: the driver that runs each of them, expansion, relaxation and routes.

mod driver;
pub(crate) mod edges;
pub(crate) mod explorer;
pub(crate) mod guide;
mod learned;
pub(crate) mod measure;
pub(crate) mod paths;
pub(crate) mod route;
mod task;
pub(crate) mod tree;

pub use driver::Algorithm;
pub(crate) use driver::{Driver, Engine, Run};
pub(crate) use learned::{Learned, REDUNDANT};
pub(crate) use task::{Step, Stop, Task, finish, validate_heuristic, validate_start};
