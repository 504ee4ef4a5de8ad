import { BOOST } from './boost';
import { NLOHMANN_JSON, YAML_CPP } from './documents';
import { FILESYSTEMS } from './filesystem';
import { C_HANDLES } from './handles';
import type { Library } from './library';
import { POSIX } from './posix';
import { REGEXES } from './regex';
import { STREAMS } from './streams';

/** So that `auto error = std::error_code{}` has the type by which overloads are told apart. */
const ERROR_CODES: Library = {
  namespaces: ['std', 'boost::system', 'asio'],
  api: { error_code: { gives: 'std::error_code' } },
};

/** Given a pointer, `any_cast` returns null instead of throwing. */
const ANY: Library = {
  namespaces: ['std'],
  api: { 'any_cast(any)': { throws: 'std::bad_any_cast', shape: 'assumed' }, 'any::type': { shape: 'tested' } },
};

export const LIBRARIES: readonly Library[] = [
  POSIX,
  C_HANDLES,
  STREAMS,
  ANY,
  ERROR_CODES,
  ...FILESYSTEMS,
  ...REGEXES,
  NLOHMANN_JSON,
  YAML_CPP,
  ...BOOST,
];
