// Fills in which revision a workload and its pods are on, where a trimmed file leaves that out.
import { isDeepStrictEqual } from 'node:util';
import { groupBy, isRecord } from '../base/collections.ts';
import type { ApiObject, DaemonSet, Deployment, PodTemplate, ReplicaSet } from '../kube/api.ts';
import { conditionOf, controllerOf, keyOfRef, latest, oldestFirst, refOf } from '../kube/objects.ts';
import { podGenerationOf, TEMPLATE_GENERATION } from '../workloads/daemon-set.ts';
import { progressSubjectOf, REVISION, templateOf } from '../workloads/deployment.ts';
import { isObserved } from '../workloads/rollout.ts';

const withAnnotation = <T extends ApiObject>(object: T, key: string, value: number): T => ({
  ...object,
  metadata: { ...object.metadata, annotations: { ...object.metadata.annotations, [key]: String(value) } },
});

const withTemplate = <T extends Deployment | ReplicaSet>(object: T, template: PodTemplate): T => ({
  ...object,
  spec: { ...object.spec, template },
});

const revisionOf = ({ metadata }: ReplicaSet): number => Number(metadata.annotations?.[REVISION] ?? 0);

/** ReplicaSets with no revision numbers are numbered by age, and then by their order in the file. */
const numbered = (sets: readonly ReplicaSet[]): readonly ReplicaSet[] =>
  sets.some(revisionOf) ? sets : sets.toSorted(oldestFirst).map((set, at) => withAnnotation(set, REVISION, at + 1));

/** `own`, with the fields that only `other` has. The items of a list are matched by name. */
function completed<T>(own: T, other: unknown): T {
  if (Array.isArray(own) && Array.isArray(other)) {
    const byName = groupBy(other, (item) => item?.name);
    return own.map((item) => completed(item, byName.get(item?.name)?.[0])) as T;
  }
  if (!isRecord(own) || !isRecord(other)) return own;
  const fields = Object.entries(own).map(([key, value]) => [key, completed(value, other[key])]);
  return { ...other, ...Object.fromEntries(fields) };
}

/**
 * A Deployment's current ReplicaSet is found by comparing templates, which may have been trimmed differently. If the
 * Deployment's status says that it is rolling out its newest ReplicaSet, the two had the same template.
 */
function withSharedTemplate(deployment: Deployment, sets: readonly ReplicaSet[]): ApiObject[] {
  const { spec, status } = deployment;
  const [newest] = sets.toSorted((a, b) => revisionOf(b) - revisionOf(a));
  const isRollingOut =
    isObserved(deployment) &&
    !spec.paused &&
    spec.strategy?.type !== 'Recreate' &&
    conditionOf(deployment, 'Progressing')?.reason !== 'NewReplicaSetAvailable';
  if (!newest || !isRollingOut || newest.metadata.name !== progressSubjectOf(deployment)) return [];
  // With updated pods counted, no templates are compared.
  if (status?.updatedReplicas || sets.some((set) => isDeepStrictEqual(templateOf(set), spec.template))) return [];
  const template = completed(spec.template, templateOf(newest));
  const labels = { ...newest.spec.template.metadata?.labels, ...template.metadata?.labels };
  const ofSet = withTemplate(newest, { ...template, metadata: { ...template.metadata, labels } });
  return [withTemplate(deployment, templateOf(ofSet)), ofSet];
}

/** If the status counts any pod as updated, those of the latest generation are. */
function withGeneration(set: DaemonSet, children: readonly ApiObject[]): DaemonSet {
  const hasRevisions = children.some(({ kind }) => kind === 'ControllerRevision');
  if (hasRevisions || set.metadata.annotations?.[TEMPLATE_GENERATION]) return set;
  const pods = children.filter((child) => child.kind === 'Pod');
  const generation = set.status?.updatedNumberScheduled ? latest(pods.map(podGenerationOf)) : set.metadata.generation;
  return generation === undefined ? set : withAnnotation(set, TEMPLATE_GENERATION, generation);
}

export function withImpliedRevisions(objects: readonly ApiObject[]): ApiObject[] {
  const childrenOf = groupBy(objects, (object) => controllerOf(object)?.uid);
  const setsOf = new Map(
    [...childrenOf].map(([uid, children]) => [uid, numbered(children.filter((child) => child.kind === 'ReplicaSet'))]),
  );
  const changed = objects.flatMap((object): ApiObject[] => {
    const { uid } = object.metadata;
    if (object.kind === 'Deployment') return withSharedTemplate(object, setsOf.get(uid) ?? []);
    return object.kind === 'DaemonSet' ? [withGeneration(object, childrenOf.get(uid) ?? [])] : [];
  });
  // A file written by hand may repeat a uid, but `linked` leaves one object of each kind, namespace and name.
  const idOf = (object: ApiObject) => keyOfRef(refOf(object));
  const byId = new Map([...[...setsOf.values()].flat(), ...changed].map((object) => [idOf(object), object]));
  return objects.map((object) => byId.get(idOf(object)) ?? object);
}
