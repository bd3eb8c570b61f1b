// Reads what a container wrote: finds the telling line, recognises it, and sets it against the cluster.

import { isFinished } from '../../../kube/pods.ts';
import { evidenceOf, type RuleFinding } from '../../rule.ts';
import { matchSignature, type SignatureTable } from '../../signature.ts';
import type { Explanation, Run } from '../checks/check.ts';
import { CHECKS } from '../checks/index.ts';
import { namedClaim } from '../checks/named-claim.ts';
import { namedUncreatedPeers } from '../checks/peers.ts';
import { settingWithValueIn } from '../checks/quoted-values.ts';
import { namedSetting } from '../checks/settings.ts';
import { silentExit } from '../checks/silent-exit.ts';
import { explainTrace } from '../checks/traces.ts';
import { CONCLUSIVE_SIGNATURES, GENERAL, LOG_SIGNATURES } from '../signatures/index.ts';
import { RECENT_LINES } from './burst.ts';
import { complaintIn } from './complaint.ts';
import { excerptOf, type LogExcerpt } from './excerpt.ts';
import { rawLinesOf, shortened } from './lines.ts';
import { ownAdviceIn } from './own-advice.ts';
import { entriesOf, isError } from './roles.ts';

export interface Reading {
  /** The line that says what is wrong, if one does. */
  readonly error?: string;
  readonly lines: readonly string[];
  /** The line is a warning that was logged once. */
  readonly isOneWarning?: boolean;
  /** What may be to blame, and may be harmless. It comes after the finding's own details and advice. */
  readonly doubtful?: Pick<Explanation, 'details' | 'fixes'>;
  readonly explanation?: Explanation & {
    readonly signature?: string;
    /** It is only the kind of the error, or the signature's check found nothing to go on in that line. */
    readonly isVague?: boolean;
  };
}

/** What one message means, if it is known. */
export function explainMessage(text: string, run: Run, table: SignatureTable = LOG_SIGNATURES): Reading['explanation'] {
  const match = matchSignature(table, text);
  if (!match) return undefined;
  const { id, meaning, fix, causedBy } = match;
  const checked = CHECKS[id]?.(text, run, match);
  // Many programs say that they wait for something. That explains nothing unless it has an address.
  if (id === 'dependency-awaited' && !checked) return undefined;
  return {
    signature: id,
    details: [meaning, ...(settingWithValueIn(text, run)?.details ?? [])],
    fixes: [{ description: fix }],
    causedBy,
    isVague: id in CHECKS && !checked,
    ...checked,
  };
}

/** For an error that no exact signature knows: its kind, what it names, and what the program advises. */
function explainLoosely(
  { statement, fromHeadline }: Pick<LogExcerpt, 'statement' | 'fromHeadline'>,
  run: Run,
): Reading['explanation'] {
  const text = statement.join(' ');
  const explanation =
    explainMessage(text, run, GENERAL) ??
    namedSetting(text, run) ??
    namedClaim(text, run) ??
    settingWithValueIn(text, run);
  const advice = ownAdviceIn(fromHeadline);
  if (!advice) return explanation && { ...explanation, isVague: true };
  const fixes = [{ description: `The program advises: ${advice}` }, ...(explanation?.fixes ?? [])];
  return { details: [], ...explanation, fixes, isVague: true };
}

const including = (lines: readonly string[], line: string): readonly string[] =>
  lines.includes(line) ? lines : [...lines.slice(0, 2), line];

const HINT_LENGTH = 200;

/** Errors of these kinds often follow from another. */
const CONSEQUENCES = new Set([
  'call-timed-out',
  'connection-closed',
  'program-bug',
  'cache-not-synced',
  'migration-failed',
  'setting-rejected',
]);

/** A known error that may be the reason, and may be harmless. It names no culprit, and rules out no rollback. */
export function possibleReasonIn(errors: readonly string[], run: Run) {
  const aside = { ...run, context: { ...run.context, snapshot: run.context.snapshot.fork() } };
  const text = errors.find(
    (each) => (matchSignature(LOG_SIGNATURES, each)?.id ?? 'dependency-awaited') !== 'dependency-awaited',
  );
  const explanation = text && explainMessage(text, aside);
  if (!explanation) return undefined;
  const fixes = explanation.fixes.filter(({ intent }) => !intent || intent.action === 'why');
  return {
    details: [
      `Another error in its log may be the reason, or may be harmless: ${shortened(text, HINT_LENGTH)}`,
      ...explanation.details,
    ],
    fixes: fixes.map((fix) => ({ ...fix, description: `For that error: ${fix.description}` })),
  };
}

/** A dependency's silence is too common a thing to log, to be taken for the reason of another error. */
function readUnknown(excerpt: LogExcerpt, error: string, run: Run): Reading {
  for (const text of excerpt.leadUp) {
    const explanation = explainMessage(text, run);
    if (explanation && !explanation.signature?.startsWith('dependency-'))
      return {
        error,
        lines: including(excerpt.lines, shortened(text)),
        explanation: { ...explanation, endsByItself: false },
      };
  }
  const { lines, otherErrors } = excerpt;
  const own = explainLoosely(excerpt, run);
  const other = !own?.signature || CONSEQUENCES.has(own.signature) ? possibleReasonIn(otherErrors, run) : undefined;
  if (!other) return { error, lines, explanation: own };
  const details = [...(own?.details ?? []), ...other.details];
  const fixes = [...(own?.fixes ?? []), ...other.fixes];
  return { error, lines, explanation: { ...own, details, fixes, isVague: true } };
}

function read(excerpt: LogExcerpt, error: string | undefined, run: Run): Reading {
  const { headline, isFatal, suspects, recent, lines } = excerpt;
  const conclusive = recent.find((text) => matchSignature(CONCLUSIVE_SIGNATURES, text));
  if (conclusive) {
    const line = shortened(conclusive);
    return { error: line, lines: including(lines, line), explanation: explainMessage(conclusive, run) };
  }

  const known = suspects.flatMap((text) => {
    const explanation: Reading['explanation'] =
      explainMessage(text, run) ?? (isFatal ? undefined : namedUncreatedPeers(text, run));
    return explanation ? { line: shortened(text), explanation } : [];
  });
  const [first] = known;
  if (!first) return error ? readUnknown(excerpt, error, run) : { lines };
  // The root of a trace may say only "Connection refused", and the exception around it name the address.
  const { line, explanation } =
    known.find((one) => one.explanation.signature === first.explanation.signature && !one.explanation.isVague) ?? first;
  const shown = including(lines, line);
  const isHeadline = line === shortened(excerpt.statement[0] ?? '');
  if (!isFatal || first.line === headline) return { error: isHeadline ? headline : line, lines: shown, explanation };
  // The fatal error may have another cause than the known line beside it, so that line cannot make this a wait.
  return { error, lines: shown, explanation: { ...explanation, endsByItself: false } };
}

/** For a program that ended by itself. */
export function readLastWords(log: string, run: Run): Reading {
  const excerpt = excerptOf(log);
  // A program that ends well may have logged errors that it got over.
  const endedWell = run.exit?.termination.exitCode === 0;
  const counts = excerpt.isOngoing || (endedWell ? excerpt.isFatal : !excerpt.mayBeHarmless);
  const reading = read(excerpt, counts ? excerpt.headline : undefined, run);
  const ofTrace = reading.explanation?.isVague === false ? undefined : explainTrace(log, run);
  if (ofTrace) return { ...reading, explanation: ofTrace };
  if (reading.explanation || reading.error) return reading;
  const explanation = silentExit(log, run);
  // A program that a signal ends has not chosen its last words.
  const gaveUp = !endedWell && (run.exit?.termination.exitCode ?? 0) < 128;
  const statement = gaveUp && !explanation ? complaintIn(log) : [];
  const [first] = statement;
  if (!first) return { ...reading, explanation };
  const error = shortened(first);
  return {
    error,
    lines: including(reading.lines, error),
    explanation: explainLoosely({ statement, fromHeadline: statement }, run),
  };
}

const STOP_SIGNAL = /SIGTERM|signal\W{1,3}(15|terminated)|ShutdownHook|shutdown (signal|request)|graceful(ly)? shut/i;

/** What a program writes once it has been told to stop does not say why it was stopped. */
function beforeStop(log: string): string {
  const lines = rawLinesOf(log);
  const stop = lines.findIndex((line) => STOP_SIGNAL.test(line));
  return stop > 0 ? lines.slice(0, stop).join('\n') : log;
}

/** For a program that runs on, or was stopped from outside. An error that it has moved on from does not count. */
export function readOngoingLog(log: string, run: Run): Reading {
  const excerpt = excerptOf(run.exit ? beforeStop(log) : log);
  const { isOngoing, isFatal, repeats, headline, mayBeHarmless } = excerpt;
  if (isOngoing)
    return {
      ...read(excerpt, isFatal || repeats ? headline : undefined, run),
      isOneWarning: mayBeHarmless && !repeats,
    };
  return read(
    {
      ...excerpt,
      isFatal: false,
      suspects: excerpt.lastWords,
      lines: excerpt.lastWords.slice(0, 1).map((line) => shortened(line)),
    },
    undefined,
    run,
  );
}

/** The errors of a program that runs on, or was stopped from outside, since it last got over one. Latest first. */
export function unresolvedErrorsIn(log: string, run: Run): string[] {
  const entries = entriesOf(run.exit ? beforeStop(log) : log);
  const since = entries.slice(entries.findLastIndex(({ role }) => role === 'recovery') + 1);
  return since
    .slice(-RECENT_LINES)
    .filter(isError)
    .map(({ text }) => text)
    .reverse();
}

/** Adds the log's lines to a finding, and puts their explanation before the finding's own details and fixes. */
export function withReading(finding: RuleFinding, { error, lines, explanation }: Reading, { pod }: Run): RuleFinding {
  const evidence = [...finding.evidence, ...lines.map((line) => evidenceOf(pod, `log: ${line}`))];
  if (!explanation) return { ...finding, error: error ?? finding.error, evidence };
  const { signature, details, fixes, culprit, causedBy, endsByItself } = explanation;
  return {
    ...finding,
    // A pod that has failed for good does not try again.
    severity: endsByItself && !isFinished(pod) ? 'wait' : finding.severity,
    error: error ?? (signature && details[0]) ?? finding.error,
    signature,
    culprit: culprit ?? finding.culprit,
    causedBy,
    details: [...details, ...(finding.details ?? [])],
    evidence,
    fixes: [...fixes, ...(finding.fixes ?? [])],
  };
}
