// usage: redis-client SEED REQUESTS SIGN-IN-PERCENT -- SERVER...
//
// Starts a Redis server on a socket in the current folder, and uses it as a web
// site would through a busy day and a quiet night: for cached fragments,
// sessions, rate limits, a job queue, and accounts that stay. Then reports what
// the server keeps resident.
//
// Time is simulated, and the client deletes each key when its time is up, so
// that every run does the same work.
#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

[[noreturn]] static void fail(const char *Message) {
  std::fprintf(stderr, "redis-client: %s\n", Message);
  std::exit(1);
}

namespace {
class Server {
public:
  explicit Server(std::vector<const char *> Command) {
    // Redis would turn huge pages off, which is the allocator's choice here.
    Command.insert(Command.end(),
                   {"--port", "0", "--unixsocket", SocketName, "--save", "",
                    "--loglevel", "warning", "--disable-thp", "no", nullptr});
    Child = fork();
    if (Child < 0)
      fail("cannot fork");
    if (Child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      dup2(STDERR_FILENO, STDOUT_FILENO);
      execvp(Command[0], const_cast<char **>(Command.data()));
      fail("cannot run the server");
    }
    awaitSocket();
  }

  void send(std::initializer_list<std::string_view> Words) {
    appendHeader('*', Words.size());
    for (const std::string_view Word : Words) {
      appendHeader('$', Word.size());
      Output.append(Word).append("\r\n");
    }
    if (++Pending == PipelineDepth)
      finishBatch();
  }

  // Waits for all replies. No value that we store has a line break.
  void finishBatch() {
    Output += "PING\r\n";
    flush();
    while (true) {
      const ssize_t Length = getline(&Line, &LineCapacity, Replies);
      if (Length <= 0)
        fail("the server hung up");
      const std::string_view Reply(Line, Length);
      if (Reply == "+PONG\r\n")
        return;
      if (Reply[0] == '-')
        fail(Line);
      Checksum = (Checksum * 31) + std::hash<std::string_view>()(Reply);
    }
  }

  [[nodiscard]] uint64_t checksum() const { return Checksum; }

  [[nodiscard]] long residentKiB() const {
    // Under a launcher, the server need not be our own child.
    ucred Peer{};
    socklen_t Length = sizeof Peer;
    getsockopt(Socket, SOL_SOCKET, SO_PEERCRED, &Peer, &Length);
    std::ifstream Pages("/proc/" + std::to_string(Peer.pid) + "/statm");
    long Size = 0;
    long Resident = 0;
    if (!(Pages >> Size >> Resident))
      fail("cannot read the server's resident size");
    return Resident * (sysconf(_SC_PAGESIZE) / 1024);
  }

  void shutDown() {
    Output += "SHUTDOWN NOSAVE\r\n";
    flush();
    int Status = 0;
    if (waitpid(Child, &Status, 0) != Child || Status != 0)
      fail("the server did not exit cleanly");
  }

private:
  static constexpr const char *SocketName = "redis.sock";
  static constexpr unsigned PipelineDepth = 128;

  void awaitSocket() {
    sockaddr_un Address{AF_UNIX, {}};
    std::snprintf(Address.sun_path, sizeof Address.sun_path, "%s", SocketName);
    Socket = socket(AF_UNIX, SOCK_STREAM, 0);
    if (Socket < 0)
      fail("cannot make a socket");
    const auto *Generic = reinterpret_cast<const sockaddr *>(&Address);
    for (int Tries = 0; connect(Socket, Generic, sizeof Address) != 0;
         ++Tries) {
      if (Tries == 60000 || waitpid(Child, nullptr, WNOHANG) != 0)
        fail("the server did not start");
      usleep(1000);
    }
    Replies = fdopen(Socket, "r");
    if (!Replies)
      fail("cannot read from the socket");
  }

  void appendHeader(char Type, size_t Count) {
    Output += Type;
    Output.append(std::to_string(Count)).append("\r\n");
  }

  void flush() {
    for (std::string_view Rest = Output; !Rest.empty();) {
      const ssize_t Sent =
          ::send(Socket, Rest.data(), Rest.size(), MSG_NOSIGNAL);
      if (Sent < 0)
        fail("the server hung up");
      Rest.remove_prefix(Sent);
    }
    Output.clear();
    Pending = 0;
  }

  pid_t Child = 0;
  int Socket = -1;
  FILE *Replies = nullptr;
  char *Line = nullptr;
  size_t LineCapacity = 0;
  std::string Output;
  unsigned Pending = 0;
  uint64_t Checksum = 0;
};

class Site {
public:
  // Simulated time is in ticks. A night is as long as a day.
  static constexpr unsigned Day = 1000;

  Site(Server &Redis, unsigned Seed, unsigned Requests, unsigned SignInPercent)
      : Redis(Redis), Random(Seed), SignInPercent(SignInPercent),
        Cached(Requests), Limited(Requests / 4) {
    while (Letters.size() < 16384)
      Letters += static_cast<char>('a' + below(26));
  }

  void tick(unsigned Requests) {
    for (unsigned I = 0; I < Requests; ++I)
      serve();
    for (; Jobs > 0 && below(64) != 0; --Jobs)
      Redis.send({"RPOP", "jobs"});
    for (const Key &Due : Expiries[Now]) {
      Redis.send({"DEL", name(Due)});
      if (Due.Kind == Fragment)
        Cached[Due.Id] = false;
      else if (Due.Kind == Limit)
        Limited[Due.Id] = false;
    }
    ++Now;
  }

private:
  enum KeyKind : uint8_t { Fragment, Session, Limit, Account, Orders };
  struct Key {
    KeyKind Kind;
    unsigned Id;
  };

  // The server keeps a deadline for each such key, but no run reaches it.
  static constexpr const char *DistantSeconds = "86400";

  static std::string name(Key Of) {
    static constexpr const char *Prefixes[] = {
        "cache:fragment:", "session:", "limit:", "account:", "orders:"};
    return Prefixes[Of.Kind] + std::to_string(Of.Id);
  }

  unsigned below(size_t Bound) { return Random() % Bound; }

  // Favours small numbers, as popularity does.
  unsigned skewed(size_t Bound) { return below(below(below(Bound) + 1) + 1); }

  std::string_view text(unsigned Least, unsigned Most) {
    const unsigned Length = Least + below(Most - Least + 1);
    return std::string_view(Letters).substr(below(8192), Length);
  }

  // Most values are small, and the few large ones hold many of the bytes.
  std::string_view fragment() {
    const unsigned Share = below(100);
    if (Share < 40)
      return text(10, 100);
    if (Share < 85)
      return text(100, 500);
    return Share < 98 ? text(500, 2000) : text(2000, 8000);
  }

  void expire(Key Which, unsigned Ticks) {
    if (Now + Ticks < Expiries.size())
      Expiries[Now + Ticks].push_back(Which);
  }

  void serve() {
    if (below(4) == 0)
      countAgainstLimit();
    if (below(100) < SignInPercent)
      signIn();
    else if (Sessions > 0 && below(2) == 0)
      Redis.send(
          {"HGET", name({Session, Sessions - skewed(Sessions)}), "token"});
    readFragment();
    if (Accounts > 0 && below(50) == 0)
      order();
  }

  void countAgainstLimit() {
    const Key Counter{Limit, skewed(Limited.size())};
    Redis.send({"INCR", name(Counter)});
    if (!Limited[Counter.Id]) {
      Limited[Counter.Id] = true;
      Redis.send({"EXPIRE", name(Counter), DistantSeconds});
      expire(Counter, Day / 100);
    }
  }

  void signIn() {
    if (Accounts == 0 || below(5) == 0)
      Redis.send({"HSET", name({Account, Accounts++}), "name", text(8, 24),
                  "email", text(15, 40), "address", text(30, 60)});
    const std::string Owner = name({Account, skewed(Accounts)});
    const Key Visit{Session, ++Sessions};
    Redis.send({"HGETALL", Owner});
    Redis.send({"HSET", name(Visit), "account", Owner, "token", text(32, 32),
                "agent", text(40, 64), "referrer", text(0, 60)});
    Redis.send({"EXPIRE", name(Visit), DistantSeconds});
    // Some visitors ask to be remembered.
    expire(Visit, below(20) == 0 ? 7 * Day : (Day / 20) + skewed(Day / 2));
  }

  void readFragment() {
    const Key Entry{Fragment, skewed(Cached.size())};
    Redis.send({"GET", name(Entry)});
    if (Cached[Entry.Id])
      return;
    Cached[Entry.Id] = true;
    Redis.send({"SET", name(Entry), fragment(), "EX", DistantSeconds});
    const unsigned Share = below(100);
    if (Share < 30)
      expire(Entry, Day / 24);
    else
      expire(Entry, Share < 96 ? Day / 2 : 7 * Day);
  }

  void order() {
    const unsigned Buyer = skewed(Accounts);
    const std::string History = name({Orders, Buyer});
    Redis.send({"LPUSH", History, text(40, 120)});
    Redis.send({"LTRIM", History, "0", "19"});
    Redis.send({"ZINCRBY", "spending", std::to_string(1 + below(200)),
                name({Account, Buyer})});
    Redis.send({"LPUSH", "jobs", text(100, 400)});
    ++Jobs;
  }

  Server &Redis;
  std::minstd_rand Random;
  unsigned SignInPercent;
  std::vector<bool> Cached;
  std::vector<bool> Limited;
  std::vector<std::vector<Key>> Expiries{size_t{2} * Day};
  std::string Letters;
  unsigned Now = 0;
  unsigned Accounts = 0;
  unsigned Sessions = 0;
  unsigned Jobs = 0;
};
} // namespace

int main(int argc, char **argv) {
  if (argc < 6 || std::string_view(argv[4]) != "--")
    fail("expected SEED REQUESTS SIGN-IN-PERCENT -- SERVER...");
  const unsigned EachTick = std::max(std::stoi(argv[2]) / Site::Day, 1U);
  Server Redis({argv + 5, argv + argc});
  Site Shop(Redis, std::stoi(argv[1]), EachTick * Site::Day,
            std::stoi(argv[3]));
  for (unsigned Tick = 0; Tick < 2 * Site::Day; ++Tick)
    Shop.tick(Tick < Site::Day ? EachTick : EachTick / 20);
  Redis.send({"DBSIZE"});
  Redis.finishBatch();
  std::printf("%ju\n", static_cast<uintmax_t>(Redis.checksum()));
  std::fprintf(stderr, "steady resident KiB: %ld\n", Redis.residentKiB());
  Redis.shutDown();
}
