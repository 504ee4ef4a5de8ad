import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** The borders of docs/architecture.md: what may be imported only from inside certain folders. */
const borders = [
  { regex: '^web-tree-sitter', inside: ['server/src/syntax'] },
  { regex: '^vscode-language(server|client)', inside: ['server/src/lsp', 'client/src/vscode'] },
  { regex: '^@vscode/debug', inside: ['debug-adapter/src/dap', 'client/src/vscode'] },
  { regex: '^vscode$', inside: ['client/src/vscode'] },
  { regex: '/server/src/', inside: ['client'] },
  { regex: '/debug-adapter/src/', inside: ['client'] },
  { regex: '/client/src/', inside: [] },
];
const pureFolders = ['server/src/flow', 'server/src/fixes', 'server/src/rules', 'debug-adapter/src/replay'];
const inputOutput = { regex: '^node:(fs|child_process|net|http|worker_threads)', message: 'This folder does no I/O.' };

function restrictImports(folder) {
  const patterns = borders
    .filter(({ inside }) => !inside.some((allowed) => folder.startsWith(allowed)))
    .map(({ regex }) => ({ regex, message: 'This crosses a border: see docs/architecture.md.' }));
  if (pureFolders.includes(folder)) patterns.push(inputOutput);
  return { files: [`${folder}/**/*.ts`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

const sourceFolders = ['client', 'server', 'debug-adapter', 'common'];
// A later entry replaces an earlier one, so outer folders go first.
const restrictedFolders = new Set([...sourceFolders, ...borders.flatMap(({ inside }) => inside), ...pureFolders]);

export default defineConfig(
  { ignores: ['dist', 'build'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: { console: 'readonly', process: 'readonly' } }, rules: { eqeqeq: 'error' } },
  {
    files: sourceFolders.map((folder) => `${folder}/**/*.ts`),
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  [...restrictedFolders].map(restrictImports),
);
