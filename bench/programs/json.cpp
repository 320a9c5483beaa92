// Allocation-bound C++: build, print, parse and query JSON documents.
#include <cstdio>
#include <nlohmann/json.hpp>
#include <string>

using nlohmann::json;

static json makeOrders(int Count, int FirstId) {
  json Orders = json::array();
  for (int I = FirstId; I < FirstId + Count; ++I)
    Orders.push_back(
        {{"id", I},
         {"customer", "customer-number-" + std::to_string(I % 977)},
         {"lines",
          {{{"sku", I % 31}, {"price", I % 100}},
           {{"sku", I % 17}, {"price", 3}}}},
         {"note", std::string(20 + I % 60, 'x')}});
  return Orders;
}

int main(int argc, char **argv) {
  const int Scale = argc > 1 ? std::stoi(argv[1]) : 1;
  const int OrderCount = argc > 2 ? std::stoi(argv[2]) : 20000;
  const int FirstId = argc > 3 ? std::stoi(argv[3]) : 0;
  const std::string Text = makeOrders(OrderCount, FirstId).dump();
  long Revenue = 0;
  for (int Round = 0; Round < 8 * Scale; ++Round)
    for (const json &Order : json::parse(Text))
      for (const json &Line : Order["lines"])
        Revenue += Line["price"].get<long>();
  std::printf("%ld\n", Revenue);
}
