import { Button } from "../components/controls";
import { pinKey, useActions, useScenario, useShared } from "../explorer/state";
import { useSurroundings } from "../host/root";
import { DARK } from "../host/theme";
import type { Contents } from "./contents";

/** The page's title, its scenarios and its theme. */
export function Header({ contents }: { contents: Contents }) {
  const dark = useSurroundings().theme === DARK;
  const [pins, scenario, { set }] = [useShared("_pins"), useScenario(), useActions()];
  const { lines } = contents.outputs[0];
  return (
    <header class="wg-saved-header">
      <div>
        <h1>Why this prediction?</h1>
        <p>A saved view of a model. Drag one value at a time, and the explanation follows.</p>
      </div>
      <Button pressed={dark} onClick={() => document.body.classList.toggle("dark", !dark)}>
        Dark
      </Button>
      {pins.length > 0 && (
        <fieldset aria-label="Scenarios">
          Scenarios
          {pins.map(({ name, row, edits }, k) => (
            <Button
              key={k}
              pressed={pinKey({ row, edits }) === pinKey(scenario)}
              onClick={() => set({ row, edits })}
            >
              {name}
              <small>{` row ${lines.find(({ position }) => position === row)?.name}`}</small>
            </Button>
          ))}
        </fieldset>
      )}
    </header>
  );
}
