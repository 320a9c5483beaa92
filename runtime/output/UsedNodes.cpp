//===- UsedNodes.cpp - The part of the tree that a dump needs -------------===//

#include "runtime/output/UsedNodes.h"

namespace heapprof::rt {

UsedNodes::UsedNodes(Arena &Memory) {
  const size_t Count = Contexts::Nodes.size() / GroupSize + 1;
  Groups = {Memory.allocate<Group>(Count), Count};
}

void UsedNodes::add(uint32_t Leaf) {
  for (uint32_t Node = Leaf; Node != raw::Node::None;
       Node = Contexts::Nodes[Node - 1].Caller) {
    uint32_t &Used = Groups[Node / GroupSize].Used;
    const uint32_t Bit = uint32_t{1} << Node % GroupSize;
    if ((Used & Bit) != 0)
      return;
    Used |= Bit;
  }
}

void UsedNodes::number() {
  uint32_t Count = 0;
  for (Group &Each : Groups) {
    Each.UsedBefore = Count;
    Count += std::popcount(Each.Used);
  }
}

} // namespace heapprof::rt
