#include "storage/match/duplicate_chunks.h"

#include <algorithm>
#include <vector>

#include "core/base/status.h"
#include "core/model/ledger.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"

namespace reel {
namespace {

absl::Status CheckSameAsStored(const ApplyContext& context, const Chunk& chunk) {
  const Envelope& envelope = chunk.envelope;
  const auto is_same = [&](const Chunk& other) {
    return other.envelope.number == envelope.number &&
           other.envelope.checksum == envelope.checksum && other.payload == chunk.payload;
  };
  if (std::ranges::any_of(context.match.tail(envelope.track), is_same)) return absl::OkStatus();

  // Every holder must decide alike, whether or not it can reach the bucket. So an archived chunk is
  // assumed to be the same.
  const auto assume_same = [&](const v1::Run& /*stub*/, std::vector<Chunk>& chunks) {
    chunks.push_back(chunk);
    return absl::OkStatus();
  };
  const auto one_run_only = [](const Envelope& /*last*/) { return false; };
  const std::string data = context.data_prefix();
  const std::string prefix = envelope.is_baseline
                                 ? keys::Baselines(data, envelope.track, envelope.writer)
                                 : keys::Window(data, envelope.track, envelope.window);
  std::vector<Chunk> stored;
  REEL_RETURN_IF_ERROR(
      ReadRuns(context.database, prefix, envelope.number, one_run_only, assume_same, stored));
  if (std::ranges::any_of(stored, is_same)) return absl::OkStatus();
  return AlreadyExists("chunk {} of track {} was sent before, with other bytes", envelope.number,
                       envelope.track);
}

}  // namespace

absl::StatusOr<bool> ShouldDropAsDuplicate(const ApplyContext& context, const FormerWriter* former,
                                           const Chunk& chunk) {
  const Edges& edges = former != nullptr ? former->edges() : context.entry().ledger().edges();
  if (!IsDuplicate(edges, chunk.envelope)) return false;
  REEL_RETURN_IF_ERROR(CheckSameAsStored(context, chunk));
  return true;
}

}  // namespace reel
