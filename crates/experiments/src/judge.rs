//! Tests the pipelines against their baselines, the two trivial rules and each other.

use metrics::significance::LEVEL;
use metrics::{Difference, Interval};
use pipeline::Method;

use crate::calibration;
use crate::outcome::{Measured, Measurer};
use crate::standing::{Attainment, Skill, Standing, yardstick};
use crate::verdict::{Choice, Pick, Verdict};

/// Figures that differ by less than this differ only by rounding.
pub(crate) const ROUNDING: f64 = 1e-12;

pub(crate) struct Judge<'a> {
    pub(crate) measurer: Measurer<'a>,
    /// Flagging everyone, and flagging no one.
    pub(crate) trivial: &'a [Measured],
    pub(crate) methods: &'a [Method],
    pub(crate) baseline: &'a str,
    /// The number of models.
    pub(crate) models: usize,
}

impl Judge<'_> {
    /// Gives one model's pipelines their tests and standings, and says which to use.
    pub(crate) fn verdict(&self, own: &mut [Measured]) -> Verdict {
        self.test_against_baseline(own);
        self.test_against_trivial(own);
        let ranked = self.ranked(own);
        let is_fit = |it: &&Measured| {
            it.outcome
                .standing
                .is_some_and(|it| (it.skill, it.goal) == (Skill::Clear, Attainment::Met))
        };
        let (better, passed_over): (Vec<&Measured>, Vec<&Measured>) =
            ranked.iter().filter(|it| self.beats_baseline(it)).copied().partition(is_fit);
        let fallbacks = ranked.iter().rev().filter_map(|&it| Some((it, it.outcome.standing?)));
        let fallback = fallbacks
            .filter(|(_, standing)| {
                standing.skill > Skill::None && standing.goal > Attainment::Missed
            })
            .max_by_key(|(it, standing)| (standing.skill, standing.goal, self.is_baseline(it)));
        let pick = better.first().copied().or(fallback.map(|fallback| fallback.0));
        let names = |some: &[&Measured]| some.iter().map(|it| it.outcome.method.clone()).collect();
        Verdict {
            model: own[0].outcome.model.clone(),
            winner: better.first().map(|winner| winner.outcome.method.clone()),
            also_better: names(better.get(1..).unwrap_or_default()),
            passed_over: names(&passed_over),
            pick: pick.map(|pick| self.pick(pick)),
        }
    }

    /// The best of the models' picks, unless another pipeline clearly beats that.
    pub(crate) fn choice(&self, all: &[Measured], verdicts: &[Verdict]) -> Option<Choice> {
        let mut fit = self.ranked(all);
        fit.retain(|it| it.outcome.standing.is_some_and(|it| it.skill == Skill::Clear));
        let goal = |it: &Measured| it.outcome.standing.map(|standing| standing.goal);
        let nearest = fit.iter().map(|it| goal(it)).max()?.filter(|&it| it > Attainment::Missed)?;
        fit.retain(|it| goal(it) == Some(nearest));

        let picks = || verdicts.iter().filter_map(|verdict| verdict.pick.as_ref());
        let pick_of = |it: &Measured| {
            picks()
                .find(|pick| (&pick.model, &pick.method) == (&it.outcome.model, &it.outcome.method))
        };
        let leads = |of: &Measured| {
            let others = fit.iter().filter(|other| !std::ptr::eq(**other, of));
            let mut leads: Vec<_> =
                others.filter_map(|&other| Some((other, self.difference(of, other)?))).collect();
            Difference::correct(leads.iter_mut().map(|lead| &mut lead.1));
            leads
        };
        let picked = *fit.iter().find(|it| pick_of(it).is_some())?;
        let is_beaten = |lead: &(_, Difference)| lead.1.is_clear() && self.merit(lead.1.mean) < 0.0;
        let beaten_by = leads(picked).into_iter().find(is_beaten).filter(|_| self.models > 1);
        let best = beaten_by.map_or(picked, |lead| lead.0);
        let as_good = leads(best).into_iter().filter(|lead| !lead.1.is_clear());
        Some(Choice {
            pick: pick_of(best).cloned().unwrap_or_else(|| self.pick(best)),
            as_good: as_good
                .map(|(it, _)| (it.outcome.model.clone(), it.outcome.method.clone()))
                .collect(),
        })
    }

    fn merit(&self, figure: f64) -> f64 {
        self.measurer.goal.metric().merit(figure)
    }

    /// Those that have a figure, from the best down, and in their own order where they tie.
    fn ranked<'m>(&self, some: &'m [Measured]) -> Vec<&'m Measured> {
        let merits =
            some.iter().filter_map(|it| Some((it, self.merit(it.estimate.as_ref()?.value()))));
        let mut merits: Vec<_> =
            merits.map(|(it, merit)| (it, (merit / ROUNDING).round())).collect();
        merits.sort_by(|a, b| b.1.total_cmp(&a.1));
        merits.into_iter().map(|(it, _)| it).collect()
    }

    fn difference(&self, of: &Measured, from: &Measured) -> Option<Difference> {
        Some(self.measurer.design.difference(of.estimate.as_ref()?, from.estimate.as_ref()?))
    }

    fn is_baseline(&self, it: &Measured) -> bool {
        it.outcome.method == self.baseline
    }

    fn beats_baseline(&self, it: &Measured) -> bool {
        it.outcome
            .difference
            .is_some_and(|change| change.is_clear() && self.merit(change.mean) > 0.0)
    }

    fn test_against_baseline(&self, own: &mut [Measured]) {
        let Some(baseline) = own.iter().position(|it| self.is_baseline(it)) else { return };
        for at in (0..own.len()).filter(|&at| at != baseline) {
            own[at].outcome.difference = self.difference(&own[at], &own[baseline]);
        }
        Difference::correct(own.iter_mut().filter_map(|it| it.outcome.difference.as_mut()));
    }

    fn test_against_trivial(&self, own: &mut [Measured]) {
        let Measurer { design, goal, .. } = self.measurer;
        // Each pipeline's lead over the better rule, and the larger of its two p-values.
        let lead = |it: &Measured| {
            let rules = self.trivial.iter().filter_map(|rule| rule.yardstick.as_ref());
            let tests =
                rules.filter_map(|rule| Some(design.difference(it.yardstick.as_ref()?, rule)));
            let leads = tests.map(|test| (yardstick(goal).merit(test.mean), test.p));
            leads.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0))
        };
        let (leads, p_values): (Vec<f64>, Vec<f64>) = own.iter().map(lead).unzip();
        let corrected = metrics::significance::holm(&p_values);
        for (at, it) in own.iter_mut().enumerate().filter(|(_, it)| it.outcome.error.is_none()) {
            // A method that beat the baseline has already paid for the number of methods. Any other
            // is one more chance to look skilled by luck, and so is each model.
            let p = match (self.beats_baseline(it), self.is_baseline(it)) {
                (true, _) => p_values[at],
                (false, true) => p_values[at] * self.models as f64,
                (false, false) => corrected[at] * self.models as f64,
            };
            let skill = match (leads[at] > ROUNDING, p < LEVEL) {
                (true, true) => Skill::Clear,
                (true, false) => Skill::Unclear,
                (false, _) => Skill::None,
            };
            let outcome = &mut it.outcome;
            let rows = outcome.out_of_fold[0].marks.len() as f64;
            let flagged = Interval::of_share(outcome.flagged.unwrap_or(0.0), rows);
            let goal = Attainment::of(goal.aim, |metric| outcome.interval(metric), flagged);
            outcome.standing = Some(Standing { skill, lead: leads[at], goal });
        }
    }

    fn pick(&self, picked: &Measured) -> Pick {
        let method = self.methods.iter().find(|method| method.name() == picked.outcome.method);
        let advice = method.and_then(|method| calibration::advise(self.measurer, method, picked));
        Pick {
            model: picked.outcome.model.clone(),
            method: picked.outcome.method.clone(),
            calibrates: advice.as_ref().is_some_and(|advice| advice.decides_as_well),
            calibrated: advice.map(|advice| advice.method.name().into()),
        }
    }
}
