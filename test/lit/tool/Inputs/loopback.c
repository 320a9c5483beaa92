// Debian's debuginfod listens on every interface, at a fixed port. With this
// preloaded, it listens on 127.0.0.1 at a free one, which goes to stdout.

#define _GNU_SOURCE
#include <arpa/inet.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind(int Socket, __CONST_SOCKADDR_ARG Wanted, socklen_t Size) {
  union {
    struct sockaddr Any;
    struct sockaddr_in V4;
    struct sockaddr_in6 V6;
  } Address = {.V6 = {.sin6_family = Wanted.__sockaddr__->sa_family}};
  if (Address.Any.sa_family == AF_INET)
    inet_pton(AF_INET, "127.0.0.1", &Address.V4.sin_addr);
  else if (Address.Any.sa_family == AF_INET6)
    inet_pton(AF_INET6, "::ffff:127.0.0.1", &Address.V6.sin6_addr);
  else
    return syscall(SYS_bind, Socket, Wanted.__sockaddr__, Size);

  if (syscall(SYS_bind, Socket, &Address, Size) != 0 || listen(Socket, 8) != 0 ||
      getsockname(Socket, &Address.Any, &Size) != 0)
    return -1;
  // Both families have the port in the same place.
  dprintf(STDOUT_FILENO, "%d\n", ntohs(Address.V4.sin_port));
  return 0;
}
