//! The parameters of the rule learner, and the steps of a fit.

use metrics::{Aim, Goal, Metric};
use nominal_core::{AsIs, Error, Fitted, Learner, Notice, Preparation, Result, Seed, Table};
use rayon::prelude::*;

use super::model::{MOST, RuleList};
use super::sample::Sample;
use super::search::{Premise, Search};
use super::worth::{Catch, Worth};

/// For a goal that has no price for a miss: the prices that are tried, over the even one.
const PRICES: [f64; 6] = [1.0 / 27.0, 1.0 / 9.0, 1.0 / 3.0, 1.0, 2.0, 5.0];

/// Learns a few short rules that flag the positive class, and that between them best meet a goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RulesLearner {
    most_rules: usize,
    most_conditions: usize,
    goal: Option<Goal>,
}

/// At most 5 rules of at most 3 conditions, for the balanced accuracy of the rarest class against
/// the rest.
impl Default for RulesLearner {
    fn default() -> RulesLearner {
        RulesLearner { most_rules: 5, most_conditions: 3, goal: None }
    }
}

impl RulesLearner {
    /// Sets the most rules.
    pub fn max(self, rules: usize) -> Result<RulesLearner> {
        Ok(RulesLearner { most_rules: checked("max", rules)?, ..self })
    }

    /// Sets the most conditions in a rule.
    pub fn conditions(self, conditions: usize) -> Result<RulesLearner> {
        Ok(RulesLearner { most_conditions: checked("conditions", conditions)?, ..self })
    }

    /// Sets the class to flag, and what the rules are tuned for.
    #[must_use]
    pub fn goal(self, goal: Goal) -> RulesLearner {
        RulesLearner { goal: Some(goal), ..self }
    }

    fn search(&self, sample: &Sample, worth: Worth, table: &Table) -> Result<Vec<Premise>> {
        let RulesLearner { most_rules, most_conditions, .. } = *self;
        let search = Search { sample, most_rules, most_conditions, progress: table.progress() };
        if worth.price().is_some() {
            return Ok(search.improve(Vec::new(), &worth)?.0);
        }
        // Aimed straight at a recall, the first rule would reach it alone, however crudely.
        let task = table.progress().task("searches", PRICES.len());
        let lists = PRICES.par_iter().map(|price| {
            let (start, _) =
                search.improve(Vec::new(), &worth.priced(price * worth.even_price()))?;
            task.advance(1)?;
            search.improve(start, &worth)
        });
        let lists = lists.collect::<Result<Vec<_>>>()?.into_iter();
        Ok(lists.min_by(|a, b| b.1.total_cmp(&a.1)).unwrap_or_default().0)
    }
}

fn checked(name: &'static str, count: usize) -> Result<usize> {
    Error::check(name, count, (1..=MOST).contains(&count), "from 1 to 20")
}

impl Learner for RulesLearner {
    type Model = RuleList;

    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<RuleList>> {
        self.fit_prepared(table, &AsIs, seed)
    }

    /// The goal is about real rows, so the prepared ones are weighted back to the real balance.
    fn fit_prepared(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        seed: Seed,
    ) -> Result<Fitted<RuleList>> {
        let real = table.real();
        real.check_has_rows()?;
        let Goal { aim, positive } =
            self.goal.unwrap_or(Goal { aim: Aim::default(), positive: real.rarest_class() });
        let weights = real.class_weights();
        let class = usize::from(positive);
        Error::check("the positive class", positive, class < weights.len(), "a class")?;
        let all =
            Catch { found: weights[class], alarms: weights.iter().sum::<f64>() - weights[class] };
        let prepared = preparation.apply(table, seed)?;
        let (mut premises, mut is_nearest) = (Vec::new(), false);
        if all.found > 0.0 && all.alarms > 0.0 {
            let sample = Sample::new(&prepared.table, positive, all, seed);
            let unit = all.found / sample.positives.max(1) as f64;
            let worth = Worth { aim: aim.checked()?, all, unit };
            premises = self.search(&sample, worth, table)?;
            if premises.is_empty() && matches!(aim, Aim::Precision(_)) {
                is_nearest = true;
                premises =
                    self.search(&sample, Worth { aim: Metric::Precision.into(), ..worth }, table)?;
            }
        }
        let model = RuleList::counted(premises, positive, &real);
        let mut notices = prepared.notices;
        notices.extend(shortfall(&model, aim, is_nearest));
        Ok(Fitted { model, notices })
    }
}

/// Says so if the rules flag no row or every row, or only come near their goal.
fn shortfall(model: &RuleList, aim: Aim, is_nearest: bool) -> Option<Notice> {
    let sum = |counts: &[u32]| counts.iter().copied().map(f64::from).sum::<f64>();
    let flagged: f64 = model.rules().iter().map(|rule| sum(&rule.first)).sum();
    let class = usize::from(model.positive());
    let found: f64 = model.rules().iter().map(|rule| f64::from(rule.first[class])).sum();
    let share = flagged / (flagged + sum(model.rest()));
    let text = match aim {
        _ if share == 0.0 => "No short rule clearly does better than flagging no row.".into(),
        _ if share == 1.0 => "No short rule clearly does better than flagging every row.".into(),
        Aim::Precision(precision) if is_nearest => format!(
            "No short rules clearly reach a precision of {precision}. The nearest have {:.2} on the \
             rows that they were learned from, and are the ones used.",
            found / flagged
        ),
        Aim::Flag(wanted) if share < 0.8 * wanted => format!(
            "The best short rules flag {:.1}% of the rows, not {:.1}%.",
            100.0 * share,
            100.0 * wanted
        ),
        _ => return None,
    };
    Some(Notice::new("goal-not-met", text))
}
