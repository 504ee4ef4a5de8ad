// The standard library's streams.
import type { Library } from './library';

const CLASSES = 'istream|ostream|iostream|ifstream|ofstream|fstream|istringstream|ostringstream|stringstream';
const STREAM = new RegExp(`^(w|basic_)?(${CLASSES})$`);

export const STREAMS: Library = {
  namespaces: ['std'],
  api: { [`${CLASSES}::read|readsome|get|getline|write`]: { arguments: ['borrows', 'borrows'] } },
};

/** What a stream throws once `exceptions` has asked it to. */
export const STREAM_FAILURE = 'std::ios_base::failure';

export function isStream(className: string | undefined): boolean {
  return STREAM.test(className ?? '');
}

/** Whether a method of a stream reaches its file or its device, and so can fail. */
export function transfers(method: string): boolean {
  return /^(open|close|flush|read|readsome|get|getline|peek|ignore|write|put|operator(<<|>>))$/.test(method);
}
