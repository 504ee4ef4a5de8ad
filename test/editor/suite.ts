import { installedPath } from '../../common/installation';
import { Editor } from './editor';

/** Suites share it, since each opens a new window with a browser profile and a folder of its own. */
const shared = new Editor();
let sharedStart: Promise<void> | undefined;
after(() => shared.stop());

/** A suite with options has an editor of its own. A test that fails leaves a screenshot in build/. */
export function describeInEditor(
  title: string,
  define: (editor: Editor) => void,
  options?: Parameters<Editor['start']>[0],
) {
  describe(title, function () {
    this.timeout(240_000);
    const editor = options ? new Editor() : shared;
    before(() => (options ? editor.start(options) : (sharedStart ??= editor.start())));
    afterEach(async function () {
      const { state, title } = this.currentTest!;
      if (state !== 'passed') await editor.screenshot(installedPath('build', `${title.replace(/\W+/g, '-')}.png`));
    });
    if (options) after(() => editor.stop());
    define(editor);
  });
}
