import { describe, expect, test } from 'vitest';
import { editsOf, lastEditOf } from '../../src/kube/config-edits.ts';
import { configNamesOf } from '../../src/kube/config-uses.ts';
import { trim } from '../../src/kube/trim.ts';
import { redacted } from '../../src/saved/redact/redact.ts';

const CREATED = '2026-01-01T00:00:00Z';
const EDITED = '2026-01-02T00:00:00Z';
const owned = (...names) => Object.fromEntries(names.map((name) => [`f:${name}`, {}]));
const secret = (...managedFields) =>
  trim('Secret', {
    metadata: { name: 'db', creationTimestamp: CREATED, managedFields },
    data: { user: 'YXBw', password: 'aHVudGVyMg==' },
  });
const creation = { manager: 'kubectl-create', time: CREATED, fieldsV1: { 'f:data': { '.': {}, ...owned('user') } } };
const edit = { manager: 'kubectl-edit', time: EDITED, fieldsV1: { 'f:data': owned('password') } };

describe('the last edit', () => {
  test('has the time, the manager and its keys, also in a snapshot file, and no value', () => {
    const [{ objects }] = redacted([{ query: { kind: 'Secret' }, objects: [secret(edit, creation)] }]);
    const expected = { time: Date.parse(EDITED), manager: 'kubectl-edit', keys: ['password'] };
    expect(editsOf(objects[0])).toEqual([{ ...expected, mayBeMetadataOnly: false }]);
    expect(JSON.stringify(objects)).not.toContain('aHVudGVyMg');
  });

  test('is neither the creation nor a write by a manager that owns only labels', () => {
    const label = { manager: 'kubectl-label', time: EDITED, fieldsV1: { 'f:metadata': { 'f:labels': owned('team') } } };
    expect(lastEditOf(secret(creation, label))).toBeUndefined();
  });

  test.for([
    [{ 'f:labels': owned('helm.sh/chart') }, true],
    [{ 'f:annotations': owned('kubectl.kubernetes.io/last-applied-configuration') }, false],
  ])('by a manager that also owns %j may have changed only that: %s', ([metadata, expected]) => {
    const entry = { ...edit, fieldsV1: { ...edit.fieldsV1, 'f:metadata': metadata } };
    expect(lastEditOf(secret(entry)).mayBeMetadataOnly).toBe(expected);
  });
});

test.for(['Secret', 'ConfigMap'])("of a %s's annotations, only Helm's marks are kept", (kind) => {
  const ofHelm = { 'meta.helm.sh/release-name': 'shop', 'helm.sh/resource-policy': 'keep' };
  const others = { 'kubectl.kubernetes.io/last-applied-configuration': 'hunter2', 'helm.sh/note': 'hunter2' };

  expect(trim(kind, { metadata: { annotations: { ...ofHelm, ...others } } }).metadata.annotations).toEqual(ofHelm);
});

test('lists each ConfigMap and Secret of a pod once', () => {
  const spec = {
    initContainers: [{ name: 'init', envFrom: [{ configMapRef: { name: 'flags', optional: true } }] }],
    containers: [
      {
        name: 'app',
        env: [{ name: 'PASSWORD', valueFrom: { secretKeyRef: { name: 'db', key: 'password' } } }],
        volumeMounts: [{ name: 'all' }],
      },
    ],
    volumes: [
      { name: 'unmounted', secret: { secretName: 'unused' } },
      {
        name: 'all',
        projected: { sources: [{ secret: { name: 'db' } }, { configMap: { name: 'kube-root-ca.crt' } }] },
      },
    ],
  };
  expect(configNamesOf(spec)).toEqual([
    { kind: 'Secret', name: 'unused' },
    { kind: 'Secret', name: 'db' },
    { kind: 'ConfigMap', name: 'flags' },
  ]);
});
