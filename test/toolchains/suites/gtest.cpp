#include "shelf.h"

#include <gtest/gtest.h>

TEST(Shelf, RefusesBefore) { EXPECT_THROW(stockOf(""), std::invalid_argument); }
TEST(Shelf, HasTea) { EXPECT_EQ(stockOf("tea"), 1); }
TEST(Shelf, ExpectsNoThrow) { EXPECT_NO_THROW(stockOf("tea")); }
TEST(Shelf, ExpectsAnotherType) { EXPECT_THROW(stockOf("tea"), std::invalid_argument); }
TEST(Shelf, CountsWrongly) { EXPECT_EQ(stockOf("rice"), 5); }

struct Stock_Room : testing::TestWithParam<const char *> {};
TEST_P(Stock_Room, Has_Some) { EXPECT_GT(stockOf(GetParam()), 0); }
INSTANTIATE_TEST_SUITE_P(Goods, Stock_Room, testing::Values("rice", "tea"));

struct Cellar : testing::Test {
  void SetUp() override { stockOf("wine"); }
};
TEST_F(Cellar, Opens) {}

TEST(Rounds, MissesAThrow) {
  for (const char *name : {"tea", "rice", "tea"}) EXPECT_THROW(stockOf(name), std::out_of_range);
}

struct Attic : testing::Test {
  static void SetUpTestSuite() { stockOf("dust"); }
};
TEST_F(Attic, Opens) {}

void insist() noexcept { stockOf(""); }
TEST(Till, Dies) { EXPECT_DEATH(insist(), "no name"); }
TEST(Till, RefusesOnce) { EXPECT_THROW(stockOf(""), std::invalid_argument); }
TEST(Till, RefusesTwice) { EXPECT_THROW(stockOf("tea"), std::out_of_range); }
TEST(Till, RefusesAnyhow) { EXPECT_ANY_THROW(stockOf("")); }
