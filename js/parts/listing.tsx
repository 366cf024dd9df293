import { useLayoutEffect, useState } from "preact/hooks";
import { Notice, Search } from "../components/controls";
import { reading } from "../components/format";
import { NO_PAGE, type Page, Pager, pageText } from "../components/pager";
import { useRequest } from "../host/hooks";
import { type Parts, useInfo } from "./state";

/** An input for which the model fails has no prediction. */
interface Line {
  position: number;
  name: string;
  preview?: string;
  picked?: number;
  prediction?: number;
}

/** Without `page`, it asks for the one that holds `position`. */
interface Query {
  search: string;
  page?: number;
  position?: number;
}

/** The texts or images, searched and paged by the kernel. */
export function Listing({ noun, parts }: { noun: "text" | "image"; parts: Parts }) {
  const { outputs, kind } = useInfo();
  const { position, open } = parts;
  const [query, setQuery] = useState<Query>({ search: "", position });
  const { search } = query;
  const { value, stale, error } = useRequest<Page<Line>>("list", query);
  const { rows, page, size, total } = value ?? NO_PAGE;
  useLayoutEffect(() => {
    if (!rows.some((line) => line.position === position)) setQuery({ search: "", position });
  }, [position]);

  const turn = (step: number) => setQuery({ search, page: page + step });
  return (
    <div class="wg-table wg-inputs" data-noun={noun}>
      <div class="wg-caption">
        {noun === "text" ? (
          <Search
            label="Search texts"
            value={search}
            onInput={(search) => setQuery({ search, page: 0 })}
          />
        ) : (
          "Images, with the top prediction for each"
        )}
        <span class="wg-range">{value && (total ? pageText(value) : "No text matches")}</span>
        <Pager page={page} size={size} total={total} turn={turn} />
      </div>
      <Notice error>{error}</Notice>
      <ul data-dimmed={stale}>
        {rows.map(({ position: own, name, preview, picked, prediction }) => {
          const label = picked !== undefined && outputs.length > 1 ? outputs[picked].label : "";
          return (
            <li key={own}>
              <button
                type="button"
                data-row={own}
                aria-current={own === position}
                onClick={() => open(own, picked)}
              >
                {noun === "text" ? (
                  <>
                    <span class="wg-others">{name}</span>
                    <span dir="auto">{preview}</span>
                  </>
                ) : (
                  <img src={preview} alt={`Number ${name}`} />
                )}
                <span title={label}>{label}</span>
                <b>{prediction === undefined ? "fails" : reading(prediction, kind)}</b>
              </button>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
