// Postgres, Redis and an S3 store on loopback, and machines that share them.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Mynah } from './mynah.js';

/** Postgres refuses to run as root. */
const USER = process.getuid() ? {} : { uid: 65534, gid: 65534 };

/**
 * A server's port lies idle before it starts and while it restarts, when the system could give it to any connection. So ports come
 * from below the range that the system draws on, and each worker has its own thousand.
 */
let nextPort = 20_000 + 1000 * Number(process.env.TEST_PARALLEL_INDEX ?? 0) + process.pid % 900;

async function freePort() {
  for (;;) {
    const port = nextPort++;
    const server = createServer().listen(port, '127.0.0.1');
    const refusal = await once(server, 'listening').then(() => {}, error => error);
    if (!refusal) return once(server.close(), 'close').then(() => port);
    if (refusal.code !== 'EADDRINUSE') throw refusal;
  }
}

/** A program that is up once its output matches `ready`. */
function service(program, args, ready, options) {
  let child;
  return {
    start: () => new Promise((resolve, reject) => {
      let output = '';
      child = spawn(program, args, options).on('error', reject).on('exit', () => reject(new Error(output)));
      for (const stream of [child.stdout, child.stderr]) stream.on('data', text => ready.test(output += text) && resolve());
    }),
    stop: () => child?.kill('SIGINT') && once(child, 'exit'),
  };
}

export async function startCluster() {
  const [folder, machines, poolers] = [mkdtempSync(join(tmpdir(), 'mynah-servers-')), [], []];
  const [database, cache, bucket] = [await freePort(), await freePort(), await freePort()];
  if (USER.uid) chownSync(folder, USER.uid, USER.gid);
  execFileSync('initdb', ['--no-sync', '--auth=trust', '--username=test', '--encoding=UTF8', '--no-locale', 'data'], { cwd: folder, ...USER });
  mkdirSync(join(folder, 's3/bucket'), { recursive: true });
  const services = {
    postgres: service('postgres', ['-D', 'data', '-p', database, '-k', '', '-h', '127.0.0.1', '-F'], /ready to accept/, { cwd: folder, ...USER }),
    redis: service('redis-server', ['--bind', '127.0.0.1', '--port', cache, '--save', ''], /Ready to accept/, { cwd: folder }),
    s3: service('rclone', ['serve', 's3', 's3', '--config', '', '--addr', `127.0.0.1:${bucket}`, '--auth-key', 'key,bucket-password'], /Starting s3/, { cwd: folder, env: { PATH: process.env.PATH, HOME: folder } }),
  };
  await Promise.all(Object.values(services).map(({ start }) => start()));
  const env = {
    DATABASE_URL: `postgres://test:database-password@127.0.0.1:${database}/postgres`, REDIS_URL: `redis://127.0.0.1:${cache}`, MYNAH_ARTIFACTS: 's3://bucket/mynah',
    AWS_ENDPOINT: `http://127.0.0.1:${bucket}`, AWS_ALLOW_HTTP: 'true', AWS_ACCESS_KEY_ID: 'key', AWS_SECRET_ACCESS_KEY: 'bucket-password',
  };
  return {
    ...services, env, files: join(folder, 's3'),
    /** It has a data folder of its own. */
    async machine() {
      machines.push(Object.assign(await Mynah.create(), { env: { ...env } }));
      return machines.at(-1);
    },
    /** Starts PgBouncer in front of Postgres with these lines of settings, and gives its address. */
    async pooler(...settings) {
      const port = await freePort();
      writeFileSync(join(folder, 'users'), '"test" ""\n');
      writeFileSync(join(folder, `${port}.ini`), ['[databases]', `postgres = host=127.0.0.1 port=${database}`, '[pgbouncer]', 'listen_addr = 127.0.0.1', `listen_port = ${port}`, 'unix_socket_dir =', 'auth_type = trust', 'auth_file = users', ...settings].join('\n'));
      poolers.push(service('pgbouncer', [`${port}.ini`], /process up/, { cwd: folder, ...USER }));
      await poolers.at(-1).start();
      return `postgres://test@127.0.0.1:${port}/postgres`;
    },
    async worker(env) {
      const worker = (await this.machine()).start(['worker'], env);
      await worker.until(/Taking runs/);
      return worker;
    },
    async close() {
      await Promise.all(machines.map(machine => machine.close()));
      await Promise.all([...poolers, ...Object.values(services)].map(({ stop }) => stop()));
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
