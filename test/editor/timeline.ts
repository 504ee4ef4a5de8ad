import type { Editor } from './editor';

/** What a person can do and see in the timeline. */
export function timelineOf({ page }: Editor) {
  const frame = page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  const texts = async (selector: string) =>
    (await frame.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim());
  return {
    frame,
    clickMark: (label: RegExp) => frame.getByRole('option', { name: label }).first().click(),
    clickButton: (label: RegExp) => frame.getByRole('button', { name: label }).first().click(),
    filter: (condition: string) => frame.getByLabel('Filter').fill(condition),
    async pressInLanes(...keys: string[]) {
      for (const key of keys) await frame.getByRole('listbox').press(key);
    },
    groups: () => texts('#groups tr'),
    status: async () => (await texts('#status'))[0],
    chosen: async () => (await texts('#picture h2'))[0],
  };
}
