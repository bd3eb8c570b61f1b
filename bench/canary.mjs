// A canary's overhead: the time from a pod becoming ready until the server has the write that updates the next pod.

import { pathOf, watch } from '../test/support/api.ts';
import { image, statefulSet } from '../test/support/builders.ts';
import { BUILDS } from '../test/support/builds.ts';
import { LAB } from '../test/support/lab.ts';
import { ready } from '../test/support/states.ts';
import { medianOf } from './compare.mjs';

const REPLICAS = 4;

/** One step covers every pod, so each write waits only for the previous pod. Both moments are taken from watches. */
async function medianOverhead(ns, build, kubeconfig, name) {
  await ns.rollOut(statefulSet(name, { replicas: REPLICAS, spec: { podManagementPolicy: 'Parallel' } }));
  const [readyAt, loweredAt] = [new Map(), new Map()];
  const first = (times, key) => times.has(key) || times.set(key, performance.now());
  const stops = await Promise.all([
    watch(pathOf('pods', ns.name), ({ object: pod }) => {
      if (ready(pod) && pod.spec.containers[0].image === image('v2')) first(readyAt, pod.metadata.name);
    }),
    watch(pathOf('statefulsets', ns.name), ({ object: { metadata, spec } }) => {
      if (metadata.name === name && spec.template.spec.containers[0].image === image('v2')) {
        first(loweredAt, spec.updateStrategy.rollingUpdate.partition);
      }
    }),
  ]);

  const change = ['--image', `app=${image('v2')}`, '--steps', '100%', '--soak', '0s'];
  const words = ['canary', 'start', `sts/${name}`, '-n', ns.name, ...change, '--yes'];
  const { code, stderr } = await ns.plugin(build, words, { kubeconfig });
  for (const stop of stops) stop();
  if (code !== 0) throw new Error(`canary start exited ${code}: ${stderr}`);
  await ns.delete(`sts/${name}`);

  const overheads = Array.from(
    { length: REPLICAS - 1 },
    (_, index) => loweredAt.get(index) - readyAt.get(`${name}-${index + 1}`),
  );
  return medianOf(overheads);
}

export async function measure({ ns }) {
  const rows = [];
  for (const [place, kubeconfig] of [
    ['near', LAB.kubeconfig],
    ['far', LAB.farKubeconfig],
  ]) {
    const ms = {};
    for (const build of BUILDS) ms[build] = await medianOverhead(ns, build, kubeconfig, `${place}-${build}`);
    rows.push({
      title: `\`canary\`: from an open gate to the next pod's release${place === 'far' ? ', at 80 ms' : ''}`,
      ms,
    });
  }
  return rows;
}
