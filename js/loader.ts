// Sent with every widget, so it stays tiny: hosts give a module two seconds to load.

import type { RenderProps } from "@anywidget/types";

type Views = typeof import("./main");
const page = globalThis as { whyglassBundles?: Map<string, Promise<Views>> };

async function load(code: string): Promise<Views> {
  const url = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  try {
    return await import(url);
  } finally {
    URL.revokeObjectURL(url);
  }
}

export default {
  async render({ model, el, host }: RenderProps) {
    const reference = model.get("_bundle");
    const bundle = await host.getModel(reference);
    page.whyglassBundles ??= new Map();
    const loading = page.whyglassBundles.get(reference) ?? load(bundle.get("code"));
    page.whyglassBundles.set(reference, loading);
    const views = await loading;
    const owner = model.get("_owner") ? await host.getModel(model.get("_owner")) : model;
    await views.restoreHearing(owner, owner.get("_mark"));
    const kernel = views.kernelHost(owner, reference);
    const unmount = views.mount(el, kernel, {
      view: model.get("_view"),
      style: bundle.get("style"),
      alone: model.get("_info").alone,
    });
    const restore = views.replacePicture(el, kernel.answered, model.get("_mark"));
    return () => {
      restore();
      unmount();
      kernel.close();
    };
  },
};
