// The objects that get no dry run: the real apply would not send them, or the server might store them.

import { memoized, valueAt } from '../../../base/collections.ts';
import { HELM_RELEASE_NAME } from '../../../kube/annotations.ts';
import { valueIn } from '../../../snapshot/snapshot.ts';
import type { Cluster } from '../../../snapshot/source.ts';
import type { PlannedApply } from '../apply/plan.ts';
import { annotationsOf } from '../apply/written.ts';

/** Why the real apply does not send the manifest as it is written. */
export function reasonNotSent({ body, method, stored, ref }: PlannedApply): string | undefined {
  if (valueAt(body, ['sops', 'mac'])) return 'it is encrypted with SOPS';
  const live = valueIn(stored);
  const flux = (name: string) => String(annotationsOf(body)[`kustomize.toolkit.fluxcd.io/${name}`]).toLowerCase();
  if (flux('ssa') === 'ignore' || flux('reconcile') === 'disabled' || (live && flux('ssa') === 'ifnotpresent')) {
    return 'Flux does not apply it';
  }
  // The files in a chart's `crds` folder are installed once, without the marks of the release.
  const isCrd = ref.kind.startsWith('CustomResourceDefinition.');
  if (isCrd && live && method.tool === 'Helm' && !annotationsOf(live)[HELM_RELEASE_NAME])
    return 'Helm does not upgrade it';
  return undefined;
}

/** A server that extends the API may ignore `dryRun` and store the object, so only CRDs and built-in kinds are sent. */
async function readReasonUnsafe(cluster: Cluster, apiVersion: string): Promise<string | undefined> {
  const [group = '', version] = apiVersion.split('/');
  if (!group.includes('.') || group.endsWith('.k8s.io')) return undefined;
  const registered = await cluster.read((snapshot) =>
    snapshot.get('APIService.apiregistration.k8s.io', undefined, `${version}.${group}`),
  );
  if (registered.state === 'unread') return `its APIService cannot be read (${registered.reason})`;
  return valueAt(valueIn(registered), ['spec', 'service']) ? 'its own API server may ignore a dry run' : undefined;
}

const reasonsUnsafeIn = memoized((_cluster: Cluster) => new Map<string, Promise<string | undefined>>());

/** Each API version is looked up once. */
export function reasonUnsafeToSend(cluster: Cluster, apiVersion: string): Promise<string | undefined> {
  const reasons = reasonsUnsafeIn(cluster);
  const reason = reasons.get(apiVersion) ?? readReasonUnsafe(cluster, apiVersion);
  reasons.set(apiVersion, reason);
  return reason;
}
