//===- ObjectType.h - The type of some objects ------------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_MODEL_OBJECTTYPE_H
#define HEAPPROF_PROFILE_MODEL_OBJECTTYPE_H

#include "format/Detail.h"
#include "llvm/ADT/StringRef.h"
#include <memory>
#include <string>
#include <tuple>
#include <vector>

namespace heapprof {

/// A member of a structure. Its names may hold any text.
struct Field {
  /// Such as "pos.x", for a member of a nested structure.
  std::string Name;
  /// Empty if it is unknown.
  std::string TypeName;
  /// The declarations that lead to it, such as "Node::pos" and "Point::x".
  std::vector<std::string> Path;
  /// The offset counts from the start of an element. A bit-field covers the
  /// bytes that it touches.
  uint32_t Offset = 0;
  uint32_t Size = 0;
  /// 0 unless it is a bit-field.
  uint32_t Bits = 0;
  /// The user cannot change the field, as in a library's type.
  bool Internal = false;
};

/// A detail::Type, with its layout parsed. Contexts share these.
struct ObjectType {
  using Shape = detail::Type::Shape;

  /// The size of one element, which is never 0.
  uint32_t Size = 0;
  /// The bytes before the first element.
  uint32_t Prefix = 0;
  Shape Form = Shape::Single;
  /// The JSON that Name and Fields were parsed from. Empty if only Size is
  /// known.
  std::string Layout;
  std::string Name;
  /// They ascend by offset, lie within Size, and may overlap.
  std::vector<Field> Fields;

  /// Null if the arguments are not as format/Detail.h demands.
  static std::shared_ptr<const ObjectType> create(const detail::Type &Header,
                                                  llvm::StringRef Layout);

  /// Two types are the same if their keys are equal.
  auto key() const {
    return std::tuple(Size, Prefix, Form, llvm::StringRef(Layout));
  }
};

/// "single", "array" or "header".
llvm::StringRef toString(ObjectType::Shape Form);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_MODEL_OBJECTTYPE_H
