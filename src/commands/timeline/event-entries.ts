// What the cluster's events say about scaling, evictions and warnings. Those that repeat become one entry.

import { groupBy, sum, unique } from '../../base/collections.ts';
import { SECOND } from '../../base/duration.ts';
import type { Event } from '../../kube/api.ts';
import { earliest, latest, refOf } from '../../kube/objects.ts';
import { isActive } from '../../kube/pods.ts';
import { maskCredentials } from '../../masking/mask.ts';
import { COMBINED, countOf, firstSeen, lastSeen } from '../../snapshot/events.ts';
import type { Rollout } from '../../workloads/rollout.ts';
import type { Entry, Subject } from './report.ts';

const EVICTION_REASONS = ['Evicted', 'Preempted', 'Preempting', 'TaintManagerEviction', 'EvictedByVPA'];
/** These only repeat a restart or a failed pull that has an entry of its own. */
const REDUNDANT_WARNINGS = /^(Back-off |Error: (ErrImagePull|ImagePullBackOff)$)/;

/** The Deployment controller reacts to a change within this. */
const CONTROLLER_DELAY_MS = 2 * SECOND;

const componentOf = ({ source, reportingComponent }: Event) => source?.component || reportingComponent || undefined;

/** `Scaled up replica set web-5d9 from 1 to 3`; before Kubernetes 1.32, `... to 3 from 1`. */
function scalingIn(event: Event) {
  const { message = '' } = event;
  const [set, to, from = '0'] = [/replica set (\S+)/, / to (\d+)/, / from (\d+)/].map(
    (part) => part.exec(message)?.[1],
  );
  // A repeated event has the times of its first and last occurrence. A combined one has only the last one's message.
  const times = unique([...(message.startsWith(COMBINED) ? [] : [firstSeen(event)]), lastSeen(event)]);
  return set && to ? times.map((time) => ({ set, from, to, time })) : [];
}

/**
 * Replays the counts of a Deployment's ReplicaSets. A change is a step of a rollout, and no scaling, while another
 * ReplicaSet has pods, or just after one has lost its last. `explained` are entries that account for a change.
 */
function deploymentScalings(rollout: Rollout, events: readonly Event[], explained: readonly Entry[]): Entry[] {
  const scalings = events
    .filter(({ reason }) => reason === 'ScalingReplicaSet')
    // Times are in whole seconds; an event's name ends in the nanosecond at which it was first seen.
    .sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1))
    .flatMap(scalingIn)
    .sort((a, b) => a.time - b.time);
  const counts = new Map(scalings.toReversed().map(({ set, from }) => [set, from]));
  const lastIndexes = new Map(scalings.map(({ set }, index) => [set, index]));
  const hasPods = new Set(rollout.revisions.flatMap(({ name, pods }) => (pods.some(isActive) ? name : [])));
  return scalings.flatMap(({ set, from, to, time }, index) => {
    // After ten events Kubernetes keeps only the latest, so the one that emptied a ReplicaSet may be lost.
    counts.set(set, lastIndexes.get(set) === index && !hasPods.has(set) ? '0' : to);
    const isNear = (other: { time: number }) => Math.abs(other.time - time) <= CONTROLLER_DELAY_MS;
    const isStep =
      [...counts].some(([other, count]) => other !== set && count !== '0') ||
      [scalings[index - 1], scalings[index + 1]].some((other) => other && other.set !== set && isNear(other)) ||
      // Recreate empties the old ReplicaSet, and fills the new one only once the pods have gone.
      (to === '0' && scalings[index + 1] !== undefined && scalings[index + 1]?.set !== set);
    if (isStep || explained.some(isNear)) return [];
    return { time, ...refOf(rollout.workload), what: 'scale', summary: `Scaled from ${from} to ${to}` };
  });
}

const autoscalings = (subject: Subject, events: readonly Event[]): Entry[] =>
  events
    .filter(({ reason }) => reason === 'SuccessfulRescale')
    .map((event) => ({
      time: lastSeen(event),
      ...subject,
      what: 'scale',
      summary: (event.message ?? '').replace(/^New size: (\d+); reason: /, 'Scaled to $1: '),
      by: `autoscaler ${event.involvedObject.name}`,
    }));

function repeated(subject: Subject, shown: Event, events: readonly Event[]): Entry {
  const what = typeOf(shown) ?? 'warning';
  const count = sum(events.map(countOf));
  return {
    time: earliest(events.map(firstSeen)) ?? 0,
    ...subject,
    what,
    summary: maskCredentials(`${shown.reason}: ${(shown.message ?? '').replace(COMBINED, '')}`),
    by: what === 'eviction' ? componentOf(shown) : undefined,
    ...(count > 1 && { count, lastTime: latest(events.map(lastSeen)) }),
  };
}

/** The message without what differs from pod to pod: names with a hyphen, counts and addresses. */
const wordingOf = ({ message = '' }: Event): string =>
  message
    .replace(COMBINED, '')
    .split(' ')
    .filter((word) => !/[\d-]/.test(word))
    .join(' ');

/** What the events say now is dated apart from what they said before, or it would seem to have begun earlier. */
function entriesOfReason(subject: Subject, events: readonly Event[]): Entry[] {
  const newest = events.reduce((best, event) => (lastSeen(event) >= lastSeen(best) ? event : best));
  const wording = wordingOf(newest);
  const byWording = groupBy(events, (event) => (wordingOf(event) === wording ? 'same' : 'other'));
  const others = byWording.get('other');
  const oldest = others?.reduce((best, event) => (firstSeen(event) < firstSeen(best) ? event : best));
  return [
    ...(others && oldest ? [repeated(subject, oldest, others)] : []),
    repeated(subject, newest, byWording.get('same') ?? []),
  ];
}

function typeOf({ reason = '', message = '', type }: Event): 'eviction' | 'warning' | undefined {
  if (EVICTION_REASONS.includes(reason)) return message.startsWith('Cancelling') ? undefined : 'eviction';
  return type === 'Warning' && !REDUNDANT_WARNINGS.test(message) ? 'warning' : undefined;
}

export const troubleEntries = (subject: Subject, events: readonly Event[]): Entry[] =>
  [...groupBy(events, (event) => typeOf(event) && event.reason).values()].flatMap((same) =>
    entriesOfReason(subject, same),
  );

/** `events` are those of the workload and of all that it owns. `revisions` are its entries of that type. */
export function scaleEntries(rollout: Rollout, events: readonly Event[], revisions: readonly Entry[]): Entry[] {
  const automatic = autoscalings(refOf(rollout.workload), events);
  return [...automatic, ...deploymentScalings(rollout, events, [...revisions, ...automatic])];
}
