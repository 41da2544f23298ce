// What a site can tell of this browser, for a run to set its own up alike.

const PERMISSIONS = ['notifications', 'geolocation', 'camera', 'microphone', 'clipboard-read'];

export async function browserSettings() {
  const query = (/** @type {string} */ name) =>
    navigator.permissions.query({ name: /** @type {PermissionName} */ (name) }).catch(() => null);
  const answers = await Promise.all(PERMISSIONS.map(query));
  return {
    locale: navigator.language,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    viewport: { width: innerWidth, height: innerHeight },
    permissions: PERMISSIONS.filter((_, index) => answers[index]?.state === 'granted'),
  };
}
