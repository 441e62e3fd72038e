//! Criterion's latest results, and the ratios to `pathfinding` among them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::Value;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
    #[error("cannot read {}, which `cargo bench` writes: {}", .0.display(), .1)]
    Io(PathBuf, #[source] io::Error),
    #[error("{} is not JSON: {}", .0.display(), .1)]
    Json(PathBuf, #[source] serde_json::Error),
    #[error("{} lacks the id or the samples of a benchmark", .0.display())]
    Incomplete(PathBuf),
}

pub(crate) struct Benchmark {
    pub id: String,
    /// Of one run, in the fastest sample. Other work on the machine only ever adds time.
    pub nanoseconds: f64,
    /// How many boards, states or other tasks a run has, if the benchmark says.
    pub elements: Option<f64>,
}

/// Every benchmark below criterion's `folder`.
pub(crate) fn read(folder: &Path) -> Result<Vec<Benchmark>, ReadError> {
    let latest = folder.join("new");
    if latest.is_dir() {
        let about = json(latest.join("benchmark.json"))?;
        let samples = json(latest.join("sample.json"))?;
        return Ok(vec![
            benchmark(&about, &samples).ok_or(ReadError::Incomplete(latest))?,
        ]);
    }
    let failed = |error| ReadError::Io(folder.to_owned(), error);
    let mut benchmarks = Vec::new();
    for entry in fs::read_dir(folder).map_err(failed)? {
        let path = entry.map_err(failed)?.path();
        if path.is_dir() {
            benchmarks.extend(read(&path)?);
        }
    }
    benchmarks.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(benchmarks)
}

fn json(path: PathBuf) -> Result<Value, ReadError> {
    match fs::read(&path) {
        Ok(bytes) => serde_json::from_slice(&bytes).map_err(|error| ReadError::Json(path, error)),
        Err(error) => Err(ReadError::Io(path, error)),
    }
}

fn benchmark(about: &Value, samples: &Value) -> Option<Benchmark> {
    let samples = samples["times"]
        .as_array()?
        .iter()
        .zip(samples["iters"].as_array()?);
    let times = samples.filter_map(|(time, runs)| Some(time.as_f64()? / runs.as_f64()?));
    Some(Benchmark {
        id: about["full_id"].as_str()?.to_owned(),
        nanoseconds: times.min_by(f64::total_cmp)?,
        elements: about["throughput"]["Elements"].as_f64(),
    })
}

/// Some searches of one kind.
pub(crate) struct Races {
    pub title: &'static str,
    pub rows: Vec<Row>,
}

pub(crate) struct Row {
    pub name: String,
    /// The time of `pathfinding` over that of `fewest`.
    pub ratio: f64,
}

impl Races {
    /// The searches that both crates have run, among the ids that begin with one of `groups`.
    pub(crate) fn new(title: &'static str, groups: &[&str], benchmarks: &[Benchmark]) -> Self {
        let row = |ours: &Benchmark| {
            let search = ours.id.strip_suffix("/fewest")?;
            let (group, name) = search
                .split_once('/')
                .filter(|(group, _)| groups.contains(group))?;
            let id = format!("{search}/pathfinding");
            let theirs = benchmarks.iter().find(|other| other.id == id)?;
            let name = match group {
                "3x3" => name.replace("boards", "8-puzzles"),
                _ => name.to_owned(),
            };
            let ratio = theirs.nanoseconds / ours.nanoseconds;
            Some(Row { name, ratio })
        };
        let rows = benchmarks.iter().filter_map(row).collect();
        Self { title, rows }
    }
}

/// The geometric mean and the worst of some rows.
#[expect(clippy::cast_precision_loss, reason = "there are few rows")]
pub(crate) fn summary<'a>(rows: impl IntoIterator<Item = &'a Row>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let Some(Row { name, ratio }) = rows.iter().min_by(|a, b| a.ratio.total_cmp(&b.ratio)) else {
        return "not measured".to_owned();
    };
    let mean = (rows.iter().map(|row| row.ratio.ln()).sum::<f64>() / rows.len() as f64).exp();
    format!("geometric mean {mean:.2}×, worst {ratio:.2}× ({name})")
}
