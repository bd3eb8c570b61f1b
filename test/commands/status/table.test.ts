import { expect, test } from 'vitest';
import { clusterWith } from '../../subjects/fixture.ts';
import { deployment } from '../../support/builders.ts';
import { notReady } from '../../support/state-builder.ts';

test("the line of a failing probe is spent on the probe's answer", async () => {
  const cluster = clusterWith((state) => {
    const [pod] = state.addWorkload(deployment('web'), notReady());
    state.addEvent(pod, 'Unhealthy', 'Readiness probe failed: HTTP probe failed with statuscode: 503');
  });
  expect((await cluster.run('status')).stdout).toMatch(/readiness-probe-failing: [^…\n]{0,20}503/);
});
