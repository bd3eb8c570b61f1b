import { describe, expect } from 'vitest';
import { follow } from '../../src/cluster/follow.ts';
import { Retries } from '../../src/cluster/retries.ts';
import { itemsIn, valueIn } from '../../src/snapshot/snapshot.ts';
import { test as base, kubeconfigOf } from '../support/loopback.ts';
import { until } from '../support/until.ts';
import { Watchable } from '../support/watchable.ts';

const soon = (what: string, ask) => until(what, ask, { everyMs: 10, timeoutMs: 50_000 });

const test = base.extend({
  world: async ({ local }, use) => {
    const api = new Watchable();
    const server = await local.server(api.answer);
    const user = { tokenFile: local.file('token', 'old') };
    const { client } = await local.connect(kubeconfigOf(server.url, { user }));
    const stop = new AbortController();
    api.set('pods', 'a');

    function following(question) {
      const answers = follow(new Retries(client, (line) => local.warnings.push(line)), question, stop.signal);
      return { answers, next: async () => (await answers.next()).value };
    }
    const watching = (count: number) => soon(`${count} watches`, () => api.watches.size === count);
    await use({ api, server, client, stop, following, watching });
    stop.abort();
  },
});

const podNames = (snapshot) => {
  const pods = snapshot.list('Pod', 'shop');
  return pods.state === 'found' ? pods.value.map(({ metadata }) => metadata.name).join() : pods.reason;
};
const stateOf = (kind: string, name: string) => (snapshot) => snapshot.get(kind, 'shop', name).state;
const lists = ({ requests }) => requests.filter(({ query }) => !query.watch).length;

describe.concurrent('follow', () => {
  test('answers at once and after each change, from one list and one watch', async ({ world }) => {
    const { api, server, following } = world;
    const { next } = following(podNames);

    expect(await next()).toBe('a');
    api.set('pods', '0');
    expect(await next()).toBe('0,a');
    api.delete('pods', 'a');
    expect(await next()).toBe('0');
    expect(server.requests.map(({ query }) => query.resourceVersion)).toEqual([undefined, '2']);
  });

  test('ends with its watches when the signal aborts, or the reader leaves', async ({ world }) => {
    const { stop, following, watching } = world;
    const [left, stopped] = [following(podNames), following(podNames)];
    await Promise.all([left.next(), stopped.next()]);
    await watching(2);

    await left.answers.return();
    await watching(1);
    const last = stopped.answers.next();
    stop.abort();
    expect(await last).toEqual({ done: true, value: undefined });
    await watching(0);
  });

  test('watches a Secret by its name, and never keeps its values', async ({ world }) => {
    const { api, server, following } = world;
    const { next } = following((snapshot) => valueIn(snapshot.get('Secret', 'shop', 'db'))?.data);

    expect(await next()).toBeUndefined();
    api.set('secrets', 'db', { data: { password: 'czNjcjN0' } });
    expect(await next()).toEqual({ password: '' });
    for (const { path, query } of server.requests) expect(path + query.fieldSelector).toMatch(/\/db|metadata.name=db/);
  });

  test('sees a deletion that came between the read and its watch', async ({ world }) => {
    const { api, following } = world;
    api.refuse = ({ name }) => {
      if (name) return;
      api.refuse = () => undefined;
      api.delete('pods', 'a');
    };
    const { next } = following(stateOf('Pod', 'a'));

    expect([await next(), await next()]).toEqual(['found', 'absent']);
  });

  test('lets go of what the question no longer looks at', async ({ world }) => {
    const { api, following, watching } = world;
    const { next } = following((snapshot) => podNames(snapshot) === 'a' && stateOf('ConfigMap', 'c')(snapshot));

    expect(await next()).toBe('absent');
    await watching(2);
    api.set('pods', 'b');
    expect(await next()).toBe(false);
    await watching(1);
  });

  test('merges the watches of look-ups that came one by one', async ({ world }) => {
    const { api, following, watching } = world;
    const { next } = following((snapshot) =>
      itemsIn(snapshot.list('Pod', 'shop')).map((pod) => snapshot.events(pod).state),
    );
    await next();
    for (const name of 'bcdefg') {
      api.set('pods', name);
      await next();
    }

    await watching(2);
    expect([...api.watches].map(({ query }) => query.fieldSelector)).toContain('involvedObject.kind=Pod');
  });

  test('reads a log again only when its pod has changed, or the log is old', async ({ world }) => {
    const { api, client, following } = world;
    const { next } = following((snapshot) => {
      const [pod] = itemsIn(snapshot.list('Pod', 'shop'));
      return pod && valueIn(snapshot.log(pod, 'app', false));
    });

    expect(await next()).toBe('log at 2');
    api.set('pods', 'b');
    expect(await next()).toBe('log at 2');
    api.set('pods', 'a');
    expect(await next()).toBe('log at 4');

    const later = client.now() + 60_000;
    client.now = () => later;
    api.set('pods', 'b');
    expect(await next()).toBe('log at 5');
  });

  test.for([
    ['is closed', (response) => response.end()],
    ['is reset', (response) => response.destroy()],
    ['ends inside an event', (response) => response.end('{"type":"ADD')],
    ['carries something else', (response) => response.write('<html>\n')],
    ['gets a 410', (response, api) => response.end(api.compact())],
  ])('misses nothing when a watch %s', async ([, end], { world }) => {
    const { api, following, watching } = world;
    const { next } = following(podNames);
    await next();
    await watching(1);
    const [response] = api.silence();
    api.delete('pods', 'a');
    api.set('pods', 'b');
    end(response, api);

    expect(await next()).toBe('b');
    api.set('pods', 'c');
    expect(await next()).toBe('b,c');
  });

  test.for([0, 600])('does not let time pass on a dead watch, beside %i more pods', async (more, { world }) => {
    const { api, server, following, watching } = world;
    for (let i = 0; i < more; i++) api.set('pods', `more-${i}`);
    let soakEnds: number | undefined;
    const { next } = following((snapshot) => {
      const names = podNames(snapshot);
      if (names.endsWith('z')) soakEnds ??= snapshot.now + 500;
      return [snapshot.reached(soakEnds ?? Infinity), names.startsWith('a')];
    });
    await next();
    await watching(1);
    api.set('pods', 'z');
    expect(await next()).toEqual([false, true]);
    api.silence();
    api.delete('pods', 'a');

    expect(await next()).toEqual([true, false]);
    expect(lists(server)).toBe(more ? 1 : 2);
  });

  test('holds its answer through a restart, and does not believe the first refusals', async ({ world, local }) => {
    const { api, server, client, following, watching } = world;
    const soakEnds = client.now() + 2500;
    const { next } = following((snapshot) => `${snapshot.reached(soakEnds)} ${podNames(snapshot)}`);
    await next();
    await watching(1);
    server.stop();
    const answer = next();
    await soon('the warning', () => local.warnings.length > 0);
    const starting = [403];
    api.refuse = () => starting.shift();
    api.set('pods', 'b');
    api.compact();
    await server.restart();

    expect(await answer).toBe('true a,b');
    expect(local.warnings).toEqual([expect.stringMatching(/refused. Still trying$/), 'The API server answers again']);
  });

  test('takes up a rotated token', async ({ world, local }) => {
    const { api, following, watching } = world;
    const { next } = following(podNames);
    await next();
    await watching(1);
    api.refuse = ({ headers }) => (headers.authorization === 'Bearer new' ? undefined : 401);
    local.file('token', 'new');
    for (const response of api.silence()) response.end();
    api.set('pods', 'b');

    expect(await next()).toBe('a,b');
  });

  test('goes on without a kind that is forbidden', async ({ world }) => {
    const { api, server, following } = world;
    api.refuse = ({ resource }) => (resource === 'secrets' ? 403 : undefined);
    const { next } = following((snapshot) => `${podNames(snapshot)} ${stateOf('Secret', 'db')(snapshot)}`);

    expect(await next()).toBe('a unread');
    api.set('pods', 'b');
    expect(await next()).toBe('a,b unread');
    expect(lists(server)).toBe(2);
  });

  test('fails at once if the server never answered', async ({ world }) => {
    world.server.stop();

    await expect(world.following(podNames).next()).rejects.toThrow('the connection was refused');
  });

  test("passes on the question's own error", async ({ world }) => {
    const { api, following } = world;
    const { next } = following((snapshot) => {
      if (podNames(snapshot) === '') throw new Error('gone');
    });
    await next();
    api.delete('pods', 'a');

    await expect(next()).rejects.toThrow('gone');
  });
});
