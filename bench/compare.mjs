// Times the plugin's two builds beside the kubectl commands that they replace, in one hyperfine run.
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { BUILDS, PROGRAMS } from '../test/support/builds.ts';
import { LAB } from '../test/support/lab.ts';
import { outputOf, shellQuote, start } from '../test/support/process.ts';

const line = (words) => words.map(shellQuote).join(' ');

/** Several commands run one after another, as a person would type them. */
const kubectlWords = (commands) =>
  commands.length === 1
    ? [LAB.kubectl, ...commands[0]]
    : ['sh', '-c', commands.map((words) => line([LAB.kubectl, ...words])).join('; ')];

export function medianOf(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

async function peakMiB(words, env) {
  const { stderr } = await start(['/usr/bin/time', '-f', '%M', ...words], { env }).done;
  return Number(stderr.trim().split('\n').at(-1)) / 1024;
}

/**
 * One row of the table: median milliseconds, and with `memory` peak MiB too. `code` is the plugin's expected exit
 * code, so that a quick failure is never taken for speed.
 */
export async function compare(ns, { title, args, code = 0, beside, kubectl, ...how }) {
  const { far = false, warmups = 2, runs = 30, memory = false } = how;
  const PATH = [dirname(await outputOf(['sh', '-c', 'command -v node'], { env: process.env })), '/usr/bin', '/bin'];
  const env = { PATH: PATH.join(':'), HOME: ns.home, KUBECONFIG: far ? LAB.farKubeconfig : LAB.kubeconfig };
  const programs = {
    ...Object.fromEntries(BUILDS.map((build) => [build, [PROGRAMS[build], ...args]])),
    ...(kubectl && { kubectl: kubectlWords(kubectl) }),
  };
  const file = ns.file('hyperfine.json', '');
  // The programs take turns, so that a change in the machine's load does not favour one.
  const round = Object.values(programs).map(line);
  const options = ['-N', '-i', '--runs=1', '--output=pipe', `--export-json=${file}`];
  await outputOf(['hyperfine', ...options, ...Array.from({ length: warmups + runs }, () => round).flat()], { env });

  const results = JSON.parse(readFileSync(file, 'utf8')).results.slice(warmups * round.length);
  const row = { title: far ? `${title}, at 80 ms` : title, beside, ms: {}, ...(memory && { mib: {} }) };
  for (const [name, words] of Object.entries(programs)) {
    const own = results.filter(({ command }) => command === line(words));
    const wrong = name !== 'kubectl' && own.find(({ exit_codes: [actual] }) => actual !== code);
    if (wrong) throw new Error(`${line(words)} exited ${wrong.exit_codes}, not ${code}`);
    row.ms[name] = medianOf(own.map(({ median }) => median)) * 1000;
    if (memory) row.mib[name] = await peakMiB(words, env);
  }
  return row;
}
