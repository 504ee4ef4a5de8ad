// nlohmann/json and yaml-cpp.
import { within, type Library } from './library';

const JSON = 'json|ordered_json|basic_json';
const VALUE = 'nlohmann::json';
const ERRORS = 'parse_error invalid_iterator type_error out_of_range other_error';
const PARSE_ERROR = 'nlohmann::detail::parse_error';
const TYPE_ERROR = 'nlohmann::detail::type_error';
const BINARY = 'from_cbor|from_msgpack|from_ubjson|from_bjdata|from_bson';

export const NLOHMANN_JSON: Library = {
  namespaces: ['nlohmann'],
  outranksCopies: true,
  api: {
    // With more arguments, the last is likely to be `allow_exceptions = false`.
    [`${JSON}::parse|${BINARY}(*)`]: { gives: VALUE, throws: PARSE_ERROR, parses: true },
    [`${JSON}::parse|${BINARY}(*, *)`]: { gives: VALUE, throws: PARSE_ERROR, parses: true },
    [`${JSON}::parse|${BINARY}|operator[]`]: { gives: VALUE },
    [`${JSON}::at`]: { gives: VALUE, throws: 'nlohmann::detail::out_of_range', shape: 'assumed' },
    [`${JSON}::get|get_to|get_ref`]: { throws: TYPE_ERROR, shape: 'assumed' },
    [`${JSON}::operator>>`]: { throws: PARSE_ERROR },
    [`${JSON}::accept`]: { validates: true },
    // It only tells whether the text could be parsed.
    [`${JSON}::is_discarded`]: {},
    [`${JSON}::contains|count|find|size|empty|type|is_*`]: { shape: 'tested' },
  },
  // They have the names of standard classes, but derive from none but `std::exception`.
  derived: {
    'std::exception': ['nlohmann::detail::exception'],
    'nlohmann::detail::exception': within('nlohmann::detail', ERRORS),
  },
  aliases: Object.fromEntries(
    JSON.split('|').flatMap((scope) =>
      `exception ${ERRORS}`.split(' ').map((name) => [`nlohmann::${scope}::${name}`, `nlohmann::detail::${name}`]),
    ),
  ),
};

const NODE = 'YAML::Node';

export const YAML_CPP: Library = {
  namespaces: ['YAML'],
  api: {
    Load: { gives: NODE, throws: 'YAML::ParserException', parses: true },
    LoadAll: { throws: 'YAML::ParserException', parses: true },
    LoadFile: { gives: NODE, throws: ['YAML::BadFile', 'YAML::ParserException'] },
    LoadAllFromFile: { throws: ['YAML::BadFile', 'YAML::ParserException'] },
    'Node::operator[]': { gives: NODE },
    // With an argument, it falls back on that.
    'Node::as()': { throws: 'YAML::BadConversion', shape: 'assumed' },
    'Node::IsScalar|IsSequence|IsMap|Type': { shape: 'tested' },
  },
  derived: {
    'std::runtime_error': ['YAML::Exception'],
    'YAML::Exception': within('YAML', 'ParserException RepresentationException EmitterException BadFile'),
    'YAML::RepresentationException': within(
      'YAML',
      'InvalidScalar KeyNotFound InvalidNode BadConversion BadDereference BadSubscript BadPushback BadInsert',
    ),
  },
  // What is really thrown is this template's instance for the type that was asked for.
  aliases: { 'YAML::TypedBadConversion': 'YAML::BadConversion' },
};
