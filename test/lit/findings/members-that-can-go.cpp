// RUN: %scratch
// RUN: heap-clang++ -O1 -g -fheap-profile=detail %s -o app
// RUN: %{check} %s ./app

// Both fields of a point are used somewhere, so only whole members can go.

#include "../Inputs/support.h"
#include <memory>
#include <pthread.h>

enum { Count = 600 };
using Word = volatile long;

struct Point {
  Word X, Y;
};

struct Idle {
  Point Position, Velocity;
};

struct Logged {
  Point Position, Origin;
};

// Half of a member is needed.
struct Level {
  Point Position, Size;
};

// Only a derived class needs the member.
struct Shape {
  Point Position, Pivot;
};
struct Turned : Shape {};

// Other gates need Waiting, and nothing sees whether this one's lock is used.
struct Gate {
  pthread_mutex_t Lock;
  Point Waiting;
};
struct Guarded {
  Point Position;
  Gate Entry;
};

// Likewise, and the member is needed for its virtual function.
struct Hook {
  virtual void run() {}
  Point Argument;
};
struct Hooked {
  Point Position;
  Hook Callback;
};

static void read(const Point &P) { OPAQUE(P.X + P.Y); }

int main() {
  static Idle *Idles[Count];
  static Logged *Logs[Count];
  static Level *Levels[Count];
  static Shape *Shapes[Count];
  static Guarded *Guards[Count];
  static Hooked *Hooks[Count];
  for (int I = 0; I < OPAQUE(+Count); ++I) {
    Idles[I] = new Idle; // FINDING: unused-fields: Velocity.X and Velocity.Y take 16 B
    Logs[I] = new Logged; // FINDING: write-only: Origin.X and Origin.Y take 16 B
    Levels[I] = new Level;
    Shapes[I] = new Shape;
    Guards[I] = new Guarded;
    Hooks[I] = new Hooked;
  }
  read(std::make_unique<Turned>()->Pivot);
  read(std::make_unique<Gate>()->Waiting);
  read(std::make_unique<Hook>()->Argument);

  for (int I = 0; I < Count; ++I) {
    read(Idles[I]->Position);
    read(Logs[I]->Position);
    read(Levels[I]->Position);
    read(Shapes[I]->Position);
    read(Guards[I]->Position);
    read(Hooks[I]->Position);
    OPAQUE(&Hooks[I]->Callback)->run();
    Logs[I]->Origin.X = I;
    Logs[I]->Origin.Y = I;
    OPAQUE(Levels[I]->Size.X);
    delete Idles[I];
    delete Logs[I];
    delete Levels[I];
    delete Shapes[I];
    delete Guards[I];
    delete Hooks[I];
  }
}
