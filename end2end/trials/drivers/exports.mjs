// Teaches Mynah, and has the real tools play its exports. TRIALS_FORMAT is `recorder` or `playwright`.
// An export has its defaults written in, so use it with `--kind same`.
import { execFileSync } from 'node:child_process';
import { replayFlow, runPlaywright } from '../../support/players.js';
import { record as teach } from './mynah.mjs';

const format = process.env.TRIALS_FORMAT ?? 'playwright';

export async function record(options) {
  const stop = await teach(options);
  return async () => {
    const taught = await stop();
    const env = { ...process.env, MYNAH_HOME: taught.home };
    const text = execFileSync(process.env.MYNAH ?? 'mynah', ['plans', 'export', 'trial', '--format', format], { env, encoding: 'utf8', stdio: 'pipe' });
    if (process.env.TRIALS_DEBUG) console.error(text);
    async function replay({ secret }) {
      const unwritten = /Step “[^\n]*?”: [^"]*/.exec(text)?.[0];
      if (format === 'recorder') return replayFlow(text).then(ok => ({ ok }), error => ({ ok: false, note: unwritten ?? error.message.split('\n')[0] }));
      const secrets = [...text.matchAll(/MYNAH_SECRET_\w+/g)].map(([name]) => [name, secret?.wanted]);
      const { code, stdout } = await runPlaywright(text, Object.fromEntries(secrets));
      return { ok: !code, note: unwritten ?? /Error: .*/.exec(stdout)?.[0] };
    }
    return { ...taught, replay };
  };
}
