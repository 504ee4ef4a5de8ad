import { installedPath } from '../../common/installation';
import { Editor } from './editor';

/** A suite with an editor of its own. A test that fails leaves a screenshot in build/. */
export function describeInEditor(title: string, define: (editor: Editor) => void, options = {}) {
  describe(title, function () {
    this.timeout(240_000);
    const editor = new Editor();
    before(() => editor.start(options));
    afterEach(async function () {
      const { state, title } = this.currentTest!;
      if (state !== 'passed') await editor.screenshot(installedPath('build', `${title.replace(/\W+/g, '-')}.png`));
    });
    after(() => editor.stop());
    define(editor);
  });
}
