// `canary start`: hold the set, make the change, and take the first step.

import { UsageError } from '../../base/errors.ts';
import { listOf } from '../../base/words.ts';
import type { LiveCluster } from '../../cluster/cluster.ts';
import { HELM_RELEASE_NAME } from '../../kube/annotations.ts';
import type { Ref, StatefulSet } from '../../kube/api.ts';
import { refOf } from '../../kube/objects.ts';
import { parseOneTarget } from '../../kube/target.ts';
import type { Check } from '../../plan/guard-result.ts';
import { statefulSetStateOf } from '../../rollout/engine/stateful-set-state.ts';
import { planAndWrite } from '../../rollout/run/first-write.ts';
import { collectReport, printReport } from '../../rollout/run/report.ts';
import { sessionOf } from '../../rollout/run/session.ts';
import { validateGateFlags } from '../../rollout/run/user-commands.ts';
import { canStoreState } from '../../rollout/state/state.ts';
import { parseSteps } from '../../rollout/state/steps.ts';
import { readWorkload } from '../common/find.ts';
import { manifestFlagOf } from '../common/manifest-flags.ts';
import { openCluster } from '../common/sources.ts';
import type { Invocation, Run } from '../common/spec.ts';
import type { START_FLAGS } from './flags.ts';
import { manifestConfigChecks, withChecks } from './manifest-config.ts';
import { isEmptyChange, parseEnv, parseImage } from './plan/change.ts';
import type { ChartPartition } from './plan/manifest-partition.ts';
import { planStart } from './plan/start.ts';
import { runSteps } from './run-steps.ts';

export const start: Run<typeof START_FLAGS> = async (invocation) => {
  const { args, flags, terminal } = invocation;
  const fromFile = manifestFlagOf(flags) !== undefined;
  const named = fromFile && args.length === 0 ? undefined : parseOneTarget(args, ['StatefulSet']);
  const steps = parseSteps(flags.steps);
  const more = { allSteps: flags.auto };
  validateGateFlags(flags);
  const edits = {
    images: flags.image.map(parseImage),
    env: flags.env.map(parseEnv),
    restartedAt: flags.restart ? new Date().toISOString() : undefined,
  };
  if (flags.auto && !fromFile && isEmptyChange(edits)) {
    throw new UsageError('--auto needs a change; to hold first, leave it out and later run canary promote --full');
  }

  const cluster = await openCluster(invocation);
  const { manifest, configChecks = [] } = fromFile ? await manifestOf(invocation, cluster, named?.name) : {};
  const ref = manifest ? refOf(manifest) : parseOneTarget(args, ['StatefulSet']);
  const session = sessionOf(cluster, terminal, ref, flags, more);
  const change = { ...edits, manifest: manifest?.spec };
  const request = {
    options: session.options,
    change,
    steps,
    soakMs: Math.round(flags.soak),
    onFailure: flags['on-failure'],
    chart: isEmptyChange(change) ? await chartPartitionOf(cluster, session.ref) : undefined,
  };
  const firstWrite = await planAndWrite(
    session,
    (set, snapshot, stored, leader) =>
      withChecks(planStart(statefulSetStateOf(set, snapshot, leader), request, stored), configChecks),
    {
      needsDefaults: fromFile,
    },
  );
  const run = await runSteps(session, firstWrite);
  return printReport(session, await collectReport(session, run));
};

async function manifestOf(
  { flags }: Invocation<typeof START_FLAGS>,
  cluster: LiveCluster,
  name?: string,
): Promise<{ manifest?: StatefulSet; configChecks?: readonly Check[] }> {
  const { readManifests } = await import('../../input/manifests.ts');
  const { objects, workloads } = await readManifests(
    flags.filename,
    { fallback: cluster.namespace, given: flags.namespace },
    flags,
  );
  const sets = workloads.filter(canStoreState);
  const [only, another] = sets.filter(({ metadata }) => name === undefined || metadata.name === name);
  if (only && !another)
    return { manifest: only, configChecks: await manifestConfigChecks(cluster.client, objects, only) };

  const names = listOf(sets.map(({ metadata }) => metadata.name));
  if (another)
    throw new UsageError(
      `the manifests hold several StatefulSets (${names}); name one as sts/NAME, or pass its file alone`,
    );
  throw new UsageError(
    names
      ? `the manifests hold no StatefulSet ${name}, only ${names}; check the name`
      : `the manifests hold no StatefulSet; check the path given to ${manifestFlagOf(flags)}`,
  );
}

/** This reads a Secret, so it is asked only where it matters: for a hold that a Helm upgrade is meant to follow. */
async function chartPartitionOf(cluster: LiveCluster, ref: Ref<'StatefulSet'>): Promise<ChartPartition | undefined> {
  const set = await readWorkload(cluster, ref, (found) => found);
  const release = set.metadata.annotations?.[HELM_RELEASE_NAME];
  return release ? (await import('./chart.ts')).chartPartition(cluster, set, release) : undefined;
}
