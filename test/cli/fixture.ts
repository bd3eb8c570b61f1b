// A small table with a flag of every type, whose commands only note how they were called.

import { run } from '../../src/cli/run.ts';
import {
  ALL_NAMESPACES_FLAG,
  FROM_FLAG,
  OUTPUT_FLAG,
  SELECTOR_FLAG,
  timeoutFlag,
  WRITE_FLAGS,
} from '../../src/commands/common/flags.ts';
import { completion } from '../../src/commands/completion/command.ts';
import { version } from '../../src/commands/version/command.ts';
import { WORKLOAD_KINDS } from '../../src/kube/resources.ts';
import { checkPrinted } from '../support/printed.ts';

export function tableOf(job = async (_invocation) => 'ok') {
  const entry = (name, usage, targets, flags) => ({
    name,
    usage,
    targets,
    flags,
    summary: `About ${name}`,
    examples: [['An example', name]],
    load: async () => (invocation) => job({ name, ...invocation }),
  });
  return [
    entry('status', '[TYPE[/NAME]...]', WORKLOAD_KINDS, {
      ...OUTPUT_FLAG,
      ...SELECTOR_FLAG,
      ...ALL_NAMESPACES_FLAG,
      ...FROM_FLAG,
      'no-headers': { type: 'boolean', help: 'No headers' },
    }),
    entry('undo', 'TYPE/NAME', ['Deployment', 'StatefulSet'], {
      ...WRITE_FLAGS,
      ...timeoutFlag('30m'),
      'to-revision': { type: 'integer', value: 'N', help: 'The revision' },
    }),
    entry('canary start', 'sts/NAME', ['StatefulSet'], {
      ...WRITE_FLAGS,
      check: { type: 'string', value: 'CMD', help: 'A gate' },
      image: { type: 'list', value: 'CONTAINER=IMAGE', completes: 'container', help: 'An image' },
      env: { type: 'list', value: '[CONTAINER:]KEY=VALUE', completes: 'container', help: 'A variable' },
    }),
    entry('canary abort', 'sts/NAME', ['StatefulSet'], WRITE_FLAGS),
    entry('force-delete', 'POD...', ['Pod'], {
      'confirm-node-off': { type: 'string', value: 'NODE', completes: 'node', help: 'The node' },
    }),
    completion,
    version,
  ];
}

export async function runWith(commands, argv: string[], width = 80) {
  const printed = { stdout: '', stderr: '' };
  const stream = (name) => ({
    style: { width, colour: false },
    isTerminal: false,
    print(text) {
      checkPrinted(text);
      printed[name] += `${text}\n`;
    },
  });
  const code = await run(argv, { out: stream('stdout'), err: stream('stderr') }, commands);
  return { code, ...printed };
}

/** Runs a line, split at spaces, or a list of words. `called` is undefined if no command ran. */
export async function invoke(line: string | string[]) {
  let called: object | undefined;
  const commands = tableOf(async (invocation) => {
    called = invocation;
    return 'ok';
  });
  const result = await runWith(commands, Array.isArray(line) ? line : line.split(' ').filter(Boolean));
  return { ...result, called };
}
