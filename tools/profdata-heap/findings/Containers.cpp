//===- Containers.cpp - Standard containers that grow ---------------------===//

#include "tools/profdata-heap/findings/Containers.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace heapprof;

/// No container calls the allocator from deeper than this.
constexpr unsigned MaxDepth = 32;

constexpr StringLiteral Reservable[] = {
    "std::vector",        "std::basic_string",       "std::unordered_map",
    "std::unordered_set", "std::unordered_multimap", "std::unordered_multiset"};

/// The prefixes of the methods that reallocate storage when it is full.
constexpr StringLiteral GrowthMethods[] = {
    // libstdc++
    "std::vector::_M_realloc_", "std::vector::_M_default_append",
    "std::vector::_M_range_insert", "std::vector::_M_fill_insert",
    "std::vector::_M_insert_aux", "std::basic_string::_M_mutate",
    "std::_Hashtable::_M_rehash",
    // libc++
    "std::vector::__push_back_slow_path",
    "std::vector::__emplace_back_slow_path", "std::vector::__append",
    "std::vector::__insert_with_size", "std::vector::insert",
    "std::vector::resize", "std::basic_string::__grow_by",
    "std::basic_string::append", "std::basic_string::push_back",
    "std::__hash_table::__do_rehash"};

/// Whether the function sizes storage as the user asked, or makes an element.
static bool rulesOutGrowth(StringRef Function) {
  const auto [Class, Method] = Function.rsplit("::");
  return is_contained({"reserve", "rehash", "assign", "operator="}, Method) ||
         Method.contains_insensitive("construct") ||
         (Class.ends_with(Method) && is_contained(Reservable, Class));
}

GrowingContainers::Role GrowingContainers::roleOf(FrameId Id) const {
  std::optional<Role> &Known = Roles[Id];
  if (Known)
    return *Known;
  const StringRef Name = V.frames().shortName(Id);
  if (any_of(GrowthMethods, [&](StringRef G) { return Name.starts_with(G); }))
    return Known.emplace(Role::Grows);
  return Known.emplace(rulesOutGrowth(Name) ? Role::RulesOutGrowth
                                            : Role::Other);
}

StringRef GrowingContainers::find(const Context &C) const {
  const Profile &P = V.profile();
  bool Grows = false;
  FrameId Called = 0;
  unsigned Depth = 0;
  for (NodeId Id = C.Leaf; Id != RootNode && !V.frames().isUserCode(Id);
       Id = P.Nodes[Id].Caller) {
    Called = P.Nodes[Id].Callee;
    const Role R = roleOf(Called);
    if (R == Role::RulesOutGrowth || ++Depth > MaxDepth)
      return {};
    Grows |= R == Role::Grows;
  }
  if (!Grows)
    return {};
  // A container within another library's class is out of the user's reach.
  const StringRef Class = V.frames().shortName(Called).rsplit("::").first;
  return is_contained(Reservable, Class) ? Class : StringRef();
}
