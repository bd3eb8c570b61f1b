import { describe, expect, test } from 'vitest';
import { claim, deployment, job, manifest, service } from '../support/builders.ts';
import { ago, crashing, ready } from '../support/state-builder.ts';
import { clusterWith } from './fixture.ts';

describe('a claim', () => {
  const bound = (size, ...conditions) => ({
    ...claim('data', { volumeName: 'disk', resources: { requests: { storage: size } } }),
    metadata: { name: 'data', annotations: { 'pv.kubernetes.io/bind-completed': 'yes' } },
    status: { phase: 'Bound', capacity: { storage: '1Gi' }, conditions },
  });
  const condition = (type, age, message?) => ({ type, status: 'True', lastTransitionTime: ago(age), message });

  test.for([
    ['healthy', bound('1024Mi')],
    [
      'degraded storage-class-missing',
      { ...claim('data', { storageClassName: 'fast' }), status: { phase: 'Pending' } },
    ],
    ['progressing claim-resize-unfinished', bound('2Gi', condition('Resizing', 20))],
    ['degraded claim-resize-unfinished', bound('2Gi', condition('Resizing', 3600))],
    ['degraded claim-resize-unfinished', bound('2Gi', condition('ControllerResizeError', 5, 'out of space'))],
    ['progressing claim-resize-unfinished', bound('2Gi', condition('FileSystemResizePending', 3600))],
  ])('%s', async ([answer, object]) => {
    expect(await clusterWith((state) => state.add(object)).answer('pvc/data')).toBe(answer);
  });
});

describe('an autoscaler', () => {
  const scaling = (active, name = 'web') =>
    clusterWith((state) => {
      state.addWorkload(deployment('web'), ready());
      const metrics = [{ type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization' } } }];
      const spec = { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name }, maxReplicas: 5, metrics };
      const status = { currentReplicas: 1, desiredReplicas: 1, conditions: [{ type: 'ScalingActive', ...active }] };
      state.add(manifest('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', { spec, status }));
    });
  const BLIND = { status: 'False', reason: 'FailedGetResourceMetric', message: 'missing request for cpu' };

  test.for([
    ['healthy', { status: 'True' }, 'web'],
    ['healthy', { status: 'False', reason: 'ScalingDisabled' }, 'web'],
    ['degraded autoscaler-blind', BLIND, 'web'],
    ['degraded autoscaler-cannot-scale', { status: 'True' }, 'gone'],
  ])('%s', async ([answer, active, name]) => {
    expect(await scaling(active, name).answer('hpa/web')).toBe(answer);
  });

  test('one that cannot read its metrics names the missing request, and is a note on its workload', async () => {
    expect(await scaling(BLIND).text('hpa/web')).toContain('Set a cpu request for container app in deployment/web');
    for (const line of ['why deploy/web', 'status']) {
      const { code, workloads } = await scaling(BLIND).report(line);
      expect([code, workloads[0].notes[0].id]).toEqual([0, 'autoscaler-blind']);
    }
  });
});

describe('a Helm release', () => {
  const release = (
    statuses,
    {
      age = 600,
      pods = [ready()],
      hookOf = undefined,
      unrelated = crashing(),
      forbid = [],
      more = (_state) => {},
    } = {},
  ) =>
    clusterWith((state) => {
      for (const [index, status] of statuses.entries()) {
        const labels = { owner: 'helm', name: 'shop', status, version: String(index + 1) };
        const creationTimestamp = ago(age + 3600 * (statuses.length - 1 - index));
        const name = `sh.helm.release.v1.shop.v${index + 1}`;
        state.add(manifest('v1', 'Secret', name, { metadata: { labels, creationTimestamp } }));
      }
      const annotations = { 'meta.helm.sh/release-name': 'shop' };
      state.addWorkload(deployment('web', { metadata: { annotations } }), ...pods);
      state.addWorkload(deployment('unrelated'), unrelated);
      more(state);
      if (!hookOf) return;
      const metadata = { annotations: { 'helm.sh/hook': 'pre-upgrade' }, labels: { release: hookOf } };
      state.addWorkload(job('migrate', 'false', { metadata }), crashing({ log: 'error: column id exists' }));
    }, forbid);

  test.for([
    ['healthy', ['failed', 'deployed'], { hookOf: 'shop' }],
    ['degraded container-crashing', ['deployed'], { pods: [crashing()] }],
    ['progressing release-stuck', ['deployed', 'pending-upgrade'], { age: 20 }],
    ['degraded release-stuck', ['deployed', 'pending-upgrade'], {}],
    ['degraded release-failed', ['deployed', 'failed'], { hookOf: 'another' }],
    ['degraded container-crashing release-failed', ['deployed', 'failed'], { hookOf: 'shop' }],
    ['unknown', ['deployed'], { forbid: ['Secret'] }],
  ])('%s', async ([answer, statuses, options]) => {
    expect(await release(statuses, options).answer('release/shop')).toBe(answer);
  });

  describe('with a workload that is held', () => {
    const holding = (spec, edit = (_workload) => {}) =>
      release(['superseded', 'deployed'], {
        unrelated: ready(),
        more(state) {
          Object.assign(state.get('deployment/web').spec, spec);
          edit(state.get('deployment/web'));
        },
      });
    const newImage = ({ spec }) => {
      spec.template = structuredClone(spec.template);
      spec.template.spec.containers[0].image = 'registry.lab/app:v2';
    };

    test('is held while a change waits, which why with no target mentions too', async () => {
      const cluster = holding({ paused: true }, newImage);
      expect(await cluster.answer('release/shop')).toBe('held paused');
      expect(await cluster.report('why')).toMatchObject({ code: 0, notes: [{ id: 'held', name: 'web' }] });
    });

    test.for([{ paused: true }, { replicas: 0 }])('is healthy with %j and no change', async (spec) => {
      expect(await holding(spec).answer('release/shop')).toBe('healthy');
      expect((await holding(spec).report('why')).notes).toBeUndefined();
    });
  });

  describe('with a Service', () => {
    const withService = (spec, { of = 'shop', writtenAgo = 55 } = {}) =>
      release(['superseded', 'deployed'], {
        age: 60,
        more(state) {
          Object.assign(state.add(service('web', spec)).metadata, {
            annotations: { 'meta.helm.sh/release-name': of },
            managedFields: [{ manager: 'helm', operation: 'Update', time: ago(writtenAgo) }],
          });
        },
      });
    const MISSPELT = { selector: { app: 'wbe' } };

    test.for([
      ['healthy', {}, 'shop'],
      ['degraded service-selects-nothing', MISSPELT, 'shop'],
      ['degraded service-port-mismatch', { ports: [{ port: 80, targetPort: 9090 }] }, 'shop'],
      ['healthy', MISSPELT, 'another'],
    ])('%s: %j of release %s', async ([answer, spec, of]) => {
      expect(await withService(spec, { of }).answer('release/shop')).toBe(answer);
    });

    test('a rollback is offered only if the latest upgrade wrote the Service', async () => {
      expect(await withService(MISSPELT).text('svc/web')).toMatch(
        /Revision 2 .* 55s ago.*helm rollback shop 1 -n shop/,
      );
      const earlier = await withService(MISSPELT, { writtenAgo: 300 }).text('svc/web');
      expect(earlier).toContain('Helm release shop manages it');
      expect(earlier).not.toContain('helm rollback');
    });
  });

  test('a hook that is left over from a release that was rolled back is called a hook', async () => {
    const text = await release(['superseded', 'failed', 'deployed'], { hookOf: 'shop' }).text('job/migrate');
    expect(text).toContain('This is a Helm pre-upgrade hook');
  });

  describe('with a hook that failed 30 minutes ago', () => {
    const withHook = (statuses, labels, options = {}) =>
      release(statuses, {
        ...options,
        unrelated: ready(),
        more(state) {
          const metadata = { annotations: { 'helm.sh/hook': 'pre-upgrade' }, labels };
          state.addWorkload(job('migrate', 'false', { metadata }));
          const hook = state.get('job/migrate');
          hook.metadata.creationTimestamp = ago(1800);
          hook.status = { failed: 1, conditions: [{ type: 'Failed', status: 'True', reason: 'BackoffLimitExceeded' }] };
        },
      });
    const OWN = { release: 'shop' };

    test.for([
      ['after a later revision was deployed', 0, ['failed', 'deployed'], OWN, {}],
      ['with no label, in the only revision that failed then', 0, ['failed', 'deployed'], {}, {}],
      ['with no label, and no revision that failed then', 1, ['superseded', 'deployed'], {}, {}],
      ['in the latest revision', 1, ['deployed', 'failed'], OWN, { age: 1810 }],
      ['after the latest revision began', 1, ['superseded', 'deployed'], OWN, { age: 1810 }],
      ['while the next revision is pending', 1, ['failed', 'pending-upgrade'], OWN, { age: 20 }],
      ['in another release', 1, ['failed', 'deployed'], { release: 'another' }, {}],
      ['where Secrets are forbidden', 1, ['failed', 'deployed'], OWN, { forbid: ['Secret'] }],
    ])('%s, a survey exits %i', async ([, exitCode, statuses, labels, options]) => {
      for (const command of ['status', 'why']) {
        const { code, notes } = await withHook(statuses, labels, options).report(command);
        expect([code, notes?.[0].id]).toEqual([exitCode, exitCode ? undefined : 'old-hook-failed']);
      }
    });

    test('it has still failed when it is asked for', async () => {
      const cluster = withHook(['failed', 'deployed'], OWN);
      expect(await cluster.text()).toMatch(/revision 2 of release shop has been deployed since: .* why job\/migrate/);
      for (const line of ['why job/migrate', 'status jobs']) expect((await cluster.run(line)).code).toBe(1);
    });
  });

  test('a failed hook is shown with its log', async () => {
    const text = await release(['deployed', 'failed'], { hookOf: 'shop' }).text('release/shop');
    expect(text).toMatch(/column id exists.*failed in its pre-upgrade hook, job\/migrate/);
  });

  test.for([
    [['superseded', 'deployed', 'failed'], true],
    [['superseded', 'superseded', 'failed'], false],
    [['superseded', 'uninstalled', 'failed'], false],
    [['superseded', 'failed', 'pending-upgrade'], false],
  ])('after %j, where no revision of an earlier install counts, a rollback is offered: %s', async ([statuses, is]) => {
    expect((await release(statuses).text('release/shop')).includes('helm rollback')).toBe(is);
  });

  test.for([
    [['deployed', 'failed', 'pending-upgrade'], 'helm rollback shop 1 -n shop'],
    [['superseded', 'pending-install'], 'kubectl delete secret/sh.helm.release.v1.shop.v2 -n shop'],
    [['pending-install'], 'kubectl delete secret/sh.helm.release.v1.shop.v1 -n shop'],
  ])('the way out of %j', async ([statuses, command]) => {
    expect(await release(statuses).text('release/shop')).toContain(command);
  });
});

test('a namespace that is being deleted needs attention, even with no workload left', async () => {
  const cluster = clusterWith((state) =>
    Object.assign(state.get('namespace/shop').metadata, { deletionTimestamp: ago(900) }),
  );
  expect(await cluster.answer('ns/shop')).toBe('degraded namespace-terminating');
});
