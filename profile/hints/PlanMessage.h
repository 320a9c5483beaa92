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

} // namespace heapprof::hints

#endif // HEAPPROF_PROFILE_HINTS_PLANMESSAGE_H
