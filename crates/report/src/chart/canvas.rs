//! A chart, its colours, and its text.

use maud::{Markup, Render, html};
use nominal_core::text::plain;
use unicode_width::UnicodeWidthStr;

pub(crate) const INK: &str = "#1b1f24";
pub(crate) const QUIET: &str = "#59616b";
pub(crate) const RULE: &str = "#d9dde2";
pub(crate) const BLUE: &str = "#0b5c9e";
/// The size of text, in a chart's own units.
pub(crate) const FONT: f64 = 10.0;

/// A drawing. In a `maud` template it is an inline `svg` element that scales to its container.
#[derive(Clone, Debug)]
pub struct Chart {
    pub(crate) width: f64,
    pub(crate) height: f64,
    /// What a screen reader says of it.
    pub(crate) label: String,
    pub(crate) body: Markup,
}

impl Chart {
    /// The chart as an SVG file of its own.
    pub fn file(&self) -> String {
        self.svg(true).into_string() + "\n"
    }

    /// Charts of one size in rows of four, each under a title and a note.
    pub(crate) fn grid(panels: &[(&str, String, Chart)]) -> Chart {
        let (first, across) = (&panels[0].2, panels.len().min(4));
        let width = panels.iter().map(|panel| width_of(panel.0) + 20.0).fold(first.width, f64::max);
        let height = first.height + 3.4 * FONT;
        let body = html! {
            @for (at, (title, note, chart)) in panels.iter().enumerate() {
                @let (x, y) = (width * (at % across) as f64, height * (at / across) as f64);
                g fill=(INK) { (text(x + width / 2.0, y + FONT, "middle", title)) }
                (text(x + width / 2.0, y + 2.2 * FONT, "middle", note))
                @let x = x + (width - chart.width) / 2.0;
                g transform={ "translate(" (place(x)) " " (place(y + 2.8 * FONT)) ")" } { (chart.body) }
            }
        };
        let rows = panels.len().div_ceil(across) as f64;
        Chart {
            width: width * across as f64,
            height: height * rows,
            label: first.label.clone(),
            body,
        }
    }

    fn svg(&self, is_file: bool) -> Markup {
        let (width, height) = (self.width.ceil(), self.height.ceil());
        html! {
            svg.chart xmlns=[is_file.then_some("http://www.w3.org/2000/svg")]
                width=[is_file.then_some(1.5 * width)] height=[is_file.then_some(1.5 * height)]
                viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(xml_text(&self.label))
                font-family="Helvetica, Arial, sans-serif" font-size=(FONT) fill=(QUIET) {
                @if is_file { rect width="100%" height="100%" fill="#fff" {} }
                (self.body)
            }
        }
    }
}

impl Render for Chart {
    fn render(&self) -> Markup {
        self.svg(false)
    }
}

/// Text whose `anchor`, which is `start`, `middle` or `end`, is at `x`, and whose middle is at `y`.
pub(crate) fn text(x: f64, y: f64, anchor: &str, words: &str) -> Markup {
    html! { text x=(place(x)) y=(place(y + 0.35 * FONT)) text-anchor=(anchor) { (xml_text(words)) } }
}

/// About the most that `words` take up.
pub(crate) fn width_of(words: &str) -> f64 {
    0.62 * FONT * plain(words).width() as f64
}

/// A line through `points`. It takes its stroke from the `g` element around it.
pub(crate) fn line(points: impl IntoIterator<Item = (f64, f64)>) -> Markup {
    let points: Vec<_> = points.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
    html! { polyline fill="none" points=(points.join(" ")) {} }
}

pub(crate) fn place(coordinate: f64) -> String {
    format!("{coordinate:.1}")
}

/// XML cannot hold control characters, or the last two of the basic plane.
pub(crate) fn xml_text(words: &str) -> String {
    plain(words).replace('\u{fffe}', "\\u{fffe}").replace('\u{ffff}', "\\u{ffff}")
}
