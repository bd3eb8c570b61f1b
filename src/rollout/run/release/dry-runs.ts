// Asks the server about the writes of a Helm rollback. Helm makes them one by one, so a rejection would leave half done.

import { valueAt } from '../../../base/collections.ts';
import type { LiveCluster } from '../../../cluster/cluster.ts';
import { withoutNulls } from '../../../input/nulls.ts';
import type { Ref } from '../../../kube/api.ts';
import { argumentOf } from '../../../kube/objects.ts';
import { parseQuantity } from '../../../kube/quantity.ts';
import { isCustomKind, RESOURCES } from '../../../kube/resources.ts';
import type { Check } from '../../../plan/guard-result.ts';
import { refuse } from '../../../plan/guards.ts';
import { valueIn } from '../../../snapshot/snapshot.ts';
import type { WriteTarget } from '../../../snapshot/source.ts';
import { withoutReleaseValues, withoutSecretData } from '../../release/helm-error.ts';
import type { ReleasePlan } from '../../release/plan.ts';
import { keyOf, type ReleaseObject, type ReleaseRecord } from '../../release/record.ts';

/**
 * A role, or a field that cannot be changed. Other rejections are left to Helm: this apply removes no field, so its
 * result can be invalid where Helm's is not.
 */
const FORBIDDEN = /cannot (?:patch|create) resource/;
const IMMUTABLE = /immutable|updates to statefulset spec|can not be less than/;

/** These fail a rollback even if both revisions state the same, once a claim has been grown outside Helm. */
const ALWAYS_TRIED = ['StatefulSet', 'PersistentVolumeClaim'];

const AT_ONCE = 8;

const stopsAt = (ref: Ref): string => `Helm would stop part of the way, at ${argumentOf(ref)}`;

async function targetOf({ ref, manifest }: ReleaseObject, cluster: LiveCluster): Promise<WriteTarget | undefined> {
  const { kind } = ref;
  if (!isCustomKind(kind)) return { ...ref, namespace: RESOURCES[kind].namespaced ? ref.namespace : undefined };
  const served = await cluster.read((snapshot) => valueIn(snapshot.resource(kind)));
  if (!served) return undefined;
  const resource = { ...served, apiVersion: manifest.apiVersion ?? served.apiVersion };
  return { ...ref, namespace: served.namespaced ? ref.namespace : undefined, resource };
}

/** After `resize`, every earlier revision has the old size, and the server's message does not name the field. */
async function resizedSince({ ref, manifest }: ReleaseObject, cluster: LiveCluster): Promise<Check | undefined> {
  if (ref.kind !== 'StatefulSet') return undefined;
  const live = await cluster.read((snapshot) => valueIn(snapshot.get('StatefulSet', ref.namespace, ref.name)));
  const stated = [valueAt(manifest.spec, ['volumeClaimTemplates'])].flat();
  const sizeOf = (template: unknown) => String(valueAt(template, ['spec', 'resources', 'requests', 'storage']));
  for (const template of live?.spec.volumeClaimTemplates ?? []) {
    const name = template.metadata?.name;
    const earlier = stated.find((one) => valueAt(one, ['metadata', 'name']) === name);
    const [now, then] = [sizeOf(template), sizeOf(earlier)];
    if (parseQuantity(then) === undefined || parseQuantity(then) === parseQuantity(now)) continue;
    const summary = `${stopsAt(ref)}: its claim template ${name} has ${now}, and cannot go back to ${then}`;
    return refuse('dry-run', summary, { description: `Run helm upgrade with the earlier values, but with ${now}` });
  }
  return undefined;
}

export async function rejectedWrites(
  cluster: LiveCluster,
  { changes }: ReleasePlan,
  from: ReleaseRecord,
  to: ReleaseRecord,
): Promise<Check[]> {
  const changed = new Set(changes.map(({ ref }) => keyOf(ref)));
  const objects = to.objects.filter(({ ref }) => changed.has(keyOf(ref)) || ALWAYS_TRIED.includes(ref.kind));

  async function tryOut(object: ReleaseObject): Promise<Check[]> {
    const target = await targetOf(object, cluster);
    const result =
      target &&
      (await cluster.write(
        { verb: 'apply', target, object: withoutNulls(object.manifest) as object },
        { dryRun: true, mask: (text) => withoutSecretData(text, [from, to]) },
      ));
    if (!result || result.ok) return [];
    // Helm 3 sends no patch for an object that stays as it is.
    const isForbidden = changed.has(keyOf(object.ref)) && FORBIDDEN.test(result.message);
    if (!isForbidden && !IMMUTABLE.test(result.message)) return [];
    const resized = !isForbidden && (await resizedSince(object, cluster));
    if (resized) return [resized];
    const reason = withoutReleaseValues(result.message, [from, to]);
    return [
      refuse('dry-run', `${stopsAt(object.ref)}: ${reason}`, {
        description: 'Have that allowed, or run helm upgrade with the earlier values and this one object as it is',
      }),
    ];
  }
  for (let start = 0; start < objects.length; start += AT_ONCE) {
    const [rejection] = (await Promise.all(objects.slice(start, start + AT_ONCE).map(tryOut))).flat();
    if (rejection) return [rejection];
  }
  return [];
}
