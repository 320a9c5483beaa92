// RUN: %scratch && %{strip-libc}
// RUN: heap-clang -O1 -fheap-profile -c %s -o app.o
// RUN: heap-clang -fheap-profile app.o -o app && %{check} %s ./app
// RUN: heap-clang -fheap-profile app.o %{stripped-libc} -o app && %{check} %s ./app
// RUN: heap-clang -fheap-profile app.o -static -o app && %{check} %s ./app static

#define _GNU_SOURCE
#include "../Inputs/support.h"
#include <dirent.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <grp.h>
#include <iconv.h>
#include <libintl.h>
#include <locale.h>
#include <netdb.h>
#include <nss.h>
#include <pthread.h>
#include <pwd.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

static void nothing(void) {}
static void *run(void *Unused) { return Unused; }

int main(int Argc, char **Argv) {
  printf("%d\n", getchar());
  setvbuf(stderr, NULL, _IOFBF, 0);
  // A static glibc 2.41 crashes at exit if a standard stream is wide.
  if (Argc == 1)
    fwprintf(stderr, L"wide\n");

  setenv("TZ", "Europe/Paris", 1);
  putenv("ADDED=1");
  time_t Now = 1;
  char Text[64];
  strftime(Text, sizeof Text, "%c %Z", localtime(&Now));
  setenv("TZ", "EST5EDT4", 1);
  keep(ctime(&Now));

  REQUIRE(setlocale(LC_ALL, "C.UTF-8"));
  wchar_t Wide[8];
  REQUIRE(mbstowcs(Wide, "a", 8) == 1);
  freelocale(newlocale(LC_ALL_MASK, "C.UTF-8", NULL));
  bindtextdomain("app", "/nowhere");
  textdomain("app");
  keep(gettext("text"));
  keep(strerror(12345));
  keep(strsignal(99));
  iconv_close(iconv_open("UTF-16", "ISO-8859-1"));

  // Only local files are asked.
  __nss_configure_lookup("passwd", "files");
  __nss_configure_lookup("group", "files");
  __nss_configure_lookup("services", "files");
  __nss_configure_lookup("hosts", "files");
  keep(getpwuid(0));
  keep(getgrgid(0));
  keep(getservbyname("ssh", "tcp"));
  struct addrinfo *Addresses, Hints = {0, AF_INET, SOCK_STREAM};
  if (getaddrinfo("localhost", NULL, &Hints, &Addresses) == 0)
    freeaddrinfo(Addresses);

  keep(dlopen("libm.so.6", RTLD_NOW | RTLD_GLOBAL));
  keep(dlopen("absent.so", RTLD_NOW));
  keep(dlerror());
  void *Frames[4];
  backtrace(Frames, 4);

  for (int I = 0; I < 100; ++I) {
    atexit(nothing);
    pthread_atfork(nothing, nothing, nothing);
    pthread_key_t Key;
    pthread_key_create(&Key, NULL);
    pthread_setspecific(Key, Text);
  }
  // Only libc uses these buffers, which does not make them unused.
  for (int I = 0; I < 20; ++I)
    closedir(opendir("."));

  pthread_t Thread;
  pthread_create(&Thread, NULL, run, NULL);
  pthread_join(Thread, NULL);
}
