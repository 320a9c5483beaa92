//===- PlanMessage.h - A plan as a protocol buffer --------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_HINTS_PLANMESSAGE_H
#define HEAPPROF_PROFILE_HINTS_PLANMESSAGE_H

#include "profile/hints/Plan.h"
#include <optional>

namespace heapprof::proto {
class HintPlan;
} // namespace heapprof::proto

namespace heapprof::hints {

void writePlan(proto::HintPlan &Message, const Plan &ThePlan);
/// Unset if the message is not a valid plan.
std::optional<Plan> readPlan(const proto::HintPlan &Message);

/// Looks into a Profile message that is yet to be parsed: a decision of two
/// bytes there would take a hundred in memory.
bool hasTooManyDecisions(llvm::StringRef Payload);

} // namespace heapprof::hints

#endif // HEAPPROF_PROFILE_HINTS_PLANMESSAGE_H
