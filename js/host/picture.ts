/**
 * Shows either the view in `el` or its picture (whyglass/widgets/core/picture.py), never both.
 *
 * A notebook can hold a widget's state with no kernel behind it, so the view takes the picture's
 * place only once the kernel has answered. Returns the function that brings the picture back.
 */
export function replacePicture(el: HTMLElement, answered: Promise<void>, mark: string): () => void {
  const style = el.appendChild(document.createElement("style"));
  el.dataset.picture = mark;
  style.textContent = `body:has(img.${mark}) [data-picture="${mark}"]:not([data-alive])
    { display: none }`;
  answered.then(() => {
    el.dataset.alive = "";
    style.textContent = `.${mark}, .jp-OutputArea-child:has(> * > .${mark})
      { display: none !important }`;
  });
  return () => style.remove();
}
