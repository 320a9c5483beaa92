// A placement case: hot, cold and short-lived objects of one size, interleaved
// through one wrapper.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <random>
#include <string>
#include <unistd.h>
#include <vector>

namespace {
struct Record {
  Record *Next;
  long Payload[5];
};
} // namespace

__attribute__((noinline)) static Record *allocateRecord() {
  auto *Result = static_cast<Record *>(std::malloc(sizeof(Record)));
  if (!Result)
    std::abort();
  std::memset(Result, 0, sizeof *Result);
  return Result;
}

__attribute__((noinline)) static Record *openAccount(Record *Next, long Id) {
  Record *Account = allocateRecord();
  *Account = {Next, {Id}};
  return Account;
}

__attribute__((noinline)) static Record *writeAudit(Record *Next) {
  Record *Audit = allocateRecord();
  Audit->Next = Next;
  return Audit;
}

__attribute__((noinline)) static void
stageInput(std::vector<Record *> &Staged) {
  Staged.push_back(allocateRecord());
}

// Accounts are served in an order unrelated to the order they were opened in.
static Record *shuffled(Record *List) {
  std::vector<Record *> Order;
  for (; List; List = List->Next)
    Order.push_back(List);
  std::shuffle(Order.begin(), Order.end(), std::mt19937(1));
  for (Record *Account : Order) {
    Account->Next = List;
    List = Account;
  }
  return List;
}

static long residentKiB() {
  long Size = 0;
  long Resident = 0;
  std::ifstream("/proc/self/statm") >> Size >> Resident;
  return Resident * (sysconf(_SC_PAGESIZE) / 1024);
}

int main(int argc, char **argv) {
  const int Scale = argc > 1 ? std::stoi(argv[1]) : 1;
  const int AccountCount = argc > 2 ? std::stoi(argv[2]) : 20000;
  const int AuditsEach = argc > 3 ? std::stoi(argv[3]) : 30;
  const int InputsEach = argc > 4 ? std::stoi(argv[4]) : 60;
  Record *Accounts = nullptr;
  Record *Audits = nullptr;
  {
    std::vector<Record *> Staged;
    for (long Id = 0; Id < AccountCount; ++Id) {
      Accounts = openAccount(Accounts, Id);
      for (int I = 0; I < AuditsEach; ++I)
        Audits = writeAudit(Audits);
      for (int I = 0; I < InputsEach; ++I)
        stageInput(Staged);
    }
    for (Record *Input : Staged)
      std::free(Input);
  }
  Accounts = shuffled(Accounts);
  long Sum = 0;
  for (int Round = 0; Round < 1000 * Scale; ++Round)
    for (Record *Account = Accounts; Account; Account = Account->Next)
      Sum += Account->Payload[0]++;
  std::printf("%ld %d\n", Sum, Audits != nullptr);
  std::fprintf(stderr, "steady resident KiB: %ld\n", residentKiB());
}
