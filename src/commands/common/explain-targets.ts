// Explains the named workloads and subjects, or all that need attention. `why` shows the result, and `snapshot` saves what was read.

import { sum, unique, uniqueBy } from '../../base/collections.ts';
import { isProblem } from '../../causes/finding.ts';
import { type Diagnosis, type Explanation, heldChangeOf } from '../../diagnose/diagnosis.ts';
import { explain, explained } from '../../diagnose/explain.ts';
import { isFailedRead, unknownIfReadFailed } from '../../diagnose/failed-reads.ts';
import { uidOf } from '../../diagnose/incidents/chain.ts';
import { type Incident, incidentsOf, type TracedCause, traceCause } from '../../diagnose/incidents/incidents.ts';
import { autoscalersIn, withAutoscalerNote } from '../../diagnose/notes/autoscalers.ts';
import type { ObjectNote } from '../../diagnose/notes/objects.ts';
import type { Subject } from '../../diagnose/subjects/subject.ts';
import { brokenSubjects } from '../../diagnose/subjects/survey.ts';
import type { Workload } from '../../kube/api.ts';
import type { NamedTarget } from '../../kube/target.ts';
import { keyOf, type ObjectQuery } from '../../snapshot/query.ts';
import { distinctGaps, found, type Snapshot, type Unchecked } from '../../snapshot/snapshot.ts';
import type { Source } from '../../snapshot/source.ts';
import { UnfinishedResizeError } from './absent-set.ts';
import { findObject, guessesFor, notFoundError } from './find.ts';
import type { StartingPoints } from './starting-points.ts';
import { assertAnythingListed, coversEverything, type Scope, survey } from './survey.ts';

/** In a small cluster the Nodes are read in the same round trip, to notice a forgotten out-of-service taint. */
const NODES = [{ kind: 'Node' }] as const;

/** What a rollout that is still progressing or is held waits for, if that is known. */
export const waitOf = (diagnosis: Diagnosis) =>
  diagnosis.verdict === 'progressing' ? diagnosis.findings[0] : heldChangeOf(diagnosis);

export interface ExplainedTargets {
  /** The workloads that were named or need attention. */
  readonly explanations: readonly Explanation[];
  readonly subjects: readonly Subject[];
  /** The workloads behind the subjects, other than those of `explanations`. */
  readonly behindSubjects: readonly Explanation[];
  readonly incidents: readonly Incident[];
  /** The workloads that need no attention, but have notes or still wait for something. */
  readonly othersWithNotes: readonly Diagnosis[];
  readonly objectNotes: readonly ObjectNote[];
  /** How many workloads were diagnosed, including those that need no attention. */
  readonly workloadCount: number;
  /** The same for the subjects that were asked for by their kind. */
  readonly subjectCount: number;
  /** The kinds that could not be listed. */
  readonly unchecked: readonly Unchecked[];
  /** The cluster states from which the explanations were made. */
  readonly snapshots: readonly Snapshot[];
}

/** What one question found. Incidents are made from the `causes` of all. */
type Answer = Partial<Omit<ExplainedTargets, 'incidents' | 'snapshots'>> & {
  readonly snapshot: Snapshot;
  readonly causes: readonly (TracedCause | undefined)[];
};

/** One question covers all the names, so that they share their lists. */
async function explainNamed(source: Source, targets: readonly NamedTarget[], areMany: boolean): Promise<Answer[]> {
  const { namespace } = source;
  const refs = targets.map((target) => ({ namespace, ...target }));
  const guesses = uniqueBy<ObjectQuery>(
    [...refs.flatMap(guessesFor), ...NODES, { kind: 'HorizontalPodAutoscaler', namespace }],
    keyOf,
  );
  const answerFor = (workload: Workload, snapshot: Snapshot): Answer => {
    const explanation = withAutoscalerNote(unknownIfReadFailed(explain(workload, snapshot)), snapshot);
    const causes = areMany ? [traceCause(explanation, snapshot)] : [];
    return { snapshot, explanations: [explanation], causes, workloadCount: 1 };
  };
  const results = await source.read(
    (snapshot) =>
      refs.map((ref) => {
        const lookup = findObject(snapshot, ref);
        return { ref, result: lookup.state === 'found' ? found(answerFor(lookup.value, snapshot)) : lookup };
      }),
    { guesses },
  );

  const answers: Answer[] = [];
  for (const { ref, result } of results) {
    if (result.state === 'found') {
      answers.push(result.value);
      continue;
    }
    const error = await notFoundError(source, ref, result);
    if (!(error instanceof UnfinishedResizeError)) throw error;
    answers.push(...(await explainNamed(source, [error.copy], areMany)));
  }
  return answers;
}

const needsAttention = ({ verdict }: Diagnosis | Subject): boolean => isProblem(verdict) || verdict === 'unknown';

function surveyScope(scope: Scope, snapshot: Snapshot) {
  autoscalersIn(scope.namespace, snapshot);
  const surveyed = survey(snapshot, scope);
  const diagnoses = surveyed.diagnoses.map((diagnosis) => withAutoscalerNote(diagnosis, snapshot));
  const explanations = diagnoses.filter(needsAttention).map((diagnosis) => explained(diagnosis, snapshot));
  const listing = snapshot.fork();
  const subjects = coversEverything(scope) ? brokenSubjects(scope.namespace, diagnoses, listing) : [];
  return {
    snapshot,
    surveyed,
    explanations,
    subjects,
    causes: explanations.map((explanation) => traceCause(explanation, snapshot)),
    othersWithNotes: diagnoses.filter((one) => !needsAttention(one) && (one.notes?.length || waitOf(one))),
    objectNotes: surveyed.objectNotes,
    workloadCount: diagnoses.length,
    // A role that may not list Services still gets a verdict on its workloads.
    unchecked: distinctGaps([...surveyed.unchecked, ...listing.unchecked.filter(isFailedRead)]),
  };
}

async function explainScope(source: Source, scope: Scope): Promise<Answer> {
  const answer = await source.read((snapshot) => surveyScope(scope, snapshot), { guesses: NODES });
  if (answer.subjects.length === 0) await assertAnythingListed(source, scope, answer.surveyed);
  return answer;
}

async function explainSubjects(source: Source, { subjects: targets, scope }: StartingPoints): Promise<Answer> {
  const { findSubjects, assertSubjectsFound, guessesForSubjects } = await import('./find-subjects.ts');
  const areNamed = targets.some(({ name }) => name !== undefined);
  const answer = await source.read(
    (snapshot) => {
      const all = findSubjects(targets, scope, snapshot);
      const subjects = all.subjects.filter((subject) => areNamed || needsAttention(subject));
      const behindSubjects = subjects.flatMap(({ workloads }) => workloads).map((one) => explained(one, snapshot));
      const causes = behindSubjects.map((explanation) => traceCause(explanation, snapshot));
      return { ...all, snapshot, subjects, behindSubjects, causes, subjectCount: all.subjects.length };
    },
    { guesses: guessesForSubjects(targets, scope) },
  );
  await assertSubjectsFound(source, answer);
  return answer;
}

export async function explainTargets(source: Source, points: StartingPoints): Promise<ExplainedTargets> {
  const { named, subjects, scope, wantsScope } = points;
  const answersByQuestion = await Promise.all([
    named.length > 0 ? explainNamed(source, named, named.length > 1) : [],
    wantsScope ? explainScope(source, scope) : [],
    subjects.length > 0 ? explainSubjects(source, points) : [],
  ]);
  const answers = answersByQuestion.flat();
  const explanations = answers.flatMap((answer) => answer.explanations ?? []);
  const listed = new Set(explanations.map(uidOf));
  const behind = answers.flatMap((answer) => answer.behindSubjects ?? []);
  return {
    explanations,
    subjects: answers.flatMap((answer) => answer.subjects ?? []),
    behindSubjects: uniqueBy(behind, uidOf).filter((one) => !listed.has(uidOf(one))),
    incidents: incidentsOf(answers.flatMap(({ causes }) => causes)),
    othersWithNotes: answers.flatMap((answer) => answer.othersWithNotes ?? []),
    objectNotes: answers.flatMap((answer) => answer.objectNotes ?? []),
    workloadCount: sum(answers.map((answer) => answer.workloadCount ?? 0)),
    subjectCount: sum(answers.map((answer) => answer.subjectCount ?? 0)),
    unchecked: answers.flatMap((answer) => answer.unchecked ?? []),
    snapshots: unique(answers.map(({ snapshot }) => snapshot)),
  };
}
