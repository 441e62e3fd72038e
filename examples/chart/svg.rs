//! The README's chart: a bar for each search, on a scale that starts at 0.

use crate::results::{Races, summary};

const WIDTH: f64 = 760.0;
const MARGIN: f64 = 16.0;
/// The height of a row.
const LINE: f64 = 17.0;
/// Where the bars start, and where the longest ends.
const LEFT: f64 = 280.0;
const RIGHT: f64 = WIDTH - 60.0;

const INK: &str = "#1f2328";
const FASTER: &str = "#7fb2e5";
const SLOWER: &str = "#f0975a";

/// An SVG image. It has its own background, so it reads the same on a light page and a dark one.
pub(crate) fn draw(groups: &[Races]) -> String {
    let rows = groups.iter().flat_map(|races| &races.rows);
    let longest = rows.map(|row| row.ratio).fold(1.0, f64::max);
    let width = |ratio: f64| (RIGHT - LEFT) * ratio / longest;
    let even = LEFT + width(1.0);

    let title = "How many times as fast as pathfinding, on one thread";
    let mut y = MARGIN + 14.0;
    let mut parts = vec![text(
        MARGIN,
        y,
        r#"font-size="16" font-weight="bold""#,
        title,
    )];
    for races in groups {
        y += 1.8 * LINE;
        parts.push(text(
            MARGIN,
            y,
            r#"font-size="13" font-weight="bold""#,
            races.title,
        ));
        y += LINE;
        parts.push(text(MARGIN, y, "", &summary(&races.rows)));
        y += 0.4 * LINE;
        let top = y;

        let mut rows: Vec<_> = races.rows.iter().collect();
        rows.sort_by(|a, b| b.ratio.total_cmp(&a.ratio));
        for row in rows {
            y += LINE;
            let length = width(row.ratio);
            let colour = if row.ratio < 1.0 { SLOWER } else { FASTER };
            parts.extend([
                text(LEFT - 8.0, y, r#"text-anchor="end""#, &row.name),
                rectangle([LEFT, y - 11.0], [length, LINE - 4.0], colour),
                text(
                    even.max(LEFT + length) + 6.0,
                    y,
                    "",
                    &format!("{:.2}×", row.ratio),
                ),
            ]);
        }
        parts.push(rectangle(
            [even - 0.5, top + 2.0],
            [1.0, y - top + 6.0],
            INK,
        ));
        y += LINE + 3.0;
        parts.push(text(
            even,
            y,
            r#"text-anchor="middle""#,
            "1.0×, the same speed",
        ));
    }

    let height = (y + MARGIN).ceil();
    let parts = parts.join("\n");
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img" font-family="sans-serif" font-size="12" fill="{INK}">
<title>{title}</title>
<rect width="{WIDTH}" height="{height}" rx="6" fill="white"/>
{parts}
</svg>
"#
    )
}

fn text(x: f64, y: f64, attributes: &str, text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    format!(r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{text}</text>"#)
}

fn rectangle([x, y]: [f64; 2], [width, height]: [f64; 2], fill: &str) -> String {
    format!(
        r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}"/>"#
    )
}
