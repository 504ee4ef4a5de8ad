#include "shelf.h"

#include <cstdlib>

#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>

TEST_CASE("refuses before") { CHECK_THROWS_AS(stockOf(""), std::invalid_argument); }
TEST_CASE("has tea", "[shelf]") {
  int stock = stockOf("tea");
  CHECK(stock == 1);
}
TEST_CASE("throws in an assertion") { REQUIRE(stockOf("tea") == 1); }
TEST_CASE("expects another type") { CHECK_THROWS_AS(stockOf("tea"), std::invalid_argument); }
TEST_CASE("counts wrongly") { REQUIRE(stockOf("rice") == 5); }

TEST_CASE("refuses once") { CHECK_THROWS_AS(stockOf(""), std::invalid_argument); }
TEST_CASE("refuses twice") { CHECK_THROWS_AS(stockOf("tea"), std::out_of_range); }
TEST_CASE("refuses anyhow") { CHECK_THROWS(stockOf("")); }

static void insist() noexcept { stockOf(""); }
TEST_CASE("dies") {
  if (std::getenv("DIE")) insist();
}
