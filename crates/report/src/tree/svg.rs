//! A tree as an SVG picture.
//!
//! The tree runs from left to right with one row for each leaf, so the picture stays narrow enough
//! to read. Every subtree has a band of rows to itself, which is why no two labels can overlap.

use std::io;

use maud::{Markup, html};
use nominal_core::Model;
use trees::Decide;
use trees::{Leaf, Tree};
use unicode_width::UnicodeWidthStr;

use super::legend::{Legend, TEST_FILL, fill, leaf_label};
use crate::chart::xml_text;

// All lengths are in pixels.
const FONT_SIZE: usize = 13;
/// Monospace fonts are about 0.6 of their size wide, so text can be measured without the font.
const CHARACTER: usize = 8;
const ROW: usize = 30;
/// A line of the legend.
const LINE: usize = 20;
const BOX_HEIGHT: usize = 22;
const PADDING: usize = 8;
const MARGIN: usize = 16;
/// From a test's box to the upright line that its branches leave.
const STEM: usize = 12;

/// A test or a leaf, with the branch that leads to it.
#[derive(Default)]
struct Shape {
    parent: usize,
    branch: String,
    label: String,
    leaf: Option<Leaf>,
    /// The room that its widest branch label needs.
    reach: usize,
    /// The heights of its first and last branches.
    span: Option<(usize, usize)>,
    /// The middle of its box's left edge.
    x: usize,
    y: usize,
}

impl Shape {
    fn right(&self) -> usize {
        self.x + room_for(&self.label)
    }
}

fn room_for(text: &str) -> usize {
    text.width() * CHARACTER + 2 * PADDING
}

/// Writes the tree as a standalone SVG picture.
pub fn write_svg(tree: &Tree, decide: Option<Decide>, out: &mut dyn io::Write) -> io::Result<()> {
    let mut shapes = shapes(tree, decide);
    place(&mut shapes);
    let bottom = shapes.iter().map(|shape| shape.y).max().unwrap_or(0) + ROW;
    let legend = Legend::of(tree, decide);
    let swatches =
        legend.classes.into_iter().map(|(class, words)| (Some(fill(class)), xml_text(&words)));
    let lines: Vec<_> = swatches.chain(legend.notes.into_iter().map(|note| (None, note))).collect();
    let line_ends = lines.iter().map(|(_, words)| MARGIN + LINE + room_for(words));
    let width = shapes.iter().map(Shape::right).chain(line_ends).max().unwrap_or(0) + MARGIN;
    let height = bottom + lines.len() * LINE + MARGIN;
    writeln!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-size=\"{FONT_SIZE}\" xml:space=\"preserve\" \
         font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\">"
    )?;
    let title = format!("Decision tree for {}", tree.schema().target.escape_debug());
    let head = html! { title { (title) } rect width=(width) height=(height) fill="#ffffff" {} };
    writeln!(out, "{}", head.0)?;
    for (at, shape) in shapes.iter().enumerate() {
        writeln!(out, "{}", draw(shape, (at > 0).then(|| &shapes[shape.parent])).0)?;
    }
    for (at, (swatch, words)) in lines.into_iter().enumerate() {
        let y = bottom + at * LINE;
        let line = html! {
            @if let Some(fill) = swatch {
                rect x=(MARGIN) y=(y + 3) width="13" height="13" fill=(fill) stroke="#555555" {}
            }
            text x=(MARGIN + swatch.map_or(0, |_| LINE)) y=(y + 14) fill="#333333" { (words) }
        };
        writeln!(out, "{}", line.0)?;
    }
    writeln!(out, "</svg>")
}

/// The tests and leaves, depth first.
fn shapes(tree: &Tree, decide: Option<Decide>) -> Vec<Shape> {
    let schema = tree.schema();
    let shape = |parent, branch, leaf: Option<Leaf>| {
        let label = leaf.map(|leaf| xml_text(&leaf_label(&leaf, schema))).unwrap_or_default();
        Shape { parent, branch, label, leaf, ..Shape::default() }
    };
    let (mut shapes, mut path) = (vec![shape(0, String::new(), tree.only_leaf(decide))], vec![0]);
    for branch in tree.real_branches(decide) {
        path.truncate(branch.depth + 1);
        let (parent, text) = (path[branch.depth], xml_text(&branch.condition.predicate(schema)));
        if shapes.len() == parent + 1 {
            shapes[parent].label = xml_text(&branch.condition.subject(schema));
        }
        shapes[parent].reach = shapes[parent].reach.max(room_for(&text));
        path.push(shapes.len());
        shapes.push(shape(parent, text, branch.leaf));
    }
    shapes
}

fn place(shapes: &mut [Shape]) {
    shapes[0].y = MARGIN + ROW / 2;
    for (row, leaf) in shapes.iter_mut().filter(|shape| shape.leaf.is_some()).enumerate() {
        leaf.y = MARGIN + row * ROW + ROW / 2;
    }
    // Backwards, a test comes after all its branches, and its last branch comes first.
    for at in (0..shapes.len()).rev() {
        if let Some((first, last)) = shapes[at].span {
            shapes[at].y = first.midpoint(last);
        }
        if at > 0 {
            let (y, parent) = (shapes[at].y, shapes[at].parent);
            shapes[parent].span = Some((y, shapes[parent].span.map_or(y, |(_, last)| last)));
        }
    }
    shapes[0].x = MARGIN;
    for at in 1..shapes.len() {
        let parent = &shapes[shapes[at].parent];
        shapes[at].x = parent.right() + STEM + parent.reach;
    }
}

fn draw(shape: &Shape, parent: Option<&Shape>) -> Markup {
    let (x, y, right) = (shape.x, shape.y, shape.right());
    let line = |path: String| html! { path d=(path) fill="none" stroke="#777777" {} };
    let (fill, corner) = shape.leaf.as_ref().map_or((TEST_FILL, 10), |leaf| (fill(leaf.class), 2));
    html! {
        @if let Some(fork) = parent.map(|parent| parent.right() + STEM) {
            (line(format!("M{fork} {y}H{x}")))
            text x=(fork + PADDING) y=(y - 5) fill="#333333" { (shape.branch) }
        }
        @if let Some((first, last)) = shape.span {
            (line(format!("M{right} {y}h{STEM}M{} {first}V{last}", right + STEM)))
        }
        rect x=(x) y=(y - BOX_HEIGHT / 2) width=(right - x) height=(BOX_HEIGHT) rx=(corner)
            fill=(fill) stroke="#555555" {}
        text x=(x + PADDING) y=(y + 4) { (shape.label) }
    }
}
