// I Hate Money and Piccolo Admin.
import ihatemoney from './ihatemoney.mjs';
import piccolo from './piccolo.mjs';

export default [...ihatemoney, ...piccolo];
