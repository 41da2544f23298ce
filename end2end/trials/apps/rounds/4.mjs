// Wagtail and Kinto Admin.
import kinto from './kinto.mjs';
import wagtail from './wagtail.mjs';

export default [...wagtail, ...kinto];
