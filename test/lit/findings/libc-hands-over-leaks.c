// RUN: %scratch && %{strip-libc}
// RUN: heap-clang -O1 -fheap-profile -c %s -o app.o
// RUN: heap-clang -fheap-profile app.o -o app && %{check-unscanned} %s ./app
// RUN: heap-clang -fheap-profile app.o %{stripped-libc} -o app && %{check-unscanned} %s ./app
// RUN: heap-clang -fheap-profile app.o -static -o app && %{check-unscanned} %s ./app

#define _GNU_SOURCE
#include "../Inputs/support.h"
#include <dirent.h>
#include <glob.h>
#include <iconv.h>
#include <locale.h>
#include <netdb.h>
#include <regex.h>
#include <search.h>
#include <string.h>
#include <unistd.h>

static int compare(const void *A, const void *B) { return A != B; }

// Their names begin as those of functions that keep blocks do.
NOINLINE void tzset_mine(void) { keep(malloc(1)); } // FINDING: leak
NOINLINE void dl_append(void) { keep(strdup(OPAQUE("b"))); } // FINDING: leak

int main(int Count, char **Arguments) {
  tzset_mine();
  dl_append();
  keep(strdup(Arguments[0])); // FINDING: leak
  char *Text = NULL;
  REQUIRE(asprintf(&Text, "%d", Count) == 1); // FINDING: leak
  FILE *File = fopen(Arguments[0], "r"); // FINDING: leak
  size_t Size = 0;
  Text = NULL;
  REQUIRE(getline(&Text, &Size, File) > 0); // FINDING: leak
  keep(opendir(".")); // FINDING: leak
  keep(realpath(".", NULL)); // FINDING: leak
  keep(getcwd(NULL, 0)); // FINDING: leak
  struct addrinfo *Addresses, Hints = {AI_NUMERICHOST, AF_INET, SOCK_STREAM};
  REQUIRE(getaddrinfo("127.0.0.1", NULL, &Hints, &Addresses) == 0); // FINDING: leak
  keep(newlocale(LC_ALL_MASK, "C.UTF-8", NULL)); // FINDING: leak
  keep(iconv_open("UTF-8", "ASCII")); // FINDING: leak
  regex_t Pattern;
  REQUIRE(regcomp(&Pattern, "a+", REG_EXTENDED) == 0); // FINDING: leak
  glob_t Paths;
  REQUIRE(glob(".", 0, NULL, &Paths) == 0); // FINDING: leak
  void *Tree = NULL;
  tsearch(Text, &Tree, compare); // FINDING: leak
}
