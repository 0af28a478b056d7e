#pragma once

#include <arpa/inet.h>
#include <unistd.h>

#include <cstdint>

namespace reel {

// Gives a port that is free on loopback just now, for a server that cannot pick its own.
inline uint16_t FreePort() {
  const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof(address);
  auto* name = reinterpret_cast<sockaddr*>(&address);
  if (bind(fd, name, size) == 0) getsockname(fd, name, &size);
  close(fd);
  return ntohs(address.sin_port);
}

}  // namespace reel
