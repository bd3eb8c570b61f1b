// Helm releases with a real Helm, and -k with a real kubectl. test/commands/release has the cases in depth.
import { claim, deployment, image, mounting, statefulSet } from '../support/builders.ts';
import { test } from '../support/e2e.ts';
import { HELMS, helmOf } from '../support/helm.ts';
import { expectReport } from '../support/schema.ts';
import { until } from '../support/until.ts';

test.for([
  { version: HELMS[0], build: 'npm' },
  { version: HELMS[1], build: 'binary' },
])('$build: a release that fails is rolled back whole by Helm $version', async ({ version, build }, { ns, expect }) => {
  const upgrade = await helmOf(ns, version);
  await upgrade([deployment('web'), statefulSet('db')]);
  await Promise.all([ns.rolledOut('deploy/web'), ns.rolledOut('sts/db')]);
  await upgrade([deployment('web', { tag: 'v2' }), statefulSet('db', { tag: 'absent' })]);

  const env = { HELM_NAMESPACE: 'elsewhere', HELM_KUBECONTEXT: 'elsewhere', HELM_DRIVER: 'configmap' };
  const flags = ['--soak=0', '--settle=2s', '-o', 'json'];
  const waited = await ns.plugin(build, ['wait', 'release/shop', '--undo-on-failure', ...flags], { env });

  expect([waited.code, expectReport(waited.stdout).subjects], waited.stderr).toMatchObject([
    1,
    [{ ending: 'failed', findings: [{ id: 'image-not-found' }], undo: { result: 'rolled-back' } }],
  ]);
  const running = (await ns.pods()).filter(({ metadata }) => !metadata.deletionTimestamp);
  expect(running.map(({ spec }) => spec.containers[0].image)).toEqual([image('v1'), image('v1')]);

  const again = await ns.plugin(build, ['undo', 'release/shop', '--yes', ...flags]);
  expect([again.code, JSON.parse(again.stdout).plan]).toMatchObject([0, { fromRevision: 3, toRevision: 1 }]);
  expect((await ns.list('secrets')).map(({ metadata }) => metadata.labels.status)).toEqual([
    'superseded',
    'superseded',
    'deployed',
  ]);
});

test.for(HELMS)('the suggested rollback keeps a claim that Helm %s would delete', async (version, { ns, expect }) => {
  const upgrade = await helmOf(ns, version);
  await upgrade(deployment('web'));
  await ns.rolledOut('deploy/web');
  const files = [
    claim('files'),
    deployment('files', mounting('files', { persistentVolumeClaim: { claimName: 'files' } })),
  ];
  await upgrade([deployment('web', { tag: 'absent' }), ...files]);
  await ns.rolledOut('deploy/files');
  const { uid } = (await ns.get('persistentvolumeclaim/files')).metadata;

  const { fixes } = await until('why to name the image', async () => {
    const { stdout } = await ns.plugin('binary', ['why', 'deploy/web', '-o', 'json']);
    return expectReport(stdout).workloads[0].findings.find(({ id }) => id === 'image-not-found');
  });
  const commands = fixes.slice(0, 2).map(({ command }) => command);
  expect(commands.join('\n')).toMatch(/^kubectl annotate persistentvolumeclaim\/files .*\nhelm rollback shop 1 /);
  for (const command of commands) expect((await ns.paste('binary', command)).code).toBe(0);
  await ns.rolledOut('deploy/web');
  await upgrade([deployment('web', { tag: 'v2' }), ...files]);
  await ns.rolledOut('deploy/files');

  const { metadata } = await ns.get('persistentvolumeclaim/files');
  expect([metadata.uid, metadata.deletionTimestamp]).toEqual([uid, undefined]);
});

test('-k judges what kubectl builds', async ({ ns, expect }) => {
  ns.file('base/web.json', deployment('web'));
  ns.file('base/kustomization.yaml', { resources: ['web.json'], namePrefix: 'prod-' });

  const built = await ns.plugin('binary', ['check', '-k', 'base', '-o', 'json']);
  const missing = await ns.plugin('binary', ['wait', '-k', 'nowhere']);

  expect([built.code, expectReport(built.stdout).workloads], built.stderr).toMatchObject([0, [{ name: 'prod-web' }]]);
  expect([missing.code, missing.stderr]).toEqual([2, expect.stringContaining('kubectl kustomize nowhere failed')]);
});
