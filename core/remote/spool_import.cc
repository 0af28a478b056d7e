#include "core/remote/spool_import.h"

#include <mutex>

#include "core/base/status.h"
#include "core/file/spool.h"
#include "core/model/run.h"
#include "core/remote/in_flight.h"

namespace reel {
namespace {

// What the service says of a spool's records. It may outlive the import.
struct Verdicts {
  void Note(const absl::Status& verdict) {
    const std::lock_guard lock(mutex);
    first_refusal.Update(verdict);
    refused += verdict.ok() ? 0 : 1;
  }

  std::mutex mutex;
  absl::Status first_refusal;
  uint64_t refused = 0;
  InFlight in_flight;
};

}  // namespace

absl::StatusOr<ImportedSpool> SendSpool(const std::filesystem::path& path, RecordChannel& channel,
                                        Duration patience, const std::stop_token& stop) {
  constexpr size_t kEnoughInFlight = 8 << 20;
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<InputBytes> input, InputBytes::OfFile(path));
  REEL_RETURN_IF_ERROR(CheckPreamble(*input, kSpoolFile));
  ImportedSpool result;
  const auto verdicts = std::make_shared<Verdicts>();
  for (uint64_t offset = kPreambleBytes; offset < input->size() || result.match.empty();) {
    REEL_ASSIGN_OR_RETURN(const std::optional<Block> block, ReadBlock(*input, offset));
    v1::Record record;
    const bool sound = ParseSpoolBlock(block, record);
    const bool first = result.match.empty();
    if (first && !(sound && record.has_claim() && !record.match().empty()))
      return DataLoss("{}: damaged where it says which match it is of", input->name());
    if (!sound) {
      const bool cut = (block ? block->end : offset + kBlockHeadBytes) > input->size();
      result.damage.push_back(
          fmt::format("{}: {} at byte {}", input->name(), cut ? "cut off" : "damaged", offset));
      REEL_ASSIGN_OR_RETURN(offset, FindBlock(*input, block ? block->end : offset + 1));
      continue;
    }
    offset = block->end;
    if (first) result.match = record.match();
    if (const v1::Run& run = record.chunks();
        run.track() == kMainTrack && !run.is_baseline() && !run.ticks().empty()) {
      const auto from = static_cast<Tick>(run.window() + run.ticks(0));
      result.ticks = {result.ticks ? result.ticks->from : from, LastTickOf(run)};
    }
    record.set_late(true);
    const size_t bytes = block->body.size() + kRecordOverhead;
    verdicts->in_flight.Add(bytes);
    channel.Send(MakeSharedRecord(std::move(record)),
                 [verdicts, bytes](const absl::Status& verdict) {
                   verdicts->Note(verdict);
                   verdicts->in_flight.Settle(bytes);
                 });
    REEL_RETURN_IF_ERROR(
        verdicts->in_flight.Await(first ? 0 : kEnoughInFlight, patience, channel, stop));
    if (first) REEL_RETURN_IF_ERROR(At(input->name(), verdicts->first_refusal));
  }
  REEL_RETURN_IF_ERROR(verdicts->in_flight.Await(0, patience, channel, stop));
  if (verdicts->refused > 0) {
    result.damage.push_back(fmt::format("{}: {} of its records were refused, the first because {}",
                                        input->name(), verdicts->refused,
                                        Message(verdicts->first_refusal)));
  }
  return result;
}

}  // namespace reel
