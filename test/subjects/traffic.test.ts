import { describe, expect, test } from 'vitest';
import { deployment, httpProbe, manifest, secret, service } from '../support/builders.ts';
import { fileWith } from '../support/files.ts';
import { ago, crashing, ready, waiting } from '../support/state-builder.ts';
import { addEndpoints, clusterWith, commandsOn } from './fixture.ts';

const web = (spec = {}, shape = {}, pods = [ready(), ready()], more = (_state) => {}) =>
  clusterWith((state) => {
    state.addWorkload(deployment('web', shape), ...pods);
    state.add(service('web', spec));
    addEndpoints(state, 'web');
    more(state);
  });
const to = (targetPort) => ({ ports: [{ port: 80, targetPort }] });
const container = (fields) => ({ container: fields });
const FIRST_PULL = waiting('ErrImagePull', 'failed to do request: dial tcp 10.0.0.9:443: i/o timeout');
const justStarted = (state) => {
  const [pod] = state.all('pod');
  pod.metadata.creationTimestamp = pod.status.startTime = ago(3);
  for (const condition of pod.status.conditions) condition.lastTransitionTime = ago(3);
};
const SELECTS_NOTHING = 'degraded service-selects-nothing';
const MISMATCH = 'degraded service-port-mismatch';

test('among many wrong selectors, a vacant role is still no fault and a namesake is still found', async () => {
  const cluster = clusterWith((state) => {
    for (let index = 0; index < 60; index++) {
      state.addWorkload(deployment(`app-${index}`), ready());
      state.add(service(`gone-${index}`));
    }
    state.addWorkload(deployment('web'), ready());
    state.add(service('web', { selector: { app: 'wbe' } }));
    state.add(service('replicas', { selector: { app: 'web', role: 'replica' } }));
  });
  const { subjects } = await cluster.report('why');

  expect(subjects).toHaveLength(61);
  expect(subjects.find(({ name }) => name === 'web').findings[0].summary).toContain('deployment/web have app=web');
});

describe('a Service', () => {
  // The last column says whether `why` with no target reports the Service, and `status` has a note on it.
  test.for([
    ['that is served', () => web(), 'healthy', false],
    ['with a misspelt selector', () => web({ selector: { app: 'wbe' } }), SELECTS_NOTHING, true],
    ['whose workload is gone', () => web({ selector: { tier: 'gone' } }), SELECTS_NOTHING, true],
    ['for a vacant role', () => web({ selector: { app: 'web', role: 'replica' } }), SELECTS_NOTHING, false],
    [
      'that is an ExternalName',
      () => web({ type: 'ExternalName', externalName: 'db.example.com', selector: { app: 'x' } }),
      'healthy',
      false,
    ],
    ['with no selector', () => web({ selector: undefined }), 'healthy', false],
    ['whose backend is at zero', () => web({}, {}, []), 'degraded backend-scaled-to-zero', false],
    ['whose pods crash', () => web({}, {}, [crashing()]), 'degraded container-crashing', false],
    [
      'whose image has just failed to pull',
      () => web({}, {}, [FIRST_PULL], justStarted),
      'progressing registry-unreachable',
      false,
    ],
    ['with one of two pods down', () => web({}, {}, [ready(), crashing()]), 'degraded container-crashing', false],
    ['to an unknown port name', () => web(to('http')), MISMATCH, true],
    ['to another port number', () => web(to(9090)), MISMATCH, true],
    ['to pods that declare no port', () => web(to(9090), container({ ports: [] })), 'healthy', false],
    ['to a probed port', () => web(to(81), container({ readinessProbe: httpProbe({ port: 81 }) })), 'healthy', false],
    ['to a port in an argument', () => web(to(81), container({ args: ['--listen=:81'] })), 'healthy', false],
    ['with an extra, undeclared port', () => web({ ports: [{ port: 8080 }, { port: 9090 }] }), 'healthy', false],
    ['that is headless', () => web({ ...to(1), clusterIP: 'None' }), 'healthy', false],
    [
      'with no endpoints for its ready pods',
      () => web({}, {}, [ready()], (state) => state.remove(({ kind }) => kind === 'EndpointSlice')),
      'degraded service-no-endpoints',
      false,
    ],
  ])('%s', async ([, build, answer, isReported]) => {
    const cluster = build();
    expect(await cluster.answer('svc/web')).toBe(answer);
    expect((await cluster.report('why')).subjects?.map(({ name }) => name)).toEqual(isReported ? ['web'] : undefined);
    expect((await cluster.report('status')).notes?.map(({ id }) => `degraded ${id}`)).toEqual(
      isReported ? [answer] : undefined,
    );
  });

  test('the note of status points at why, and leaves the table and the exit code as they are', async () => {
    const cluster = web({ selector: { app: 'wbe' } });
    const { code, stdout, stderr } = await cluster.run('status');
    expect([code, stdout]).toEqual([0, (await web().run('status')).stdout]);
    expect(stderr).toContain('kubectl workload why service/web -n shop');
    expect((await cluster.run('status deploy')).stderr).toBe('');
  });

  test('the near miss is named, with the patch', async () => {
    const text = await web({ selector: { app: 'wbe' } }).text('svc/web');
    expect(text).toContain('selects app=wbe, which no pod has; the pods of deployment/web have app=web');
    expect(text).toContain(`kubectl patch service/web -n shop -p '{"spec":{"selector":{"app":"web"}}}'`);
  });

  test('no command moves traffic to pods of another version', async () => {
    const cluster = web({ selector: { app: 'web', track: 'blue' } }, { podMetadata: { labels: { track: 'green' } } });
    const text = await cluster.text();
    expect(text).toContain('have track=green');
    expect(text).not.toContain('kubectl patch');
  });

  test('a snapshot of it gives the same answer, with or without the target', async () => {
    const cluster = web({}, {}, [crashing({ log: 'no such table: orders' })]);
    const saved = commandsOn(fileWith(JSON.parse((await cluster.run('snapshot svc/web')).stdout)));
    const live = await cluster.report('why svc/web');
    expect(await saved.report('why')).toEqual(live);
    expect(await saved.report('why svc web')).toEqual(live);
    expect(await cluster.text('svc/web')).toMatch(/Cause deployment\/web: .*no such table/);
  });

  test('status lists it above its workloads', async () => {
    const { code, stdout } = await web(to('http')).run('status svc/web');
    expect(stdout).toMatch(/\nservice\/web +degraded .*\s+service-port-mismatch.*\ndeployment\/web +healthy/);
    expect(code).toBe(1);
  });

  test('a type alone lists those that need attention', async () => {
    expect(await web().text('svc')).toContain('Nothing needs attention among 1 object');
    expect(await web(to('http')).answer('services')).toBe(MISMATCH);
  });
});

describe('an Ingress', () => {
  const ingress = (spec, pods = [ready()], name = 'web', port = { number: 8080 }) =>
    web({}, {}, pods, (state) => {
      const paths = [{ pathType: 'Prefix', path: '/', backend: { service: { name, port } } }];
      state.add(
        manifest('networking.k8s.io/v1', 'Ingress', 'shop', { spec: { rules: [{ http: { paths } }], ...spec } }),
      );
      state.add(manifest('networking.k8s.io/v1', 'IngressClass', 'nginx', { metadata: { namespace: undefined } }));
      state.add(secret('cert'));
    });

  test.for([
    ['healthy', () => ingress({ ingressClassName: 'nginx', tls: [{ secretName: 'cert' }] })],
    ['healthy', () => ingress({}, undefined, 'redirect', { name: 'use-annotation' })],
    ['degraded ingress-class-missing', () => ingress({ ingressClassName: 'ngnix' })],
    ['degraded tls-secret-missing', () => ingress({ tls: [{ secretName: 'certs' }] })],
    ['degraded backend-missing', () => ingress({}, undefined, 'wbe')],
    [MISMATCH, () => ingress({}, undefined, 'web', { number: 80 })],
    ['degraded container-crashing', () => ingress({}, [crashing()])],
  ])('%s', async ([answer, build]) => {
    expect(await build().answer('ing/shop')).toBe(answer);
    expect(await build().text('ing/shop')).toContain(`ingress/shop is ${answer.split(' ')[0]}`);
  });
});

describe('an HTTPRoute', () => {
  const API = 'gateway.networking.k8s.io/v1';
  const route = ({ parent = 'edge', className = 'envoy', backendRefs = [{ name: 'web', port: 8080 }], status }) =>
    web({}, {}, undefined, (state) => {
      const spec = { parentRefs: [{ name: parent }], rules: [{ backendRefs }] };
      state.add(manifest(API, 'HTTPRoute', 'shop', { spec, status }));
      state.add(manifest(API, 'Gateway', 'edge', { spec: { gatewayClassName: className } }));
      state.add(manifest(API, 'GatewayClass', 'envoy', { metadata: { namespace: undefined } }));
    });
  const refused = { type: 'Accepted', status: 'False', reason: 'NotAllowedByListeners' };

  test.for([
    ['healthy', {}],
    [
      'healthy',
      {
        backendRefs: [
          { name: 'web', port: 8080 },
          { name: 'next', port: 80, weight: 0 },
        ],
      },
    ],
    ['degraded backend-missing', { backendRefs: [{ name: 'api', port: 80 }] }],
    ['degraded route-not-accepted', { parent: 'egde' }],
    ['degraded route-not-accepted', { status: { parents: [{ conditions: [refused] }] } }],
    ['degraded ingress-class-missing', { className: 'istio' }],
  ])('%s: %j', async ([answer, options]) => {
    expect(await route(options).answer('httproute/shop')).toBe(answer);
  });
});

describe('names', () => {
  const cluster = () =>
    web({}, {}, undefined, (state) => {
      state.add(service('front', { selector: { app: 'web' } }));
      state.addWorkload(deployment('twin'), ready());
      state.addWorkload({ ...deployment('twin'), kind: 'StatefulSet' }, ready());
    });

  test('a bare name is a workload first, and then a Service', async () => {
    expect(await cluster().text('web')).toContain('deployment/web is healthy');
    expect(await cluster().text('front')).toContain('service/front is');
  });

  test('ns/NAME is -n NAME', async () => {
    const { run } = cluster();
    expect(await run('why ns/shop')).toEqual(await run('why -n shop'));
  });

  test.for([
    ['twin', 2, 'choose deployment/twin or statefulset/twin'],
    ['frnot', 4, 'did you mean service/front?'],
    ['svc/frnot', 4, 'did you mean service/front?'],
    ['node/nope', 4, 'node/nope not found'],
    ['release/nope', 4, 'release/nope not found'],
    ['deploymnet', 2, 'did you mean deployment?'],
    ['svc/web -A', 2, 'use -n instead of -A'],
    ['svc/', 2, 'not a valid name'],
    ['ns/shop svc/web', 2, 'name one namespace'],
    ['release', 2, 'name one Helm release'],
  ])('why %s', async ([target, code, message]) => {
    expect(await cluster().run(`why ${target}`)).toMatchObject({ code, stderr: expect.stringContaining(message) });
  });
});
