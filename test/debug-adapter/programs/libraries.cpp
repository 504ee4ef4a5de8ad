// Throws the exceptions of nlohmann/json, Boost and the standard library, and prints their messages.
#include <boost/lexical_cast.hpp>
#include <boost/system/system_error.hpp>
#include <cstdio>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>

template <class Action> void printFailure(Action action) {
  try {
    action();
  } catch (const std::exception &error) {
    std::puts(error.what());
  }
}

int main() {
  for (int number : {1, 2}) {
    const std::string text = "no" + std::to_string(number);
    printFailure([&] { return nlohmann::json::parse(text); });
    printFailure([&] { return nlohmann::json::object().at(text).size(); });
    printFailure([&] { return boost::lexical_cast<int>(text); });
    printFailure([&] { throw boost::system::system_error(number, boost::system::generic_category(), text); });
    printFailure([&] { return std::filesystem::file_size("/" + text); });
    printFailure([] { return std::optional<int>().value(); });
  }
}
