//===- Service.cpp - Answers a tool that watches the process --------------===//

#include "runtime/output/Service.h"

#include "runtime/os/File.h"
#include "runtime/output/Run.h"
#include "runtime/tracking/Thread.h"

#include <cerrno>

namespace heapprof::rt {

[[gnu::used]] constinit live::Service TheService = {
    live::Version, live::State::Off, serveDumps, 0, {}, 0, 0};

static_assert(live::NoteType == 2);
asm(R"(
  .pushsection .note.heapprof.service, "a", %note
  .balign 4
  .long 9, 4, 2
  .asciz "heapprof"
  .balign 4
  .long heapprof_service - .
  .popsection
)");

static int dump(live::Dump &Profile) {
  if (const Thread *Own = Thread::attached();
      Own && (Thread::isInScope() || Own->Updating))
    return EAGAIN;
  return run::dumpToMemory(Profile);
}

void serveDumps(live::Request *Asked) {
  const int SavedErrno = errno;
  if (Asked->What == live::Action::Dump)
    Asked->Error = dump(Asked->Profile);
  else if (Asked->What == live::Action::Release)
    os::File::unmap(Asked->Profile.Address, Asked->Profile.Size);
  else
    Asked->Error = ENOSYS;
  errno = SavedErrno;
}

} // namespace heapprof::rt
