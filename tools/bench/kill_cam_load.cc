#include "tools/bench/kill_cam_load.h"

#include <random>

#include "core/base/status.h"
#include "tools/bench/bench.h"

namespace reel::bench {

absl::Status Fill(LoadTarget& target, size_t matches,
                  const std::function<size_t(size_t match)>& last_of) {
  constexpr size_t kRecordsAtOnce = 1024;
  REEL_ASSIGN_OR_RETURN(const size_t writer, target.AddWriter());
  for (size_t match = 0; match < matches; ++match) {
    for (size_t from = 0; from <= last_of(match); from += kRecordsAtOnce) {
      const LoadTarget::RecordRange range{std::to_string(match), from,
                                          std::min(from + kRecordsAtOnce - 1, last_of(match))};
      REEL_RETURN_IF_ERROR(target.Write(writer, {&range, 1}, Seconds()));
    }
    if (match % 16 == 0) REEL_RETURN_IF_ERROR(target.WaitForResponses());
  }
  return target.WaitForResponses();
}

absl::Status FillToKillCams(const EncodedMatch& encoded, LoadTarget& target, size_t matches) {
  return Fill(target, matches, [&](size_t match) {
    return encoded.deaths[match % encoded.deaths.size()].last_record;
  });
}

absl::StatusOr<Figures> FetchKillCams(const EncodedMatch& encoded, LoadTarget& target,
                                      size_t matches) {
  constexpr int kRate = 2000;
  constexpr int kCount = 10 * kRate;
  std::vector<size_t> readers(50);
  for (size_t& reader : readers) {
    REEL_ASSIGN_OR_RETURN(reader, target.AddReader());
  }
  std::mt19937 random(matches);
  const double before = target.server().cpu_seconds();
  const double start = Seconds();
  for (int i = 0; i < kCount; ++i) {
    const double due = start + static_cast<double>(i) / kRate;
    const size_t match = random() % matches;
    REEL_RETURN_IF_ERROR(target.PollUntil(due));
    REEL_RETURN_IF_ERROR(target.RequestKillCam(readers[i % readers.size()], std::to_string(match),
                                               encoded.deaths[match % encoded.deaths.size()], due));
  }
  REEL_RETURN_IF_ERROR(target.WaitForResponses());
  Figures figures = {{"cpu_us_a_kill_cam", 1e6 * (target.server().cpu_seconds() - before) / kCount},
                     {"kb_a_kill_cam", static_cast<double>(target.kill_cam_bytes) / 1000 / kCount}};
  AddPercentiles(figures, "first_response", target.kill_cams_ms);
  return figures;
}

}  // namespace reel::bench
