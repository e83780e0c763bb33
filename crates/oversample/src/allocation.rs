//! Shares out each class's new rows among its real rows.

use std::sync::Arc;

use neighbours::{Neighbours, Search};
use nominal_core::text::quoted;
use nominal_core::{Notice, Result, Seed, Table};

use crate::amount::Amount;
use crate::maker::Plan;
use crate::shares::{Hardness, Shares};

/// A plan with the figures that led to it.
pub(crate) struct Allocation<'a> {
    pub(crate) plan: Plan<'a>,
    pub(crate) amounts: Vec<usize>,
    /// The neighbours that gave r, where the shares need it.
    pub(crate) neighbours: Option<Arc<Neighbours>>,
    pub(crate) hardness: Vec<Hardness>,
    pub(crate) notices: Vec<Notice>,
}

impl<'a> Allocation<'a> {
    pub(crate) fn new(
        table: &'a Table,
        amount: &Amount,
        shares: Shares,
        search: Search,
        seed: Seed,
    ) -> Result<Self> {
        let mut notices = Vec::new();
        let amounts = amount.per_class(table, &mut notices)?;
        let classes = table.rows_by_class().into_iter().enumerate();
        let growing: Vec<_> = classes.filter(|&(class, _)| amounts[class] > 0).collect();
        let rows: Vec<u32> = growing.iter().flat_map(|(_, rows)| rows).copied().collect();

        let hardness_search = match shares {
            Shares::Even => None,
            Shares::Adasyn => Some(("k", search)),
            Shares::Borderline { m } => Some(("m", search.k(m)?)),
        };
        let neighbours = hardness_search.map(|(key, search)| {
            notices.extend(search.small_table_notice(table, key).filter(|_| !rows.is_empty()));
            search.in_table(table, &rows)
        });
        table.progress().check()?;
        let class_of = |row: &u32| table.labels()[*row as usize];
        let hardness = rows.iter().enumerate().map(|(at, row)| {
            let near = neighbours.as_ref().map_or(&[][..], |neighbours| neighbours.of(at));
            let others = near.iter().filter(|other| class_of(other) != class_of(row)).count();
            Hardness { others, neighbours: near.len() }
        });
        let hardness: Vec<Hardness> = hardness.collect();

        let mut counts = Vec::with_capacity(rows.len());
        for (class, rows) in growing {
            let own = &hardness[counts.len()..][..rows.len()];
            let random = &mut seed.derive(0).derive(class).random();
            let shared = shares.allocate(own, amounts[class], random).or_else(|| {
                notices.push(even_shares_notice(&table.schema().classes[class], shares));
                Shares::Even.allocate(own, amounts[class], random)
            });
            counts.extend(shared.into_iter().flatten());
        }
        let plan = Plan { table, rows, counts, seed: seed.derive(1), search };
        Ok(Allocation { plan, amounts, neighbours, hardness, notices })
    }
}

fn even_shares_notice(class: &str, shares: Shares) -> Notice {
    let why = match shares {
        Shares::Adasyn => "has a neighbour of another class",
        _ => "is on the borderline",
    };
    let text = format!("No row of class {} {why}, so its rows seed even shares.", quoted(class));
    Notice::new("even-shares", text)
}
