// In the viewport: lists and pickers that the browser would draw outside the picture are kept shut and handed to the
// app, whose answer is then set on the field.
import { send } from '../dom/binding.js';
import { isSecret, setByPicker } from '../dom/control-state.js';
import { listen } from '../dom/events.js';
import { nameOf } from '../dom/names.js';
import { isPicked } from '../dom/roles.js';
import { focused, originOf } from '../dom/tree.js';
import { isPersonThere } from './element-picker.js';
import { PICKER_BUTTON_PX } from './limits.js';

/** @type {HTMLSelectElement | HTMLInputElement | null} */
let open = null;

/** @param {Element} element @returns {element is HTMLSelectElement} */
const isDropDown = element =>
  element instanceof HTMLSelectElement && !element.multiple && element.size <= 1 && !element.disabled;

/** @param {Element} element */
const suggestionsOf = element =>
  element instanceof HTMLInputElement &&
  !element.readOnly &&
  element.matches(':not([type=range], [type=color], [type*=date], [type*=time], [type=month], [type=week])')
    ? Array.from(element.list?.options ?? [])
    : [];

/**
 * Whether a click on it only opens the app's card. What is chosen there is recorded, and a cancel is not.
 * @param {Element} element
 */
export const opensCard = element => isPersonThere() && isDropDown(element);

/** @param {HTMLSelectElement | HTMLInputElement} field @param {Event} event */
function handOver(field, event) {
  if (!isPersonThere()) return;
  event.preventDefault();
  field.focus();
  open = field;
  const label = nameOf(field);
  const options = field instanceof HTMLSelectElement ? Array.from(field.options) : suggestionsOf(field);
  const prompt =
    field instanceof HTMLSelectElement || options.length
      ? {
          kind: 'select',
          label,
          options: options.map(option => ({
            label: field instanceof HTMLSelectElement ? option.label : option.value,
            group: option.closest('optgroup')?.label ?? '',
            selected: option.selected,
            disabled: option.matches(':disabled') || !!option.hidden,
          })),
        }
      : { kind: 'value', label, input: field.type, value: field.value };
  send({ type: 'prompt', prompt });
}

/**
 * Gives the open picker the person's answer.
 * @param {string} value
 * @returns {Element | null} the field
 */
export function answerPicker(value) {
  const field = open;
  open = null;
  if (field instanceof HTMLSelectElement) {
    setByPicker(field, () => {
      field.selectedIndex = Number(value);
    });
  } else if (field) {
    setByPicker(field, () => {
      field.value = suggestionsOf(field)[Number(value)]?.value ?? value;
    });
  }
  return field;
}

export function handOverPickers() {
  listen('mousedown', event => {
    const element = originOf(event);
    if (isDropDown(element) && event.button === 0) handOver(element, event);
  });
  listen('keydown', event => {
    const element = originOf(event);
    if (isDropDown(element) && (event.key === ' ' || (event.altKey && event.key === 'ArrowDown'))) {
      handOver(element, event);
    }
  });
  listen('keydown', event => {
    const element = originOf(event);
    if (event.key === 'ArrowDown' && element instanceof HTMLInputElement && suggestionsOf(element).length) {
      handOver(element, event);
    }
  });
  listen('click', event => {
    const element = originOf(event);
    const isOnArrow = event.clientX > element.getBoundingClientRect().right - PICKER_BUTTON_PX;
    if (isOnArrow && element instanceof HTMLInputElement && suggestionsOf(element).length) handOver(element, event);
  });
  listen('click', event => {
    const element = originOf(event);
    if (!isPicked(element) || element.type === 'range' || element.readOnly || element.disabled) return;
    if (element.type === 'color' || event.clientX > element.getBoundingClientRect().right - PICKER_BUTTON_PX) {
      handOver(element, event);
    }
  });
  const copied = () => {
    const field = focused();
    if (isPersonThere() && (!field || !isSecret(field))) send({ type: 'copied', text: String(getSelection()) });
  };
  listen('copy', copied);
  listen('cut', copied);
}
