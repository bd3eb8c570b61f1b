// The one place that decides which fixes are offered, and in what order: in findings, refusals and Next lines.
import { isDeepStrictEqual } from 'node:util';
import { uniqueBy } from '../base/collections.ts';
import type { Fix } from '../causes/finding.ts';
import { isPluginIntent, objectOf, onlyReads } from '../causes/intent.ts';
import type { RuleContext, RuleFinding } from '../causes/rule.ts';
import type { Pod } from '../kube/api.ts';
import { refOf } from '../kube/objects.ts';
import { adapterOf } from '../workloads/index.ts';
import { withCost } from './fixes/costs.ts';
import { guarded } from './fixes/guards.ts';
import { withClaimsKept } from './fixes/helm-claims.ts';
import { forOwner, withSyncPaused } from './fixes/owners.ts';
import { stepsAfter, withFence } from './fixes/steps.ts';
import { wayBack } from './way-back.ts';

/** Whether the fix leads to a working workload with no further step by hand. A plain kubectl read does not. */
export function isCompleteFix({ intent }: Fix, { rollout: { workload } }: RuleContext): boolean {
  if (!intent || (onlyReads(intent) && !isPluginIntent(intent))) return false;
  // After a change to such a workload, its broken pod still has to be deleted.
  return !(adapterOf(workload).startsPodsInOrder && isDeepStrictEqual(objectOf(intent), refOf(workload)));
}

/** Each fix with the steps that follow it. */
function grouped(fixes: readonly Fix[]): Fix[][] {
  const groups: Fix[][] = [];
  for (const fix of fixes) {
    if (fix.isNextStep && groups.length > 0) groups.at(-1)?.push(fix);
    else groups.push([fix]);
  }
  return groups;
}

/** What is left of one fix, with its cost and its further steps. */
function decide(proposed: Fix, failing: readonly Pod[], context: RuleContext): Fix[] {
  const allowed = guarded(proposed, context);
  if (!allowed) return [];
  const fix = withFence(forOwner(allowed, context), context.snapshot);
  const steps = fix.intent ? stepsAfter(fix.intent, failing, context.rollout) : [];
  return [fix, ...steps].map((step) => withCost(step, context.rollout));
}

/** The policy, for fixes that concern `rollout`. `failing` are the pods that they are for, if any. */
export function advised(
  fixes: readonly Fix[],
  { rollout, snapshot }: RuleContext,
  failing: readonly Pod[] = [],
): Fix[] {
  // None of this decides a verdict, so what cannot be read for it is not reported as unchecked.
  const context = { rollout, snapshot: snapshot.fork() };
  const decided = fixes.flatMap((fix) => decide(fix, failing, context));
  const groups = uniqueBy(grouped(decided), (group) => JSON.stringify(group));
  // This comes last, as it may give an `undo` of a release, which the other steps would take for an object.
  return grouped(withSyncPaused(groups, context)).flatMap((group) => withClaimsKept(group, context));
}

/** For a guard's result, which has room for one fix and none for its steps. */
export function withAdvisedFix<C extends { readonly fix?: Fix }>(check: C, { rollout, snapshot }: RuleContext): C {
  return check.fix ? { ...check, fix: decide(check.fix, [], { rollout, snapshot: snapshot.fork() })[0] } : check;
}

const asksWhyOfItself = ({ intent }: Fix, { rollout }: RuleContext): boolean =>
  intent?.action === 'why' && isDeepStrictEqual(intent.object, refOf(rollout.workload));

/**
 * Only the root cause is offered a rollback. Helm's comes first, as Helm would take any other fix back. This plugin's
 * comes after the complete fixes and before the rest.
 */
export function fixesFor(finding: RuleFinding, context: RuleContext, { isRoot }: { isRoot: boolean }): readonly Fix[] {
  const own = (finding.fixes ?? []).filter((fix) => !asksWhyOfItself(fix, context));
  const rollbacks = (isRoot && wayBack(finding, { ...context, snapshot: context.snapshot.fork() }).fixes) || [];
  if (rollbacks.length === 0) return advised(own, context, finding.pods);

  const isByHelm = ({ intent }: Fix) => intent?.action === 'helm-rollback';
  const isComplete = ([first]: readonly Fix[]) =>
    first !== undefined && isCompleteFix(forOwner(first, { ...context, snapshot: context.snapshot.fork() }), context);
  const groups = grouped(own);
  const ordered = [
    ...rollbacks.filter(isByHelm),
    ...groups.filter(isComplete).flat(),
    ...rollbacks.filter((fix) => !isByHelm(fix)),
    ...groups.filter((group) => !isComplete(group)).flat(),
  ];
  return advised(ordered, context, finding.pods);
}
