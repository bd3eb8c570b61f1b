// A pod that keeps going in and out of readiness. The finding is the same whether it is ready at this moment or not.

import { formatDuration } from '../../base/duration.ts';
import type { Pod } from '../../kube/api.ts';
import type { PodContainer } from '../../kube/pods.ts';
import { countOf, firstSeen, lastSeen } from '../../snapshot/events.ts';
import { titleOfContainer } from '../common/container-runs.ts';
import { logsFix } from '../fixes.ts';
import { ageOf } from '../limits.ts';
import { eventEvidence, type RuleContext, type RuleFinding } from '../rule.ts';
import { describeProbe, timingOf } from './probing.ts';
import { readinessLossOf, steadyAfterMs } from './readiness-history.ts';

export function flappingOf(pod: Pod, container: PodContainer, context: RuleContext): RuleFinding | undefined {
  const { name, readinessProbe } = container.spec;
  const loss = readinessLossOf(pod, container, context);
  if (!readinessProbe || !loss?.flapping) return undefined;

  const { event, answer, cause } = loss.failure;
  const span = formatDuration(lastSeen(event) - firstSeen(event));
  const change = container.status?.ready ? 'has been ready for' : 'has not been ready for';
  const timeout = formatDuration(timingOf(readinessProbe).timeoutMs);
  const description =
    cause === 'timeout'
      ? `Find out why it answers slowly at times, or raise the probe's timeoutSeconds from ${timeout}`
      : 'Find out why the probe passes only some of the time';
  return {
    id: 'readiness-flapping',
    key: name,
    summary: `${titleOfContainer(container)} keeps losing readiness (${describeProbe(readinessProbe)}): ${answer}`,
    error: answer,
    details: [
      `The probe failed ${countOf(event)} times in ${span}, and passed in between`,
      `It ${change} ${ageOf(context, loss.changedAt)}, and counts as steady after ${formatDuration(steadyAfterMs(readinessProbe))}`,
    ],
    evidence: [eventEvidence(pod, event)],
    fixes: [{ description }, logsFix(pod, name, false)],
    since: firstSeen(event),
  };
}
