// `showOpenFilePicker` opens a chooser that the debugger cannot fill. A file input opens one that it can.
import { wrap } from './ask.js';

/** @param {File} file */
const handleOf = file => ({
  kind: 'file',
  name: file.name,
  getFile: () => Promise.resolve(file),
  queryPermission: () => Promise.resolve('granted'),
  requestPermission: () => Promise.resolve('granted'),
});

export function pickFilesByInput() {
  wrap(
    window,
    'showOpenFilePicker',
    (_, [options]) =>
      new Promise((resolve, reject) => {
        const input = document.createElement('input');
        Object.assign(input, { type: 'file', multiple: Boolean(options?.multiple) });
        input.onchange = () => resolve([...(input.files ?? [])].map(handleOf));
        input.oncancel = () => reject(new DOMException('The user aborted a request.', 'AbortError'));
        input.click();
      }),
  );
}
