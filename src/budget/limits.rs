//! What a caller allows a search to spend.

use std::{fmt, ops::ControlFlow, sync::Arc, time::Duration};

use crate::{Cost, Progress};

pub(crate) type Callback<'a> = dyn Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'a;

#[derive(Clone)]
pub(crate) struct Limits<'a> {
    pub expanded: u64,
    pub cost: Option<Cost>,
    pub time: Option<Duration>,
    pub memory: Option<usize>,
    pub progress: Option<Arc<Callback<'a>>>,
}

impl Limits<'_> {
    pub(crate) const NONE: Self = Self {
        expanded: u64::MAX,
        cost: None,
        time: None,
        memory: None,
        progress: None,
    };

    /// The memory limit, for those who cannot do without one.
    pub(crate) fn memory_or_default(&self) -> usize {
        self.memory.unwrap_or(super::DEFAULT_MEMORY)
    }
}

impl fmt::Debug for Limits<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("expanded", &self.expanded)
            .field("cost", &self.cost)
            .field("time", &self.time)
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}
