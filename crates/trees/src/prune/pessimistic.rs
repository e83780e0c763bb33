//! C4.5's pruning, with subtree raising.
//!
//! To judge raising, all of a node's rows must go down its heaviest subtree. Most are there
//! already: a complete row, with no tested cell missing, ends in the same leaf whatever the other
//! rows do. So each node remembers its complete rows' weights, and only the rest are sent down.

use std::mem::take;
use std::rc::Rc;
use std::sync::Arc;

use nominal_core::{Result, Table, TextTable};

use crate::draft::Draft;
use crate::error_limit::{normal_deviate, upper_limit};
use crate::explain::{self, figure};
use crate::parallel::map;
use crate::parameters::{Algorithm, TreeLearner};
use crate::route::{self, Division, Member, Part, share, with_share};
use crate::tally::Tally;
use crate::tolerance::{is_nil, reaches};

/// Fewer rows than this are not worth waking another thread for.
const PARALLEL_ROWS: usize = 2_000;

/// `incomplete` marks the rows of `table` that miss a tested cell. It is empty if none does.
pub(crate) fn prune_pessimistically(
    root: Draft,
    learner: &TreeLearner,
    confidence: f64,
    table: &Table,
    incomplete: &[bool],
    working: Option<&mut Vec<TextTable>>,
) -> Result<Draft> {
    let pruner = Pruner {
        table,
        algorithm: learner.algorithm,
        raising: learner.raising,
        log_confidence: libm::log(confidence),
        z: normal_deviate(confidence),
        is_monotone: confidence >= 1e-3,
        incomplete,
        explain: working.is_some(),
    };
    let (root, rows) = pruner.prune(root, route::members(table))?;
    let header = ["node", "as a leaf", "as a subtree", "as its heaviest branch", "decision"];
    let title = "Pessimistic pruning, by estimated errors";
    explain::add(working, TextTable { rows, ..TextTable::new(title, header) });
    Ok(root)
}

struct Pruner<'a> {
    table: &'a Table,
    algorithm: Algorithm,
    raising: bool,
    log_confidence: f64,
    z: f64,
    /// Whether more rows always mean a higher estimate. At a tiny confidence they need not: the
    /// approximation for one error falls below the exact figure for none.
    is_monotone: bool,
    incomplete: &'a [bool],
    explain: bool,
}

/// Rows of the explanation.
type Log = Vec<Vec<String>>;

/// A node on the path of heaviest branches, which waits for its children to be pruned.
struct Waiting {
    node: Draft,
    heaviest: usize,
    /// Its rows, less the complete ones of the heaviest branch.
    movers: Vec<Member>,
}

/// An inner node beside that path, with its rows.
struct Aside {
    /// Its parent's place on the path, and its own among the children.
    home: (usize, usize),
    node: Draft,
    own: Vec<Member>,
    missing: Arc<Vec<Member>>,
    share: f64,
}

impl Pruner<'_> {
    /// Loops down the heaviest branches and back up. It recurses only into the others, which have
    /// at most half the weight, so the stack stays shallow however deep the tree is.
    fn prune(&self, mut node: Draft, mut members: Vec<Member>) -> Result<(Draft, Log)> {
        let (mut path, mut log) = (Vec::new(), Log::new());
        'down: loop {
            let is_large = members.len() >= PARALLEL_ROWS;
            let mut asides = Vec::new();
            self.refill(&mut node, route::tally(&members), || self.complete(&members));
            while node.needs_pruning {
                self.table.progress().check()?;
                (node, members) = self.descend(node, members, &mut path, &mut asides);
            }
            let prune = |Aside { home, node, own, missing, share }| {
                (home, self.prune(node, with_share(own, &missing, share)))
            };
            for ((parent, child), result) in map(asides, is_large, prune) {
                let (pruned, rows) = result?;
                path[parent].node.children[child] = pruned;
                log.extend(rows);
            }
            members.retain(|member| self.is_complete(member));
            while let Some(Waiting { node: parent, heaviest, movers }) = path.pop() {
                self.table.progress().check()?;
                let child = std::mem::replace(&mut node, parent);
                node.children[heaviest] = child;
                if self.judge(&mut node, heaviest, &movers, &mut log) {
                    let branch = node.branch;
                    node = take(&mut node.children[heaviest]);
                    node.branch = branch;
                    members.extend(movers);
                    members.sort_by_key(|member| member.class);
                    continue 'down;
                }
                members.extend(movers.iter().filter(|member| self.is_complete(member)));
            }
            return Ok((node, log));
        }
    }

    /// Divides the rows of `node` among its children afresh, puts it on the `path`, and returns
    /// its heaviest child with that child's rows.
    fn descend(
        &self,
        mut node: Draft,
        members: Vec<Member>,
        path: &mut Vec<Waiting>,
        asides: &mut Vec<Aside>,
    ) -> (Draft, Vec<Member>) {
        let division = Division::new(self.table, self.algorithm, node.test, members);
        let outcomes = division.outcomes();
        let mut old = take(&mut node.children).into_iter().peekable();
        node.children.reserve_exact(outcomes.len());
        let (mut rows, mut movers) =
            (Vec::with_capacity(outcomes.len()), division.missing.members.clone());
        for (part, (share, tally)) in division.parts.into_iter().zip(outcomes) {
            while old.next_if(|child| child.branch < part.branch).is_some() {}
            if is_nil(tally.weight()) {
                movers.extend(part.members);
                continue;
            }
            let child = old.next_if(|child| child.branch == part.branch);
            let mut child = child.unwrap_or_else(|| Draft::leaf(part.branch, Tally::default()));
            self.refill(&mut child, tally, || self.complete(&part.members));
            node.children.push(child);
            rows.push((part.members, share));
        }
        node.needs_pruning = false;
        if node.is_leaf() {
            return (node, movers);
        }
        let (heaviest, missing) = (node.heaviest(), Arc::new(division.missing.members));
        let own_rows: usize = rows.iter().map(|(own, _)| own.len()).sum();
        movers.reserve(own_rows - rows[heaviest].0.len());
        let mut next = Default::default();
        for (at, (child, (own, share))) in node.children.iter_mut().zip(rows).enumerate() {
            if at == heaviest {
                if !self.incomplete.is_empty() {
                    movers.extend(own.iter().filter(|member| !self.is_complete(member)));
                }
                next = (take(child), with_share(own, &missing, share));
                continue;
            }
            movers.extend(&own);
            if child.needs_pruning {
                let (home, missing) = ((path.len(), at), missing.clone());
                asides.push(Aside { home, node: take(child), own, missing, share });
            }
        }
        path.push(Waiting { node, heaviest, movers });
        next
    }

    fn is_complete(&self, member: &Member) -> bool {
        self.incomplete.get(member.row as usize) != Some(&true)
    }

    fn complete(&self, members: &[Member]) -> Tally {
        let complete = members.iter().copied().filter(|member| self.is_complete(member));
        route::tally(&complete.collect::<Vec<_>>())
    }

    /// Gives `node` new class weights, and the estimate that it would have as a leaf.
    fn refill(&self, node: &mut Draft, tally: Tally, complete: impl FnOnce() -> Tally) {
        // After a raise, most subtrees get just the rows that they were pruned with before.
        if node.is_settled() && node.tally == tally {
            return;
        }
        node.needs_pruning = !node.is_leaf();
        node.complete = if self.incomplete.is_empty() { tally.clone() } else { complete() };
        node.estimate = self.estimate(&tally);
        node.tally = tally;
    }

    /// Keeps `node` or makes it a leaf, or returns true if its heaviest child should replace it.
    fn judge(&self, node: &mut Draft, heaviest: usize, movers: &[Member], log: &mut Log) -> bool {
        let as_leaf = node.estimate;
        let as_subtree: f64 = node.children.iter().map(|child| child.estimate).sum();
        let raised = match &node.children[heaviest] {
            _ if !self.raising => f64::INFINITY,
            child if child.is_leaf() => as_leaf,
            // Once raising is clearly worse than the subtree, its figure decides nothing.
            child if !self.explain => self.estimate_with(child, movers.to_vec(), as_subtree + 0.2),
            child => self.estimate_with(child, movers.to_vec(), f64::INFINITY),
        };
        let is_cut = reaches(as_subtree + 0.1, as_leaf) && reaches(raised + 0.1, as_leaf);
        let is_raised = !is_cut && reaches(as_subtree + 0.1, raised);
        if self.explain {
            let verdict = match node.children[heaviest].number {
                _ if is_cut => "make a leaf".into(),
                child if is_raised => format!("raise node {child}"),
                _ => "keep".into(),
            };
            let [leaf, subtree, raised] = [as_leaf, as_subtree, raised].map(figure);
            log.push(vec![node.number.to_string(), leaf, subtree, raised, verdict]);
        }
        if is_cut {
            node.children.clear();
        } else {
            node.estimate = as_subtree;
        }
        is_raised
    }

    /// The estimated errors of the leaves under `top`, if `movers` joined its complete rows. It
    /// gives up with a lower figure as soon as that is sure to pass `enough`.
    fn estimate_with(&self, top: &Draft, mut movers: Vec<Member>, enough: f64) -> f64 {
        movers.sort_by_key(|member| member.class);
        // A subtree of complete rows can only gain rows, so its estimate can only rise.
        let floor =
            |node: &Draft| if self.is_monotone && node.is_settled() { node.estimate } else { 0.0 };
        let (empty_leaf, mut total) = (Draft::default(), floor(top));
        let mut stack = vec![(top, movers, Rc::new(Vec::new()), 0.0)];
        while let Some((node, own, missing, its_share)) = stack.pop().filter(|_| total <= enough) {
            total -= floor(node);
            let movers = with_share(own, &missing, its_share);
            let Division { parts, missing } =
                Division::new(self.table, self.algorithm, node.test, movers);
            let known =
                node.complete.weight() + parts.iter().map(|p| p.tally.weight()).sum::<f64>();
            let (missing_tally, missing) = (missing.tally, Rc::new(missing.members));
            let mut visit = |child, part: Part| {
                let child: &Draft = child;
                if part.members.is_empty() && missing.is_empty() && child.is_settled() {
                    total += child.estimate;
                    return;
                }
                let weight = child.complete.weight() + part.tally.weight();
                let share = share(weight, known, node.children.len());
                if child.is_leaf() {
                    let own = child.complete.plus(&part.tally, 1.0);
                    total += self.estimate(&if missing.is_empty() {
                        own
                    } else {
                        own.plus(&missing_tally, share)
                    });
                } else {
                    total += floor(child);
                    stack.push((child, part.members, missing.clone(), share));
                }
            };
            let mut parts = parts.into_iter().peekable();
            for child in &node.children {
                while let Some(part) = parts.next_if(|part| part.branch < child.branch) {
                    visit(&empty_leaf, part);
                }
                visit(child, parts.next_if(|part| part.branch == child.branch).unwrap_or_default());
            }
            parts.for_each(|part| visit(&empty_leaf, part));
        }
        total
    }

    /// The errors that a leaf with these rows is feared to make.
    fn estimate(&self, tally: &Tally) -> f64 {
        let (weight, errors) = (tally.weight(), tally.errors());
        if is_nil(weight) { 0.0 } else { errors + self.extra_errors(weight, errors) }
    }

    fn extra_errors(&self, n: f64, errors: f64) -> f64 {
        if errors < 1.0 {
            // The normal approximation fails here, so interpolate from the exact figure for none.
            let for_none = n * (1.0 - libm::exp(self.log_confidence / n));
            for_none + errors * (self.extra_errors(n, 1.0) - for_none)
        } else if errors + 0.5 >= n {
            (n - errors).max(0.0)
        } else {
            n * upper_limit((errors + 0.5) / n, n, self.z) - errors
        }
    }
}
