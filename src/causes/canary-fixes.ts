// The fixes that continue, inspect or end a canary or a rollback.

import { listOf } from '../base/words.ts';
import type { StatefulSet, Workload } from '../kube/api.ts';
import { refOf } from '../kube/objects.ts';
import { isKeptHold, type RollbackState, recordedStateOf, type State } from '../rollout/state/state.ts';
import type { Fix } from './finding.ts';
import type { UserCommand } from './intent.ts';

export const statusFix = (set: StatefulSet): Fix => ({
  description: 'See its status',
  intent: { action: 'canary-status', object: refOf(set) },
});

/** The user's commands are never stored, so whoever goes on has to pass them again. */
function userCommandsOf(set: StatefulSet, needsCheck = false): UserCommand[] {
  const recorded = recordedStateOf(set);
  const state = 'state' in recorded ? recorded.state : undefined;
  const flags = [
    needsCheck && '--check',
    state?.usesLeaderCommand && '--leader-command',
    state?.usesSwitchover && '--switchover',
  ];
  return flags.flatMap((flag) => (flag ? { flag } : []));
}

const withCommands = (description: string, userCommands: readonly UserCommand[]): string =>
  userCommands.length > 0 ? `${description}, with your ${listOf(userCommands.map(({ flag }) => flag))}` : description;

export function promoteFix(set: StatefulSet, description = 'Go on to the next step', { rehold = false } = {}): Fix {
  const recorded = recordedStateOf(set);
  const checked = recorded.is === 'canary' && recorded.state.checked && !rehold;
  const userCommands = userCommandsOf(set, checked);
  return {
    description: withCommands(description, userCommands),
    intent: { action: 'canary-promote', object: refOf(set), rehold, userCommands },
  };
}

export const abortFix = (set: StatefulSet, description = 'Return every pod to the earlier revision'): Fix => ({
  description: withCommands(description, userCommandsOf(set)),
  intent: { action: 'canary-abort', object: refOf(set), userCommands: userCommandsOf(set) },
});

export const liftHoldFix = (
  set: StatefulSet,
  description = 'Once the source is reverted, by helm rollback or in Git, lift the hold',
): Fix => ({
  description,
  intent: { action: 'canary-lift-hold', object: refOf(set) },
});

export const undoFix = (workload: Workload, description: string, revision?: number): Fix => ({
  description,
  intent: { action: 'undo', object: refOf(workload), toRevision: revision },
});

export const resumeFix = (set: StatefulSet, { operation }: RollbackState, description = 'Finish the rollback'): Fix =>
  operation === 'abort' ? abortFix(set, description) : undoFix(set, withCommands(description, userCommandsOf(set)));

/** What the user can do next in each phase, best first. */
export function nextStepFixes(set: StatefulSet, state: State, isHoldBroken: boolean): Fix[] {
  if (state.operation !== 'canary')
    return [resumeFix(set, state, 'If no other command is running the rollback, finish it')];
  if (isHoldBroken)
    return [abortFix(set), promoteFix(set, 'Or hold again, and go on from the pods as they are', { rehold: true })];
  if (isKeptHold(state)) return [liftHoldFix(set), promoteFix(set, 'Or apply a corrected change, and release it')];
  const back = abortFix(set, 'Or go back');
  const isChangeApplied = (set.status?.updateRevision ?? state.base.name) !== state.base.name;
  return {
    holding: isChangeApplied
      ? [promoteFix(set, 'Release the first step'), back]
      : [promoteFix(set, 'Once the change is applied, release the first step'), abortFix(set, 'Or lift the hold')],
    stepping: [promoteFix(set, 'If no other command is running this step, continue it'), back],
    passed: [promoteFix(set), back],
    failed: [abortFix(set), promoteFix(set, 'Or, once the cause is fixed, try the step again')],
    closing: [promoteFix(set, 'Finish it')],
  }[state.phase];
}
