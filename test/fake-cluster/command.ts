// One run of the real command line, with its terminal and its connection to the fake API server.
import { checkPrinted } from '../support/printed.ts';
import type { ApiServer } from './api-server.ts';
import type { Exchange } from './network.ts';

export interface CommandOptions {
  /** Kills it once this many of its writes are stored, before the last reply arrives. Events do not count. */
  readonly killAfterWrites?: number;
  /** The write with this number, from 1, is stored, and the connection then breaks. */
  readonly loseReplyOfWrite?: number;
  /** Someone is at the terminal: a question stays open until `answer` is called. */
  readonly canAsk?: boolean;
}

const isChange = ({ isWrite, kind }) => isWrite && kind !== 'Event';

export class Command {
  stdout = '';
  stderr = '';
  /** The exit code, once it has ended. */
  code: number | 'killed' | undefined;
  /** The writes that the server stored, without Events. */
  readonly writes = [];
  /** The requests that were answered together, in order, without watches and new Events. */
  readonly roundTrips = [];
  /** Answers the question that is open, if one is. */
  answer: ((line: string) => void) | undefined;
  readonly #server: ApiServer;
  readonly #options: CommandOptions;
  readonly #interruption = new AbortController();
  #exchanges: Exchange[] = [];

  constructor(run, argv: readonly string[], server: ApiServer, options: CommandOptions) {
    this.#server = server;
    this.#options = options;
    void run(argv, this.#terminal()).then((code) => {
      this.code ??= code;
    });
  }

  get hasEnded() {
    return this.code !== undefined;
  }

  get json() {
    if (!this.stdout.startsWith('{')) throw new Error(`No JSON (exit ${this.code}): ${this.stdout}${this.stderr}`);
    return JSON.parse(this.stdout);
  }

  /** The write that it has sent and the server has not seen yet. */
  get pendingWrite() {
    return this.#pendingExchange()?.request;
  }

  /** Ctrl-C. */
  interrupt() {
    this.#interruption.abort();
  }

  /** As `kill -9`: nothing more of it reaches the server or the terminal. */
  kill() {
    this.code ??= 'killed';
    this.#exchanges = [];
    this.interrupt();
  }

  send(exchange: Exchange) {
    if (!this.hasEnded) this.#exchanges.push(exchange);
  }

  /** Answers all but the pending write, and brings the watches up to date. Returns whether anything was sent. */
  serveReads() {
    this.#exchanges = this.#exchanges.filter(({ isClosed }) => !isClosed);
    let hasSent = false;
    const reads = this.#exchanges.filter(({ request }) => !request.isWrite && request.verb !== 'watch');
    if (reads.length > 0) this.roundTrips.push(reads.map(({ request }) => request));
    for (const exchange of this.#exchanges.filter(({ request }) => !isChange(request))) {
      if (exchange.isAnswered && !exchange.sendEvents()) continue;
      if (!exchange.isAnswered) exchange.respond(this.#server.answer(exchange.request));
      hasSent = true;
    }
    return hasSent;
  }

  /** Lets the pending write through. Returns whether it was stored. */
  serveWrite() {
    const exchange = this.#pendingExchange();
    const answer = this.#server.answer(exchange.request);
    this.roundTrips.push([exchange.request]);
    const count = answer.status < 300 ? this.writes.push(exchange.request) : 0;
    if (count === this.#options.killAfterWrites) this.kill();
    else if (count === this.#options.loseReplyOfWrite) exchange.reset();
    else exchange.respond(answer);
    return count > 0;
  }

  #pendingExchange() {
    return this.#exchanges.find(({ request, isClosed }) => !isClosed && isChange(request));
  }

  #terminal() {
    const stream = (name: 'stdout' | 'stderr') => ({
      style: { colour: false, width: 80 },
      isTerminal: false,
      print: (text: string) => {
        if (this.hasEnded) return;
        checkPrinted(text);
        this[name] += `${text}\n`;
      },
    });
    const err = stream('stderr');
    return {
      out: stream('stdout'),
      err,
      canAsk: this.#options.canAsk ?? false,
      ask: (question: string) => {
        err.print(question);
        return new Promise((resolve) => Object.assign(this, { answer: resolve }));
      },
      progress: async () => ({ isLive: false, show() {}, log: err.print, stop() {} }),
      interruption: () => this.#interruption.signal,
    };
  }
}
