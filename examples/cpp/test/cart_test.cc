#include "cart.h"

#include <emscripten.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <utility>

class CartTest : public testing::Test {
 protected:
  void SetUp() override {
    cart.Add("tea", 450, 2);
    cart.Add("mug", 1200);
  }

  Cart cart;
};

TEST_F(CartTest, AddsUpItsArticles) { EXPECT_EQ(cart.Total(), 2100); }

TEST_F(CartTest, ListsEachArticleOnce) {
  cart.Add("tea", 450);
  EXPECT_THAT(cart.Articles(), testing::ElementsAre("mug", "tea"));
}

TEST_F(CartTest, SavesItsTotalInTheBrowser) {
  cart.Save();
  EXPECT_EQ(EM_ASM_INT(return Number(localStorage.getItem("total"))), 2100);
}

using ShippingTest = testing::TestWithParam<std::pair<int, int>>;

TEST_P(ShippingTest, DependsOnTheTotal) {
  const auto [total, shipping] = GetParam();
  EXPECT_EQ(Shipping(total), shipping);
}

INSTANTIATE_TEST_SUITE_P(Totals, ShippingTest, testing::Values(std::pair{4999, 495}, std::pair{5000, 0}));
