import { MINUTE, SECOND } from '../../../src/base/duration.ts';
import { deployment, helper, httpProbe, IDLE, mounting, runs, SERVE } from '../../support/builders.ts';
import { withoutLastState } from '../../support/recorded.ts';
import type { Scenario } from '../../support/scenario.ts';
import { ready, restarted, running } from '../../support/states.ts';
import { create, rollOut, steps, untilPod } from '../../support/steps.ts';

/** Runs `failure` at each of the first starts, and `then` at all later ones. */
const failsAtFirst = (times: number, failure: string, then: string) =>
  `echo >>/state/runs; if [ $(wc -l </state/runs) -le ${times} ]; then ${failure}; fi; ${then}`;
const withState = (script: string, container = {}) => mounting('state', { emptyDir: {} }, runs(script, container));
const readyAfter = (restarts: number) => untilPod((pod) => restarted(restarts)(pod) && ready(pod));

/** Runs that an edit moves into the past would seem to have ended before their sandbox was made. */
function forgetSandboxes(recording) {
  for (const { status } of recording.all('pod')) {
    status.conditions = status.conditions.filter(({ type }) => type !== 'PodReadyToStartContainers');
  }
}

/** An edit: the pod and five copies on its node all exited 255, each this long after the one before. */
const sixExited255 = (apartMs: number) => (recording) => {
  const first = recording.get('pod');
  const copies = [1, 2, 3, 4, 5].map((index) => {
    const copy = structuredClone(first);
    Object.assign(copy.metadata, { name: `web-${index}`, uid: `uid-${index}` });
    return copy;
  });
  recording.objects.push(...copies);
  recording.remove(({ kind }) => kind === 'Event');
  for (const [index, { status }] of [first, ...copies].entries()) {
    const finishedAt = recording.now - MINUTE - index * apartMs;
    const [container] = status.containerStatuses;
    const [startedAt, ended] = [finishedAt - 5 * MINUTE, finishedAt].map((time) => new Date(time).toISOString());
    container.lastState.terminated = { exitCode: 255, reason: 'Error', startedAt, finishedAt: ended };
    container.state.running.startedAt = ended;
  }
  forgetSandboxes(recording);
};

/** An edit: the container has had `restartCount` runs of `lifeMs` each, and has been up for `upMs`. */
const ranFor = (restartCount: number, lifeMs: number, upMs: number) => (recording) => {
  const ago = (ms: number) => new Date(recording.now - ms).toISOString();
  const [status] = recording.get('pod').status.containerStatuses;
  forgetSandboxes(recording);
  Object.assign(status, { restartCount, state: { running: { startedAt: ago(upMs) } } });
  Object.assign(status.lastState.terminated, { startedAt: ago(upMs + lifeMs), finishedAt: ago(upMs) });
  for (const event of recording.all('event').filter(({ reason }) => /Killing|Unhealthy/.test(reason))) {
    Object.assign(event, { count: restartCount, lastTimestamp: ago(upMs) });
  }
};

export const scenarios: Scenario[] = [
  {
    name: 'two-crashes-then-sound',
    setUp: rollOut(deployment('web', withState(failsAtFirst(2, 'exit 3', `sleep 8; ${SERVE}`)))),
    verdict: 'healthy',
    notes: [/^recent-restarts: Container app restarted \S+ ago: exit code 3 \(2 restarts/],
    variants: [
      { when: 'over an hour has passed', laterMs: 61 * MINUTE, notes: [] },
      {
        when: 'it has ended every 20 minutes since it was made',
        withoutEvents: true,
        edit: ranFor(9, 20 * MINUTE, 2 * MINUTE),
        notes: [/It keeps ending, the last time after a run of 20m$/],
      },
      {
        when: 'its nine restarts are spread over a year',
        withoutEvents: true,
        edit(recording) {
          ranFor(9, 20 * MINUTE, 2 * MINUTE)(recording);
          recording.get('pod').metadata.creationTimestamp = new Date(recording.now - 525_600 * MINUTE).toISOString();
        },
        notes: [/9 restarts in all, in pod \S+\)$/],
      },
      { when: 'its last state is gone', laterMs: MINUTE, edit: withoutLastState(), notes: ['not recorded'] },
      {
        when: 'six pods on its node exited 255 in one second',
        edit: sixExited255(0),
        notes: [/^recent-restarts: Node node-\d or its runtime restarted .* 6 pods/],
      },
      {
        when: 'six pods on its node exited 255 at different times',
        edit: sixExited255(10 * SECOND),
        verdict: 'degraded',
        cause: 'container-crashing',
      },
    ],
  },
  {
    name: 'out-of-memory-once-then-sound',
    setUp: rollOut(
      deployment(
        'web',
        withState(failsAtFirst(1, 'sleep 2; exec tail /dev/zero', `sleep 15; ${SERVE}`), {
          resources: { limits: { memory: '32Mi' } },
        }),
      ),
    ),
    live: false,
    verdict: 'healthy',
    notes: ['OOMKilled'],
  },
  {
    name: 'sidecar-crashed-once-then-sound',
    setUp: steps(
      create({
        pod: {
          volumes: [{ name: 'state', emptyDir: {} }],
          initContainers: [
            helper('proxy', failsAtFirst(1, 'sleep 8; exit 1', IDLE), {
              restartPolicy: 'Always',
              volumeMounts: [{ name: 'state', mountPath: '/state' }],
            }),
          ],
        },
      }),
      readyAfter(1),
    ),
    live: false,
    verdict: 'healthy',
    notes: [/Sidecar proxy restarted .* exit code 1/],
  },
  {
    name: 'crashed-once-without-readiness-probe',
    setUp: steps(
      create(withState(failsAtFirst(1, 'sleep 2; exit 1', SERVE), { readinessProbe: undefined })),
      readyAfter(1),
    ),
    live: false,
    verdict: 'progressing',
    variants: [{ when: 'it has stayed up', laterMs: 15 * SECOND, verdict: 'healthy', notes: ['exit code 1'] }],
  },
  {
    name: 'running-unready-after-three-crashes',
    setUp: steps(
      create(runs('sleep 6; echo "error: no route to the broker" >&2; exit 1')),
      untilPod((pod) => restarted(3)(pod) && running(pod)),
    ),
    live: false,
    verdict: 'stalled',
    cause: 'container-crashing',
    names: ['no route to the broker'],
    notes: [],
    variants: [
      { when: 'four runs lasted 45 s, and this one 118 s', edit: ranFor(4, 45 * SECOND, 118 * SECOND) },
      {
        when: 'four runs died at once, and this one has lasted a minute',
        edit: ranFor(4, SECOND, MINUTE),
        verdict: 'progressing',
        cause: undefined,
        notes: ['4 restarts'],
      },
    ],
  },
  {
    name: 'ready-after-first-liveness-kill',
    setUp: steps(
      create({ container: { livenessProbe: httpProbe({ path: '/live' }, { initialDelaySeconds: 20 }) } }),
      readyAfter(1),
    ),
    live: false,
    verdict: 'degraded',
    cause: 'liveness-probe-failing',
    needsEvents: true,
    names: ['/live', '404'],
    variants: [
      {
        when: 'the probe has since had time to fail, and has not',
        laterMs: 2 * MINUTE,
        verdict: 'healthy',
        cause: undefined,
        notes: ['killed by its liveness probe'],
      },
      { when: 'it is killed every half hour', edit: ranFor(5, 30 * MINUTE, 25 * MINUTE) },
      {
        when: 'it was killed every half hour, and has since run for 50 minutes',
        edit: ranFor(5, 30 * MINUTE, 50 * MINUTE),
        verdict: 'healthy',
        cause: undefined,
      },
      {
        when: 'failed probes have used up its events, so that the kills have none',
        edit(recording) {
          ranFor(25, 3 * MINUTE, MINUTE)(recording);
          recording.remove(({ reason }) => reason === 'Killing');
        },
      },
    ],
  },
];
