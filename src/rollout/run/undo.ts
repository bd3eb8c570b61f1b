// Rolls a workload back and follows it to its end, for `undo` and `wait --undo-on-failure`.

import { CannotTellError } from '../../base/errors.ts';
import type { LiveCluster } from '../../cluster/cluster.ts';
import { deadline } from '../../commands/common/deadline.ts';
import type { Revised } from '../../kube/api.ts';
import { refOf } from '../../kube/objects.ts';
import { disownPatch } from '../../plan/patches.ts';
import { valueIn } from '../../snapshot/snapshot.ts';
import type { Terminal } from '../../terminal/terminal.ts';
import type { Waited } from '../follow/result.ts';
import type { Conclusion, RolloutPlan, RunResult } from '../plan.ts';
import { planUndo, type UndoRequest } from '../rollback/plan.ts';
import { hasUnfinishedUndo } from '../rollback/unfinished-undo.ts';
import { canStoreState } from '../state/state.ts';
import { drive } from './drive.ts';
import { planAndWriteRollback } from './first-rollback-write.ts';
import { followRollouts } from './follow.ts';
import { asOvertaken } from './lost-reply.ts';
import { asReported } from './next-lines.ts';
import { interruptedOrTimedOut, type RolloutFlags, type Session, sessionOf } from './session.ts';

const MAX_ATTEMPTS = 10;

type Request = Omit<UndoRequest, 'options'>;

export async function undoRollout(session: Session, request: Request): Promise<RunResult> {
  const begun = await beginUndo(session, request);
  return 'finish' in begun ? { plan: begun.plan, conclusion: await begun.finish() } : begun;
}

/** Plans, asks and makes the first write. `finish` does the rest. `review` may add a refusal to each plan that is made. */
export async function beginUndo(
  given: Session,
  request: Request,
  review = (plan: RolloutPlan) => plan,
): Promise<RunResult | { readonly plan: RolloutPlan; finish(): Promise<Conclusion> }> {
  const { firstWrite, session } = await planAndWriteRollback(
    given,
    (options) => (workload, snapshot, stored, leader) => {
      const plan = planUndo(workload, snapshot, { ...request, options, leader }, stored);
      // Until the server has shown how it stores the template, a plan is a draft that may list other pods.
      return stored || !plan.write ? review(plan) : plan;
    },
  );
  if (firstWrite.conclusion) return { plan: firstWrite.plan, conclusion: firstWrite.conclusion };
  const { plan, workload } = firstWrite;
  return { plan, finish: () => finishUndo(session, plan, workload) };
}

async function finishUndo(session: Session, plan: RolloutPlan, workload: Revised): Promise<Conclusion> {
  if (canStoreState(workload) && plan.write) {
    return drive({ ...session, ref: { ...session.ref, kind: workload.kind } }, workload);
  }
  try {
    if (plan.write || hasUnfinishedUndo(workload)) await releaseFieldOwnership(session, workload);
    return await follow(session, workload);
  } catch (error) {
    if (!(error instanceof CannotTellError)) throw error;
    const message = `The template is back, but the rollout cannot be followed: ${error.message}`;
    return { result: 'unknown', message, next: [followFix(workload)] };
  }
}

const followFix = (workload: Revised) => ({
  description: 'Follow it',
  intent: { action: 'wait', object: refOf(workload) } as const,
});

/** Asks no question, and prints only to standard error. It goes to the last revision that is not known to be broken. */
export async function undoFailed(
  cluster: LiveCluster,
  terminal: Terminal,
  failed: Revised,
  limits: Pick<RolloutFlags, 'settle' | 'timeout'> & { readonly soak: number },
): Promise<Conclusion> {
  const flags = { ...limits, yes: true, 'dry-run': 'none', output: undefined } as const;
  const session = {
    ...sessionOf(cluster, terminal, refOf(failed), flags),
    planStream: terminal.err,
    soakMs: limits.soak,
  };
  const run = await undoRollout(session, { wanted: 'last-good', only: failed });
  return (await asReported(run, session)).conclusion;
}

/** Removes this plugin's `managedFields` entries. It retries, as a status write reorders them and so fails the patch's tests. */
async function releaseFieldOwnership(session: Session, written: Revised): Promise<void> {
  const { ref, terminal } = session;
  const cluster = session.cluster.patiently(terminal.interruption());
  let workload: Revised | undefined = written;
  for (let attempts = 0; workload && attempts < MAX_ATTEMPTS; attempts++) {
    const patch = disownPatch(workload);
    if (patch.length === 0) return;
    const result = await cluster
      .write({ verb: 'patch', target: ref, patch }, { isStillWanted: async () => true })
      .catch(asOvertaken);
    if (result.ok || result.status === 429 || result.status >= 500) return;
    workload = await cluster.read((snapshot) => valueIn(snapshot.get(ref.kind, ref.namespace, ref.name)));
  }
}

async function follow(session: Session, workload: Revised): Promise<Conclusion> {
  const { cluster, terminal, options, soakMs } = session;
  const progress = await terminal.progress();
  const signal = deadline(options.timeoutMs, terminal.interruption());
  const followOptions = { progress, signal, settleMs: options.settleMs, soakMs };
  const [waited] = await followRollouts(cluster, [workload], followOptions).finally(() => progress.stop());
  if (waited && waited.ending !== 'unfinished') return conclusionOf(waited);
  return {
    ...interruptedOrTimedOut(session, '. The template is back, and the controller goes on by itself'),
    next: [followFix(workload)],
  };
}

function conclusionOf({ ending, diagnosis }: Waited): Conclusion {
  const { ready, desired } = diagnosis.rollout;
  switch (ending) {
    case 'done':
    case 'held-done':
      return { result: 'rolled-back', message: `Rolled back: ${ready} of ${desired} pods are ready` };
    case 'superseded':
      return { result: 'disturbed', message: 'Someone changed the template again before the rollback had finished' };
    case 'deleted':
      return { result: 'unknown', message: 'It was deleted before the rollback had finished' };
    default:
      return {
        result: 'failed',
        message: `The template is back, but the rollout is ${diagnosis.verdict}`,
        cause: diagnosis,
      };
  }
}
