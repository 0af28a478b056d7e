#include "core/remote/spool_import.h"

#include "core/base/status.h"
#include "core/file/spool.h"
#include "core/model/run.h"
#include "core/remote/send_queue.h"

namespace reel {
namespace {

// Extends the range over the run's ticks, if it is one of the main track's.
void ExtendImportedTicks(const v1::Run& run, std::optional<TickRange>& ticks) {
  if (run.track() != kMainTrack || run.is_baseline() || run.ticks().empty()) return;
  const Tick from = ticks ? ticks->from : static_cast<Tick>(run.window() + run.ticks(0));
  ticks = {from, LastTickOf(run)};
}

}  // namespace

absl::StatusOr<ImportedSpool> SendSpool(const std::filesystem::path& path,
                                        std::shared_ptr<RecordChannel> channel, Duration timeout,
                                        const std::stop_token& stop) {
  constexpr size_t kMaxBytesInFlight = 8 << 20;
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<InputBytes> input, InputBytes::OfFile(path));
  REEL_RETURN_IF_ERROR(CheckPreamble(*input, kSpoolFile));
  ImportedSpool result;
  SendQueue queue(std::move(channel));
  for (uint64_t offset = kPreambleBytes; offset < input->size() || result.match.empty();) {
    REEL_ASSIGN_OR_RETURN(const std::optional<Block> block, ReadBlock(*input, offset));
    v1::Record record;
    const bool sound = ParseSpoolBlock(block, record);
    const bool first = result.match.empty();
    const bool is_claim = sound && record.has_claim() && !record.match().empty();
    if (first && !is_claim) {
      return DataLoss("{}: damaged where it says which match it is of", input->name());
    }
    if (!sound) {
      const bool cut = (block ? block->end : offset + kBlockHeadBytes) > input->size();
      result.damage.push_back(
          fmt::format("{}: {} at byte {}", input->name(), cut ? "cut off" : "damaged", offset));
      REEL_ASSIGN_OR_RETURN(offset, FindBlock(*input, block ? block->end : offset + 1));
      continue;
    }
    offset = block->end;
    if (first) result.match = record.match();
    ExtendImportedTicks(record.chunks(), result.ticks);
    record.set_late(true);
    queue.Push(MakeSharedRecord(std::move(record)));
    // If the claim is refused, there is no use in sending the rest.
    REEL_RETURN_IF_ERROR(queue.WaitUntilUnanswered(first ? 0 : kMaxBytesInFlight, timeout, stop));
    if (first) REEL_RETURN_IF_ERROR(At(input->name(), queue.TakeRefusals().first));
  }

  REEL_RETURN_IF_ERROR(queue.WaitUntilUnanswered(0, timeout, stop));
  if (const SendQueue::Refusals refusals = queue.TakeRefusals(); refusals.count > 0) {
    result.damage.push_back(fmt::format("{}: {} of its records were refused, the first because {}",
                                        input->name(), refusals.count, Message(refusals.first)));
  }
  return result;
}

}  // namespace reel
