import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['end2end/trials/apps/.cache/', 'target', 'server/browser/injected/dist', '**/node_modules', 'end2end/test-results'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error', 'no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  { files: ['server/**'], languageOptions: { globals: { ...globals.browser, mynahSend: 'readonly' } } },
  { files: ['server/browser/injected/**'], rules: { curly: ['error', 'multi-line'] } },
  { files: ['server/browser/injected/bundle.js'], languageOptions: { globals: globals.node } },
  { files: ['end2end/**', '*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
