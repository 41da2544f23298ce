// Radicale and Starlette-Admin.
import radicale from './radicale.mjs';
import starletteAdmin from './starlette-admin.mjs';

export default [...radicale, ...starletteAdmin];
