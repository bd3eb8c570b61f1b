// What a Service's or a budget's selector matches, and what it nearly matches.

import { groupBy, memoized, unique } from '../../base/collections.ts';
import { nearest } from '../../base/words.ts';
import type { LabelSelector, Labels, Pod, Workload } from '../../kube/api.ts';
import { controllerOf } from '../../kube/objects.ts';
import { isFinished } from '../../kube/pods.ts';
import { WORKLOAD_KINDS, workloadKindOf } from '../../kube/resources.ts';
import { selects } from '../../kube/selector.ts';
import { LabelIndex } from '../../kube/selector-index.ts';
import { itemsIn, NOT_READ, type Snapshot, type Trace } from '../../snapshot/snapshot.ts';
import { adapterOf } from '../../workloads/index.ts';

export const podLabelsOf = memoized(
  (workload: Workload): Labels => adapterOf(workload).template.metadata?.labels ?? {},
);

const indexOf = memoized((workloads: readonly Workload[]) => {
  const index = new LabelIndex<Workload>();
  for (const workload of workloads) index.add(podLabelsOf(workload), workload);
  return index;
});

/** The pods or templates that a selector matches. It uses an index, as a survey asks this for every Service. */
export const selectedBy = <W extends Workload>(selector: LabelSelector | undefined, all: readonly W[]): W[] =>
  indexOf(all)
    .candidatesFor(selector)
    .filter((workload): workload is W => selects(selector, podLabelsOf(workload)));

export const podsLabelled = (matchLabels: Labels, pods: readonly Pod[]): Pod[] =>
  selectedBy({ matchLabels }, pods).filter((pod) => !isFinished(pod));

/** By namespace, for as long as one question is being answered. */
const knownMakers = memoized((_: Trace) => new Map<string, Workload[]>());

/**
 * The workloads whose templates say which pods the namespace should have, so not a Deployment's old ReplicaSets.
 * Undefined if the cluster did not list some of them.
 */
export function podMakersIn(namespace: string, snapshot: Snapshot): Workload[] | undefined {
  const listings = WORKLOAD_KINDS.filter((kind) => kind !== 'Pod').map((kind) => snapshot.list(kind, namespace));
  if (listings.some((one) => one.state === 'unread' && (one.pending || one.reason !== NOT_READ))) return undefined;
  const known = knownMakers(snapshot.trace);
  const makers =
    known.get(namespace) ??
    listings
      .flatMap((listing) => itemsIn<Workload>(listing))
      .filter((workload) => !workloadKindOf(controllerOf(workload) ?? {}) && !adapterOf(workload).ended);
  known.set(namespace, makers);
  return makers;
}

export interface NearMiss {
  readonly workload: Workload;
  /** The selector's one label that the workload's pods lack. */
  readonly key: string;
  /** The label that they have in its place, if any. */
  readonly instead?: readonly [key: string, value: string];
  /** The two are spelt almost alike, so this is very likely the workload that was meant. */
  readonly isTypo: boolean;
}

const areAlike = (a: string, b: string): boolean => Boolean(nearest(a, [b]) ?? nearest(b, [a]));

function nearMissOf(matchLabels: Labels, workload: Workload, ownName: string): NearMiss | undefined {
  const labels = podLabelsOf(workload);
  const wanted = Object.entries(matchLabels);
  const [unmet, ...moreUnmet] = wanted.filter(([key, value]) => labels[key] !== value);
  if (!unmet || moreUnmet.length > 0) return undefined;
  const [key, value] = unmet;
  const instead = Object.entries(labels).find(([otherKey, otherValue]) =>
    Object.hasOwn(labels, key) ? otherKey === key : otherValue === value && !Object.hasOwn(matchLabels, otherKey),
  );
  const isTypo = instead !== undefined && (instead[0] !== key || areAlike(value, instead[1]));
  const isRelated = isTypo || wanted.length > 1 || workload.metadata.name === ownName;
  return isRelated ? { workload, key, instead, isTypo } : undefined;
}

/** Comparing each selector with each workload would take quadratic time where most selectors are wrong. */
const MOST_COMPARED_WITH_ALL = 50;
const MOST_SHARING_LABELS = 20;

const comparedWithAll = memoized((_: readonly Workload[]) => new Set<string>());
const byName = memoized((makers: readonly Workload[]) => groupBy(makers, ({ metadata }) => metadata.name));

/** All of them for the first selectors. For later ones, the namesakes, and those that have the selector's other labels. */
function candidatesFor(matchLabels: Labels, makers: readonly Workload[], ownName: string): readonly Workload[] {
  const compared = comparedWithAll(makers);
  if (compared.size < MOST_COMPARED_WITH_ALL) compared.add(ownName);
  if (compared.has(ownName)) return makers;
  const sharing = Object.keys(matchLabels).flatMap((key) => {
    const { [key]: _, ...others } = matchLabels;
    return indexOf(makers).candidatesFor({ matchLabels: others }).slice(0, MOST_SHARING_LABELS);
  });
  return unique([...(byName(makers).get(ownName) ?? []), ...sharing]);
}

/** The workloads that differ from a selector in one label, the likeliest first. `ownName` is the selecting object's. */
export function nearMissesOf(matchLabels: Labels, makers: readonly Workload[], ownName: string): NearMiss[] {
  const score = ({ workload, isTypo }: NearMiss) => 2 * Number(workload.metadata.name === ownName) + Number(isTypo);
  return candidatesFor(matchLabels, makers, ownName)
    .flatMap((workload) => nearMissOf(matchLabels, workload, ownName) ?? [])
    .sort((a, b) => score(b) - score(a));
}

/** `have app=web`, or `have no label tier`. */
export const nearMissText = ({ key, instead }: NearMiss): string =>
  instead ? `have ${instead.join('=')}` : `have no label ${key}`;
