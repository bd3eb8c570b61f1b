// Details that affect the fix for a root cause: which revisions and nodes it touches, and what else manages the
// workload.

import { unique } from '../base/collections.ts';
import { traitsOf } from '../causes/catalog.ts';
import { canaryNote } from '../causes/holds/canary.ts';
import { hookEventsOf } from '../causes/releases/rules.ts';
import { isFault, type RuleContext, type RuleFinding } from '../causes/rule.ts';
import type { Pod } from '../kube/api.ts';
import { ZONE_LABEL } from '../kube/nodes.ts';
import { controllerOf } from '../kube/objects.ts';
import { isReady } from '../kube/pods.ts';
import { kindNameOf } from '../kube/resources.ts';
import { itemsIn, valueIn } from '../snapshot/snapshot.ts';
import { adapterOf } from '../workloads/index.ts';
import { managerOf } from '../workloads/manager.ts';
import { isCompleteFix } from './fix-policy.ts';
import { syncOf } from './fixes/gitops.ts';
import { ownReleaseOf } from './fixes/helm.ts';
import { wayBack } from './way-back.ts';

/** Names the node or zone that all failing pods share, if pods of the same revision are ready elsewhere. */
function sharedPlace({ id, pods = [] }: RuleFinding, { rollout, snapshot }: RuleContext): string | undefined {
  const [failing, first] = [new Set(pods), pods[0]];
  if (!first || traitsOf(id).podCannotBeStopped || pods.some(({ spec }) => !spec.nodeName)) return undefined;
  const readyPods = rollout.pods.filter(
    (pod) => isReady(pod) && !failing.has(pod) && rollout.isUpdated(pod) === rollout.isUpdated(first),
  );
  if (readyPods.length === 0) return undefined;

  const only = (placeOf: (pod: Pod) => string | undefined) => {
    const [place, ...others] = unique(pods.map(placeOf));
    return others.length === 0 && readyPods.every((pod) => placeOf(pod) !== place) ? place : undefined;
  };
  const node = only(({ spec }) => spec.nodeName);
  if (node)
    return pods.length > 1 || adapterOf(rollout).podIdentity === 'node'
      ? `Only pods on node ${node} fail; those on other nodes are ready`
      : undefined;
  const zone = only(
    ({ spec }) => valueIn(snapshot.get('Node', undefined, spec.nodeName ?? ''))?.metadata.labels?.[ZONE_LABEL],
  );
  return zone && `Only pods in zone ${zone} fail; those in other zones are ready`;
}

function autoscalerOf({ id }: RuleFinding, { rollout: { workload }, snapshot }: RuleContext): string | undefined {
  const { replicas } = adapterOf(workload);
  if (!traitsOf(id).aboutReplicaCount || replicas === undefined) return undefined;
  const autoscaler = itemsIn(snapshot.list('HorizontalPodAutoscaler', workload.metadata.namespace)).find(
    ({ spec }) =>
      spec?.scaleTargetRef.kind === kindNameOf(workload) && spec.scaleTargetRef.name === workload.metadata.name,
  );
  if (!autoscaler?.spec) return undefined;
  const owner = controllerOf(autoscaler);
  if (owner?.kind === 'ScaledObject')
    return `KEDA's ScaledObject ${owner.name} owns the replica count, and would undo a manual scale`;
  const { minReplicas = 1, maxReplicas } = autoscaler.spec;
  const advice = replicas === 0 ? 'does not scale up from zero by itself' : 'would undo a manual scale';
  return `Autoscaler ${autoscaler.metadata.name} owns the replica count (${minReplicas} to ${maxReplicas}), and ${advice}`;
}

function managerNote(context: RuleContext): string | undefined {
  const { rollout, snapshot } = context;
  const manager = managerOf(rollout.workload);
  if (!manager) return undefined;
  if (manager.tool === 'operator') return `This is managed by ${manager.title}, which would undo a change made here`;
  if (manager.tool !== 'Helm') return syncOf(rollout.workload, snapshot)?.detail;
  const latest = ownReleaseOf(context)?.latest;
  const state = latest ? ` (revision ${latest.number}, ${latest.status})` : '';
  return `This is managed by ${manager.title}${state}: a fix lasts only if it is in the chart or its values`;
}

/** Helm leaves a failed hook behind, so it is still there after a rollback has mended the release. */
function hookNote({ rollout: { workload } }: RuleContext): string | undefined {
  const events = hookEventsOf(workload);
  return events && `This is a Helm ${events} hook. A failed one is usually left in place, even after a rollback`;
}

/** Sentences to add to the details of the root cause. */
export function contextDetails(root: RuleFinding, { rollout, snapshot }: RuleContext): string[] {
  // None of this decides a verdict, so what cannot be read for it is not reported as unchecked.
  const context = { rollout, snapshot: snapshot.fork() };
  const suggestsChange = isFault(root) || root.fixes?.some((fix) => isCompleteFix(fix, context));
  // No chart or operator repairs the cluster, or moves a canary on.
  const isOfCluster = root.culprit?.kind === 'Node' || traitsOf(root.id).isFixedOutsideManifests;
  const isOutsideSource = isOfCluster || (root.severity === 'hold' && canaryNote(rollout));
  return [
    root.severity !== 'hold' && canaryNote(rollout),
    wayBack(root, context).detail,
    isFault(root) && sharedPlace(root, context),
    autoscalerOf(root, context),
    isFault(root) && hookNote(context),
    suggestsChange && !isOutsideSource && managerNote(context),
  ].flatMap((detail) => detail || []);
}
