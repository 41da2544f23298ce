// Entry point for the page's own world, in a browser whose own dialogs nobody can answer. It takes each request for one
// of those, which would leave the tab deaf.
import { watchApplicationLinks } from '../desktop/application-links.js';
import { takeBinding } from '../desktop/ask.js';
import { pickFilesByInput } from '../desktop/file-picker.js';
import { askBeforePermissions, refusePasskeys } from '../desktop/permissions.js';
import { printCopies } from '../desktop/print.js';

if (takeBinding()) {
  watchApplicationLinks();
  askBeforePermissions();
  refusePasskeys();
  pickFilesByInput();
  printCopies();
}
