// Containers that are restarted because a liveness or startup probe fails.

import { formatDuration, SECOND } from '../../base/duration.ts';
import { plural } from '../../base/words.ts';
import type { Event, Pod, Probe } from '../../kube/api.ts';
import { refOf } from '../../kube/objects.ts';
import type { PodContainer } from '../../kube/pods.ts';
import { parseQuantity } from '../../kube/quantity.ts';
import { countOf, eventsOf, lastSeen } from '../../snapshot/events.ts';
import {
  containerEvents,
  type Exit,
  isBackingOff,
  keepsRestartingSlowly,
  lastExitOf,
  runningSince,
  titleOfContainer,
  wasStopped,
} from '../common/container-runs.ts';
import type { Fix } from '../finding.ts';
import { containerFix, logsFix } from '../fixes.ts';
import { LIMITS, outlasted } from '../limits.ts';
import { eventEvidence, evidenceOf, type RuleContext, type RuleFinding } from '../rule.ts';
import { hasReason, readProbeFailure, withProbeReading } from './log-evidence.ts';
import { findsNoServer, generalAdviceFor, killingProbeIn, type ProbeKind } from './messages.ts';
import { describeProbe, eventsWereDropped, lastFailureOf, probeOf, timingOf, wrongPortOf } from './probing.ts';

interface Kill {
  readonly kind: ProbeKind;
  readonly event?: Event;
}

const graceMsOf = (probe: Probe, pod: Pod): number =>
  (probe.terminationGracePeriodSeconds ?? pod.spec.terminationGracePeriodSeconds ?? 30) * SECOND;

/** Whether the run lasted just as long as this probe would have let it. */
function fitsProbe(probe: Probe, exit: Exit, pod: Pod): boolean {
  const { allowedMs, periodMs, timeoutMs, failureThreshold } = timingOf(probe);
  const lifeMs = exit.lifeMs - (exit.termination.exitCode === 137 ? graceMsOf(probe, pod) : 0);
  const slackMs = periodMs + timeoutMs * failureThreshold + 3 * SECOND;
  return exit.lifeMs > 0 && lifeMs >= allowedMs - periodMs - 2 * SECOND && lifeMs <= allowedMs + slackMs;
}

function killOf(pod: Pod, container: PodContainer, exit: Exit | undefined, context: RuleContext): Kill | undefined {
  const [event] = containerEvents(context.snapshot, pod, container, 'Killing').filter(({ message = '' }) =>
    killingProbeIn(message),
  );
  const kind = killingProbeIn(event?.message ?? '');
  if (event && kind && exit) {
    // The kubelet stops sending a pod's events after a burst of 25, so a late kill may have only an early event.
    return lastSeen(event) >= (exit.startedAt ?? 0) || wasStopped(exit) ? { kind, event } : undefined;
  }
  if (event && kind) return isStillFailing(pod, container, { kind, event }, context) ? { kind, event } : undefined;

  const eventsGone = eventsOf(context.snapshot, pod, 'Started', 'Scheduled').length === 0;
  if (!exit || !wasStopped(exit)) return undefined;
  const fitting = (['startup', 'liveness'] as const).find((each) => {
    const probe = probeOf(container, each);
    return probe && fitsProbe(probe, exit, pod) && (eventsGone || lastFailureOf(pod, container, each, context));
  });
  if (fitting) return { kind: fitting };
  return failedLivenessUntilStopped(pod, container, exit, context) ? { kind: 'liveness' } : undefined;
}

/** The kubelet limits a pod's events. Failed probes can use up that limit, so that no event reports the kill. */
function failedLivenessUntilStopped(pod: Pod, container: PodContainer, exit: Exit, context: RuleContext): boolean {
  const { livenessProbe } = container.spec;
  const failure = lastFailureOf(pod, container, 'liveness', context);
  if (!livenessProbe || !failure || !eventsWereDropped(pod, context)) return false;
  const { periodMs, timeoutMs, failureThreshold } = timingOf(livenessProbe);
  const graceMs = exit.termination.exitCode === 137 ? graceMsOf(livenessProbe, pod) : 0;
  const failingFrom = (exit.finishedAt ?? 0) - graceMs - (failureThreshold + 1) * Math.max(periodMs, timeoutMs);
  return lastSeen(failure.event) >= failingFrom;
}

/** The probe that ended this run, if one did. */
export function probeThatKilled(
  pod: Pod,
  container: PodContainer,
  exit: Exit,
  context: RuleContext,
): ProbeKind | undefined {
  const { livenessProbe, startupProbe } = container.spec;
  return livenessProbe || startupProbe ? killOf(pod, container, exit, context)?.kind : undefined;
}

/**
 * For a container with no recent exit. It is still failing if it is backing off, is being killed, or has not yet passed
 * the probe since its restart.
 */
function isStillFailing(
  pod: Pod,
  container: PodContainer,
  { kind, event }: Required<Kill>,
  context: RuleContext,
): boolean {
  const since = runningSince(container);
  const probe = probeOf(container, kind);
  if (since === undefined || !probe) return isBackingOff(container);
  if (lastSeen(event) > since) return true;
  if (kind === 'startup') return !container.status?.started;

  const failure = lastFailureOf(pod, container, kind, context);
  const { allowedMs, delayMs, periodMs, timeoutMs, failureThreshold } = timingOf(probe);
  const nextKillMs = allowedMs + timeoutMs * failureThreshold + LIMITS.recoveryMarginMs;
  const failedAt = failure ? lastSeen(failure.event) : 0;
  if (failedAt > since + SECOND && !outlasted(context, failedAt, nextKillMs)) return true;

  const exit = lastExitOf(container);
  if (exit && lastSeen(event) >= (exit.startedAt ?? 0)) {
    if (countOf(event) > 2 && keepsRestartingSlowly(container, context)) return true;
    // The probe never passed in the last run, and has yet to be tried in this one.
    const untried = delayMs > 0 && !outlasted(context, since, delayMs + periodMs + timeoutMs);
    if (untried && fitsProbe(probe, exit, pod)) return true;
  }
  if (failedAt > since + SECOND) return false;
  const killedAtOnce = (exit?.lifeMs ?? 0) < LIMITS.crashLoopMs;
  const unproven = !container.status?.ready || countOf(event) > 1;
  return killedAtOnce && unproven && !outlasted(context, since, nextKillMs);
}

function moreTimeFix(probe: Probe, { spec }: PodContainer, { rollout }: RuleContext): Fix {
  const { httpGet, tcpSocket, grpc, exec } = probe;
  const failureThreshold = 60 + Math.ceil(timingOf(probe).allowedMs / 5000);
  const startupProbe = { httpGet, tcpSocket, grpc, exec, periodSeconds: 5, failureThreshold };
  return containerFix('Give it five more minutes to start', rollout, spec.name, { startupProbe });
}

function cpuLimitClause({ spec }: PodContainer): string {
  const limit = spec.resources?.limits?.cpu;
  return limit && (parseQuantity(limit) ?? 1) < 1 ? `, and its CPU limit of ${limit} may slow it down` : '';
}

function adviceFor(
  kind: ProbeKind,
  pod: Pod,
  container: PodContainer,
  context: RuleContext,
  needsTime = false,
): { detail?: string; fix: Fix } {
  const probe = probeOf(container, kind) ?? {};
  const { allowedMs, timeoutMs } = timingOf(probe);
  const failure = lastFailureOf(pod, container, kind, context);
  const cause = failure?.cause;
  if (needsTime) return { fix: moreTimeFix(probe, container, context) };
  const wrongPort =
    !cause || cause === 'refused' || cause === 'no-port' ? wrongPortOf(pod, container, kind, context) : undefined;
  if (wrongPort) return wrongPort;
  if (cause === 'timeout') {
    const detail = `The probe's timeout is ${formatDuration(timeoutMs)} (timeoutSeconds)${cpuLimitClause(container)}`;
    const slowStart =
      kind === 'startup' || !container.spec.startupProbe
        ? '. If it is still starting then, allow more time in a startupProbe'
        : '';
    return { detail, fix: { description: `${generalAdviceFor(failure)}${slowStart}` } };
  }
  if (cause !== 'refused' && !findsNoServer(failure)) return { fix: { description: generalAdviceFor(failure) } };

  return {
    detail: `It is not listening within the ${formatDuration(allowedMs)} that the probe allows, which may be too little time to start${cpuLimitClause(container)}`,
    fix: moreTimeFix(probe, container, context),
  };
}

/** `exit` is the exit that the container has not recovered from, if there is one. */
export function probeKillOf(
  pod: Pod,
  container: PodContainer,
  exit: Exit | undefined,
  context: RuleContext,
): RuleFinding | undefined {
  if (!container.spec.livenessProbe && !container.spec.startupProbe) return undefined;
  const kill =
    exit || runningSince(container) || isBackingOff(container) ? killOf(pod, container, exit, context) : undefined;
  const probe = kill && probeOf(container, kill.kind);
  if (!kill || !probe) return undefined;

  const failure = lastFailureOf(pod, container, kill.kind, context);
  const run = { pod, container, exit: exit ?? lastExitOf(container), context };
  const reading = readProbeFailure(kill.kind, failure, run);
  const readLog = logsFix(pod, container.spec.name, run.exit?.previous ?? false);
  const { detail, fix } = hasReason(reading)
    ? { detail: undefined, fix: readLog }
    : adviceFor(kill.kind, pod, container, context, reading.explanation?.needsTime);
  const allowed = formatDuration(timingOf(probe).allowedMs);
  const restarts = `It has had ${plural(container.status?.restartCount ?? 0, 'restart')}`;
  const inferred = `The events are gone; its last run was stopped after the ${allowed} that the probe allows`;
  const events = [failure?.event, kill.event].flatMap((event) => (event ? eventEvidence(pod, event) : []));
  const limit = kill.kind === 'startup' ? `, which allows ${allowed}` : '';
  const finding: RuleFinding = {
    id: kill.kind === 'startup' ? 'startup-probe-failing' : 'liveness-probe-failing',
    key: container.spec.name,
    // A correct probe can fail because of a dependency, so the spec is the culprit only if a patch to it would help.
    culprit: fix === readLog ? undefined : fix.intent && refOf(context.rollout.workload),
    summary: `${titleOfContainer(container)} is killed by its ${kill.kind} probe (${describeProbe(probe)})${limit}${failure ? `: ${failure.answer}` : ''}`,
    error: failure?.answer,
    details: [detail ?? [], events.length ? restarts : `${restarts}. ${inferred}`].flat(),
    evidence: events.length
      ? events
      : [evidenceOf(pod, `exit code ${exit?.termination.exitCode} after ${formatDuration(exit?.lifeMs ?? 0)}`)],
    fixes: [fix],
  };
  return withProbeReading(finding, reading, run);
}
