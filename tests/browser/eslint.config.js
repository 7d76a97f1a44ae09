import js from '@eslint/js';
import globals from 'globals';

const MARKUP = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];
const SECURE_CONTEXT_ONLY = ['subtle', 'randomUUID', 'locks'];
const BARE_PATHS = [
  'Property[key.name=/^(href|src)$/] > Literal[value=/^\\x2F/]',
  'Property[key.name=/^(href|src)$/] > TemplateLiteral',
  'CallExpression[callee.name="fetch"][arguments.0.callee.name!="url"]',
  'MemberExpression[object.name="location"][property.name=/^(pathname|origin|href)$/]',
];

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'prefer-const': 'error',
      'no-shadow': 'error',
      'one-var': ['error', 'never'],
      'max-lines': ['error', 400],
    },
  },
  {
    files: ['web/**'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-console': 'error',
      'no-restricted-properties': [
        'error',
        ...MARKUP.map((property) => ({ property, message: 'Names are only ever text: build nodes with h().' })),
        ...SECURE_CONTEXT_ONLY.map((property) => ({ property, message: 'Browsers withhold this over plain HTTP.' })),
      ],
    },
  },
  {
    files: ['web/**'],
    ignores: ['web/lib/urls.js'],
    rules: {
      'no-restricted-syntax': [
        'error',
        ...BARE_PATHS.map((selector) => ({ selector, message: 'The server may have a path prefix: use lib/urls.js.' })),
      ],
    },
  },
  // Tests also hold functions that run in the page.
  { files: ['tests/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
