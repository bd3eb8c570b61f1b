// A rollback restores the pod template, and leaves ConfigMaps and Secrets as they are. Its plan and its result say so.
import { CommandError } from '../../base/errors.ts';
import { listOf } from '../../base/words.ts';
import { RECENT_CHANGE_MS } from '../../causes/config/blame.ts';
import {
  type ConfigChange,
  configChangesOf,
  describeChange,
  hasStartedOn,
  startedBefore,
  type UnrestoredChange,
} from '../../causes/config/changes.ts';
import { byHandFix, restoreFixes } from '../../causes/config/rules.ts';
import type { RuleContext } from '../../causes/rule.ts';
import { readWorkload } from '../../commands/common/find.ts';
import { judgeWorkload } from '../../diagnose/diagnose.ts';
import type { PodTemplate, Revised } from '../../kube/api.ts';
import { configNamesOf } from '../../kube/config-uses.ts';
import { namespaceOf } from '../../kube/objects.ts';
import { isReady } from '../../kube/pods.ts';
import { warn } from '../../plan/guards.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import { rolloutOf } from '../../workloads/index.ts';
import type { Conclusion, RolloutPlan, RunResult } from '../plan.ts';
import type { Session } from '../run/session.ts';

/** Whether the ready pods all started before the change, so that none shows that it works. */
function isUnproven(change: ConfigChange, { rollout }: RuleContext): boolean {
  const ready = rollout.pods.filter(isReady);
  return ready.some((pod) => startedBefore(pod, change)) && !ready.some((pod) => hasStartedOn(pod, change));
}

function unrestoredChangesOf(template: PodTemplate, context: RuleContext): UnrestoredChange[] {
  const { rollout, snapshot } = context;
  const isRecent = ({ time, isCreation }: ConfigChange) => !isCreation && !snapshot.reached(time + RECENT_CHANGE_MS);
  return configChangesOf(template.spec, namespaceOf(rollout.workload), snapshot)
    .filter((change) => isRecent(change) || isUnproven(change, context))
    .map((change) => {
      const { findings } = judgeWorkload(rollout.workload, snapshot);
      const isCause = findings.some(
        ({ id, culprit }) => id === 'config-changed' && culprit?.kind === change.kind && culprit.name === change.name,
      );
      const failedOnIt = rollout.pods.some((pod) => !isReady(pod) && hasStartedOn(pod, change));
      const blame = isCause ? 'cause' : failedOnIt ? 'suspect' : undefined;
      return { change, blame, fixes: blame ? restoreFixes(change, context) : [] };
    });
}

/** Adds to the plan of a rollback to `template` what it leaves as it is. */
export function withUnrestoredConfig(plan: RolloutPlan, template: PodTemplate, shared: Snapshot): RolloutPlan {
  const names = configNamesOf(template.spec).map(({ kind, name }) => `${kind} ${name}`);
  if (names.length === 0) return plan;
  const snapshot = shared.fork();
  const context = { snapshot, rollout: rolloutOf(plan.workload, snapshot) };
  const unrestored = unrestoredChangesOf(template, context);
  const warnings = unrestored.map(({ change, blame }) => {
    const effect = blame === 'cause' ? ', and the pods that started since then fail' : '';
    // A warning has room for one fix, and a Helm rollback may need steps before it.
    return warn(
      'config',
      `${describeChange(change, context)}${effect}. This does not restore it`,
      blame && byHandFix(change),
    );
  });
  const note = `Only the pod template goes back, and not ${listOf(names)}.`;
  return { ...plan, unrestored, checks: [...plan.checks, ...warnings], notes: [...(plan.notes ?? []), note] };
}

function concludeOver(conclusion: Conclusion, unproven: readonly UnrestoredChange[]): Conclusion {
  const worst =
    unproven.find(({ blame }) => blame === 'cause') ?? unproven.find(({ blame }) => blame === 'suspect') ?? unproven[0];
  if (!worst) return conclusion;
  const title = `${worst.change.kind} ${worst.change.name}`;
  if (!worst.blame) {
    const message = `${conclusion.message}. ${title} is not restored, and no ready pod has started since it changed`;
    return { ...conclusion, message };
  }
  const isCause = worst.blame === 'cause';
  return {
    result: isCause ? 'failed' : 'unknown',
    message: `The template is back, but ${title} is not, and the pods that started since it changed have failed. The ready pods started before that, and ${isCause ? 'will' : 'may'} fail when they restart`,
    next: worst.fixes,
  };
}

/** A rollback is no success while its ready pods have yet to start on a change that other pods failed on. */
export async function conclusionOverConfig(session: Session, { plan, conclusion }: RunResult): Promise<Conclusion> {
  const { unrestored = [] } = plan;
  if (conclusion.result !== 'rolled-back' || unrestored.length === 0) return conclusion;

  const stillUnproven = (workload: Revised, snapshot: Snapshot) => {
    const context = { snapshot, rollout: rolloutOf(workload, snapshot) };
    const changes = configChangesOf(workload.spec.template.spec, namespaceOf(workload), snapshot);
    return unrestored.flatMap(({ change: { kind, name, time }, blame, fixes }) => {
      const change = changes.find((now) => now.kind === kind && now.name === name);
      // An edit made since the plan may be the repair.
      return change && isUnproven(change, context)
        ? { change, fixes, blame: change.time === time ? blame : undefined }
        : [];
    });
  };
  const unproven = await readWorkload(session.cluster, session.ref, stillUnproven).catch((error: unknown) => {
    if (error instanceof CommandError) return unrestored;
    throw error;
  });
  return concludeOver(conclusion, unproven);
}
