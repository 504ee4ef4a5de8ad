// Packs what was built into landingpad.vsix. The `files` of package.json say what goes in.
import { createVSIX } from '@vscode/vsce';

await createVSIX({
  packagePath: 'landingpad.vsix',
  // Every library is in the bundles.
  dependencies: false,
  // Both need the address of a public repository.
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
