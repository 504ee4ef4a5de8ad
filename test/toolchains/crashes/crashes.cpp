// Crashes in the way that its argument names.
#include <climits>
#include <cstring>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace shop {

struct Basket {
    int total = 0;
    [[gnu::always_inline]] inline void add(int price) {
        total += price;  // adds
    }
};

void fill(Basket* basket, const char* remark) {
    basket->add(static_cast<int>(std::strlen(remark)));  // fills
}

void pay(const std::vector<int>& prices) {
    if (prices.empty()) throw std::runtime_error("the basket is empty");  // throws
}

void payQuietly() noexcept {
    std::vector<int> prices;
    pay(prices);
}

int useAfterFree() {
    Basket* basket = new Basket;  // allocates
    delete basket;                // frees
    return basket->total;         // uses
}

void leak() {
    fill(new Basket, "lost");  // leaks
}

}  // namespace shop

int main(int, char** arguments) {
    const std::string how = arguments[1];
    shop::Basket basket;
    if (how == "null") shop::fill(nullptr, "sold (at last) at shop.cpp:1");
    if (how == "throw") shop::pay({});
    if (how == "noexcept") shop::payQuietly();
    if (how == "thread") std::thread(shop::fill, nullptr, "").join();
    if (how == "freed") return shop::useAfterFree();
    if (how == "leak") std::thread(shop::leak).join();
    if (how == "overflow") {
        basket.total = INT_MAX;
        shop::fill(&basket, "more");
    }
    if (how == "race") {
        std::thread other(shop::fill, &basket, "a");
        shop::fill(&basket, "b");
        other.join();
    }
}
