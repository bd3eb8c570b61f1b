// A new pod that is not ready, within the time that it is allowed.
import { deployment } from '../../support/builders.ts';
import type { Scenario } from '../../support/scenario.ts';
import { ago, notReady } from '../../support/state-builder.ts';

const REJECTED = 'ERROR pq: password authentication failed for user "shop"';

const starts = (name, age, lines, expected = {}): Scenario => ({
  name,
  build(state) {
    const container = { readinessProbe: { httpGet: { path: '/health', port: 8080 } } };
    const status = notReady({ log: lines.join('\n'), state: { running: { startedAt: ago(age) } } });
    const [pod] = state.addWorkload(deployment('web', { container }), status);
    const message = 'Readiness probe failed: HTTP probe failed with statuscode: 503';
    state.addEvent(pod, 'Unhealthy', message, { lastTimestamp: ago(2) });
  },
  verdict: 'progressing',
  ...expected,
});

export const scenarios: Scenario[] = [
  starts('starting-with-repeated-error', 40, [REJECTED, REJECTED, REJECTED], {
    cause: 'readiness-probe-failing',
    names: ['password authentication failed', 'lasts another 80s', '503'],
    omits: ['undo'],
    needsEvents: true,
  }),
  starts('just-started-with-repeated-error', 5, [REJECTED, REJECTED, REJECTED]),
  starts('starting-after-error', 40, [REJECTED, 'INFO connected to the database', 'INFO warming the cache']),
  starts('starting-after-one-warning', 40, ['WARN failed to read /etc/machine-id: permission denied']),
];
