// Keeps a local copy of the objects that one question (a function of a Snapshot) reads, and updates it by watches.
import { MINUTE, SECOND } from '../base/duration.ts';
import { isObjectQuery, keyOf, type ObjectQuery, type Query, type Read } from '../snapshot/query.ts';
import { type Question, Snapshot } from '../snapshot/snapshot.ts';
import type { Client } from './client.ts';
import { coalesce } from './coalesce.ts';
import { Feed, type FeedListener } from './feed.ts';
import { type Fetched, fetchRead } from './fetch.ts';
import { gather } from './read.ts';
import type { Retries } from './retries.ts';

const LOG_LIFE_MS = 15 * SECOND;

export class Mirror {
  readonly #retries: Retries;
  readonly #listener: FeedListener;
  readonly #signal: AbortSignal;
  readonly #client: Client;
  readonly #feeds = new Map<string, Feed>();
  /** Logs, lists of names, and wide lists that failed and need not be tried again. */
  #unwatched: Fetched[] = [];
  /** The version of each pod at the last answer. */
  #pods = new Map<string, string | undefined>();
  /** Discovery cannot be watched, so it is read again at the first question after this time. */
  #rediscoverAt = 0;
  /** The same for the log of a present run, which grows while its pod's status stays the same. */
  #rereadLogsAt = 0;

  constructor(retries: Retries, listener: FeedListener, signal: AbortSignal) {
    this.#retries = retries;
    this.#listener = listener;
    this.#signal = signal;
    this.#client = retries.until(signal);
  }

  get isCurrent(): boolean {
    return [...this.#feeds.values()].every((feed) => feed.isCurrent);
  }

  confirm(): void {
    for (const feed of this.#feeds.values()) feed.confirm();
  }

  /** Reads what the question newly looks up and watches it from then on; stops watching what it does not read. */
  async ask<T>(question: Question<T>): Promise<{ answer: T; snapshot: Snapshot }> {
    const reads = this.#reads();
    for (;;) {
      const result = await gather(this.#client, question, reads, { forWatching: true, readsSteadyPods: true });
      // Look-ups that come one at a time, as a rollout makes pods, would each keep a watch of their own.
      const used = [...result.snapshot.trace.used].flatMap((read) => ('objects' in read ? [read.query] : []));
      const wider = coalesce(used.filter(isWatchable), reads).filter((query) => !reads.has(keyOf(query)));
      if (wider.length === 0) {
        this.#keep(result.snapshot);
        return result;
      }
      for (const read of await Promise.all(wider.map((query) => fetchRead(this.#client, query)))) {
        reads.set(keyOf(read.query), read);
      }
    }
  }

  #reads(): Map<string, Fetched> {
    const watched = [...this.#feeds.values()].map((feed) => feed.read);
    const before = this.#pods;
    const now = this.#unwatched.some(isLog) ? podVersions(Snapshot.of(0, watched)) : before;
    // A container writes its last log lines just before its pod's status changes.
    const outdated = ({ query }: Read) =>
      query.kind === 'Log' &&
      before.get(`${query.namespace}/${query.name}`) !== now.get(`${query.namespace}/${query.name}`);
    if (this.#client.now() >= this.#rediscoverAt) {
      this.#rediscoverAt = this.#client.now() + MINUTE;
      this.#unwatched = this.#unwatched.filter(({ query }) => query.kind !== 'Discovery');
    }
    if (this.#client.now() >= this.#rereadLogsAt) {
      this.#rereadLogsAt = this.#client.now() + LOG_LIFE_MS;
      this.#unwatched = this.#unwatched.filter(({ query }) => query.kind !== 'Log' || query.previous);
    }
    const reads = [...this.#unwatched.filter((read) => !outdated(read)), ...watched];
    return new Map(reads.map((read) => [keyOf(read.query), read]));
  }

  #keep(snapshot: Snapshot): void {
    const { reads, trace } = snapshot;
    this.#unwatched = [];
    for (const [key, read] of reads) {
      const used = trace.used.has(read);
      if (used && isWatchable(read.query)) {
        if (!this.#feeds.has(key)) this.#feeds.set(key, this.#feedOf(read, read.query));
        continue;
      }
      this.#feeds.get(key)?.stop();
      this.#feeds.delete(key);
      if (used || ('failure' in read && isWide(read))) this.#unwatched.push(read);
    }
    if (this.#unwatched.some(isLog)) this.#pods = podVersions(snapshot);
  }

  #feedOf(read: Fetched, query: ObjectQuery): Feed {
    return new Feed(read, query, this.#retries, this.#listener, this.#signal);
  }
}

const isWatchable = (query: Query): query is ObjectQuery => isObjectQuery(query) && !query.namesOnly;
const isLog = ({ query }: Read): boolean => query.kind === 'Log';
const isWide = ({ query }: Read): boolean =>
  isObjectQuery(query) && query.name === undefined && Object.keys(query.fields ?? {}).length < 2;

const podVersions = (snapshot: Snapshot) =>
  new Map(
    snapshot.seen('Pod').map(({ metadata }) => [`${metadata.namespace}/${metadata.name}`, metadata.resourceVersion]),
  );
