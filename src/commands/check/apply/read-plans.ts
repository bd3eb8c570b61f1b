// Reads what is stored for each object of the input, and plans its apply.

import { groupBy, uniqueBy } from '../../../base/collections.ts';
import { mapConcurrently } from '../../../base/concurrency.ts';
import { UsageError } from '../../../base/errors.ts';
import type { Client } from '../../../cluster/client.ts';
import { readStored, type StoredObject } from '../../../cluster/stored-objects.ts';
import { parseDocuments } from '../../../input/documents.ts';
import { objectsIn, type RawObject } from '../../../input/objects.ts';
import { HELM_RELEASE_NAME, HELM_RELEASE_NAMESPACE } from '../../../kube/annotations.ts';
import { type Lookup, valueIn } from '../../../snapshot/snapshot.ts';
import type { WriteTarget } from '../../../snapshot/source.ts';
import { withHelmOwnership } from './helm-ownership.ts';
import { type ApplyMethod, chooseMethod, DEFAULT_METHOD, lastMethodOf, type MethodFlags } from './method.ts';
import { type PlannedApply, planApply } from './plan.ts';
import { annotationsOf, textAt, type WrittenObject } from './written.ts';

const MAX_CONCURRENT_RELEASES = 4;

/** Undefined if the object has no place in the API: its kind is not served, or its `apiVersion` is malformed. */
export const targetOf = ({ ref, resource }: WrittenObject): WriteTarget | undefined =>
  resource.state === 'found' && /^(?:[a-z\d][a-z\d.-]*\/)?v\w+$/.test(resource.value.apiVersion)
    ? { ...ref, resource: resource.value }
    : undefined;

async function storedFor(objects: readonly WrittenObject[], client: Client) {
  const named = objects.flatMap((object) => {
    const target = object.isUnnamed ? undefined : targetOf(object);
    return target ? { object, target } : [];
  });
  const stored = await readStored(
    client,
    named.map(({ target }) => target),
  );
  return new Map(named.map(({ object }, index) => [object, stored[index]]));
}

/** A new object is assumed to be applied like most of the others. */
function commonMethodOf(methods: readonly ApplyMethod[]): ApplyMethod {
  const groups = [...groupBy(methods, (method) => JSON.stringify(method)).values()];
  const [commonest] = groups.sort((a, b) => b.length - a.length);
  return commonest ? { ...commonest[0], isKnown: false } : DEFAULT_METHOD;
}

function releaseToMergeWith(stored: StoredObject | undefined, { tool, isServerSide }: ApplyMethod) {
  const { [HELM_RELEASE_NAME]: name, [HELM_RELEASE_NAMESPACE]: namespace } = annotationsOf(stored);
  const isValid = [name, namespace].every((part) => /^[a-z\d][a-z\d.-]*$/.test(part ?? ''));
  return tool === 'Helm' && !isServerSide && name && namespace && isValid
    ? { name, namespace, key: `${namespace}/${name}` }
    : undefined;
}

const keyInRelease = (object: RawObject, namespace: string | undefined): string =>
  `${object.kind}/${namespace}/${textAt(object, 'metadata', 'name')}`;

/** The objects as Helm last rendered them. Empty if the release cannot be read: `managedFields` then stands in for it. */
async function renderedIn(release: { name: string; namespace: string }, client: Client) {
  const { releaseManifest } = await import('../../../cluster/helm-release.ts');
  const text = valueIn(await releaseManifest(client, release.namespace, release.name)) ?? '';
  const title = `release ${release.name}`;
  const objects = await parseDocuments(text, title)
    .then((documents) => objectsIn(documents, title))
    .catch((error: unknown) => {
      if (error instanceof UsageError) return [];
      throw error;
    });
  return new Map(
    objects.map((object) => [
      keyInRelease(object, textAt(object, 'metadata', 'namespace') ?? release.namespace),
      object,
    ]),
  );
}

export async function readPlans(
  objects: readonly WrittenObject[],
  flags: MethodFlags,
  client: Client,
): Promise<PlannedApply[]> {
  const storedByObject = await storedFor(objects, client);
  const seen = objects.map((object) => {
    const stored: Lookup<StoredObject> = storedByObject.get(object) ?? { state: 'absent' };
    return { object, stored, last: stored.state === 'found' ? lastMethodOf(stored.value, object.body) : undefined };
  });
  const common = commonMethodOf(seen.flatMap(({ last }) => last ?? []));
  const chosen = seen.map(({ object, stored, last }) => {
    const method = chooseMethod(flags, last ?? common, object.body);
    return { object, stored, method, release: releaseToMergeWith(valueIn(stored), method) };
  });

  const releases = uniqueBy(
    chosen.flatMap(({ release }) => release ?? []),
    ({ key }) => key,
  );
  const rendered = new Map(
    await mapConcurrently(
      releases,
      MAX_CONCURRENT_RELEASES,
      async (release) => [release.key, await renderedIn(release, client)] as const,
    ),
  );
  const plans = chosen.map(({ object, stored, method, release }) => {
    const key = keyInRelease(object.body, object.ref.namespace ?? release?.namespace);
    return planApply(object, stored, method, release && rendered.get(release.key)?.get(key));
  });
  return withHelmOwnership(plans);
}
