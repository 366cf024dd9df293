import { useMemo } from "preact/hooks";
import { OutputChoice, Segmented, Select } from "../components/controls";
import { SCALE_NAMES } from "../components/format";
import type { Info, Traits } from "./contract";
import { useActions, useInfo, useShared } from "./state";

interface ChoiceProps {
  label: string;
  value: number;
  onChange: (column: number) => void;
  /** A column to leave out. */
  but?: number;
  /** The words for a first option, whose value is -1. */
  first?: string;
}

export function ColumnChoice({ but, first, ...choice }: ChoiceProps) {
  const { columns } = useInfo();
  const options = useMemo(() => {
    const named = columns.map((name, k) => [k, name] as const).filter(([k]) => k !== but);
    return first ? [[-1, first] as const, ...named] : named;
  }, [but, first]);
  return <Select {...choice} options={options} />;
}

export const scaleName = (
  { scales, kind }: Pick<Info, "scales" | "kind">,
  scale: Traits["scale"],
) => SCALE_NAMES[scales[scale]] ?? (kind === "probability" ? "probability" : "prediction");

/** The scale and the output that are explained, where there is a choice. */
export function Settings() {
  const [info, scale, target] = [useInfo(), useShared("scale"), useShared("target")];
  const { set } = useActions();
  return (
    <>
      {info.linked && (
        <Segmented
          label="Scale"
          value={scale}
          options={(["auto", "prediction"] as const).map(
            (one) => [one, scaleName(info, one)] as const,
          )}
          onChange={(scale) => set({ scale })}
        />
      )}
      <OutputChoice info={info} value={target} onChange={(target) => set({ target })} />
    </>
  );
}
