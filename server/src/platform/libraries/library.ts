import type { ApiEntry } from '../api';

export interface LibraryEntry extends ApiEntry {
  /** The qualified name of the class that it returns, where that has entries of its own. */
  readonly gives?: string;
  /** It throws only if its first argument is a malformed text, so not for one that is written in the program. */
  readonly parses?: boolean;
  /** It tells whether its first argument is a text that such a function takes. */
  readonly validates?: boolean;
  /** It is hardly ever refused a first argument that the program has chosen itself. */
  readonly asks?: boolean;
  /** It throws for a document of the wrong shape, so not in a function that has asked about the shape. */
  readonly shape?: 'assumed' | 'tested';
}

/**
 * What is known of a library that has a namespace of its own. Only the throws that depend on input or on the world are
 * listed, and not those that punish a misuse.
 */
export interface Library {
  /** Each namespace in which it can be found. */
  readonly namespaces: readonly string[];
  /** Projects keep a copy of its header, whose templates tell less than these entries. So such a copy is not read. */
  readonly outranksCopies?: boolean;
  /** The namespaces and classes that may lie between those and the class of a key. */
  readonly inner?: readonly string[];
  /** A constructor is listed as a function of its class's name. */
  readonly api: Readonly<Record<string, LibraryEntry>>;
  /** For the qualified name of a base, the qualified names of the exception classes that derive from it. */
  readonly derived?: Readonly<Record<string, readonly string[]>>;
  /** For another name of an exception class, the name that it has in `derived`. */
  readonly aliases?: Readonly<Record<string, string>>;
}

/** Qualifies each of the names, which white space separates. */
export function within(namespace: string, names: string): string[] {
  return names.split(/\s+/).map((name) => `${namespace}::${name}`);
}
