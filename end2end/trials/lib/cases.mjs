// Shorthands for writing cases.
export const SAVE = 'button:text-is("Save")';
export const save = value => `<p><button onclick="report(${value})">Save</button></p>`;
export const vary = (values, ...want) => ({ kind: 'vary', values, want });
export const drift = (variant, ...want) => ({ kind: 'drift', variant, ...(want.length && { want }) });
export const trap = (variant, values) => ({ kind: 'trap', variant, values });
export const clicks = (...targets) => async me => {
  for (const target of targets) await me.click(target);
};
export async function overwrite(me, target, text) {
  await me.click(target);
  await me.press('Control+a');
  await me.type(text);
}
