import { useMemo } from "preact/hooks";
import { Chart } from "../components/chart";
import { reading } from "../components/format";
import { useLast, useRequest, useTrait } from "../host/hooks";
import type { Drawing, Spec } from "../host/live-view";
import { asTyped, edited, sharedEnds } from "../parts/edits";
import { Frame } from "../parts/frame";
import {
  type Estimate,
  leading,
  type Parts,
  useInfo,
  useParts,
  type Weighed,
} from "../parts/state";
import { useToggles, weightText } from "../parts/toggles";

interface Words extends Weighed {
  read: Uint8Array;
  bars: { spec: Spec; data: Drawing["data"] };
}

const TRAITS = { position: "document", hidden: "dropped", edit: "_edit" };
const TOP_CLASSES = 4;
// As in whyglass/charts/highlights.py.
const UNDERLINED = 0.2;

export default function Text() {
  const { longest } = useInfo();
  const edit = useTrait<string | null>("_edit") ?? undefined;
  const parts = useParts(TRAITS, edit);
  const { position, hidden, method, target } = parts;
  const content = useRequest<{ pieces: string[] }>("content", { position, edit });
  const pieces = content.error ? undefined : content.value?.pieces;
  // The prediction comes first, so that it never waits behind samples.
  const ready = !parts.stale && !content.stale;
  const asked = { position, edit, hidden, method, outputs: [target] };
  const estimate = useRequest<Estimate<Words>>("weights", ready ? asked : null);
  const fresh = estimate.stale ? undefined : estimate.value?.classes[0];
  const last = useLast(fresh && pieces && { words: fresh, pieces });
  const failed = content.error ?? parts.error ?? estimate.error;
  const weighed = failed ? undefined : last;
  const settled = Boolean(weighed || failed);
  const text = edit ?? pieces?.join("") ?? "";

  return (
    <Frame
      noun="text"
      question="Which words raise or lower the prediction?"
      parts={parts}
      estimate={estimate}
      error={content.error}
    >
      <div class="wg-reading">
        <div>
          <div class="wg-caption">Click a word to drop it</div>
          <Highlights
            parts={parts}
            pieces={pieces ?? [""]}
            weighed={weighed}
            stale={estimate.stale}
            inert={content.stale}
          />
          <div class="wg-caption">Or edit the text</div>
          <textarea
            aria-label="Text"
            dir="auto"
            placeholder="Type a text"
            rows={3}
            maxLength={longest}
            readOnly={edit === undefined && content.stale}
            value={asTyped(text)}
            onInput={(event) =>
              parts.set({ _edit: edited(text, event.currentTarget.value), dropped: [] })
            }
          />
          <Classes parts={parts} />
        </div>
        <div class="wg-strongest">
          <div class="wg-caption">The strongest words</div>
          {weighed?.words.bars.data.bars.length ? (
            <Chart
              label="The weights of the strongest words"
              {...weighed.words.bars}
              dimmed={estimate.stale}
              onClick={({ column }) => {
                const current = weighed.pieces === pieces && !content.stale;
                if (current && column !== undefined) parts.toggle(Number(column));
              }}
            />
          ) : (
            <div class="wg-skeleton">{settled && "No words are weighed"}</div>
          )}
        </div>
      </div>
    </Frame>
  );
}

interface HighlightsProps {
  parts: Parts;
  /** A gap, then a token and a gap by turns. */
  pieces: string[];
  /** The latest weights, and the text that they are for. */
  weighed?: { words: Words; pieces: string[] };
  stale: boolean;
  /** While the pieces are of an earlier text, a click would drop the wrong token. */
  inert: boolean;
}

function Highlights({ parts, pieces, weighed, stale, inert }: HighlightsProps) {
  const toggles = useToggles(inert ? { ...parts, toggle() {} } : parts, pieces.length >> 1);
  const before = weighed?.pieces ?? [];
  const [head, tail] = useMemo(() => sharedEnds(before, pieces), [before, pieces]);
  const reach = weighed?.words.weights.reduce((most, w) => Math.max(most, Math.abs(w)), 0) || 1;

  // Around an edit, words keep their colours, dimmed, so that typing does not make them blink.
  function colouring(piece: number) {
    if (!weighed || (piece >= head && piece < pieces.length - tail)) return {};
    const token = (piece < head ? piece : piece + before.length - pieces.length) >> 1;
    const { words } = weighed;
    const weight = words.weights[token];
    if (!words.read[token]) return { title: "not read by the model", "data-unread": true };
    return {
      title: weightText(words, token),
      style: { "--strength": Math.abs(weight) / reach },
      "data-weight": weight,
      "data-sign": Math.sign(weight),
      "data-strong": Math.abs(weight) >= UNDERLINED * reach,
    };
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: running text, not a form
    <div
      class="wg-tokens tex2jax_ignore mathjax_ignore"
      role="group"
      aria-label="Words"
      dir="auto"
      data-stale={stale}
    >
      {pieces.map((piece, k) =>
        k % 2 ? (
          <span key={k} {...toggles(k >> 1)} {...colouring(k)}>
            {piece}
          </span>
        ) : (
          piece
        ),
      )}
    </div>
  );
}

function Classes({ parts: { predictions, target, stale, set } }: { parts: Parts }) {
  const { outputs, kind } = useInfo();
  if (!predictions || outputs.length < 3) return null;
  return (
    <div class="wg-classes" data-dimmed={stale}>
      {leading(predictions, target, TOP_CLASSES).map((output) => (
        <button
          key={output}
          type="button"
          class="wg-button wg-class"
          title={outputs[output].name}
          aria-pressed={output === target}
          onClick={() => set({ target: output })}
        >
          <span>{outputs[output].label}</span>
          <b>{reading(predictions[output], kind)}</b>
        </button>
      ))}
    </div>
  );
}
