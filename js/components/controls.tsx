import type { ComponentChildren } from "preact";

interface Choice<T> {
  label: string;
  value: T;
  options: readonly (readonly [T, string])[];
  onChange: (value: T) => void;
}

/** One of many options. The label is for screen readers; put visible words beside it. */
export function Select<T>({ label, value, options, onChange }: Choice<T>) {
  return (
    <select
      class="wg-select"
      aria-label={label}
      value={options.findIndex(([option]) => option === value)}
      onChange={(event) => onChange(options[Number(event.currentTarget.value)][0])}
    >
      {options.map(([, text], k) => (
        <option key={k} value={k}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** One of a few options, all in view. */
export function Segmented<T>({ label, value, options, onChange }: Choice<T>) {
  return (
    <fieldset class="wg-segmented" aria-label={label}>
      {options.map(([option, text]) => (
        <button
          key={text}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {text}
        </button>
      ))}
    </fieldset>
  );
}

interface OutputProps {
  info: { outputs: readonly { label: string }[]; kind: string };
  value: number;
  onChange: (output: number) => void;
}

/** The class or output to explain, where the model has several. */
export function OutputChoice({ info: { outputs, kind }, ...choice }: OutputProps) {
  if (outputs.length < 2) return null;
  const noun = kind === "value" ? "Output" : "Class";
  return (
    <span class="wg-field">
      {noun}
      <Select
        {...choice}
        label={noun}
        options={outputs.map(({ label }, k) => [k, label] as const)}
      />
    </span>
  );
}

interface ButtonProps {
  onClick: () => void;
  children: ComponentChildren;
  /** For a button whose content is a symbol. */
  label?: string;
  /** For a button that stays down. */
  pressed?: boolean;
  disabled?: boolean;
}

export function Button({ onClick, children, label, pressed, disabled }: ButtonProps) {
  return (
    <button
      type="button"
      class="wg-button"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      {children}
    </button>
  );
}

export function Search(props: { label: string; value: string; onInput: (text: string) => void }) {
  return (
    <input
      class="wg-input wg-search"
      type="search"
      aria-label={props.label}
      placeholder={props.label}
      maxLength={200}
      value={props.value}
      onInput={(event) => props.onInput(event.currentTarget.value)}
    />
  );
}

/** A message in the flow of the page. With nothing to say, it takes no room. */
export function Notice({ error, children }: { error?: boolean; children?: ComponentChildren }) {
  if (!children) return null;
  return (
    <p class="wg-notice" role={error ? "alert" : "note"}>
      {children}
    </p>
  );
}
