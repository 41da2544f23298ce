// Installs and seeds the applications of this folder on first use.
import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { kept, run } from '../app.mjs';

/** As `kept`, but `make` is given an empty folder, and a failure leaves none behind. */
export const made = (name, make) => kept(name, folder => {
  mkdirSync(folder);
  try { make(folder); } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
});

/** The folder of programs of a virtual environment that has these requirements. */
export const venv = (name, requirements) => join(made(name, folder => {
  run('python3', ['-m', 'venv', folder]);
  run(join(folder, 'bin/pip'), ['install', '-q', '--prefer-binary', ...requirements]);
}), 'bin');

/** Fills `folder` with a copy of the data that `seed` makes once. */
export const copySeeded = (name, folder, seed) => cpSync(made(`${name}-data`, seed), folder, { recursive: true });
