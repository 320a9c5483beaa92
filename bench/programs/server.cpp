// Threads answer requests from one shared, read-only index; replies are freed
// by other threads.
#include <cstdio>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

using Index = std::map<std::string, int>;
using Batch = std::vector<std::unique_ptr<std::string>>;

static std::string keyOf(unsigned Id) {
  return "resource/path/number/" + std::to_string(Id % 2000);
}

static std::mutex MailboxLock;
static Batch Mailbox;

static long serve(const Index &Resources, unsigned Seed, int Requests) {
  long Sum = 0;
  Batch Replies;
  for (int I = 0; I < Requests; ++I) {
    Seed = Seed * 1664525 + 1013904223;
    const std::string Key = keyOf(Seed >> 8);
    Sum += Resources.at(Key);
    Replies.push_back(std::make_unique<std::string>(Key + " found"));
    if (Replies.size() == 1000) {
      {
        std::scoped_lock Hold(MailboxLock);
        Mailbox.swap(Replies);
      }
      Replies.clear();
    }
  }
  return Sum;
}

int main(int argc, char **argv) {
  const int Scale = argc > 1 ? std::stoi(argv[1]) : 1;
  const int ThreadCount = argc > 2 ? std::stoi(argv[2]) : 2;
  const int Requests = argc > 3 ? std::stoi(argv[3]) : 1000000;
  const int Seed = argc > 4 ? std::stoi(argv[4]) : 0;
  Index Resources;
  for (int Id = 0; Id < 2000; ++Id)
    Resources[keyOf(Id)] = Id;
  std::vector<long> Sums(ThreadCount);
  std::vector<std::thread> Threads;
  Threads.reserve(ThreadCount);
  for (int T = 0; T < ThreadCount; ++T)
    Threads.emplace_back(
        [&, T] { Sums[T] = serve(Resources, Seed + T, Requests * Scale); });
  long Total = 0;
  for (int T = 0; T < ThreadCount; ++T) {
    Threads[T].join();
    Total += Sums[T];
  }
  std::printf("%ld\n", Total);
}
