//===- ByteCounting.h - Detail mode's part in tracking ----------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_COUNTING_BYTECOUNTING_H
#define HEAPPROF_RUNTIME_COUNTING_BYTECOUNTING_H

#include "runtime/shadow/bytes/Usage.h"
#include "runtime/tracking/Thread.h"

#include <string_view>

namespace heapprof::rt {

/// All but announceType are to be called within a World::Update, or while the
/// world is stopped.
class Detail {
public:
  static bool isActive() { return Planes::areActive(); }
  static void start();

  static void began(Thread &Own, uintptr_t Address, size_t Size, Account &Here,
                    Usage::Kind Which);
  /// Adds the object to the thread's account for its context. Returns its
  /// accesses, with the \p PlainAccesses that other code made.
  static uint64_t ended(Thread &Own, const Object &Dead, uint64_t PlainAccesses,
                        Usage::Kind Which);
  /// The same for the thread's ReallocatingUse. \p New may be 0.
  static void reallocated(Thread &Own, const Object &Old, uintptr_t New,
                          size_t Size);
  /// For a pool object that has ended.
  static void returnToArena(const Object &Dead, uint64_t Accesses);
  /// Ends and returns a pool object within which others live on.
  static uint64_t endedAroundOthers(Thread &Own, const Object &Dead);
  /// A census reads pool objects without their locks, since nobody changes them
  /// meanwhile, and a thread that has crashed may hold one.
  enum class PoolState : bool { Changing, Frozen };
  /// Adds an object to any sum, without the live pool objects within it, and
  /// changes nothing else.
  static uint64_t read(const Object &Live, uint64_t PlainAccesses,
                       Usage::Kind Which, Usage &Sum, Arena &Memory,
                       PoolState State = PoolState::Changing);

  /// See HEAPPROF_TYPE_FUNCTION.
  static void announceType(Thread &Own, uintptr_t Address,
                           const detail::Type &Shape);
  /// Whether another thread, which is stopped, may be about to announce the
  /// type of its newest object, and has not used that yet.
  static bool mayAnnounceType(const Thread &Other, Arena &Scratch);
  /// The first type that was announced in the context, or null. Objects of any
  /// other type count as untyped.
  static const detail::Type *typeOf(ContextId Id);
  /// A type with its layout, or nothing for null.
  static std::string_view bytesOf(const detail::Type *Shape) {
    return {reinterpret_cast<const char *>(Shape),
            Shape ? sizeof *Shape + Shape->LayoutSize : 0};
  }
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_COUNTING_BYTECOUNTING_H
