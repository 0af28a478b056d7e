#include "core/remote/spool_import.h"

#include <mutex>

#include "core/base/status.h"
#include "core/file/spool.h"
#include "core/model/run.h"
#include "core/remote/send_queue.h"

namespace reel {

absl::StatusOr<ImportedSpool> SendSpool(const std::filesystem::path& path,
                                        std::shared_ptr<RecordChannel> channel, Duration timeout,
                                        const std::stop_token& stop) {
  constexpr size_t kEnoughInFlight = 8 << 20;
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<InputBytes> input, InputBytes::OfFile(path));
  REEL_RETURN_IF_ERROR(CheckPreamble(*input, kSpoolFile));
  ImportedSpool result;
  SendQueue queue(std::move(channel));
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
    queue.Push(MakeSharedRecord(std::move(record)));
    // If the claim is refused, there is no use in sending the rest.
    REEL_RETURN_IF_ERROR(queue.WaitUntilUnanswered(first ? 0 : kEnoughInFlight, timeout, stop));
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
