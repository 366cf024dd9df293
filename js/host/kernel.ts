import type { AnyModel } from "@anywidget/types";
import { watchKernel } from "./connection";
import type { Host, Link, Reply } from "./types";
import { decode } from "./wire";

/** A cell that is moved is drawn again within this time, and a notebook that is closed is gone. */
const GRACE_MS = 1000;

interface KernelHost extends Host {
  /** Resolves once the kernel has spoken. */
  answered: Promise<void>;
  /** Tells the kernel that the view has been removed, so that it can let go of the widget. */
  close(): void;
}

/** The host whose other end is a Python widget, in the kernel that sent the `bundle`. */
export function kernelHost(model: AnyModel, bundle: string): KernelHost {
  // Every view of a widget, in any window, hears every reply.
  const viewer = Math.random().toString(36).slice(2);
  const open = new Map<string, { message: object; replied: (reply: Reply) => void }>();
  const watchers = new Set<(link: Link) => void>();
  let link: Link = "live";
  let outdated = false;
  let unchecked = false;
  let count = 0;

  function announce() {
    for (const watcher of watchers) watcher(link === "live" && outdated ? "outdated" : link);
  }

  function send(message: object) {
    if (link === "live") model.send(message);
  }

  function request(name: string, params: unknown, replied: (reply: Reply) => void) {
    const id = `${viewer}-${count++}`;
    const message = { id, name, params };
    open.set(id, { message, replied });
    send(message);
    return () => {
      if (open.has(id)) send({ id, cancel: true });
    };
  }

  function receive(message: Reply & { id: string }, buffers: DataView[]) {
    const asked = open.get(message.id);
    if (message.outdated) {
      outdated = true;
      announce();
    }
    if (message.done) open.delete(message.id);
    asked?.replied({ ...message, value: decode(message.value, buffers) });
  }

  function leave(removed: boolean) {
    for (const id of open.keys()) send({ id, cancel: true });
    request("_left", { viewer, removed }, () => {});
  }

  function relink(next: Link) {
    link = next;
    // Replies may have been lost with the connection.
    for (const { message } of open.values()) send(message);
    announce();
  }

  const unwatch = watchKernel(model, bundle, relink, () => {
    unchecked = true;
  });
  const away = () => leave(false);
  addEventListener("pagehide", away);
  model.on("msg:custom", receive);

  return {
    answered: new Promise((resolve) => request("_alive", { viewer }, () => resolve())),
    request,
    approached() {
      if (unchecked) request("_recheck", {}, () => {});
      unchecked = false;
    },
    get: (trait) => model.get(trait),
    set(traits) {
      if (link === "gone") return;
      for (const [trait, value] of Object.entries(traits)) model.set(trait, value);
      model.save_changes();
    },
    watch(trait, changed) {
      model.on(`change:${trait}`, changed);
      return () => model.off(`change:${trait}`, changed);
    },
    watchLink(changed) {
      watchers.add(changed);
      announce();
      return () => watchers.delete(changed);
    },
    close() {
      model.off("msg:custom", receive);
      setTimeout(() => {
        leave(true);
        unwatch();
        removeEventListener("pagehide", away);
      }, GRACE_MS);
    },
  };
}
