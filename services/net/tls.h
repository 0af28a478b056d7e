// What a listener needs to speak TLS.
#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace reel {

struct TlsIdentity {
  // Checks what Asio would refuse without saying why.
  static absl::StatusOr<TlsIdentity> Load(const std::filesystem::path& certificates,
                                          const std::filesystem::path& private_key);

  std::string certificates;  // In PEM, the service's own first.
  std::string private_key;
};

}  // namespace reel
