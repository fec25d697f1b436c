"""Charts as inline SVG. Sizes are in points, so text in a chart matches the page's."""

from collections.abc import Sequence

from markupsafe import Markup, escape

from seatmeter.reports.layout import words

ACCENT = "#1d5bbf"
INK = "#1b2230"
MUTED = "#667085"
PALE = "#c9d0db"
RULE = "#e4e8ee"

PAGE_WIDTH = 504
HALF_WIDTH = 242


def shape(tag: str, content: str = "", /, **attributes: float | str) -> Markup:
    """An SVG element. Underscores in attribute names become hyphens, and all text is escaped."""
    written = "".join(
        f' {name.replace("_", "-")}="{escape(value) if isinstance(value, str) else format(value, ".2f")}"'
        for name, value in attributes.items()
    )
    return Markup(f"<{tag}{written}>{escape(content)}</{tag}>")


def text(x: float, y: float, content: str, anchor: str = "start", fill: str = MUTED, **more: float | str) -> Markup:
    style: dict[str, float | str] = {"font_size": 7, "font_family": "Inter, sans-serif"}
    return shape("text", content, x=x, y=y, text_anchor=anchor, fill=fill, **(style | more))


def line(x1: float, y1: float, x2: float, y2: float, stroke: str = RULE, **more: float | str) -> Markup:
    style: dict[str, float | str] = {"stroke_width": 0.6}
    return shape("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **(style | more))


def bars(boxes: Sequence[tuple[float, float, float]], floor: float, fill: str) -> Markup:
    """Bars that stand on `floor`, each given as left, width and height."""
    path = "".join(f"M{x:.2f} {floor:.2f}v{-tall:.2f}h{wide:.2f}v{tall:.2f}z" for x, wide, tall in boxes if tall > 0)
    return shape("path", d=path, fill=fill) if path else Markup("")


def svg(width: float, height: float, parts: Sequence[Markup]) -> Markup:
    size = {"width": f"{width}pt", "height": f"{height}pt", "viewBox": f"0 0 {width} {height}"}
    return shape("svg", Markup("").join(parts), xmlns="http://www.w3.org/2000/svg", **size)


def sparkline(values: Sequence[float]) -> Markup:
    top = max(values) or 1
    boxes = [(index * 5.5, 4, max(10 * value / top, 0.5)) for index, value in enumerate(values)]
    return svg(44, 10, [bars(boxes[:-1], 10, PALE), bars(boxes[-1:], 10, ACCENT)])


def weeks_chart(labels: Sequence[str], costs: Sequence[float], marks: Sequence[tuple[float, str]]) -> Markup:
    """A column a week. A mark is a place, in weeks from the start, and its label."""
    floor, slot, top = 104, HALF_WIDTH / len(costs), max(costs) or 1
    boxes = [(index * slot + 4, slot - 8, 78 * cost / top) for index, cost in enumerate(costs)]
    parts = [
        bars(boxes[:-1], floor, PALE),
        bars(boxes[-1:], floor, ACCENT),
        line(0, floor, HALF_WIDTH, floor, PALE),
    ]
    for (left, wide, tall), label, cost in zip(boxes, labels, costs, strict=True):
        parts.append(text(left + wide / 2, floor + 10, label, "middle", font_size=6.5))
        if cost:
            parts.append(text(left + wide / 2, floor - tall - 3, _compact_usd(cost, top), "middle", INK))
    for place, _ in marks:
        parts.append(line(place * slot, 10, place * slot, floor, INK, stroke_dasharray="1.5 1.5"))
    if marks:
        place, label = marks[-1]
        parts.append(text(place * slot, 7, words.clipped(label, 36), "end" if place > 4 else "start", INK))
    return svg(HALF_WIDTH, 118, parts)


def days_chart(labels: Sequence[str], before: Sequence[float], after: Sequence[float], before_label: str) -> Markup:
    floor, slot, top = 104, HALF_WIDTH / len(labels), max(*before, *after) or 1
    parts = [line(0, floor, HALF_WIDTH, floor, PALE)]
    for index, (label, earlier, cost) in enumerate(zip(labels, before, after, strict=True)):
        left = index * slot + 3
        parts.append(bars([(left, 7, 78 * earlier / top)], floor, PALE))
        parts.append(bars([(left + 8, slot - 14, 78 * cost / top)], floor, ACCENT))
        parts.append(text(left + slot / 2, floor + 10, label, "middle", font_size=6.5))
        if cost:
            parts.append(text(left + 1 + slot / 2, floor - 78 * cost / top - 3, _compact_usd(cost, top), "middle", INK))
    if any(before):
        swatch = bars([(HALF_WIDTH - 10 - 4 * len(before_label), 6, 6)], 7, PALE)
        parts += [swatch, text(HALF_WIDTH, 7, before_label, "end")]
    return svg(HALF_WIDTH, 118, parts)


def _compact_usd(amount: float, top: float) -> str:
    return f"${words.tokens(amount)}" if top >= 1000 else words.usd(amount, 0 if top >= 20 else 2)
