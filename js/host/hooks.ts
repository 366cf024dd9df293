import { useLayoutEffect, useMemo, useReducer, useRef, useState } from "preact/hooks";
import { Channel } from "./channel";
import { useBusy, useSurroundings } from "./root";

/** A function that draws the component again. */
export function useRedraw(): () => void {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  return redraw;
}

/** A trait of the Python widget, kept up to date. */
export function useTrait<T>(name: string): T {
  const { host } = useSurroundings();
  const redraw = useRedraw();
  useLayoutEffect(() => host.watch(name, redraw), [name]);
  return host.get(name) as T;
}

/** The value, or the last one that was there, to show dimmed until the next arrives. */
export function useLast<T>(value: T | undefined): T | undefined {
  const last = useRef(value);
  if (value !== undefined) last.current = value;
  return last.current;
}

export interface Progress {
  busy: boolean;
  error?: string;
}

/**
 * Asks whenever `params` changes as JSON, unless it is null, and hands over each part of the answer.
 *
 * A late part of a superseded request goes to the `received` that came with that request, so this
 * suits filling a cache. It does not mark the view busy, so it suits fetching ahead.
 */
export function useStream<T>(name: string, params: unknown, received: (part: T) => void): Progress {
  const { host } = useSurroundings();
  const channel = useMemo(() => new Channel(host), []);
  const redraw = useRedraw();
  const json = JSON.stringify(params);
  const progress = useMemo<Progress>(() => ({ busy: params !== null }), [name, json]);
  useLayoutEffect(() => {
    if (params === null) return;
    channel.ask(name, params, ({ value, error, done }) => {
      if (value !== undefined) received(value as T);
      Object.assign(progress, { busy: !done, error });
      redraw();
    });
    return () => channel.stop();
  }, [progress]);
  return progress;
}

export interface Answer<T> extends Progress {
  /** The latest part. It belongs to earlier `params` while `stale`. */
  value?: T;
  stale: boolean;
}

/** The answer to a request for what is on screen: the view is busy until its last part. */
export function useRequest<T>(name: string, params: unknown): Answer<T> {
  const slot = useMemo<{ value?: T }>(() => ({}), [name, JSON.stringify(params)]);
  const { busy, error } = useStream<T>(name, params, (part) => {
    slot.value = part;
  });
  useBusy(busy);
  return { value: useLast(slot.value), stale: slot.value === undefined, busy, error };
}

/** For a request that an action makes: `call(params, finish)`. A newer call replaces an older one. */
export function useCall<T>(name: string) {
  const [call, setCall] = useState<{ params: object; turn: number; finish: (value: T) => void }>();
  const latest = useRef(call);
  latest.current = call;
  const params = call ? { ...call.params, turn: call.turn } : null;
  const progress = useStream<T>(name, params, (value) => {
    if (call === latest.current) call?.finish(value);
  });
  useBusy(progress.busy);
  return {
    ...progress,
    call: (params: object, finish: (value: T) => void) =>
      setCall({ params, finish, turn: (call?.turn ?? 0) + 1 }),
    reset: () => setCall(undefined),
  };
}
