// Holds a diagnosis to what a scenario expects.

import { commandOf } from '../../src/causes/intent.ts';
import { checkPrinted } from './printed.ts';
import type { Expectation, Scenario, Variant } from './scenario.ts';

/** What a variant must give: its own expectation over its scenario's verdict and cause. */
export const expectationOf = ({ verdict, cause, target }: Scenario, variant: Variant) => ({
  verdict,
  cause,
  target,
  ...variant,
});

function textOf({ summary, details = [], pods, evidence, fixes }) {
  const ofFixes = fixes.flatMap(({ description, intent, command = '' }) => [
    description,
    intent ? commandOf(intent).join(' ') : command,
  ]);
  return [summary, ...details, ...pods, ...evidence.map(({ object, text }) => `${object}: ${text}`), ...ofFixes].join(
    '\n',
  );
}

/** Checks a Diagnosis, or one workload of the plugin's JSON. */
export function expectToMeet(expect, { verdict, findings, notes = [] }, wanted: Expectation) {
  const { cause, names = [], omits = [], also = [] } = wanted;
  const text = findings[0] ? textOf(findings[0]) : '';
  checkPrinted(findings.map(textOf).join('\n'));
  expect({ verdict, cause: findings[0]?.id }, text).toEqual({ verdict: wanted.verdict, cause });
  if (wanted.culprit !== undefined) {
    const { culprit } = findings[0];
    const named = culprit ? `${culprit.kind}/${culprit.name}` : null;
    expect(named).toEqual(wanted.culprit instanceof RegExp ? expect.stringMatching(wanted.culprit) : wanted.culprit);
  }
  for (const name of names) expect(text).toMatch(name);
  for (const name of omits) expect(text).not.toMatch(name);
  if (wanted.notes) {
    const said = notes.map(({ id, summary }) => `${id}: ${summary}`);
    expect(said).toHaveLength(wanted.notes.length);
    for (const [index, note] of wanted.notes.entries()) expect(said[index]).toMatch(note);
  }
  for (const id of also) expect(findings.slice(1).map((finding) => finding.id)).toContain(id);
}
