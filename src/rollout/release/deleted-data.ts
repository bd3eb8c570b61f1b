// The objects that a Helm rollback deletes. These guards refuse where data may go with one.

import { valueAt } from '../../base/collections.ts';
import type { AnyKind, AnyObject, Workload } from '../../kube/api.ts';
import { refOf } from '../../kube/objects.ts';
import { partsOfKind } from '../../kube/resources.ts';
import type { Check } from '../../plan/guard-result.ts';
import { refuse } from '../../plan/guards.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import { isDeletedByHelm, namesOf, type ObjectChange } from './changes.ts';
import { keyOf, lookUp, objectsByKey, type ReleaseRecord, rollbackHooksOf } from './record.ts';

const STORAGE_KINDS = /^(?:PersistentVolume(?:Claim)?|Namespace|CustomResourceDefinition|VolumeSnapshot(?:Content)?)$/;

/** Custom kinds that charts often add, and that only hold settings. */
const SETTINGS = [
  /^(?:ServiceMonitor|PodMonitor|PrometheusRule|Probe)\.monitoring\.coreos\.com$/,
  /\.(?:istio\.io|linkerd\.io|traefik\.io|keda\.sh|cert-manager\.io)$/,
  /^Route\.route\.openshift\.io$/,
];

/** An operator may delete a database or a bucket with its resource, so an unknown kind counts. */
export function mayHoldData(kind: AnyKind): boolean {
  const { name, group } = partsOfKind(kind);
  const isOfKubernetes = !group.includes('.') || group.endsWith('.k8s.io');
  return isOfKubernetes ? STORAGE_KINDS.test(name) : !SETTINGS.some((pattern) => pattern.test(kind));
}

const deletesItsClaims = (object: AnyObject): boolean =>
  valueAt(object, ['spec', 'persistentVolumeClaimRetentionPolicy', 'whenDeleted']) === 'Delete';

export function noDataIsDeleted(changes: readonly ObjectChange[], workloads: readonly Workload[]): Check | undefined {
  const sets = new Set(workloads.filter(deletesItsClaims).map((one) => keyOf(refOf(one))));
  const lost = changes.filter(
    ({ action, ref }) => action === 'delete' && (mayHoldData(ref.kind) || sets.has(keyOf(ref))),
  );
  if (lost.length === 0) return undefined;
  return refuse(
    'data',
    `Helm would delete ${namesOf(lost)}, which the earlier revision lacks, and data may go with that`,
    {
      description: 'Annotate each with helm.sh/resource-policy=keep, or delete it yourself, then run this again',
    },
  );
}

/** Each deletion policy of a hook can delete the object that has its name, whatever `keep` says. A CRD is exempt. */
export function noHookDeletesData(to: ReleaseRecord, snapshot: Snapshot): Check | undefined {
  const lost = rollbackHooksOf(to).filter((hook) => {
    const { kind, name } = hook.ref;
    const isRisky = mayHoldData(kind) || valueAt(hook.manifest, ['spec', 'volumeClaimTemplates']) !== undefined;
    if (!name || !isRisky || partsOfKind(kind).name === 'CustomResourceDefinition') return false;
    const live = lookUp(hook, snapshot);
    return live.state === 'found' ? mayHoldData(kind) || deletesItsClaims(live.value) : live.state === 'unread';
  });
  if (lost.length === 0) return undefined;
  return refuse('data', `Helm would delete ${namesOf(lost)} to run it as a rollback hook, and data may go with that`, {
    description: 'If it holds nothing that you need, delete it yourself. Otherwise run helm rollback with --no-hooks',
  });
}

/** Some versions of Helm take it for two objects, and delete the one: https://github.com/helm/helm/issues/31656 */
export function noVersionChangeDeletesData(
  from: ReleaseRecord,
  to: ReleaseRecord,
  snapshot: Snapshot,
): Check | undefined {
  const wanted = objectsByKey(to);
  const lost = from.objects.filter((object) => {
    const other = wanted.get(keyOf(object.ref));
    const differs = other && other.manifest.apiVersion !== object.manifest.apiVersion;
    return differs && mayHoldData(object.ref.kind) && isDeletedByHelm(object, snapshot);
  });
  if (lost.length === 0) return undefined;
  const summary = `The earlier revision has ${namesOf(lost)} under another apiVersion. Some versions of Helm then delete it, and data may go with that`;
  return refuse('data', summary, {
    description: 'Annotate each with helm.sh/resource-policy=keep, then run this again',
  });
}
