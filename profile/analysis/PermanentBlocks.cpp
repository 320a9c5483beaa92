//===- PermanentBlocks.cpp - What libraries never free --------------------===//
//
// A block is permanent if a function that keeps what it allocates lies between
// the allocator and the user's code. The tables name exported functions, which
// even a stripped library has symbols for, and the internal ones that those
// reach by a tail call. Where such a call leaves no name at all, the shape of
// the stack decides.
//
//===----------------------------------------------------------------------===//

#include "profile/analysis/PermanentBlocks.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace heapprof;

/// No library calls the allocator from deeper than this.
constexpr unsigned MaxDepth = 64;

/// A keeper is a function that never frees what it allocates. These are the
/// keepers in C, as publicName() spells them.
constexpr StringLiteral Keepers =
    // Locales, messages and character sets
    "setlocale dcigettext bindtextdomain bind_textdomain_codeset textdomain "
    "strerror strsignal perror btowc wctob mblen mbrlen mbtowc mbrtowc wctomb "
    "wcrtomb mbstowcs mbsrtowcs mbsnrtowcs wcstombs wcsrtombs wcsnrtombs fwide "
    // Time zones
    "tzset tz_convert localtime gmtime ctime mktime timegm strftime "
    // Name services
    "getpwnam getpwuid getpwent getgrnam getgrgid getgrent getspnam "
    "getgrouplist initgroups gethostbyname gethostbyname2 gethostbyaddr "
    "getnameinfo getservbyname getservbyport getprotobyname getprotobynumber "
    "res_init check_pf gaiconf_init "
    // The loader and threads
    "dlopen dlmopen dlsym dlvsym dlerror dlerror_run backtrace pthread_create "
    "pthread_setspecific "
    // The environment, handlers and static results
    "setenv putenv add_to_environ on_exit new_exitfn register_atfork ttyname "
    "getlogin getpass getmntent";

/// The prefixes of other keepers, whose names no user may declare.
constexpr StringLiteral ReservedKeepers[] = {
    // libc
    "_IO_file_doallocate", "_IO_wdoallocbuf", "_IO_doallocbuf",
    "_IO_default_pbackfail", "_dl_", "_nl_", "__nss_", "_nss_", "__resolv_",
    "__wcsmbs_", "__libc_dlopen",
    // The C++ runtime. The initializer makes the emergency exception pool.
    "_GLOBAL__sub_I_eh_alloc", "__cxa_atexit", "__cxa_thread_atexit",
    "__cxa_get_globals", "__emutls_", "_Unwind_Find_FDE",
    // These belong to a stream or a locale, which is either global or reported
    // as a leak itself.
    "std::ios_base::sync_with_stdio", "std::ios_base::iword",
    "std::ios_base::pword", "std::ios_base::_M_grow_words",
    "std::ios_base::register_callback", "std::locale::locale",
    "std::locale::global", "std::__use_cache"};

/// "___getpwnam_r.part.0" is "getpwnam".
static StringRef publicName(StringRef Function) {
  Function.consume_front("__GI_");
  Function = Function.ltrim('_').take_until(
      [](char C) { return C == '.' || C == '@'; });
  for (const StringRef Variant : {"_2_1", "_r", "_l"})
    Function.consume_back(Variant);
  return Function;
}

static bool keepsBlocks(StringRef Function) {
  static const StringSet<> Names = [] {
    StringSet<> All;
    for (const StringRef Name : split(Keepers, ' '))
      All.insert(Name);
    return All;
  }();
  Function.consume_front("__GI_");
  return Names.contains(publicName(Function)) ||
         any_of(ReservedKeepers,
                [&](StringRef Prefix) { return Function.starts_with(Prefix); });
}

/// These return the block that they allocate, and keep those of their callees.
static bool keepsBlocksOfCallees(StringRef Function) {
  return is_contained({"newlocale", "gconv_open"}, publicName(Function));
}

/// These fill a cache in the locale, by code that is inlined or has no symbol.
/// Their named callees may grow the user's stream instead.
static bool fillsLocaleCache(StringRef Function) {
  return Function.starts_with("std::num_") ||
         Function.starts_with("std::money_") ||
         Function.ends_with("punct_cache::_M_cache");
}

static bool isUnnamedInLibc(const Profile &P, NodeId Id) {
  const Frame &F = P.frame(P.Nodes[Id]);
  return Id != RootNode && F.Function == NoString &&
         P.string(F.Module).starts_with("libc.so");
}

/// Whether \p Id is libc's own call of tsearch, which adds to a cache.
static bool addsToLibcCache(const Profile &P, NodeId Id) {
  const Node &N = P.Nodes[Id];
  return P.string(P.frame(N).Function).ltrim('_') == "tsearch" &&
         isUnnamedInLibc(P, N.Caller);
}

/// Recognizes setenv, localtime and gettext in a stripped libc, where they are
/// as nameless as fopen, opendir and asprintf.
static bool isUnnamedKeeper(const Profile &P, const FrameTable &Frames,
                            NodeId Leaf) {
  unsigned Depth = 1;
  NodeId Entry = Leaf;
  for (; Depth < MaxDepth && isUnnamedInLibc(P, P.Nodes[Entry].Caller); ++Depth)
    Entry = P.Nodes[Entry].Caller;
  const NodeId Call = P.Nodes[Entry].Caller;
  if (!isUnnamedInLibc(P, Entry) || Call == RootNode ||
      P.frame(P.Nodes[Call]).Module == P.frame(P.Nodes[Entry]).Module ||
      !Frames.isLibrary(P.Nodes[Leaf].Callee))
    return false;
  // Those that hand over a block allocate it within two frames.
  if (Depth > 2)
    return true;
  // Otherwise the same call must have put something into a cache. The callees
  // of a call follow it in the table.
  constexpr size_t MaxCallees = 16;
  for (NodeId Id = Call + 1; Id < P.Nodes.size() && Id <= Call + MaxCallees;
       ++Id)
    if (addsToLibcCache(P, Id) && P.Nodes[P.Nodes[Id].Caller].Caller == Call)
      return true;
  return false;
}

/// Recognizes check_pf in a stripped libc. The function that makes
/// getaddrinfo's results may be as nameless, but those are small.
static bool isInterfaceCache(const Profile &P, const Context &C) {
  constexpr uint64_t MaxResultSize = 256;
  const Node &Caller = P.Nodes[P.Nodes[C.Leaf].Caller];
  return isUnnamedInLibc(P, C.Leaf) && P.Nodes[C.Leaf].Caller != RootNode &&
         P.string(P.frame(Caller).Function) == "getaddrinfo" &&
         C.Stats.has(Measure::Sizes) && C.Stats.Size.Min > MaxResultSize;
}

bool heapprof::isPermanent(const Profile &P, const FrameTable &Frames,
                           const Context &C) {
  // A statically linked libc looks like the user's code without source. Such
  // frames are libc's if a keeper in the same module called them.
  std::optional<StringId> PossibleLibc;
  bool SawNamedFrame = false;
  NodeId Id = C.Leaf;
  for (unsigned Depth = 0; Depth < MaxDepth && Id != RootNode; ++Depth) {
    const Node &N = P.Nodes[Id];
    const Frame &F = P.frame(N);
    if (PossibleLibc && PossibleLibc != F.Module)
      break;
    if (!Frames.isLibrary(N.Callee)) {
      if (F.File != NoString)
        break;
      PossibleLibc = F.Module;
    }
    const StringRef Name = Frames.shortName(N.Callee);
    if (P.string(F.Module).starts_with("ld-linux") || keepsBlocks(Name) ||
        (Depth != 0 && keepsBlocksOfCallees(Name)) ||
        (!SawNamedFrame && fillsLocaleCache(Name)))
      return true;
    SawNamedFrame |= F.Function != NoString;
    Id = N.Caller;
  }
  return C.Leaf != RootNode &&
         (isUnnamedKeeper(P, Frames, C.Leaf) || isInterfaceCache(P, C));
}
