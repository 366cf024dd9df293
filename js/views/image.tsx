import { useMemo, useState } from "preact/hooks";
import { number, reading, signed } from "../components/format";
import { numberStops, Slider } from "../components/slider";
import { useLast, useRequest, useTrait } from "../host/hooks";
import { Frame } from "../parts/frame";
import { type Shape, shapesOf } from "../parts/shapes";
import {
  type Estimate,
  leading,
  type Parts,
  useInfo,
  useParts,
  type Weighed,
} from "../parts/state";
import { useToggles, weightText } from "../parts/toggles";

interface Content {
  picture: string;
  /** The picture with every segment hidden. */
  blank: string;
  numbers: Uint8Array | Int32Array;
  width: number;
  count: number;
}

interface Segments extends Weighed {
  /** From -1 to 1, and zero within the noise. */
  strengths: Float64Array;
}

const TRAITS = { position: "image", hidden: "hidden" };
const TOP_CLASSES = 3;

export default function Image() {
  const { outputs, kind } = useInfo();
  const parts = useParts(TRAITS);
  const { position, method, target, original, predictions, set } = parts;
  const content = useRequest<Content>("content", { position });
  const top = original && leading(original, target, TOP_CLASSES);
  const asked = top && !content.stale ? { position, method, outputs: top } : null;
  const estimate = useRequest<Estimate<Segments>>("weights", asked);
  const drawn = content.error ? undefined : content.value;
  const last = useLast(estimate.stale ? undefined : { drawn, ...estimate.value });
  const classes = last?.drawn === drawn && !estimate.error ? last?.classes : undefined;
  const panels = useLast(top) ?? [];
  const shapes = useMemo(() => drawn && shapesOf(drawn.numbers, drawn.width, drawn.count), [drawn]);
  const [pointed, point] = useState<number>();
  const [scrubbed, scrub] = useState<number>();
  const chosen = useTrait<number | null>("shown");
  const count = drawn?.count ?? 0;
  const shown = Math.min(scrubbed ?? chosen ?? count, count);
  const stops = useMemo(() => numberStops([...Array(count + 1).keys()]), [count]);
  const common = drawn && shapes && { parts, drawn, shapes, pointed, point, inert: content.stale };

  return (
    <Frame
      noun="image"
      question="Which parts of the image raise or lower the prediction?"
      parts={parts}
      estimate={estimate}
      error={content.error}
    >
      {common ? (
        <>
          <div class="wg-pictures" data-dimmed={content.stale}>
            <figure>
              <div class="wg-caption">What the model sees</div>
              <Picture {...common} label="Segments" />
              <figcaption>Click a segment to hide it</figcaption>
            </figure>
            {panels.map((output) => {
              const weighed = classes?.find((own) => own.output === output);
              const { name } = outputs[output];
              return (
                <figure key={output} data-output={output} data-stale={estimate.stale}>
                  <button
                    type="button"
                    class="wg-button wg-class"
                    title={name}
                    aria-pressed={output === target}
                    onClick={() => set({ target: output })}
                  >
                    <span>{name}</span>
                    <b data-dimmed={parts.stale}>
                      {predictions ? reading(predictions[output], kind) : "–"}
                    </b>
                  </button>
                  <Picture {...common} label={`Weights on ${name}`} overlay={{ weighed, shown }} />
                  <figcaption>{weighed && <Key weighed={weighed} pointed={pointed} />}</figcaption>
                </figure>
              );
            })}
          </div>
          <div class="wg-caption wg-scrub">
            <span>Colour the strongest</span>
            <Slider
              label="Segments shown"
              stops={stops}
              value={stops[shown]}
              onInput={({ x }) => scrub(x as number)}
              onCommit={({ x }) => {
                set({ shown: x === count ? null : x });
                scrub(undefined);
              }}
            />
            <span>
              <b>{shown}</b> of {count}
            </span>
            <span class="wg-range">Grey: within two standard errors of zero</span>
          </div>
        </>
      ) : (
        <div class="wg-skeleton wg-pictures" />
      )}
    </Frame>
  );
}

interface PictureProps {
  label: string;
  parts: Parts;
  drawn: Content;
  shapes: Shape[];
  pointed?: number;
  point: (part?: number) => void;
  /** While the picture is of an earlier image, a click would hide the wrong segment. */
  inert: boolean;
  overlay?: { weighed?: Segments; shown: number };
}

function Picture({ label, parts, drawn, shapes, pointed, point, inert, overlay }: PictureProps) {
  const toggles = useToggles(inert ? { ...parts, toggle() {} } : parts, shapes.length);
  // Preact's own ids repeat from one widget to the next.
  const id = useMemo(() => `wg-${Math.random().toString(36).slice(2)}`, []);
  const size = { width: drawn.width, height: drawn.numbers.length / drawn.width };
  const weighed = overlay?.weighed;
  const ranks = useMemo(() => weighed && ranksOf(weighed.strengths), [weighed]);
  const borders = useMemo(() => shapes.map(({ border }) => border).join(""), [shapes]);
  const hidden = inert ? [] : parts.hidden.flatMap((part) => shapes[part] ?? []);

  function colouring(part: number) {
    if (!weighed || !ranks) return {};
    const strength = ranks[part] < overlay.shown ? weighed.strengths[part] : 0;
    return {
      style: { "--strength": Math.abs(strength) },
      "data-sign": Math.sign(strength),
      "data-weight": weighed.weights[part],
    };
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: a picture, not a form
    <svg
      viewBox={`0 0 ${size.width} ${size.height}`}
      role="group"
      aria-label={label}
      onPointerLeave={() => point(undefined)}
    >
      <clipPath id={id}>
        <path d={hidden.map(({ area }) => area).join("")} />
      </clipPath>
      <g class={overlay && "wg-ground"}>
        <image href={drawn.picture} {...size} />
        <image href={drawn.blank} clip-path={`url(#${id})`} {...size} />
      </g>
      <g class="wg-segments">
        {shapes.map(({ area }, part) => (
          // biome-ignore lint/a11y/noStaticElementInteractions: its role is among the toggles
          <path
            key={part}
            d={area}
            aria-label={`Segment ${part}${weighed ? `, ${weightText(weighed, part)}` : ""}`}
            {...toggles(part)}
            {...colouring(part)}
            onPointerEnter={() => point(part)}
            onFocus={() => point(part)}
            onBlur={() => point(undefined)}
          />
        ))}
      </g>
      {overlay && <path class="wg-border" d={borders} />}
      <path class="wg-border" data-mark="hidden" d={hidden.map(({ border }) => border).join("")} />
      <path class="wg-border" data-mark="pointed" d={shapes[pointed ?? -1]?.border ?? ""} />
    </svg>
  );
}

/** The panel's colour scale or, for the segment under the pointer, its weight. */
function Key({ weighed, pointed }: { weighed: Segments; pointed?: number }) {
  if (pointed !== undefined && pointed < weighed.weights.length) {
    return <b>{`segment ${pointed}: ${weightText(weighed, pointed)}`}</b>;
  }
  const reach = Math.max(...weighed.weights.map(Math.abs));
  if (!reach) return <>No weight</>;
  return (
    <>
      {number(-reach)} <i /> {signed(reach)}
    </>
  );
}

/** Each segment's place in order of strength, from 0. */
function ranksOf(strengths: Float64Array): number[] {
  const size = (part: number) => Math.abs(strengths[part]);
  const ranks: number[] = [];
  for (const [rank, part] of [...strengths.keys()].sort((a, b) => size(b) - size(a)).entries()) {
    ranks[part] = rank;
  }
  return ranks;
}
