// The Record stream: an Intake, on gRPC.
#include <utility>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "services/grpc/grpc_call.h"
#include "services/ingest/record_session.h"

namespace reel {
namespace {

class RecordCall final : public Call {
 public:
  explicit RecordCall(const Door& door) : Call(door) {}

 private:
  void Proceed() override {
    if (!session_) session_ = node().NewRecordSession(grant());
    if (const absl::Status serving = node().serving(); !serving.ok()) session_->Close(serving);
    while (session_->has_room()) {
      const std::optional<std::string> bytes = Read();
      if (!bytes) break;
      session_->Take(*bytes, [this, alive = shared_from_this()] { Wake(); });
    }
    if (read_all()) session_->Close(absl::OkStatus());
    if (writing()) return;
    if (const std::optional<v1::RecordResponse> response = session_->NextResponse()) {
      Write(std::make_shared<std::string>(response->SerializeAsString()));
    } else if (std::optional<absl::Status> outcome = session_->outcome()) {
      Finish(*std::move(outcome));
    }
  }

  std::unique_ptr<RecordSession> session_;
};

}  // namespace

std::unique_ptr<Call> NewRecordCall(const Call::Door& door) {
  return std::make_unique<RecordCall>(door);
}

}  // namespace reel
