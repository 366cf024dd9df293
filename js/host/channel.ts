import type { Host, Reply } from "./types";

/** One request in flight, and the newest wins: a busy kernel never collects a backlog. */
export class Channel {
  private flying = false;
  private cancel?: () => void;
  private next?: () => void;

  constructor(private host: Host) {}

  ask(name: string, params: unknown, replied: (reply: Reply) => void) {
    this.stop();
    this.next = () => {
      this.next = undefined;
      this.flying = true;
      this.cancel = this.host.request(name, params, (reply) => {
        replied(reply);
        if (!reply.done) return;
        this.flying = false;
        this.next?.();
      });
    };
    if (!this.flying) this.next();
  }

  stop() {
    this.cancel?.();
    this.cancel = this.next = undefined;
  }
}
