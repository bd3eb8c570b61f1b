// A real Valkey with a Sentinel in each of three pods, as the StatefulSet `db`. The primary has the label isMaster=true.
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../support/until.ts';
import { databaseImage, databaseSet, linesOf, MEMBERS, startClient } from './members.ts';

// At the first start db-2 is the primary. Later a member asks the other servers, as a Sentinel may not yet know of a
// failover, and would make the former primary start as a second one.
const SCRIPT = `
  export LD_LIBRARY_PATH=/lib
  [ -e /data/started ] || primary=db-2
  until [ -n "$primary" ]; do
    sleep 1
    for peer in ${MEMBERS.join(' ')}; do
      [ "$(timeout 10 valkey-cli -h $peer role 2>/dev/null | head -1)" = master ] && primary=$peer
    done
  done
  touch /data/started
  printf '%s\\n' 'port 26379' 'protected-mode no' 'sentinel resolve-hostnames yes' 'sentinel announce-hostnames yes' \\
    "sentinel announce-ip $HOSTNAME" "sentinel myid $(echo $HOSTNAME | sha1sum | cut -c1-40)" \\
    "sentinel monitor db $primary 6379 2" 'sentinel down-after-milliseconds db 30000' \\
    'sentinel failover-timeout db 20000' >/tmp/sentinel.conf
  valkey-server /tmp/sentinel.conf --sentinel &
  printf '%s\\n' 'dir /data' 'protected-mode no' 'repl-diskless-sync-delay 0' "replica-announce-ip $HOSTNAME" >/tmp/valkey.conf
  [ $primary = $HOSTNAME ] || echo "replicaof $primary 6379" >>/tmp/valkey.conf
  exec valkey-server /tmp/valkey.conf`;

/** For `--check` and `--switchover`. They are the recipe of docs/leaders.md. */
export const VALKEY_CHECK = `for pod in $CANARY_PODS; do
  kubectl exec "$pod" -- valkey-cli info replication | grep -Eq 'role:master|master_link_status:up' || exit 1
  kubectl exec "$pod" -- valkey-cli -p 26379 sentinel ckquorum db | grep -q '^OK 3' || exit 1
done`;
export const VALKEY_SWITCHOVER = `until kubectl exec "$CANARY_LEADER" -- valkey-cli -p 26379 sentinel failover db coordinated | grep -q OK
do sleep 2; done`;

export const valkeyImage = (version: '9.0.3' | '9.1.0') =>
  databaseImage('valkey-server', version, ['valkey-server', 'valkey-cli']);

/** Rolls out 9.0.3, and starts writing. `report` gives what the client has seen. */
export async function valkeyIn(ns) {
  const readinessProbe = { tcpSocket: { port: 6379 } };
  await ns.rollOut(databaseSet(ns, { image: await valkeyImage('9.0.3'), script: SCRIPT, readinessProbe }));
  const client = startClient(ns, 'valkey-client.mjs');
  const roleChanges = () => linesOf(client).filter(({ member }) => member);
  const writes = () => linesOf(client).filter(({ key }) => key);

  // A chart does this in a container beside the database. The lab's images have no client for the API server.
  void (async () => {
    for (let done = 0; client.isRunning(); await sleep(100)) {
      for (const { member, isPrimary } of roleChanges().slice(done)) {
        await ns.patch(`pod/${member}`, { metadata: { labels: { isMaster: `${isPrimary}` } } });
        done++;
      }
    }
  })().catch(() => client.kill());
  await ns.until('pod/db-2', ({ metadata }) => metadata.labels.isMaster === 'true');
  await client.printed('written');

  async function report() {
    const before = writes().length;
    await until('more writes', () => writes().length > before + 5);
    const acknowledged = writes();
    const primaries = roleChanges().flatMap(({ member, isPrimary }) => (isPrimary ? member : []));
    const stored = new Set((await ns.exec(primaries.at(-1), 'valkey-cli keys "written/*"')).split('\n'));
    return {
      acknowledged: acknowledged.length,
      lost: acknowledged.filter(({ key }) => !stored.has(key)).length,
      primaries,
      leaderChanges: primaries.filter((name, index) => index > 0 && name !== primaries[index - 1]).length,
    };
  }

  return { report };
}
