// Rollbacks and `canary start -f` where a ConfigMap or Secret has changed, on the fake cluster.
import { describe, expect, test } from 'vitest';
import { advanceClock, timestamp } from '../../fake-cluster/clock.ts';
import { abort, Database, hold, retag, start } from '../../fake-cluster/database.ts';
import { Shop } from '../../fake-cluster/shop.ts';
import { Web } from '../../fake-cluster/web.ts';
import { claim, configMap, deployment, secret, statefulSet } from '../../support/builders.ts';

const container = { envFrom: [{ configMapRef: { name: 'app' } }, { secretRef: { name: 'login' } }] };
const undo = 'undo deploy/web --yes -o json';

/** Both objects are older than the pods. */
function withConfig(cluster) {
  const creationTimestamp = timestamp(-7_200_000);
  cluster.store.add({ kind: 'ConfigMap', metadata: { name: 'app', creationTimestamp }, data: { MODE: 'fast' } });
  cluster.store.add({ kind: 'Secret', metadata: { name: 'login', creationTimestamp }, data: { pw: btoa('hunter2') } });
  return cluster.settle();
}

function editConfig(cluster) {
  const edit = { manager: 'kubectl-edit', time: timestamp(), fieldsV1: { 'f:data': { 'f:MODE': {} } } };
  cluster.store.get('ConfigMap', 'app').metadata.managedFields = [edit];
  advanceClock(5000);
  return cluster.settle();
}

/** Starts a rollout whose pods never get ready, and waits until that counts as a fault. */
function failing(web, tag, change) {
  web.kubelet.unreadyTags.add(tag);
  web.edit(change).settle();
  advanceClock(300_000);
  return web.settle();
}
const restart = (spec) => Object.assign(spec.template.metadata, { annotations: { 'checksum/config': 'b' } });
const warningsOf = ({ json }) => json.plan.checks.filter(({ id }) => id === 'config').map(({ summary }) => summary);

describe('undo', () => {
  const edited = () => editConfig(withConfig(new Web({ container })));

  test('fails over an edit that broke the new pods, though the old ones are ready', async () => {
    const command = await failing(edited(), 'v1', restart).run(undo);
    expect([command.code, command.json.result]).toEqual([1, 'failed']);
    expect(command.json.message).toMatch(/ConfigMap app is not.*will fail when they restart/);
    expect(warningsOf(command)).toEqual([expect.stringMatching(/ConfigMap app was edited .* does not restore it/)]);
    expect(command.json.next[0].command).toContain('describe configmap/app');
  });

  test('cannot tell when the image changed too', async () => {
    const { code, json } = await failing(edited(), 'v2', retag('v2')).run(undo);
    expect([code, json.result, json.message]).toEqual([4, 'unknown', expect.stringContaining('may fail')]);
  });

  test('succeeds, and names an edit that no pod has tried', async () => {
    const { code, json } = await edited().release('absent').settle().run(undo);
    expect([code, json.message]).toEqual([0, expect.stringContaining('ConfigMap app is not restored')]);
  });

  test('succeeds cleanly once its own pods have started on the edit', async () => {
    const command = await edited().release('v2').settle().run(undo);
    expect([command.code, command.json.message]).toEqual([0, 'Rolled back: 2 of 2 pods are ready']);
    expect(warningsOf(command)).toHaveLength(1);
  });

  test('says what it leaves, with no warning, when nothing was edited', async () => {
    const web = withConfig(new Web({ container }));
    const { code, stdout } = await web.release('v2').settle().run('undo deploy/web --dry-run');
    expect([code, stdout.replace(/\s+/g, ' ')]).toEqual([
      0,
      expect.stringContaining('not ConfigMap app and Secret login'),
    ]);
    expect(stdout).not.toContain('warning');
  });
});

describe('after a Helm upgrade that broke the ConfigMap and added a claim', () => {
  function editedByHand(tag: string, change) {
    const web = deployment('web', { container });
    const shop = withConfig(new Shop([web])).begin([web, claim('files', { volumeName: 'disk' })]);
    editConfig(shop).store.get('ConfigMap', 'app').metadata.managedFields[0].manager = 'helm';
    shop.apply().end().kubelet.unreadyTags.add(tag);
    shop.editSpec('Deployment', 'web', change);
    shop.store.get('Deployment', 'web').metadata.managedFields.push({ manager: 'kubectl-edit', time: timestamp() });
    shop.settle();
    advanceClock(300_000);
    return shop.settle();
  }

  test('undo suggests a rollback that keeps the claim, and no other', async () => {
    const { json } = await editedByHand('v1', restart).run(undo);
    expect(JSON.stringify(json.next)).toMatch(/annotate persistentvolumeclaim\/files.*helm rollback shop 1/);
    expect(JSON.stringify(json.plan.checks)).not.toContain('helm rollback shop');
  });

  test('wait --undo-on-failure, which cannot tell what broke it, says to check for claims', async () => {
    const { stdout } = await editedByHand('v2', retag('v2')).run('wait deploy/web --undo-on-failure');
    expect(stdout.split('Next').at(-1).replace(/\s+/g, ' ')).toMatch(/added a claim.*helm rollback shop 1/);
  });
});

describe('canary', () => {
  const { template } = statefulSet('db', { container }).spec;
  const database = () => withConfig(new Database(2, { template }));
  const startWith = (db, ...objects) => {
    const items = [statefulSet('db', { container, tag: 'v2' }), ...objects];
    return db.run([...hold.split(' '), '-f', db.file('all.json', { apiVersion: 'v1', kind: 'List', items })]);
  };

  test('abort warns of an edit in its plan', async () => {
    const db = editConfig(database());
    await db.run(start());
    expect(warningsOf(await db.run(abort))).toEqual([expect.stringContaining('does not restore it')]);
  });

  test('start -f refuses a changed ConfigMap that the template reads', async () => {
    const command = await startWith(database(), configMap('app', { MODE: 'slow' }));
    expect([command.code, command.writes]).toEqual([3, []]);
    expect(warningsOf(command)).toEqual([expect.stringContaining('another value for MODE')]);
  });

  test('start -f warns of a Secret that differs and of an unused ConfigMap, and prints no value', async () => {
    const command = await startWith(database(), secret('login', { pw: 'swordfish' }), configMap('dashboards'));
    expect([command.code, ...warningsOf(command)]).toEqual([
      0,
      expect.stringMatching(/Secret login .* another value for pw/),
      expect.stringMatching(/ConfigMap dashboards .* not in the cluster/),
    ]);
    expect(command.stdout + command.stderr).not.toMatch(/swordfish|hunter2/);
  });

  test('start -f says nothing of objects that are as in the cluster', async () => {
    const command = await startWith(database(), configMap('app', { MODE: 'fast' }), secret('login', { pw: 'hunter2' }));
    expect([command.code, warningsOf(command)]).toEqual([0, []]);
  });
});
