// The fixed cost of a run.

export async function measure({ compare }) {
  const same = (title, args, kubectl) =>
    compare({ title, args, kubectl: [kubectl], beside: `\`${kubectl.filter(Boolean).join(' ')}\`` });
  return [
    await same('`version`', ['version'], ['version', '--client']),
    await same('`--help`', ['--help'], ['--help']),
    await same('Completing a command', ['__complete', ''], ['__complete', '']),
    await same('Completing a namespace', ['__complete', 'why', '-n', ''], ['__complete', 'get', '-n', '']),
  ];
}
