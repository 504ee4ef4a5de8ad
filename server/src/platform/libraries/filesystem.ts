// `std::filesystem`, and the libraries that have its interface.
import { anyOf } from '../any-of';
import type { Library } from './library';

const QUERIES = anyOf(`exists is_block_file is_character_file is_directory is_fifo is_other is_regular_file is_socket
  is_symlink`);
const OF_ONE_PATH = anyOf(`canonical create_directories create_directory file_size hard_link_count is_empty
  read_symlink space weakly_canonical`);
const OTHERS = anyOf(`copy copy_file copy_symlink create_directory_symlink create_hard_link create_symlink current_path
  equivalent last_write_time permissions proximate relative rename resize_file`);

function filesystem(namespaces: readonly string[], throws: string): Library {
  const [home = ''] = namespaces;
  const iterators = (name: string): Library['api'] => {
    const gives = `${home}::${name}`;
    return {
      [`${name}()`]: { gives },
      [`${name}(${name})`]: { gives },
      [`${name}(..., error_code)`]: { gives },
      [name]: { gives, throws },
    };
  };
  return {
    namespaces,
    api: {
      ...iterators('directory_iterator'),
      ...iterators('recursive_directory_iterator'),
      'status|symlink_status(*)': { throws, asks: true, gives: `${home}::file_status` },
      'status|symlink_status': { gives: `${home}::file_status` },
      'directory_entry::status|symlink_status': { gives: `${home}::file_status` },
      [`${QUERIES}(file_status)`]: {},
      // To a query, a missing file is an answer. It throws for a folder that may not be searched, or a loop of links.
      [`${QUERIES}(*)`]: { throws, asks: true },
      // Nor is a missing file an error to these, and a program may remove what it has made.
      'remove|remove_all(*)': { throws, asks: true },
      [`${OF_ONE_PATH}(*)`]: { throws },
      'temp_directory_path()': { throws },
      // Asking for the working directory, as `absolute` does too, fails only if that has been deleted.
      'current_path()': {},
      [`${OTHERS}(..., error_code)`]: {},
      [OTHERS]: { throws },
      'directory_entry::file_size|hard_link_count|last_write_time()': { throws },
    },
  };
}

export const FILESYSTEMS: readonly Library[] = [
  filesystem(['std::filesystem', 'std::experimental::filesystem'], 'std::filesystem::filesystem_error'),
  {
    ...filesystem(['boost::filesystem'], 'boost::filesystem::filesystem_error'),
    derived: { 'boost::system::system_error': ['boost::filesystem::filesystem_error'] },
  },
  {
    ...filesystem(['ghc::filesystem'], 'ghc::filesystem::filesystem_error'),
    derived: { 'std::system_error': ['ghc::filesystem::filesystem_error'] },
  },
];
