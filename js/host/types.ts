/** One message of an answer. The last has `done`, with a value, an error or neither. */
export interface Reply<T = unknown> {
  value?: T;
  error?: string;
  done?: boolean;
  /** Set with an error: the model has changed, so no earlier answer holds. */
  outdated?: boolean;
}

/** A "lost" connection may come back. A kernel that is "gone", or a changed model, never does. */
export type Link = "live" | "lost" | "gone" | "outdated";

/** All that a view knows of the outside. A kernel stands behind it, or stored replies could. */
export interface Host {
  /** Set on a saved page: no kernel is there, and only stored replies come back. */
  offline?: true;
  /** Tells of the link to the kernel, now and at each change. Returns the function that stops. */
  watchLink?(changed: (link: Link) => void): () => void;
  /** Says that a hand has come to the view, whose model a cell may have changed since it left. */
  approached?(): void;
  get(trait: string): unknown;
  set(traits: Record<string, unknown>): void;
  /** Returns the function that stops watching. */
  watch(trait: string, changed: () => void): () => void;
  /** Returns the function that cancels. Even then, a last reply arrives. */
  request(name: string, params: unknown, replied: (reply: Reply) => void): () => void;
}

/** A record of a data set. */
export type Datum = Record<string, unknown>;
