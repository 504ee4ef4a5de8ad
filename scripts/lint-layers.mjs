// An ESLint rule: each folder imports only from the folders that are listed before it.
import path from 'node:path';

const folderOf = (file) => path.relative(path.join(import.meta.dirname, '..'), file).replaceAll(path.sep, '/');

export const layersRule = {
  meta: {
    type: 'problem',
    schema: [{ type: 'array', items: { type: 'string' } }],
    messages: {
      unlisted: 'Give {{folder}} its place among the layers in eslint.config.mjs.',
      upward: '{{folder}} lies below {{imported}}, and may not import from it.',
    },
  },
  create(context) {
    const [layers] = context.options;
    const folder = folderOf(path.dirname(context.filename));
    if (!layers.includes(folder))
      return { Program: (node) => context.report({ node, messageId: 'unlisted', data: { folder } }) };

    const check = ({ source }) => {
      if (!source?.value?.startsWith('.')) return;
      const target = folderOf(path.resolve(path.dirname(context.filename), source.value));
      const imported = layers.includes(target) ? target : path.posix.dirname(target);
      if (layers.indexOf(imported) > layers.indexOf(folder))
        context.report({ node: source, messageId: 'upward', data: { folder, imported } });
    };
    return { 'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration': check };
  },
};
