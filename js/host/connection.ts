// The widget protocol has no word for a kernel's end, so this asks Jupyter's own connection.

import type { AnyModel } from "@anywidget/types";
import type { Link } from "./types";

interface Signal<T> {
  connect(slot: (sender: unknown, value: T) => void): void;
  disconnect(slot: (sender: unknown, value: T) => void): void;
}

/** Part of `IKernelConnection` in @jupyterlab/services. */
interface Kernel {
  isDisposed: boolean;
  status: string;
  connectionStatus: string;
  hasComm(id: string): boolean;
  requestCommInfo(content: object): Promise<{ content: { comms?: Record<string, unknown> } }>;
  disposed: Signal<unknown>;
  statusChanged: Signal<unknown>;
  connectionStatusChanged: Signal<unknown>;
  iopubMessage: Signal<{ header: { msg_type: string } }>;
}

const ENDINGS = ["restarting", "autorestarting", "terminating", "dead"];

/**
 * Tells of each change in the link to the kernel that has the widget named by `reference`.
 *
 * `ran` is called whenever the kernel starts a cell.
 * Returns the function that stops. Outside Jupyter and Voila there is nothing to tell.
 */
export function watchKernel(
  model: AnyModel,
  reference: string,
  changed: (link: Link) => void,
  ran: () => void,
) {
  const { kernel } = (model.widget_manager ?? {}) as { kernel?: Kernel | null };
  if (kernel === null) changed("gone");
  if (!kernel?.iopubMessage) return () => {};
  const id = reference.replace("anywidget:", "");
  let link: Link = "live";

  function become(next: Link) {
    if (link === next || link === "gone") return;
    link = next;
    changed(next);
  }

  const look = () => {
    if (kernel.isDisposed || ENDINGS.includes(kernel.status) || !kernel.hasComm(id)) become("gone");
    else if (kernel.connectionStatus !== "connected") become("lost");
  };
  const reconnect = async () => {
    look();
    if (link !== "lost" || kernel.connectionStatus !== "connected") return;
    // It may have been restarted in the meantime.
    const reply = await kernel.requestCommInfo({}).catch(() => undefined);
    if (reply) become(reply.content.comms?.[id] ? "live" : "gone");
  };
  // This alone tells of a restart that another tab asked for.
  const listen = (_: unknown, { header }: { header: { msg_type: string } }) => {
    if (header.msg_type === "shutdown_reply") become("gone");
    if (header.msg_type === "execute_input") ran();
  };

  function wire(how: "connect" | "disconnect") {
    kernel?.disposed[how](look);
    kernel?.statusChanged[how](look);
    kernel?.connectionStatusChanged[how](reconnect);
    kernel?.iopubMessage[how](listen);
  }
  wire("connect");
  look();
  return () => wire("disconnect");
}

interface Deafened {
  comm?: { on_msg(handler: unknown): void; send(data: object): void };
  _handle_comm_msg?(message: object): Promise<void>;
}

/**
 * Makes the widget with this id hear its kernel again, if anywidget has given up on it.
 *
 * anywidget drops every message to a widget whose module took over two seconds to load. On a busy
 * machine, drawing the views before it can take that long.
 */
export async function restoreHearing(model: AnyModel, id: string) {
  const widget = (await model.widget_manager.get_model(id)) as unknown as Deafened;
  await widget._handle_comm_msg?.({ content: { data: {} } }).catch(() => {
    const plain = Object.getPrototypeOf(Object.getPrototypeOf(widget));
    widget.comm?.on_msg(plain._handle_comm_msg.bind(widget));
    widget.comm?.send({ method: "request_state" });
  });
}
