// Collects the licences of the libraries that a bundle holds.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const rule = '-'.repeat(80);

function notice(folder) {
  const read = (file) => readFileSync(path.join(folder, file), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json'));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (texts.length === 0) throw new Error(`${name} is bundled, but has no licence file to ship with it`);
  return [`${rule}\n${name} ${version} (${license})\n${rule}`, ...texts.map(read)].join('\n\n');
}

/** The notice for the packages that the given files come from. */
export function thirdPartyNotices(files) {
  const packageFolder = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
  const folders = files.flatMap((file) => packageFolder.exec(path.resolve(file).replaceAll(path.sep, '/'))?.[0] ?? []);
  const notices = [...new Set(folders)].map(notice).sort();
  return `${['Landingpad includes the following libraries.', ...notices].join('\n\n')}\n`;
}
