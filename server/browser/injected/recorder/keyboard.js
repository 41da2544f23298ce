// Records typing, shortcuts, the clipboard, and the values of native controls. The keys in one field are gathered into
// one edit, which is sent after a pause or before the next gesture.
import { send } from '../dom/binding.js';
import { boxesOf, codeKindOf, highlightedOption, isChecked, isSecret, valueOf } from '../dom/control-state.js';
import { listen } from '../dom/events.js';
import { targetOf } from '../dom/hit-target.js';
import { familyOf, isEditorKeyInput, isInput, isPicked, isRich, roleOf } from '../dom/roles.js';
import { normalizeText } from '../dom/strings.js';
import { focused, originOf } from '../dom/tree.js';
import { textOf } from '../dom/visibility.js';
import { beginGesture, flushBeforeLooking, observeSoon, snapshotWithHistory, valueLastSeen } from './effects.js';
import { EDIT_FLUSH_DELAY_MS, MAX_DOCUMENT_LENGTH } from './limits.js';
import { modifiersOf } from './pointer.js';

const CARET_KEYS = /^(Shift\+|Control\+|Meta\+|Alt\+)*(ArrowLeft|ArrowRight|Home|End)$|^(Control|Meta)\+a$/;
const EDITING_KEYS = /^(Shift\+|Control\+|Meta\+|Alt\+)*(Backspace|Delete)$|^(Control|Meta)\+(Shift\+)?[vxyz]$/i;

/**
 * @type {{
 *   element: Element, target: ElementSnapshot, before: string, value: string, typed: string, replaced: boolean,
 *   pasted?: string, unsent: boolean
 * } | null}
 */
let edit = null;
let timer = 0;
/** The character of the key that is down, until the field has had it. */
let pending = '';
/**
 * The input whose files Mynah is about to ask for.
 * @type {HTMLInputElement | null}
 */
let uploaded = null;
/**
 * The list that has had a key and has not told of a new choice.
 * @type {Element | null}
 */
let keyedList = null;

function flush() {
  clearTimeout(timer);
  if (!edit?.unsent) return;
  const { element, target, before, value, typed, replaced, pasted } = edit;
  edit.unsent = false;
  // Mynah keeps a password in memory, to take it out of whatever else the page shows.
  const text = isSecret(element) ? { password: value } : { before, value, typed, replaced, pasted };
  const codeKind = codeKindOf(element);
  const boxes = codeKind && isInput(element) ? boxesOf(element) : [];
  send({
    type: 'input',
    target,
    ...text,
    codeKind,
    wholeCode: boxes.length > 1 ? boxes.map(valueOf).join('') : undefined,
  });
}

/** @param {Element} element @param {string} [before] */
function editOf(element, before = valueOf(element)) {
  if (edit?.element !== element) {
    const target = beginGesture(element);
    edit = { element, target, before, value: valueOf(element), typed: '', replaced: false, unsent: false };
  }
  return edit;
}

/** Some masks and editors take a key for themselves, and no input event follows. */
function settleCharacter() {
  const character = pending;
  pending = '';
  if (!character || !edit) return;
  edit.typed += character;
  noteValue(edit.element);
}

/** @param {Element} element @param {string} character */
function expectCharacter(element, character) {
  editOf(element);
  pending = character;
}

function endEdit() {
  settleCharacter();
  flush();
  edit = null;
}

/** @param {Element} element */
function noteValue(element) {
  const current = editOf(element);
  /** @param {string} value */
  const note = value => {
    Object.assign(current, { value, unsent: true, replaced: current.replaced || value.length < current.before.length });
    clearTimeout(timer);
    timer = setTimeout(flush, EDIT_FLUSH_DELAY_MS);
  };
  note(valueOf(element));
  // Masks and editors write the field after the event; one that empties it has taken the text.
  setTimeout(() => {
    if (edit === current && (valueOf(element) || isRich(element))) note(valueOf(element));
    observeSoon();
  });
}

/** @param {Element} element */
const takesText = element =>
  familyOf(element) === 'text' &&
  !element.matches('[readonly]') &&
  (element.matches('input, textarea') || isRich(element));

/** @param {Element} element */
function selectedIn(element) {
  if (!(isInput(element) || element instanceof HTMLTextAreaElement) || element.selectionStart === null) {
    return String(getSelection());
  }
  return element.value.slice(element.selectionStart, element.selectionEnd ?? undefined);
}

/**
 * A page may take a list's key for itself and set the choice, with no input event.
 * @param {Element} select
 */
function expectChoice(select) {
  const before = valueOf(select);
  keyedList = select;
  setTimeout(() => keyedList === select && valueOf(select) !== before && valueChanged(select));
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  settleCharacter();
  if (event.isComposing || /^(Control|Alt|AltGraph|Meta|Shift|CapsLock|Dead|Process|Unidentified)$/.test(event.key)) {
    return;
  }
  const element = targetOf(originOf(event));
  const isCharacter = [...event.key].length === 1;
  const modifiers = event.getModifierState('AltGraph')
    ? []
    : modifiersOf(event).filter((key, _, all) => key !== 'Shift' || !isCharacter || all.length > 1);
  const key = [...modifiers, event.key === ' ' ? 'Space' : event.key].join('+');
  if (/^(Control|Meta)\+c$/.test(key)) return;
  if (element.localName === 'select' && key !== 'Tab') return expectChoice(element);
  if ((isPicked(element) && key !== 'Enter') || (element.matches('input[type=number]') && /^Arrow/.test(key))) return;
  if (takesText(element)) {
    if (isCharacter && !modifiers.some(held => held !== 'Alt')) return expectCharacter(element, event.key);
  }
  // In an empty field, the key may take away the tag before it.
  const erasesTag = key === 'Backspace' && !edit && isInput(element) && !element.value;
  // A code editor's text cannot be read back, so its editing keys must be done again.
  if (takesText(element) && !erasesTag && (!isEditorKeyInput(element) || /\+v$/i.test(key))) {
    // A rich editor has no value to set, so deleting what was there before must be done again.
    if (EDITING_KEYS.test(key) && (!isRich(element) || edit?.typed || /v$/i.test(key))) return noteValue(element);
    if (!isRich(element) && CARET_KEYS.test(key)) return;
  }
  if (isSecret(element) && isCharacter) return;
  const continues = element.localName === 'textarea' && !isEditorKeyInput(element) && /Enter$/.test(key) && edit;
  if (continues) flush();
  else endEdit();
  const isOption = roleOf(element) === 'option' && /^(Enter|Space)$/.test(key);
  const option = isOption ? element : /^(Enter|Tab)$/.test(key) ? highlightedOption(element) : null;
  const target = beginGesture(element);
  send({
    type: 'key',
    key,
    target: element.matches('body, html') && !isRich(element) ? null : target,
    option: option && snapshotWithHistory(option),
  });
  observeSoon();
}

/** @param {InputEvent} event */
function aboutToType(event) {
  pending = '';
  const element = targetOf(originOf(event));
  const isEditorCommand = isRich(element) && /^(format|insertParagraph|insertLineBreak|history)/.test(event.inputType);
  if (!takesText(element) || isEditorCommand) return;
  if (isInput(element) && event.inputType === 'insertLineBreak') return;
  if (isRich(element) && event.inputType.startsWith('delete') && !edit?.typed) return;
  const current = editOf(element);
  if (!current.typed && current.before && normalizeText(selectedIn(element)) === normalizeText(current.before)) {
    current.replaced = true;
  }
  if (event.inputType === 'deleteWordBackward') {
    current.typed = current.typed.replace(/[\p{L}\p{N}]*[^\p{L}\p{N}]*$/u, '');
  } else if (event.inputType.startsWith('delete')) current.typed = [...current.typed].slice(0, -1).join('');
  else if (event.inputType === 'insertLineBreak') current.typed += '\n';
  else if (event.inputType === 'insertText') current.typed += event.data ?? '';
  // Some editors cancel the event and write the text themselves, with no `input` after it.
  if (isRich(element)) noteValue(element);
}

/**
 * Reports the new value of a native control.
 * @param {Element} element
 */
export function valueChanged(element) {
  if (element instanceof HTMLSelectElement) {
    keyedList = null;
    send({ type: 'choose', target: beginGesture(element), labels: valueOf(element).split('\n').filter(Boolean) });
  } else if (isInput(element) && element.type === 'file') {
    uploaded = element;
    send({ type: 'upload', target: element.isConnected ? beginGesture(element) : null, paths: [] });
  } else if (['toggle', 'radio'].includes(familyOf(element))) {
    send({ type: 'toggle', target: snapshotWithHistory(element), checked: isChecked(element) });
  } else if (!isRich(element) || edit) {
    // A picker or autofill sets a value with no key before it.
    editOf(element, valueLastSeen(element) ?? '');
    noteValue(element);
  }
  observeSoon();
}

/**
 * The file at an index of the last upload, for Mynah to ask its path.
 * @param {number} index
 */
export const uploadedFile = index => uploaded?.files?.[index] ?? null;

/**
 * Events of an input that is not in the page never reach the window.
 * @param {HTMLInputElement} input
 */
export function watchFileInput(input) {
  input.addEventListener('input', event => event.isTrusted && !input.isConnected && valueChanged(input), {
    once: true,
  });
}

function copy() {
  const field = focused();
  const inField = field && field.matches('input, textarea') && selectedIn(field);
  const range = getSelection()?.rangeCount ? getSelection()?.getRangeAt(0) : undefined;
  const text = inField || String(getSelection());
  // A triple click ends its selection at the start of the next block.
  const start = range?.startContainer instanceof Element ? range.startContainer : range?.startContainer.parentElement;
  let source = inField ? field : start;
  while (!inField && source && !textOf(source).includes(normalizeText(text))) source = source.parentElement;
  if (!source || !text.trim() || isSecret(source)) return;
  endEdit();
  send({ type: 'copy', target: beginGesture(source), text, whole: valueOf(source).slice(0, MAX_DOCUMENT_LENGTH) });
}

export function recordKeys() {
  flushBeforeLooking(flush);
  listen('keydown', pressKey);
  listen('keyup', settleCharacter);
  listen('beforeinput', aboutToType);
  listen('input', event => valueChanged(targetOf(originOf(event))));
  listen('compositionstart', event => void editOf(targetOf(originOf(event))));
  listen('paste', event => {
    const element = targetOf(originOf(event));
    const text = event.clipboardData?.getData('text/plain');
    if (!takesText(element) || !text) return;
    const current = editOf(element);
    Object.assign(current, { pasted: text, typed: current.typed + text });
    noteValue(element);
  });
  listen('copy', copy);
  listen('cut', event => originOf(event).matches('input, textarea') && copy());
  listen('pointerdown', endEdit);
  listen('pagehide', endEdit);
  listen('beforeunload', endEdit);
}
