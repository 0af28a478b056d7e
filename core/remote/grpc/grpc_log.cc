#include "core/remote/grpc/grpc_log.h"

#include <grpc/support/log.h>

#include <cstdlib>

namespace reel {

void SilenceGrpc() {
  if (std::getenv("GRPC_VERBOSITY") == nullptr) {
    gpr_set_log_function([](gpr_log_func_args* /*line*/) {});
  }
}

}  // namespace reel
