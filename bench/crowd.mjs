// A large namespace, at several sizes to show how the cost grows.
import { dump } from 'js-yaml';
import { sum } from '../src/base/collections.ts';
import { mapConcurrently } from '../src/base/concurrency.ts';
import { api, list, PATCH_TYPES, pathOf } from '../test/support/api.ts';
import { lab } from '../test/support/lab.ts';
import { until } from '../test/support/until.ts';
import { manualStepsFor } from './why.mjs';

const inLargeNamespace = (...words) => [...words, '-n', 'crowd'];

/** Until then the controllers keep the API server busy, which would slow whatever is timed first. */
const untilPodsAreCounted = () =>
  until('the controllers to count the pods', async () => {
    const [deployments, pods] = await Promise.all([list('deployments', 'crowd'), list('pods', 'crowd')]);
    const ready = pods.filter(({ status }) => status.containerStatuses?.[0].ready);
    return sum(deployments.map(({ status }) => status.readyReplicas ?? 0)) === ready.length;
  });

/** Gives the pods of every second Deployment the status of those that cannot pull their image. */
async function failHalf() {
  const pods = await list('pods', 'crowd');
  const { status } = pods.find(({ metadata }) => metadata.labels.app === 'app-0');
  const half = pods.filter(({ metadata }) => /[02468]$/.test(metadata.labels.app));
  await mapConcurrently(half, 16, ({ metadata }) =>
    api('PATCH', `${pathOf(`pod/${metadata.name}`, 'crowd')}/status`, { status }, PATCH_TYPES.merge),
  );
  await untilPodsAreCounted();
}

/** The objects of a saved list in ten namespaces, with no indentation, which keeps the file within the size limit. */
function tenTimes(json) {
  const items = JSON.stringify(JSON.parse(json).items).slice(1, -1);
  const copies = Array.from({ length: 10 }, (_, n) =>
    items.replaceAll('"namespace":"crowd"', `"namespace":"crowd-${n}"`).replaceAll('"uid":"', `"uid":"${n}`),
  );
  return `{"apiVersion":"v1","kind":"List","items":[${copies.join()}]}`;
}

/** Applies the Deployments as they are, and returns a file that changes the image of ten. */
async function releaseOfTen(ns) {
  const manifests = (await list('deployments', 'crowd')).map(({ metadata: { name, labels }, spec }) => ({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, labels },
    spec,
  }));
  const saved = () => ns.file('release.yaml', manifests.map((manifest) => dump(manifest)).join('---\n'));
  await ns.kubectl(inLargeNamespace('apply', '-f', saved()));
  await until('the controller to see the apply', async () =>
    (await list('deployments', 'crowd')).every(
      ({ metadata, status }) => status.observedGeneration === metadata.generation,
    ),
  );
  for (const { spec } of manifests.slice(-10)) spec.template.spec.containers[0].image = 'registry.lab/app:v2';
  return saved();
}

export async function measure({ ns, compare }) {
  const rows = [];
  const add = async (options) => rows.push(await compare({ code: 1, warmups: 2, runs: 9, memory: true, ...options }));
  const get = { beside: '`get deploy,rs,pod`', kubectl: [inLargeNamespace('get', 'deploy,rs,pod')] };

  const savedState = () => ns.kubectl(inLargeNamespace('get', 'deploy,rs,pod', '-o', 'json'));

  for (const count of [100, 1000]) {
    await lab('crowd', String(count));
    await untilPodsAreCounted();
    const size = `${(count * 5).toLocaleString('en')} pods`;
    const saved = ns.file('crowd.json', await savedState());
    await add({ title: `\`status\`, ${size}`, args: inLargeNamespace('status'), ...get });
    await add({ title: `\`status --from\`, ${size}`, args: ['status', '--from', saved], runs: 3 });
  }
  await add({ title: '`status -o json`, 5,000 pods', args: inLargeNamespace('status', '-o', 'json'), ...get });
  await add({ title: '`why`, 5,000 pods', args: inLargeNamespace('why'), ...get });
  await add({ title: '`status`, 5,000 pods', args: inLargeNamespace('status'), ...get, far: true, runs: 3 });

  const [pod] = await list('pods', 'crowd', { labelSelector: 'app=app-500' });
  const why = { title: '`why`, one Deployment of 1,000', args: inLargeNamespace('why', 'deploy/app-500') };
  await add({ ...why, beside: 'The walk', kubectl: manualStepsFor('crowd', 'app-500', pod), memory: false, runs: 3 });

  const release = inLargeNamespace('-f', await releaseOfTen(ns));
  await add({
    title: '`check`, 1,000 manifests, 10 changed',
    args: ['check', ...release],
    beside: '`apply --dry-run=server`',
    kubectl: [['apply', '--dry-run=server', ...release]],
    memory: false,
    warmups: 0,
    runs: 1,
  });

  await failHalf();
  await add({ title: '`status`, 5,000 pods, half failing', args: inLargeNamespace('status'), ...get, runs: 3 });
  const args = ['status', '-A', '--from', ns.file('crowd.json', tenTimes(await savedState()))];
  await add({ title: '`status --from`, 50,000 pods, half failing', args, warmups: 0, runs: 1 });
  return rows;
}
