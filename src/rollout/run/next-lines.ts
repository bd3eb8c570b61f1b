// Passes the fixes that `canary` and `undo` suggest through the fix policy.
import { CommandError } from '../../base/errors.ts';
import type { Fix } from '../../causes/finding.ts';
import { onlyReads } from '../../causes/intent.ts';
import { advised, withAdvisedFix } from '../../diagnose/fix-policy.ts';
import { maskScript } from '../../masking/commands.ts';
import { Snapshot, valueIn } from '../../snapshot/snapshot.ts';
import { rolloutOf } from '../../workloads/index.ts';
import { conclusionOverConfig } from '../config/unrestored.ts';
import type { RunResult } from '../plan.ts';
import type { Session } from './session.ts';

/** Repeats the commands that this run was given, unless one may hold a credential: the output often goes to a log. */
export function withGivenCommands(fix: Fix, { options: { givenCommands = {} } }: Session): Fix {
  const { intent } = fix;
  if (!intent || !('userCommands' in intent) || !intent.userCommands) return fix;
  const userCommands = intent.userCommands.map(({ flag }) => {
    const command = givenCommands[flag];
    const isPrintable = command !== undefined && maskScript(command) === command && !/\p{C}/u.test(command);
    return { flag, command: isPrintable ? command : undefined };
  });
  return { ...fix, intent: { ...intent, userCommands } };
}

/** The run with its Next lines, and the fixes of its guards, as the policy leaves them. */
async function withAdvice(run: RunResult, { cluster }: Session): Promise<RunResult> {
  const { plan, conclusion } = run;
  const { next } = conclusion;
  if (!next?.some(({ intent }) => intent && !onlyReads(intent))) return run;
  const decide = (snapshot: Snapshot): RunResult => {
    const { kind, metadata } = plan.workload;
    const workload = valueIn(snapshot.get(kind, metadata.namespace, metadata.name)) ?? plan.workload;
    const context = { rollout: rolloutOf(workload, snapshot), snapshot };
    return {
      ...run,
      plan: { ...plan, checks: plan.checks.map((check) => withAdvisedFix(check, context)) },
      conclusion: { ...conclusion, next: advised(next, context) },
    };
  };
  // With nothing read, the policy calls no write safe.
  const unread = () => decide(Snapshot.of(Date.now(), []));
  if (conclusion.result === 'unknown') return unread();
  return cluster
    .patiently(AbortSignal.abort())
    .read(decide)
    .catch((error: unknown) => {
      if (error instanceof CommandError) return unread();
      throw error;
    });
}

/** The run as it is reported: judged against the configuration that it left, and with the policy's advice. */
export const asReported = async (run: RunResult, session: Session): Promise<RunResult> =>
  withAdvice({ ...run, conclusion: await conclusionOverConfig(session, run) }, session);
