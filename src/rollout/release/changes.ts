// What a Helm rollback changes. Of the values, only images are given: any other may be a secret of the release.

import { isDeepStrictEqual } from 'node:util';
import { isRecord, valueAt } from '../../base/collections.ts';
import { listOf } from '../../base/words.ts';
import type { Ref, Workload } from '../../kube/api.ts';
import { argumentOf } from '../../kube/objects.ts';
import { containerSpecsOf } from '../../kube/pods.ts';
import { isRevised } from '../../kube/resources.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import type { Change } from '../../workloads/changes.ts';
import { isKeptByHelm } from '../../workloads/helm.ts';
import { rolloutOf } from '../../workloads/index.ts';
import {
  hasRollout,
  isFailedRollback,
  keyOf,
  liveObjectOf,
  lookUp,
  objectsByKey,
  type ReleaseObject,
  type ReleaseRecord,
  statedTemplateOf,
} from './record.ts';
import { hasStated, wasEditedOutsideHelm } from './templates.ts';

export interface ObjectChange {
  readonly ref: Ref;
  readonly action: 'change' | 'create' | 'delete';
  readonly isWorkload: boolean;
  /** Its pod template was edited outside Helm, and the rollback may overwrite that. */
  readonly wasEdited?: boolean;
  readonly images: readonly Change[];
}

export const namesOf = (some: readonly { readonly ref: Ref }[]): string =>
  listOf(some.map(({ ref }) => argumentOf(ref)));

function imageChanges(live: Workload | undefined, target: ReleaseObject): Change[] {
  if (!live || !isRevised(live)) return [];
  const stated = ['containers', 'initContainers']
    .flatMap((list) => valueAt(statedTemplateOf(target), ['spec', list]))
    .filter(isRecord);
  return containerSpecsOf(live.spec.template.spec).flatMap(({ name, image: before }) => {
    const after = stated.find((container) => container.name === name)?.image;
    return typeof after === 'string' && after !== before ? { path: `${name}.image`, before, after } : [];
  });
}

/** Helm reads its `keep` policy from the live object. */
export function isDeletedByHelm(object: ReleaseObject, snapshot: Snapshot): boolean {
  const live = lookUp(object, snapshot);
  if (live.state === 'absent') return false;
  return !isKeptByHelm(live.state === 'found' ? live.value : object.manifest);
}

export interface Revisions {
  /** The latest. Helm deletes what this has and `to` lacks. */
  readonly from: ReleaseRecord;
  /** The one whose objects are in the cluster: `from`, unless that was never applied. */
  readonly applied: ReleaseRecord;
  readonly to: ReleaseRecord;
}

export function changesOfRollback({ from, applied, to }: Revisions, snapshot: Snapshot): ObjectChange[] {
  const [present, wanted] = [objectsByKey(applied), objectsByKey(to)];
  const kept = to.objects.flatMap((object): ObjectChange[] => {
    const before = present.get(keyOf(object.ref));
    const isWorkload = hasRollout(object);
    const live = isWorkload ? (liveObjectOf(object, snapshot) as Workload | undefined) : undefined;
    const wasEdited =
      live && isRevised(live) && wasEditedOutsideHelm(rolloutOf(live, snapshot), statedTemplateOf(before));
    const isMissing = (isWorkload || !before) && lookUp(object, snapshot).state === 'absent';
    // A failed rollback states the earlier template, which the workload may not have been given.
    const wasLeftOut =
      isFailedRollback(applied) && live && isRevised(live) && !hasStated(live.spec.template, statedTemplateOf(object));
    if (!isMissing && !wasEdited && !wasLeftOut && isDeepStrictEqual(before?.manifest, object.manifest)) return [];
    const action = isMissing ? 'create' : 'change';
    return [{ ref: object.ref, action, isWorkload, wasEdited, images: imageChanges(live, object) }];
  });
  const deleted = from.objects
    .filter((object) => !wanted.has(keyOf(object.ref)) && isDeletedByHelm(object, snapshot))
    .map((object): ObjectChange => ({ ref: object.ref, action: 'delete', isWorkload: hasRollout(object), images: [] }));
  return [...kept, ...deleted];
}
