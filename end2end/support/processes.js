// The Chromium that a command has launched.
import { readFileSync, readdirSync } from 'node:fs';

function isBrowserOf(parent, pid) {
  try {
    const isChild = readFileSync(`/proc/${pid}/status`, 'utf8').includes(`\nPPid:\t${parent}\n`);
    return isChild && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('--headless');
  } catch {
    return false;
  }
}

/** Kills the browser of a command that `mynah.start` gave, and no other. Says whether it had one. */
export function killBrowserOf({ child }) {
  const pid = readdirSync('/proc').filter(Number).find(pid => isBrowserOf(child.pid, pid));
  try {
    return pid !== undefined && process.kill(Number(pid), 'SIGKILL');
  } catch (error) {
    if (error.code === 'ESRCH') return false;
    throw error;
  }
}
