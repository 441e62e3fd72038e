//! Every way to get an optimal solution, behind one call.

use fewest::{Cost, DistanceTable, Metric, Reversible, Search, SearchError, Solution, Weight};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Solver {
    Bfs,
    Bidirectional,
    Perimeter,
    Dijkstra,
    AStar,
    IdaStar,
    #[cfg(feature = "parallel")]
    ParallelIdaStar,
    FirstOfAll,
    Solve,
    BidirectionalAStar,
    LastOfAnytime,
    FirstBestPath,
    FromGoals(Metric),
    FromStart(Metric),
}

pub(crate) const SOLVERS: &[Solver] = &[
    Solver::Bfs,
    Solver::Bidirectional,
    Solver::Perimeter,
    Solver::Dijkstra,
    Solver::AStar,
    Solver::IdaStar,
    #[cfg(feature = "parallel")]
    Solver::ParallelIdaStar,
    Solver::FirstOfAll,
    Solver::Solve,
    Solver::BidirectionalAStar,
    Solver::LastOfAnytime,
    Solver::FirstBestPath,
    Solver::FromGoals(Metric::Moves),
    Solver::FromGoals(Metric::Cost),
    Solver::FromStart(Metric::Moves),
    Solver::FromStart(Metric::Cost),
];

impl Solver {
    pub(crate) fn run<'a, P>(
        self,
        search: &Search<'a, P>,
        start: &P::State,
        heuristic: &'a (dyn Fn(&P::State) -> Cost + Sync),
    ) -> Result<Solution<P::Move>, SearchError>
    where
        P: Reversible<State: Sync, Move: Send + Sync> + Sync,
    {
        match self {
            Self::Bfs => search.bfs(start),
            Self::Bidirectional => search.bidirectional_bfs(start),
            Self::Perimeter => search.perimeter(start),
            Self::Dijkstra => search.dijkstra(start),
            Self::AStar => search.astar(start, heuristic),
            Self::IdaStar => search.idastar(start, heuristic),
            #[cfg(feature = "parallel")]
            Self::ParallelIdaStar => search.parallel_idastar(start, heuristic),
            Self::FirstOfAll => search.optimal_solutions(start, heuristic).next().unwrap(),
            Self::Solve => search.solve(start, heuristic),
            Self::BidirectionalAStar => {
                search.bidirectional_astar(start, heuristic, &|_: &P::State| 0)
            }
            Self::LastOfAnytime => {
                let weight = Weight::from_thousandths(2500).unwrap();
                search.anytime(start, heuristic, weight).last().unwrap()
            }
            Self::FirstBestPath => {
                let best = search.best_paths([start.clone()], heuristic)?;
                Ok(best.solutions().next().unwrap()?.1)
            }
            Self::FromGoals(metric) => DistanceTable::from_goals(search, metric)?.solution(start),
            Self::FromStart(metric) => {
                DistanceTable::from_start(search, start, metric)?.solution(start)
            }
        }
    }

    pub(crate) fn counts_moves(self) -> bool {
        use Metric::Moves;
        matches!(
            self,
            Self::Bfs
                | Self::Bidirectional
                | Self::Perimeter
                | Self::FromGoals(Moves)
                | Self::FromStart(Moves)
        )
    }

    pub(crate) fn is_table(self) -> bool {
        matches!(self, Self::FromGoals(_) | Self::FromStart(_))
    }

    pub(crate) fn keeps_move_order(self) -> bool {
        !matches!(
            self,
            Self::Bidirectional
                | Self::Perimeter
                | Self::Dijkstra
                | Self::AStar
                | Self::Solve
                | Self::BidirectionalAStar
                | Self::LastOfAnytime
        )
    }
}
