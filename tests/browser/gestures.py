"""What a person does to an Explorer, and what they read from it."""


def prediction(view):
    return float(view.get_by_role("status", name="Prediction").get_attribute("data-value"))


def slider(view, name):
    return view.get_by_role("slider", name=name, exact=True)


def slider_value(view, name):
    return float(slider(view, name).get_attribute("aria-valuenow"))


def shap_values(view):
    """The values beside the controls, in the order of the columns."""
    return view.locator("[data-column]").evaluate_all(
        """lines => lines.sort((a, b) => a.dataset.column - b.dataset.column)
                         .map(line => Number(line.querySelector('[data-shap]').dataset.shap))"""
    )


def drag(control, shares):
    """Press on a slider and move to each share of its track, yielding there; then let go."""
    control.scroll_into_view_if_needed()
    box, mouse = control.bounding_box(), control.page.mouse
    middle = box["y"] + box["height"] / 2
    mouse.move(box["x"] + box["width"] / 2, middle)
    mouse.down()
    for share in shares:
        mouse.move(box["x"] + share * box["width"], middle)
        control.page.evaluate("() => new Promise(requestAnimationFrame)")
        yield share
    mouse.up()


def type_value(view, name, text):
    box = view.get_by_label(f"{name} value", exact=True)
    box.fill(text)
    box.press("Enter")


def listed_rows(view):
    return view.locator("[data-row]").evaluate_all("rows => rows.map(r => Number(r.dataset.row))")


def press(tab, scope, name):
    """Click a button, and wait until the page is current."""
    scope.get_by_role("button", name=name, exact=True).click()
    tab.settle()


def chart(view, name):
    return view.get_by_role("img", name=name)


def open_tab(view, title):
    view.get_by_role("tab", name=title, exact=True).click()


_MARKS = """(chart, wanted) => {
  const { live } = chart.querySelector('.wg-scroll > div');
  const found = [];
  function walk(mark, left, top) {
    for (const item of mark.items) {
      if (mark.marktype === 'group') {
        for (const child of item.items) walk(child, left + (item.x ?? 0), top + (item.y ?? 0));
      } else if (mark.role === 'mark' && item.opacity !== 0) {
        const { x1, x2, y1, y2 } = item.bounds;
        if (Object.entries(wanted).every(([field, value]) => item.datum[field] === value))
          found.push({ datum: item.datum, x: left + (x1 + x2) / 2, y: top + (y1 + y2) / 2 });
      }
    }
  }
  walk(live.view.scenegraph().root, live.area().left, live.area().top);
  return found;
}"""
_PIXELS = """(chart, ranges) => {
  const { live } = chart.querySelector('.wg-scroll > div');
  const { left, top, width, height } = live.area();
  return [['x', left, width], ['y', top, height]].map(([name, start, size]) =>
    [0, 1].map(k => start + (ranges[name] ? live.view.scale(name)(ranges[name][k]) : size / 2)));
}"""


def marks(chart, **fields):
    """The records of a chart's marks that have these fields. ``chart`` has the role ``img``."""
    return [mark["datum"] for mark in chart.evaluate(_MARKS, fields)]


def hover_mark(chart, **fields):
    """Move to the middle of the first mark whose record has these fields."""
    chart.scroll_into_view_if_needed()
    found = chart.evaluate(_MARKS, fields)
    assert found, f"No mark has {fields}"
    chart.page.mouse.move(found[0]["x"], found[0]["y"])


def click_mark(chart, **fields):
    """Click there. Where marks overlap, the one on top gets the click."""
    hover_mark(chart, **fields)
    chart.page.mouse.down()
    chart.page.mouse.up()


def brush(chart, x=None, y=None):
    """Drag over ``(low, high)`` in the units of each scale."""
    chart.scroll_into_view_if_needed()
    (xs, ys), mouse = chart.evaluate(_PIXELS, {"x": x, "y": y}), chart.page.mouse
    mouse.move(xs[0], ys[0])
    mouse.down()
    mouse.move(xs[1], ys[1], steps=4)
    mouse.up()
