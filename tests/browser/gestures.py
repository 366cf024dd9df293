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
