// Trac and Homebridge UI.
import homebridge from './homebridge.mjs';
import trac from './trac.mjs';

export default [...trac, ...homebridge];
