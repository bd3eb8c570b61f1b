// Containers that run, in a pod that is not ready.

import { formatDuration, HOUR, SECOND } from '../../base/duration.ts';
import { listOf } from '../../base/words.ts';
import type { Pod } from '../../kube/api.ts';
import { conditionOf, isDeleting, latest, refOf, timeOf } from '../../kube/objects.ts';
import { containersOf, isFinished, type PodContainer, readySince, restartsOf } from '../../kube/pods.ts';
import { eventsOf } from '../../snapshot/events.ts';
import { adapterOf } from '../../workloads/index.ts';
import { perContainer } from '../common/container-rules.ts';
import { runningSince, titleOfContainer } from '../common/container-runs.ts';
import type { Run } from '../crashes/checks/check.ts';
import { logsFix } from '../fixes.ts';
import { ageOf, LIMITS, longTaskMs, outlasted, severityAfter } from '../limits.ts';
import { eventEvidence, evidenceOf, type PodRule, type RuleContext, type RuleFinding } from '../rule.ts';
import { lastMovedAt } from '../undetermined/rules.ts';
import { flappingOf } from './flapping.ts';
import { hasReason, readProbeFailure, withProbeReading } from './log-evidence.ts';
import { generalAdviceFor, type ProbeFailure } from './messages.ts';
import { describeProbe, lastFailureOf, timingOf, wrongPortOf } from './probing.ts';
import { explainFromSpec } from './spec-evidence.ts';

/**
 * How long a program may take to become ready. A pod that became ready over 30 minutes after its start is ignored: it
 * had lost readiness in between.
 */
function slowStartMs({ rollout }: RuleContext): number {
  const took = rollout.pods.flatMap((pod) => {
    const ready = readySince(pod);
    const started = ready && restartsOf(pod) === 0 ? latest(containersOf(pod).map(runningSince)) : undefined;
    return ready && started && ready - started < HOUR / 2 ? ready - started : [];
  });
  return Math.max(LIMITS.slowStartMs, LIMITS.slowStartFactor * (latest(took) ?? 0));
}

/** What is wrong with a probe that no amount of waiting will satisfy. */
function misconfigurationOf({ cause, status }: ProbeFailure): string | undefined {
  if (cause === 'scheme') return 'The probe uses the wrong scheme or protocol';
  if (cause === 'no-command') return 'The probe runs a program that the image lacks';
  if (status === 404) return 'The program does not serve that path';
  return status === 401 || status === 403 || status === 405
    ? 'The program does not let the kubelet use that path'
    : undefined;
}

const starting = (container: PodContainer, since: number, context: RuleContext): RuleFinding => ({
  id: 'readiness-probe-failing',
  severity: 'routine',
  key: container.spec.name,
  summary: `${titleOfContainer(container)} started ${ageOf(context, since)} ago and is not ready yet`,
  evidence: [],
});

/** The program may still come up, so this is no fault yet. But an error that it keeps logging is worth showing now. */
function withinAllowance(run: Run, started: number, allowedMs: number): RuleFinding {
  const { pod, container, context } = run;
  const finding = starting(container, started, context);
  const limit = `It counts as a fault after ${formatDuration(allowedMs)}`;
  const failure = lastFailureOf(pod, container, 'readiness', context);
  const quiet = { ...finding, summary: `${finding.summary}${failure ? `: ${failure.answer}` : ''}. ${limit}` };
  if (!failure || !outlasted(context, started, LIMITS.routineMs)) return quiet;

  // The log decides no verdict here, so it is not reported as unchecked.
  const aside = { ...run, context: { ...context, snapshot: context.snapshot.fork() } };
  const reading = readProbeFailure('readiness', failure, aside);
  if (!reading.error || reading.isOneWarning) return quiet;
  const evidence = [eventEvidence(pod, failure.event)];
  const fixes = [logsFix(pod, container.spec.name, false)];
  return withProbeReading(
    { ...finding, severity: 'wait', faultAt: started + allowedMs, evidence, fixes },
    reading,
    run,
  );
}

/** When the pod stopped being ready, if that was during the container's present run. */
function lostReadinessAt(pod: Pod, started: number): number | undefined {
  const since = timeOf(conditionOf(pod, 'ContainersReady')?.lastTransitionTime);
  return since !== undefined && since > started + 2 * SECOND ? since : undefined;
}

const notReady = perContainer((pod, container, context) => {
  const { spec, status } = container;
  const started = runningSince(container);
  if (started === undefined || container.role === 'init container') return undefined;
  // A Job's pod does its work whether it is ready or not.
  if (adapterOf(context.rollout).runs === 'to-completion') return undefined;
  const flapping = flappingOf(pod, container, context);
  if (flapping || status?.ready) return flapping;
  // A startup probe sets its own limit, and kills when that runs out.
  if (!spec.readinessProbe || (spec.startupProbe && !status?.started)) return starting(container, started, context);

  const failure = lastFailureOf(pod, container, 'readiness', context);
  const refused = failure
    ? failure.cause === 'refused' || failure.cause === 'no-port'
    : eventsOf(context.snapshot, pod).length === 0;
  const lostAt = lostReadinessAt(pod, started);
  const wrongPort = refused && !lostAt ? wrongPortOf(pod, container, 'readiness', context) : undefined;
  const misconfiguration = wrongPort?.detail ?? (failure && misconfigurationOf(failure));
  const probeAllowsMs = timingOf(spec.readinessProbe).allowedMs;
  const allowedToStartMs =
    Math.max(probeAllowsMs, slowStartMs(context)) + (spec.startupProbe ? timingOf(spec.startupProbe).allowedMs : 0);
  const allowedMs = misconfiguration ? probeAllowsMs : allowedToStartMs;
  const run = { pod, container, context };
  if (!lostAt && !outlasted(context, started, allowedMs)) return withinAllowance(run, started, allowedMs);

  const history = lostAt
    ? `It was ready until ${ageOf(context, lostAt)} ago`
    : `It has not been ready in the ${ageOf(context, started)} since it started`;
  const slow =
    failure?.cause === 'timeout'
      ? `The probe's timeout is ${formatDuration(timingOf(spec.readinessProbe).timeoutMs)}`
      : [];
  // A probe that cannot pass fails whatever the log says.
  const reading =
    failure && misconfigurationOf(failure) && !lostAt
      ? { lines: [], explanation: explainFromSpec('readiness', failure, run) }
      : readProbeFailure('readiness', failure, run);
  const suspected = hasReason(reading) || lostAt ? undefined : misconfiguration;
  const finding: RuleFinding = {
    id: 'readiness-probe-failing',
    key: spec.name,
    culprit: suspected ? refOf(context.rollout.workload) : undefined,
    summary: `${titleOfContainer(container)} fails its readiness probe (${describeProbe(spec.readinessProbe)})${failure ? `: ${failure.answer}` : ''}`,
    error: failure?.answer,
    details: [suspected ?? history, slow].flat(),
    evidence: [failure ? eventEvidence(pod, failure.event) : evidenceOf(pod, `${spec.name}: running, not ready`)],
    fixes: [
      ...(hasReason(reading) ? [] : [wrongPort?.fix ?? { description: generalAdviceFor(failure) }]),
      logsFix(pod, spec.name, false),
    ],
    since: lostAt,
  };
  return withProbeReading(finding, reading, run);
});

const gateUnmet: PodRule = (pod, context) => {
  const containersReady = conditionOf(pod, 'ContainersReady');
  const unmet = (pod.spec.readinessGates ?? [])
    .map(({ conditionType }) => ({ type: conditionType, condition: conditionOf(pod, conditionType) }))
    .filter(({ condition }) => condition?.status !== 'True');
  const up = containersOf(pod).every(({ role, status }) => role === 'init container' || status?.ready);
  if (unmet.length === 0 || !up || isDeleting(pod) || isFinished(pod)) return undefined;

  const since = latest(
    [containersReady, ...unmet.map(({ condition }) => condition)].map((each) => timeOf(each?.lastTransitionTime)),
  );
  return {
    id: 'readiness-gate-unmet',
    severity: severityAfter(context, since ?? lastMovedAt(pod), longTaskMs(context)),
    summary: `The containers are ready, but readiness gate ${listOf(unmet.map(({ type }) => type))} is not met`,
    details: unmet.flatMap(({ condition }) => (condition?.message ? `Its controller says: ${condition.message}` : [])),
    evidence: unmet.map(({ type, condition }) =>
      evidenceOf(
        pod,
        `${type}: ${condition ? (condition.message ?? condition.reason ?? condition.status) : 'never set'}`,
      ),
    ),
    fixes: [{ description: "Look at the controller that sets this condition, often a load balancer's" }],
    since,
  };
};

export const READINESS_RULES: readonly PodRule[] = [notReady, gateUnmet];
