// The last lines of `wait`. People read the end of a log, so a failure is repeated there if anything followed it.

import { unique } from '../../base/collections.ts';
import type { Style } from '../../base/style.ts';
import type { Fix } from '../../causes/finding.ts';
import { bodyWidth, diagnosisLines, labelled, nextLines, summaryLines } from '../../render/findings.ts';
import { headlineLines } from '../../render/headline.ts';
import { wrap } from '../../render/text.ts';
import { nameOf } from '../../rollout/follow/render.ts';
import { endedBadly, type Waited } from '../../rollout/follow/result.ts';
import type { WaitedRelease } from '../../rollout/release/result.ts';
import type { Origin } from '../../snapshot/source.ts';
import { asTarget } from '../../workloads/helm.ts';
import type { WaitReport } from './report.ts';

const MAX_FAILURES_SHOWN = 5;

function failureLines(failures: readonly Waited[], style: Style): string[] {
  const lines = failures.slice(0, MAX_FAILURES_SHOWN).flatMap(({ diagnosis, ending }) => {
    const [root] = ending === 'failed' ? diagnosis.findings : [];
    const summary = `${nameOf(diagnosis)}: ${root?.summary ?? ending.replace('-', ' ')}`;
    return root ? summaryLines({ id: root.id, summary }, 4, style) : wrap(summary, bodyWidth(style));
  });
  const more = failures.length - MAX_FAILURES_SHOWN;
  return labelled('Failed', [...lines, ...(more > 0 ? [`and ${more} more`] : [])], style);
}

const undoLines = (texts: readonly string[], style: Style): string[] =>
  labelled(
    'Undo',
    texts.flatMap((text) => wrap(`${text}.`, bodyWidth(style))),
    style,
  );

/** What to do about a release that has not been rolled back. A finding of Helm's own has its fixes already. */
export function nextStepsOf({ subject, ending, status, revision }: WaitedRelease): Fix[] {
  const { name, namespace = '' } = subject.ref;
  const object = asTarget({ name, namespace });
  if (ending === 'superseded') return [{ description: 'Follow the newer rollout', intent: { action: 'wait', object } }];
  const liesInWorkloads = subject.findings.every(({ workload }) => workload);
  return ending === 'failed' && liesInWorkloads && status === 'deployed' && revision > 1
    ? [{ description: 'Roll the whole release back', intent: { action: 'undo', object } }]
    : [];
}

function releaseLines(release: WaitedRelease, failures: readonly Waited[], origin: Origin, style: Style): string[] {
  const { subject, ending, message, undone } = release;
  const { namespace } = subject.ref;
  const own = subject.findings
    .filter(({ workload }) => !workload)
    .map((finding) => (undone ? { ...finding, fixes: [] } : finding));
  const isUnchecked = ending === 'done' && subject.unchecked.length > 0;
  const verdict = isUnchecked ? 'unknown' : subject.verdict === 'degraded' ? 'failed' : subject.verdict;
  return [
    ...headlineLines(verdict, message, namespace, origin, style),
    ...failureLines(failures, style),
    ...diagnosisLines({ findings: own, unchecked: [] }, origin, style),
    ...undoLines(undone ? [undone.message] : [], style),
    ...(undone?.cause ? diagnosisLines(undone.cause, origin, style) : []),
    ...nextLines(undone ? (undone.next ?? []) : nextStepsOf(release), origin, style),
  ];
}

export function closingLines({ results, release, origin, unsupported }: WaitReport, style: Style): string[] {
  const failures = results.filter(endedBadly);
  if (release) return releaseLines(release, failures, origin, style);
  const isLastAlready = results.length === 1 && !failures[0]?.undone;
  if (failures.length === 0 || (isLastAlready && unsupported.length === 0)) return [];
  const undos = unique(
    failures.flatMap(({ undone, diagnosis }) => (undone ? `${nameOf(diagnosis)}: ${undone.message}` : [])),
  );
  const [first] = failures;
  const share =
    first && results.length === 1 ? nameOf(first.diagnosis) : `${failures.length} of ${results.length} rollouts`;
  const next = unique(failures.flatMap(({ undone }) => undone?.next ?? []));
  return [
    ...headlineLines('failed', `${share} did not succeed`, undefined, origin, style),
    ...failureLines(failures, style),
    ...undoLines(undos.slice(0, MAX_FAILURES_SHOWN), style),
    ...nextLines(next.slice(0, MAX_FAILURES_SHOWN), origin, style),
  ];
}
