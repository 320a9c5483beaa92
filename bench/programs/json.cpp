// Allocation-bound C++: build, print, parse and query JSON documents.
#include <cstdio>
#include <nlohmann/json.hpp>
#include <string>

using nlohmann::json;

static json makeOrders(int Count) {
  json Orders = json::array();
  for (int I = 0; I < Count; ++I)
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
  const std::string Text = makeOrders(20000).dump();
  long Revenue = 0;
  for (int Round = 0; Round < 8 * Scale; ++Round)
    for (const json &Order : json::parse(Text))
      for (const json &Line : Order["lines"])
        Revenue += Line["price"].get<long>();
  std::printf("%ld\n", Revenue);
}
