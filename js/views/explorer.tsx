import panels from "all:panels";
import { useErrorBoundary } from "preact/hooks";
import { Notice } from "../components/controls";
import { CohortChip, RowChip } from "../explorer/chips";
import { Settings } from "../explorer/choices";
import { useActions, useCohort, useInfo, useShared } from "../explorer/state";
import { useSurroundings } from "../host/root";

export default function Explorer() {
  const { alone } = useSurroundings();
  const info = useInfo();
  const { set } = useActions();
  const tab = useShared("tab");
  const offered = info.panels
    .filter((name) => name in panels && (panels[name].suits?.(info) ?? true))
    .sort((a, b) => panels[a].order - panels[b].order);
  const tabs = alone ? [alone] : offered;
  const shown = tabs.includes(tab) ? tab : tabs[0];

  const cohort = useCohort();
  const opener = (name: string) =>
    tabs.includes(name) && name !== shown ? () => set({ tab: name }) : undefined;

  function move(event: KeyboardEvent) {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    const next = (tabs.indexOf(shown) + step + tabs.length) % tabs.length;
    set({ tab: tabs[next] });
    ((event.currentTarget as HTMLElement).children[next] as HTMLElement).focus();
  }

  return (
    <>
      <div class="wg-bar">
        <div class="wg-tabs" role="tablist" aria-label="Panels" onKeyDown={move}>
          {tabs.map((name) => (
            <button
              key={name}
              type="button"
              role="tab"
              aria-selected={name === shown}
              tabIndex={name === shown ? 0 : -1}
              onClick={() => alone ?? set({ tab: name })}
            >
              {panels[name].title}
            </button>
          ))}
        </div>
        <div class="wg-settings">
          <Settings />
        </div>
      </div>
      {(shown !== "row" || cohort) && (
        <div class="wg-chips">
          {shown !== "row" && <RowChip onOpen={opener("row")} />}
          <CohortChip onOpen={opener("cohorts")} />
        </div>
      )}
      <Open key={shown} name={shown} />
    </>
  );
}

/** A panel exists only while it is open, and a fault in it leaves the other tabs usable. */
function Open({ name }: { name: string }) {
  const [error] = useErrorBoundary((error) => console.error(error));
  const { title, View } = panels[name];
  return (
    <div class="wg-panel" role="tabpanel" aria-label={title}>
      {error ? <Notice error>{`This panel could not be drawn: ${error}`}</Notice> : <View />}
    </div>
  );
}
