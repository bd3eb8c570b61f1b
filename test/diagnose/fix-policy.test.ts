import { describe, expect, test } from 'vitest';
import { forceDeleteFix } from '../../src/causes/fixes.ts';
import { historyOf } from '../../src/commands/history/entries.ts';
import { explain } from '../../src/diagnose/explain.ts';
import { advised } from '../../src/diagnose/fix-policy.ts';
import { findingData } from '../../src/render/report.ts';
import { rolloutOf } from '../../src/workloads/index.ts';
import { Database, start } from '../fake-cluster/database.ts';
import { manifest } from '../support/builders.ts';
import { loadRecorded } from '../support/recorded.ts';

function findingOf(name: string, edit, { target = 'deployment/web', forbid = [] } = {}) {
  const { snapshot, get, namespace } = loadRecorded(name, { edit, forbid });
  const finding = findingData(explain(get(target), snapshot).findings[0], { label: '', flags: [] });
  const commands = finding.fixes.flatMap(({ command }) => command?.replace(` -n ${namespace}`, '') ?? []);
  return {
    ...finding,
    commands,
    text: [...finding.details, ...finding.fixes.map((fix) => fix.description)].join('\n'),
  };
}

function add(recording, apiVersion: string, kind: string, name: string, { metadata, ...fields }) {
  const { namespace } = recording;
  recording.objects.push(
    manifest(apiVersion, kind, name, { ...fields, metadata: { namespace, uid: name, ...metadata } }),
  );
}

const UNDO = 'kubectl workload undo deployment/web';
const numberOf = ({ metadata }) => metadata.annotations['deployment.kubernetes.io/revision'];
const revision = (recording, number: number) =>
  recording.all('replicaset').find((set) => numberOf(set) === `${number}`);

describe('under Helm', () => {
  /** `history` has each revision's status, and its time in seconds after the workload's bad revision was made. */
  const installed =
    (operation: string, history = [], others = []) =>
    (recording) => {
      const { metadata } = recording.get('deployment/web');
      const changedAt = Date.parse((revision(recording, 2) ?? revision(recording, 1)).metadata.creationTimestamp);
      const at = (seconds: number) => new Date(changedAt + seconds * 1000).toISOString();
      if (revision(recording, 2)) revision(recording, 1).metadata.creationTimestamp = at(-3000);
      metadata.creationTimestamp = at(-3000);
      metadata.annotations['meta.helm.sh/release-name'] = 'shop';
      metadata.managedFields = [
        { manager: 'helm', operation, time: at(history.at(-1)?.[1] ?? 0) },
        ...others.map(([manager, seconds]) => ({ manager, operation: 'Update', time: at(seconds) })),
      ];
      for (const [index, [status, seconds]] of history.entries()) {
        const labels = { owner: 'helm', name: 'shop', status, version: `${index + 1}` };
        add(recording, 'v1', 'Secret', `v${index}`, { metadata: { labels, creationTimestamp: at(seconds) } });
      }
    };
  const FIRST = ['superseded', -3001];

  test('the chart is not named as the place for a fix that lies in the cluster', () => {
    expect(findingOf('nodes-cordoned', installed('Apply')).text).not.toContain('Helm');
    expect(findingOf('readiness-on-wrong-port', installed('Apply')).text).toContain('only if it is in the chart');
  });

  test.for([
    ['an upgrade broke it', [FIRST, ['deployed', -1]], [], 'helm rollback shop 1'],
    ['a harmless upgrade came before', [FIRST, ['superseded', -99], ['failed', -1]], [], 'helm rollback shop 2'],
    ['a failed upgrade came before', [FIRST, ['failed', -99], ['deployed', -1]], [], 'helm rollback shop 1'],
    ['another upgrade came after', [FIRST, ['superseded', -1], ['deployed', 9]], [], 'helm rollback shop 1'],
    [
      'it had been edited before',
      [FIRST, ['deployed', -1]],
      [['kubectl', -500]],
      'helm rollback shop 1 --force-conflicts',
    ],
    ['an edit by hand broke it', [FIRST, ['deployed', -99]], [['kubectl-set', 0]], UNDO],
    [
      'it was installed again, and that failed',
      [
        ['superseded', -9000],
        ['failed', -3001],
        ['deployed', -1],
      ],
      [],
      UNDO,
    ],
    ['there has been no upgrade', [['deployed', -3001]], [], UNDO],
  ])('when %s', ([, history, others, command]) => {
    expect(findingOf('image-tag-missing', installed('Apply', history, others)).commands[0]).toBe(command);
  });

  describe('with claims', () => {
    const OF_SHOP = { 'meta.helm.sh/release-name': 'shop' };
    const ROLLBACK = 'helm rollback shop 1';
    const keep = (object: string) => `kubectl annotate ${object} helm.sh/resource-policy=keep --overwrite`;
    const [BEFORE, SINCE] = [-3000, 0];

    /** Each object is `[apiVersion, kind, name, seconds after the upgrade at which it was made, fields]`. */
    const adviceWith = (objects, { status = 'deployed', forbid = [] } = {}) =>
      findingOf(
        'image-tag-missing',
        (recording) => {
          installed('Apply', [FIRST, [status, -1]])(recording);
          const upgradedAt = Date.parse(revision(recording, 2).metadata.creationTimestamp);
          for (const [apiVersion, kind, name, seconds, { metadata, ...fields }] of objects) {
            const creationTimestamp = new Date(upgradedAt + seconds * 1000).toISOString();
            add(recording, apiVersion, kind, name, { ...fields, metadata: { ...metadata, creationTimestamp } });
          }
        },
        { forbid },
      );
    const claim = (name: string, seconds: number, metadata: object, spec: object = { volumeName: 'disk' }) => [
      ...['v1', 'PersistentVolumeClaim', name, seconds],
      { metadata, spec },
    ];
    const set = (seconds: number, policy: object) => [
      ...['apps/v1', 'StatefulSet', 'db', seconds],
      {
        metadata: { annotations: OF_SHOP },
        spec: { persistentVolumeClaimRetentionPolicy: policy, volumeClaimTemplates: [{ metadata: { name: 'data' } }] },
      },
    ];
    const ownedBy = (apiVersion: string, kind: string, name: string) => ({
      ownerReferences: [{ apiVersion, kind, name, uid: name, controller: true }],
    });
    const ofSet = ownedBy('apps/v1', 'StatefulSet', 'db');
    const CNPG = 'postgresql.cnpg.io/v1';
    const cluster = (seconds: number, claimSeconds: number) => [
      [CNPG, 'Cluster', 'pg', seconds, { metadata: { annotations: OF_SHOP } }],
      claim('pg-1', claimSeconds, { ...ownedBy(CNPG, 'Cluster', 'pg'), annotations: OF_SHOP }),
    ];

    test.for([
      ['the upgrade added one', [claim('a', SINCE, { annotations: OF_SHOP })], ['persistentvolumeclaim/a']],
      [
        'it added two',
        ['a', 'b'].map((name) => claim(name, SINCE, { annotations: OF_SHOP })),
        ['persistentvolumeclaim/a', 'persistentvolumeclaim/b'],
      ],
      [
        'it added a set that deletes its claims',
        [set(SINCE, { whenDeleted: 'Delete' }), claim('data-db-0', SINCE, ofSet), claim('data-db-1', SINCE, ofSet)],
        ['statefulset/db'],
      ],
      [
        "it added an operator's resource, which passes its annotations on",
        cluster(SINCE, SINCE),
        ['cluster.postgresql.cnpg.io/pg'],
      ],
      [
        'it added a set that deletes an older claim',
        [set(SINCE, { whenDeleted: 'Delete' }), claim('data-db-0', BEFORE, ofSet)],
        ['statefulset/db'],
      ],
      ["an operator's resource has not grown", cluster(BEFORE, BEFORE), []],
      ['the earlier revision had it', [claim('a', BEFORE, { annotations: OF_SHOP })], []],
      ['it is kept', [claim('a', SINCE, { annotations: { ...OF_SHOP, 'helm.sh/resource-policy': 'keep' } })], []],
      ['it was never bound', [claim('a', SINCE, { annotations: OF_SHOP }, {})], []],
      ['another release added it', [claim('a', SINCE, { annotations: { 'meta.helm.sh/release-name': 'crm' } })], []],
      ['its new set retains it', [set(SINCE, { whenScaled: 'Delete' }), claim('data-db-0', SINCE, {})], []],
      ['an older set has grown', [set(BEFORE, { whenDeleted: 'Delete' }), claim('data-db-1', SINCE, ofSet)], []],
    ])('what to keep first when %s', ([, objects, kept]) => {
      const { commands, fixes } = adviceWith(objects);

      expect(commands.slice(0, kept.length + 2)).toEqual([...kept.map(keep), ROLLBACK, UNDO]);
      expect(fixes.filter(({ isNextStep }) => isNextStep)).toEqual(fixes.slice(1, kept.length + 1));
    });

    const grown = [set(BEFORE, { whenScaled: 'Delete' }), claim('data-db-1', SINCE, {})];

    test.for([
      ['a set that loses claims with its pods', grown],
      ["an operator's resource", cluster(BEFORE, SINCE)],
    ])('%s has grown, so the rollback is left to undo, which checks', ([, objects]) => {
      expect(adviceWith(objects).commands[0]).toBe('kubectl workload undo release/shop --to-revision=1');
    });

    test('undo refuses a pending release, so that fix has no command', () => {
      const { commands, text } = adviceWith(grown, { status: 'pending-upgrade' });

      expect(commands[0]).toBe(UNDO);
      expect(text).toContain('unless that scales down statefulset/db and so deletes claims');
    });

    test.for(['PersistentVolumeClaim', 'Cluster.postgresql.cnpg.io'])(
      'without %s, the fix says what to check',
      (kind) => {
        const { commands, text } = adviceWith(cluster(SINCE, SINCE), { forbid: [kind] });

        expect(commands[0]).toBe(ROLLBACK);
        expect(text).toContain('Check first that no later revision added a claim');
      },
    );
  });

  test.for([
    ['before the last good revision', -3000, 'helm rollback shop 2'],
    ['by that revision', -1995, 'helm rollback shop 2'],
    ['after it, as by resize', -1000, UNDO],
  ])('a workload that was made again %s', ([, seconds, command]) => {
    const madeAgain = (recording) => {
      installed('Apply', [FIRST, ['superseded', -2000], ['deployed', -1]])(recording);
      const changedAt = Date.parse(revision(recording, 2).metadata.creationTimestamp);
      recording.get('deployment/web').metadata.creationTimestamp = new Date(changedAt + seconds * 1000).toISOString();
    };

    expect(findingOf('image-tag-missing', madeAgain).commands[0]).toBe(command);
  });

  test('without Secrets, undo is offered and nothing counts as unchecked', () => {
    const edit = installed('Apply', [FIRST, ['deployed', -1]]);
    const { snapshot, get } = loadRecorded('release-crashes', { edit, forbid: ['Secret'] });

    expect(findingOf('release-crashes', edit, { forbid: ['Secret'] }).commands[0]).toBe(UNDO);
    expect(explain(get('deployment/web'), snapshot).unchecked).toEqual([]);
  });

  test('a new digest of the configuration is for Helm to take back, and never for undo', () => {
    const onlyDigest = (recording) => {
      const { spec, metadata } = structuredClone(recording.get('deployment/web').spec.template);
      const old = revision(recording, 1).spec.template;
      Object.assign(old, { spec, metadata: { ...metadata, annotations: { 'checksum/config': 'a' } } });
    };
    const byHelm = (recording) =>
      [onlyDigest, installed('Apply', [FIRST, ['deployed', -1]])].map((edit) => edit(recording));

    expect(findingOf('release-crashes', byHelm).commands).toEqual([
      'helm rollback shop 1',
      expect.stringMatching(/logs/),
    ]);
    expect(findingOf('release-crashes', onlyDigest).commands).not.toContain(UNDO);
  });

  test('Helm 4 is told the field, and Helm 3 is given the patch', () => {
    const { commands, text } = findingOf('surge-anti-affinity', installed('Apply'));

    expect(commands).toEqual([]);
    expect(text).toContain('Helm release shop, give Deployment web spec.strategy.rollingUpdate.maxUnavailable=1');
    expect(findingOf('surge-anti-affinity', installed('Update')).commands[0]).toMatch(/^kubectl patch/);
  });
});

describe('under GitOps', () => {
  const managed = (marks, apiVersion: string, kind: string) => (spec?: object) => (recording) => {
    const { metadata } = recording.get('deployment/web');
    for (const field of ['labels', 'annotations']) metadata[field] = { ...metadata[field], ...marks[field] };
    if (spec) add(recording, apiVersion, kind, 'shop', { spec, metadata: { namespace: 'ops' } });
  };
  const annotations = { 'argocd.argoproj.io/tracking-id': 'shop:apps/Deployment:x/web' };
  const argo = managed({ annotations }, 'argoproj.io/v1alpha1', 'Application');
  const flux = (group: string, kind: string) =>
    managed({ labels: { [`${group}/name`]: 'shop', [`${group}/namespace`]: 'ops' } }, `${group}/v1`, kind);
  const kustomization = flux('kustomize.toolkit.fluxcd.io', 'Kustomization');
  const release = flux('helm.toolkit.fluxcd.io', 'HelmRelease');

  test.for([
    [
      argo({ syncPolicy: { automated: { selfHeal: true } } }),
      /^kubectl patch application.argoproj.io\/shop -n ops/,
      /"selfHeal":true/,
    ],
    [argo(), /^argocd app set shop --sync-policy none/, /--sync-policy automated/],
    [kustomization({}), /^flux suspend kustomization shop -n ops$/, /^flux resume/],
    [release({ driftDetection: { mode: 'enabled' } }), /^flux suspend helmrelease/, /^flux resume/],
  ])('a change that would be reverted is put between a pause and a resume: %#', ([edit, pause, resume]) => {
    const { commands, fixes, text } = findingOf('image-tag-missing', edit);

    expect(commands).toEqual([expect.stringMatching(pause), UNDO, expect.stringMatching(resume)]);
    expect(fixes.slice(0, 3).map(({ isNextStep }) => isNextStep)).toEqual([undefined, true, true]);
    expect(text).toMatch(/revert/);
  });

  test.for([
    argo({}),
    argo({ syncPolicy: { automated: {} } }),
    argo({ syncPolicy: { automated: { selfHeal: true, enabled: false } } }),
    kustomization({ suspend: true }),
    release({}),
  ])('one that stays needs no pause: %#', (edit) => {
    const { commands, text } = findingOf('image-tag-missing', edit);

    expect(commands).toEqual([UNDO]);
    expect(text).toContain('stays until');
  });
});

const ownedByOperator = (target: string) => (recording) => {
  const owner = { apiVersion: 'example.com/v1', kind: 'Shop', name: 'main', uid: 'owner', controller: true };
  recording.get(target).metadata.ownerReferences = [owner];
};

test.for([
  ['image-tag-missing', 'deployment/web'],
  ['surge-anti-affinity', 'deployment/web'],
  ['paused-with-a-change', 'deployment/web'],
  ['on-delete-with-outdated-pods', 'statefulset/db'],
])('nothing goes round an operator in %s', ([name, target]) => {
  expect(findingOf(name, ownedByOperator(target), { target }).commands).toEqual([
    'kubectl describe shop.example.com/main',
  ]);
});

describe('deleting an outdated member', () => {
  const onDelete = (edit, forbid = []) =>
    findingOf('on-delete-with-outdated-pods', edit, { target: 'statefulset/db', forbid });
  const leads = (name: string) => (recording) => {
    for (const { metadata } of recording.all('pod')) metadata.labels['vault-active'] = `${metadata.name === name}`;
  };

  test('takes a follower first, and says what that costs', () => {
    expect(onDelete(leads('db-1')).fixes).toMatchObject([
      {
        command: expect.stringContaining('pod/db-0'),
        risk: 'disruptive',
        description: expect.stringContaining('db-1, last'),
      },
    ]);
  });

  test('never takes the leader', () => {
    const { commands, text } = onDelete((recording) => {
      leads('db-1')(recording);
      recording.get('pod/db-0').metadata.labels['controller-revision-hash'] =
        recording.get('statefulset/db').status.updateRevision;
    });

    expect(commands).toEqual([]);
    expect(text).toContain('it is the leader');
  });

  test('waits while another member is down', () => {
    const edit = (recording) => recording.remove(({ kind, metadata }) => kind === 'Pod' && metadata.name === 'db-0');
    const { snapshot, get } = loadRecorded('on-delete-with-outdated-pods', { edit });
    const fix = { description: 'Delete it', intent: { action: 'delete', object: { kind: 'Pod', name: 'db-1' } } };

    expect(advised([fix], { snapshot, rollout: rolloutOf(get('statefulset/db'), snapshot) })).toEqual([
      { description: 'Do not delete db-1 yet: db-0 is down. Bring that back first' },
    ]);
  });

  test('waits for a budget that is spent, and warns of one that cannot be read', () => {
    const budget = (disruptionsAllowed: number) => (recording) =>
      add(recording, 'policy/v1', 'PodDisruptionBudget', 'db', {
        spec: { selector: {} },
        status: { disruptionsAllowed },
      });

    expect(onDelete(budget(0)).commands).toEqual([]);
    expect(onDelete(budget(1), ['PodDisruptionBudget']).text).toContain('Check first');
    expect(onDelete(budget(1)).commands).toEqual(['kubectl delete pod/db-1']);
  });
});

test('a control-plane node is not uncordoned', () => {
  const { commands } = findingOf('nodes-cordoned', (recording) => {
    for (const { metadata } of recording.all('node')) metadata.labels['node-role.kubernetes.io/control-plane'] = '';
  });

  expect(commands.join()).not.toContain('uncordon');
});

test('a revision whose canary failed is never gone back to', () => {
  const marked = (recording) => {
    revision(recording, 1).metadata.annotations['kubectl-workload/failed'] = 'its check failed';
  };

  expect(findingOf('image-tag-missing', marked).commands).toEqual([]);
});

test('an undo that leaves every ready pod alone is safe, and a patch that replaces them is not', () => {
  expect(findingOf('image-tag-missing').fixes[0].risk).toBe('safe');
  expect(findingOf('secret-key-misspelt').fixes[0]).toMatchObject({
    risk: 'disruptive',
    description: expect.stringContaining('replaces 1 ready pod'),
  });
});

test('a raised quota is followed by a retry', () => {
  const edit = (recording) => Object.assign(revision(recording, 1).metadata, { resourceVersion: '7' });

  expect(findingOf('quota-full', edit).commands[1]).toMatch(
    /^kubectl annotate replicaset\/web-\S+ kubectl-workload\/retry=7/,
  );
});

test('the memory fix adds no request that the template does not state', () => {
  expect(findingOf('memory-in-millibytes').commands[0]).not.toContain('requests');
});

test('history shows why the canary of a revision failed', () => {
  const edit = (recording) =>
    Object.assign(revision(recording, 2).metadata.annotations, { 'kubectl-workload/failed': 'a crash' });
  const { snapshot, get } = loadRecorded('image-tag-missing', { edit });

  expect(historyOf(get('deployment/web'), snapshot).revisions.map(({ failure }) => failure)).toEqual([
    undefined,
    'a crash',
  ]);
});

test.for([
  [true, ['ReadWriteOnce'], true],
  [true, ['ReadWriteMany'], undefined],
  [false, ['ReadWriteOnce'], undefined],
])('with a disk attached (%s) as %j, force-delete has --fence: %s', ([attached, accessModes, fence]) => {
  const edit = (recording) => {
    const { spec } = recording.get('pod/db-0');
    spec.volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'disk' } }];
    recording.get(`node/${spec.nodeName}`).status.conditions = [{ type: 'Ready', status: 'Unknown' }];
    add(recording, 'v1', 'PersistentVolumeClaim', 'disk', { spec: { accessModes, volumeName: 'pv' } });
    const attachment = { nodeName: spec.nodeName, source: { persistentVolumeName: 'pv' } };
    add(recording, 'storage.k8s.io/v1', 'VolumeAttachment', 'a', { spec: attachment, status: { attached } });
  };
  const { snapshot, get } = loadRecorded('on-delete-with-outdated-pods', { edit });
  const [fix] = advised([forceDeleteFix(get('pod/db-0'), '')], {
    snapshot,
    rollout: rolloutOf(get('statefulset/db'), snapshot),
  });

  expect(fix.intent.fence).toBe(fence);
});

test('a promote repeats the --check of its run, or else takes it from the shell', async () => {
  const db = new Database(3);
  const started = await db.run(`${start()} --check true`);
  const status = await db.run('canary status sts/db -o json');

  expect(started.json.next[0].command).toMatch(/ --check true$/);
  expect(status.json.next[0].command).toMatch(/ --check "\$\{CHECK:\?\}"$/);
});
