import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target', '**/vendor', '**/node_modules', 'end2end/test-results'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error', 'no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  { files: ['server/**'], languageOptions: { globals: { ...globals.browser, mynahSend: 'readonly' } } },
  { files: ['end2end/**', '*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
