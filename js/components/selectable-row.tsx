import type { ComponentChildren } from "preact";

interface Props {
  /** In X. */
  position: number;
  selected: boolean;
  /** Whether Tab stops here; it should at one row of a table. */
  tabbable: boolean;
  onSelect: () => void;
  onKeyDown: (event: KeyboardEvent) => void;
  children: ComponentChildren;
}

/** A table's line for one row of X. */
export function SelectableRow(props: Props) {
  return (
    <tr
      // biome-ignore lint/a11y/noRedundantRoles: scripts find rows by this attribute
      role="row"
      data-row={props.position}
      aria-selected={props.selected}
      tabIndex={props.tabbable ? 0 : -1}
      onClick={props.onSelect}
      onKeyDown={props.onKeyDown}
    >
      {props.children}
    </tr>
  );
}
