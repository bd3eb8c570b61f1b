// Real databases under writes: an upgrade costs one change of leader, and loses no acknowledged write.
import { ETCD_LEADER_COMMAND, etcdImage, etcdIn } from '../lab/databases/etcd.ts';
import { VALKEY_CHECK, VALKEY_SWITCHOVER, valkeyImage, valkeyIn } from '../lab/databases/valkey.ts';
import { test } from '../support/e2e.ts';
import { commandsOn, to, Witness, watchedSet } from '../support/witness.ts';

const upgradeTo = (image) => ['--image', `app=${image}`, '--steps', '1,100%', '--soak', '1s', '--auto'];

test('etcd, whose leader a command tells', { timeout: 600_000 }, async ({ ns, expect }) => {
  const [etcd, image] = await Promise.all([etcdIn(ns), etcdImage('3.4.16')]);
  await etcd.lead('db-2');
  const [witness, stopWriting] = [await Witness.of(ns), await etcd.startWriting()];

  const { run } = commandsOn(ns, 'binary');
  const { text } = await run(0, 'canary start', ...upgradeTo(image), '--leader-command', ETCD_LEADER_COMMAND);

  expect(text).toContain('db-2 leads, by --leader-command');
  expect(await stopWriting()).toMatchObject({ leaderChanges: 1, lost: 0 });
  await witness.saw('db-1:3.4.16', 'db-0:3.4.16', 'db-2:3.4.16');
  await witness.leftClean('3.4.16');
});

test('Valkey with Sentinel, whose leader is a label', { timeout: 600_000 }, async ({ ns, expect }) => {
  const [valkey, image] = await Promise.all([valkeyIn(ns), valkeyImage('9.1.0')]);
  const witness = await Witness.of(ns);

  const gates = [
    '--check',
    VALKEY_CHECK,
    '--check-interval',
    '2s',
    '--catch-up',
    '3m',
    '--switchover',
    VALKEY_SWITCHOVER,
  ];
  const { text } = await commandsOn(ns, 'npm').run(0, 'canary start', ...upgradeTo(image), ...gates);

  expect(text).toContain('db-2 leads, by the label isMaster=true');
  const report = await valkey.report();
  expect(report, `The primaries were ${report.primaries}:\n${text}`).toMatchObject({ leaderChanges: 1, lost: 0 });
  await witness.saw('db-1:9.1.0', 'db-0:9.1.0', 'db-2:9.1.0');
  await witness.leftClean('9.1.0');
});

test('a set under OnDelete stays so, through a step and its abort', async ({ ns, expect }) => {
  const { witness, run } = await watchedSet(ns, 'npm', { replicas: 2, spec: { updateStrategy: { type: 'OnDelete' } } });
  await ns.patch('pod/db-1', { metadata: { labels: { 'vault-active': 'true' } } });

  await run(0, 'canary start', ...to('v2'));
  expect((await run(0, 'canary status')).text).toContain('db-1 leads, by the label vault-active=true');
  await run(0, 'canary abort');

  await witness.saw('db-0:v2', 'db-0:v1');
  await witness.restored();
});
