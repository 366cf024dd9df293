import "./base.css";
import views from "all:views";
import { render } from "preact";
import { Root } from "./host/root";
import type { Host } from "./host/types";

export { restoreHearing } from "./host/connection";
export { kernelHost } from "./host/kernel";
export { replacePicture } from "./host/picture";

interface Options {
  view: string;
  style: string;
  /** The one panel to show, in place of all of an Explorer's. */
  alone?: string;
}

/** Draws a view into `el`, and returns the function that removes it. */
export function mount(el: HTMLElement, host: Host, { view, style, alone }: Options) {
  const View = views[view];
  render(
    <>
      <style>{style}</style>
      <Root host={host} alone={alone}>
        <View />
      </Root>
    </>,
    el,
  );
  return () => render(null, el);
}
