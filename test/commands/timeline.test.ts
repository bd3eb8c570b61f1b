import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { timelineOf } from '../../src/commands/timeline/timeline.ts';
import { listFile, plugin, sample } from '../saved/fixture.ts';
import { cronJob, deployment, manifest, statefulSet } from '../support/builders.ts';
import { loadRecorded } from '../support/recorded.ts';
import { ago, ready, StateBuilder } from '../support/state-builder.ts';

/** Saved from the lab: web is scaled, updated, rolled back and scaled again; api crashes; a Job has no image. */
const RECORDED = sample('timeline.json');

async function entriesOf(line: string, path: string) {
  const { stdout, stderr } = await plugin(`timeline ${line} -o json`, path);
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout).entries;
}

const told = (entries, unwanted = /^$/) =>
  entries.map(({ what, name, summary }) => `${what} ${name}: ${summary}`).filter((line) => !unwanted.test(line));

test('a workload has its revisions, scalings and configuration, in order', async () => {
  const entries = await entriesOf('deploy/web -n shop', RECORDED);

  expect(told(entries, /Joined/)).toEqual([
    'revision web: Created, with registry.lab/app:v1',
    expect.stringMatching(/^revision web: Revision 2: app.env.A /),
    'scale web: Scaled from 2 to 3',
    'revision web: Revision 3: app.image registry.lab/app:v1 → registry.lab/app:v2',
    'config settings: Edited; used by web',
    'revision web: Rolled back, as revision 4: app.image registry.lab/app:v2 → registry.lab/app:v1',
    'scale web: Scaled from 3 to 1',
  ]);
  expect(entries.find(({ what }) => what === 'config')).toMatchObject({ kind: 'ConfigMap', by: 'kubectl-patch' });
});

test('a namespace fits one screen, and a long message keeps its end', async () => {
  const { code, stdout } = await plugin('timeline -n shop', RECORDED);
  const lines = stdout.trimEnd().split('\n');

  expect(code).toBe(0);
  expect(lines.length).toBeLessThanOrEqual(24);
  expect(lines.slice(1).filter((line) => line.length > 80)).toEqual([]);
  expect(stdout).toMatch(
    /deployment\/api: Container app restarted after exit code 1.*job\/once: Failed: .*not found\n/s,
  );
  expect(lines.at(-1)).toMatch(/^Events reach back \d+s/);
});

test('-A has every node', async () => {
  expect(told(await entriesOf('-A', RECORDED))).toContain('node node-2: Cordoned');
});

test('--since leaves out what is older', async () => {
  const lines = told(await entriesOf('-n shop --since 10s', RECORDED));

  expect(lines).toContain('scale web: Scaled from 3 to 1');
  expect(lines.filter((line) => /Created|Edited/.test(line))).toEqual([]);
});

test('an unknown workload is an error', async () => {
  expect(await plugin('timeline deploy/wbe -n shop', RECORDED)).toMatchObject({ code: 4 });
});

test('no value of a variable is shown', async () => {
  const { items } = JSON.parse(
    readFileSync(RECORDED, 'utf8').replaceAll('"name":"A","valueFrom"', '"name":"PGPASS","value":"hunter2","x"'),
  );
  const { stdout } = await plugin('timeline -n shop', listFile(items));

  expect(stdout).toContain('app.env.PGPASS');
  expect(stdout).not.toContain('hunter2');
});

test('a warning whose message has changed is dated from when it began to say that', async () => {
  const state = new StateBuilder();
  const [pod] = state.addWorkload(deployment('web'), ready());
  for (const [age, message] of [
    [200, '0/3 nodes are available: 3 Insufficient cpu'],
    [150, '0/4 nodes are available: 4 Insufficient cpu'],
    [100, '0/4 nodes are available: 4 Insufficient memory'],
    [50, '0/5 nodes are available: 5 Insufficient memory'],
  ])
    state.addEvent(pod, 'FailedScheduling', message, { firstTimestamp: ago(age), lastTimestamp: ago(age) });

  const entries = await entriesOf('-n shop --since 5m', listFile(state.objects));

  expect(entries.map(({ time, summary, count }) => [Date.parse(time), summary.split(': ').at(-1), count])).toEqual([
    [Date.parse(ago(200)), '3 Insufficient cpu', 2],
    [Date.parse(ago(100)), '5 Insufficient memory', 2],
  ]);
});

test('events of deleted pods and of autoscalers belong to their workload, and repeats are one entry', async () => {
  const state = new StateBuilder();
  state.addWorkload(deployment('web'), ready());
  state.addWorkload(statefulSet('web-db'), ready());
  state.add(cronJob('report', '@daily'));
  const spec = { maxReplicas: 5, scaleTargetRef: { kind: 'Deployment', name: 'web' } };
  const autoscaler = state.add(manifest('autoscaling/v2', 'HorizontalPodAutoscaler', 'load', { spec }));
  const gone = (name) => ({ kind: 'Pod', metadata: { name, namespace: 'shop', uid: name } });
  state.addEvent(autoscaler, 'SuccessfulRescale', 'New size: 4; reason: cpu above target', { type: 'Normal' });
  state.addEvent(gone('web-5c66b8d9f7-abcde'), 'Evicted', 'The node was low on resource: memory');
  state.addEvent(gone('web-5c66b8d9f7-fghij'), 'Evicted', 'The node was low on resource: memory');
  state.addEvent(gone('web-db-1'), 'FailedMount', 'no volume \x1b[31m');
  state.addEvent(gone('report-29981433-x7k2p'), 'FailedScheduling', 'no room');
  const file = listFile(state.objects);

  const entries = await entriesOf('-n shop --since 5m', file);

  expect(told(entries)).toEqual([
    'scale web: Scaled to 4: cpu above target',
    'eviction web: Evicted: The node was low on resource: memory',
    expect.stringMatching(/^warning web-db: FailedMount/),
    'warning report: FailedScheduling: no room',
  ]);
  expect(entries[1].count).toBe(2);
  expect((await plugin('timeline -n shop', file)).stdout).not.toContain('\x1b');
});

test("a workload's Helm release has its revisions", () => {
  const state = new StateBuilder();
  const metadata = { annotations: { 'meta.helm.sh/release-name': 'shop' } };
  state.addWorkload(deployment('web', { metadata }), ready());
  const labels = { owner: 'helm', name: 'shop', version: '3', status: 'failed' };
  state.add(
    manifest('v1', 'Secret', 'sh.helm.release.v1.shop.v3', { metadata: { labels, creationTimestamp: ago(60) } }),
  );
  const { snapshot, get } = loadRecorded({ ...state, time: ago(0) });

  const { entries } = timelineOf(
    [get('deploy/web')],
    { namespace: 'shop', isNamed: true, periodMs: 120_000 },
    snapshot,
  );

  expect(told(entries)).toEqual(['release shop: Helm revision 3 began, and its status is now failed']);
});
