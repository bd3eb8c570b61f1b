// Notes recent restarts and evictions from which the workload has recovered.

import { groupBy, sum, unique } from '../../base/collections.ts';
import { formatDuration, HOUR } from '../../base/duration.ts';
import { listOf, plural } from '../../base/words.ts';
import {
  keepsRestartingSlowly,
  lastExitOf,
  runningSince,
  titleOfContainer,
} from '../../causes/common/container-runs.ts';
import { exitCodeText } from '../../causes/common/exit-codes.ts';
import { endedWithNode } from '../../causes/common/node-restart.ts';
import type { Note } from '../../causes/finding.ts';
import { ageOf, outlasted } from '../../causes/limits.ts';
import { adviceOn, endedAt, evictionMessageOf } from '../../causes/nodes/evictions.ts';
import { evictionIn } from '../../causes/nodes/messages.ts';
import { probeThatKilled } from '../../causes/probes/kills.ts';
import type { RuleContext } from '../../causes/rule.ts';
import type { Pod } from '../../kube/api.ts';
import { createdAt, timeOf } from '../../kube/objects.ts';
import { containersOf, isFinished, type PodContainer, restartsOf } from '../../kube/pods.ts';

/** As long as events are kept, by default. */
export const RECENT_MS = HOUR;
const MAX_CONTAINERS = 3;

interface Restart {
  readonly pod: Pod;
  readonly container: PodContainer;
  readonly at: number;
  readonly withNode: boolean;
}

const note = (summary: string): Note => ({ id: 'recent-restarts', summary });

function recentRestartOf(pod: Pod, container: PodContainer, context: RuleContext): Restart[] {
  const { restartCount = 0, lastState } = container.status ?? {};
  const ended = lastState?.terminated;
  // An init container runs again with each new sandbox, without having failed.
  if (restartCount === 0 || (container.role === 'init container' && !ended?.exitCode)) return [];
  // The kubelet's clean-up can remove the last state.
  const at = timeOf(ended?.finishedAt) ?? runningSince(container);
  if (at === undefined || outlasted(context, at, RECENT_MS)) return [];
  return [{ pod, container, at, withNode: ended !== undefined && endedWithNode(pod, ended, context.snapshot) }];
}

function reasonOf({ pod, container }: Restart, context: RuleContext): string {
  const ended = container.status?.lastState?.terminated;
  if (!ended || ended.reason === 'ContainerStatusUnknown') return 'how it ended is not recorded';
  if (ended.reason === 'OOMKilled') return 'killed for lack of memory (OOMKilled)';
  const exit = lastExitOf(container);
  const probe = exit && probeThatKilled(pod, container, exit, context);
  if (probe) return `killed by its ${probe} probe`;
  return exitCodeText(ended.exitCode);
}

/** The pod is ready nearly all the time, so this is no fault: a worker may end on purpose after a fixed time. */
function repetitionOf({ pod, container }: Restart, context: RuleContext): string[] {
  const exit = lastExitOf(container);
  if (!exit || !keepsRestartingSlowly(container, context)) return [];
  const averageMs = (context.snapshot.now - (createdAt(pod) ?? 0)) / exit.restarts;
  if (averageMs > 2 * exit.lifeMs) return [];
  // A program that a probe stops may exit with 0 too.
  const endsByItself = exit.termination.exitCode === 0 && !container.spec.livenessProbe;
  const advice = endsByItself ? '. If that is not meant, give it a command that does not end' : '';
  return [`It keeps ending, the last time after a run of ${formatDuration(exit.lifeMs)}${advice}`];
}

/** `restarts` are of one container in several pods, the latest first. Only that one's events are read. */
function containerNote(restarts: readonly [Restart, ...Restart[]], context: RuleContext): Note {
  const [last] = restarts;
  const total = sum(restarts.map(({ container }) => container.status?.restartCount ?? 0));
  const others = restarts.length > 1 ? ` and ${restarts.length - 1} more` : '';
  // Kubernetes keeps the time of the last restart only, and the count over the pod's whole life.
  const count = `${plural(total, 'restart')} in all, in pod ${last.pod.metadata.name}${others}`;
  const summary = `${titleOfContainer(last.container)} restarted ${ageOf(context, last.at)} ago: ${reasonOf(last, context)} (${count})`;
  return note([summary, ...repetitionOf(last, context)].join('. '));
}

function nodeNote(restarts: readonly Restart[], context: RuleContext): Note[] {
  const [last] = restarts;
  if (!last) return [];
  const nodes = unique(restarts.map(({ pod }) => pod.spec.nodeName ?? ''));
  const pods = plural(unique(restarts.map(({ pod }) => pod)).length, 'pod');
  const subject =
    nodes.length > 1 ? `Nodes ${listOf(nodes, 3)} or their runtimes` : `Node ${listOf(nodes)} or its runtime`;
  return [note(`${subject} restarted ${ageOf(context, last.at)} ago, which restarted ${pods}`)];
}

export function restartNotes(pods: readonly Pod[], context: RuleContext): Note[] {
  const restarts = pods
    .filter((pod) => !isFinished(pod) && restartsOf(pod) > 0)
    .flatMap((pod) => containersOf(pod).flatMap((container) => recentRestartOf(pod, container, context)))
    .sort((a, b) => b.at - a.at);
  const byContainer = groupBy(restarts, ({ container, withNode }) => (withNode ? undefined : container.spec.name));
  return [
    ...[...byContainer.values()].slice(0, MAX_CONTAINERS).map((group) => containerNote(group, context)),
    ...nodeNote(
      restarts.filter(({ withNode }) => withNode),
      context,
    ),
  ];
}

interface PastEviction {
  readonly pod: string;
  readonly node: string | undefined;
  readonly at: number | undefined;
  readonly message: string;
  readonly count?: number;
}

export function evictionNote({ pod, node, at, message, count = 1 }: PastEviction, context: RuleContext): Note {
  const eviction = evictionIn(message);
  const { resource, ownLimit } = eviction;
  // Autoscalers and deschedulers give their own evictions the same reason.
  const isOfKubelet = /low on resource|Pressure/.test(message);
  const shortage = isOfKubelet ? `${node ? `node ${node}` : 'its node'} ran short of ${resource}` : message;
  const why = ownLimit ? `it used more ${resource} than ${ownLimit}` : shortage || 'no reason is recorded';
  const others = count > 1 ? ` (${count} pods in the last hour)` : '';
  // It will happen again only if the pod's own use brought it about.
  const { details = [], fixes = [] } = adviceOn(eviction);
  const remedy = ownLimit || details.length > 0 ? [...details, ...fixes.map(({ description }) => description)] : [];
  return note([`Pod ${pod} was evicted ${ageOf(context, at)} ago: ${why}${others}`, ...remedy].join('. '));
}

export function evictionNotes(pods: readonly Pod[], context: RuleContext): Note[] {
  const ended = pods
    .filter((pod) => isFinished(pod) && !outlasted(context, endedAt(pod), RECENT_MS))
    .sort((a, b) => (endedAt(b) ?? 0) - (endedAt(a) ?? 0));
  // To save requests, events are read only for the last pod that ended.
  const evicted = ended.filter((pod, index) =>
    index === 0 ? evictionMessageOf(pod, context) !== undefined : pod.status?.reason === 'Evicted',
  );
  const [last] = evicted;
  if (!last) return [];
  const message = evictionMessageOf(last, context) ?? '';
  const { metadata, spec } = last;
  return [
    evictionNote(
      { pod: metadata.name, node: spec.nodeName, at: endedAt(last), message, count: evicted.length },
      context,
    ),
  ];
}
