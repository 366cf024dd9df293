// Seeded random use of a view. It runs in the page, where it can outpace the kernel.
// biome-ignore lint/correctness/noUnusedVariables: Playwright evaluates this function
async function monkey(root, { seed, steps, lines, texts }) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const pick = (items) => items[Math.floor(random() * items.length)];
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
  const running = [];

  function point(element, type, [x, y]) {
    const { left, top, width, height } = element.getBoundingClientRect();
    const place = { clientX: left + x * width, clientY: top + y * height };
    const buttons = Number(type === "pointerdown" || type === "pointermove");
    element.dispatchEvent(
      new PointerEvent(type, { bubbles: true, pointerId: 1, buttons, ...place }),
    );
  }
  async function drag(element) {
    for (const type of ["pointerdown", "pointermove", "pointermove", "pointerup"]) {
      if (element.isConnected) point(element, type, [random(), random()]);
      // Now and then Python changes the state under the hand.
      if (random() < 0.03) python();
      await pause(0);
    }
  }
  function enter(element, value) {
    element.value = value;
    for (const type of ["input", "change"]) {
      element.dispatchEvent(new Event(type, { bubbles: true }));
    }
  }
  function python() {
    const code = pick(lines).replaceAll("#", () => Math.floor(random() * 60));
    running.push(kernel.requestExecute({ code, silent: true, stop_on_error: false }).done);
  }
  const click = (element) => element.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  const key = (element) => {
    const key = pick(["ArrowLeft", "ArrowRight", "ArrowDown", "ArrowUp", "End"]);
    element.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  };
  const tap = (canvas) => {
    const place = [random(), random()];
    for (const type of ["pointermove", "pointerdown", "pointerup", "click"]) {
      point(canvas, type, place);
    }
  };

  // Each has a weight, a selector and what to do.
  const actions = {
    row: [4, "[role=row][data-row]", click],
    drag: [5, "[role=slider]", drag],
    key: [2, "[role=slider], [role=row][data-row]", key],
    type: [3, "input:not([type=search], [type=checkbox])", (box) => enter(box, pick(texts))],
    write: [2, "textarea", (box) => enter(box, pick(texts))],
    search: [1, "input[type=search]", (box) => enter(box, pick(["", "", "", "osl", "4", "zz"]))],
    choose: [3, "select", (select) => enter(select, pick([...select.options]).value)],
    press: [5, "button:not([role=tab]), [type=checkbox], [data-part]", click],
    reset: [1, "button[aria-label^=Reset], button[aria-label^=Clear]", click],
    sort: [1, "th button", click],
    brush: [25, "[data-brush]", drag],
    mark: [2, ".wg-chart canvas", tap],
    tab: [0.7, "[role=tab]", click],
    home: [0.7, "[role=tab]:first-child[aria-selected=false]", click],
    python: [2, ".wg-content", python],
  };
  const counts = {};
  for (let step = 0; step < steps; step++) {
    const possible = Object.entries(actions).flatMap(([name, [weight, selector, act]]) => {
      const found = [...root.querySelectorAll(selector)].filter((one) => !one.matches(":disabled"));
      return found.length ? [{ name, weight, found, act }] : [];
    });
    let share = random() * possible.reduce((total, { weight }) => total + weight, 0);
    const { name, found, act } = possible.find(({ weight }) => {
      share -= weight;
      return share < 0;
    });
    await act(pick(found));
    counts[name] = (counts[name] ?? 0) + 1;
    // Less than a round trip, mostly.
    await pause(pick([0, 0, 0, 0, 0, 0, 10, 30, 80]));
  }
  for (const { content } of await Promise.all(running)) {
    if (content.status !== "ok") throw new Error(`${content.ename}: ${content.evalue}`);
  }
  return counts;
}
