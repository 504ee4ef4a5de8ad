import path from 'node:path';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import tseslint from 'typescript-eslint';
import { layersRule } from './scripts/lint-layers.mjs';

const under = (parent, folders) => folders.split(/\s+/).map((folder) => path.posix.join(parent, folder));

/** Every source folder, from the bottom up. A folder imports only from those before it. */
const layers = [
  'common',
  ...under(
    'server/src',
    `platform platform/libraries settings syntax syntax/preprocess syntax/mask syntax/parse syntax/lower syntax/read
    domain incremental
    semantics flow/graph flow/construct flow/outcomes flow/interpret flow/summaries flow flow/members program program/members references diagnostics
    fixes/editing fixes/audit fixes/cleanup-stack fixes/members fixes rules/standard rules/symbian rules
    check disk builds workspace batch insight lsp .`,
  ),
  ...under(
    'debug-adapter/src',
    `trace replay/facts replay/wording replay/query replay/triage replay/stepping replay/views
    host symbols/source symbols/pads symbols toolchain values raw-log convert/route convert launch
    import/reading import/formats import/cores import sweep dap .`,
  ),
  ...under(
    'client/src',
    `cli cli/reports cli/check cli/commands timeline vscode/base vscode/analysis vscode/replay vscode/sweep vscode`,
  ),
];

/** The borders of docs/architecture.md: what may be imported only from inside certain folders. */
const borders = [
  { regex: '^web-tree-sitter', inside: ['server/src/syntax'] },
  { regex: '^vscode-language(server|client)', inside: ['server/src/lsp', 'client/src/vscode'] },
  { regex: '^@vscode/debug', inside: ['debug-adapter/src/dap', 'client/src/vscode'] },
  { regex: '^vscode$', inside: ['client/src/vscode'] },
  // Each half is used through its index.ts, and only by the client.
  { regex: '/(server|debug-adapter)/src$', inside: ['client'] },
  { regex: '/(server|debug-adapter)/src/', inside: [] },
];
const pureFolders = [
  ...under('server/src', 'incremental semantics flow program references diagnostics fixes rules check insight'),
  'debug-adapter/src/replay',
];
const inputOutput = {
  regex: '^(node:)?(fs|child_process|net|https?|worker_threads)(/|$)',
  message: 'This folder does no I/O.',
};

function restrictImports(folder) {
  const patterns = borders
    .filter(({ inside }) => !inside.some((allowed) => folder.startsWith(allowed)))
    .map(({ regex }) => ({ regex, message: 'This crosses a border: see docs/architecture.md.' }));
  if (pureFolders.includes(folder)) patterns.push(inputOutput);
  // The rule for imports does not look at `import()`.
  const lateImports = patterns.map(({ regex, message }) => ({
    selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\x2f')}/]`,
    message,
  }));
  return {
    files: [`${folder}/**/*.ts`],
    rules: { 'no-restricted-imports': ['error', { patterns }], 'no-restricted-syntax': ['error', ...lateImports] },
  };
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
    plugins: { 'import-x': importX, landingpad: { rules: { layers: layersRule } } },
    settings: {
      'import-x/extensions': ['.ts'],
      'import-x/resolver-next': [createNodeResolver({ extensions: ['.ts'] })],
    },
    rules: {
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      'landingpad/layers': ['error', layers],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  [...restrictedFolders].map(restrictImports),
);
