const SOURCE_NAME = /\.(cpp|cc|cxx|c\+\+|cp|cia|cppm|ixx|h|hh|hpp|hxx|h\+\+|hrh|inl|ipp|tpp|tcc|txx)$/i;

/** Whether its name says that a file is C++. Compilers take `.C` for C++, and `.c` for C. */
export function isSource(file: string): boolean {
  return SOURCE_NAME.test(file) || file.endsWith('.C');
}

/** Whether its name says that a source is compiled by itself, and not included. */
export function isTranslationUnit(file: string): boolean {
  return /\.c(pp|c|xx|\+\+|p|ia)?$/i.test(file);
}
