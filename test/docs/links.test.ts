import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { installedPath } from '../../common/installation';

const withoutCodeBlocks = (page: string): string => readFileSync(page, 'utf8').replace(/^```[^]*?^```/gm, '');

/** The anchors that GitHub and VS Code give to a page's headings. */
function anchorsOf(page: string): string[] {
  const headings = withoutCodeBlocks(page).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function leadsSomewhere(page: string, link: string): boolean {
  const [file, anchor] = link.split('#');
  const target = file ? path.resolve(path.dirname(page), file) : page;
  return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
}

describe("the manual's links", () => {
  it('lead to files and headings that exist', () => {
    const docs = readdirSync(installedPath('docs'), { recursive: true, encoding: 'utf8' });
    const pages = ['README.md', 'CHANGELOG.md', ...docs.map((name) => `docs/${name}`)];
    const links = pages
      .filter((page) => page.endsWith('.md'))
      .flatMap((page) => {
        const found = withoutCodeBlocks(installedPath(page)).match(/(?<=\]\()(?!https?:)[^)\s]+(?=\))/g) ?? [];
        return found.map((link) => ({ page, link }));
      });
    assert.ok(links.length > 0);
    assert.deepEqual(
      links.filter(({ page, link }) => !leadsSomewhere(installedPath(page), link)),
      [],
    );
  });
});
