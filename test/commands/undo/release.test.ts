// `undo release/NAME`, on the fake cluster.
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { noDataIsDeleted } from '../../../src/rollout/release/deleted-data.ts';
import { operatorResourceChecks } from '../../../src/rollout/release/operator-resources.ts';
import { releaseObjectOf } from '../../../src/rollout/release/record.ts';
import { scaleDownChecks } from '../../../src/rollout/release/scale-down.ts';
import { hasStated } from '../../../src/rollout/release/templates.ts';
import { found } from '../../../src/snapshot/snapshot.ts';
import { failure } from '../../fake-cluster/api-server.ts';
import { advanceClock } from '../../fake-cluster/clock.ts';
import { start } from '../../fake-cluster/database.ts';
import { Shop } from '../../fake-cluster/shop.ts';
import { claim, deployment, secret, statefulSet } from '../../support/builders.ts';
import { ready } from '../../support/states.ts';

const chart = (tag: string) => [deployment('api', { tag }), deployment('web', { tag })];
const upgraded = () => new Shop(chart('v1')).upgrade(chart('v2')).settle();
const withSet = (tag: string) => [statefulSet('db', { tag, replicas: 2 })];

const ask = 'undo release/shop --soak 2s --settle 2s -o json';
const undo = `${ask} --yes`;
const outcomeOf = ({ code, json }) => [code, json.result];
const targetsOf = (shop) => shop.rollbacks.map((line) => Number(line.split(' ')[2]));
const refusalsOf = ({ json }) => json.plan.checks.flatMap(({ id, result }) => (result === 'refused' ? id : []));

test('runs Helm without the variables that would redirect it, follows, and leaves an Event', async () => {
  const shop = upgraded();
  for (const name of ['HELM_KUBECONTEXT', 'HELM_KUBEAPISERVER', 'HELM_NAMESPACE', 'HELM_DRIVER'])
    vi.stubEnv(name, 'other');
  const command = await shop.run(undo);
  expect([outcomeOf(command), shop.settle().tags, shop.events]).toEqual([[0, 'rolled-back'], 'v1,v1', ['RollingBack']]);
  expect(shop.rollbacks).toEqual(['rollback shop 1 --namespace=shop --timeout=1800s --history-max=0']);
});

test('gives Helm the cluster with which it began, and no file that can change', async () => {
  const shop = upgraded();
  const command = await shop.start(ask, { canAsk: true });
  await shop.until(() => command.answer);
  const { KUBECONFIG } = process.env;
  writeFileSync(KUBECONFIG, readFileSync(KUBECONFIG, 'utf8').replace('fake.invalid', 'other.invalid'));
  command.answer('y');
  await shop.finish(command);
  expect(shop.helmKubeconfig).toMatchObject({ files: 1, clusters: [{ cluster: { server: 'http://fake.invalid:1' } }] });
});

describe('while Helm runs', () => {
  const next = 'kubectl workload undo release/shop -n shop --to-revision=1';

  async function stopped(shop, line: string, stop: (command) => unknown) {
    const command = await shop.start(`${line} --timeout 10s`);
    await Promise.all([shop.whileHelmRuns(() => stop(command)), shop.finish(command)]);
    return command;
  }

  test.for([
    ['interrupted', (command) => command.interrupt()],
    ['timeout', () => advanceClock(10_000)],
  ])('the result %s says how to go on, and that leads out of a rollback that stays pending', async ([result, stop]) => {
    const shop = upgraded();
    const { json } = await stopped(shop, undo, stop);
    expect(json).toMatchObject({
      result,
      message: expect.stringContaining('pending-rollback'),
      next: [{ command: next }],
    });
    expect(shop.rollbacks).toEqual([expect.stringContaining('--timeout=300s')]);

    const again = await shop.run(`${undo} --to-revision=1`);
    expect([outcomeOf(again), again.json.next[0].command, targetsOf(shop)]).toEqual([
      [1, 'failed'],
      'helm rollback shop 1 -n shop',
      [1],
    ]);
  });

  test('wait --undo-on-failure says the same', async () => {
    const shop = new Shop(chart('v1')).upgrade(chart('absent'));
    const line = 'wait release/shop --settle 2s --undo-on-failure';
    const { code, stdout } = await stopped(shop, line, (command) => command.interrupt());
    expect([code, stdout]).toEqual([1, expect.stringContaining(next)]);
    expect(stdout).toContain('pending-rollback');
  });
});

test.for([
  ['v4.2.0', 'ssa', true],
  ['v4.2.0', 'csa', false],
  ['v3.19.0', 'ssa', false],
])('with Helm %s and the method %s, forces conflicts: %s', async ([version, apply_method, forces]) => {
  const shop = new Shop(chart('v1')).upgrade(chart('v2'), { apply_method }).settle().upgrade(chart('v3')).settle();
  shop.file('helm.version', version);
  await shop.run(undo);
  expect(shop.rollbacks[0].includes('--force-conflicts')).toBe(forces);
});

test('a dry run names objects and images, and no other value', async () => {
  const versioned = (tag: string, value: string) => [
    deployment('web', { tag, container: { env: [{ name: 'GREETING', value }] } }),
    secret('keys', { key: value }),
  ];
  const shop = new Shop(versioned('v1', 'tulip-one')).upgrade(versioned('v2', 'tulip-two')).settle();
  const { code, stdout, stderr } = await shop.run(`${ask} --dry-run=server`);
  expect([code, shop.rollbacks]).toEqual([0, []]);
  expect(stderr).toMatch(/deployment\/web: \S+:v2 → \S+:v1\n +secret\/keys/);
  expect(stdout + stderr).not.toContain('tulip');
});

test('after failed pre-upgrade hooks, the plan lists only changes that were applied', async () => {
  const failed = (shop, tag) =>
    shop.begin(chart(tag)).end('failed', 'Upgrade "shop" failed: pre-upgrade hooks failed: job migrate failed');
  const shop = failed(failed(upgraded(), 'v3'), 'v1');
  const { json, stderr } = await shop.run(`${ask} --dry-run`);
  expect([json.plan.toRevision, json.plan.objects]).toEqual([2, []]);
  expect(stderr).toContain('Revision 4 failed in a pre-upgrade hook');

  const further = await shop.run(`${ask} --dry-run --to-revision 1`);
  expect(further.json.plan.objects.map(({ name }) => name)).toEqual(['api', 'web']);
});

describe('the revision', () => {
  test('is not one that failed', async () => {
    const shop = upgraded().begin(chart('v3')).end('failed', 'Upgrade "shop" failed: x').upgrade(chart('v4')).settle();
    await shop.run(undo);
    expect(targetsOf(shop)).toEqual([2]);
  });

  test('is not one that failed and that a failed rollback then marked as superseded', async () => {
    const shop = upgraded()
      .begin(chart('v3'))
      .end('superseded', 'Upgrade "shop" failed: x')
      .upgrade(chart('v4'))
      .settle();
    await shop.run(undo);
    expect(targetsOf(shop)).toEqual([2]);
  });

  test('is refused if it never became healthy, and the one that did is suggested', async () => {
    const command = await new Shop(chart('v1')).upgrade(chart('absent')).settle().upgrade(chart('v3')).run(undo);
    expect([outcomeOf(command), command.json.next[0].command]).toEqual([
      [3, 'refused'],
      'kubectl workload undo release/shop -n shop --to-revision=1',
    ]);
  });

  test('is from before an uninstall only with --to-revision', async () => {
    const shop = upgraded().reinstall(chart('absent'));
    await shop.run('wait release/shop --settle 2s --undo-on-failure');
    expect([refusalsOf(await shop.run(undo)), shop.rollbacks]).toEqual([['history'], []]);
    const { json } = await shop.run(`${undo} --to-revision 2`);
    expect([json.plan.checks, targetsOf(shop)]).toMatchObject([[{ id: 'history', result: 'warning' }], [2]]);
  });

  test('is not said to be a failed rollback when it is a second install that failed', async () => {
    const shop = upgraded().reinstall(chart('absent')).end('failed', 'Release "shop" failed: not ready');
    const { json } = await shop.run('wait release/shop --settle 2s --undo-on-failure -o json');
    expect(json.subjects[0].undo.message).toMatch(/installed again.* --to-revision 2/);
  });

  test('is not from before a second install that failed, although the next upgrade has the time of the first', async () => {
    const info = { description: 'Release "shop" failed: x', first_deployed: '2001-01-01T00:00:00Z' };
    const shop = upgraded().begin(chart('v1'), { status: 'failed', info }).upgrade(chart('v3')).settle();
    expect(refusalsOf(await shop.run(undo))).toEqual(['history']);
    const { json } = await shop.run(`${undo} --to-revision 1 --dry-run`);
    expect(json.plan.checks).toMatchObject([{ id: 'history', result: 'warning' }]);
  });

  test('is not sought before an uninstall when a later one is passed over', async () => {
    const shop = upgraded().reinstall(chart('absent')).settle().upgrade(chart('v3'));
    expect((await shop.run(undo)).json.message).toContain('none before it is known to work');
  });

  test('stays when the command is repeated, and moves with --to-revision', async () => {
    const shop = upgraded();
    for (const flags of ['', '', ' --to-revision 1'])
      expect(outcomeOf(await shop.run(undo + flags))).toEqual([0, 'rolled-back']);
    await shop.run(`${undo} --to-revision 2`);
    expect(targetsOf(shop)).toEqual([1, 2]);
  });

  test('is the same again after Helm has failed', async () => {
    const shop = upgraded();
    shop.failRollbacks('cannot patch "web"');
    const failed = await shop.run(undo);
    expect([outcomeOf(failed), failed.json.message]).toEqual([
      [1, 'failed'],
      expect.stringContaining('cannot patch "web"'),
    ]);
    shop.failRollbacks('');
    expect([outcomeOf(await shop.run(undo)), targetsOf(shop)]).toEqual([
      [0, 'rolled-back'],
      [1, 1],
    ]);
  });
});

describe('after a rollback that failed', () => {
  const failedWith = (description: string) => upgraded().begin(chart('v1')).end('failed', description);

  test.for(['Rollback "shop" failed: x', 'Release "shop" failed: context deadline exceeded'])(
    'with %j, it is repeated, and the plan lists what is still to go back',
    async (description) => {
      const shop = failedWith(description);
      const { json } = await shop.run(undo);
      expect([targetsOf(shop), json.plan.objects.map(({ name }) => name)]).toEqual([[1], ['api', 'web']]);
    },
  );

  test('--undo-on-failure leaves the release alone', async () => {
    const shop = failedWith('Rollback "shop" failed: x');
    const { json } = await shop.run('wait release/shop --undo-on-failure -o json');
    expect([json.subjects[0].undo.message, shop.rollbacks]).toEqual([expect.stringContaining('itself a rollback'), []]);
  });
});

test.for([
  [{ replicas: 2 }, { replicas: 3 }, 'Delete', ['refused data']],
  [{ replicas: undefined }, { replicas: 3 }, 'Delete', ['refused data']],
  [{ replicas: 2, ordinals: { start: 1 } }, { replicas: 2 }, 'Delete', ['refused data']],
  [{ replicas: 2 }, { replicas: 3 }, 'Retain', ['warning replicas']],
  [{ replicas: 3 }, { replicas: 2 }, 'Delete', []],
  [{ replicas: undefined }, { replicas: undefined }, 'Delete', []],
])('going back to %j from %j, with whenScaled %s, gives %j', ([earlier, latest, whenScaled, expected]) => {
  const setWith = (spec) => ({
    kind: 'StatefulSet',
    metadata: { name: 'db', namespace: 'shop' },
    spec: { volumeClaimTemplates: [{}], persistentVolumeClaimRetentionPolicy: { whenScaled }, ...spec },
  });
  const recordOf = (spec) => ({ objects: [releaseObjectOf(setWith(spec), 'shop')] });
  const live = setWith({ replicas: latest.replicas ?? 5 });
  const checks = scaleDownChecks({ workloads: [live], from: recordOf(latest), to: recordOf(earlier) });
  expect(checks.map(({ result, id }) => `${result} ${id}`)).toEqual(expected);
});

const claimsWith = (whenScaled: string) => ({
  volumeClaimTemplates: [{}],
  persistentVolumeClaimRetentionPolicy: { whenScaled },
});

test.for([
  ['apps.kruise.io', 'StatefulSet', 'replicas', claimsWith('Delete'), 'refused'],
  ['apps.kruise.io', 'StatefulSet', 'replicas', claimsWith('Retain'), 'warning'],
  ['apps.kruise.io', 'CloneSet', 'replicas', { volumeClaimTemplates: [{}] }, 'refused'],
  ['example.com', 'Worker', 'replicas', { template: { spec: { containers: [] } } }, 'warning'],
  ['argoproj.io', 'Rollout', 'replicas', {}, 'warning'],
])('in %s, a %s with fewer %s and %j is %s', ([group, kind, field, spec, result]) => {
  const metadata = { name: 'db', namespace: 'shop' };
  const stated = (count: number) => ({ apiVersion: `${group}/v1`, kind, metadata, spec: { ...spec, [field]: count } });
  const [from, to] = [3, 1].map((count) => ({ objects: [releaseObjectOf(stated(count), 'shop')] }));
  const workloads = [{ ...stated(3), kind: `${kind}.${group}` }];
  expect(scaleDownChecks({ workloads, from, to })).toMatchObject([{ result }]);
});

describe("an operator's resource", () => {
  function checksOf(earlier, latest, live = latest, type = 'example.com/Database') {
    const [group, kind] = type.split('/');
    const stated = (spec) => ({ apiVersion: `${group}/v1`, kind, metadata: { name: 'db' }, spec });
    const [to, applied] = [earlier, latest].map((spec) => ({ objects: [releaseObjectOf(stated(spec), 'shop')] }));
    return operatorResourceChecks({ applied, to, snapshot: { get: () => found(stated(live)) } });
  }
  const sets = (...counts: [string, number][]) => ({ nodeSets: counts.map(([name, count]) => ({ name, count })) });

  test.for([
    ['spec.pxc.size', { pxc: { size: 1 } }, { pxc: { size: 3 } }],
    ['spec.instances', { instances: 1 }, { instances: 3 }, undefined, 'postgresql.cnpg.io/Cluster'],
    [
      'spec.kafka.replicas',
      { kafka: { replicas: 3 } },
      { kafka: { replicas: 5 } },
      undefined,
      'kafka.strimzi.io/Kafka',
    ],
    ['spec.numberOfInstances', { numberOfInstances: 2 }, { numberOfInstances: 2 }, { numberOfInstances: 3 }],
    ['spec.layout.shardsCount', { layout: {} }, { layout: { shardsCount: 2 } }],
    ['spec.shards', { shards: 1, containers: [] }, { shards: 3, containers: [] }],
    ['spec.parameters.size', { parameters: { size: 1 } }, { parameters: { size: 3 } }],
    ['spec.shard.size', {}, { shard: {} }, { shard: { size: 3 } }],
    ['spec.volume.size', { volume: { size: '900Mi' } }, { volume: { size: '1Gi' } }],
    ['spec.nodeSets[0].count', sets(['cold', 3], ['hot', 1]), sets(['hot', 3], ['cold', 1])],
    ['spec.nodeSets[0].count', sets(['old', 3]), sets(['new', 3])],
    ['spec.nodeSets[1].count', sets(['hot', 3]), sets(['hot', 3]), sets(['hot', 3], ['byHand', 1])],
  ])('is refused where %s would fall: %j from %j', ([path, earlier, latest, live, type]) => {
    expect(checksOf(earlier, latest, live, type)).toMatchObject([
      { result: 'refused', id: 'data', summary: expect.stringContaining(`remove ${path} of`) },
    ]);
  });

  test.for([
    [{ size: 3 }, { size: 1 }, undefined, ['warning']],
    [{ size: 1 }, { size: 3 }, { size: 1 }, ['warning']],
    [{ config: { 'num.partitions': 1 } }, { config: { 'num.partitions': 3 } }, undefined, ['warning']],
    [{ parameters: { default_pool_size: '9' } }, { parameters: { default_pool_size: '20' } }, undefined, ['warning']],
    [{ limits: {} }, { limits: { 'ephemeral-storage': '1Gi' } }, undefined, ['warning']],
    [{ version: 15 }, { version: 16 }, undefined, ['warning']],
    [sets(['a', 1], ['b', 3]), sets(['b', 3], ['a', 1]), undefined, ['warning']],
    [{ version: 16 }, { version: 16 }, { version: 16, size: 3 }, []],
    [{ replicas: 1 }, { replicas: 3 }, undefined, [], 'argoproj.io/Rollout'],
    [{ maxReplicaCount: 1 }, { maxReplicaCount: 3 }, undefined, [], 'keda.sh/ScaledObject'],
  ])('going back to %j from %j, with %j in the cluster, gives %j', ([earlier, latest, live, results, type]) => {
    expect(checksOf(earlier, latest, live, type).map(({ result }) => result)).toEqual(results);
  });
});

test('warns that scaling by hand is taken back', async () => {
  const shop = upgraded();
  shop.editSpec('Deployment', 'web', (spec) => Object.assign(spec, { replicas: 4 }));
  const { json } = await shop.settle().run(`${undo} --dry-run`);
  expect(json.plan.checks).toMatchObject([{ id: 'replicas', summary: expect.stringContaining('3 of the 4 pods') }]);
});

test("a Secret's data is masked in the warnings of a dry run", async () => {
  const shop = new Shop([secret('keys', { key: 'tulip-one' })]).upgrade([secret('keys', { key: 'tulip-two' })]);
  const headers = { warning: '299 - "tulip-one is weaker than tulip-two"' };
  shop.server.intercept = ({ isDryRun, body }) => isDryRun && { status: 200, body, headers };
  const { stderr } = await shop.run(`${ask} --dry-run=server`);
  expect(stderr).toContain('is weaker than');
  expect(stderr).not.toContain('tulip');
});

test('follows a rollback that an earlier command left running, and starts no other', async () => {
  const shop = upgraded().begin(chart('v1'), { status: 'pending-rollback', description: 'Rollback to 1' });
  const command = await shop.start(undo);
  await shop.pass(10_000);
  await shop.apply().end().finish(command);
  expect([outcomeOf(command), shop.settle().tags, shop.rollbacks]).toEqual([[0, 'rolled-back'], 'v1,v1', []]);
});

test('writes nothing if the release changes while the question is open', async () => {
  const shop = upgraded();
  const command = await shop.start(ask, { canAsk: true });
  await shop.until(() => command.answer);
  shop.upgrade(chart('v3'));
  command.answer('y');
  expect([outcomeOf(await shop.finish(command)), shop.rollbacks]).toEqual([[3, 'superseded'], []]);
});

function withFlux() {
  const shop = upgraded();
  shop.store.get('Deployment', 'web').metadata.labels = { 'helm.toolkit.fluxcd.io/name': 'shop' };
  return shop;
}

const withNewSecret = () => new Shop(chart('v1')).upgrade([...chart('v2'), secret('keys')]).settle();

const withUnchangedSecret = () =>
  new Shop([...chart('v1'), secret('keys')]).upgrade([...chart('v2'), secret('keys')]).settle();

function takenOver(shop, kind = 'Deployment', name = 'web') {
  const { metadata } = shop.store.get(kind, name);
  metadata.annotations = { ...metadata.annotations, 'meta.helm.sh/release-name': 'other' };
  return shop;
}

function withSmallerDatabase() {
  const sized = (size: number) => [
    { apiVersion: 'example.com/v1', kind: 'Db', metadata: { name: 'db' }, spec: { size } },
  ];
  return new Shop([]).begin(sized(1)).end().begin(sized(3)).end();
}

function withImmutableField() {
  const shop = upgraded();
  shop.server.intercept = ({ isDryRun, name }) => isDryRun && name === 'web' && failure(422, 'field is immutable');
  return shop;
}

function withObjectUnknownToHelm3() {
  const shop = new Shop([...chart('v1'), secret('keys')])
    .begin(chart('v2'))
    .end('failed', 'Upgrade "shop" failed: hook');
  shop.file('helm.version', 'v3.19.0');
  return shop;
}

function withHook(events: string, exists = true) {
  const annotations = { 'helm.sh/hook': events, 'helm.sh/resource-policy': 'keep' };
  const hook = { ...claim('backup'), metadata: { name: 'backup', annotations } };
  const shop = new Shop(chart('v1')).upgrade(chart('v2'), { hooks: [hook] }).settle();
  if (exists) shop.store.add(hook);
  return shop.upgrade(chart('v3')).settle();
}

const withApiVersionChanged = () =>
  new Shop([{ ...claim('uploads'), apiVersion: 'v1beta1' }]).upgrade([claim('uploads')]);

async function withCanary() {
  const shop = new Shop(withSet('v1')).upgrade(withSet('v2')).settle();
  await shop.run(start('v3'));
  return shop;
}

test('a Secret that was annotated by hand to be kept is not listed as deleted', async () => {
  const shop = withNewSecret();
  const listsSecret = async () => /secret\/keys/.test((await shop.run('undo release/shop --dry-run')).stdout);
  const before = await listsSecret();
  const { metadata } = shop.store.get('Secret', 'keys');
  metadata.annotations = { ...metadata.annotations, 'helm.sh/resource-policy': 'keep' };

  expect([before, await listsSecret()]).toEqual([true, false]);
});

test('names the claim template that was resized since, and only once', async () => {
  const sized = (storage: string) => {
    const volumeClaimTemplates = [{ metadata: { name: 'data' }, spec: { resources: { requests: { storage } } } }];
    const set = statefulSet('db');
    return [{ ...set, spec: { ...set.spec, volumeClaimTemplates } }];
  };
  const shop = new Shop(sized('1Gi')).upgrade(sized('2Gi')).settle();
  shop.server.intercept = ({ isDryRun }) => isDryRun && failure(422, 'updates to statefulset spec for fields other');

  const { code, stdout } = await shop.run('undo release/shop --yes');
  expect([code, stdout.replace(/\s+/g, ' ').match(/data has 2Gi, and cannot go back to 1Gi/g)?.length]).toEqual([3, 1]);
  expect(stdout).toContain('but with 2Gi');
});

test('the hold that an abort has kept is lifted as suggested, and then the release goes back', async () => {
  const shop = new Shop(withSet('v1'));
  await shop.run('canary start sts/db --yes');
  await shop.upgrade(withSet('v2')).settle().run('canary abort sts/db --yes');

  const [{ command }] = (await shop.run(undo)).json.next;
  expect(command).toBe('kubectl workload canary abort statefulset/db -n shop --lift-hold');
  await shop.run(`${command.replace('kubectl workload ', '')} --yes`);
  expect(outcomeOf(await shop.run(undo))).toEqual([0, 'rolled-back']);
});

test.for([
  ['history', () => new Shop(chart('v1'))],
  ['helm', () => upgraded().begin(chart('v3'))],
  ['data', () => new Shop(chart('v1')).upgrade([...chart('v2'), claim('uploads')]).settle()],
  ['data', () => withHook('pre-install,pre-rollback')],
  ['data', () => withHook('post-rollback')],
  ['data', withApiVersionChanged],
  ['data', withSmallerDatabase],
  ['manager', withFlux],
  ['manager', () => takenOver(upgraded())],
  ['manager', () => takenOver(new Shop([deployment('api')]).upgrade(chart('v2')).settle())],
  ['manager', () => takenOver(withNewSecret(), 'Secret', 'keys')],
  ['manager', () => takenOver(withUnchangedSecret(), 'Secret', 'keys')],
  ['dry-run', withImmutableField],
  ['helm-version', withObjectUnknownToHelm3],
  ['state', withCanary],
])('is refused by the guard %s', async ([id, make]) => {
  const shop = await make();
  const command = await shop.run(undo);
  expect([outcomeOf(command), refusalsOf(command), shop.rollbacks, command.writes]).toEqual([
    [3, 'refused'],
    [id],
    [],
    [],
  ]);
});

test.for([
  ['pre-install,pre-upgrade', true],
  ['pre-rollback', false],
])('a claim that is a %s hook is in no danger if it exists: %s', async ([events, exists]) => {
  expect(outcomeOf(await withHook(events, exists).run(undo))).toEqual([0, 'rolled-back']);
});

test.for([
  ['PersistentVolumeClaim', true],
  ['CustomResourceDefinition.apiextensions.k8s.io', true],
  ['Bucket.s3.aws.upbound.io', true],
  ['Prometheus.monitoring.coreos.com', true],
  ['ServiceMonitor.monitoring.coreos.com', false],
  ['Role.rbac.authorization.k8s.io', false],
  ['Deployment', false],
])('deleting a %s is refused: %s', ([kind, isRefused]) => {
  expect(noDataIsDeleted([{ action: 'delete', ref: { kind, name: 'a' } }], []) !== undefined).toBe(isRefused);
});

describe('with a StatefulSet', () => {
  function lead(shop, name: string) {
    shop.store.get('Pod', name).metadata.labels['vault-active'] = 'true';
    return shop;
  }

  test('replaces the broken pod that Helm leaves, and spares a leader that never moved', async () => {
    const shop = lead(new Shop(withSet('v1')).upgrade(withSet('absent')).settle(), 'db-0');
    const command = await shop.run(undo);
    expect([outcomeOf(command), shop.tags, command.json.plan.checks]).toEqual([[0, 'rolled-back'], 'v1,v1', []]);
    expect(command.writes.filter(({ kind }) => kind === 'Pod')).toMatchObject([{ name: 'db-1' }]);
  });

  test("does not say that nothing was written if the set's own rollback is rejected after Helm's", async () => {
    const shop = new Shop(withSet('v1')).upgrade(withSet('absent')).settle();
    const denial = failure(400, 'admission webhook "freeze.example.com" denied the request');
    shop.server.intercept = ({ verb, kind }) => verb === 'patch' && kind === 'StatefulSet' && denial;
    const command = await shop.run(undo);
    expect([outcomeOf(command), targetsOf(shop)]).toEqual([[1, 'failed'], [1]]);
    expect(command.stdout + command.stderr).not.toMatch(/nothing was written/i);
  });

  test('is finished by the same command after a kill', async () => {
    const shop = new Shop(withSet('v1')).upgrade(withSet('absent')).settle();
    await shop.run(undo, { killAfterWrites: 1 });
    expect([outcomeOf(await shop.run(undo)), shop.tags, targetsOf(shop)]).toEqual([[0, 'rolled-back'], 'v1,v1', [1]]);
  });

  function withMemberDown(podManagementPolicy: string, down: string) {
    const set = (tag: string) => [statefulSet('db', { tag, replicas: 3, spec: { podManagementPolicy } })];
    const shop = new Shop(set('v1')).upgrade(set('v2')).settle();
    shop.kubelet.setReady(down, false);
    return shop;
  }

  test.for([
    ['Parallel', 'db-1', ['health']],
    ['Parallel', 'db-2', []],
    ['OrderedReady', 'db-1', []],
  ])(
    'under %s, with %s down, the refusals are %j, and no second member goes down',
    async ([policy, down, refusals]) => {
      const shop = withMemberDown(policy, down);
      const command = await shop.start(undo);
      let fewest = 3;
      await shop.until(() => {
        fewest = Math.min(fewest, shop.store.list('Pod').filter(ready).length);
        return command.hasEnded;
      });
      expect([refusalsOf(command), fewest]).toEqual([refusals, 2]);
    },
  );

  test('judges by the template that was applied, and not by that of an upgrade whose hook failed', async () => {
    const shop = withMemberDown('Parallel', 'db-1')
      .begin([statefulSet('db', { tag: 'v1', replicas: 3, spec: { podManagementPolicy: 'Parallel' } })])
      .end('failed', 'Upgrade "shop" failed: pre-upgrade hooks failed: job migrate failed');
    expect(refusalsOf(await shop.run(`${undo} --to-revision 1 --dry-run`))).toEqual(['health']);
  });

  test('goes back after the advice of that refusal', async () => {
    const shop = withMemberDown('Parallel', 'db-1');
    const [{ command }] = (await shop.run(undo)).json.next;
    await shop.run(`${command.replace('kubectl workload ', '')} --yes`);
    expect([outcomeOf(await shop.run(undo)), shop.tags]).toEqual([[0, 'rolled-back'], 'v1,v1,v1']);
  });

  test.for([
    ['v1', 'refused'],
    ['absent', 'rolled-back'],
  ])('--undo-on-failure of an upgrade that added members on %s is %s', async ([tag, result]) => {
    const shop = new Shop([statefulSet('db', { replicas: 1 }), ...chart('v1')]);
    shop.upgrade([statefulSet('db', { tag, replicas: 3 }), ...chart('absent')]).settle();
    const { json } = await shop.run('wait release/shop --settle 2s --soak 2s --undo-on-failure -o json');
    expect(json.subjects[0].undo.result).toBe(result);
  });

  test('warns that the leader would be taken down, and does not do that unasked', async () => {
    const shop = lead(
      new Shop([...withSet('v1'), ...chart('v1')]).upgrade([...withSet('v2'), ...chart('absent')]).settle(),
      'db-1',
    );
    expect((await shop.run(`${undo} --dry-run`)).json.plan.checks).toMatchObject([{ id: 'leader', result: 'warning' }]);
    const { json } = await shop.run('wait release/shop --settle 2s --undo-on-failure -o json');
    expect([json.subjects[0].undo.message, shop.rollbacks]).toEqual([expect.stringContaining('takes down db-1'), []]);
  });
});

test.for([
  [{ a: 1, b: 'default' }, { a: 1, c: null, d: [], e: '' }, true],
  [{ resources: { limits: { cpu: '500m' } } }, { resources: { limits: { cpu: 0.5 } } }, true],
  [{ value: '1.10' }, { value: '1.1' }, false],
  [{ env: [{ name: 'B' }, { name: 'A' }] }, { env: [{ name: 'A' }, { name: 'B' }] }, true],
  [{ env: [{ name: 'A' }, { name: 'B' }] }, { env: [{ name: 'A' }] }, false],
  [{ args: ['b', 'a'] }, { args: ['a', 'b'] }, false],
])('%j has what %j states: %s', ([stored, stated, expected]) => {
  expect(hasStated(stored, stated)).toBe(expected);
});
