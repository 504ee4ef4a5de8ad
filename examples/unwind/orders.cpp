// Imports a batch of orders, one of which has a quantity that is no number. Who ends up with the exception?
//
//   g++ -g orders.cpp -o orders
//   landingpad record -o orders.unwind -- ./orders
//   landingpad show orders.unwind
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

struct OutOfStock : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using Stock = std::map<std::string, int>;

// Puts the stock back as it was, unless it is committed.
class Transaction {
public:
  explicit Transaction(Stock& stock) : stock_(stock), before_(stock) {}
  ~Transaction() {
    if (committed_) return;
    stock_.swap(before_);
    std::cout << "rolled back\n";
  }
  void commit() { committed_ = true; }

private:
  Stock& stock_;
  Stock before_;
  bool committed_ = false;
};

int parseQuantity(const std::string& text) {
  return std::stoi(text);
}

void reserve(Stock& stock, const std::string& order) {
  const auto comma = order.find(',');
  const std::string item = order.substr(0, comma);
  const int quantity = parseQuantity(order.substr(comma + 1));
  if (stock[item] < quantity) throw OutOfStock("not enough " + item);
  stock[item] -= quantity;
}

void importOrders(Stock& stock, const std::vector<std::string>& orders) {
  Transaction transaction(stock);
  for (const std::string& order : orders) {
    try {
      reserve(stock, order);
    } catch (const OutOfStock& shortage) {  // Meant to skip any bad order, but std::stoi throws something else.
      std::cout << "skipped: " << shortage.what() << '\n';
    }
  }
  transaction.commit();
}

int main() {
  Stock stock = {{"bolts", 100}, {"nuts", 5}};
  try {
    importOrders(stock, {"bolts,40", "nuts,12", "bolts,ten"});
  } catch (const std::exception& error) {
    std::cout << "import failed: " << error.what() << '\n';
  }
  std::cout << stock["bolts"] << " bolts left\n";
}
