// What all panels share and the open one may not show: the cohort and the selected row.

import { count, reading } from "../components/format";
import { useRequest } from "../host/hooks";
import { useActions, useCohort, useInfo, useScenario } from "./state";

export function CohortChip({ onOpen }: { onOpen?: () => void }) {
  const [{ rows }, cohort, { setCohort }] = [useInfo(), useCohort(), useActions()];
  const { value, stale, error } = useRequest<{ description: string; size: number }>(
    "describe_cohort",
    cohort && { cohort },
  );
  if (!cohort) return null;
  const text = error ?? value?.description;
  return (
    <span class="wg-chip wg-cohort-chip" role="status" aria-label="Cohort" data-size={value?.size}>
      <button type="button" title={text} disabled={!onOpen} onClick={onOpen}>
        <b>Cohort</b>
        <span class="wg-chip-text" data-dimmed={stale && !error}>
          {text}
        </span>
        {value && !error && (
          <b data-dimmed={stale}>{`· ${count(value.size)} of ${count(rows)} rows`}</b>
        )}
      </button>
      <button type="button" aria-label="Clear the cohort" onClick={() => setCohort(null)}>
        ×
      </button>
    </span>
  );
}

export function RowChip({ onOpen }: { onOpen?: () => void }) {
  const [{ kind, outputs }, scenario] = [useInfo(), useScenario()];
  const { value, stale } = useRequest<{ name: string; prediction: number | null }>(
    "describe_row",
    scenario,
  );
  if (!value) return null;
  return (
    <span class="wg-chip" role="status" aria-label="Selected row" data-position={scenario.row}>
      <button type="button" disabled={!onOpen} onClick={onOpen}>
        <b data-dimmed={stale}>{`Row ${value.name}${scenario.edits.length ? ", edited" : ""}`}</b>
        {value.prediction !== null && (
          <span class="wg-chip-text" data-dimmed={stale}>
            {`${outputs[scenario.target].name} ${reading(value.prediction, kind)}`}
          </span>
        )}
        {onOpen && <span class="wg-chip-link">Explain ›</span>}
      </button>
    </span>
  );
}
