// Pods that fail because a ConfigMap or Secret was edited before they started.
import { uniqueBy } from '../../base/collections.ts';
import { listOf } from '../../base/words.ts';
import { namespaceOf } from '../../kube/objects.ts';
import { isReady } from '../../kube/pods.ts';
import { traitsOf } from '../catalog.ts';
import { upgradeThatWrote } from '../common/helm-upgrade.ts';
import type { Fix } from '../finding.ts';
import { onlyReads } from '../intent.ts';
import { isFault, type ReviewRule, type RuleContext, type RuleFinding } from '../rule.ts';
import { type Blame, blameOf, servingFromBefore } from './blame.ts';
import { type ConfigChange, configChangesOf, describeChange } from './changes.ts';

/** The program starts, and then fails in a way that a setting could explain. */
const isSymptom = (finding: RuleFinding): boolean =>
  isFault(finding) &&
  traitsOf(finding.id).stage !== 'scheduling' &&
  traitsOf(finding.id).repeatsInNewPods === 'unless-surroundings-change';

/** A memory limit, or a dependency that is down, is a more direct explanation than the time of an edit. */
function hasOwnExplanation({ id, culprit }: RuleFinding, { snapshot }: RuleContext): boolean {
  if (!culprit) return traitsOf(id).stage === 'out-of-memory';
  // A Service that does not exist may be a name that the edit got wrong.
  if (culprit.kind === 'Service') return snapshot.get('Service', culprit.namespace, culprit.name).state !== 'absent';
  return culprit.kind !== 'ConfigMap' && culprit.kind !== 'Secret';
}

function keysDetail({ keys, ownsEveryKey, mayBeMetadataOnly }: ConfigChange): string {
  const orMetadata = mayBeMetadataOnly ? ', or only its labels or annotations' : '';
  if (keys.length === 1) return `That changed the key ${keys[0]}${orMetadata}`;
  if (!ownsEveryKey) return `That changed one or more of the keys ${listOf(keys, 6)}${orMetadata}`;
  return `That writer owns every key, so it may have changed any of them${orMetadata}`;
}

function helmRollbackFix({ manager, time, kind }: ConfigChange, { rollout, snapshot }: RuleContext): Fix[] {
  const upgrade = manager === 'helm' ? upgradeThatWrote(rollout.workload, time, snapshot) : undefined;
  if (!upgrade) return [];
  const { release, revision } = upgrade.rollback;
  const description = `Roll Helm release ${release.name} back to revision ${revision}, which restores the ${kind} and all else that the upgrade changed`;
  return [{ description, intent: upgrade.rollback }];
}

export function byHandFix({ kind, namespace, name }: ConfigChange, isAlternative = false): Fix {
  return {
    description: `${isAlternative ? 'Or put' : 'Put'} the earlier values back in ${kind} ${name}, from its source: the cluster keeps no copy. Then delete any pod that still fails. To see what it has now`,
    // `describe` shows a ConfigMap's values, and only the sizes of a Secret's.
    intent: { action: 'describe', object: { kind, namespace, name } },
  };
}

export function restoreFixes(change: ConfigChange, context: RuleContext): Fix[] {
  const rollback = helmRollbackFix(change, context);
  return [...rollback, byHandFix(change, rollback.length > 0)];
}

function changedFinding(
  [change, ...others]: readonly [ConfigChange, ...ConfigChange[]],
  symptom: RuleFinding,
  context: RuleContext,
): RuleFinding {
  const { kind, namespace, name, time, manager, isCreation } = change;
  const serving = servingFromBefore(change, symptom.pods ?? [], context.rollout).length;
  const written = `${isCreation ? 'created' : 'written'} at ${new Date(time).toISOString().replace('.000', '')}`;
  return {
    id: 'config-changed',
    key: `${kind}/${name}`,
    culprit: { kind, namespace, name },
    summary: `${describeChange(change, context)}, and the pods that started since then fail`,
    details: [
      ...(isCreation ? [] : [keysDetail(change)]),
      ...others.map((other) => `${describeChange(other, context)}, and may be the cause instead`),
      ...(serving > 0
        ? [
            `The ${serving > 1 ? `${serving} pods` : 'pod'} still serving started before that, and will fail too on a restart: do not restart or drain ${serving > 1 ? 'them' : 'it'}`,
          ]
        : []),
      `Going back to an earlier pod template does not restore the ${kind}`,
    ],
    evidence: [{ object: `${kind}/${name}`, text: written + (manager ? ` by ${manager}` : '') }, ...symptom.evidence],
    fixes: [
      ...restoreFixes(change, context),
      ...(symptom.fixes ?? []).filter(({ intent }) => intent && onlyReads(intent)),
    ],
    pods: symptom.pods,
    since: symptom.since,
  };
}

function detailOf(change: ConfigChange, blame: Blame, context: RuleContext): string[] {
  if (blame === 'innocent') return [];
  const what = describeChange(change, context);
  return blame === 'untried'
    ? [`${what}, after the failing containers last started`]
    : [`${what}, and no pod has started well since. Going back to an earlier pod template does not restore it`];
}

export const configChanged: ReviewRule = (findings, { rollout, snapshot }) => {
  if (!findings.some(isSymptom)) return findings;
  // The symptom is reported either way, so a Secret that may not be read is not listed as unchecked.
  const context = { rollout, snapshot: snapshot.fork() };
  const troubled = new Set(findings.flatMap(({ pods = [] }) => pods.map(({ metadata }) => metadata.uid)));
  const symptoms = findings.filter(isSymptom);
  // Pods are examined in groups, so one fault may be several findings. An edit must account for all of their pods.
  const failing = uniqueBy(
    symptoms.flatMap(({ pods = [] }) => pods),
    ({ metadata }) => metadata.uid,
  );
  const spec = (failing.find((pod) => !isReady(pod)) ?? failing[0])?.spec;
  if (!spec) return findings;
  const blamed = configChangesOf(spec, namespaceOf(rollout.workload), context.snapshot).map((change) => ({
    change,
    blame: blameOf(change, failing, troubled, context),
  }));
  const [first, ...others] = blamed
    .flatMap(({ change, blame }) => (blame === 'cause' ? change : []))
    .sort((a, b) => Number(a.mayBeMetadataOnly) - Number(b.mayBeMetadataOnly));

  return findings.flatMap((finding) => {
    if (!isSymptom(finding)) return finding;
    if (first && !hasOwnExplanation(finding, context)) {
      return [changedFinding([first, ...others], finding, context), finding];
    }
    const details = blamed.flatMap(({ change, blame }) => detailOf(change, blame, context)).slice(0, 2);
    return { ...finding, details: [...(finding.details ?? []), ...details] };
  });
};
