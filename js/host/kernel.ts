import type { AnyModel } from "@anywidget/types";
import type { Host, Reply } from "./types";
import { decode } from "./wire";

/** The host whose other end is a Python widget. */
export function kernelHost(model: AnyModel): Host {
  // Every view of a widget, in any window, hears every reply.
  const prefix = Math.random().toString(36).slice(2);
  const open = new Map<string, (reply: Reply) => void>();
  let count = 0;

  function receive(message: Reply & { id: string }, buffers: DataView[]) {
    const replied = open.get(message.id);
    if (!replied) return;
    if (message.done) open.delete(message.id);
    if (!open.size) model.off("msg:custom", receive);
    replied({ ...message, value: decode(message.value, buffers) });
  }

  return {
    get: (trait) => model.get(trait),
    set(traits) {
      for (const [trait, value] of Object.entries(traits)) model.set(trait, value);
      model.save_changes();
    },
    watch(trait, changed) {
      model.on(`change:${trait}`, changed);
      return () => model.off(`change:${trait}`, changed);
    },
    request(name, params, replied) {
      const id = `${prefix}-${count++}`;
      if (!open.size) model.on("msg:custom", receive);
      open.set(id, replied);
      model.send({ id, name, params });
      return () => {
        if (open.has(id)) model.send({ id, cancel: true });
      };
    },
  };
}
