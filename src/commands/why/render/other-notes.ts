// Shows the notes of workloads that need no attention, which `why` with no target otherwise leaves out.

import type { Style } from '../../../base/style.ts';
import type { Diagnosis } from '../../../diagnose/diagnosis.ts';
import { argumentOf, refOf } from '../../../kube/objects.ts';
import { bodyWidth, labelled } from '../../../render/findings.ts';
import { wrap } from '../../../render/text.ts';
import { waitOf } from '../../common/explain-targets.ts';

const MAX_NOTES = 5;

export const otherNotesData = (diagnoses: readonly Diagnosis[]) =>
  diagnoses.flatMap((diagnosis) => {
    const ref = refOf(diagnosis.rollout.workload);
    const wait = waitOf(diagnosis);
    const notes = [
      ...(wait ? [{ id: diagnosis.verdict, summary: `Still ${diagnosis.verdict}: ${wait.summary}` }] : []),
      ...(diagnosis.notes ?? []),
    ];
    return notes.map(({ id, summary }) => ({ id, ...ref, description: `${argumentOf(ref)}: ${summary}` }));
  });

export function otherNoteLines(
  diagnoses: readonly Diagnosis[],
  { namespaces }: { readonly namespaces?: boolean },
  style: Style,
): string[] {
  const all = otherNotesData(diagnoses).map(({ namespace, description }) =>
    namespaces ? `${namespace} ${description}` : description,
  );
  const shown = all.slice(0, MAX_NOTES);
  const more = all.length > shown.length ? [`and ${all.length - shown.length} more; -o json lists all`] : [];
  return labelled(
    'Note',
    [...shown, ...more].flatMap((text) => wrap(text, bodyWidth(style))),
    style,
  );
}
