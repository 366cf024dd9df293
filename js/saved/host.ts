import type { Host, Reply } from "../host/types";
import type { Contents } from "./contents";
import { NEEDS_PYTHON, storedReplies } from "./replies";

/** The host of a saved page: its traits are its own, and its replies are stored ones. */
export function savedHost(contents: Contents): Host {
  const traits: Record<string, unknown> = { ...contents.traits };
  const watchers = new Set<{ trait: string; changed: () => void }>();
  const stored = storedReplies(contents);

  function answer(name: string, params: unknown): Reply[] {
    const parts = stored.get(name)?.(params as never);
    if (!parts) return [{ done: true, error: NEEDS_PYTHON }];
    return [...parts.map((value) => ({ value })), { done: true }];
  }

  return {
    offline: true,
    get: (trait) => traits[trait],
    set(changes) {
      Object.assign(traits, changes);
      for (const { trait, changed } of [...watchers]) if (trait in changes) changed();
    },
    watch(trait, changed) {
      const watcher = { trait, changed };
      watchers.add(watcher);
      return () => watchers.delete(watcher);
    },
    request(name, params, replied) {
      // As from a kernel, no reply comes before the request has returned.
      setTimeout(() => answer(name, params).forEach(replied));
      return () => {};
    },
  };
}
