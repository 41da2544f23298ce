// What a browser asks its person before it lets a page do it.
import { ask, tell, wrap } from './ask.js';

/** @param {string[]} names */
async function settle(...names) {
  for (const name of names) {
    const { state } = await navigator.permissions.query({ name: /** @type {PermissionName} */ (name) });
    if (state === 'prompt') await ask({ type: 'permission', name });
  }
}

export function askBeforePermissions() {
  wrap(globalThis.Notification, 'requestPermission', request => settle('notifications').then(request));
  wrap(globalThis.MediaDevices?.prototype, 'getUserMedia', (request, [wanted]) =>
    settle(...(wanted?.audio ? ['microphone'] : []), ...(wanted?.video ? ['camera'] : [])).then(request),
  );
  for (const name of ['read', 'readText']) {
    wrap(globalThis.Clipboard?.prototype, name, read => settle('clipboard-read').then(read));
  }
  wrap(Geolocation.prototype, 'getCurrentPosition', locate => void settle('geolocation').then(locate));
}

/** A passkey that is only offered in a field's suggestions opens no dialog. */
export function refusePasskeys() {
  for (const name of ['get', 'create']) {
    wrap(globalThis.CredentialsContainer?.prototype, name, (request, [options]) => {
      if (!options?.publicKey || options.mediation === 'conditional') return request();
      tell({ type: 'passkey' });
      return Promise.reject(new DOMException('The operation either timed out or was not allowed.', 'NotAllowedError'));
    });
  }
}
