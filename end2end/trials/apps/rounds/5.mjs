// Calibre-Web and Optuna Dashboard.
import calibreWeb from './calibre-web.mjs';
import optuna from './optuna.mjs';

export default [...calibreWeb, ...optuna];
